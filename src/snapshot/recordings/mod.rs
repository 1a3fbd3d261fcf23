//! What test files did when they ran, kept by the tree at which that was last known to hold.
//!
//! One file has the [`Recordings`] of one tree, or of one shard's run there. [`format`] is what is
//! in it, [`files`] finds and keeps them, and [`sharing`] moves them to and from a cache. Whether a
//! recording also holds at another tree is for test selection to say.

mod files;
mod format;
mod sharing;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// Of how many trees the recordings are looked at for another. Each costs a selection.
pub const TREES_TRIED: usize = 3;

/// By test file.
pub type Recordings = BTreeMap<String, Recording>;

/// Tests of one process share those of its start.
pub type Items = Arc<[Arc<Item>]>;

#[derive(Clone, Default)]
pub struct Recording {
    pub done: Vec<Items>,
    /// For each of its runs, the files in which calls were noticed.
    pub seen: Vec<Items>,
    /// Those under which it ran. Empty if it stands for all.
    pub suites: BTreeSet<String>,
    pub millis: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Item {
    pub path: String,
    pub kind: ItemKind,
    /// The qualified name of a symbol, or empty for the file.
    pub name: String,
    /// Of the symbol's tokens, or of what loading the file runs.
    #[serde(with = "postcard::fixint::le")]
    pub hash: u64,
    /// If it is not empty, the item counts only for those who load that file.
    pub module: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ItemKind {
    Ran,
    /// A function that can run without being noticed.
    Hidden,
    /// A test that did not run to its end, and may elsewhere.
    Skipped,
    Loaded,
    Opened,
    Listed,
    Seen,
}

/// What some recordings did, with each set that they share taken once.
pub fn distinct_deeds<'r>(
    recordings: impl Iterator<Item = &'r Recording>,
) -> impl Iterator<Item = &'r Item> {
    let mut seen = FxHashSet::default();
    let sets = recordings.flat_map(|it| &it.done).filter(move |set| seen.insert(set.as_ptr()));
    sets.flat_map(|set| set.iter().map(Arc::as_ref))
}

impl Recording {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.done.iter().chain(&self.seen).flat_map(|items| items.iter().map(Arc::as_ref))
    }

    /// Two runs at one tree, as on two versions of a runtime, may each do what the other does not.
    pub fn add(&mut self, other: Self) {
        for (own, others) in [(&mut self.done, other.done), (&mut self.seen, other.seen)] {
            for items in others {
                if !own.contains(&items) {
                    own.push(items);
                }
            }
        }
        match self.suites.is_empty() || other.suites.is_empty() {
            true => self.suites.clear(),
            false => self.suites.extend(other.suites),
        }
        self.millis = self.millis.max(other.millis);
    }
}
