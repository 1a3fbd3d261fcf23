//! A blob's facts at a path, and references into them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::key::PathHash;
use crate::base::role::{Purpose, Role};
use crate::facts::{Case, Decl, DeclFlags, DeclId, DeclKind, Detail, Facts, NameId, SymbolKey};
use crate::link::Key;
use crate::link::policy::{Semantics, TopLevel};

pub struct SourceFile {
    /// Empty for a prelude.
    pub path: String,
    pub facts: Arc<Facts>,
    pub(in crate::link) semantics: &'static Semantics,
    pub(in crate::link) path_hash: PathHash,
    /// One for each specifier.
    pub(in crate::link) resolutions: Box<[OnceLock<Resolved>]>,
    is_dependency: bool,
    is_product: OnceLock<bool>,
    index: OnceLock<NameIndex>,
    /// Each tracked declaration after its parent, sorted.
    by_parent: OnceLock<Box<[(DeclId, DeclId)]>>,
}

/// Where an import leads, and the look-ups that took.
type Resolved = (Resolution, Box<[Key]>);

/// Chains of the declarations whose names have one hash, in the order of the source.
struct NameIndex {
    first: FxHashMap<u64, DeclId>,
    next: Vec<DeclId>,
}

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Resolution {
    /// A file, or an inline module in it.
    Module {
        path: String,
        decl: DeclId,
    },
    /// A group of files, under a name that only the language understands.
    Package {
        name: String,
        files: Vec<String>,
    },
    External(String),
    /// It would have to be a source file of the repository, and is not.
    Missing,
}

impl Resolution {
    pub fn file(file: &SourceFile) -> Self {
        Self::Module { path: file.path.clone(), decl: DeclId::FILE }
    }

    pub fn package(name: impl Into<String>) -> Self {
        Self::Package { name: name.into(), files: Vec::new() }
    }
}

impl SourceFile {
    pub fn new(path: String, facts: Arc<Facts>, semantics: &'static Semantics) -> Self {
        let resolutions = facts.specifiers.iter().map(|_| OnceLock::new()).collect();
        Self {
            path_hash: PathHash::new(&path, semantics.case),
            path,
            facts,
            semantics,
            resolutions,
            is_dependency: false,
            is_product: OnceLock::new(),
            index: OnceLock::new(),
            by_parent: OnceLock::new(),
        }
    }

    /// A file that exists but could not be read, so it may hold anything.
    pub fn opaque(path: String, semantics: &'static Semantics) -> Self {
        let file = Decl { flags: DeclFlags::SYMBOL | DeclFlags::OPEN, ..Decl::default() };
        Self::new(path, Arc::new(Facts { decls: vec![file], ..Facts::default() }), semantics)
    }

    pub fn is_prelude(&self) -> bool {
        self.path.is_empty()
    }

    /// Makes a prelude that of a dependency. Its imports lead to other dependencies in every tree.
    pub fn into_dependency(self) -> Self {
        let external = |&specifier: &NameId| {
            let path = self.facts.name(specifier).to_owned();
            OnceLock::from((Resolution::External(path), Box::default()))
        };
        let resolutions = self.facts.specifiers.iter().map(external).collect();
        Self { resolutions, is_dependency: true, ..self }
    }

    /// Whether it is the prelude of a dependency.
    pub fn is_dependency(&self) -> bool {
        self.is_dependency
    }

    /// Whether its path shows no sign that it is built apart, as tests and examples are.
    pub fn is_product(&self) -> bool {
        *self.is_product.get_or_init(|| Role::of(&self.path, Purpose::Linking) == Role::Product)
    }

    pub fn is_test(&self) -> bool {
        Role::of(&self.path, Purpose::Review) == Role::Test
    }

    pub fn only_declares(&self) -> bool {
        let TopLevel::Exports { declaration_suffix } = self.semantics.top_level else {
            return false;
        };
        declaration_suffix.is_some_and(|suffix| self.path.ends_with(suffix))
    }

    /// For a language that treats the files of another in its family in a way of their own.
    pub fn follows(&self, semantics: &Semantics) -> bool {
        std::ptr::eq(self.semantics, semantics)
    }

    /// Whoever has asked whether a file is at this path has read this key.
    pub fn presence_key(&self) -> Key {
        Key::path(&self.path, self.semantics.modules.folder_entry())
    }

    pub fn root(&self) -> DeclRef<'_> {
        DeclRef { file: self, id: DeclId::FILE }
    }

    /// For use on a file as a whole. A link reads declarations through its [`crate::link::Reader`].
    pub fn decls(&self) -> impl Iterator<Item = DeclRef<'_>> {
        self.facts.decl_ids().map(|id| DeclRef { file: self, id })
    }

    pub(in crate::link) fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = DeclRef<'a>> {
        let index = self.index.get_or_init(|| {
            let mut index = NameIndex {
                first: FxHashMap::default(),
                next: vec![DeclId::FILE; self.facts.decls.len()],
            };
            index.first.reserve(self.facts.decls.len());
            for (position, decl) in self
                .facts
                .decls
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, decl)| decl.name != NameId::EMPTY)
            {
                let later = index
                    .first
                    .insert(self.hash_name(self.facts.name(decl.name)), DeclId::new(position));
                index.next[position] = later.unwrap_or(DeclId::FILE);
            }
            index
        });
        let next = |id: &DeclId| Some(index.next[id.index()]).filter(|&next| next != DeclId::FILE);
        let chain = std::iter::successors(index.first.get(&self.hash_name(name)).copied(), next);
        chain.map(|id| DeclRef { file: self, id }).filter(move |decl| {
            decl.name() == name
                || (self.semantics.case == Case::Ignored && decl.name().eq_ignore_ascii_case(name))
        })
    }

    pub(in crate::link) fn tracked_children(&self, parent: DeclId) -> impl Iterator<Item = DeclId> {
        let pairs = self.by_parent.get_or_init(|| {
            let tracked = self.decls().filter(|decl| decl.decl().is_tracked());
            let mut pairs: Box<[_]> = tracked.map(|decl| (decl.decl().parent, decl.id)).collect();
            pairs.sort_unstable();
            pairs
        });
        let rest = &pairs[pairs.partition_point(|pair| pair.0 < parent)..];
        rest.iter().take_while(move |pair| pair.0 == parent).map(|pair| pair.1)
    }

    fn hash_name(&self, name: &str) -> u64 {
        std::hash::BuildHasher::hash_one(&FxBuildHasher, self.semantics.case.fold(name))
    }

    /// Zero for the file itself, and the less the more folders the two share.
    pub fn distance_to(&self, other: &Self) -> u32 {
        let shared =
            self.path.split('/').zip(other.path.split('/')).take_while(|(a, b)| a == b).count();
        if std::ptr::eq(self, other) { 0 } else { 1_000 - shared.min(500) as u32 }
    }
}

/// A declaration in some file. Whoever makes one records the read, so its fields are free to use.
#[derive(Clone, Copy)]
pub struct DeclRef<'a> {
    pub file: &'a SourceFile,
    pub id: DeclId,
}

impl<'a> DeclRef<'a> {
    pub fn decl(self) -> &'a Decl {
        self.file.facts.decl(self.id)
    }

    pub fn name(self) -> &'a str {
        self.file.facts.name(self.decl().name)
    }

    pub fn key(self) -> SymbolKey<'a> {
        self.file.facts.key(self.decl())
    }

    pub fn kind(self) -> DeclKind {
        self.decl().kind
    }

    /// Whether it is a symbol of the repository, so that an edge can lead to it.
    pub fn is_in_graph(self) -> bool {
        self.decl().is_symbol() && !self.file.is_prelude()
    }

    pub fn has(self, flags: DeclFlags) -> bool {
        self.decl().flags.intersects(flags)
    }

    pub(in crate::link) fn detail(self) -> Option<&'a Detail> {
        self.file.facts.detail(self.id)
    }

    pub(in crate::link) fn parameter_name(self, index: usize) -> &'a str {
        self.decl()
            .parameters
            .get(index)
            .map_or("", |parameter| self.file.facts.name(parameter.name))
    }

    /// Only its kind and name are a part of what was read of the child. For more, ask the reader.
    pub fn parent(self) -> Self {
        self.with_id(self.decl().parent)
    }

    pub fn is_child_of(self, parent: Self) -> bool {
        self.decl().parent == parent.id && self.id != DeclId::FILE
    }

    /// Whether it is `impl<T> Trait for T`.
    pub(in crate::link) fn is_blanket_impl(self) -> bool {
        self.kind() == DeclKind::Impl
            && !self.decl().bases.is_empty()
            && self.generics().any(|generic| generic.name() == self.name())
    }

    pub(in crate::link) fn with_id(self, id: DeclId) -> Self {
        Self { file: self.file, id }
    }

    pub(in crate::link) fn generics(self) -> impl Iterator<Item = Self> {
        self.decl().generics.iter().map(move |&id| self.with_id(id))
    }
}

impl PartialEq for DeclRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.file, other.file)
    }
}

impl Eq for DeclRef<'_> {}

impl std::hash::Hash for DeclRef<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.decl(), state);
    }
}

impl fmt::Debug for DeclRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} {}#{}", self.kind(), self.file.path, self.name())
    }
}
