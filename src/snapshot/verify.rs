//! `verify`: reads everything in the store, and builds one snapshot again without it.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::snapshot::catalog::{Root, SNAPSHOT_ROWS};
use crate::snapshot::{Catalog, FileEntry, IndexReader, Snapshot, State};
use crate::store::{Marks, Store};

impl Catalog {
    /// The number of snapshots, and whether they and the rows of blobs have all their objects.
    pub fn check_snapshots(&self) -> Result<(usize, bool)> {
        let (roots, mut marks) = (self.store.rows_from::<Root>(SNAPSHOT_ROWS)?, Marks::default());
        for (_, root) in &roots {
            if !self.is_whole(root.hash, &mut marks)? {
                return Ok((roots.len(), false));
            }
        }
        let rows = self.blob_rows()?;
        let held: Vec<_> = rows.iter().flat_map(|(_, (_, content))| content.objects()).collect();
        Ok((roots.len(), self.store.holds_all(&held)?))
    }

    /// Whether a build from git alone gives `snapshot`, and the paths at which it does not.
    /// `None` if either has holes that depend on the moment.
    pub fn compare_with_fresh(
        &self,
        snapshot: &Snapshot,
        state: &State,
    ) -> Result<Option<(bool, Vec<String>)>> {
        let mut catalog = Self::new(self.repository.clone(), Store::in_memory(self.store.folder()));
        catalog.progress.clone_from(&self.progress);
        let fresh = catalog.build(state, Vec::new())?;
        if fresh.counts.provisional + snapshot.counts.provisional > 0 {
            return Ok(None);
        } else if fresh == *snapshot {
            return Ok(Some((true, Vec::new())));
        }
        let (ours, theirs) = (self.files_of(snapshot)?, catalog.files_of(&fresh)?);
        let paths: BTreeSet<_> =
            ours.symmetric_difference(&theirs).map(|entry| entry.path.clone()).collect();
        Ok(Some((false, paths.into_iter().collect())))
    }

    fn files_of(&self, snapshot: &Snapshot) -> Result<BTreeSet<FileEntry>> {
        Ok(IndexReader::new(snapshot, &self.store).all_files()?.into_iter().collect())
    }
}
