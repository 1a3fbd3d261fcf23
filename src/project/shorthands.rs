//! One question at a time, each of a handle of its own.

use std::io::Write;
use std::path::Path;

#[cfg(doc)]
use super::{Comparison, Snapshot};
use super::{Project, Range};
use crate::base::error::Result;
use crate::facts::SymbolKind;
use crate::query::Answer;
use crate::query::answers::{
    Affected, AffectedOptions, CypherOptions, Definitions, Diff, EntryKind, Explanation,
    Exploration, ExportFormat, Files, Flows, History, Map, Matches, Reach, Route, Status, Table,
};

/// # Shorthands
///
/// Each looks at the repository anew, and copies nothing. `rev` is any git revision. `None` is the
/// working tree, or `HEAD` in a bare repository.
impl Project {
    /// Asks [`Snapshot::status`].
    pub fn status(&self, rev: Option<&str>) -> Result<Answer<Status>> {
        self.snapshot_without_copies(rev)?.status()
    }

    /// Asks [`Snapshot::files`].
    pub fn files(&self, path: Option<&str>, rev: Option<&str>) -> Result<Answer<Files>> {
        self.snapshot_without_copies(rev)?.files(path)
    }

    /// Asks [`Snapshot::search`].
    pub fn search(
        &self,
        query: &str,
        kinds: &[SymbolKind],
        limit: usize,
        rev: Option<&str>,
    ) -> Result<Answer<Matches>> {
        self.snapshot_without_copies(rev)?.search(query, kinds, limit)
    }

    /// Asks [`Snapshot::show`].
    pub fn show(&self, symbol: &str, rev: Option<&str>) -> Result<Answer<Definitions>> {
        self.snapshot_without_copies(rev)?.show(symbol)
    }

    /// Asks [`Snapshot::callers`].
    pub fn callers(&self, symbol: &str, rev: Option<&str>, depth: usize) -> Result<Answer<Reach>> {
        self.snapshot_without_copies(rev)?.callers(symbol, depth)
    }

    /// Asks [`Snapshot::callees`].
    pub fn callees(&self, symbol: &str, rev: Option<&str>, depth: usize) -> Result<Answer<Reach>> {
        self.snapshot_without_copies(rev)?.callees(symbol, depth)
    }

    /// Asks [`Snapshot::impact`].
    pub fn impact(
        &self,
        symbol: &str,
        rev: Option<&str>,
        depth: Option<usize>,
    ) -> Result<Answer<Reach>> {
        self.snapshot_without_copies(rev)?.impact(symbol, depth)
    }

    /// Asks [`Snapshot::path`].
    pub fn path(&self, from: &str, to: &str, rev: Option<&str>) -> Result<Answer<Route>> {
        self.snapshot_without_copies(rev)?.path(from, to)
    }

    /// Asks [`Snapshot::explain`].
    pub fn explain(&self, path: &str, line: u32, rev: Option<&str>) -> Result<Answer<Explanation>> {
        self.snapshot_without_copies(rev)?.explain(path, line)
    }

    /// Asks [`Snapshot::explore`].
    pub fn explore(
        &self,
        question: &str,
        budget: usize,
        rev: Option<&str>,
    ) -> Result<Answer<Exploration>> {
        self.snapshot_without_copies(rev)?.explore(question, budget)
    }

    /// Asks [`Snapshot::flows`].
    pub fn flows(
        &self,
        kinds: &[EntryKind],
        limit: usize,
        rev: Option<&str>,
    ) -> Result<Answer<Flows>> {
        self.snapshot_without_copies(rev)?.flows(kinds, limit)
    }

    /// Asks [`Snapshot::flow`].
    pub fn flow(&self, symbol: &str, limit: usize, rev: Option<&str>) -> Result<Answer<Flows>> {
        self.snapshot_without_copies(rev)?.flow(symbol, limit)
    }

    /// Asks [`Snapshot::map`].
    pub fn map(&self, path: Option<&str>, rev: Option<&str>) -> Result<Answer<Map>> {
        self.snapshot_without_copies(rev)?.map(path)
    }

    /// Asks [`Snapshot::history`].
    pub fn history(
        &self,
        symbol: &str,
        rev: Option<&str>,
        limit: usize,
    ) -> Result<Answer<History>> {
        self.snapshot_without_copies(rev)?.history(symbol, limit)
    }

    /// Asks [`Snapshot::cypher`].
    pub fn cypher(
        &self,
        query: &str,
        options: &CypherOptions,
        rev: Option<&str>,
    ) -> Result<Answer<Table>> {
        self.snapshot_without_copies(rev)?.cypher(query, options)
    }

    /// Asks [`Snapshot::export`], for JSON lines.
    pub fn export(&self, rev: Option<&str>, out: &mut (impl Write + Send)) -> Result<Answer<()>> {
        self.snapshot_without_copies(rev)?.export(ExportFormat::Jsonl, out)
    }

    /// Asks [`Snapshot::export`].
    pub fn export_as(
        &self,
        format: ExportFormat,
        rev: Option<&str>,
        out: &mut (impl Write + Send),
    ) -> Result<Answer<()>> {
        self.snapshot_without_copies(rev)?.export(format, out)
    }

    /// Asks [`Snapshot::export_csv`].
    pub fn export_csv(&self, rev: Option<&str>, folder: impl AsRef<Path>) -> Result<Answer<()>> {
        self.snapshot_without_copies(rev)?.export_csv(folder)
    }

    /// Asks [`Comparison::diff`].
    pub fn diff(&self, range: Range) -> Result<Answer<Diff>> {
        self.compare_without_copies(range)?.diff()
    }

    /// Asks [`Comparison::diff_at`].
    pub fn diff_at(&self, range: Range, paths: &[String]) -> Result<Answer<Diff>> {
        self.compare_without_copies(range)?.diff_at(paths)
    }

    /// Asks [`Comparison::affected`].
    pub fn affected(&self, range: Range, options: &AffectedOptions) -> Result<Answer<Affected>> {
        self.compare_without_copies(range)?.affected(options)
    }
}
