//! The tree that an update links against: the old snapshot with the changed files laid over it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::records::{file_number, pair};
use super::{Content, FileEntry, IndexReader, Snapshot};
use crate::base::error::{Error, Result};
use crate::facts::Facts;
use crate::lang::ManifestFormat;
use crate::link::{self, Key, Links, SourceFile, Sources};
use crate::store::{Hash, Store};

const PATH_WEIGHT: usize = 80;

/// A file as the linker sees it.
pub enum Loaded {
    Source(SourceFile),
    Manifest(Value),
    Absent,
}

impl Loaded {
    pub fn new(
        entry: Option<&FileEntry>,
        facts: Option<Arc<Facts>>,
        store: &Store,
    ) -> Result<Self> {
        let Some(entry) = entry else { return Ok(Self::Absent) };
        Ok(match (&entry.content, entry.language()) {
            (Content::Manifest(json), _) => {
                Self::Manifest(serde_json::from_str(json).unwrap_or_default())
            }
            (Content::Source(source), Some(language)) => {
                let facts = facts.map_or_else(|| store.get(source.facts).map(Arc::new), Ok)?;
                Self::Source(language.source_file(entry.path.clone(), facts))
            }
            (_, Some(language)) => Self::Source(language.opaque_file(entry.path.clone())),
            (_, None) => Self::Absent,
        })
    }

    pub fn source(&self) -> Option<&SourceFile> {
        if let Self::Source(file) = self { Some(file) } else { None }
    }

    pub fn manifest(&self) -> Option<&Value> {
        if let Self::Manifest(manifest) = self { Some(manifest) } else { None }
    }

    /// The keys under which the index lists it, sorted.
    pub fn contributions(&self, path: &str) -> Vec<Key> {
        match self {
            Self::Source(file) => link::contributions(file),
            Self::Manifest(manifest) => ManifestFormat::for_path(path)
                .and_then(|format| format.provides(manifest))
                .into_iter()
                .collect(),
            Self::Absent => Vec::new(),
        }
    }
}

impl Snapshot {
    /// Its files, as a link sees them.
    pub fn with_sources<T>(
        &self,
        store: &Store,
        work: impl FnOnce(&dyn Sources) -> T,
    ) -> Result<T> {
        let index = IndexReader::new(self, store);
        let unchanged = Overlay::new(FxHashMap::default(), &[], &[]);
        let view = View::new(store, Some(&index), &unchanged);
        let result = work(&view);
        view.check().map(|()| result)
    }
}

/// What an update does to the index, as far as linking needs to know.
pub struct Overlay<'s> {
    changed: FxHashMap<&'s str, Changed<'s>>,
    changed_by_number: FxHashMap<u32, Vec<&'s str>>,
    /// Sorted pairs of a key and a file that provides it.
    added: &'s [u64],
    removed: FxHashSet<u64>,
}

#[derive(Clone, Copy)]
pub struct Changed<'s> {
    pub entry: Option<&'s FileEntry>,
    /// `None` if it has to be read from the store.
    pub loaded: Option<&'s Loaded>,
}

impl<'s> Overlay<'s> {
    pub fn new(
        changed: FxHashMap<&'s str, Changed<'s>>,
        added: &'s [u64],
        removed: &[u64],
    ) -> Self {
        let mut changed_by_number = FxHashMap::<u32, Vec<&str>>::default();
        for (path, _) in changed.iter().filter(|(_, changed)| changed.is_present()) {
            changed_by_number.entry(file_number(path)).or_default().push(path);
        }
        Self { changed, changed_by_number, added, removed: removed.iter().copied().collect() }
    }

    pub fn at_hand(&self, path: &str) -> Option<&SourceFile> {
        self.changed.get(path)?.loaded?.source()
    }
}

impl Changed<'_> {
    fn is_present(self) -> bool {
        self.entry.is_some_and(|entry| {
            entry.language().is_some() || matches!(entry.content, Content::Manifest(_))
        })
    }
}

/// It keeps all that it reads, so a large update drops it now and then and starts another.
pub struct View<'s> {
    store: &'s Store,
    /// `None` when starting from nothing, which spares every miss a look-up.
    base: Option<&'s IndexReader<'s>>,
    overlay: &'s Overlay<'s>,
    files: FrozenMap<String, Box<OnceLock<Loaded>>>,
    providers: FrozenMap<Key, Vec<String>>,
    weight: AtomicUsize,
    /// The linker cannot fail, so a damaged record reads as absent and is reported afterwards.
    failure: OnceLock<Error>,
}

impl<'s> View<'s> {
    pub fn new(store: &'s Store, base: Option<&'s IndexReader<'s>>, overlay: &'s Overlay) -> Self {
        Self {
            store,
            base,
            overlay,
            files: FrozenMap::new(),
            providers: FrozenMap::new(),
            weight: AtomicUsize::new(0),
            failure: OnceLock::new(),
        }
    }

    /// Roughly the bytes that it has read into memory.
    pub fn weight(&self) -> u64 {
        self.weight.load(Ordering::Relaxed) as u64
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Loads the files that earlier links led to. It starts at the end, as a link starts at the top.
    pub fn read_ahead(&self, links: Hash) {
        let Ok(links) = self.store.get::<Links>(links) else { return };
        for end in links.ends.iter().rev() {
            self.load(links.names.get(end.path));
        }
    }

    fn or_note<T>(&self, result: Result<T>, fallback: T) -> T {
        result.unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            fallback
        })
    }

    fn load(&self, path: &str) -> Option<&Loaded> {
        let changed = self.overlay.changed.get(path);
        match (changed, self.base) {
            (Some(Changed { loaded: Some(loaded), .. }), _) => return Some(loaded),
            (None, None) => return None,
            _ => {}
        }
        let read = || match (changed, self.base) {
            (None, Some(base)) => Loaded::new(base.file(path)?.as_ref(), None, self.store),
            _ => Loaded::new(changed.and_then(|changed| changed.entry), None, self.store),
        };
        let slot =
            self.files.get(path).unwrap_or_else(|| self.files.insert(path.into(), Box::default()));
        Some(slot.get_or_init(|| {
            let loaded = self.or_note(read(), Loaded::Absent);
            let weight = loaded.source().map_or(0, |file| file.facts.weight());
            self.weight.fetch_add(weight, Ordering::Relaxed);
            loaded
        }))
    }

    fn provider_paths(&self, key: Key) -> Result<Vec<String>> {
        let Overlay { changed, changed_by_number, added, removed } = self.overlay;
        let mut numbers = self.base.map_or(Ok(Vec::new()), |base| base.provider_numbers(key))?;
        numbers.retain(|&number| !removed.contains(&pair(key, number)));
        let added = added[added.partition_point(|&entry| entry < pair(key, 0))..].iter();
        let added = added.take_while(|&&entry| entry <= pair(key, u32::MAX));
        numbers.extend(added.map(|&pair| pair as u32));
        let mut paths = Vec::new();
        for number in numbers {
            paths.extend(
                changed_by_number.get(&number).into_iter().flatten().map(|&path| path.into()),
            );
            let unchanged = self.base.map_or(Ok(Vec::new()), |base| base.numbered(number))?;
            let unchanged = unchanged.into_iter().map(|entry| entry.path);
            paths.extend(unchanged.filter(|path| !changed.contains_key(path.as_str())));
        }
        paths.sort_unstable();
        paths.dedup();
        paths.shrink_to_fit();
        self.weight.fetch_add((1 + paths.len()) * PATH_WEIGHT, Ordering::Relaxed);
        Ok(paths)
    }
}

impl Sources for View<'_> {
    fn file(&self, path: &str) -> Option<&SourceFile> {
        self.load(path)?.source()
    }

    fn manifest(&self, path: &str) -> Option<&Value> {
        self.load(path)?.manifest()
    }

    fn providers(&self, key: Key) -> &[String] {
        self.providers.get(&key).unwrap_or_else(|| {
            self.providers.insert(key, self.or_note(self.provider_paths(key), Vec::new()))
        })
    }
}
