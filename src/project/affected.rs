//! The question of which tests to run.

use super::{Project, Range};
use crate::error::Result;
use crate::query::Answer;
use crate::query::affected::{self, answers};

impl Project {
    /// The tests that the changes in a range can break.
    ///
    /// ```no_run
    /// # use revgraph::{Project, Range};
    /// let answer = Project::open(".")?.affected(Range::Revisions("main...HEAD"), &Default::default())?;
    /// for command in answer.body.commands(None, &[]) {
    ///     println!("{command}");
    /// }
    /// # Ok::<(), revgraph::Error>(())
    /// ```
    pub fn affected(
        &self,
        range: Range,
        options: &answers::AffectedOptions,
    ) -> Result<Answer<answers::Affected>> {
        self.compare(range, |old, new| affected::affected(old, new, options))
    }
}
