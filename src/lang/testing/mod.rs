//! What each test runner counts as a test, and how a project runs its own.
//!
//! An [`Ecosystem`] is a table of what a family of languages does without the code saying so.
//! Opened on a [`Tree`], it gives the [`Conventions`] that the project files there set, and those
//! describe each source file: its [`TestFile`], and the [`RuntimeHints`] that links lack.

pub(super) mod classes;
pub(super) mod condition;
pub mod files;
pub mod frameworks;
pub(super) mod literals;
mod native;
pub(super) mod scope;
pub(super) mod task_suites;
pub(super) mod tasks;
pub(super) mod text;

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use super::Language;
use crate::base::paths;
use crate::facts::{DeclId, Facts, Outline, OutlineSymbol, SiteRole};
use crate::runners::TestFile;
pub use text::{has_literal_argument, words};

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
    /// Those in which every word counts as a use of whatever has that name, since links leave too
    /// much out. One file in such a language makes that so for the whole ecosystem.
    pub by_name: &'static [&'static str],
    pub open: for<'t> fn(&'t dyn Tree) -> Box<dyn Conventions + 't>,
    /// The files whose folder is a project.
    pub markers: &'static [&'static str],
    /// Whether a file of that name configures the build, the dependencies or the runner.
    pub is_project_file: fn(file_name: &str) -> bool,
    /// Comments that a compiler or a runner obeys start with one of these.
    pub directives: &'static [&'static str],
    /// A line that starts with one of these is a comment.
    pub line_comments: &'static [&'static str],
    pub ignores_case: bool,
    /// One type can be declared in several places.
    pub reopens_types: bool,
    /// Programs in other languages commonly call into it.
    pub is_embedded: bool,
    /// Any object with the right members will do where a type is named, and modules are values.
    pub is_duck_typed: bool,
    /// A type can stand in for an external one without naming it, and commonly does.
    pub follows_external_calls: bool,
    /// Importing a file runs its top-level code.
    pub imports_run_code: bool,
    /// An import that lists names stands at the top level. Unless it runs there, it is of types.
    pub has_type_imports: bool,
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
    /// A method that runs when a class is derived from its own, and may register that class.
    pub subclass_hook: Option<&'static str>,
    /// External base types that call no method of what derives from them.
    pub passive_bases: &'static [&'static str],
    /// Decorators that wrap a function without registering it anywhere. With `@`, how their line starts.
    pub plain_decorators: &'static [&'static str],
    /// Functions that find a member by a computed name.
    pub reflection: &'static [&'static str],
    /// Names whose use loads code that nothing imports.
    pub loaders: &'static [&'static str],
}

impl Ecosystem {
    /// One in which nothing happens that the code does not say.
    pub(super) const PLAIN: Self = Self {
        languages: &[],
        by_name: &[],
        open: |_| unreachable!("every ecosystem has conventions of its own"),
        markers: &[],
        is_project_file: |_| false,
        directives: &[],
        line_comments: &["//", "/*", "* "],
        ignores_case: false,
        reopens_types: false,
        is_embedded: false,
        is_duck_typed: false,
        follows_external_calls: false,
        imports_run_code: false,
        has_type_imports: false,
        initialises_on_load: false,
        class_bodies_run: false,
        has_macros: false,
        has_folder_packages: false,
        has_injection: false,
        is_special_method: |_| false,
        implicit_methods: &[],
        is_hook: |_| false,
        subclass_hook: None,
        passive_bases: &[],
        plain_decorators: &[],
        reflection: &[],
        loaders: &[],
    };

    /// The form in which names are compared. Where words count, `save!` and `save:to:` are `save`.
    pub fn word_of<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if self.by_name.is_empty() {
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

/// One source file.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub path: &'a str,
    pub outline: &'a Outline,
    /// Empty for a file that was skipped, and in an ecosystem with macros, which goes by the text.
    pub facts: &'a Facts,
}

impl<'a> Code<'a> {
    /// With their indexes, and without the file itself.
    pub(super) fn symbols(self) -> impl Iterator<Item = (u32, &'a OutlineSymbol)> {
        (0..).zip(&self.outline.symbols).skip(1)
    }

    pub fn specifiers(self) -> impl Iterator<Item = &'a str> {
        self.facts.specifiers.iter().map(move |&specifier| self.facts.name(specifier))
    }

    /// The names that are used in this role outside every symbol.
    pub(super) fn top_level(self, role: SiteRole) -> impl Iterator<Item = &'a str> {
        let sites = self.facts.sites.iter();
        sites
            .filter(move |site| site.role == role && site.owner == DeclId::FILE)
            .map(move |site| self.facts.name(site.name))
    }
}

pub trait Conventions: Send + Sync {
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

    fn runtime_hints(&self, _code: Code) -> RuntimeHints {
        RuntimeHints::default()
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

/// What happens to a file when it runs: what it depends on although no link says so, and the
/// links that do not count.
#[derive(Default)]
pub struct RuntimeHints {
    /// Files that are loaded whenever this one is.
    pub loads: Vec<String>,
    /// Files of which it may use anything.
    pub uses: Vec<String>,
    /// The same, unless the linker found the file by itself.
    pub mapped: Vec<String>,
    /// Lines that do not run on import, but at most when the file is run as a program.
    pub script_lines: Vec<RangeInclusive<u32>>,
    /// It cannot be run or loaded by its path, but only as a part of its package.
    pub needs_package: bool,
    /// Names in text that becomes code later, by the symbol that holds it.
    pub mentions: Vec<(u32, String)>,
    /// Names in the examples of its documentation.
    pub example_mentions: Vec<String>,
    /// Files or folders that it embeds, as they are written.
    pub embeds: Vec<String>,
    /// Its text outside types and functions announces things, and uses none of them.
    pub only_declares: bool,
    /// The lines of an object that lists what it exports.
    pub export_lines: Range<u32>,
    /// Whoever loads it may run all of it.
    pub is_one_unit: bool,
}
