//! The named commands of a project, and the runs of test runners among them.
//!
//! [`Scripts`] holds them as shell text, whichever file they came from. [`Scripts::runs`] follows
//! one through the others that it calls, and [`Options`] takes a runner's arguments apart.

mod options;
mod recipes;
mod shell;

use super::{Line, Suite};
pub use options::{Options, Syntax};
pub use shell::{Step, is_expanded};

/// Scripts may call each other in a circle, or many times over.
const MAX_STEPS: usize = 256;
/// `yarn test` is `yarn run test`, but `bun test` and `deno test` are runners.
const CALLERS: &[&[&str]] = &[
    &["npm", "run"],
    &["npm", "run-script"],
    &["pnpm", "run"],
    &["yarn", "run"],
    &["bun", "run"],
    &["node", "--run"],
    &["deno", "task"],
    &["pdm", "run"],
    &["pipenv", "run"],
    &["npm"],
    &["pnpm"],
    &["yarn"],
    &["make"],
    &["sh"],
    &["bash"],
    &["just"],
    &["poe"],
    &["task"],
    // A shell script is called by its path.
    &[],
];
/// These run every script that they are given.
const SEQUENCERS: &[&str] = &["run-s", "run-p", "npm-run-all", "npm-run-all2", "concurrently"];
/// These take commands that start servers, their addresses, and last the tests.
const SERVERS: &[&str] = &["start-server-and-test", "start-test", "server-test"];

/// A script runs tests if its name starts with one of these words.
const TEST_WORDS: &[&str] = &[
    "test",
    "tests",
    "spec",
    "unit",
    "integration",
    "e2e",
    "cy",
    "cypress",
    "playwright",
    "jest",
    "vitest",
    "mocha",
    "jasmine",
    "pytest",
];
/// With one of these it is another way to run what other scripts run.
const VARIANT_WORDS: &[&str] =
    &["watch", "debug", "update", "ui", "open", "headed", "inspect", "tdd"];
/// With one of these it runs what is not meant for every change.
const RESERVED_WORDS: &[&str] =
    &["live", "prod", "production", "staging", "manual", "bench", "perf"];

fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split([':', '-', '_', '.'])
}

impl Suite {
    /// As the suite that a script of this name runs.
    pub fn of_script(self, name: &str) -> Self {
        match words_of(name).any(|word| RESERVED_WORDS.contains(&word)) {
            true => self.on_request(name, &format!("is run only by the script `{name}`")),
            false => Self { name: name.to_owned(), ..self },
        }
    }
}

#[derive(Default)]
pub struct Scripts {
    /// Where they run.
    pub folder: String,
    pub texts: Vec<(String, String)>,
}

/// A step that starts a runner.
#[derive(Clone)]
pub struct Run {
    pub step: Step,
    /// The other steps that come before it.
    pub before: Vec<Step>,
    /// The command that starts a server for it, up to its last argument.
    pub server: Line,
}

impl Scripts {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts.iter().find(|script| script.0 == name).map(|script| script.1.as_str())
    }

    /// The names of those that run tests. The plainest comes first, and is the usual way.
    pub fn of_tests(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.texts.iter().map(|script| script.0.as_str()).collect();
        names.retain(|name| {
            words_of(name).next().is_some_and(|word| TEST_WORDS.contains(&word))
                && !words_of(name).any(|word| VARIANT_WORDS.contains(&word))
        });
        names.sort_by_key(|name| (*name != "test", words_of(name).count()));
        names
    }

    /// The steps that `is_runner` knows, in the script and in those that it calls.
    pub fn runs(&self, name: &str, is_runner: &dyn Fn(&Step) -> bool) -> Vec<Run> {
        let mut walk = Walk {
            scripts: self,
            is_runner,
            runs: Vec::new(),
            before: Vec::new(),
            steps_left: MAX_STEPS,
        };
        walk.script(name, &Step::default(), &[]);
        walk.runs
    }

    /// The steps that a step comes to, through the scripts that it calls.
    pub fn leaves(&self, step: &Step) -> Vec<Step> {
        match self.called(&step.words).filter(|_| step.folder == self.folder) {
            Some((name, _)) => self.runs(name, &|_| true).into_iter().map(|run| run.step).collect(),
            None => vec![step.clone()],
        }
    }

    /// The script that the words call, and the arguments for it.
    fn called<'w>(&self, words: &'w [String]) -> Option<(&'w str, &'w [String])> {
        let caller = CALLERS.iter().find(|caller| words.iter().take(caller.len()).eq(**caller));
        let caller = caller.filter(|caller| {
            !caller.is_empty() || words.first().is_some_and(|word| word.contains('/'))
        })?;
        let mut rest = &words[caller.len()..];
        while let [first, more @ ..] = rest
            && matches!(first.as_str(), "-s" | "--silent" | "--if-present")
        {
            rest = more;
        }
        let (name, arguments) = rest.split_first()?;
        let mut own = arguments.iter().take_while(|word| *word != "--");
        let is_elsewhere = |word: &String| {
            ["--workspace", "-w", "--prefix"].iter().any(|option| word.starts_with(option))
        };
        if caller.first() == Some(&"npm") && own.any(is_elsewhere) {
            return None;
        }
        let arguments = match arguments.iter().position(|word| word == "--") {
            Some(dashes) => &arguments[dashes + 1..],
            // npm keeps the options before `--` for itself.
            None if caller.first() == Some(&"npm") => &[],
            None => arguments,
        };
        self.text(name).map(|_| (name.as_str(), arguments))
    }
}

struct Walk<'s> {
    scripts: &'s Scripts,
    is_runner: &'s dyn Fn(&Step) -> bool,
    runs: Vec<Run>,
    before: Vec<Step>,
    steps_left: usize,
}

impl Walk<'_> {
    /// The caller's words are the script's further arguments.
    fn script(&mut self, name: &str, caller: &Step, server: &[String]) {
        let scripts = self.scripts;
        if let Some(hook) = scripts.text(&format!("pre{name}")) {
            self.text(hook, &Step { words: Vec::new(), ..caller.clone() }, &[]);
        }
        self.text(scripts.text(name).unwrap_or(""), caller, server);
    }

    fn text(&mut self, text: &str, caller: &Step, server: &[String]) {
        let mut steps = shell::steps(text, &self.scripts.folder);
        if let Some(last) = steps.last_mut().filter(|_| !caller.words.is_empty()) {
            last.words.extend(caller.words.iter().cloned());
        }
        for mut step in steps {
            let Some(left) = self.steps_left.checked_sub(1) else { return };
            self.steps_left = left;
            let inherited = caller.environment.iter().filter(|one| !step.environment.contains(one));
            step.environment = inherited.chain(&step.environment).cloned().collect();
            let (runs, before) = (self.runs.len(), self.before.len());
            if !self.follow(&step, server) && (self.is_runner)(&step) {
                let (before, server) = (self.before.clone(), server.to_vec());
                self.runs.push(Run { step, before, server });
            } else if self.runs.len() == runs {
                // A script without tests is left for the package manager to run.
                self.before.truncate(before);
                self.before.push(step);
            }
        }
    }

    /// Whether the step only starts other scripts.
    fn follow(&mut self, step: &Step, server: &[String]) -> bool {
        let scripts = self.scripts;
        let with = |words: &[String]| Step { words: words.to_vec(), ..step.clone() };
        let Some((program, rest)) = step.words.split_first() else { return false };
        if step.folder != scripts.folder {
            return false;
        } else if let Some((name, arguments)) = scripts.called(&step.words) {
            self.script(name, &with(arguments), server);
        } else if SEQUENCERS.contains(&program.as_str()) {
            for word in rest.iter().filter(|word| !word.starts_with('-')) {
                let wanted =
                    word.strip_prefix("npm:").or(word.strip_prefix("pnpm:")).unwrap_or(word);
                let prefix = wanted.ends_with('*').then(|| wanted.trim_end_matches('*'));
                let names = scripts.texts.iter().map(|script| script.0.as_str());
                let names =
                    names.filter(|name| prefix.map_or(*name == wanted, |at| name.starts_with(at)));
                let mut calls: Line = names.map(|name| format!("npm run {name}")).collect();
                calls.extend((calls.is_empty() && word.contains(' ')).then(|| word.clone()));
                calls.iter().for_each(|call| self.text(call, &with(&[]), server));
            }
        } else if let Some((tests, start)) = step.words.split_last()
            && SERVERS.contains(&program.as_str())
        {
            match scripts.text(tests) {
                Some(_) => self.script(tests, &with(&[]), start),
                None => self.text(tests, &with(&[]), start),
            }
        } else {
            return false;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(texts: &[(&str, &str)]) -> Vec<String> {
        let texts = texts.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
        let is_runner = |step: &Step| step.words.first().is_some_and(|word| word == "jest");
        let describe = |run: Run| {
            let before: Vec<_> = run.before.iter().map(|step| step.text.as_str()).collect();
            let words = [run.step.environment, run.server, run.step.words].concat().join(" ");
            format!("{before:?} {}: {words}", run.step.folder)
        };
        let scripts = Scripts { folder: "web".into(), texts };
        scripts.runs("test", &is_runner).into_iter().map(describe).collect()
    }

    #[test]
    fn calls_are_followed_with_their_arguments_and_variables() {
        let texts = [
            ("pretest", "npm run build"),
            ("build", "tsc"),
            ("test", "cross-env TZ=UTC npm run unit -- --ci && run-s e2e:* && npm test"),
            ("unit", "jest -t 'a && b' 2>&1 | tee log"),
            ("e2e:a", "cd e2e; jest"),
            ("e2e:b", "start-test dev 3000 jest"),
        ];
        assert_eq!(
            runs(&texts)[..3],
            [
                r#"["npm run build"] web: TZ=UTC jest -t a && b --ci"#,
                r#"["npm run build"] web/e2e: jest"#,
                r#"["npm run build"] web: start-test dev 3000 jest"#,
            ]
        );
    }
}
