//! The questions of someone who is new to the code.

use super::Project;
use crate::base::error::Result;
use crate::query::answers::{EntryKind, Exploration, Flows, Map};
use crate::query::{self, Answer};
use crate::render;

impl Project {
    /// The flow and the source that answer a question in plain words. Names and paths in it are
    /// taken literally. The text of the answer has at most `budget` tokens of four characters.
    ///
    /// ```no_run
    /// let answer = revgraph::Project::open(".")?.explore("how is a cart saved?", 4000, None)?;
    /// for file in &answer.body.files {
    ///     println!("{}: {} runs of lines", file.path, file.ranges.len());
    /// }
    /// # Ok::<(), revgraph::Error>(())
    /// ```
    pub fn explore(
        &self,
        question: &str,
        budget: usize,
        rev: Option<&str>,
    ) -> Result<Answer<Exploration>> {
        self.ask(rev, |graph| query::explore(graph, question, budget, render::explore::size))
    }

    /// The `limit` most important entry points of these kinds, or of any, each with its main line.
    pub fn flows(
        &self,
        kinds: &[EntryKind],
        limit: usize,
        rev: Option<&str>,
    ) -> Result<Answer<Flows>> {
        self.ask(rev, |graph| query::flows(graph, kinds, limit))
    }

    /// What a symbol sets off, in at most `limit` steps, with the helpers folded away.
    pub fn flow(&self, symbol: &str, limit: usize, rev: Option<&str>) -> Result<Answer<Flows>> {
        self.ask(rev, |graph| query::flow(graph, symbol, limit))
    }

    /// The clusters of the files at or below `path`, and how they depend on one another.
    pub fn map(&self, path: Option<&str>, rev: Option<&str>) -> Result<Answer<Map>> {
        self.ask(rev, |graph| query::map(graph, path))
    }
}
