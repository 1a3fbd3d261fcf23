//! One snapshot, whose files are read when a question first needs them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::edges::LinkIndex;
use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::facts::{DeclFlags, Facts, Outline, OutlineSymbol, SymbolKind};
use crate::git::{BlobId, FileChange, Revision};
use crate::lang::Language;
use crate::link::Links;
use crate::snapshot::{
    Catalog, Content, FileEntry, Filter, IndexReader, Rules, Snapshot, Source, State,
};
use crate::store;
use crate::syntax::decode;

pub(crate) struct Graph<'c> {
    pub catalog: &'c Catalog,
    pub snapshot: Snapshot,
    pub state: State,
    /// How answers name the revision.
    pub label: String,
    /// Paths of the working tree that could not be read, with the reason.
    pub unreadable: Vec<(String, String)>,
    /// Paths that differ in the working tree and are not indexed, so that `state` lacks them.
    pub other_dirty: Vec<String>,
    pub index: IndexReader<'c>,
    files: FrozenMap<String, Arc<Option<File>>>,
}

/// A source file. One that was skipped has only its own symbol. A server shares it between
/// graphs, so all that it holds must follow from its [`FileEntry`].
pub(crate) struct File {
    pub path: String,
    pub language: &'static Language,
    pub blob: BlobId,
    pub outline: Outline,
    pub links_hash: Option<store::Hash>,
    pub links: OnceLock<LinkIndex>,
    /// A hash of each symbol's key, and its index, sorted.
    by_key: OnceLock<Vec<(u32, u32)>>,
}

impl<'c> Graph<'c> {
    pub fn at(catalog: &'c Catalog, revision: &Revision) -> Result<Self> {
        Ok(Self::new(
            catalog,
            catalog.of_revision(revision)?,
            State::of(revision.tree),
            label(revision),
        ))
    }

    /// The old side of a change, which may be the one that mends its settings.
    pub fn before(catalog: &'c Catalog, revision: &Revision) -> Result<Self> {
        let state = State::of(revision.tree);
        Ok(Self::new(catalog, catalog.of_base(revision)?, state, label(revision)))
    }

    pub fn of_working_tree(catalog: &'c Catalog) -> Result<Self> {
        let head = catalog.repository.head()?;
        let dirty = catalog.dirty_files(head.tree)?;
        Ok(Self {
            unreadable: dirty.unreadable,
            other_dirty: dirty.other,
            ..Self::over(catalog, &head, dirty.changes, "worktree")?
        })
    }

    pub fn of_index(catalog: &'c Catalog) -> Result<Self> {
        let head = catalog.repository.head()?;
        Self::over(catalog, &head, catalog.repository.staged_files(head.tree)?, "index")
    }

    /// `head` with changes over it. `name` ends its label, and names its slot in the store.
    pub fn over(
        catalog: &'c Catalog,
        head: &Revision,
        overlay: Vec<FileChange>,
        name: &str,
    ) -> Result<Self> {
        let snapshot = catalog.of_overlay(head, overlay.clone(), name)?;
        Ok(Self::new(
            catalog,
            snapshot,
            State { tree: head.tree, overlay },
            format!("{}+{name}", label(head)),
        ))
    }

    /// The same files under other rules, or `None` if those are its own. `near` are graphs that
    /// may spare work.
    pub fn under(&self, rules: &Rules, near: &[&Graph]) -> Result<Option<Self>> {
        if *rules == self.snapshot.rules {
            return Ok(None);
        }
        let (catalog, filter) = (self.catalog, self.catalog.filter(rules)?);
        let (mut state, is_indexed) =
            (self.state.clone(), |path: &str| filter.indexed_kind(path).is_some());
        let (mut unreadable, mut other_dirty) = (self.unreadable.clone(), self.other_dirty.clone());
        if other_dirty.iter().any(|path| is_indexed(path)) {
            let was_other = |path: &str| other_dirty.binary_search_by(|o| (**o).cmp(path)).is_ok();
            let wanted = |path: &str| is_indexed(path) || !was_other(path);
            let dirty = catalog.repository.dirty_files(state.tree, &wanted)?;
            catalog.guard_store_for(&dirty);
            (state.overlay, unreadable, other_dirty) =
                (dirty.changes, dirty.unreadable, dirty.other);
        }
        let near: Vec<_> = near.iter().map(|graph| (&graph.state, &graph.snapshot)).collect();
        let snapshot = catalog.of_variant(&state, rules, &near)?;
        let graph = Self::new(catalog, snapshot, state, self.label.clone());
        Ok(Some(Self { unreadable, other_dirty, ..graph }))
    }

    pub fn filter(&self) -> Result<Filter> {
        self.catalog.filter(&self.snapshot.rules)
    }

    fn new(catalog: &'c Catalog, snapshot: Snapshot, state: State, label: String) -> Self {
        let index = IndexReader::new(&snapshot, &catalog.store);
        Self {
            catalog,
            snapshot,
            state,
            label,
            unreadable: Vec::new(),
            other_dirty: Vec::new(),
            index,
            files: FrozenMap::new(),
        }
    }

    pub fn file(&self, path: &str) -> Result<Option<&File>> {
        checkpoint();
        if let Some(known) = self.files.get(path) {
            return Ok(known.as_ref());
        }
        self.index.file(path)?.map_or(Ok(None), |entry| self.open(&entry))
    }

    /// `None` for a project file.
    pub fn open(&self, entry: &FileEntry) -> Result<Option<&File>> {
        checkpoint();
        if let Some(known) = self.files.get(&entry.path) {
            return Ok(known.as_ref());
        }
        let store = &self.catalog.store;
        let size = |source: &Source| 256 * source.symbols as usize + 96 * source.edges as usize;
        let bytes = size_of::<File>() + entry.source().map_or(0, size);
        let file = store.decoded(entry, || Ok((File::read(store, entry)?, bytes)))?;
        Ok(self.files.insert(entry.path.clone(), file).as_ref())
    }

    pub fn open_all(&self, entries: &[FileEntry]) -> Result<Vec<&File>> {
        entries
            .par_iter()
            .with_min_len(8)
            .filter_map(|entry| self.open(entry).transpose())
            .collect()
    }

    /// Sorted by path.
    pub fn all_files(&self) -> Result<Vec<&File>> {
        self.open_all(&self.index.all_files()?)
    }

    /// The symlinks and submodules that differ from those of an older graph's tree.
    pub fn links_changed_since(&self, old: &Graph) -> Result<Vec<String>> {
        let (repository, old) = (&self.catalog.repository, old.state.tree);
        match self.label.split_once('+').map(|(_, overlay)| overlay) {
            Some("index") => repository.changed_links(old, None),
            Some("worktree") => {
                Ok([repository.changed_links(old, None)?, repository.unstaged_links()?].concat())
            }
            _ => repository.changed_links(old, Some(self.state.tree)),
        }
    }

    /// What was extracted from a file. It is read anew each time.
    pub fn facts(&self, file: &File) -> Result<Facts> {
        let source = self.index.file(&file.path)?.and_then(|entry| entry.source().copied());
        source.map_or_else(|| Ok(Facts::default()), |source| self.catalog.store.get(source.facts))
    }

    /// The text of a file at this revision, unless it is binary.
    pub fn source(&self, file: &File) -> Result<String> {
        self.catalog.repository.fetch_missing(&[file.blob]);
        let bytes = self.catalog.repository.reader().read(&file.path, file.blob)?;
        Ok(decode(&bytes).unwrap_or_default().into_owned())
    }
}

pub fn label(revision: &Revision) -> String {
    revision.commit.map_or_else(|| revision.tree.to_string(), |commit| commit.to_string())
}

impl File {
    /// `None` for a project file.
    pub fn read(store: &store::Store, entry: &FileEntry) -> Result<Option<Self>> {
        let (blob, outline, links_hash) = match &entry.content {
            Content::Source(source) => {
                let mut outline = store.get(source.outline)?;
                if let Some(links) = source.links.filter(|_| source.has_routes) {
                    store.get::<Links>(links)?.name_routes(&mut outline);
                }
                (source.blob, outline, source.links)
            }
            Content::Skipped { blob, .. } => (*blob, Outline::of_unread_file(), None),
            Content::Manifest(_) => return Ok(None),
        };
        Ok(entry.language().map(|language| File {
            path: entry.path.clone(),
            language,
            blob,
            outline,
            links_hash,
            links: OnceLock::new(),
            by_key: OnceLock::new(),
        }))
    }

    pub fn root(&self) -> SymbolRef<'_> {
        SymbolRef { file: self, index: 0 }
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolRef<'_>> {
        (0..self.outline.symbols.len() as u32).map(|index| SymbolRef { file: self, index })
    }

    pub fn symbol_by_index(&self, index: usize) -> Option<SymbolRef<'_>> {
        (index < self.outline.symbols.len())
            .then_some(SymbolRef { file: self, index: index as u32 })
    }

    pub fn symbol(&self, key: &str) -> Option<SymbolRef<'_>> {
        let hash_of = |key: &str| xxh3_64(key.as_bytes()) as u32;
        let by_key = self.by_key.get_or_init(|| {
            let hashes = self.outline.symbols.iter().map(|symbol| hash_of(&symbol.key));
            let mut pairs: Vec<_> = hashes.zip(0..).collect();
            pairs.sort_unstable();
            pairs
        });
        let hash = hash_of(key);
        let candidates = &by_key[by_key.partition_point(|pair| pair.0 < hash)..];
        (candidates.iter().take_while(|pair| pair.0 == hash))
            .map(|&(_, index)| SymbolRef { file: self, index })
            .find(|symbol| symbol.key() == key)
    }
}

/// A symbol of a [`Graph`]. Symbols are ordered by path and line.
#[derive(Clone, Copy)]
pub(crate) struct SymbolRef<'g> {
    pub file: &'g File,
    index: u32,
}

impl<'g> SymbolRef<'g> {
    pub fn outline(self) -> &'g OutlineSymbol {
        checkpoint();
        &self.file.outline.symbols[self.index as usize]
    }

    /// Its place in the outline of its file.
    pub fn index(self) -> u32 {
        self.index
    }

    pub fn is_file(self) -> bool {
        self.index == 0
    }

    pub fn path(self) -> &'g str {
        &self.file.path
    }

    pub fn key(self) -> &'g str {
        &self.outline().key
    }

    pub fn id(self) -> String {
        id_of(self.path(), self.key())
    }

    pub fn name(self) -> &'g str {
        if self.is_file() {
            self.path().rsplit('/').next().unwrap_or_default()
        } else {
            self.outline().name()
        }
    }

    pub fn qualified_name(self) -> &'g str {
        if self.is_file() { self.name() } else { self.outline().qualified_name() }
    }

    pub fn kind(self) -> SymbolKind {
        self.outline().kind
    }

    pub fn has(self, flags: DeclFlags) -> bool {
        self.outline().flags.intersects(flags)
    }

    /// The symbol in whose text it stands. A file's is the file.
    pub fn parent(self) -> Self {
        Self { index: self.outline().parent, ..self }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.file
            .symbols()
            .skip(self.index as usize + 1)
            .filter(move |symbol| symbol.outline().parent == self.index)
    }

    /// Everything that stands inside it, at any depth.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let is_inside = move |symbol: &Self| {
            std::iter::successors(Some(*symbol), |inner| (!inner.is_file()).then(|| inner.parent()))
                .any(|outer| outer == self)
        };
        self.file.symbols().skip(self.index as usize + 1).filter(is_inside)
    }
}

pub fn id_of(path: &str, key: &str) -> String {
    if key.is_empty() { path.to_owned() } else { [path, "#", key].concat() }
}

impl PartialEq for SymbolRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.file, other.file)
    }
}

impl Eq for SymbolRef<'_> {}

impl Hash for SymbolRef<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.outline(), state);
    }
}

impl Ord for SymbolRef<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.path(), self.outline().line, self.index).cmp(&(
            other.path(),
            other.outline().line,
            other.index,
        ))
    }
}

impl PartialOrd for SymbolRef<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
