//! The handle on one tree, and the questions that it answers.

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::{Cancellation, Progress, Project};
use crate::base::error::Result;
use crate::facts::SymbolKind;
use crate::git::{DirtyFiles, Revision};
use crate::graph::{Capture, Graph};
use crate::query::answers::{
    Check, CypherOptions, Definitions, EntryKind, Explanation, Exploration, ExportFormat, Files,
    Flows, History, Map, Matches, Reach, Route, Status, Table,
};
use crate::query::{self, Answer, Direction, Surroundings, cypher, diff};
use crate::render;

/// How often the working tree is looked at, while files change before they can be copied.
const MAX_LOOKS: usize = 3;

/// What to take a [`Snapshot`] of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum At<'a> {
    /// The files on disk that git does not ignore, or `HEAD` in a bare repository.
    #[default]
    WorkingTree,
    /// What is staged.
    Index,
    /// Any git revision: a branch, a tag, `HEAD~2`, or the id of a commit or a tree.
    Revision(&'a str),
}

/// The files of a revision, the index or the working tree, as they were when
/// [`Project::snapshot`] was called.
///
/// Its answers stay the same when a branch moves, a file is edited, or the store is damaged or
/// collected. It holds no lock and no transaction, so it can be kept for any length of time. Clones
/// are cheap.
///
/// Where a method takes `symbol`, that is a name, `Type.method`, `path#Type.method`,
/// `path#Type.method@LINE`, `path:LINE`, a path, or a symbol's id.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) project: Project,
    pub(super) capture: Arc<Capture>,
}

impl Project {
    /// Settles which files are meant. Their graph is built by the first question that needs it.
    ///
    /// The text of uncommitted source files is copied into memory, up to 256 MiB. If a file beyond
    /// that is edited later, a question that needs its text fails or is marked incomplete.
    pub fn snapshot(&self, at: At) -> Result<Snapshot> {
        Ok(Snapshot::new(self, self.capture_with_sources(at)?))
    }

    /// For questions that follow at once. Without `rev`, it is of the working tree.
    pub(crate) fn snapshot_without_copies(&self, rev: Option<&str>) -> Result<Snapshot> {
        Ok(Snapshot::new(self, self.capture(rev.map_or(At::WorkingTree, At::Revision))?))
    }

    pub(super) fn capture(&self, at: At) -> Result<Capture> {
        self.read_git(|catalog| match at {
            At::WorkingTree => Capture::of_working_tree(catalog),
            At::Index => Capture::of_index(&catalog.repository),
            At::Revision(rev) => catalog.repository.resolve(rev).map(Capture::of_revision),
        })
    }

    pub(super) fn capture_with_sources(&self, at: At) -> Result<Capture> {
        let mut looks = 0;
        loop {
            let mut capture = self.capture(at)?;
            looks += 1;
            let is_whole =
                self.read_git(|catalog| Ok(capture.copy_sources(&catalog.repository)))?;
            if is_whole || looks == MAX_LOOKS {
                return Ok(capture);
            }
        }
    }
}

impl Snapshot {
    pub(super) fn new(project: &Project, capture: Capture) -> Self {
        Self { project: project.clone(), capture: Arc::new(capture) }
    }

    /// A clone whose questions tell `progress` how they go.
    #[must_use]
    pub fn with_progress(&self, progress: Arc<dyn Progress>) -> Self {
        Self { project: self.project.with_progress(progress), capture: self.capture.clone() }
    }

    /// A clone whose questions `cancellation` ends.
    #[must_use]
    pub fn with_cancellation(&self, cancellation: &Cancellation) -> Self {
        Self {
            project: self.project.with_cancellation(cancellation),
            capture: self.capture.clone(),
        }
    }

    /// What its answers give as their [`revision`](Answer::revision).
    pub fn revision(&self) -> String {
        self.capture.label.to_string()
    }

    /// Builds the graph now, so that the first question need not wait for it.
    pub fn build(&self) -> Result<()> {
        self.ask(|_| Ok(()))
    }

    /// What the graph holds, and what it leaves out.
    pub fn status(&self) -> Result<Answer<Status>> {
        self.ask(query::status)
    }

    /// The edges that a `[[rule]]` of the settings denies.
    pub fn check(&self) -> Result<Answer<Check>> {
        self.ask(query::check)
    }

    /// The indexed files at or below `path`.
    pub fn files(&self, path: Option<&str>) -> Result<Answer<Files>> {
        self.ask(|graph| query::files(graph, path))
    }

    /// The symbols whose name is `query` or holds its words, then those whose text does.
    pub fn search(
        &self,
        query: &str,
        kinds: &[SymbolKind],
        limit: usize,
    ) -> Result<Answer<Matches>> {
        self.ask(|graph| query::search(graph, query, kinds, limit))
    }

    /// A symbol's signature, documentation, source and members.
    pub fn show(&self, symbol: &str) -> Result<Answer<Definitions>> {
        self.ask(|graph| query::show(graph, symbol))
    }

    /// What calls or uses a symbol, up to `depth` steps away.
    pub fn callers(&self, symbol: &str, depth: usize) -> Result<Answer<Reach>> {
        self.ask(|graph| query::reach(graph, symbol, Direction::Callers, Some(depth)))
    }

    /// What a symbol calls, up to `depth` steps away.
    pub fn callees(&self, symbol: &str, depth: usize) -> Result<Answer<Reach>> {
        self.ask(|graph| query::reach(graph, symbol, Direction::Callees, Some(depth)))
    }

    /// Everything that a change to a symbol or its members can reach.
    pub fn impact(&self, symbol: &str, depth: Option<usize>) -> Result<Answer<Reach>> {
        self.ask(|graph| query::reach(graph, symbol, Direction::Impact, depth))
    }

    /// A shortest chain of calls from one symbol to another.
    pub fn path(&self, from: &str, to: &str) -> Result<Answer<Route>> {
        self.ask(|graph| query::path(graph, from, to))
    }

    /// What each name on a line resolves to and by which steps, or why it does not.
    pub fn explain(&self, path: &str, line: u32) -> Result<Answer<Explanation>> {
        self.ask(|graph| query::explain(graph, path, line))
    }

    /// The flow and the source that answer a question in plain words. Names and paths in it are
    /// taken literally. The text of the answer has at most `budget` tokens of four characters.
    ///
    /// ```no_run
    /// # let snapshot = revgraph::Project::open(".")?.snapshot(revgraph::At::WorkingTree)?;
    /// for file in &snapshot.explore("how is a cart saved?", 4000)?.body.files {
    ///     println!("{}: {} runs of lines", file.path, file.ranges.len());
    /// }
    /// # Ok::<(), revgraph::Error>(())
    /// ```
    pub fn explore(&self, question: &str, budget: usize) -> Result<Answer<Exploration>> {
        self.ask(|graph| query::explore(graph, question, budget, render::explore::size))
    }

    /// The `limit` most important entry points of these kinds, or of any, each with its main line.
    pub fn flows(&self, kinds: &[EntryKind], limit: usize) -> Result<Answer<Flows>> {
        self.ask(|graph| query::flows(graph, &self.project.shared.whole, kinds, limit))
    }

    /// What a symbol sets off, in at most `limit` steps, with the helpers folded away.
    pub fn flow(&self, symbol: &str, limit: usize) -> Result<Answer<Flows>> {
        self.ask(|graph| query::flow(graph, &self.project.shared.whole, symbol, limit))
    }

    /// The clusters of the files at or below `path`, and how they depend on one another.
    pub fn map(&self, path: Option<&str>) -> Result<Answer<Map>> {
        self.ask(|graph| query::map(graph, &self.project.shared.whole, path))
    }

    /// Up to `limit` commits that changed a symbol, newest first, through renames and moves.
    pub fn history(&self, symbol: &str, limit: usize) -> Result<Answer<History>> {
        self.project.run(|catalog| diff::history(catalog, &self.capture, symbol, limit))
    }

    /// Runs a read-only openCypher query. The graph is loaded once for each snapshot in a row.
    ///
    /// ```no_run
    /// # let snapshot = revgraph::Project::open(".")?.snapshot(revgraph::At::WorkingTree)?;
    /// let mut options = revgraph::answers::CypherOptions::default();
    /// options.parameters.insert("name".into(), "total".into());
    /// let query = "MATCH (caller)-[:CALLS*1..3]->({name: $name}) RETURN DISTINCT caller.id";
    /// println!("{:?}", snapshot.cypher(query, &options)?.body.rows);
    /// # Ok::<(), revgraph::Error>(())
    /// ```
    pub fn cypher(&self, query: &str, options: &CypherOptions) -> Result<Answer<Table>> {
        self.project.run(|catalog| {
            // A mistake in the query should not wait for an index.
            let program = cypher::compile(query, &options.parameters)?;
            let graph = Graph::of(catalog, &self.capture)?;
            cypher::cypher(&graph, &*self.project.shared.whole.of(&graph)?, &program, options)
        })
    }

    /// Writes every symbol and then every edge, in an order that depends only on the tree. Returns
    /// what the graph is known to lack.
    pub fn export(
        &self,
        format: ExportFormat,
        out: &mut (impl Write + Send),
    ) -> Result<Answer<()>> {
        self.ask(|graph| query::export(graph, &self.project.shared.whole, format, out))
    }

    /// Writes the graph into `folder` as CSV files, with scripts that load them into Ladybug and Neo4j.
    pub fn export_csv(&self, folder: impl AsRef<Path>) -> Result<Answer<()>> {
        let folder = folder.as_ref();
        self.ask(|graph| query::export_csv(graph, &self.project.shared.whole, folder))
    }

    /// A symbol with its source and its neighbours, for the web page.
    pub(crate) fn surroundings(&self, id: &str) -> Result<Answer<Surroundings>> {
        self.ask(|graph| query::surroundings(graph, id))
    }

    /// The revision that [`Self::dirty_files`] lie over.
    pub(crate) fn base(&self) -> Revision {
        self.capture.label.revision
    }

    pub(crate) fn dirty_files(&self) -> &DirtyFiles {
        &self.capture.dirty
    }

    pub(super) fn ask<T: Send>(
        &self,
        mut question: impl FnMut(&Graph) -> Result<T> + Send,
    ) -> Result<T> {
        self.project.run(|catalog| question(&Graph::of(catalog, &self.capture)?))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Snapshot").field(&self.revision()).finish()
    }
}
