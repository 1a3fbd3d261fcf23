//! Immutable snapshots of the graph, and how one is made from another.
//!
//! A [`Snapshot`] is four Merkle tries: the files with their records, the skipped ones, who
//! provides each key, and who has read each key. Its content depends on the tree alone, so equal
//! trees give equal snapshots however they were reached.
//!
//! [`Catalog`] finds the snapshot of a tree or builds it from the nearest one; [`update`] does the
//! building. The tree's [`Rules`] say which files it takes in.

mod catalog;
mod extraction;
mod gc;
mod progress;
mod reachable;
pub mod recordings;
mod records;
mod rules;
pub mod shared_cache;
pub mod text;
mod update;
mod verify;
mod view;
mod wakes;

pub use catalog::{Catalog, State};
pub use gc::KEEP_UNUSED_FOR;
pub use progress::{Progress, Stage};
pub use records::{Content, FileEntry, IndexReader, Skip, Snapshot, Source};
pub use rules::architecture::ArchitectureRule;
pub use rules::settings::{FileKind, SETTINGS_PATH, Settings};
pub use rules::suites::SuiteSettings;
pub use rules::{Exclusion, Extent, Filter, Rules};

/// What one run had to do, as opposed to what it found in the store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub parsed: usize,
    pub linked: usize,
}
