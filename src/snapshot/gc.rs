//! `gc`: copies the snapshots that are still wanted into a new store, most wanted first.

use std::cmp::Reverse;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashSet;

use super::reachable::is_covered;
use crate::base::error::{ErrorKind, Result};
use crate::base::threads::{self, Cancellation};
use crate::snapshot::catalog::{Root, SNAPSHOT_ROWS, add_recent, row_key, tree_row};
use crate::snapshot::{Catalog, Stage};
use crate::store::{Marks, Successor};

/// How long a snapshot that no reference names stays after its last use.
pub const KEEP_UNUSED_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);

const LIMIT_KEY: &str = "revgraph.maxStoreSize";
const DEFAULT_LIMIT: u64 = 1 << 30;
/// Objects are read in parallel, this many at a time.
const BATCH: usize = 1024;

/// Numbers of snapshots.
#[derive(Clone, Copy, Default)]
pub struct Collection {
    pub kept: usize,
    pub removed: usize,
}

/// Why a snapshot is wanted, best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// It is kept even if it does not fit.
    Current,
    Referenced,
    Recent,
}

impl Catalog {
    /// Collects if what has just been written took the store past its limit. Trouble is worth
    /// only a warning, as the question has been answered.
    pub fn collect_if_due(&self, cancellation: Option<&Cancellation>) {
        if !self.store.take_written() {
            return;
        }
        let Err(error) = threads::run_until(cancellation, || self.collect_past_limit()) else {
            return;
        };
        match error.kind() {
            ErrorKind::Cancelled => {}
            ErrorKind::DamagedStore => self.store.discard(),
            _ => self.store.warn(error.to_string()),
        }
    }

    fn collect_past_limit(&self) -> Result<()> {
        let size = self.store.size_on_disk();
        if size <= self.limit()? {
            return Ok(());
        }
        // Where what must stay is itself too large, wait for enough growth to be worth a copy.
        let floor: u64 = self.store.row(&floor_row()).unwrap_or(0);
        if size > floor + floor / 4 && self.store.rows_from::<Root>(SNAPSHOT_ROWS)?.len() > 1 {
            self.collect(KEEP_UNUSED_FOR)?;
        }
        Ok(())
    }

    /// Keeps the snapshots that references name and those used within `keep_for`. A store that
    /// is past its limit is cut to half of it. `None` if another process is collecting.
    pub fn collect(&self, keep_for: Duration) -> Result<Option<Collection>> {
        let (size, limit) = (self.store.size_on_disk(), self.limit()?);
        if size == 0 {
            return Ok(Some(Collection::default()));
        }
        let Some(successor) = self.store.successor()? else { return Ok(None) };
        let roots = self.store.rows_from::<Root>(SNAPSHOT_ROWS)?;
        let total = roots.len();
        let wanted = self.wanted(roots, keep_for)?;
        let _stage = self.begin(Stage::Copying, wanted.len());
        let kept =
            self.copy(wanted, if size > limit { limit / 2 } else { u64::MAX }, &successor)?;
        successor.flush()?;
        successor.store.set_row(&floor_row(), &successor.store.size_on_disk());
        successor.take_over()?;
        Ok(Some(Collection { kept, removed: total - kept }))
    }

    fn limit(&self) -> Result<u64> {
        Ok(self.repository.configured_size(LIMIT_KEY)?.unwrap_or(DEFAULT_LIMIT))
    }

    /// Best priority first, and then most recently used.
    fn wanted(
        &self,
        roots: Vec<(Vec<u8>, Root)>,
        keep_for: Duration,
    ) -> Result<Vec<(Priority, Vec<u8>, Root)>> {
        let referenced = self.repository.referenced_revisions()?.into_iter();
        let referenced: FxHashSet<_> = referenced.map(|it| tree_row(it.tree)).collect();
        let head = self.repository.head().ok().map(|head| tree_row(head.tree));
        let usage = self.store.usage();
        let last_use = |key: &[u8], root: &Root| usage.last_use(key).max(root.made);
        let newest = roots.iter().map(|(_, root)| root.made).max();
        let mut wanted = Vec::new();
        for (key, root) in roots {
            let idle = SystemTime::now().duration_since(last_use(&key, &root)).unwrap_or_default();
            let is_referenced = referenced.contains(&key[..]);
            let priority = match () {
                () if head.is_some_and(|head| head == key[..]) => Priority::Current,
                () if !is_referenced && idle >= keep_for => continue,
                () if Some(root.made) == newest => Priority::Current,
                () if is_referenced => Priority::Referenced,
                () => Priority::Recent,
            };
            wanted.push((priority, key, root));
        }
        wanted.sort_by_key(|(priority, key, root)| (*priority, Reverse(last_use(key, root))));
        Ok(wanted)
    }

    /// Stops once `budget` is spent, and returns the number of snapshots copied.
    fn copy(
        &self,
        wanted: Vec<(Priority, Vec<u8>, Root)>,
        budget: u64,
        successor: &Successor,
    ) -> Result<usize> {
        let (mut marks, mut trees, mut copied, mut bytes) = (Marks::default(), Vec::new(), 0, 0);
        for (priority, key, root) in wanted {
            if bytes >= budget && priority != Priority::Current {
                break;
            }
            let stored = self.mark(root.hash, &mut marks)?;
            for batch in marks.take_fresh().chunks(BATCH) {
                for object in self.store.packed(batch)? {
                    bytes += object.as_bytes().len() as u64;
                    successor.store.put_packed(object);
                }
                successor.check()?;
            }
            successor.store.set_row(&key, &root);
            trees.extend((key == tree_row(stored.state.tree)).then_some(root.hash));
            copied += 1;
            self.advance();
        }
        trees.into_iter().rev().for_each(|hash| add_recent(&successor.store, hash));
        for (key, value) in self.blob_rows()?.iter().filter(|row| is_covered(row, &marks)) {
            successor.store.set_row(key, value);
        }
        Ok(copied)
    }
}

/// Holds the size that the last collection left.
fn floor_row() -> [u8; 16] {
    row_key("collected size", &[])
}
