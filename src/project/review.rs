//! The questions that compare revisions.

use super::{Project, Range};
use crate::error::Result;
use crate::query::diff::answers::{Diff, History, MergeCheck};
use crate::query::{Answer, diff};

impl Project {
    /// The symbols that differ between two revisions, what depends on them, and what they break.
    pub fn diff(&self, range: Range) -> Result<Answer<Diff>> {
        self.compare(range, diff::diff)
    }

    /// Merges two commits in memory, and finds the references that only the result breaks.
    pub fn merge_check(&self, ours: &str, theirs: &str) -> Result<Answer<MergeCheck>> {
        self.run(|| diff::merge_check(&self.catalog, self.commit(ours)?, self.commit(theirs)?))
    }

    /// Up to `limit` commits that changed a symbol, newest first, through renames and moves.
    pub fn history(
        &self,
        symbol: &str,
        rev: Option<&str>,
        limit: usize,
    ) -> Result<Answer<History>> {
        self.run(|| {
            let revision = rev.map(|rev| self.commit(rev)).transpose()?;
            diff::history(&self.catalog, symbol, revision, limit)
        })
    }
}
