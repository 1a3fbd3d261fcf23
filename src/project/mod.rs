//! The library's front door: one method for each question, at any revision.

mod affected;
mod maintenance;
mod open;
mod review;
mod understand;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::threads::Workers;
use crate::facts::SymbolKind;
use crate::git::{CommitId, Repository, Sides, range_words};
use crate::graph::{Graph, LastWholeGraph};
use crate::query::answers::{Definitions, Files, Indexed, Matches, Reach, Route, Status};
use crate::query::{self, Answer, Direction};
use crate::snapshot::{Catalog, Progress};
use crate::store::Store;

const DECODED_BYTES: usize = 32 << 20;

/// A git repository with its store.
///
/// Where a method takes `rev`, that is any git revision. `None` is the working tree, or `HEAD` in
/// a bare repository. Where it takes `symbol`, that is a name, `Type.method`, `path#Type.method`,
/// `path#Type.method@LINE`, `path:LINE`, a path, or a symbol's id.
pub struct Project {
    pub(crate) catalog: Catalog,
    /// Questions share it. It is held alone to replace the store under them.
    turn: RwLock<()>,
    whole: LastWholeGraph,
    workers: Workers,
}

/// The two sides of a comparison.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Range<'a> {
    /// `HEAD` against the working tree.
    Uncommitted,
    /// A revision, by default `HEAD`, against the index.
    Staged(Option<&'a str>),
    /// As `git diff` reads it: `A` against the working tree; `A..B`, `A B` or `^A B`; `A...B` from
    /// the merge base; `A^!` or `A^-N` for a commit against its parent. What has more than two
    /// sides, such as `A^!` of a merge, is an error.
    Revisions(&'a str),
}

impl Project {
    /// Opens the repository that holds `folder`. The store is `revgraph/` in its common git
    /// directory, or the folder that `REVGRAPH_STORE` names.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::discover(folder.as_ref(), false, None)
    }

    /// Like [`Self::open`], with the store in a folder of the caller's choice.
    pub fn open_with_store(folder: impl AsRef<Path>, store: impl Into<PathBuf>) -> Result<Self> {
        Self::discover(folder.as_ref(), false, Some(store.into()))
    }

    /// With `honour_environment`, `GIT_DIR` and its like apply even if they lead elsewhere.
    pub(crate) fn discover(
        folder: &Path,
        honour_environment: bool,
        store: Option<PathBuf>,
    ) -> Result<Self> {
        let repository = Repository::discover(folder, honour_environment)?;
        let named = || {
            std::env::var_os("REVGRAPH_STORE")
                .filter(|name| !name.is_empty())
                .map(|name| folder.join(name))
        };
        let store =
            store.or_else(named).unwrap_or_else(|| repository.common_dir().join("revgraph"));
        let store = Store::of(&repository, &store);
        let catalog = Catalog::new(repository, store);
        catalog.store.refresh_access();
        Ok(Self {
            catalog,
            turn: RwLock::default(),
            whole: LastWholeGraph::default(),
            workers: Workers::default(),
        })
    }

    pub(crate) fn report_progress_to(&mut self, progress: Arc<dyn Progress>) {
        self.catalog.progress = Some(progress);
    }

    /// While `stop` is set, questions end early with [`ErrorKind::Cancelled`].
    pub(crate) fn stop_on(&mut self, stop: Arc<AtomicBool>) {
        self.workers = Workers::stopped_by(stop);
    }

    /// Keeps decoded records between questions, for a process that asks many.
    pub(crate) fn stay_warm(&self) {
        self.catalog.store.keep_decoded(DECODED_BYTES);
    }

    /// What went wrong with the store since the last call. None of it makes an answer wrong.
    pub fn take_warnings(&self) -> Vec<String> {
        self.catalog.store.take_warnings()
    }

    /// Builds the snapshots of revisions, and of each commit in ranges such as `A..B`, ahead of
    /// time. The default is `HEAD`.
    pub fn index(&self, revisions: &[&str]) -> Result<Answer<Indexed>> {
        self.run(|| {
            let repository = &self.catalog.repository;
            let words: Vec<_> = revisions.iter().flat_map(|text| range_words(text)).collect();
            let all =
                if words.is_empty() { Vec::new() } else { repository.listed_revisions(&words)? };
            let last = all.last().copied().map_or_else(|| repository.head(), Ok)?;
            query::index(&self.catalog, &all, &last)
        })
    }

    /// What the graph holds, and what it leaves out.
    pub fn status(&self, rev: Option<&str>) -> Result<Answer<Status>> {
        self.ask(rev, query::status)
    }

    /// The indexed files at or below `path`.
    pub fn files(&self, path: Option<&str>, rev: Option<&str>) -> Result<Answer<Files>> {
        self.ask(rev, |graph| query::files(graph, path))
    }

    /// The symbols whose name is `query` or holds its words, then those whose text does.
    pub fn search(
        &self,
        query: &str,
        kinds: &[SymbolKind],
        limit: usize,
        rev: Option<&str>,
    ) -> Result<Answer<Matches>> {
        self.ask(rev, |graph| query::search(graph, query, kinds, limit))
    }

    /// A symbol's signature, documentation, source and members.
    pub fn show(&self, symbol: &str, rev: Option<&str>) -> Result<Answer<Definitions>> {
        self.ask(rev, |graph| query::show(graph, symbol))
    }

    /// What calls or uses a symbol, up to `depth` steps away.
    pub fn callers(&self, symbol: &str, rev: Option<&str>, depth: usize) -> Result<Answer<Reach>> {
        self.ask(rev, |graph| query::reach(graph, symbol, Direction::Callers, Some(depth)))
    }

    /// What a symbol calls, up to `depth` steps away.
    pub fn callees(&self, symbol: &str, rev: Option<&str>, depth: usize) -> Result<Answer<Reach>> {
        self.ask(rev, |graph| query::reach(graph, symbol, Direction::Callees, Some(depth)))
    }

    /// Everything that a change to a symbol or its members can reach.
    pub fn impact(
        &self,
        symbol: &str,
        rev: Option<&str>,
        depth: Option<usize>,
    ) -> Result<Answer<Reach>> {
        self.ask(rev, |graph| query::reach(graph, symbol, Direction::Impact, depth))
    }

    /// A shortest chain of calls from one symbol to another.
    pub fn path(&self, from: &str, to: &str, rev: Option<&str>) -> Result<Answer<Route>> {
        self.ask(rev, |graph| query::route(graph, from, to))
    }

    /// What each name on a line resolves to and by which steps, or why it does not.
    pub fn explain(
        &self,
        path: &str,
        line: u32,
        rev: Option<&str>,
    ) -> Result<Answer<query::answers::Explanation>> {
        self.ask(rev, |graph| query::explain(graph, path, line))
    }

    pub(crate) fn ask<T: Send>(
        &self,
        rev: Option<&str>,
        mut question: impl FnMut(&Graph) -> Result<T> + Send,
    ) -> Result<T> {
        self.run(|| question(&self.graph(rev)?))
    }

    pub(crate) fn compare<T: Send>(
        &self,
        range: Range,
        mut question: impl FnMut(&Graph, &Graph) -> Result<T> + Send,
    ) -> Result<T> {
        self.run(|| {
            let (old, new) = self.graphs(range)?;
            question(&old, &new)
        })
    }

    /// The store is a cache: if it turns out to be damaged, the work is done again without it.
    pub(crate) fn run<T: Send>(&self, mut work: impl FnMut() -> Result<T> + Send) -> Result<T> {
        let store = &self.catalog.store;
        let release = || {
            if let Ok(_alone) = self.turn.try_write() {
                store.release();
            }
        };
        // The store's file may have been replaced since the last question.
        release();
        let shared = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let mut result = self.workers.run(&mut work);
        store.flush();
        self.catalog.collect_if_due();
        drop(shared);
        // The first reset spares a file that another process has only just put there.
        for _ in 0..2 {
            if !result.as_ref().is_err_and(|error| error.kind() == ErrorKind::DamagedStore) {
                break;
            }
            let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
            store.reset();
            result = self.workers.run(&mut work);
            store.flush();
        }
        release();
        result
    }

    pub(crate) fn graph(&self, rev: Option<&str>) -> Result<Graph<'_>> {
        let repository = &self.catalog.repository;
        match rev {
            Some(rev) => Graph::at(&self.catalog, &repository.resolve(rev)?),
            None if repository.work_dir().is_none() => {
                Graph::at(&self.catalog, &repository.head()?)
            }
            None => Graph::of_working_tree(&self.catalog),
        }
    }

    pub(crate) fn graphs(&self, range: Range) -> Result<(Graph<'_>, Graph<'_>)> {
        let sides = self.sides(range)?;
        Ok((Graph::before(&self.catalog, &sides.old)?, self.new_graph(range, sides)?))
    }

    fn sides(&self, range: Range) -> Result<Sides> {
        let words = match range {
            Range::Uncommitted | Range::Staged(None) => Vec::new(),
            Range::Staged(Some(text)) | Range::Revisions(text) => range_words(text),
        };
        let sides = self.catalog.repository.sides(&words)?;
        if matches!(range, Range::Staged(_)) && sides.new.is_some() {
            let message = "the index is compared with one revision, not with a range";
            return Err(Error::new(ErrorKind::Revision, message)
                .with_hint("name one revision, or do not ask for what is staged"));
        }
        Ok(sides)
    }

    fn new_graph(&self, range: Range, sides: Sides) -> Result<Graph<'_>> {
        match (sides.new, range) {
            (Some(new), _) => Graph::at(&self.catalog, &new),
            (None, Range::Staged(_)) => Graph::of_index(&self.catalog),
            (None, _) => self.graph(None),
        }
    }

    fn commit(&self, spec: &str) -> Result<CommitId> {
        self.catalog.repository.resolve(spec)?.as_commit()
    }
}
