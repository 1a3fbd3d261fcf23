//! One snapshot, whose files are read when a question first needs them.

mod edges;
mod guesses;
mod members;
mod revisions;

use std::sync::Arc;

use elsa::sync::FrozenMap;
use rayon::prelude::*;

use super::channels::Joins;
use super::{Capture, File, Label};
use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::facts::Facts;
use crate::git::DirtyFiles;
use crate::snapshot::{Catalog, FileEntry, Filter, IndexReader, Snapshot, Source, State};
use crate::syntax::decode;

pub(crate) struct Graph<'c> {
    pub catalog: &'c Catalog,
    pub snapshot: Snapshot,
    pub state: State,
    pub label: Label,
    /// What it is of. Under other rules than its own, it may index more of the dirty files.
    pub capture: Arc<Capture>,
    /// Paths of the working tree that could not be read, with the reason.
    pub unreadable: Vec<(String, String)>,
    /// Paths that differ in the working tree and are not indexed, so that `state` lacks them.
    pub other_dirty: Vec<String>,
    pub index: IndexReader<'c>,
    files: FrozenMap<String, Arc<Option<Arc<File>>>>,
    pub(super) joins: Joins,
}

impl<'c> Graph<'c> {
    /// `dirty` is the capture's, as the snapshot's rules divide it.
    fn new(
        catalog: &'c Catalog,
        snapshot: Snapshot,
        capture: &Arc<Capture>,
        dirty: DirtyFiles,
    ) -> Self {
        let index = IndexReader::new(&snapshot, &catalog.store);
        Self {
            catalog,
            snapshot,
            state: State { tree: capture.label.revision.tree, overlay: dirty.changes },
            label: capture.label,
            capture: capture.clone(),
            unreadable: dirty.unreadable,
            other_dirty: dirty.other,
            index,
            files: FrozenMap::new(),
            joins: Joins::default(),
        }
    }

    pub fn filter(&self) -> Result<Filter> {
        self.catalog.filter(&self.snapshot.rules)
    }

    pub fn file(&self, path: &str) -> Result<Option<&File>> {
        Ok(self.shared_at(path)?.map(Arc::as_ref))
    }

    pub(super) fn shared_at(&self, path: &str) -> Result<Option<&Arc<File>>> {
        checkpoint();
        if let Some(known) = self.files.get(path) {
            return Ok(known.as_ref());
        }
        self.index.file(path)?.map_or(Ok(None), |entry| self.shared(&entry))
    }

    /// `None` for a project file.
    pub fn open(&self, entry: &FileEntry) -> Result<Option<&File>> {
        Ok(self.shared(entry)?.map(Arc::as_ref))
    }

    /// Like [`Self::open`], for one who keeps the file longer than the graph.
    pub(super) fn shared(&self, entry: &FileEntry) -> Result<Option<&Arc<File>>> {
        checkpoint();
        if let Some(known) = self.files.get(&entry.path) {
            return Ok(known.as_ref());
        }
        let store = &self.catalog.store;
        let size = |source: &Source| 256 * source.symbols as usize + 96 * source.edges as usize;
        let bytes = size_of::<File>() + entry.source().map_or(0, size);
        let file = store.decoded(entry, || Ok((File::read(store, entry)?.map(Arc::new), bytes)))?;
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
