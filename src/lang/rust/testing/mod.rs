//! `cargo test` and nextest: inline modules, integration tests and doctests.

mod cases;
mod doctests;
mod features;
mod items;
mod package;
mod suites;
mod workspace;

use crate::base::paths;
use crate::facts::SymbolKind;
use crate::lang::testing::condition::Condition;
use crate::lang::testing::text::{bracketed, identifiers, occurrences, words};
use crate::lang::testing::{Code, Conventions, Ecosystem, RuntimeHints, Tree};
use crate::runners::{Runner, Suite, TestFile};
use features::Crate;
use items::{Items, Kind};
use package::{Package, Place};
use suites::{Cargo, Contents};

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

    fn runtime_hints(&self, code: Code) -> RuntimeHints {
        let source = self.tree.read(code.path).unwrap_or("");
        let package = self.package_of(code.path);
        let home = package.map(|package| package.folder.as_str());
        let folders = paths::ancestors(code.path).take_while(|&folder| Some(folder) != home);
        let parents = folders.flat_map(|folder| {
            [paths::join(folder, "mod.rs"), paths::join(folder, "lib.rs"), format!("{folder}.rs")]
        });
        let mut mentions = Vec::new();
        let mut lines = Vec::new();
        for (index, symbol) in code.symbols().filter(|(_, symbol)| symbol.kind == SymbolKind::Macro)
        {
            if lines.is_empty() {
                lines.extend(source.lines());
            }
            let body =
                lines.get(symbol.line as usize - 1..*symbol.lines().end() as usize).unwrap_or(&[]);
            let body = body.iter().copied().filter(|line| !line.trim_start().starts_with("//"));
            mentions.extend(identifiers(body, DECLARING).into_iter().map(|name| (index, name)));
        }
        if package.is_some_and(Package::is_procedural) {
            let quotes = ["quote!", "quote_spanned!"].map(|name| occurrences(source, name));
            let quoted = quotes.into_iter().flatten().map(bracketed);
            mentions.extend(identifiers(quoted, DECLARING).into_iter().map(|name| (0, name)));
        }
        let embeds = occurrences(source, "include_")
            .filter(|rest| rest.starts_with("include_str!") || rest.starts_with("include_bytes!"))
            .filter_map(|rest| bracketed(rest).rsplit('"').nth(1));
        let examples = [self.examples(code.path, source), self.page_examples(code.path, source)];
        RuntimeHints {
            loads: parents.filter(|parent| self.tree.has(parent)).collect(),
            uses: self.generators(source),
            mentions,
            example_mentions: identifiers(examples.iter().flatten().map(String::as_str), DECLARING),
            embeds: embeds.map(str::to_owned).collect(),
            ..RuntimeHints::default()
        }
    }

    fn examples(&self, path: &str, source: &str) -> Vec<String> {
        if self.in_library(path).is_some() {
            doctests::in_comments(source).collect()
        } else {
            Vec::new()
        }
    }
}
