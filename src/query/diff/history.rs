//! `history`: the commits that changed a symbol, through renames and moves.
//!
//! It builds no snapshot of the past. A commit that leaves the symbol's file alone costs a look
//! into a tree, and other files are parsed only where the symbol first appears in its own.

use std::collections::BinaryHeap;
use std::sync::Arc;

use elsa::FrozenMap;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::ChangeKind;
use super::pairing::{FilePair, Pairing};
use super::renames::member_hashes;
use super::texts::{Texts, words};
use crate::base::error::Result;
use crate::git::{BlobId, Commit, CommitId, FileChange, Log};
use crate::graph::{Capture, File, Graph, Overlay, SymbolRef};
use crate::query::lookup::find::MAX_ANSWERED;
use crate::query::{Answer, Symbol};
use crate::snapshot::{Catalog, FileKind, Filter, SETTINGS_PATH, State};

/// A file that has less than this percentage of a symbol's words cannot be where it came from.
const SHARED_WORDS: usize = 60;

/// The past of the symbols that a name matches.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct History {
    /// One for each match.
    pub results: Vec<SymbolHistory>,
    /// The matches, if there are too many to follow.
    pub candidates: Vec<Symbol>,
    /// How many blobs this run had to parse.
    pub parsed: usize,
}

/// The past of one symbol.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SymbolHistory {
    /// As it is now.
    pub symbol: Symbol,
    /// Newest first.
    pub commits: Vec<HistoryEntry>,
}

/// One change to a symbol. A change to a member counts as one to the body.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HistoryEntry {
    /// The commit's id, or `None` for what is not committed yet.
    pub commit: Option<String>,
    /// The author's name.
    pub author: String,
    /// The author's date, in ISO 8601.
    pub date: String,
    /// The first line of the message.
    pub subject: String,
    /// All the ways in which the symbol changed.
    pub kinds: Vec<ChangeKind>,
    /// The symbol after the change.
    pub symbol: Symbol,
    /// The symbol before it, unless it was added.
    pub before: Option<Symbol>,
}

pub fn history(
    catalog: &Catalog,
    start: &Arc<Capture>,
    spec: &str,
    limit: usize,
) -> Result<Answer<History>> {
    let (repository, head, state) = (&catalog.repository, start.label.revision, start.state());
    if head != repository.empty_revision() {
        head.as_commit()?;
    }
    catalog.take_work();

    let mut graph = graph_of_named_file(catalog, &state, spec)?;
    if graph.find(spec).is_err() {
        graph = Graph::of(catalog, start)?;
    }
    let found = graph.find(spec)?;
    let tracer = Tracer {
        catalog,
        filter: graph.filter()?,
        texts: Texts::new(repository),
        files: FrozenMap::new(),
    };
    let mut answer = Answer::about(
        start.label,
        History { results: Vec::new(), candidates: Vec::new(), parsed: 0 },
    );
    if found.len() > MAX_ANSWERED {
        answer.body.candidates = found.iter().map(|&symbol| symbol.into()).collect();
        answer.note(format!("{} symbols match; name one as path#name", found.len()));
    } else {
        for &symbol in &found {
            let (commits, gap) = tracer.trace(symbol, &state, head.commit, limit)?;
            answer.body.results.push(SymbolHistory { symbol: symbol.into(), commits });
            gap.filter(|gap| !answer.notes.contains(gap))
                .into_iter()
                .for_each(|gap| answer.note(gap));
        }
    }
    answer.body.parsed = catalog.take_work().parsed;
    Ok(answer)
}

/// A graph of only the file that `spec` starts with, if it does. That spares a first index.
fn graph_of_named_file<'c>(catalog: &'c Catalog, state: &State, spec: &str) -> Result<Graph<'c>> {
    let repository = &catalog.repository;
    let named = spec.split(['#', ':']).next().unwrap_or(spec);
    let mut files = Vec::new();
    for path in [SETTINGS_PATH, named] {
        let blob = match state.overlay.iter().find(|change| change.path == path) {
            Some(edited) => edited.blob,
            None => repository.blob_at(state.tree, path)?,
        };
        files.extend(blob.map(|_| FileChange { path: path.to_owned(), blob }));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Graph::over(catalog, &repository.empty_revision(), files, Overlay::History)
}

struct Tracer<'c> {
    catalog: &'c Catalog,
    filter: Filter,
    texts: Texts<'c>,
    files: FrozenMap<(String, BlobId), Box<Option<File>>>,
}

/// What a symbol was in a parent commit.
enum Origin<'t> {
    Absent,
    /// Its file could not be analysed there.
    Unknown,
    Found(SymbolRef<'t>, Vec<ChangeKind>),
}

impl Tracer<'_> {
    /// The changes, and why they may not be all.
    fn trace<'t>(
        &'t self,
        mut symbol: SymbolRef<'t>,
        state: &State,
        head: Option<CommitId>,
        limit: usize,
    ) -> Result<(Vec<HistoryEntry>, Option<String>)> {
        let mut log = self.catalog.repository.log();
        let (mut entries, mut gap) = (Vec::new(), None);
        let head = head.map(|head| log.commit(head)).transpose()?;
        if !state.overlay.is_empty() {
            let origin = match &head {
                Some(head) => self.origin(symbol, state, head, &mut log)?,
                None => Origin::Absent,
            };
            let Origin::Found(old, kinds) = origin else {
                return Ok((vec![entry(None, vec![ChangeKind::Added], symbol, None)], None));
            };
            entries.extend((!kinds.is_empty()).then(|| entry(None, kinds, symbol, Some(old))));
            symbol = old;
        }
        let mut queue = BinaryHeap::from_iter(head.map(|head| (head, symbol)));
        let mut seen = FxHashSet::default();
        while let Some((commit, symbol)) = queue.pop() {
            if !seen.insert(commit.id) {
                continue;
            } else if commit.is_shallow_edge {
                gap = Some(
                    "this shallow clone lacks older commits; `git fetch --unshallow` gets them"
                        .into(),
                );
                continue;
            }
            let (mut sources, mut is_known) = (Vec::new(), true);
            let parents = commit
                .parents
                .iter()
                .map(|&parent| log.commit(parent))
                .collect::<Result<Vec<_>>>()?;
            for parent in self.likely_first(parents, symbol, &mut log)? {
                match self.origin(symbol, &State::of(commit.tree), &parent, &mut log)? {
                    // As `git log` does, follow only a side that a merge took it from unchanged.
                    Origin::Found(old, kinds) if kinds.is_empty() => {
                        sources = vec![(parent, old, kinds)];
                        break;
                    }
                    Origin::Found(old, kinds) => sources.push((parent, old, kinds)),
                    Origin::Unknown => is_known = false,
                    Origin::Absent => {}
                }
            }
            let change = match sources.first() {
                Some((_, old, kinds)) => (!kinds.is_empty()).then(|| (kinds.clone(), Some(*old))),
                None if is_known => Some((vec![ChangeKind::Added], None)),
                None => {
                    gap = Some(format!(
                        "{} could not be analysed before {:.10}",
                        symbol.path(),
                        commit.id
                    ));
                    None
                }
            };
            if let Some((kinds, old)) = change {
                if entries.len() >= limit {
                    return Ok((
                        entries,
                        Some("there are older changes; a higher limit shows them".into()),
                    ));
                }
                entries.push(entry(Some(&commit), kinds, symbol, old));
            }
            queue.extend(sources.into_iter().map(|(parent, old, _)| (parent, old)));
        }
        Ok((entries, gap))
    }

    /// Puts a parent with the same file first, so that the other parent's version is not parsed.
    fn likely_first(
        &self,
        mut parents: Vec<Commit>,
        symbol: SymbolRef,
        log: &mut Log,
    ) -> Result<Vec<Commit>> {
        for index in 0..parents.len() {
            if log.blob_at(parents[index].tree, symbol.path())? == Some(symbol.file.blob) {
                parents.swap(0, index);
                break;
            }
        }
        Ok(parents)
    }

    fn origin<'t>(
        &'t self,
        symbol: SymbolRef<'t>,
        state: &State,
        parent: &Commit,
        log: &mut Log,
    ) -> Result<Origin<'t>> {
        let old_file = match log.blob_at(parent.tree, symbol.path())? {
            Some(blob) if blob == symbol.file.blob => return Ok(Origin::Found(symbol, Vec::new())),
            Some(blob) => match self.file(symbol.path(), blob)? {
                None => return Ok(Origin::Unknown),
                file => file,
            },
            None => None,
        };
        let mut files = vec![(old_file, Some(symbol.file))];
        let mut pairing = Pairing::by_name(files.clone());
        if pairing.predecessor(symbol).is_none() {
            files.extend(self.possible_sources(symbol, state, parent, log)?);
            pairing = Pairing::new(files, &self.texts)?;
        }
        let Some(old) = pairing.predecessor(symbol) else { return Ok(Origin::Absent) };
        let mut kinds = pairing.kinds(old, symbol);
        let members = |symbol: SymbolRef<'t>| {
            member_hashes(&symbol.descendants().collect::<Vec<_>>()).get(&symbol).copied()
        };
        if !kinds.contains(&ChangeKind::Body) && members(old) != members(symbol) {
            kinds.push(ChangeKind::Body);
        }
        Ok(Origin::Found(old, kinds))
    }

    /// The other changed files whose old text has most of the symbol's words.
    fn possible_sources(
        &self,
        symbol: SymbolRef,
        state: &State,
        parent: &Commit,
        log: &mut Log,
    ) -> Result<Vec<FilePair<'_>>> {
        let wanted: FxHashSet<&str> = words(self.texts.of_symbol(symbol)?).collect();
        let mut changed = Vec::new();
        for change in self.catalog.changes(Some(&State::of(parent.tree)), state)? {
            let is_related = matches!(self.filter.indexed_kind(&change.path), Some(FileKind::Source(language)) if language.links_with(symbol.file.language));
            if is_related && change.path != symbol.path() {
                changed.extend(log.blob_at(parent.tree, &change.path)?.map(|old| (change, old)));
            }
        }
        self.catalog
            .repository
            .fetch_missing(&changed.iter().map(|&(_, old)| old).collect::<Vec<_>>());
        let mut files = Vec::new();
        for (FileChange { path, blob }, old) in changed {
            let text = &self.texts.of_blob(&path, old)?.source;
            let shared: FxHashSet<&str> =
                words(text).filter(|word| wanted.contains(word)).collect();
            if 100 * shared.len() >= SHARED_WORDS * wanted.len() {
                let new = blob.map(|blob| self.file(&path, blob)).transpose()?;
                // What cannot be read now has not lost its symbols.
                if let (Some(old), None | Some(Some(_))) = (self.file(&path, old)?, new) {
                    files.push((Some(old), new.flatten()));
                }
            }
        }
        Ok(files)
    }

    /// `None` if it cannot be analysed.
    fn file(&self, path: &str, blob: BlobId) -> Result<Option<&File>> {
        let key = (path.to_owned(), blob);
        if let Some(known) = self.files.get(&key) {
            return Ok(known.as_ref());
        }
        let entry =
            self.catalog.entry_of(&self.filter, path, blob)?.filter(|entry| !entry.is_skipped());
        let file = entry.map_or(Ok(None), |entry| File::read(&self.catalog.store, &entry))?;
        Ok(self.files.insert(key, Box::new(file)).as_ref())
    }
}

fn entry(
    commit: Option<&Commit>,
    kinds: Vec<ChangeKind>,
    symbol: SymbolRef,
    before: Option<SymbolRef>,
) -> HistoryEntry {
    let text = |field: fn(&Commit) -> &String| commit.map(field).cloned().unwrap_or_default();
    HistoryEntry {
        commit: commit.map(|commit| commit.id.to_string()),
        author: text(|commit| &commit.author),
        date: text(|commit| &commit.date),
        subject: text(|commit| &commit.subject),
        kinds,
        symbol: symbol.into(),
        before: before.map(Symbol::from),
    }
}
