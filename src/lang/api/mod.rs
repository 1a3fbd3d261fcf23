//! What each ecosystem publishes, and what its users depend on in a declaration.
//!
//! An [`Api`] finds the [`Package`] around a file, says under which address users reach the file,
//! and reduces a declaration to its [`Shape`]. None of it decides what is stored.

pub mod alias;
pub mod code;
mod others;
pub mod shape;
pub mod signature;

use super::{Language, go, jvm, python, rust, typescript};
use crate::base::error::Result;
use crate::base::paths;
use crate::link::SourceFile;
use code::{Code, Declared, Lexicon};
use shape::Shape;

pub static APIS: &[&Api] = &[
    &typescript::api::API,
    &python::api::API,
    &rust::api::API,
    &go::api::API,
    &jvm::api::JAVA,
    &jvm::api::KOTLIN_AND_SCALA,
    &others::CSHARP,
    &others::DART,
    &others::PHP,
    &others::RUBY,
    &others::SWIFT,
    &others::LUA,
    &others::PROTO,
];

pub struct Api {
    pub(super) languages: &'static [&'static str],
    /// The names of its project files. One may start with a `*`.
    pub manifests: &'static [&'static str],
    /// `None` if the project file at that path does not make a package.
    pub package: fn(&dyn Files, manifest: &str) -> Option<Package>,
    /// Whether others build on the package. It may cost more than [`Self::package`].
    pub is_library: fn(&dyn Files, &Package) -> bool,
    /// The address of a file that users can import although [`Package::entries`] lacks it.
    pub address: fn(&dyn Files, &Package, &SourceFile) -> Option<String>,
    /// In a public path, what follows a module and what follows a type.
    pub separators: [&'static str; 2],
    pub imports: Imports,
    /// Whether an exported macro stands at the root of its package, wherever it is written.
    pub hoists_macros: bool,
    /// The source of a file with its macros written out.
    pub expand: Option<fn(source: &str, Definitions) -> Result<String>>,
    /// Whether calls must fit one of a function's overloads, and never see its implementation.
    pub hides_implementations: bool,
    /// Whether the language itself uses the name, which makes it public.
    pub is_special: fn(name: &str) -> bool,
    pub lexicon: Lexicon,
    /// Whether what stands at an offset is marked as none of the users' business.
    pub is_hidden: fn(&Code, offset: usize) -> bool,
    pub shape: fn(&Declared) -> Shape,
    /// The shape of a remote procedure, from the text that starts with its name.
    pub procedure: Option<fn(source: &str) -> Shape>,
    /// The implementations of traits that the type or the block at an offset makes, each in words.
    pub implementations: Option<fn(&Code, offset: usize) -> Vec<String>>,
}

/// Gives the text of the repository's macro of that name.
pub type Definitions<'d> = &'d dyn Fn(&str) -> Result<Option<String>>;

/// Whether the users of a module can name what it imports.
pub enum Imports {
    Private,
    /// Those that are written as exports.
    Marked,
    /// All, but a list in the module may say which names are meant for them.
    Listed(fn(source: &str) -> Option<Vec<String>>),
}

/// The files of one revision, indexed or not.
pub trait Files {
    fn has(&self, path: &str) -> bool;
    /// Empty for what is absent or binary.
    fn read(&self, path: &str) -> String;
    /// At any depth. The first call lists the whole revision.
    fn below(&self, folder: &str) -> Vec<&str>;
    /// Whether the product's code in a folder declares a route.
    fn serves_routes(&self, folder: &str) -> bool;
}

#[derive(Clone, Default, PartialEq)]
pub struct Package {
    pub name: Option<String>,
    pub folder: String,
    /// Empty for the code that no project file is above.
    pub manifest: String,
    /// The address of each entry point, and its file. With a `*` in both it stands for many.
    pub entries: Vec<(String, String)>,
}

impl Package {
    pub(super) fn new(manifest: &str, name: Option<&str>) -> Self {
        Self {
            name: name.map(str::to_owned),
            folder: paths::folder(manifest).to_owned(),
            manifest: manifest.to_owned(),
            entries: Vec::new(),
        }
    }

    pub fn has_manifest(&self) -> bool {
        !self.manifest.is_empty()
    }

    pub(super) fn path(&self, relative: &str) -> String {
        paths::join(&self.folder, relative)
    }
}

impl Api {
    /// For a language whose declarations say themselves whether they are public.
    pub(super) const DEFAULT: Self = Self {
        languages: &[],
        manifests: &[],
        package: |_, manifest| Some(Package::new(manifest, None)),
        is_library: |_, _| true,
        address: |_, _, file| Some(file.facts.name(file.facts.package).to_owned()),
        separators: [".", "."],
        imports: Imports::Private,
        hoists_macros: false,
        expand: None,
        hides_implementations: false,
        is_special: |_| false,
        lexicon: Lexicon::Slashes,
        is_hidden: |_, _| false,
        shape: |declared| signature::shape(declared, signature::Style::WRITTEN),
        procedure: None,
        implementations: None,
    };

    /// A template is a part of the ecosystem whose code renders it.
    pub fn of(language: &Language) -> &'static Self {
        static OTHER: Api = Api::DEFAULT;
        let name = language.host_or_own().name;
        APIS.iter().copied().find(|api| api.languages.contains(&name)).unwrap_or(&OTHER)
    }

    pub fn is_manifest(&self, path: &str) -> bool {
        self.manifests.iter().any(|name| match name.strip_prefix('*') {
            Some(ending) => path.ends_with(ending),
            None => paths::file_name(path) == *name,
        })
    }

    /// The package that starts in that very folder.
    pub fn package_at(&self, files: &dyn Files, folder: &str) -> Option<Package> {
        self.manifests.iter().find_map(|name| {
            let path = match name.strip_prefix('*') {
                Some(ending) => {
                    let fits =
                        |path: &&str| path.ends_with(ending) && paths::folder(path) == folder;
                    files.below(folder).into_iter().find(fits)?.to_owned()
                }
                None => Some(paths::join(folder, name)).filter(|path| files.has(path))?,
            };
            (self.package)(files, &path)
        })
    }
}

/// The address of a file that is a module by itself: its path without the extension.
pub(super) fn module_path(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => path,
    }
}

/// What stands between two marks.
pub(super) fn between<'t>(text: &'t str, open: &str, close: &str) -> Option<&'t str> {
    Some(text.split_once(open)?.1.split_once(close)?.0.trim())
}
