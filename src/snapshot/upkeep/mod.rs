//! Looks after whole snapshots: checks them, drops those that nobody needs, and shares them.
//!
//! All three start by marking the objects that a snapshot consists of. Snapshots share most of
//! their objects, so after the first, marking one costs only what is new in it.

mod collect;
pub mod pack;
mod pull;
mod push;
mod shelf;
mod verify;

pub use collect::KEEP_UNUSED_FOR;
pub use shelf::Transfer;

use super::catalog::{BLOB_ROWS, Stored};
use super::{Catalog, Content};
use crate::error::{ErrorKind, Result};
use crate::store::{Hash, Marks};

/// The key of a row that spares a blob from being parsed again, with the blob's size and outcome.
type BlobRow = (Vec<u8>, (u64, Content));

impl Catalog {
    /// Marks the objects of the snapshot that `root` names.
    fn mark(&self, root: Hash, marks: &mut Marks) -> Result<Stored> {
        self.check_cancelled()?;
        let stored: Stored = self.store.get(root)?;
        marks.mark(root);
        stored.snapshot.mark(&self.store, marks)?;
        Ok(stored)
    }

    /// Marks them, and says whether the store has all of those that had not been marked before.
    fn is_whole(&self, root: Hash, marks: &mut Marks) -> Result<bool> {
        match self.mark(root, marks) {
            Ok(_) => self.store.holds_all(&marks.take_fresh()),
            Err(error) if error.kind() == ErrorKind::DamagedStore => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn blob_rows(&self) -> Result<Vec<BlobRow>> {
        self.store.rows_from(BLOB_ROWS)
    }
}

/// Whether every object that the row refers to has been marked.
fn is_covered((_, (_, content)): &BlobRow, marks: &Marks) -> bool {
    content.objects().into_iter().all(|hash| marks.has(hash))
}
