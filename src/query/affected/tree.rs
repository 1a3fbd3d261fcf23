//! Every file of a revision, indexed or not, read when it is first asked for.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::base::error::{Error, Result};
use crate::base::threads::checkpoint;
use crate::facts::Outline;
use crate::git::{BlobId, BlobReader, Copies, Repository};
use crate::graph::Graph;
use crate::lang::testing::Tree;
use crate::link::Key;
use crate::snapshot::{FileEntry, State};
use crate::syntax::decode;

pub struct Listing<'g> {
    /// Where the outlines come from.
    graph: &'g Graph<'g>,
    repository: &'g Repository,
    copies: &'g Copies,
    state: &'g State,
    /// Some files differ on disk from what the state says.
    has_other_dirty: bool,
    paths: Vec<String>,
    /// `None` for a file that is only known to differ on disk.
    blobs: Vec<Option<BlobId>>,
    texts: Vec<OnceLock<Option<String>>>,
    readers: Mutex<Vec<BlobReader<'g>>>,
    /// A file that could not be read may hide a dependency, so the answer must not be given.
    failure: OnceLock<Error>,
}

impl<'g> Listing<'g> {
    pub fn new(graph: &'g Graph) -> Result<Self> {
        let (repository, copies) = (&graph.catalog.repository, &graph.capture.copies);
        let known = graph.catalog.changes(None, &graph.state)?.into_iter();
        let mut files: BTreeMap<_, _> =
            known.filter(|file| file.blob.is_some()).map(|file| (file.path, file.blob)).collect();
        for path in &graph.other_dirty {
            if copies.is_file(repository, path) {
                files.insert(path.clone(), None);
            } else {
                files.remove(path);
            }
        }
        Ok(Self::of(graph, files))
    }

    /// That of another revision, which costs what differs between the two.
    pub fn before<'o>(&self, graph: &'o Graph) -> Result<Listing<'o>> {
        if self.has_other_dirty || !graph.other_dirty.is_empty() {
            return Listing::new(graph);
        }
        let mut files: BTreeMap<_, _> =
            self.paths.iter().cloned().zip(self.blobs.clone()).collect();
        for change in graph.catalog.changes(Some(self.state), &graph.state)? {
            match change.blob {
                Some(blob) => files.insert(change.path, Some(blob)),
                None => files.remove(&change.path),
            };
        }
        Ok(Listing::of(graph, files))
    }

    fn of(graph: &'g Graph, files: BTreeMap<String, Option<BlobId>>) -> Self {
        let texts = files.iter().map(|_| OnceLock::new()).collect();
        let (paths, blobs) = files.into_iter().unzip();
        Self {
            graph,
            repository: &graph.catalog.repository,
            copies: &graph.capture.copies,
            state: &graph.state,
            has_other_dirty: !graph.other_dirty.is_empty(),
            paths,
            blobs,
            texts,
            readers: Mutex::default(),
            failure: OnceLock::new(),
        }
    }

    /// With the outlines of another graph of the same revision.
    pub fn indexed_by(self, graph: &'g Graph) -> Self {
        Self { graph, ..self }
    }

    /// Without the files that are only known to differ on disk.
    pub fn blobs(&self) -> Vec<(&str, BlobId)> {
        let files = self.paths.iter().zip(&self.blobs);
        files.filter_map(|(path, &blob)| Some((path.as_str(), blob?))).collect()
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn ok<T>(&self, result: Result<Option<T>>) -> Option<T> {
        result.map_err(|error| self.failure.get_or_init(|| error)).ok()?
    }

    fn entry(&self, path: &str) -> Option<FileEntry> {
        self.ok(self.graph.index.file(path))
    }

    fn bytes(&self, index: usize) -> Option<Vec<u8>> {
        let path = &self.paths[index];
        tracing::debug!(?path, "reading the text");
        let Some(blob) = self.blobs[index] else {
            return self.ok(self.copies.read(self.repository, path));
        };
        let readers = || self.readers.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = readers().pop();
        let mut reader = idle.unwrap_or_else(|| self.repository.reader());
        let bytes = reader.read(path, blob).or_else(|_| {
            self.repository.fetch_missing(&[blob]);
            reader.read(path, blob)
        });
        readers().push(reader);
        self.ok(bytes.map(Some))
    }
}

impl Tree for Listing<'_> {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn outline(&self, path: &str) -> Option<&Outline> {
        self.ok(self.graph.open(&self.entry(path)?)).map(|file| &file.outline)
    }

    fn shows_tests(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|entry| entry.shows_tests())
    }

    fn applying(&self, name: &str) -> Vec<String> {
        let entries = self.ok(self.graph.index.readers(Key::applied(name)).map(Some));
        entries.into_iter().flatten().map(|entry| entry.path).collect()
    }

    fn read(&self, path: &str) -> Option<&str> {
        checkpoint();
        let index = self.paths.binary_search_by(|known| known.as_str().cmp(path)).ok()?;
        self.texts[index].get_or_init(|| Some(decode(&self.bytes(index)?)?.into_owned())).as_deref()
    }
}
