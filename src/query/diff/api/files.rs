//! The project files of one revision, each read when an ecosystem asks for it.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::entries::is_product;
use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::facts::SymbolKind;
use crate::git::BlobId;
use crate::graph::Graph;
use crate::lang::api::Files;
use crate::link::Key;
use crate::syntax::decode;

pub struct Revision<'g> {
    pub graph: &'g Graph<'g>,
    blobs: RefCell<FxHashMap<String, Option<BlobId>>>,
    texts: RefCell<FxHashMap<String, String>>,
    listing: OnceCell<Vec<String>>,
    /// A file that could not be read may make a package a library, so no answer must be given.
    failure: OnceCell<Error>,
}

impl<'g> Revision<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let (blobs, texts, listing, failure) = Default::default();
        Self { graph, blobs, texts, listing, failure }
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn ok<T: Default>(&self, result: Result<T>) -> T {
        result.map_err(|error| self.failure.get_or_init(|| error)).unwrap_or_default()
    }

    /// Whether only the disk has its present state.
    fn is_dirty(&self, path: &str) -> bool {
        self.graph.other_dirty.iter().any(|dirty| dirty == path)
    }

    fn blob(&self, path: &str) -> Option<BlobId> {
        let (state, repository) = (&self.graph.state, &self.graph.catalog.repository);
        let find = || match state.overlay.binary_search_by(|change| change.path.as_str().cmp(path))
        {
            Ok(index) => state.overlay[index].blob,
            Err(_) => self.ok(repository.blob_at(state.tree, path)),
        };
        *self.blobs.borrow_mut().entry(path.to_owned()).or_insert_with(find)
    }

    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let repository = &self.graph.catalog.repository;
        if self.is_dirty(path) {
            return self.graph.capture.copies.read(repository, path);
        }
        let Some(blob) = self.blob(path) else { return Ok(None) };
        repository.fetch_missing(&[blob]);
        repository.reader().read(path, blob).map(Some)
    }

    fn has_route(&self, folder: &str) -> Result<bool> {
        for entry in self.graph.index.providers(Key::routes())? {
            if paths::is_inside(&entry.path, folder)
                && is_product(&entry.path)
                && let Some(file) = self.graph.open(&entry)?
                && file.symbols().any(|it| it.kind() == SymbolKind::Route && !it.is_test_code())
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Files for Revision<'_> {
    fn has(&self, path: &str) -> bool {
        match self.is_dirty(path) {
            true => self.graph.capture.copies.is_file(&self.graph.catalog.repository, path),
            false => self.blob(path).is_some(),
        }
    }

    fn read(&self, path: &str) -> String {
        let read = || {
            let bytes = self.ok(self.bytes(path)).unwrap_or_default();
            decode(&bytes).unwrap_or_default().into_owned()
        };
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn below(&self, folder: &str) -> Vec<&str> {
        let listing = self.listing.get_or_init(|| {
            let files = self.ok(self.graph.catalog.changes(None, &self.graph.state)).into_iter();
            let mut all: Vec<_> = files.filter_map(|file| file.blob.and(Some(file.path))).collect();
            all.sort_unstable();
            all
        });
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let rest = listing[listing.partition_point(|path| *path < prefix)..].iter();
        rest.map(String::as_str).take_while(|path| path.starts_with(&prefix)).collect()
    }

    fn serves_routes(&self, folder: &str) -> bool {
        self.ok(self.has_route(folder))
    }
}
