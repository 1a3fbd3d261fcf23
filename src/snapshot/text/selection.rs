//! Chooses the segments that cover a snapshot, and builds one of the files that none has.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::segment::{Segment, identity};
use crate::base::error::Result;
use crate::snapshot::Stage;
use crate::snapshot::catalog::row_key;
use crate::snapshot::{Catalog, FileEntry, IndexReader, Snapshot};
use crate::store::{Hash, Store};

/// The snapshots whose selections are remembered, and whose segments a new one may use.
const RECENT_KEPT: usize = 16;
/// Bounds the memory that building takes.
const MAX_FILES: usize = 8192;
/// With more segments than this beside the full ones, the smallest are built again as one.
const MAX_SEGMENTS: usize = 6;

/// Segments, each with the sorted numbers of the files in it that do not count.
type Selection = Vec<(Hash, Vec<u32>)>;
/// Newest first: the key of a snapshot, and its selection.
type Recent = Vec<([u8; 16], Hash)>;

pub struct Selected {
    hash: Hash,
    pub segment: Arc<Segment>,
    dead: Vec<u32>,
}

impl Selected {
    pub fn live(&self) -> impl Iterator<Item = u32> {
        (0..self.segment.files.len() as u32).filter(|file| self.dead.binary_search(file).is_err())
    }

    fn size(&self) -> usize {
        self.segment.files.len() - self.dead.len()
    }
}

/// Also counts the files whose text could not be read. A selection with any is not remembered.
pub fn select(
    catalog: &Catalog,
    snapshot: &Snapshot,
    may_reuse: bool,
) -> Result<(Vec<Selected>, usize)> {
    let (store, row) = (&catalog.store, row_key("recent texts", &[]));
    let key = row_key("text", &postcard::to_stdvec(&snapshot.files).unwrap_or_default());
    let mut recent: Recent = store.row(&row).filter(|_| may_reuse).unwrap_or_default();
    let known = recent.iter().find(|(known, _)| *known == key);
    if let Some(Ok(selected)) = known.map(|&(_, selection)| load(store, selection)) {
        return Ok((selected, 0));
    }

    let mut entries = IndexReader::new(snapshot, store).all_files()?;
    entries.retain(|entry| entry.language().is_some());
    let (mut selected, missing) = reuse(store, &recent, &entries);
    let _stage = catalog.begin(Stage::IndexingText, missing.len());
    let unread = build(catalog, &missing, &mut selected)?;
    if unread == 0 {
        let selection: Selection =
            selected.iter().map(|selected| (selected.hash, selected.dead.clone())).collect();
        recent.retain(|(known, _)| *known != key);
        recent.truncate(RECENT_KEPT - 1);
        recent.insert(0, (key, store.put(&selection)));
        store.set_row(&row, &recent);
    }
    Ok((selected, unread))
}

fn load(store: &Store, selection: Hash) -> Result<Vec<Selected>> {
    let read = |(hash, dead)| Ok(Selected { hash, segment: Segment::read(store, hash)?, dead });
    store.get::<Selection>(selection)?.into_iter().map(read).collect()
}

/// The known segments that are worth using, and the files that they leave, sorted by path.
fn reuse<'e>(
    store: &Store,
    recent: &Recent,
    entries: &'e [FileEntry],
) -> (Vec<Selected>, Vec<&'e FileEntry>) {
    let all: FxHashMap<_, _> = entries.iter().map(|entry| (identity(entry), entry)).collect();
    let mut seen = FxHashSet::default();
    let selections = recent.iter().filter_map(|&(_, hash)| store.get::<Selection>(hash).ok());
    let hashes = selections.flatten().map(|(hash, _)| hash).filter(|&hash| seen.insert(hash));
    let mut known: Vec<_> =
        hashes.filter_map(|hash| Some((hash, Segment::read(store, hash).ok()?))).collect();
    known.sort_by_cached_key(|(_, segment)| {
        Reverse(segment.files.iter().filter(|file| all.contains_key(&file.identity)).count())
    });

    let (mut missing, mut selected) = (all.clone(), Vec::new());
    for (hash, segment) in known {
        let files = (0..).zip(&segment.files);
        let dead = files.filter(|(_, file)| missing.remove(&file.identity).is_none());
        let dead = dead.map(|(number, _)| number).collect();
        selected.extend(Some(Selected { hash, segment, dead }).filter(|part| part.size() > 0));
    }
    let mut missing: Vec<_> = missing.into_values().collect();
    selected.sort_by_key(|part| Reverse(part.size()));
    // A file moves only into a segment half as large again, so it moves a few times at most.
    let room = MAX_SEGMENTS + entries.len() / MAX_FILES;
    let is_crowded = selected.len() + usize::from(!missing.is_empty()) > room;
    while let Some(smallest) = selected.last()
        && is_crowded
        && (selected.len() >= room || smallest.size() <= (2 * missing.len()).min(MAX_FILES / 2))
    {
        let files = &smallest.segment.files;
        missing.extend(smallest.live().map(|file| all[&files[file as usize].identity]));
        selected.pop();
    }
    missing.sort_unstable_by_key(|entry| &entry.path);
    (selected, missing)
}

fn build(catalog: &Catalog, missing: &[&FileEntry], selected: &mut Vec<Selected>) -> Result<usize> {
    let mut all_unread = 0;
    for entries in missing.chunks(MAX_FILES) {
        let (segment, unread) = Segment::build(catalog, entries)?;
        let hash = catalog.store.put(&segment);
        selected.push(Selected { hash, segment: Arc::new(segment), dead: Vec::new() });
        all_unread += unread;
    }
    Ok(all_unread)
}
