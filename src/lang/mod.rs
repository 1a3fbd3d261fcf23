//! The languages. No code outside this folder and `queries/` names one.
//!
//! A [`Language`] joins the [`Syntax`] that extraction needs with the [`Semantics`] that linking
//! needs and the [`Behaviour`] that queries ask about. Nothing of a language is set up until a
//! repository has a file in it.

pub mod api;
pub mod behaviour;
#[cfg(feature = "c")]
mod c;
#[cfg(any(feature = "php", feature = "ruby"))]
mod clients;
#[cfg(any(feature = "c", feature = "pascal"))]
mod conditionals;
#[cfg(feature = "csharp")]
mod csharp;
#[cfg(feature = "dart")]
mod dart;
mod detect;
pub mod formats;
mod go;
mod jvm;
#[cfg(feature = "liquid")]
mod liquid;
#[cfg(feature = "lua")]
mod lua;
#[cfg(feature = "openapi")]
mod openapi;
#[cfg(feature = "pascal")]
mod pascal;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "proto")]
mod proto;
mod python;
#[cfg(feature = "ruby")]
mod ruby;
mod rust;
#[cfg(feature = "swift")]
mod swift;
mod templates;
pub mod testing;
mod typescript;
pub mod vendoring;

// What a language says of a tree as a whole also holds where its grammar is left out.
#[cfg(not(feature = "c"))]
mod c {
    pub mod testing;
    pub mod vendoring;
}
#[cfg(not(feature = "dart"))]
mod dart {
    pub mod vendoring;
}
#[cfg(not(feature = "lua"))]
mod lua {
    pub mod vendoring;
}
#[cfg(not(feature = "php"))]
mod php {
    pub mod vendoring;
}
#[cfg(not(feature = "ruby"))]
mod ruby {
    pub mod vendoring;
}
#[cfg(not(feature = "swift"))]
mod swift {
    pub mod testing;
    pub mod vendoring;
}

use std::sync::Arc;

use serde_json::Value;

use crate::base::paths;
use crate::extract::Syntax;
use crate::facts::Facts;
use crate::link::policy::Semantics;
use crate::link::{Key, SourceFile};
use behaviour::Behaviour;
use detect::{Claim, SharedExtension};
pub use detect::{Claims, by_content, is_told_by_content};

pub static LANGUAGES: &[&Language] = &[
    &typescript::TYPESCRIPT,
    &typescript::TSX,
    &typescript::JAVASCRIPT,
    &python::PYTHON,
    &rust::RUST,
    &go::GO,
    &jvm::java::JAVA,
    &jvm::mybatis::MYBATIS,
    #[cfg(feature = "kotlin")]
    &jvm::kotlin::KOTLIN,
    #[cfg(feature = "scala")]
    &jvm::scala::SCALA,
    #[cfg(feature = "csharp")]
    &csharp::CSHARP,
    #[cfg(feature = "csharp")]
    &csharp::razor::RAZOR,
    #[cfg(feature = "swift")]
    &swift::SWIFT,
    #[cfg(feature = "dart")]
    &dart::DART,
    #[cfg(feature = "c")]
    &c::C,
    #[cfg(feature = "cpp")]
    &c::cpp::CPP,
    #[cfg(feature = "objc")]
    &c::objc::OBJC,
    #[cfg(feature = "php")]
    &php::PHP,
    #[cfg(feature = "php")]
    &php::blade::BLADE,
    #[cfg(feature = "ruby")]
    &ruby::RUBY,
    #[cfg(feature = "ruby")]
    &ruby::erb::ERB,
    #[cfg(feature = "ruby")]
    &ruby::BUILDER,
    #[cfg(feature = "lua")]
    &lua::LUA,
    #[cfg(feature = "pascal")]
    &pascal::PASCAL,
    #[cfg(feature = "proto")]
    &proto::PROTO,
    #[cfg(feature = "openapi")]
    &openapi::OPENAPI,
    #[cfg(feature = "svelte")]
    &typescript::svelte::SVELTE,
    #[cfg(feature = "vue")]
    &typescript::vue::VUE,
    #[cfg(feature = "liquid")]
    &liquid::LIQUID,
    &typescript::angular::ANGULAR,
    &templates::go::GO_TEMPLATE,
    &templates::jinja::JINJA,
];

pub static MANIFESTS: &[&ManifestFormat] = &[
    &typescript::MANIFESTS,
    &python::MANIFESTS,
    &rust::MANIFESTS,
    &go::MANIFESTS,
    &jvm::settings::MANIFESTS,
    #[cfg(feature = "csharp")]
    &csharp::MANIFESTS,
    #[cfg(feature = "dart")]
    &dart::MANIFESTS,
];

pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// The programs that a `#!` line may name, without their versions.
    interpreters: &'static [&'static str],
    shared_extension: Option<SharedExtension>,
    /// How to tell its files among those whose extension is no language's own.
    claim: Option<Claim>,
    /// For a template, the language whose code renders it and whose names it uses.
    host: Option<&'static Language>,
    pub syntax: &'static Syntax,
    semantics: &'static Semantics,
    pub behaviour: &'static Behaviour,
    /// Whether its code is commonly committed in minified form.
    pub may_be_minified: bool,
}

impl Language {
    const fn new(
        name: &'static str,
        extensions: &'static [&'static str],
        syntax: &'static Syntax,
        semantics: &'static Semantics,
        behaviour: &'static Behaviour,
    ) -> Self {
        Self {
            name,
            extensions,
            interpreters: &[],
            shared_extension: None,
            claim: None,
            host: None,
            syntax,
            semantics,
            behaviour,
            may_be_minified: false,
        }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().copied().find(|language| language.name == name)
    }

    /// By the end of its name, which may have two parts.
    pub fn for_path(path: &str) -> Option<&'static Self> {
        let name = paths::file_name(path);
        let owner = |(dot, _): (usize, &str)| {
            let is_own = |own: &&str| own.eq_ignore_ascii_case(&name[dot + 1..]);
            LANGUAGES.iter().copied().find(|language| language.extensions.iter().any(is_own))
        };
        name.rmatch_indices('.').take(2).filter_map(owner).last()
    }

    /// Whether it is known which paths its code builds and opens.
    pub fn spells_paths(&self) -> bool {
        self.syntax.spells_paths()
    }

    /// Whether every word of its code counts as a use, since its links leave too much out.
    pub fn goes_by_words(&self) -> bool {
        self.syntax.mentions() == crate::facts::Mentions::Words
    }

    /// A file in this language, as the linker reads it.
    pub fn source_file(&self, path: String, facts: Arc<Facts>) -> SourceFile {
        SourceFile::new(path, facts, self.semantics)
    }

    /// A file that exists but could not be read, so it may hold anything.
    pub fn opaque_file(&self, path: String) -> SourceFile {
        SourceFile::opaque(path, self.semantics)
    }
}

/// The project files of one ecosystem.
pub struct ManifestFormat {
    /// Whether a file of that name may be one.
    accepts: fn(file_name: &str) -> bool,
    /// Keeps the fields that decide where imports lead, so that a version bump wakes nobody.
    /// `Ok(None)` is a file with no such fields, and an error says why it cannot be read.
    reduce: fn(file_name: &str, text: &str) -> Result<Option<Value>, String>,
    /// The field of the result that has the name by which the project is imported.
    name_field: Option<&'static str>,
    /// The key under which other files look for this project.
    provides: fn(&Value) -> Option<Key>,
}

impl ManifestFormat {
    pub fn for_path(path: &str) -> Option<&'static Self> {
        MANIFESTS.iter().copied().find(|format| (format.accepts)(paths::file_name(path)))
    }

    pub fn reduce(&self, path: &str, text: &str) -> Result<Option<Value>, String> {
        (self.reduce)(paths::file_name(path), text)
    }

    pub fn package_name<'m>(&self, manifest: &'m Value) -> Option<&'m str> {
        manifest[self.name_field?].as_str()
    }

    pub fn provides(&self, manifest: &Value) -> Option<Key> {
        (self.provides)(manifest)
    }
}

/// Whether some language imports a file of that name, without its extension, as its folder.
pub fn is_folder_entry(stem: &str) -> bool {
    LANGUAGES.iter().any(|language| language.semantics.modules.folder_entry() == Some(stem))
}

fn load_prelude(language: &'static Language, source: &str) -> SourceFile {
    prelude_in(language.syntax, language.semantics, source)
}

/// A language that cannot write generic types has its prelude in one that can.
fn prelude_in(syntax: &Syntax, semantics: &'static Semantics, source: &str) -> SourceFile {
    let (facts, _) = syntax.extract(source).expect("a test parses every prelude");
    SourceFile::new(String::new(), Arc::new(facts), semantics)
}

/// A [`crate::link::policy::Dependency`]: its language, its modules and its file in `queries/`.
macro_rules! dependency {
    ($language:ident, $modules:literal, $file:literal) => {
        $crate::link::policy::Dependency {
            modules: $modules,
            prelude: std::sync::LazyLock::new(|| {
                let source = include_str!(concat!("../../../queries/", $file));
                $crate::lang::load_prelude(&$language, source).into_dependency()
            }),
        }
    };
}
use dependency;

/// A distance for [`crate::link::policy::ModuleRules`] by which the product does not see its tests.
fn distance_outside_tests(from: &SourceFile, to: &SourceFile) -> Option<u32> {
    let is_hidden = !to.is_product() && from.is_product();
    (!is_hidden).then(|| from.distance_to(to))
}

/// The strings of a JSON value that is one string or a list of them.
fn strings(value: &Value) -> impl DoubleEndedIterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}
