//! What each test runner counts as a test, and how a project runs its own.
//!
//! An [`Ecosystem`] is a table of what a family of languages does without the code saying so.
//! Opened on a [`Tree`], it gives the [`Conventions`] that the project files there set, and those
//! describe each source file: its [`TestFile`], and what leads to it that links lack.

pub(super) mod classes;
pub mod files;
pub mod frameworks;
pub(super) mod literals;
mod native;
pub mod packages;
pub(super) mod project_graph;
pub(super) mod scope;
pub(super) mod script_tokens;
pub(super) mod task_suites;
pub(super) mod tasks;
pub(super) mod text;
pub mod tools;
pub mod workflows;

use std::borrow::Cow;

use super::Language;
pub use super::python::testing::django;
use crate::base::paths;
use crate::facts::{DeclId, Facts, Outline, OutlineSymbol, SiteRole};
use crate::runners::TestFile;
pub use text::words;

pub static ECOSYSTEMS: &[&Ecosystem] = &[
    &super::typescript::testing::ECOSYSTEM,
    &super::python::testing::ECOSYSTEM,
    &super::rust::testing::ECOSYSTEM,
    &super::go::testing::ECOSYSTEM,
    &super::jvm::testing::ECOSYSTEM,
    &native::ECOSYSTEM,
    #[cfg(feature = "csharp")]
    &super::csharp::testing::ECOSYSTEM,
    #[cfg(feature = "dart")]
    &super::dart::testing::ECOSYSTEM,
    #[cfg(feature = "php")]
    &super::php::testing::ECOSYSTEM,
    #[cfg(feature = "ruby")]
    &super::ruby::testing::ECOSYSTEM,
    #[cfg(feature = "lua")]
    &super::lua::testing::ECOSYSTEM,
    #[cfg(feature = "pascal")]
    &super::pascal::testing::ECOSYSTEM,
];

pub struct Ecosystem {
    pub languages: &'static [&'static str],
    /// Some of its languages go by words, so names are compared by their first word.
    pub compares_words: bool,
    pub open: for<'t> fn(&'t dyn Tree) -> Box<dyn Conventions + 't>,
    /// The files whose folder is a project.
    pub markers: &'static [&'static str],
    /// Whether a file of that name configures the build, the dependencies or the runner.
    pub is_project_file: fn(file_name: &str) -> bool,
    /// Comments that a compiler or a runner obeys start with one of these.
    pub directives: &'static [&'static str],
    pub ignores_case: bool,
    /// One type can be declared in several places.
    pub reopens_types: bool,
    /// Programs in other languages commonly call into it.
    pub is_embedded: bool,
    /// Any object with the right members will do where a type is named, and modules are values.
    pub is_duck_typed: bool,
    /// Importing a file runs its top-level code.
    pub imports_run_code: bool,
    /// An import that leads nowhere may be found on a path that is set out of sight.
    pub has_search_paths: bool,
    /// Code can read the documentation of a symbol.
    pub keeps_documentation: bool,
    /// Variables outside functions are initialised when their file is loaded.
    pub initialises_on_load: bool,
    /// So are all those in the body of a class.
    pub class_bodies_run: bool,
    /// Macros declare things that the linker never sees.
    pub has_macros: bool,
    /// The files of a folder share a scope, in which a constant's value can be its position.
    pub has_folder_packages: bool,
    /// A container builds annotated classes for whoever asks for their base types.
    pub has_injection: bool,
    /// Whether the language or its standard library calls this method unasked.
    pub is_special_method: fn(&OutlineSymbol) -> bool,
    /// More of those, where words count. Operators need not be listed.
    pub implicit_methods: &'static [&'static str],
    /// Whether this top-level name takes effect merely by being declared.
    pub is_hook: fn(name: &str) -> bool,
    /// A function that runs when its module is asked for a name that it lacks.
    pub module_fallback: Option<&'static str>,
    /// A method that runs when a class is derived from its own, and may register that class.
    pub subclass_hook: Option<&'static str>,
    /// External base types that call no method of what derives from them.
    pub passive_bases: &'static [&'static str],
    /// Whether an import of that path is of the language's own library.
    pub is_standard: fn(path: &str) -> bool,
    /// Whether the dependency at that path keeps nothing that it is given, and calls on it only
    /// the special methods.
    pub is_inert: fn(path: &str) -> bool,
    /// Whether a plugin of the runner asks for the fixture of that name by itself.
    pub is_foreign_fixture: fn(name: &str) -> bool,
}

impl Ecosystem {
    /// One in which nothing happens that the code does not say.
    pub(super) const PLAIN: Self = Self {
        languages: &[],
        compares_words: false,
        open: |_| unreachable!("every ecosystem has conventions of its own"),
        markers: &[],
        is_project_file: |_| false,
        directives: &[],
        ignores_case: false,
        reopens_types: false,
        is_embedded: false,
        is_duck_typed: false,
        imports_run_code: false,
        has_search_paths: false,
        keeps_documentation: false,
        initialises_on_load: false,
        class_bodies_run: false,
        has_macros: false,
        has_folder_packages: false,
        has_injection: false,
        is_special_method: |_| false,
        implicit_methods: &[],
        is_hook: |_| false,
        module_fallback: None,
        subclass_hook: None,
        passive_bases: &[],
        is_standard: |_| false,
        is_inert: |_| false,
        is_foreign_fixture: |_| false,
    };

    /// Whether annotations and interfaces are gone when the code runs.
    pub fn erases_types(&self) -> bool {
        self.is_duck_typed && !self.class_bodies_run
    }

    /// The form in which names are compared. Where words count, `save!` and `save:to:` are `save`.
    pub fn word_of<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if !self.compares_words {
            return name.into();
        }
        let word = words(name).next().unwrap_or(name);
        if self.ignores_case { word.to_lowercase().into() } else { word.into() }
    }

    /// Its place in [`ECOSYSTEMS`]. A template is a part of that of the code that renders it.
    pub fn index_of(language: &Language) -> Option<usize> {
        let name = language.host_or_own().name;
        ECOSYSTEMS.iter().position(|ecosystem| ecosystem.languages.contains(&name))
    }

    /// The comments that count as code. An example's expected output runs to the end of its comment.
    pub fn directives_in<'s>(&self, source: &'s str) -> Vec<&'s str> {
        let mut is_inside = false;
        let is_directive = |line: &&str| {
            let comment = line.trim_start_matches(['/', '*', '#', '{', ' ']);
            let starts = comment.len() < line.len()
                && self.directives.iter().any(|word| comment.starts_with(word));
            is_inside = starts || (is_inside && line.starts_with("//"));
            is_inside
        };
        source.lines().map(str::trim).filter(is_directive).collect()
    }
}

/// Every file of one revision, indexed or not.
pub trait Tree: Sync {
    /// Sorted.
    fn paths(&self) -> &[String];
    /// `None` for what is absent, binary or unreadable.
    fn read(&self, path: &str) -> Option<&str>;

    /// `None` for what is not in the graph.
    fn outline(&self, _path: &str) -> Option<&Outline> {
        None
    }

    /// What [`Outline::shows_tests`] says, at less cost.
    fn shows_tests(&self, _path: &str) -> bool {
        false
    }

    /// The files that may apply a macro of that name, and perhaps a few others.
    fn applying(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }

    fn has(&self, path: &str) -> bool {
        self.paths().binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    /// Whether it is a file, or a folder that has any.
    fn has_entry(&self, path: &str) -> bool {
        self.has(path) || !self.below(path).is_empty()
    }

    /// The files below a folder, at any depth.
    fn below(&self, folder: &str) -> &[String] {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let rest = &self.paths()[self.paths().partition_point(|path| *path < prefix)..];
        &rest[..rest.partition_point(|path| path.starts_with(&prefix))]
    }

    /// The files below some folders of `root`.
    fn within(&self, root: &str, folders: &[&str]) -> Vec<String> {
        folders.iter().flat_map(|folder| self.below(&paths::join(root, folder)).to_vec()).collect()
    }

    /// The files at `starter` below each folder in one of whose `folders` the path lies.
    fn starters(&self, path: &str, starter: &str, folders: &[&str]) -> Vec<String> {
        let holds =
            |root: &&str| folders.iter().any(|it| paths::is_inside(path, &paths::join(root, it)));
        let starters = paths::ancestors(path).filter(holds).map(|root| paths::join(root, starter));
        starters.filter(|starter| self.has(starter)).collect()
    }

    /// The other files of these names in the folders above `path`, nearest first.
    fn above(&self, path: &str, names: &[&str]) -> Vec<String> {
        let candidates = paths::ancestors(path)
            .flat_map(|folder| names.iter().map(move |name| paths::join(folder, name)));
        candidates.filter(|above| above != path && self.has(above)).collect()
    }

    /// The nearest folder above `path` that has a file of one of these names.
    fn nearest<'p>(&self, path: &'p str, names: &[&str]) -> Option<&'p str> {
        self.nearest_from(paths::folder(path), names)
    }

    /// The same, starting with `start` itself.
    fn nearest_from<'p>(&self, start: &'p str, names: &[&str]) -> Option<&'p str> {
        paths::upwards(start)
            .find(|folder| names.iter().any(|name| self.has(&paths::join(folder, name))))
    }
}

/// Gives what was extracted from a file, which is read only if it is asked for.
pub trait HasFacts: Sync {
    /// Empty for a file that was skipped.
    fn facts(&self) -> &Facts;
}

impl HasFacts for Facts {
    fn facts(&self) -> &Facts {
        self
    }
}

/// One source file.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub path: &'a str,
    pub outline: &'a Outline,
    facts: &'a dyn HasFacts,
}

impl<'a> Code<'a> {
    pub fn new(path: &'a str, outline: &'a Outline, facts: &'a dyn HasFacts) -> Self {
        Self { path, outline, facts }
    }

    pub fn facts(self) -> &'a Facts {
        self.facts.facts()
    }

    /// With their indexes, and without the file itself.
    pub(super) fn symbols(self) -> impl Iterator<Item = (u32, &'a OutlineSymbol)> {
        (0..).zip(&self.outline.symbols).skip(1)
    }

    pub fn specifiers(self) -> impl Iterator<Item = &'a str> {
        self.facts().specifiers.iter().map(move |&specifier| self.facts().name(specifier))
    }

    /// The names that are used in this role outside every symbol.
    pub(super) fn top_level(self, role: SiteRole) -> impl Iterator<Item = &'a str> {
        let sites = self.facts().sites.iter();
        sites
            .filter(move |site| site.role == role && site.owner == DeclId::FILE)
            .map(move |site| self.facts().name(site.name))
    }
}

pub trait Conventions: Send + Sync {
    /// Whether [`Self::tests`] can find any in a file at that path. If not, it is never opened.
    fn may_hold_tests(&self, _path: &str) -> bool {
        true
    }

    /// Whether it can find any there even if the outline [shows none](Outline::shows_tests). If
    /// not, such a file is never opened.
    fn may_hide_tests(&self, _path: &str) -> bool {
        true
    }

    /// The tests that a runner finds in the file. A helper has none.
    fn tests(&self, code: Code) -> Option<TestFile>;

    /// The whole file as a test, whether or not a runner would find it.
    fn whole(&self, code: Code) -> TestFile;

    /// The files that a runner collects although they are not code.
    fn documents(&self) -> Vec<(String, TestFile)> {
        Vec::new()
    }

    /// Whether the project in the folder has a command for tests, of which nothing more is known.
    fn declares_tests(&self, _folder: &str) -> bool {
        false
    }

    /// Whether a build counts the folder as a project, although it has none of the markers.
    fn is_unmarked_project(&self, _folder: &str) -> bool {
        false
    }

    /// The name that the project in the folder gives itself.
    fn project_name(&self, _folder: &str) -> Option<String> {
        None
    }

    /// Whether code at `from` can name what is at `to`, going by the projects' dependencies.
    fn may_depend(&self, _from: &str, _to: &str) -> bool {
        true
    }

    /// Where code runs only in what is built with it: a file that stands for all that are built
    /// together with this one.
    fn unit_of<'p>(&'p self, _path: &'p str) -> Option<&'p str> {
        None
    }

    /// The roots of the libraries and programs that are built with the file.
    fn units_with(&self, _path: &str) -> Vec<&str> {
        Vec::new()
    }

    /// The scripts of the build that may read the file, whatever it is.
    fn scripts_reading(&self, _path: &str) -> Vec<&str> {
        Vec::new()
    }

    /// The names by which the file can be started, besides its own.
    fn program_names(&self, _path: &str) -> Vec<&str> {
        Vec::new()
    }

    /// The files that are loaded whenever this one is, where effects on import are known.
    fn loads(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// The files that load this one although no import says so.
    fn loaded_by(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// The files that may use anything in this one although no link says so.
    fn used_by(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// The folders whose settings put this file in the place of imports that do not spell it.
    fn mapped_in(&self, _path: &str) -> Vec<&str> {
        Vec::new()
    }

    /// The files that a runner's settings put in the place of a specifier.
    fn mapped_to(&self, _from: &str, _specifier: &str) -> Vec<String> {
        Vec::new()
    }

    /// If the file is a way into a package, the others: which one an import takes is up to the runner.
    fn rivals(&self, _path: &str) -> Option<Vec<String>> {
        None
    }

    /// The ways into packages that the file's imports may take.
    fn entries_loaded(&self, _code: Code) -> &[String] {
        &[]
    }

    /// Whether whoever loads the file may run all of it.
    fn is_one_unit(&self, _path: &str) -> bool {
        false
    }

    /// Whether its text outside types and functions announces things, and uses none of them.
    fn only_declares(&self, _code: Code) -> bool {
        false
    }

    /// Whether a string in `from` that the `path` ends with can be there to start that file.
    fn may_start(&self, _from: &str, _text: &str, _path: &str) -> bool {
        true
    }

    /// The names in those of the file's examples that run as tests.
    fn example_names(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// The modules that a string in the file `from` may name, each with the member that follows.
    fn modules_named<'s>(&self, _from: &str, _text: &'s str) -> Vec<(String, Option<&'s str>)> {
        Vec::new()
    }

    /// The files that an import may mean which leads nowhere: search paths and aliases can be set
    /// in more places than are read.
    fn modules_meant(&self, _from: &str, _specifier: &str) -> Vec<String> {
        Vec::new()
    }

    /// The code of the examples in the file's documentation that run as tests.
    fn examples(&self, _path: &str, _source: &str) -> Vec<String> {
        Vec::new()
    }
}
