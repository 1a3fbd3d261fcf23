//! Names for the things that a link can look up.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::facts::{Case, identifier_words, is_route_name};
use crate::link::{MarkKind, SourceFile};

/// An import is listed under this many of the first parts of its path.
const IMPORTED_PARTS: usize = 4;

/// A short hash of a look-up. Two look-ups that share a key cause extra work, never a wrong result:
/// whoever finds a file by key checks that it has what was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub u32);

#[derive(Clone, Copy)]
enum Topic {
    Name,
    Value,
    Members,
    Impls,
    Imports,
    NameAnywhere,
    Path,
    Manifests,
    Provided,
    Extension,
    Implementation,
    Symbol,
    Guess,
    MethodSet,
    Routes,
    Channel,
    Mention,
    Text,
    LooseImport,
    Imported,
    Marked,
    Package,
    PathLabel,
    Applied,
}

impl Key {
    /// The declarations of that name in one file. Whoever has an edge to one has read this key.
    pub fn name(path: &str, name: &str) -> Self {
        Self::name_in(PathHash::new(path, Case::Sensitive), name)
    }

    pub(in crate::link) fn name_in(file: PathHash, name: &str) -> Self {
        Self::in_file(Topic::Name, file, name)
    }

    /// The initialisers and inferred results of those declarations, which a body edit can change.
    pub(in crate::link) fn value(file: PathHash, name: &str) -> Self {
        Self::in_file(Topic::Value, file, name)
    }

    /// The list of members that one file declares for a type.
    pub(in crate::link) fn members(file: PathHash, type_name: &str) -> Self {
        Self::in_file(Topic::Members, file, type_name)
    }

    /// The traits that one file implements for a type.
    pub(in crate::link) fn impls(file: PathHash, type_name: &str) -> Self {
        Self::in_file(Topic::Impls, file, type_name)
    }

    /// Where one file's imports lead.
    pub fn imports(path: &str) -> Self {
        Self::new(Topic::Imports, 0, path)
    }

    /// That some module has a top-level declaration of that name. One such key stands in for a
    /// failed look-up in each module behind a barrel.
    pub(in crate::link) fn name_anywhere(name: &str) -> Self {
        Self::new(Topic::NameAnywhere, 0, name)
    }

    /// Whether a source file exists. The candidates for one import share a key: it leaves out the
    /// extension, and the name of a folder's entry file.
    pub(in crate::link) fn path(path: &str, folder_entry: Option<&str>) -> Self {
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = file.split('.').next().unwrap_or(file);
        if Some(stem) == folder_entry && !folder.is_empty() {
            return Self::path(folder, folder_entry);
        }
        Self::new(Topic::Path, hash_path(folder), stem)
    }

    /// The project files in the folder of this path.
    pub fn manifests(path: &str) -> Self {
        Self::new(Topic::Manifests, 0, path.rsplit_once('/').map_or("", |(folder, _)| folder))
    }

    /// The files that provide `name` to a group of a language's choosing, such as a package.
    pub fn provided(group: &str, name: &str) -> Self {
        Self::new(Topic::Provided, hash_path(group), name)
    }

    /// The files that declare a member apart from its type.
    pub(in crate::link) fn extension(scope: &str, type_name: &str, member: &str) -> Self {
        Self::new(
            Topic::Extension,
            xxh3_64_with_seed(type_name.as_bytes(), hash_path(scope)),
            member,
        )
    }

    /// The files with an `impl` that matters to a type as a whole.
    pub(in crate::link) fn implementation(scope: &str, type_name: &str) -> Self {
        Self::new(Topic::Implementation, hash_path(scope), type_name)
    }

    /// The files with a symbol of that name.
    pub fn symbol(name: &str) -> Self {
        if is_route_name(name) { Self::routes() } else { Self::new(Topic::Symbol, 0, name) }
    }

    /// The files with routes. They share a key, since other files have a say in their names.
    pub fn routes() -> Self {
        Self::new(Topic::Routes, 0, "")
    }

    /// Counts as read by the files that use this name on a receiver of unknown type.
    pub fn guess(name: &str) -> Self {
        Self::new(Topic::Guess, 0, name)
    }

    /// Counts as read by the files with a [`crate::link::MethodSet`] that holds a method of this name.
    pub fn method_set(name: &str) -> Self {
        Self::new(Topic::MethodSet, 0, name)
    }

    /// Counts as read by the files that send on a channel or serve it.
    pub fn channel(name: &str) -> Self {
        Self::new(Topic::Channel, 0, name)
    }

    /// Counts as read by the files that send on any channel.
    pub fn any_channel() -> Self {
        Self::channel("")
    }

    /// Counts as read by the files that use a name with this first word where it leads nowhere,
    /// unless that is a [guess](Self::guess) of just that word.
    pub fn mention(name: &str) -> Self {
        Self::of_word(Topic::Mention, identifier_words(name).next().unwrap_or(name))
    }

    /// One for each word, and one for a wildcard. They count as read by the files with that string.
    pub fn texts(text: &str) -> impl Iterator<Item = Self> {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let words = words.filter(|word| !word.is_empty()).chain(text.contains('*').then_some("*"));
        words.map(|word| Self::of_word(Topic::Text, word))
    }

    /// One for each word. They count as read by the files in which that specifier leads to no file.
    pub fn loose_imports(specifier: &str) -> impl Iterator<Item = Self> {
        identifier_words(specifier).map(|word| Self::of_word(Topic::LooseImport, word))
    }

    /// They count as read by the files that import that path, or something below it. The last
    /// tells the most.
    pub fn imported_prefixes(path: &str) -> impl Iterator<Item = Self> {
        let ends = path.match_indices(['.', '/']).map(|found| found.0).chain([path.len()]);
        let ends = ends.take(if path.starts_with('.') { 0 } else { IMPORTED_PARTS });
        ends.map(|end| Self::new(Topic::Imported, 0, &path[..end]))
    }

    /// Counts as read by the files with a mark of that kind, if it can be about anything.
    pub fn marked(kind: MarkKind) -> Self {
        Self::new(Topic::Marked, (kind as u64) << 8, "")
    }

    /// Counts as read by the files that build a path with that label.
    pub fn path_label(label: &str) -> Self {
        Self::new(Topic::PathLabel, 0, label)
    }

    /// Counts as read by the files that may apply a macro of that name.
    pub fn applied(name: &str) -> Self {
        Self::new(Topic::Applied, 0, name)
    }

    fn of_word(topic: Topic, word: &str) -> Self {
        Self::new(topic, 0, &Case::Ignored.fold(word))
    }

    /// Counts as read by the files that import this package from outside the repository.
    pub fn package(name: &str) -> Self {
        Self::new(Topic::Package, 0, name)
    }

    /// Counts as read by the files that import any such package, other than the platform's.
    pub fn any_package() -> Self {
        Self::package("")
    }

    /// Counts as read by the files that give this name to a function, which may load the package.
    pub fn package_in_text(name: &str) -> Self {
        Self::new(Topic::Package, hash_path("text"), name)
    }

    /// Counts as read by the files that ask for the version of a package.
    pub fn package_metadata() -> Self {
        Self::new(Topic::Package, hash_path("metadata"), "")
    }

    /// The keys that stand for something in these versions of one file, in words.
    pub fn meanings(path: &str, versions: &[&SourceFile]) -> FxHashMap<Self, String> {
        let mut meanings = FxHashMap::default();
        for decl in versions.iter().flat_map(|file| file.decls()) {
            let (file, name) = (decl.file.path_hash, decl.name());
            meanings.extend([
                (Self::name_in(file, name), format!("the declaration of `{name}`")),
                (Self::value(file, name), format!("the value or inferred result of `{name}`")),
                (Self::members(file, name), format!("the members of `{name}`")),
                (Self::impls(file, name), format!("what `{name}` implements")),
                (Self::name_anywhere(name), format!("whether it declares `{name}`")),
            ]);
        }
        meanings.extend(
            versions.iter().map(|file| (file.presence_key(), "whether it is there".to_owned())),
        );
        let of_file = [
            (Self::name(path, ""), "its package, or whether it is there"),
            (Self::manifests(path), "its settings"),
            (Self::imports(path), "where its imports lead"),
        ];
        meanings.extend(of_file.map(|(key, meaning)| (key, meaning.to_owned())));
        meanings
    }

    fn in_file(topic: Topic, file: PathHash, name: &str) -> Self {
        Self::new(topic, file.hash, &file.case.fold(name))
    }

    fn new(topic: Topic, context: u64, text: &str) -> Self {
        Self(xxh3_64_with_seed(text.as_bytes(), context.wrapping_add(topic as u64)) as u32)
    }
}

/// A file as its keys know it.
#[derive(Clone, Copy)]
pub struct PathHash {
    hash: u64,
    case: Case,
}

impl PathHash {
    pub fn new(path: &str, case: Case) -> Self {
        Self { hash: hash_path(path), case }
    }
}

fn hash_path(path: &str) -> u64 {
    xxh3_64_with_seed(path.as_bytes(), 0)
}
