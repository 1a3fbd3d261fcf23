//! `cache push`: sends what a snapshot adds to the nearest one in the cache.

use rustc_hash::FxHashSet;

use super::Transfer;
use super::listing::CacheFolder;
use super::pack::{Listing, Pack, PackName};
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Revision;
use crate::remote::Remote;
use crate::snapshot::Catalog;
use crate::snapshot::catalog::{Root, tree_row};
use crate::snapshot::reachable::is_covered;
use crate::store::{Hash, Marks};

/// A pack is closed once it has this many bytes, which bounds memory and the cost of a retry.
const PACK_BYTES: usize = 8 << 20;
const BATCH: usize = 256;

impl Catalog {
    pub fn push(&self, revision: &Revision, remote: &Remote) -> Result<Transfer> {
        let tree = revision.tree;
        self.of_revision(revision)?;
        let Root { hash: root, .. } = self.store.row(&tree_row(tree)).ok_or_else(|| {
            Error::new(ErrorKind::Io, "a snapshot with files that could not be read is not shared")
        })?;
        let folder = CacheFolder::new(remote, &self.store);
        let nearest = match folder.search(&self.lineage(revision))?.next()? {
            Some(listing) if is_sound(&folder, &listing)? => Some(listing),
            _ => None,
        };
        if let Some(same) = nearest.as_ref().filter(|near| (near.tree, near.root) == (tree, root)) {
            // One of its two copies may be damaged.
            folder.publish(same)?;
            return Ok(Transfer { tree: Some(tree), ..Transfer::default() });
        }

        // What the earlier snapshot holds is known only if this store has it too.
        let mut marks = Marks::default();
        let earlier = match nearest.filter(Listing::has_room) {
            Some(listing) if self.is_whole(listing.root, &mut marks)? => Some(listing),
            _ => None,
        };
        if earlier.is_none() {
            marks = Marks::default();
        }
        self.mark(root, &mut marks)?;
        let packs = self.send(&folder, &marks.take_fresh(), &marks)?;
        let bytes = packs.iter().map(|pack| pack.size).sum();
        let transfer = Transfer { tree: Some(tree), packs: packs.len(), bytes };
        let (base, additions) = match earlier {
            Some(earlier) => (earlier.base, [earlier.additions, packs].concat()),
            None => (packs, Vec::new()),
        };
        folder.publish(&Listing { tree, root, base, additions })?;
        Ok(transfer)
    }

    fn send(&self, folder: &CacheFolder, objects: &[Hash], marks: &Marks) -> Result<Vec<PackName>> {
        let sent: FxHashSet<_> = objects.iter().copied().collect();
        let mut rows = self.blob_rows()?;
        rows.retain(|row @ (_, (_, content))| {
            is_covered(row, marks) && content.objects().iter().any(|hash| sent.contains(hash))
        });
        let (mut pack, mut size) = (Pack { objects: Vec::new(), rows }, 0);
        let (mut names, mut batches) = (Vec::new(), objects.chunks(BATCH).peekable());
        while let Some(batch) = batches.next() {
            let packed = self.store.packed(batch)?;
            size += packed.iter().map(|object| object.as_bytes().len()).sum::<usize>();
            pack.objects.extend(packed);
            if size >= PACK_BYTES || batches.peek().is_none() {
                let bytes = std::mem::take(&mut pack).encode();
                let name = PackName::of(&bytes);
                folder.remote.upload(&folder.pack_file(&name), bytes)?;
                folder.set_damaged(&name, false);
                names.push(name);
                size = 0;
            }
        }
        Ok(names)
    }
}

/// Packs may have expired since the listing was written.
fn is_sound(folder: &CacheFolder, listing: &Listing) -> Result<bool> {
    let files: Vec<_> = listing.packs().map(|pack| folder.pack_file(pack)).collect();
    let mut found = listing.packs().zip(folder.remote.sizes(&files)?);
    Ok(found.all(|(pack, size)| size == Some(pack.size) && !folder.is_damaged(pack)))
}
