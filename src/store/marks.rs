//! The objects that have been reached from some roots.

use rustc_hash::FxHashSet;

use super::Hash;

/// A set of objects that remembers the order in which they were reached.
#[derive(Default)]
pub(crate) struct Marks {
    marked: FxHashSet<Hash>,
    fresh: Vec<Hash>,
}

impl Marks {
    /// Returns whether it had not been reached before.
    pub(crate) fn mark(&mut self, hash: Hash) -> bool {
        let is_new = self.marked.insert(hash);
        self.fresh.extend(is_new.then_some(hash));
        is_new
    }

    pub(crate) fn has(&self, hash: Hash) -> bool {
        self.marked.contains(&hash)
    }

    /// What has been marked since the last call.
    pub(crate) fn take_fresh(&mut self) -> Vec<Hash> {
        std::mem::take(&mut self.fresh)
    }
}
