//! The suites that scripts, settings files and dependencies make, and which of them run a file.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::invocation::{Invocation, manager};
use super::settings::{Settings, usual_file};
use super::setup::runner_of;
use crate::lang::paths;
use crate::lang::testing::scope::{Claim, Pattern};
use crate::lang::testing::{Tree, files, text};
use crate::runners::scripts::{Run, Scripts, Step, is_expanded};
use crate::runners::{Line, Runner, Suite, TestFile, from_folder, line};

const MANIFESTS: &[&str] = &["package.json", "deno.json", "deno.jsonc"];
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
enum Evidence {
    Dependency,
    SettingsFile,
    Script,
    /// It is a part of the script `test`.
    MainScript,
}

struct Found {
    suite: Arc<Suite>,
    evidence: Evidence,
    settings: Settings,
    helpers: Vec<String>,
}

#[derive(Default)]
struct Package {
    scripts: Scripts,
    found: Vec<Found>,
    /// Its script `test` runs tests in a way that is not understood, or that takes no selection.
    has_own_runner: bool,
    /// The script for the tests that no known runner takes.
    other_script: Option<String>,
    /// The files that the script `test` names outside a known runner.
    named: Vec<Pattern>,
    /// The programs that it starts after a known runner, each with its step as a suite.
    programs: Vec<(String, Arc<Suite>)>,
    /// The variables with which it starts the scripts of a workspace's packages.
    passed_on: Line,
    delegates: bool,
}

/// What a file's own text says of it.
pub struct Signs<'a> {
    pub looks_like_test: bool,
    /// The runner that it imports, with the name of that package.
    pub runner: Option<(Runner, &'a str)>,
    /// It declares its tests with functions that it does not import.
    pub uses_globals: bool,
}

pub struct Suites<'t> {
    tree: &'t dyn Tree,
    /// By folder.
    packages: FxHashMap<&'t str, Package>,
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

    fn claim(&self, path: &str, looks_like_test: bool) -> Claim {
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

fn script_suite(tree: &dyn Tree, scripts: &Scripts, name: &str) -> Suite {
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
    fn read(tree: &dyn Tree, folder: &str, settings_files: &[&str]) -> Self {
        let read = |name: &&str| text::json(tree.read(&paths::join(folder, name))?);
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
            let is_list = path.contains(".workspace.") || path.contains(".projects.");
            if is_list || usual_file(tree, runner, folder).as_deref() == Some(path) {
                (!is_vite_alone).then(|| add(Invocation::plain(runner), Evidence::SettingsFile));
            } else if !is_vite_alone {
                add(
                    Invocation::with_settings(
                        runner,
                        &format!("./{}", path[folder.len()..].trim_start_matches('/')),
                    ),
                    Evidence::SettingsFile,
                );
            }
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

impl<'t> Suites<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let mut homes = FxHashMap::<&str, Vec<&str>>::default();
        for path in tree
            .paths()
            .iter()
            .filter(|path| !path.contains("node_modules/") && !files::is_fixture(path))
        {
            let name = paths::file_name(path);
            if MANIFESTS.contains(&name) {
                homes.entry(paths::folder(path)).or_default();
            } else if let Some(runner) = runner_of(name) {
                // A file of the usual name makes its own folder a project. Another is named from its package.
                let is_usual = usual_file(tree, runner, paths::folder(path)).as_ref() == Some(path);
                let package = tree.nearest(path, MANIFESTS).filter(|_| !is_usual);
                homes.entry(package.unwrap_or(paths::folder(path))).or_default().push(path);
            }
        }
        let read = |(folder, settings_files): (&'t str, Vec<&str>)| {
            (folder, Package::read(tree, folder, &settings_files))
        };
        let mut packages: FxHashMap<_, _> =
            Vec::from_iter(homes).into_par_iter().map(read).collect();

        // A file that others only build on, or that a script names, is no suite by itself.
        let all = || packages.values().flat_map(|package| &package.found);
        let scripted = all()
            .filter(|found| found.evidence >= Evidence::Script)
            .filter_map(|found| found.settings.file.as_deref());
        let used: FxHashSet<_> = all()
            .flat_map(|found| found.settings.other_files())
            .chain(scripted)
            .map(str::to_owned)
            .collect();
        let root = packages.get("").filter(|root| !root.delegates);
        let root_has_suite = root.is_some_and(|root| {
            root.found.iter().any(|found| found.evidence == Evidence::MainScript)
        });
        let passed_on = packages.get("").map_or(Line::new(), |root| root.passed_on.clone());
        for (&folder, package) in &mut packages {
            for found in package
                .found
                .iter_mut()
                .filter(|found| !folder.is_empty() && found.evidence == Evidence::MainScript)
            {
                Arc::make_mut(&mut found.suite).environment.splice(..0, passed_on.iter().cloned());
            }
            package.found.retain(|found| {
                let file = found
                    .settings
                    .file
                    .as_ref()
                    .filter(|_| found.evidence == Evidence::SettingsFile);
                file.is_none_or(|file| {
                    !used.contains(file)
                        || usual_file(tree, found.suite.runner, folder).as_ref() == Some(file)
                })
            });
            for found in
                package.found.iter_mut().filter(|_| root_has_suite && files::is_example(folder))
            {
                found.suite = Suite::clone(&found.suite)
                    .on_request(folder, "belongs to an example, which the script `test` leaves out")
                    .into();
            }
        }
        Self { tree, packages }
    }

    fn package_of(&self, path: &str) -> Option<&Package> {
        self.packages.get(self.tree.nearest(path, MANIFESTS)?)
    }

    /// Whether the package in the folder says that it has tests, which nothing else would show.
    pub fn has_own_runner(&self, folder: &str) -> bool {
        self.packages.get(folder).is_some_and(|package| package.has_own_runner)
    }

    /// `None` for a helper, and for a test that the settings leave out.
    pub fn test_file(&self, path: &str, signs: &Signs) -> Option<TestFile> {
        let imported = signs.runner.map(|found| found.0);
        let fits = |found: &&Found| match (imported, found.suite.runner) {
            (_, Runner::Script) => true,
            (None, Runner::Playwright | Runner::Node) => {
                !signs.uses_globals
                    || found.evidence >= Evidence::Script && found.suite.runner == Runner::Node
            }
            (None, _) | (Some(Runner::Node), Runner::Bun | Runner::Deno) => true,
            (Some(Runner::Jest | Runner::Vitest), Runner::Bun) => true,
            (Some(imported), runner) => imported == runner,
        };
        let near = paths::ancestors(path)
            .filter_map(|folder| self.packages.get(folder))
            .flat_map(|package| &package.found);
        let claim = |found| (found, Found::claim(found, path, signs.looks_like_test));
        let mut claims: Vec<_> = near.filter(fits).map(claim).collect();
        if signs.looks_like_test && claims.iter().all(|claim| claim.1 == Claim::None) {
            // A package's settings may reach out of its folder.
            claims.extend(
                self.packages.values().flat_map(|package| &package.found).filter(fits).map(claim),
            );
        }
        let package = self.package_of(path);
        let has_own_runner = package.is_some_and(|package| package.has_own_runner);
        let has_suite =
            !claims.iter().all(|(found, _)| !paths::is_inside(path, &found.suite.folder));
        let left_out_by = claims
            .iter()
            .filter(|claim| claim.1 == Claim::LeavesOut)
            .map(|claim| claim.0.evidence)
            .max();
        claims.retain(|(found, claim)| {
            let is_outside = package
                .is_some_and(|package| found.suite.folder.len() < package.scripts.folder.len());
            let is_overruled = found.evidence == Evidence::Dependency
                || (is_outside && !found.settings.has_projects);
            *claim >= Claim::MayTakeAny
                && !(has_own_runner && is_overruled)
                && !(found.evidence == Evidence::Dependency && left_out_by.is_some())
        });
        if !claims.is_empty() {
            return Some(choose(path, claims, signs));
        }
        if let Some((_, suite)) = package
            .into_iter()
            .flat_map(|package| &package.programs)
            .find(|program| program.0 == path)
        {
            return Some(TestFile::whole(suite.clone()));
        }
        let is_named =
            package.is_some_and(|package| package.named.iter().any(|named| named.matches(path)));
        let has_other_script = package.is_some_and(|package| package.other_script.is_some());
        if !is_named && (!signs.looks_like_test || (left_out_by.is_some() && !has_other_script)) {
            return None;
        }
        let mut file = self.assumed(path, signs);
        if has_suite && file.runner() != Runner::Script {
            file.obstacle = Some("is taken by no script and no settings of a runner".to_owned());
        }
        Some(file)
    }

    /// For a file that no suite takes.
    pub fn assumed(&self, path: &str, signs: &Signs) -> TestFile {
        let package = self.package_of(path);
        let script = package.and_then(|package| {
            let foreign =
                signs.runner.filter(|found| found.0 == Runner::Script).map(|found| found.1);
            let starts_it = |script: &&(String, String)| {
                foreign.is_some_and(|name| {
                    text::words(&script.1).any(|word| text::words(name).next() == Some(word))
                })
            };
            let own = package.scripts.texts.iter().find(starts_it).map(|script| script.0.as_str());
            let is_named =
                package.has_own_runner || package.named.iter().any(|named| named.matches(path));
            let name = is_named.then_some("test").or(own).or(package.other_script.as_deref())?;
            Some(script_suite(self.tree, &package.scripts, name).of_script(name))
        });
        let mut near = paths::ancestors(path)
            .filter_map(|folder| self.packages.get(folder))
            .flat_map(|package| &package.found);
        let alike = near.find(|found| {
            signs
                .runner
                .map_or(!found.suite.runner.drives_browser(), |own| own.0 == found.suite.runner)
        });
        let (runner, name) = signs.runner.unwrap_or((Runner::Node, ""));
        let folder = package.map_or("", |package| &package.scripts.folder);
        let is_stranded = script.is_none() && runner == Runner::Script;
        let suite = script.or(alike.map(|found| Suite::clone(&found.suite))).unwrap_or_else(|| {
            let invocation = Invocation::plain(runner);
            Suite { launcher: invocation.launcher(self.tree, folder), ..Suite::new(runner, folder) }
        });
        TestFile {
            is_bound: signs.runner.is_some(),
            obstacle: is_stranded.then(|| format!("is written for {name}, which no script starts")),
            ..TestFile::whole(suite)
        }
    }
}

/// Of the suites that take a file, those that the project would run it under.
fn choose(path: &str, mut claims: Vec<(&Found, Claim)>, signs: &Signs) -> TestFile {
    let rank = |&(found, claim): &(&Found, Claim)| {
        let Found { suite, evidence, settings, .. } = found;
        // Only Playwright's own `test`, or one made from it, can be in a file that it takes.
        let is_meant =
            signs.runner.map_or(suite.runner == Runner::Playwright, |own| own.0 == suite.runner);
        let is_scripted = *evidence >= Evidence::Script;
        let depth = suite.folder.split('/').filter(|part| !part.is_empty()).count();
        (
            is_meant,
            suite.opt_in.is_none(),
            claim >= Claim::MayTake,
            (*evidence).min(Evidence::Script),
            is_scripted && settings.has_projects,
            depth,
            Reverse(suite.folder.clone()),
        )
    };
    let best = claims.iter().map(rank).max();
    claims.retain(|claim| Some(rank(claim)) == best);
    // Tests in a browser need a server, which one of several scripts may start.
    let has_server = |found: &Found| found.settings.starts_server || !found.suite.server.is_empty();
    if claims.iter().any(|claim| has_server(claim.0)) {
        claims.retain(|claim| has_server(claim.0));
    }
    let mut chosen = Vec::<&Found>::new();
    for &(found, _) in &claims {
        let is_variant = |known: &&Found| {
            (known.suite.runner, &known.settings.file) == (found.suite.runner, &found.settings.file)
                && (found.evidence != Evidence::MainScript || known.suite == found.suite)
        };
        let is_spare =
            |known: &&Found| known.evidence < Evidence::Script && claims[0].1 == Claim::Takes;
        if !chosen.iter().any(|known| is_variant(known) || is_spare(known)) {
            chosen.push(found);
        }
    }
    let tools = chosen
        .iter()
        .flat_map(|found| &found.settings.tools)
        .filter(|tool| paths::is_inside(path, &tool.0));
    TestFile {
        suites: chosen.iter().map(|found| found.suite.clone()).collect(),
        is_bound: signs.runner.is_some() || chosen[0].evidence > Evidence::Dependency,
        // Where several may take it, one of them is enough.
        may_be_empty: (chosen.len() > 1 && claims.iter().any(|claim| claim.1 < Claim::Takes))
            || chosen[0].helpers.iter().any(|helper| helper == path),
        setup: chosen.iter().flat_map(|found| found.helpers.clone()).collect(),
        tools: tools.map(|tool| tool.1.clone()).collect(),
        ..TestFile::whole(chosen[0].suite.clone())
    }
}
