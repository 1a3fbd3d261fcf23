//! The suites that one package's scripts, settings files and dependencies make.

use std::sync::Arc;

use serde_json::Value;

use super::invocation::{Invocation, manager};
use super::settings::{Settings, usual_file};
use super::setup::runner_of;
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::scope::{Claim, Pattern};
use crate::lang::testing::{Tree, files, text};
use crate::runners::scripts::{Run, Scripts, Step, is_expanded};
use crate::runners::{Line, Runner, Suite, from_folder, line};

pub const MANIFESTS: &[&str] = &["package.json", "deno.json", "deno.jsonc"];
const DEPENDENCIES: &[(&str, Runner)] = &[
    ("vitest", Runner::Vitest),
    ("jest", Runner::Jest),
    ("mocha", Runner::Mocha),
    ("jasmine", Runner::Jasmine),
];
/// Steps that check the code in other ways, and prepare nothing.
const CHECKS: &[&str] = &[
    "lint",
    "eslint",
    "prettier",
    "biome",
    "oxlint",
    "xo",
    "standard",
    "stylelint",
    "tslint",
    "jshint",
    "tsd",
    "dtslint",
    "typecheck",
    "format",
    "--noEmit",
    "echo",
    "exit",
    "true",
];
/// Runners that are not modelled, so that only their whole script can be run.
const OTHER_RUNNERS: &[&str] = &[
    "karma",
    "ava",
    "tap",
    "tape",
    "uvu",
    "qunit",
    "testem",
    "wdio",
    "wtr",
    "web-test-runner",
    "nightwatch",
    "testcafe",
    "borp",
    "lab",
];
/// Steps that leave the tests to the scripts of a workspace's packages.
const DELEGATIONS: &[&str] = &[
    "turbo",
    "lerna",
    "nx",
    "rush",
    "moon",
    "--recursive",
    "--workspaces",
    "-ws",
    "workspaces",
    "--filter",
];

/// Why a suite is thought to exist, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Dependency,
    SettingsFile,
    Script,
    /// It is a part of the script `test`.
    MainScript,
}

pub struct Found {
    pub suite: Arc<Suite>,
    pub evidence: Evidence,
    pub settings: Settings,
    pub helpers: Vec<String>,
}

#[derive(Default)]
pub struct Package {
    pub scripts: Scripts,
    pub found: Vec<Found>,
    /// Its script `test` runs tests in a way that is not understood, or that takes no selection.
    pub has_own_runner: bool,
    /// The script for the tests that no known runner takes.
    pub other_script: Option<String>,
    /// The files that the script `test` names outside a known runner.
    pub named: Vec<Pattern>,
    /// The programs that it starts after a known runner, each with its step as a suite.
    pub programs: Vec<(String, Arc<Suite>)>,
    /// The variables with which it starts the scripts of a workspace's packages.
    pub passed_on: Line,
    pub delegates: bool,
}

/// Whether the step's program, or a script that it calls, is one of these.
fn mentions(step: &Step, wanted: &[&str]) -> bool {
    let is_wanted = |word: &String| wanted.contains(&word.split([':', '=']).next().unwrap_or(word));
    step.words.iter().take(3).any(is_wanted)
        || step.words.iter().filter(|word| word.starts_with('-')).any(is_wanted)
}

fn starts_other_runner(step: &Step) -> bool {
    step.words.iter().any(|word| OTHER_RUNNERS.contains(&word.as_str()))
}

/// A step as a command of its own. Its text needs a shell, and the dependencies' programs.
fn preparation(step: &Step) -> (String, Line) {
    let is_call = matches!(step.words[0].as_str(), "npm" | "pnpm" | "yarn" | "bun" | "deno");
    let words = match is_call && step.is_simple() {
        true => step.words.clone(),
        false => line(&["npx", "--no", "-c", &step.text]),
    };
    (step.folder.clone(), words)
}

/// Mocha loads all its files into one process, so those without tests are there to serve the others.
fn helpers_of(tree: &dyn Tree, folder: &str, settings: &Settings) -> Vec<String> {
    let is_taken =
        |path: &&String| settings.scopes.iter().any(|scope| scope.claim(path) == Claim::Takes);
    let has_no_tests = |path: &&String| {
        let declares = |word: &str| {
            matches!(word, "describe" | "it" | "test" | "suite" | "specify" | "context")
        };
        !files::has_test_name(path)
            && tree.read(path).is_some_and(|source| !text::words(source).any(declares))
    };
    tree.below(folder).iter().filter(is_taken).filter(has_no_tests).cloned().collect()
}

impl Found {
    fn new(
        tree: &dyn Tree,
        folder: &str,
        invocation: &Invocation,
        evidence: Evidence,
        base: impl FnOnce(Suite) -> Suite,
    ) -> Self {
        let settings = Settings::read(tree, folder, invocation);
        // What chose the files has been taken out of the command, and a selection is its substitute.
        let has_lost_filter =
            invocation.options.has("--testPathPattern* --spec -s --runTestsByPath");
        let helpers = if invocation.runner == Runner::Mocha {
            helpers_of(tree, folder, &settings)
        } else {
            Vec::new()
        };
        let loads =
            helpers.iter().flat_map(|path| ["--file".to_owned(), from_folder(folder, path)]);
        let suite = base(Suite {
            launcher: invocation.launcher(tree, folder),
            command: invocation.command(),
            targets: invocation.options.plain_targets().filter(|_| !has_lost_filter),
            partial_options: settings.partial_options.iter().cloned().chain(loads).collect(),
            deselects: settings.deselects,
            passes_empty: settings.passes_empty,
            ..Suite::new(invocation.runner, folder)
        });
        Self { suite: suite.into(), evidence, settings, helpers }
    }

    fn of_run(tree: &dyn Tree, scripts: &Scripts, name: &str, run: Run) -> Option<Self> {
        let invocation = Invocation::of(tree, &run.step)?;
        let evidence = if name == "test" { Evidence::MainScript } else { Evidence::Script };
        Some(Self::new(tree, &run.step.folder, &invocation, evidence, |suite| {
            // What a sourced file sets reaches the runner only in the same shell.
            let is_sourcing =
                |step: &Step| matches!(step.words[0].as_str(), "." | "source" | "eval");
            let suite = match run.step.needs_shell() || run.before.iter().any(is_sourcing) {
                true => script_suite(tree, scripts, name),
                false => Suite {
                    preparation: run
                        .before
                        .iter()
                        .filter(|step| {
                            scripts
                                .leaves(step)
                                .iter()
                                .any(|leaf| !mentions(leaf, CHECKS) && !starts_other_runner(leaf))
                        })
                        .map(preparation)
                        .collect(),
                    environment: run.step.environment.clone(),
                    launcher: if run.server.is_empty() {
                        suite.launcher
                    } else {
                        line(manager(tree, &scripts.folder))
                    },
                    server: run.server,
                    ..suite
                },
            };
            suite.of_script(name)
        }))
    }

    pub fn claim(&self, path: &str, looks_like_test: bool) -> Claim {
        let in_source = self.settings.in_source.iter().filter(|_| looks_like_test);
        let claims = self.settings.scopes.iter().chain(in_source).map(|scope| scope.claim(path));
        // With nothing said about them, these run whichever file they are given.
        let takes_any = self.evidence == Evidence::Dependency
            && matches!(self.suite.runner, Runner::Mocha | Runner::Jasmine)
            && looks_like_test
            && paths::is_inside(path, &self.suite.folder);
        match claims.max().unwrap_or(Claim::None) {
            Claim::None if takes_any => Claim::Takes,
            Claim::MayTakeAny
                if !looks_like_test || !paths::is_inside(path, &self.suite.folder) =>
            {
                Claim::None
            }
            claim => claim,
        }
    }
}

pub fn script_suite(tree: &dyn Tree, scripts: &Scripts, name: &str) -> Suite {
    let mut command = match manager(tree, &scripts.folder)[0] {
        _ if !tree.has(&paths::join(&scripts.folder, MANIFESTS[0])) => {
            line(&["deno", "task", name])
        }
        "npx" => line(&["npm", "run", name]),
        other => line(&[other, "run", name]),
    };
    // Angular's runner would wait for changes.
    if scripts.text(name).is_some_and(|text| text.trim() == "ng test") {
        command.extend(
            (command[0] == "npm")
                .then(|| "--".to_owned())
                .into_iter()
                .chain(["--watch=false".to_owned()]),
        );
    }
    Suite { name: name.to_owned(), command, ..Suite::new(Runner::Script, &scripts.folder) }
}

impl Package {
    pub fn read(tree: &dyn Tree, folder: &str, settings_files: &[&str]) -> Self {
        let read = |name: &&str| formats::json(tree.read(&paths::join(folder, name))?).ok();
        let manifests: Vec<Value> = MANIFESTS.iter().filter_map(read).collect();
        let entries = |key: &'static str| {
            manifests.iter().filter_map(move |one| one[key].as_object()).flatten()
        };
        let texts = entries("scripts").chain(entries("tasks")).filter_map(|(name, text)| {
            Some((name.clone(), text.as_str().or(text["command"].as_str())?.to_owned()))
        });
        let mut package = Self {
            scripts: Scripts { folder: folder.to_owned(), texts: texts.collect() },
            ..Self::default()
        };
        package.add_scripts(tree);

        let mut add = |invocation: Invocation, evidence| {
            let found = Found::new(tree, folder, &invocation, evidence, |suite| suite);
            let is_known = |known: &Found| {
                (known.suite.runner, &known.settings.file)
                    == (invocation.runner, &found.settings.file)
            };
            if !package.found.iter().any(is_known) && !found.settings.scopes.is_empty() {
                package.found.push(found);
            }
        };
        for &path in settings_files {
            let Some(runner) = runner_of(paths::file_name(path)) else { continue };
            let is_vite_alone = paths::file_name(path).starts_with("vite.")
                && !tree.read(path).is_some_and(|source| source.contains("test:"));
            if is_vite_alone {
                continue;
            }
            let is_list = path.contains(".workspace.") || path.contains(".projects.");
            let invocation =
                match is_list || usual_file(tree, runner, folder).as_deref() == Some(path) {
                    true => Invocation::plain(runner),
                    false => Invocation::with_settings(runner, &from_folder(folder, path)),
                };
            add(invocation, Evidence::SettingsFile);
        }
        if !tree.has(&paths::join(folder, MANIFESTS[0]))
            && usual_file(tree, Runner::Deno, folder).is_some()
        {
            add(Invocation::plain(Runner::Deno), Evidence::SettingsFile);
        }
        for &(name, runner) in DEPENDENCIES {
            if manifests.iter().any(|one| one.get(name).is_some()) {
                add(Invocation::plain(runner), Evidence::SettingsFile);
            } else if entries("devDependencies")
                .chain(entries("dependencies"))
                .any(|entry| entry.0 == name)
            {
                add(Invocation::plain(runner), Evidence::Dependency);
            }
        }
        package
    }

    fn add_scripts(&mut self, tree: &dyn Tree) {
        let scripts = &self.scripts;
        for name in scripts.of_tests() {
            let runs = scripts.runs(name, &|step| Invocation::of(tree, step).is_some());
            self.found
                .extend(runs.into_iter().filter_map(|run| Found::of_run(tree, scripts, name, run)));
        }
        let steps = scripts.runs("test", &|step| !mentions(step, CHECKS));
        let delegates = |run: &Run| {
            mentions(&run.step, DELEGATIONS) && Invocation::of(tree, &run.step).is_none()
                || run.step.words.starts_with(&line(&["pnpm", "-r"]))
        };
        self.delegates = steps.iter().any(delegates);
        let variables =
            steps.iter().filter(|run| delegates(run)).flat_map(|run| &run.step.environment);
        self.passed_on = variables.filter(|variable| !is_expanded(variable)).cloned().collect();
        // One that takes no file here runs what a compiler has made of them.
        let takes_any = |found: &Found| {
            tree.below(&found.suite.folder)
                .iter()
                .any(|path| found.claim(path, false) >= Claim::MayTake)
        };
        let is_understood = self
            .found
            .iter()
            .any(|found| found.evidence == Evidence::MainScript && takes_any(found));
        self.has_own_runner = !steps.is_empty() && !self.delegates && !is_understood;
        // What comes before a known runner prepares for it.
        let known = steps.iter().rposition(|run| Invocation::of(tree, &run.step).is_some());
        let rest = &steps[known.filter(|_| is_understood).map_or(0, |last| last + 1)..];
        let words = rest
            .iter()
            .filter(|_| !self.delegates)
            .flat_map(|run| run.step.words.iter().map(move |word| (&run.step.folder, word)));
        let named =
            words.filter(|(_, word)| files::has_test_name(word) || files::is_in_test_folder(word));
        self.named = named.filter_map(|(folder, word)| Pattern::glob(folder, word)).collect();
        for Run { step, .. } in rest.iter().filter(|_| is_understood) {
            let (folder, command) = preparation(step);
            let suite = Arc::new(Suite {
                name: "test".to_owned(),
                command,
                ..Suite::new(Runner::Script, &folder)
            });
            let programs = step
                .words
                .iter()
                .map(|word| paths::join(&folder, word))
                .filter(|path| tree.has(path));
            self.programs.extend(
                programs
                    .filter(|_| matches!(step.words[0].as_str(), "node" | "tsx" | "ts-node"))
                    .map(|path| (path, suite.clone())),
            );
        }
        let mut others = scripts.of_tests();
        others.retain(|name| !scripts.runs(name, &starts_other_runner).is_empty());
        let alone = others.iter().find(|name| {
            scripts.runs(name, &|step| Invocation::of(tree, step).is_some()).is_empty()
        });
        let other = if self.has_own_runner { Some(&"test") } else { alone.or(others.first()) };
        self.other_script = other.map(|&name| name.to_owned());
    }
}
