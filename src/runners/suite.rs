//! One way in which a project runs some of its tests.

use super::Runner;

/// A program and its arguments.
pub type Line = Vec<String>;

pub fn line(words: &[&str]) -> Line {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// Equal suites share their commands, and they run in the order of their fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Suite {
    /// Where the runner is started.
    pub folder: String,
    pub runner: Runner,
    /// What `--suite` calls it.
    pub name: String,
    /// What the project runs first, each with its folder.
    pub preparation: Vec<(String, Line)>,
    /// As `NAME=value`.
    pub environment: Line,
    /// The package manager, which puts the project's own programs on the path.
    pub launcher: Line,
    /// A program that starts a server, and then the command, which it takes as one shell line.
    pub server: Line,
    /// The runner with the project's options.
    pub command: Line,
    /// What makes the runner find all the suite's tests by itself. `None` if they must be listed.
    pub targets: Option<Line>,
    /// More options for a run of only some tests, which could not meet a threshold of coverage.
    pub partial_options: Line,
    /// Why it runs only when it is named.
    pub opt_in: Option<String>,
    /// Its settings choose among the tests of a file, so that none may be left.
    pub deselects: bool,
    /// Its settings let a runner pass with no tests that would otherwise fail.
    pub passes_empty: bool,
}

impl Suite {
    pub fn new(runner: Runner, folder: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            runner,
            name: runner.to_string(),
            preparation: Vec::new(),
            environment: Vec::new(),
            launcher: line(if runner.is_npm_package() { &["npx", "--no", "--"] } else { &[] }),
            server: Vec::new(),
            command: line(runner.command()),
            targets: Some(line(match runner {
                Runner::Go => &["./..."],
                Runner::Sbt => &["test"],
                Runner::Mill => &["__.test"],
                _ => &[],
            })),
            partial_options: Vec::new(),
            opt_in: None,
            deselects: false,
            passes_empty: false,
        }
    }

    /// With the script that a project commits in place of the runner's program, such as `./mvnw`.
    pub fn wrapped(mut self, wrapper: Option<&str>) -> Self {
        if let Some((program, wrapper)) = self.command.first_mut().zip(wrapper) {
            wrapper.clone_into(program);
        }
        self
    }

    /// As a suite that runs only with `--suite NAME`. `why` completes "it ...".
    pub fn on_request(self, name: &str, why: &str) -> Self {
        Self { name: name.to_owned(), opt_in: Some(why.to_owned()), ..self }
    }

    /// The same tests under another runner, with what of the project's set-up still applies.
    pub fn under(&self, runner: Runner) -> Self {
        let plain = Self::new(runner, &self.folder);
        let is_rust = matches!(runner, Runner::Cargo | Runner::Nextest);
        let is_shared = |word: &&String| {
            is_rust
                && (word.contains("features")
                    || matches!(word.as_str(), "--workspace" | "--release"))
        };
        let has_same_launcher = runner.is_npm_package() == self.runner.is_npm_package();
        Self {
            name: self.name.clone(),
            preparation: self.preparation.clone(),
            environment: self.environment.clone(),
            launcher: if has_same_launcher { &self.launcher } else { &plain.launcher }.clone(),
            command: (plain.command.iter().chain(self.command.iter().filter(is_shared)))
                .cloned()
                .collect(),
            opt_in: self.opt_in.clone(),
            // Left to itself it would look for other files.
            targets: self.targets.clone().filter(|_| is_rust),
            ..plain
        }
    }
}
