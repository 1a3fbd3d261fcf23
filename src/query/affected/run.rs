//! The commands that run a selection, and running them with no shell in between.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::process::{Command, ExitStatus};

use serde::Serialize;

use super::answers::{Affected, AffectedTest, Runner};
use crate::error::{Error, ErrorKind, Result};
use crate::lang::testing::{Batch, Pick};

/// One run of a test runner. `Display` gives it as a line for a POSIX shell at the repository's root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TestCommand {
    /// Where it runs, from the root of the repository. Empty for the root.
    pub folder: String,
    /// The program and its arguments.
    pub arguments: Vec<String>,
}

impl Affected {
    /// The commands that run the selection: none if it is empty. With a `runner`, tests in other
    /// languages are left out; without, each test gets its project's. `extra` is passed to each.
    pub fn commands(&self, runner: Option<Runner>, extra: &[String]) -> Vec<TestCommand> {
        let mut groups = BTreeMap::<(&str, Runner), Vec<Pick>>::new();
        for test in
            self.tests.iter().filter(|test| runner.is_none_or(|runner| test.runs_under(runner)))
        {
            let pick = Pick { path: &test.path, suite: &test.suite, cases: test.cases.as_deref() };
            groups
                .entry((&test.suite.folder, runner.unwrap_or(test.runner)))
                .or_default()
                .push(pick);
        }
        if self.is_unrestricted && self.total == 0 {
            groups.extend(runner.map(|runner| (("", runner), Vec::new())));
        }
        let commands = groups.into_iter().flat_map(|((folder, runner), picks)| {
            let lines = Batch { runner, picks: &picks, is_everything: self.is_unrestricted, extra }
                .command_lines();
            lines
                .into_iter()
                .map(move |arguments| TestCommand { folder: folder.to_owned(), arguments })
        });
        commands.collect()
    }
}

impl AffectedTest {
    /// Whether it is in a language that the runner takes.
    pub fn runs_under(&self, runner: Runner) -> bool {
        runner.stands_in_for(self.runner)
    }
}

impl TestCommand {
    /// The process to start, for a working tree at `root`.
    pub fn process(&self, root: &Path) -> Command {
        let folder = root.join(&self.folder);
        let program = self.arguments.first().map_or("", String::as_str);
        let mut command =
            Command::new(program.strip_prefix("./").map_or(program.into(), |own| folder.join(own)));
        command.args(self.arguments.iter().skip(1)).current_dir(folder);
        command
    }

    /// Runs it to its end, on this process's streams.
    pub fn run(&self, root: &Path) -> Result<ExitStatus> {
        self.process(root).status().map_err(|cause| {
            let program = self.arguments.first().map_or("", String::as_str);
            Error::new(ErrorKind::Io, format!("cannot start `{program}`: {cause}"))
                .with_hint("put it on the PATH, or choose another with --runner")
        })
    }
}

impl fmt::Display for TestCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = |word: &String| {
            let is_plain =
                |letter: char| letter.is_ascii_alphanumeric() || "_-./:=,+@".contains(letter);
            if !word.is_empty() && word.chars().all(is_plain) {
                word.clone()
            } else {
                format!("'{}'", word.replace('\'', r"'\''"))
            }
        };
        let line = self.arguments.iter().map(quote).collect::<Vec<_>>().join(" ");
        if self.folder.is_empty() {
            formatter.write_str(&line)
        } else {
            write!(formatter, "(cd {} && {line})", quote(&format!("./{}", self.folder)))
        }
    }
}
