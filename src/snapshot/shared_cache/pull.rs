//! `cache pull`: brings the snapshot that is nearest to a revision.

use super::Transfer;
use super::listing::CacheFolder;
use super::pack::{Listing, Pack, PackName};
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::{Revision, TreeId};
use crate::remote::Remote;
use crate::snapshot::Catalog;
use crate::snapshot::catalog::{BLOB_ROWS, Root, Stored, add_recent, tree_row};
use crate::snapshot::reachable::{BlobRow, is_covered};
use crate::store::Marks;

/// After this many damaged snapshots, indexing is likely to be quicker than trying on.
const ATTEMPTS: usize = 3;
const PACKS_AT_ONCE: usize = 8;

struct Pull<'a> {
    catalog: &'a Catalog,
    folder: &'a CacheFolder<'a>,
    /// The packs that have been asked for, and whether each arrived intact.
    tried: Vec<(PackName, bool)>,
    /// Held back until the objects that they refer to are known to be there.
    rows: Vec<BlobRow>,
}

impl Catalog {
    /// Brings nothing if the store has a snapshot that is as near as any in the cache. Without
    /// any ancestor's, as in a shallow clone, it brings the one that was pushed last.
    pub fn pull(&self, revision: &Revision, remote: &Remote) -> Result<Transfer> {
        let lineage = self.lineage(revision);
        let local = lineage.iter().position(|&tree| self.has_tree(tree));
        let mut tree = local.map(|distance| lineage[distance]);
        if local == Some(0) {
            return Ok(Transfer { tree, ..Transfer::default() });
        }
        let folder = CacheFolder::new(remote, &self.store);
        let mut search = folder.search(&lineage[..local.unwrap_or(lineage.len())])?;
        search.latest.take_if(|_| local.is_some());

        let mut pull = Pull { catalog: self, folder: &folder, tried: Vec::new(), rows: Vec::new() };
        let mut failures = 0;
        while failures < ATTEMPTS
            && let Some(listing) = search.next()?
        {
            if self.has_tree(listing.tree) || pull.bring(&listing)? {
                tree = Some(listing.tree);
                break;
            }
            failures += 1;
        }
        if failures > 0 && tree.is_none() {
            let message = format!("the cache at {} has no intact snapshot", remote.url());
            return Err(Error::new(ErrorKind::Io, message));
        }
        let arrived = pull.tried.iter().filter(|tried| tried.1).map(|tried| tried.0.size);
        Ok(Transfer { tree, packs: arrived.clone().count(), bytes: arrived.sum() })
    }

    fn has_tree(&self, tree: TreeId) -> bool {
        self.store.row::<Root>(&tree_row(tree)).is_some()
    }
}

impl Pull<'_> {
    /// Returns whether the store now has the snapshot.
    fn bring(&mut self, listing: &Listing) -> Result<bool> {
        let store = &self.catalog.store;
        // A store that has an earlier snapshot needs only the additions.
        for packs in [&listing.additions, &listing.base] {
            if !self.download(packs)? {
                return Ok(false);
            }
            let mut marks = Marks::default();
            if !self.catalog.is_whole(listing.root, &mut marks)? {
                continue;
            } else if store.get::<Stored>(listing.root)?.state.tree != listing.tree {
                break;
            }
            for row @ (key, value) in &self.rows {
                if key.first() == Some(&BLOB_ROWS) && is_covered(row, &marks) {
                    store.set_row(key, value);
                }
            }
            store.set_row(&tree_row(listing.tree), &Root::new(listing.root));
            add_recent(store, listing.root);
            return Ok(true);
        }
        self.folder.warn_of(&self.folder.listing_file(listing.tree));
        listing.packs().for_each(|pack| self.folder.set_damaged(pack, true));
        Ok(false)
    }

    /// Puts the objects of the packs into the store, and returns whether all were intact.
    fn download(&mut self, packs: &[PackName]) -> Result<bool> {
        let is_new = |pack: &&PackName| self.tried.iter().all(|tried| tried.0 != **pack);
        let wanted: Vec<_> = packs.iter().filter(is_new).collect();
        let has_failed = |tried: &[_]| packs.iter().any(|&pack| tried.contains(&(pack, false)));
        for batch in wanted.chunks(PACKS_AT_ONCE) {
            if has_failed(&self.tried) {
                break;
            }
            let files: Vec<_> = batch.iter().map(|pack| self.folder.pack_file(pack)).collect();
            for (&&name, bytes) in batch.iter().zip(self.folder.remote.download(&files)?) {
                let intact = bytes.filter(|bytes| PackName::of(bytes) == name);
                let pack = intact.and_then(|bytes| Pack::decode(&bytes));
                self.tried.push((name, pack.is_some()));
                self.folder.set_damaged(&name, pack.is_none());
                let Some(Pack { objects, rows }) = pack else {
                    self.folder.warn_of(&self.folder.pack_file(&name));
                    continue;
                };
                objects.into_iter().for_each(|object| self.catalog.store.put_packed(object));
                self.rows.extend(rows);
            }
        }
        Ok(!has_failed(&self.tried))
    }
}
