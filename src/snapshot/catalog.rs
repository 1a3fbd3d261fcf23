//! Finds the snapshot of a tree, or builds it from the nearest one in the store.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tracing::field::Empty;
use tracing::{info, info_span};

use super::extraction::{Extraction, Request, extract_all};
use super::rules::vendoring::Evidence;
use super::update::update;
use super::{
    Content, Extent, FileEntry, Filter, IndexReader, Progress, Rules, SETTINGS_PATH, Settings,
    Snapshot, Work,
};
use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::git::{BlobId, DirtyFiles, FileChange, Repository, Revision, TreeId};
use crate::store::{FINGERPRINT, Hash, Store};

/// How far back to look for an ancestor that has a snapshot.
const ANCESTORS_TRIED: usize = 64;
const RECENT_KEPT: usize = 6;

/// The first byte of a row's key says what its value is, so that rows can be listed. Any other
/// row is derived from these, and a collection drops it.
pub(super) const SNAPSHOT_ROWS: u8 = 1;
pub(super) const BLOB_ROWS: u8 = 2;

pub(super) fn row_key(purpose: &str, id: &[u8]) -> [u8; 16] {
    let mut key = [0; 16];
    blake3::Hasher::new()
        .update(FINGERPRINT.as_bytes())
        .update(purpose.as_bytes())
        .update(id)
        .finalize_xof()
        .fill(&mut key[1..]);
    key[0] = match purpose {
        "tree" | "overlay" => SNAPSHOT_ROWS,
        "blob" => BLOB_ROWS,
        _ => 0,
    };
    key
}

/// A set of files: a tree, with the uncommitted changes that lie over it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub tree: TreeId,
    /// Sorted by path.
    pub overlay: Vec<FileChange>,
}

impl State {
    pub fn of(tree: TreeId) -> Self {
        Self { tree, overlay: Vec::new() }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub state: State,
    pub snapshot: Snapshot,
}

/// Where a build starts, and the paths that differ from there.
struct Start<'b> {
    base: Option<&'b Snapshot>,
    changes: Vec<FileChange>,
}

/// The value of a row that names a snapshot.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Root {
    /// A [`Stored`].
    pub hash: Hash,
    pub made: SystemTime,
}

/// Each question has its own, over the same repository and store.
pub struct Catalog {
    pub repository: Arc<Repository>,
    pub store: Arc<Store>,
    pub(super) progress: Option<Arc<dyn Progress>>,
    work: Mutex<Work>,
}

impl Catalog {
    pub fn new(repository: Arc<Repository>, mut store: Store) -> Self {
        // Its owner could have put anything there, and could not remove what we would.
        if let Some(remedy) = repository.distrust()
            && store.folder().starts_with(repository.common_dir())
        {
            store = Store::in_memory(store.folder());
            store.warn(format!(
                "this repository belongs to another user, so nothing is stored; name a folder in REVGRAPH_STORE, or {remedy}"
            ));
        }
        Self { repository, store: Arc::new(store), progress: None, work: Mutex::default() }
    }

    /// One that counts its own work, and tells `progress` of it.
    pub fn for_question(&self, progress: Option<Arc<dyn Progress>>) -> Self {
        let (repository, store) = (self.repository.clone(), self.store.clone());
        Self { repository, store, progress, work: Mutex::default() }
    }

    /// The bytes of one revision that a walk from a change may hold.
    pub fn walk_memory(&self) -> Result<u64> {
        Ok(self.repository.configured_size("revgraph.walkMemory")?.unwrap_or(256 << 20))
    }

    /// The bytes of facts that an update may hold at once.
    pub(super) fn link_memory(&self) -> Result<u64> {
        Ok(self.repository.configured_size("revgraph.linkMemory")?.unwrap_or(512 << 20))
    }

    /// The work done since the last call.
    pub fn take_work(&self) -> Work {
        std::mem::take(&mut self.work.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn of_revision(&self, revision: &Revision) -> Result<Snapshot> {
        let row = tree_row(revision.tree);
        if let Some(stored) = self.stored(&row)? {
            info!(tree = %revision.tree, "the snapshot is in the store");
            self.store.note_use(&row);
            return Ok(stored.snapshot);
        }
        let state = State::of(revision.tree);
        let snapshot = self.build(&state, self.starting_points(revision)?)?;
        if let Some(hash) = self.remember(&row, state, &snapshot) {
            add_recent(&self.store, hash);
        }
        Ok(snapshot)
    }

    /// The snapshot of `head` with changes over it. The last one is kept under the name `slot`,
    /// so that the next process has only the next edit to do.
    pub fn of_overlay(
        &self,
        head: &Revision,
        overlay: Vec<FileChange>,
        slot: &str,
    ) -> Result<Snapshot> {
        if overlay.is_empty() {
            return self.of_revision(head);
        }
        let worktree = self.repository.work_dir().unwrap_or(self.repository.common_dir());
        let name = [slot.as_bytes(), b":", worktree.as_os_str().as_encoded_bytes()].concat();
        let (row, state) = (row_key("overlay", &name), State { tree: head.tree, overlay });
        let last = self.stored(&row)?;
        if let Some(last) = last.as_ref().filter(|last| last.state == state) {
            info!(slot, "the snapshot is in the store");
            self.store.note_use(&row);
            return Ok(last.snapshot.clone());
        }
        let mut bases: Vec<_> = last.into_iter().collect();
        // Settings that are broken in the commit may be mended in the working tree.
        if state.overlay.iter().all(|change| change.path != SETTINGS_PATH) {
            let snapshot = self.of_revision(head)?;
            bases.extend(
                (snapshot.counts.provisional == 0)
                    .then(|| Stored { state: State::of(head.tree), snapshot }),
            );
        }
        let snapshot = self.build(&state, bases)?;
        self.remember(&row, state, &snapshot);
        Ok(snapshot)
    }

    /// The uncommitted changes to the files that may be indexed or decide which are, and the names
    /// of the other dirty files.
    pub fn dirty_files(&self, head: TreeId) -> Result<DirtyFiles> {
        let phase = info_span!("scan working tree", dirty = Empty).entered();
        let dirty_under = |settings: Settings| {
            // The evidence may itself be dirty, so it cannot narrow the search.
            let filter = Filter::new(settings, &Rules::default());
            self.repository.dirty_files(head, &|path| {
                path == SETTINGS_PATH
                    || filter.indexed_kind(path).is_some()
                    || Evidence::may_be_at(path)
            })
        };
        let dirty = dirty_under(
            self.settings(self.repository.blob_at(head, SETTINGS_PATH)?).unwrap_or_default(),
        )?;
        let dirty = match dirty.changes.iter().find(|change| change.path == SETTINGS_PATH) {
            Some(edited) => dirty_under(self.settings(edited.blob)?)?,
            None => dirty,
        };
        phase.record("dirty", dirty.changes.len());
        self.guard_store_for(&dirty);
        Ok(dirty)
    }

    /// The store is about to hold what these files say, so it must be no easier to read than they.
    pub fn guard_store_for(&self, dirty: &DirtyFiles) {
        let paths = dirty.changes.iter().map(|change| change.path.as_str());
        self.store.limit_to_readers_of(self.repository.places_on_the_way_to(paths).into_iter());
    }

    pub fn filter(&self, rules: &Rules) -> Result<Filter> {
        Ok(Filter::new(self.settings(rules.settings)?, rules))
    }

    fn settings(&self, blob: Option<BlobId>) -> Result<Settings> {
        let Some(blob) = blob else { return Ok(Settings::default()) };
        self.repository.fetch_missing(&[blob]);
        Settings::parse(&self.repository.reader().read(SETTINGS_PATH, blob)?)
    }

    /// One blob as it would be indexed at `path`, but not linked.
    pub fn entry_of(&self, filter: &Filter, path: &str, blob: BlobId) -> Result<Option<FileEntry>> {
        let Some(kind) = filter.indexed_kind(path) else { return Ok(None) };
        let Extraction { mut results, parsed, .. } =
            extract_all(self, filter, &[Request { path, blob, kind }])?;
        self.work.lock().unwrap_or_else(PoisonError::into_inner).parsed += parsed;
        let content = results.pop().and_then(|extracted| extracted.content);
        Ok(content.map(|content| FileEntry::new(path.to_owned(), content)))
    }

    /// The paths at which `new` differs from `old`, with their new blobs. Without `old`, all of them.
    pub fn changes(&self, old: Option<&State>, new: &State) -> Result<Vec<FileChange>> {
        let committed = self.repository.tree_changes(old.map(|old| old.tree), new.tree)?;
        let mut changes: BTreeMap<_, _> =
            committed.into_iter().map(|change| (change.path, change.blob)).collect();
        let old_overlay = old.map_or(&[][..], |old| &old.overlay);
        changes.extend(new.overlay.iter().map(|change| (change.path.clone(), change.blob)));
        let paths = old_overlay.iter().map(|change| change.path.as_str());
        let undone: Vec<_> = paths.filter(|&path| !changes.contains_key(path)).collect();
        let blobs = self.repository.blobs_at(new.tree, &undone)?;
        changes.extend(undone.into_iter().map(str::to_owned).zip(blobs));
        for change in old_overlay {
            if changes.get(&change.path) == Some(&change.blob) {
                changes.remove(&change.path);
            }
        }
        Ok(changes.into_iter().map(|(path, blob)| FileChange { path, blob }).collect())
    }

    /// Like [`Self::changes`], from a snapshot that has other rules, or whose tree git lacks, as a
    /// shallow clone does that has pulled one. `files` are all that the new tree has. Project files
    /// and skipped ones are all listed, since their entries do not tell what they will be.
    fn changes_from(
        &self,
        base: &Snapshot,
        mut files: Vec<FileChange>,
        filter: &Filter,
    ) -> Result<Vec<FileChange>> {
        let entries = IndexReader::new(base, &self.store).all_files()?.into_iter();
        let mut old: BTreeMap<_, _> = entries.map(|entry| (entry.path, entry.content)).collect();
        files.retain(|FileChange { path, blob }| {
            let is_same = |content| match content {
                Content::Source(source) => Some(source.blob) == *blob,
                _ => false,
            };
            blob.is_some()
                && filter.indexed_kind(path).is_some()
                && !old.remove(path).is_some_and(is_same)
        });
        files.extend(old.into_keys().map(|path| FileChange { path, blob: None }));
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn stored(&self, row: &[u8]) -> Result<Option<Stored>> {
        self.store.row(row).map(|root: Root| self.store.get(root.hash)).transpose()
    }

    /// A snapshot with holes that another attempt may fill is not kept.
    fn remember(&self, row: &[u8], state: State, snapshot: &Snapshot) -> Option<Hash> {
        let hash = (snapshot.counts.provisional == 0)
            .then(|| self.store.put(&Stored { state, snapshot: snapshot.clone() }))?;
        self.store.set_row(row, &Root::new(hash));
        Some(hash)
    }

    /// The parent's snapshot, or else the nearest ancestor's and those built most recently.
    fn starting_points(&self, revision: &Revision) -> Result<Vec<Stored>> {
        let (recent, mut points) = (recent(&self.store), Vec::new());
        for limit in [1, ANCESTORS_TRIED].into_iter().filter(|_| !recent.is_empty()) {
            let ancestors = revision
                .commit
                .map(|commit| self.repository.ancestors(commit, limit))
                .unwrap_or_default();
            points.extend(
                ancestors
                    .iter()
                    .find_map(|ancestor| self.stored(&tree_row(ancestor.tree)).transpose())
                    .transpose()?,
            );
            if limit == 1 && !points.is_empty() {
                return Ok(points);
            }
        }
        for hash in recent {
            points.push(self.store.get(hash)?);
        }
        Ok(points)
    }

    /// Under the state's own rules.
    pub(super) fn build(&self, state: &State, mut bases: Vec<Stored>) -> Result<Snapshot> {
        checkpoint();
        let blob = match state.overlay.iter().find(|change| change.path == SETTINGS_PATH) {
            Some(edited) => edited.blob,
            None => self.repository.blob_at(state.tree, SETTINGS_PATH)?,
        };
        let settings = self.settings(blob)?;
        // Other settings read the same blob in another way.
        bases.retain(|base| base.snapshot.rules.settings == blob);
        let start = self.nearest(state, bases.iter())?;
        let known = start.base.map(|base| base.evidence.clone()).unwrap_or_default();
        let evidence = known.after(&self.repository, &start.changes);
        let rules = Rules::new(blob, &evidence);
        let mut snapshot = self.build_from(start, bases.first(), state, settings, rules)?;
        snapshot.counts.provisional += usize::from(evidence.is_partial);
        Ok(Snapshot { evidence, ..snapshot })
    }

    pub(super) fn build_under(
        &self,
        state: &State,
        rules: &Rules,
        bases: &[Stored],
    ) -> Result<Snapshot> {
        checkpoint();
        let with_extent = |extent| {
            bases.iter().filter(move |Stored { snapshot, .. }| {
                snapshot.rules.settings == rules.settings && snapshot.rules.extent == extent
            })
        };
        // A wider graph has files that a narrower one would have skipped.
        let extent = with_extent(rules.extent).next().map_or(Extent::Indexed, |_| rules.extent);
        let start = self.nearest(state, with_extent(extent))?;
        self.build_from(start, None, state, self.settings(rules.settings)?, rules.clone())
    }

    fn nearest<'b>(
        &self,
        state: &State,
        bases: impl Iterator<Item = &'b Stored>,
    ) -> Result<Start<'b>> {
        let compared = bases.filter_map(|base| {
            let changes = self.changes(Some(&base.state), state).ok()?;
            Some(Start { base: Some(&base.snapshot), changes })
        });
        let afresh = || Ok(Start { base: None, changes: self.changes(None, state)? });
        compared.min_by_key(|start| start.changes.len()).map_or_else(afresh, Ok)
    }

    /// `treeless` serves if `start` has no base, although git cannot compare with it.
    fn build_from(
        &self,
        start: Start,
        treeless: Option<&Stored>,
        state: &State,
        settings: Settings,
        rules: Rules,
    ) -> Result<Snapshot> {
        let (filter, nothing) = (Filter::new(settings, &rules), Snapshot::default());
        let (changes, base) = match (start.base, treeless.map(|base| &base.snapshot)) {
            (Some(base), _) if base.rules == rules => (start.changes, base),
            (Some(base), _) => {
                (self.changes_from(base, self.changes(None, state)?, &filter)?, base)
            }
            (None, Some(base)) => (self.changes_from(base, start.changes, &filter)?, base),
            (None, None) => (start.changes, &nothing),
        };
        info!(
            tree = %state.tree,
            uncommitted = state.overlay.len(),
            files_in_base = base.counts.files,
            changed = changes.len(),
            "building a snapshot"
        );
        let (snapshot, work) = update(self, base, &changes, &filter)?;
        let mut total = self.work.lock().unwrap_or_else(PoisonError::into_inner);
        *total = Work { parsed: total.parsed + work.parsed, linked: total.linked + work.linked };
        Ok(Snapshot { rules, ..snapshot })
    }
}

impl Root {
    pub fn new(hash: Hash) -> Self {
        // An earlier time cannot be serialised.
        Self { hash, made: SystemTime::now().max(SystemTime::UNIX_EPOCH) }
    }
}

pub(super) fn tree_row(tree: TreeId) -> [u8; 16] {
    row_key("tree", tree.as_bytes())
}

/// The snapshots of trees that were added last, newest first.
fn recent(store: &Store) -> Vec<Hash> {
    store.row(&row_key("recent", &[])).unwrap_or_default()
}

pub(super) fn add_recent(store: &Store, hash: Hash) {
    let mut recent = recent(store);
    recent.truncate(RECENT_KEPT - 1);
    recent.insert(0, hash);
    store.set_row(&row_key("recent", &[]), &recent);
}
