//! Which runs of Cargo take a file's tests, and how they are asked for them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::features::{self, Crates, Request};
use super::package::{Package, Place};
use super::workspace::{self, Build, Workspace};
use crate::base::paths;
use crate::facts::Condition;
use crate::lang::formats;
use crate::lang::testing::{Tree, files};
use crate::runners::{CargoChoice, Line, Runner, Suite, Target, TestFile, line};

pub struct Cargo {
    pub crates: Crates,
    by_folder: FxHashMap<String, usize>,
    workspaces: Vec<Workspace>,
    /// For each package. `None` if it lies in a workspace that does not know it.
    homes: Vec<Option<usize>>,
    /// For each package: the workspace around it excludes it.
    is_excluded: Vec<bool>,
}

/// What a file holds, for [`Cargo::file`].
pub struct Contents<'a> {
    pub path: &'a str,
    pub package: usize,
    pub places: &'a [Place],
    /// Of each test.
    pub conditions: &'a [Condition],
    /// Under which its examples are run, if it has any.
    pub examples: Option<Condition>,
    /// Some of them are on a page that it includes.
    pub has_page: bool,
}

impl Cargo {
    pub fn read(tree: &dyn Tree) -> Self {
        let manifests = tree.paths().iter().filter(|path| paths::file_name(path) == "Cargo.toml");
        let manifests: Vec<_> = manifests
            .filter_map(|path| Some((paths::folder(path), formats::toml(tree.read(path)?).ok()?)))
            .collect();
        let roots: FxHashMap<_, _> = manifests
            .iter()
            .filter(|one| one.1.get("workspace").is_some())
            .map(|one| (one.0, &one.1))
            .collect();
        let packages: Vec<_> =
            manifests.iter().filter_map(|one| Package::new(tree, one.0, one.1.clone())).collect();
        let by_folder: FxHashMap<_, _> =
            packages.iter().map(|one| one.folder.clone()).zip(0..).collect();
        let around = |package: &Package| -> Vec<(&str, &Value)> {
            let named = package.manifest["package"]["workspace"].as_str().unwrap_or("");
            paths::upwards(&paths::join(&package.folder, named))
                .filter_map(|at| roots.get_key_value(at))
                .map(|(at, root)| (*at, *root))
                .collect()
        };
        let excludes = |root: &(&str, &Value), package: &Package| {
            workspace::excludes(root.0, root.1, &package.folder)
        };
        let root_of =
            |package: &Package| around(package).into_iter().find(|root| !excludes(root, package));
        let dependencies = packages.iter().map(|package| {
            let root = root_of(package).unwrap_or((&package.folder, &package.manifest));
            features::dependencies(package, root, &by_folder)
        });
        let crates = Crates { dependencies: dependencies.collect(), packages };
        let is_root = |folder: &str| {
            roots.contains_key(folder)
                || by_folder
                    .get(folder)
                    .is_some_and(|&one| root_of(&crates.packages[one]).is_none())
        };
        let workspaces: Vec<_> = (manifests.iter().filter(|one| is_root(one.0)))
            .map(|(at, manifest)| {
                Workspace::read(tree, &crates, at, manifest, by_folder.get(*at).copied())
            })
            .collect();
        let mut homes = vec![None; crates.packages.len()];
        for (index, workspace) in workspaces.iter().enumerate() {
            workspace.members.iter().for_each(|&member| homes[member] = Some(index));
        }
        let is_excluded =
            crates.packages.iter().map(|one| around(one).iter().any(|root| excludes(root, one)));
        Self { is_excluded: is_excluded.collect(), crates, by_folder, workspaces, homes }
    }

    pub fn package_of(&self, path: &str) -> Option<usize> {
        paths::ancestors(path).find_map(|folder| self.by_folder.get(folder).copied())
    }

    /// Whether it is data for the tests of a project around it.
    pub fn is_fixture(&self, package: usize) -> bool {
        let home = self.homes[package].map(|home| &self.workspaces[home].folder);
        files::is_fixture(&paths::join(home.unwrap_or(&self.crates.packages[package].folder), "_"))
    }

    /// All but its cases. It has examples if some suite runs them.
    pub fn file(&self, contents: &Contents) -> TestFile {
        let package = &self.crates.packages[contents.package];
        let Some(workspace) = self.homes[contents.package].map(|home| &self.workspaces[home])
        else {
            let obstacle =
                Some("is in a package that the workspace around it does not list".to_owned());
            return TestFile {
                obstacle,
                ..TestFile::whole(Suite::new(Runner::Cargo, &package.folder))
            };
        };
        let judge = Judge { crates: &self.crates, package, contents };
        let (mut found, plain) =
            (workspace.suites.taking(|build| judge.takes(build)), &workspace.suites.plain);
        // A task may take the examples of a file and not its tests.
        let is_left =
            found.iter().all(|task| task.0.opt_in.is_some() || !judge.runs_tests(&task.1));
        if is_left
            && judge.takes(&plain.1)
            && judge.runs_tests(&plain.1)
            && found.iter().all(|task| task.0 != plain.0)
        {
            found.push(plain);
        }
        let mut runs: Vec<_> = found.iter().map(|task| (task.0.clone(), &task.1)).collect();
        let by_default = runs.iter().any(|run| run.0.opt_in.is_none());
        let is_partial =
            runs.iter().all(|run| run.0.opt_in.is_some() || judge.has_hidden_tests(run.1));
        let extra = is_partial.then(|| judge.on_request(workspace, by_default)).flatten();
        runs.extend(extra.as_ref().map(|(suite, build)| (suite.clone(), build)));
        if runs.is_empty() {
            let obstacle = Some(
                "has a `cfg` that does not hold on this platform or with these features".to_owned(),
            );
            return TestFile { obstacle, ..TestFile::whole(workspace.suites.usual().0.clone()) };
        }
        let mut suites: Vec<_> = runs.iter().map(|run| run.0.clone()).collect();
        if self.is_excluded[contents.package] && workspace.suites.tasks.is_empty() {
            for suite in suites.iter_mut().filter(|suite| suite.opt_in.is_none()) {
                let why = "is in a package that its workspace excludes";
                *suite = Suite::clone(suite).on_request(&package.name, why).into();
            }
        }
        let deciding = runs.iter().filter(|run| !by_default || run.0.opt_in.is_none());
        let deciding: Vec<_> = deciding.map(|run| run.1).collect();
        let all: Vec<_> = runs.iter().map(|run| run.1).collect();
        TestFile {
            classes: contents.places.iter().map(|place| package.label_of(place)).collect(),
            target: Target::Cargo(judge.target(workspace, &deciding, &all)),
            has_examples: deciding.iter().any(|build| judge.examples(build) != Some(false)),
            may_be_empty: deciding.iter().any(|build| judge.may_find_nothing(build)),
            ..TestFile { suites, ..TestFile::whole(runs[0].0.clone()) }
        }
    }
}

struct Judge<'a> {
    crates: &'a Crates,
    package: &'a Package,
    contents: &'a Contents<'a>,
}

impl Judge<'_> {
    fn holds(&self, build: &Build, condition: &Condition) -> Option<bool> {
        condition.holds(&|name| build.value(self.crates, self.contents.package, name))
    }

    fn condition_of(&self, place: &Place) -> Condition {
        self.package.targets[place.target].condition.and(&place.condition)
    }

    /// The places at which the build compiles the file for its tests.
    fn places<'b>(&'b self, build: &'b Build) -> impl Iterator<Item = &'b Place> {
        self.contents.places.iter().filter(move |place| {
            build.runs(&self.package.targets[place.target])
                && self.holds(build, &self.condition_of(place)) != Some(false)
        })
    }

    /// Whether the build runs each test.
    fn tests<'b>(&'b self, build: &'b Build) -> impl Iterator<Item = Option<bool>> + 'b {
        let compiled =
            Condition::Any(self.places(build).map(|place| self.condition_of(place)).collect());
        self.contents.conditions.iter().map(move |own| self.holds(build, &compiled.and(own)))
    }

    fn examples(&self, build: &Build) -> Option<bool> {
        let value = |name: &str| match name {
            "test" => Some(false),
            _ => build.value(self.crates, self.contents.package, name),
        };
        let examples = self.contents.examples.as_ref().filter(|_| build.runs_doctests());
        examples.map_or(Some(false), |condition| condition.holds(&value))
    }

    fn runs_tests(&self, build: &Build) -> bool {
        self.tests(build).any(|runs| runs != Some(false))
    }

    fn takes(&self, build: &Build) -> bool {
        build.tests(self.contents.package)
            && (self.runs_tests(build) || self.examples(build) != Some(false))
    }

    fn has_hidden_tests(&self, build: &Build) -> bool {
        self.tests(build).any(|runs| runs == Some(false))
    }

    fn may_find_nothing(&self, build: &Build) -> bool {
        self.tests(build).any(|runs| runs != Some(true)) || self.examples(build).is_none()
    }

    /// A suite for what the usual one leaves out: it names the package, the target and the features.
    fn on_request(&self, workspace: &Workspace, by_default: bool) -> Option<(Arc<Suite>, Build)> {
        let (index, targets) = (self.contents.package, &self.package.targets);
        let flags = || self.contents.places.iter().map(|place| targets[place.target].flag());
        let build = |named| {
            let flags = flags().filter(|_| {
                !self.contents.places.iter().any(|place| targets[place.target].is_tested)
            });
            Build::new(vec![index], Request { named, ..Request::default() }, flags.collect(), false)
        };
        let alone = build(Line::new());
        let tests = match by_default {
            true => Condition::All(self.contents.conditions.to_vec()),
            false => Condition::Any(self.contents.conditions.to_vec()),
        };
        let compiled = Condition::Any(
            self.contents.places.iter().map(|place| self.condition_of(place)).collect(),
        );
        let wanted = match &self.contents.examples {
            Some(examples) if self.contents.conditions.is_empty() => examples.clone(),
            _ => compiled.and(&tests),
        };
        let known = self.crates.features_of(index);
        let can_set = |name: &str| {
            name.strip_prefix("feature=")
                .is_some_and(|one| known.contains(&one) || one.contains('/'))
        };
        let needed = wanted.needs(&can_set, &|name| alone.value(self.crates, index, name))?;
        let needed: Line = needed.iter().map(|name| name["feature=".len()..].to_owned()).collect();
        let mut suite = Suite { targets: None, ..Suite::new(Runner::Cargo, &workspace.folder) };
        let (name, why) = if !needed.is_empty() {
            // The package in the folder where Cargo runs must not be named.
            let spell =
                |one: &String| match one.contains('/') || self.package.folder == workspace.folder {
                    true => one.clone(),
                    false => format!("{}/{one}", self.package.name),
                };
            suite.command.push(format!(
                "--features={}",
                Line::from_iter(needed.iter().map(spell)).join(",")
            ));
            (needed.join(","), format!("is built only with `--features {}`", needed.join(",")))
        } else if by_default || self.takes(&workspace.suites.plain.1) {
            return None;
        } else if !workspace.suites.plain.1.tests(index) {
            (
                self.package.name.clone(),
                "is in a package that is not among the `default-members`".to_owned(),
            )
        } else {
            let target = &targets[self.contents.places.first()?.target];
            let name = (!target.is_tested).then(|| target.name.clone())?;
            (name, "is in a target that `cargo test` runs only when it is named".to_owned())
        };
        let build = build(needed);
        self.takes(&build).then(|| (suite.on_request(&name, &why).into(), build))
    }

    /// `deciding` are the builds that run by default, or else `all`.
    fn target(&self, workspace: &Workspace, deciding: &[&Build], all: &[&Build]) -> CargoChoice {
        let Self { crates, package, contents } = *self;
        let testing = |builds: &[&'_ Build]| -> Vec<Vec<&Place>> {
            let places = |build: &Build| {
                let targets: Vec<_> = self.places(build).map(|place| place.target).collect();
                contents.places.iter().filter(|place| targets.contains(&place.target)).collect()
            };
            builds
                .iter()
                .filter(|build| self.runs_tests(build))
                .map(|build| places(build))
                .collect()
        };
        let mut each = testing(deciding);
        if each.is_empty() {
            // A target that is named runs also where the settings leave it out.
            each = testing(all);
            each.iter_mut()
                .for_each(|places| places.retain(|place| package.targets[place.target].is_tested));
            each.retain(|places| !places.is_empty());
        }
        let mut places = each.first().cloned().unwrap_or_default();
        places.retain(|place| {
            each.iter().all(|other| other.iter().any(|one| one.target == place.target))
        });
        // A flag applies to every package that is named, and must not bring in what does not run there.
        let is_safe = |flag: &String| {
            let others = workspace.members.iter().filter(|&&one| one != contents.package);
            let targets = others.flat_map(|&one| {
                crates.packages[one].targets.iter().map(move |target| (one, target))
            });
            targets.filter(|(_, target)| target.is_special() && target.flag() == *flag).all(
                |(one, target)| {
                    let is_built = |build: &Build| {
                        target.condition.holds(&|name| build.value(crates, one, name)) == Some(true)
                    };
                    deciding
                        .iter()
                        .all(|build| !build.tests(one) || (build.runs(target) && is_built(build)))
                },
            )
        };
        let mut flags: Line =
            places.iter().map(|place| package.targets[place.target].flag()).collect();
        let is_usual = places.iter().all(|place| package.targets[place.target].is_tested);
        if !each.is_empty() && (flags.is_empty() || (is_usual && !flags.iter().all(is_safe))) {
            flags = line(&["--tests"]);
        }
        let named: BTreeSet<_> =
            deciding.iter().flat_map(|build| build.companions(crates, contents.package)).collect();
        let spec = |&one: &usize| {
            let name = &crates.packages[one].name;
            workspace.versions.get(name).map_or(name.clone(), |version| format!("{name}@{version}"))
        };
        let prefix = places.first().map(|place| place.prefix.clone());
        CargoChoice {
            workspace: workspace.folder.clone(),
            packages: named.into_iter().filter(|_| workspace.members.len() > 1).map(spec).collect(),
            flags,
            prefix: prefix.filter(|prefix| {
                !prefix.is_empty() && places.iter().all(|place| place.prefix == *prefix)
            }),
            examples: (!contents.has_page)
                .then(|| paths::relative(contents.path, &package.folder).to_owned()),
        }
    }
}
