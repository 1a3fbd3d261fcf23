//! `cargo test` and nextest: inline modules, integration tests and doctests.

mod cases;
mod features;
mod modules;
mod package;
mod packages;
mod procedural;
mod programs;
mod scripts;
mod sight;
mod suites;
mod workspace;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::items::examples;
use super::module_tree::children_folder;
use crate::base::paths;
use crate::facts::{Condition, Items};
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree};
use crate::runners::{Runner, Suite, TestFile};
use features::Crate;
use modules::Modules;
use package::{Package, Place};
use programs::Programs;
use scripts::Script;
use sight::{Part, Sight};
use suites::{Cargo, Contents};

pub use packages::PACKAGES;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["rust"],
    open: |tree| Box::new(Rust::new(tree)),
    markers: &["Cargo.toml"],
    is_project_file: |name| {
        matches!(name, "Cargo.toml" | "Cargo.lock" | "rust-toolchain" | "rust-toolchain.toml")
    },
    has_macros: true,
    ..Ecosystem::PLAIN
};

struct Rust<'t> {
    tree: &'t dyn Tree,
    cargo: Cargo,
    sight: OnceLock<Sight>,
    programs: Programs,
    scripts: OnceLock<Vec<Script<'t>>>,
    /// The name and the function of each derive that the repository defines.
    derives: Vec<(&'t str, &'t str)>,
}

impl<'t> Rust<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let cargo = Cargo::read(tree);
        let procedural = cargo.crates.packages.iter().filter(|package| package.is_procedural());
        let roots = procedural.flat_map(|package| package.roots("lib"));
        let defined = roots.flat_map(|root| procedural::defined_in(tree, root));
        let derives = defined.map(|it| (it.0, it.1)).filter(|it| it.0 != it.1).collect();
        let programs = Programs::of(&cargo.crates.packages);
        Self { tree, cargo, programs, sight: OnceLock::new(), scripts: OnceLock::new(), derives }
    }

    fn sight(&self) -> &Sight {
        self.sight.get_or_init(|| Sight::new(self.tree, &self.cargo))
    }

    fn scripts(&self) -> &[Script<'t>] {
        let packages = || self.cargo.crates.packages.iter().enumerate();
        self.scripts.get_or_init(|| {
            let built = packages().filter(|(_, package)| package.script.is_some());
            built.filter_map(|it| Script::of(self.tree, &self.cargo, self.sight(), it.0)).collect()
        })
    }

    fn package_of(&self, path: &str) -> Option<&Package> {
        self.cargo.package_of(path).map(|index| &self.cargo.crates.packages[index])
    }

    /// Under which the file is a part of a library whose examples are tests.
    fn in_library(&self, path: &str) -> Option<Condition> {
        let package = self.package_of(path)?;
        let mut places = package.places(self.tree, path).into_iter();
        places.find(|place| package.targets[place.target].has_doctests).map(|place| place.condition)
    }

    /// The code of the examples on the pages that the file includes.
    fn page_examples(&self, path: &str, items: &Items) -> Vec<String> {
        let is_run = || !items.pages.is_empty() && self.in_library(path).is_some();
        let Some(package) = self.package_of(path).filter(|_| is_run()) else { return Vec::new() };
        // A name that starts with a slash follows `env!("CARGO_MANIFEST_DIR")`.
        let place = |name: &str| {
            paths::join(
                if name.starts_with('/') { &package.folder } else { paths::folder(path) },
                name,
            )
        };
        let pages = items.pages.iter().filter_map(|name| self.tree.read(&place(name)));
        pages.flat_map(examples::in_page).collect()
    }

    fn is_test_macro(&self, package: usize, name: &str) -> bool {
        let crates = &self.cargo.crates;
        let used = crates.dependencies[package].iter().filter_map(|one| match one.to {
            Crate::Local(index) => Some(index),
            _ => None,
        });
        [package]
            .into_iter()
            .chain(used)
            .any(|one| crates.packages[one].has_test_macro(self.tree, name))
    }

    /// With `is_forced` it is a test even if it shows none.
    fn file(&self, code: Code, is_forced: bool) -> Option<TestFile> {
        let (path, unread) = (code.path, Items::default());
        // What could not be parsed may hold any tests.
        let is_unread = code.outline.items.is_none();
        let items = code.outline.items.as_deref().unwrap_or(&unread);
        let Some(index) = self.cargo.package_of(path) else {
            let cases::Found { cases, is_open_ended, .. } =
                cases::find(code, items, false, &|_| false);
            let file = TestFile::whole(Suite::new(Runner::Cargo, ""));
            return (!cases.is_empty()).then_some(TestFile { cases, is_open_ended, ..file });
        };
        let package = &self.cargo.crates.packages[index];
        let target = |place: &Place| &package.targets[place.target];
        let mut places = package.places(self.tree, path);
        let is_integration = places.iter().any(|place| target(place).kind == "test");
        let is_for_tests =
            is_integration || places.iter().any(|place| cases::is_only_for_tests(&place.condition));
        let mut found =
            cases::find(code, items, is_for_tests, &|name| self.is_test_macro(index, name));
        // Without the harness a target is one program, and nothing in it is a test by itself.
        places.retain(|place| {
            target(place).has_harness || (target(place).root == path && target(place).is_tested)
        });
        let has_modules = items.modules().next().is_some();
        let is_one_test = |place: &Place| {
            let is_root = target(place).kind == "test" && target(place).root == path;
            !target(place).has_harness || (is_root && !has_modules && found.conditions.is_empty())
        };
        if is_forced || (is_unread && !places.is_empty()) || places.iter().any(is_one_test) {
            let conditions = vec![items.condition.and(&Condition::Unknown)];
            found = cases::Found { cases: Vec::new(), is_open_ended: true, conditions };
        } else if places.is_empty() {
            found.conditions.clear();
        }
        let has_page = !self.page_examples(path, items).is_empty();
        let is_certain = !has_page && items.examples.as_ref().is_some_and(|it| it.is_certain);
        let doubt = if is_certain { Condition::ALWAYS } else { Condition::Unknown };
        let examples =
            (has_page || items.examples.is_some()).then(|| self.in_library(path)).flatten();
        let examples = examples.map(|condition| condition.and(&items.condition).and(&doubt));
        let examples = examples.filter(|condition| !cases::is_only_for_tests(condition));
        if found.conditions.is_empty() && examples.is_none() {
            return None;
        }
        let contents = Contents {
            path,
            package: index,
            places: &places,
            conditions: &found.conditions,
            examples,
            has_page,
        };
        Some(TestFile {
            is_open_ended: found.is_open_ended && !found.conditions.is_empty(),
            cases: if found.conditions.is_empty() { Vec::new() } else { found.cases },
            // Cargo builds a package's programs for its integration tests to run.
            tools: package.roots("bin").filter(|_| is_integration).cloned().collect(),
            ..self.cargo.file(&contents)
        })
    }

    /// Whether the file is compiled only for tests or benchmarks.
    fn is_test_code(&self, path: &str) -> bool {
        self.package_of(path).is_some_and(|package| {
            package.places(self.tree, path).iter().any(|place| {
                matches!(package.targets[place.target].kind, "test" | "bench")
                    || cases::is_only_for_tests(&place.condition)
            })
        })
    }
}

impl Conventions for Rust<'_> {
    /// The root of a target may be a test as a whole.
    fn may_hide_tests(&self, path: &str) -> bool {
        let targets = self.package_of(path).into_iter().flat_map(|package| &package.targets);
        targets.filter(|it| it.kind == "test" || !it.has_harness).any(|it| it.root == path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let is_fixture =
            self.cargo.package_of(code.path).is_some_and(|one| self.cargo.is_fixture(one));
        if is_fixture { None } else { self.file(code, false) }
    }

    fn whole(&self, code: Code) -> TestFile {
        self.file(code, true).unwrap_or_else(|| TestFile::whole(Suite::new(Runner::Cargo, "")))
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        let mut packages = self.cargo.crates.packages.iter();
        packages.find(|package| package.folder == folder).map(|package| package.name.clone())
    }

    fn may_depend(&self, from: &str, to: &str) -> bool {
        self.sight().may_depend(&self.cargo, from, to)
    }

    fn unit_of<'p>(&'p self, path: &'p str) -> Option<&'p str> {
        let mut homes = self.sight().homes(&self.cargo, path);
        match (homes.next()?, homes.next()) {
            ((package, Part::Library), None) => {
                self.cargo.crates.packages[package].roots("lib").next().map(String::as_str)
            }
            _ => Some(path),
        }
    }

    fn units_with(&self, path: &str) -> Vec<&str> {
        let mut roots = Vec::new();
        for (index, package) in self.cargo.crates.packages.iter().enumerate() {
            let has_it = self.sight().brings_along(&self.cargo, index, path);
            roots.extend(package.roots("lib").filter(|_| has_it));
            let programs = package.roots("bin").chain(package.roots("example"));
            roots.extend(programs.chain(&package.script).filter(|it| self.may_depend(it, path)));
        }
        roots.into_iter().map(String::as_str).collect()
    }

    /// A module is compiled as a part of those above it.
    fn loaded_by(&self, path: &str) -> Vec<String> {
        let Some(package) = self.package_of(path) else {
            return self
                .tree
                .below(children_folder(path))
                .iter()
                .filter(|it| it.ends_with(".rs") && self.package_of(it).is_none())
                .cloned()
                .collect();
        };
        let Modules { places, parents } = package.modules(self.tree);
        let targets = |path: &str| places.get(path).into_iter().flatten().map(|place| place.target);
        let is_apart = |inner: &str| {
            places.contains_key(inner)
                && places.contains_key(path)
                && !targets(inner).any(|one| targets(path).any(|own| own == one))
        };
        let is_inside = |inner: &&String| {
            inner.ends_with(".rs")
                && self.package_of(inner).is_some_and(|home| std::ptr::eq(home, package))
                && !is_apart(inner)
        };
        let folder = children_folder(path);
        let below = self.tree.below(folder).iter().filter(|_| package.folder != folder);
        let declared = parents.iter().filter(|it| it.1.as_deref() == Some(path)).map(|it| it.0);
        let all = BTreeSet::from_iter(below.filter(is_inside).chain(declared));
        all.into_iter().cloned().collect()
    }

    fn used_by(&self, path: &str) -> Vec<String> {
        let scripts = self.scripts().iter().filter(|script| script.root == path);
        let mut users =
            Vec::from_iter(scripts.flat_map(|it| it.users(self.tree, &self.cargo, self.sight())));
        if self.package_of(path).is_some_and(Package::is_procedural) {
            users.extend(procedural::users(self.tree, path, |user| self.may_depend(user, path)));
        }
        users
    }

    fn scripts_reading(&self, path: &str) -> Vec<&str> {
        let scripts = self.scripts().iter().filter(|it| it.may_read(self.tree, &self.cargo, path));
        scripts.map(|script| script.root.as_str()).collect()
    }

    fn program_names(&self, path: &str) -> Vec<&str> {
        self.programs.names_of(path).collect()
    }

    fn modules_named<'s>(&self, from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let roots = self.programs.started(self.tree, from, text, || self.is_test_code(from));
        roots.into_iter().map(|root| (root.to_owned(), None)).collect()
    }

    fn example_names(&self, path: &str) -> Vec<String> {
        let Some(items) = modules::items(self.tree, path) else { return Vec::new() };
        let on_pages = self.page_examples(path, items);
        let mut names = examples::names_in(&on_pages);
        names.extend(items.examples.iter().flat_map(|examples| examples.names.split(' ')));
        let derives = self.derives.iter().filter(|derive| names.contains(&derive.0));
        derives.map(|derive| derive.1).chain(names.iter().copied()).map(str::to_owned).collect()
    }
}
