//! The questions that compare revisions.

use super::{Project, Range};
use crate::error::Result;
use crate::query::{Answer, diff};

impl Project {
    /// The symbols that differ between two revisions, and what depends on them.
    pub fn diff(&self, range: Range) -> Result<Answer<diff::answers::Diff>> {
        self.compare(range, diff::diff)
    }
}
