//! The question of which tests to run.

use super::{Project, Range};
use crate::base::error::Result;
use crate::graph::Graph;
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
        self.run(|| {
            let sides = self.sides(range)?;
            let (old, new) =
                (Graph::before(&self.catalog, &sides.old)?, self.new_graph(range, sides)?);
            let former = match options.paths.as_ref().filter(|_| options.assume_changed) {
                Some(paths) => affected::with_former_files(&sides.old, &new, paths)?,
                None => None,
            };
            affected::affected(former.as_ref().unwrap_or(&old), &new, options)
        })
    }
}
