//! The objects that a snapshot consists of, which `gc`, `verify` and the shared cache start from.
//! Snapshots share most of their objects, so after the first, marking one costs only what is new in it.

use super::catalog::{BLOB_ROWS, Stored};
use super::{Catalog, Content};
use crate::base::error::{ErrorKind, Result};
use crate::base::threads::checkpoint;
use crate::store::{Hash, Marks};

/// The key of a row that spares a blob from being parsed again, with the blob's size and outcome.
pub(super) type BlobRow = (Vec<u8>, (u64, Content));

impl Catalog {
    /// Marks the objects of the snapshot that `root` names.
    pub(super) fn mark(&self, root: Hash, marks: &mut Marks) -> Result<Stored> {
        checkpoint();
        let stored: Stored = self.store.get(root)?;
        marks.mark(root);
        stored.snapshot.mark(&self.store, marks)?;
        Ok(stored)
    }

    /// Marks them, and says whether the store has all of those that had not been marked before.
    pub(super) fn is_whole(&self, root: Hash, marks: &mut Marks) -> Result<bool> {
        match self.mark(root, marks) {
            Ok(_) => self.store.holds_all(&marks.take_fresh()),
            Err(error) if error.kind() == ErrorKind::DamagedStore => Ok(false),
            Err(error) => Err(error),
        }
    }

    pub(super) fn blob_rows(&self) -> Result<Vec<BlobRow>> {
        self.store.rows_from(BLOB_ROWS)
    }
}

/// Whether every object that the row refers to has been marked.
pub(super) fn is_covered((_, (_, content)): &BlobRow, marks: &Marks) -> bool {
    content.objects().into_iter().all(|hash| marks.has(hash))
}
