//! The questions that compare revisions.

use super::{Project, Range};
use crate::base::error::Result;
use crate::query::diff::answers::{Diff, History, MergeCheck};
use crate::query::{Answer, diff};

impl Project {
    /// The symbols that differ between two revisions, what depends on them, and what they break.
    pub fn diff(&self, range: Range) -> Result<Answer<Diff>> {
        self.diff_at(range, &[])
    }

    /// Like [`Self::diff`], for the changes at these files, folders or pathspecs, if any are given.
    /// One that is in neither revision is an error.
    pub fn diff_at(&self, range: Range, paths: &[String]) -> Result<Answer<Diff>> {
        self.compare(range, |old, new| diff::diff(old, new, paths))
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
