//! A content-addressed cache in one file, shared by any number of processes and threads.
//!
//! A [`Store`] holds immutable objects, each named by its [`Hash`], and a few small named rows
//! that point at them. A [`Trie`] is a sorted set made of such objects. Writes gather in memory
//! until [`Store::flush`]. What cannot be rebuilt from git lies beside it, in [`lasting`] files.
//!
//! Every read is checked. A store that is busy, full or read-only keeps working from memory, and
//! one that is damaged says so, so it can cost time but never gives a wrong answer.

mod access;
mod backend;
mod cache;
mod codec;
mod decoded;
mod disk;
mod folder;
mod guard;
mod hash;
mod lasting;
mod maintenance;
mod marks;
mod tables;
mod trie;
mod usage;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use cache::Store;
pub(crate) use codec::Packed;
pub(crate) use hash::Hash;
pub(crate) use maintenance::{Audit, Successor};
pub(crate) use marks::Marks;
pub(crate) use trie::{Entry, Trie, TrieReader};

/// Tells this build's store from that of a build that extracts or links differently. See `build.rs`.
pub(crate) const FINGERPRINT: &str = env!("REVGRAPH_FINGERPRINT");

/// Locks a mutex even after a panic: nothing here is believed without being checked.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
