//! This version's part of a shared cache, and how the nearest snapshot is found there.
//!
//! A listing is written after its packs and each file is written whole, so any number of machines
//! can push at once without a lock, and a reader sees all of a snapshot or none of it.

use std::collections::VecDeque;

use super::pack::{Listing, PackName};
use crate::base::error::Result;
use crate::git::{Revision, TreeId};
use crate::remote::Remote;
use crate::snapshot::Catalog;
use crate::snapshot::catalog::row_key;
use crate::store::{FINGERPRINT, Store};

/// How far back to look for an ancestor that the cache has.
const ANCESTORS_TRIED: usize = 256;
const ASKED_AT_ONCE: usize = 16;

/// What a push or a pull has moved.
#[derive(Default)]
pub struct Transfer {
    /// The tree whose snapshot both sides now have.
    pub tree: Option<TreeId>,
    pub packs: usize,
    pub bytes: u64,
}

/// The folder of a shared cache that belongs to builds with this fingerprint.
pub(super) struct CacheFolder<'a> {
    pub remote: &'a Remote,
    store: &'a Store,
}

/// The listings of some trees in their order, and then the one that was pushed last.
pub(super) struct Search<'a> {
    folder: &'a CacheFolder<'a>,
    unasked: &'a [TreeId],
    found: VecDeque<Listing>,
    pub latest: Option<Listing>,
}

impl<'a> CacheFolder<'a> {
    pub fn new(remote: &'a Remote, store: &'a Store) -> Self {
        Self { remote, store }
    }

    pub fn pack_file(&self, pack: &PackName) -> String {
        format!("{FINGERPRINT}/packs/{}", pack.hash)
    }

    pub fn search(&'a self, trees: &'a [TreeId]) -> Result<Search<'a>> {
        let file = self.latest_file();
        let bytes = self.remote.look_up(std::slice::from_ref(&file))?.pop().flatten();
        // Every push writes that file, so without it there is nothing to ask for.
        let unasked = if bytes.is_some() { trees } else { &[] };
        let latest = bytes.and_then(|bytes| self.decode(&file, &bytes));
        Ok(Search { folder: self, unasked, found: VecDeque::new(), latest })
    }

    pub fn publish(&self, listing: &Listing) -> Result<()> {
        self.remote.upload(&self.listing_file(listing.tree), listing.encode())?;
        self.remote.upload(&self.latest_file(), listing.encode())
    }

    /// Remembered so that the next push from this store does not build on the pack.
    pub fn set_damaged(&self, pack: &PackName, is_damaged: bool) {
        if self.is_damaged(pack) != is_damaged {
            self.store.set_row(&damage_row(pack), &is_damaged);
        }
    }

    pub fn is_damaged(&self, pack: &PackName) -> bool {
        self.store.row(&damage_row(pack)) == Some(true)
    }

    pub fn warn_of(&self, file: &str) {
        self.store.warn(format!(
            "{file} is missing or damaged in the cache at {}; the next push does without it",
            self.remote.url()
        ));
    }

    pub fn listing_file(&self, tree: TreeId) -> String {
        format!("{FINGERPRINT}/trees/{tree}")
    }

    fn latest_file(&self) -> String {
        format!("{FINGERPRINT}/latest")
    }

    fn decode(&self, file: &str, bytes: &[u8]) -> Option<Listing> {
        let listing = Listing::decode(bytes);
        if listing.is_none() {
            self.warn_of(file);
        }
        listing
    }
}

impl Search<'_> {
    pub fn next(&mut self) -> Result<Option<Listing>> {
        while self.found.is_empty() && !self.unasked.is_empty() {
            let (trees, rest) = self.unasked.split_at(ASKED_AT_ONCE.min(self.unasked.len()));
            self.unasked = rest;
            let files: Vec<_> = trees.iter().map(|&tree| self.folder.listing_file(tree)).collect();
            for (file, bytes) in files.iter().zip(self.folder.remote.look_up(&files)?) {
                self.found.extend(bytes.and_then(|bytes| self.folder.decode(file, &bytes)));
            }
        }
        Ok(self.found.pop_front().or_else(|| self.latest.take()))
    }
}

impl Catalog {
    /// The trees of a revision and of its ancestors, nearest first.
    pub(in crate::snapshot) fn lineage(&self, revision: &Revision) -> Vec<TreeId> {
        let ancestors =
            revision.commit.map(|commit| self.repository.ancestors(commit, ANCESTORS_TRIED));
        [revision].into_iter().chain(ancestors.iter().flatten()).map(|each| each.tree).collect()
    }
}

fn damage_row(pack: &PackName) -> [u8; 16] {
    row_key("damaged pack", pack.hash.as_bytes())
}
