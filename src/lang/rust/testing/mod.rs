//! `cargo test` and nextest: inline modules, integration tests and doctests.

mod cases;
mod doctests;
mod features;
mod items;
mod package;
mod packages;
mod suites;
mod workspace;

use crate::base::paths;
use crate::lang::testing::condition::Condition;
use crate::lang::testing::text::{bracketed, identifiers, occurrences, words};
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree};
use crate::runners::{Runner, Suite, TestFile};
use features::Crate;
use items::{Items, Kind};
use package::{Package, Place};
use suites::{Cargo, Contents};

pub use packages::PACKAGES;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["rust"],
    open: |tree| Box::new(Rust::new(tree)),
    markers: &["Cargo.toml"],
    is_project_file: |name| {
        matches!(
            name,
            "Cargo.toml" | "Cargo.lock" | "build.rs" | "rust-toolchain" | "rust-toolchain.toml"
        )
    },
    has_macros: true,
    ..Ecosystem::PLAIN
};

const DECLARING: &[&str] = &["fn", "let", "mut", "struct", "enum", "mod"];

struct Rust<'t> {
    tree: &'t dyn Tree,
    cargo: Cargo,
    /// The attributes and derives that the repository defines, with the root of their crate.
    attributes: Vec<(String, String)>,
}

impl<'t> Rust<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let (cargo, mut attributes) = (Cargo::read(tree), Vec::new());
        let procedural = cargo.crates.packages.iter().filter(|package| package.is_procedural());
        for root in procedural.flat_map(|package| package.roots("lib")) {
            for rest in tree.read(root).unwrap_or("").split("#[proc_macro_").skip(1) {
                let name =
                    rest.strip_prefix("derive(").or_else(|| Some(rest.split_once("pub fn ")?.1));
                let name = name.and_then(|name| name.split(['(', ')', ',']).next());
                attributes.extend(name.map(|name| (name.trim().to_owned(), root.clone())));
            }
        }
        attributes.sort_unstable();
        Self { tree, cargo, attributes }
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
    fn page_examples(&self, path: &str, source: &str) -> Vec<String> {
        let package = self.package_of(path).filter(|_| self.in_library(path).is_some());
        let pages =
            package.map(|package| doctests::pages(self.tree, &package.folder, path, source));
        pages.into_iter().flatten().flat_map(doctests::in_page).collect()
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
        let (path, source) = (code.path, self.tree.read(code.path).unwrap_or(""));
        let items = Items::of(source);
        let Some(index) = self.cargo.package_of(path) else {
            let cases::Found { cases, is_open_ended, .. } =
                cases::find(code, &items, false, &|_| false);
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
            cases::find(code, &items, is_for_tests, &|name| self.is_test_macro(index, name));
        // Without the harness a target is one program, and nothing in it is a test by itself.
        places.retain(|place| {
            target(place).has_harness || (target(place).root == path && target(place).is_tested)
        });
        let has_modules = items.all.iter().any(|item| matches!(item.kind, Kind::Module(_)));
        let is_one_test = |place: &Place| {
            let is_root = target(place).kind == "test" && target(place).root == path;
            !target(place).has_harness || (is_root && !has_modules && found.conditions.is_empty())
        };
        if is_forced || places.iter().any(is_one_test) {
            let conditions = vec![items.condition.and(&Condition::Unknown)];
            found = cases::Found { cases: Vec::new(), is_open_ended: true, conditions };
        } else if places.is_empty() {
            found.conditions.clear();
        }
        let has_page = !self.page_examples(path, source).is_empty();
        // An example may be on an item that is not compiled, or in the rules of a macro.
        let is_plain = !has_page
            && !source.contains("macro_rules!")
            && !source.replace("#[cfg(test)]", "").contains("cfg");
        let doubt =
            if is_plain && source.contains("```") { Condition::ALWAYS } else { Condition::Unknown };
        let examples = self
            .in_library(path)
            .filter(|_| has_page || doctests::in_comments(source).next().is_some());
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

    /// The crates of the repository's own attribute macros that the source uses.
    fn generators(&self, source: &str) -> Vec<String> {
        let mut roots = Vec::new();
        let source = if self.attributes.is_empty() { "" } else { source };
        for attribute in occurrences(source, "#[").map(bracketed) {
            let is_derive = attribute.contains("derive(");
            let head =
                if is_derive { attribute } else { attribute.split('(').next().unwrap_or("") };
            for word in words(head).filter(|_| attribute != "#[test]") {
                roots.extend(self.attributes.iter().filter(|own| own.0 == word).map(|own| &own.1));
            }
        }
        roots.sort_unstable();
        roots.dedup();
        roots.into_iter().cloned().collect()
    }
}

impl Conventions for Rust<'_> {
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

    /// A module is compiled as a part of those above it.
    fn loaded_by(&self, path: &str) -> Vec<String> {
        let folder = match paths::file_name(path) {
            "mod.rs" | "lib.rs" => paths::folder(path),
            _ => path.trim_end_matches(".rs"),
        };
        let home = |path: &str| self.cargo.package_of(path);
        let is_inside = |inner: &&String| inner.ends_with(".rs") && home(inner) == home(path);
        let is_package = self.package_of(path).is_some_and(|package| package.folder == folder);
        self.tree.below(folder).iter().filter(|_| !is_package).filter(is_inside).cloned().collect()
    }

    fn used_by(&self, path: &str) -> Vec<String> {
        let is_generator = self.attributes.iter().any(|own| own.1 == path);
        let sources = self.tree.paths().iter().filter(|it| is_generator && it.ends_with(".rs"));
        let uses = |user: &&String| {
            self.generators(self.tree.read(user).unwrap_or("")).iter().any(|it| it == path)
        };
        sources.filter(uses).cloned().collect()
    }

    fn example_names(&self, path: &str) -> Vec<String> {
        let source = self.tree.read(path).unwrap_or("");
        let examples = [self.examples(path, source), self.page_examples(path, source)];
        identifiers(examples.iter().flatten().map(String::as_str), DECLARING)
    }

    fn examples(&self, path: &str, source: &str) -> Vec<String> {
        if self.in_library(path).is_some() {
            doctests::in_comments(source).collect()
        } else {
            Vec::new()
        }
    }
}
