//! The tree that an update links against: the old snapshot with the changed files laid over it.

use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::records::{file_number, pair};
use super::{Content, FileEntry, IndexReader};
use crate::error::{Error, Result};
use crate::facts::Facts;
use crate::lang::ManifestFormat;
use crate::link::{self, Key, SourceFile, Sources};
use crate::store::Store;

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
                Self::Source(SourceFile::new(entry.path.clone(), facts, language.semantics))
            }
            (_, Some(language)) => {
                Self::Source(SourceFile::opaque(entry.path.clone(), language.semantics))
            }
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

pub struct View<'s> {
    store: &'s Store,
    /// `None` when starting from nothing, which spares every miss a look-up.
    base: Option<&'s IndexReader<'s>>,
    changed: FxHashMap<&'s str, &'s Loaded>,
    changed_by_number: FxHashMap<u32, Vec<&'s str>>,
    /// Sorted pairs of a key and a file.
    added: &'s [u64],
    removed: FxHashSet<u64>,
    unchanged: FrozenMap<String, Box<OnceLock<Loaded>>>,
    providers: FrozenMap<Key, Vec<String>>,
    /// The linker cannot fail, so a damaged record reads as absent and is reported afterwards.
    failure: OnceLock<Error>,
}

impl<'s> View<'s> {
    pub fn new(
        store: &'s Store,
        base: Option<&'s IndexReader<'s>>,
        changed: FxHashMap<&'s str, &'s Loaded>,
        added: &'s [u64],
        removed: &[u64],
    ) -> Self {
        let mut changed_by_number = FxHashMap::<u32, Vec<&str>>::default();
        changed
            .keys()
            .for_each(|path| changed_by_number.entry(file_number(path)).or_default().push(path));
        let removed = removed.iter().copied().collect();
        Self {
            store,
            base,
            changed,
            changed_by_number,
            added,
            removed,
            unchanged: FrozenMap::new(),
            providers: FrozenMap::new(),
            failure: OnceLock::new(),
        }
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn or_note<T>(&self, result: Result<T>, fallback: T) -> T {
        result.unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            fallback
        })
    }

    fn load(&self, path: &str) -> Option<&Loaded> {
        if let Some(changed) = self.changed.get(path) {
            return Some(changed);
        }
        let base = self.base?;
        let slot = self
            .unchanged
            .get(path)
            .unwrap_or_else(|| self.unchanged.insert(path.to_owned(), Box::default()));
        Some(slot.get_or_init(|| {
            self.or_note(
                base.file(path).and_then(|entry| Loaded::new(entry.as_ref(), None, self.store)),
                Loaded::Absent,
            )
        }))
    }

    fn provider_paths(&self, key: Key, added: &[u64]) -> Result<Vec<String>> {
        let mut numbers = self.base.map_or(Ok(Vec::new()), |base| base.provider_numbers(key))?;
        numbers.retain(|&number| !self.removed.contains(&pair(key, number)));
        numbers.extend(added.iter().map(|&pair| pair as u32));
        let mut paths = Vec::new();
        for number in numbers {
            let changed = self.changed_by_number.get(&number).into_iter().flatten();
            paths.extend(
                changed
                    .filter(|&path| !matches!(self.changed[path], Loaded::Absent))
                    .map(|&path| path.to_owned()),
            );
            let unchanged = self.base.map_or(Ok(Vec::new()), |base| base.numbered(number))?;
            paths.extend(
                unchanged
                    .into_iter()
                    .map(|entry| entry.path)
                    .filter(|path| !self.changed.contains_key(path.as_str())),
            );
        }
        paths.sort_unstable();
        paths.dedup();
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
        let added = &self.added[self.added.partition_point(|&entry| entry < pair(key, 0))..];
        let added =
            &added[..added.iter().take_while(|&&entry| entry <= pair(key, u32::MAX)).count()];
        if added.is_empty() && self.base.is_none() {
            return &[];
        }
        self.providers.get(&key).unwrap_or_else(|| {
            self.providers.insert(key, self.or_note(self.provider_paths(key, added), Vec::new()))
        })
    }
}
