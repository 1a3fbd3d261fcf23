//! `index`, `status` and `files`: what the graph holds and what it leaves out.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::paths;
use crate::git::Revision;
use crate::graph::Graph;
use crate::query::Answer;
use crate::query::affected::recorded::{self, RecordedShare};
use crate::snapshot::{Catalog, Exclusion, FileEntry, FileKind, Filter, SETTINGS_PATH};

/// Between the commits of a long range, results go to disk once this much has gathered.
const FLUSH_AT: usize = 4 << 20;

/// The size of the last graph that was asked for, and the work of this run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Indexed {
    /// Source files in the graph.
    pub files: usize,
    /// Symbols, the files among them.
    pub symbols: usize,
    /// Resolved edges, without those that queries join.
    pub edges: usize,
    /// The files that should have been read and were not.
    pub skipped: Vec<Problem>,
    /// The paths in `skipped` that are minified or binary, and so leave the graph complete.
    pub not_source: Vec<String>,
    /// Blobs that this run parsed.
    pub parsed: usize,
    /// Files that this run linked.
    pub linked: usize,
    /// Revisions that were asked for.
    pub revisions: usize,
}

/// What the graph of one revision holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Source files in the graph.
    pub files: usize,
    /// Symbols, the files among them.
    pub symbols: usize,
    /// Resolved edges, without those that queries join.
    pub edges: usize,
    /// Largest first.
    pub languages: Vec<LanguageSummary>,
    /// Indexed files that differ from `HEAD`.
    pub uncommitted: Vec<String>,
    /// The files that should have been read and were not.
    pub skipped: Vec<Problem>,
    /// The paths in `skipped` that are minified or binary, and so leave the graph complete.
    pub not_source: Vec<String>,
    /// Files that were indexed except for a part that the grammar could not parse.
    pub syntax_errors: Vec<Problem>,
    /// Source files that are left out on purpose.
    pub excluded: Vec<LeftOut>,
    /// How many test files have a valid recording. `None` if nothing has been recorded.
    pub recordings: Option<RecordedShare>,
    /// The store's folder.
    pub store: String,
    /// The store's size on disk.
    pub store_bytes: u64,
}

/// One language's share of the graph.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LanguageSummary {
    /// Its name.
    pub language: &'static str,
    /// Its files.
    pub files: usize,
    /// Its symbols.
    pub symbols: usize,
}

/// A file and what is wrong with it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// From the root of the repository.
    pub path: String,
    /// Where the problem starts, if it has a place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// In words.
    pub reason: String,
}

/// Source files that are left out for one reason.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// In words.
    pub reason: String,
    /// How many.
    pub files: usize,
}

/// Indexed files.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Files {
    /// Sorted by path.
    pub files: Vec<FileSummary>,
}

/// One source file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FileSummary {
    /// From the root of the repository.
    pub path: String,
    /// The name of its language.
    pub language: &'static str,
    /// The symbols in it, without the file itself.
    pub symbols: u32,
    /// Why it was not read, if it was not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
}

pub fn index(
    catalog: &Catalog,
    revisions: &[Revision],
    last: &Revision,
) -> Result<Answer<Indexed>> {
    catalog.take_work();
    for revision in revisions {
        catalog.of_revision(revision)?;
        if catalog.store.pending_bytes() > FLUSH_AT {
            catalog.store.flush();
        }
    }
    let graph = Graph::at(catalog, last)?;
    let (counts, work) = (graph.snapshot.counts, catalog.take_work());
    let skipped = graph.snapshot.skipped(&catalog.store)?;
    let body = Indexed {
        files: counts.files,
        symbols: counts.symbols,
        edges: counts.edges,
        skipped: skipped.iter().filter_map(problem).collect(),
        not_source: not_source(&skipped),
        parsed: work.parsed,
        linked: work.linked,
        revisions: revisions.len().max(1),
    };
    Ok(Answer::of(&graph, body))
}

pub fn problem(entry: &FileEntry) -> Option<Problem> {
    Some(Problem { path: entry.path.clone(), line: None, reason: entry.skip()?.to_string() })
}

fn not_source(entries: &[FileEntry]) -> Vec<String> {
    let is_harmless = |entry: &&FileEntry| entry.skip().is_some_and(|reason| !reason.is_gap());
    entries.iter().filter(is_harmless).map(|entry| entry.path.clone()).collect()
}

pub fn status(graph: &Graph) -> Result<Answer<Status>> {
    let entries = graph.index.all_files()?;
    let mut languages = BTreeMap::<&str, LanguageSummary>::new();
    let mut syntax_errors = Vec::new();
    for entry in &entries {
        let (Some(source), Some(language)) = (entry.source(), entry.language()) else { continue };
        let summary = languages.entry(language.name).or_default();
        *summary = LanguageSummary {
            language: language.name,
            files: summary.files + 1,
            symbols: summary.symbols + source.symbols as usize,
        };
        syntax_errors.extend(source.syntax_error.map(|line| Problem {
            path: entry.path.clone(),
            line: Some(line),
            reason: "syntax error".into(),
        }));
    }
    let mut languages: Vec<_> = languages.into_values().collect();
    languages.sort_by_key(|summary| std::cmp::Reverse(summary.files));
    let unreadable = graph.unreadable.iter().map(|(path, reason)| Problem {
        path: path.clone(),
        line: None,
        reason: reason.clone(),
    });
    let (counts, store) = (graph.snapshot.counts, &graph.catalog.store);
    store.flush();
    let filter = graph.filter()?;
    let dirty = graph.state.overlay.iter().map(|change| change.path.clone());
    let body = Status {
        files: counts.files,
        symbols: counts.symbols,
        edges: counts.edges,
        languages,
        uncommitted: dirty
            .filter(|path| path == SETTINGS_PATH || filter.indexed_kind(path).is_some())
            .collect(),
        skipped: entries.iter().filter_map(problem).chain(unreadable).collect(),
        not_source: not_source(&entries),
        syntax_errors,
        excluded: excluded(graph, &filter)?,
        recordings: recorded::share(graph)?,
        store: store.folder().display().to_string(),
        store_bytes: store.size_on_disk(),
    };
    Ok(Answer::of(graph, body))
}

fn excluded(graph: &Graph, filter: &Filter) -> Result<Vec<LeftOut>> {
    let all = graph.catalog.changes(None, &graph.state)?;
    let mut counts = BTreeMap::<Exclusion, usize>::new();
    for change in all.iter().filter(|change| {
        change.blob.is_some()
            && matches!(filter.settings.kind_of(&change.path), Some(FileKind::Source(_)))
    }) {
        filter
            .exclusion_of(&change.path)
            .into_iter()
            .for_each(|exclusion| *counts.entry(exclusion).or_default() += 1);
    }
    Ok(counts
        .into_iter()
        .map(|(exclusion, files)| LeftOut { reason: exclusion.to_string(), files })
        .collect())
}

pub fn files(graph: &Graph, path: Option<&str>) -> Result<Answer<Files>> {
    let entries = graph.index.all_files()?;
    let under = |folder: &String| -> Vec<_> {
        let inside = entries.iter().filter(|entry| paths::is_within(&entry.path, folder));
        inside.filter_map(summary).collect()
    };
    let files =
        graph.readings_of(path.unwrap_or("")).iter().map(under).find(|files| !files.is_empty());
    match (files, path) {
        (None, Some(path)) => {
            Err(Error::new(ErrorKind::Usage, format!("no indexed file is at or below `{path}`"))
                .with_hint("`revgraph status` says what is left out"))
        }
        (files, _) => Ok(Answer::of(graph, Files { files: files.unwrap_or_default() })),
    }
}

fn summary(entry: &FileEntry) -> Option<FileSummary> {
    let symbols = entry.source().map_or(0, |source| source.symbols - 1);
    Some(FileSummary {
        path: entry.path.clone(),
        language: entry.language()?.name,
        symbols,
        skipped: problem(entry).map(|problem| problem.reason),
    })
}
