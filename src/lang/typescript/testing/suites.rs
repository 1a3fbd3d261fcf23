//! Which of the suites of all the packages run a file.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::invocation::Invocation;
use super::package::{Evidence, Found, MANIFESTS, Package, script_suite};
use super::settings::usual_file;
use super::setup::runner_of;
use crate::base::paths;
use crate::lang::testing::scope::Claim;
use crate::lang::testing::{Tree, files, text};
use crate::runners::{Line, Runner, Suite, TestFile};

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

    /// Whether settings or a script may take the file even if it looks like no test.
    pub fn may_take_unasked(&self, path: &str) -> bool {
        paths::ancestors(path).filter_map(|folder| self.packages.get(folder)).any(|package| {
            package.found.iter().any(|found| found.claim(path, false) >= Claim::MayTakeAny)
                || package.programs.iter().any(|program| program.0 == path)
                || package.named.iter().any(|named| named.matches(path))
        })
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
