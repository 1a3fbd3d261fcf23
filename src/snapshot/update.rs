//! Makes the next snapshot from the one before and the paths that differ.
//!
//! The changed blobs are extracted, and each key that they now answer differently wakes the files
//! that read it. Those are linked again along with the changed ones. If that sends an import of
//! theirs somewhere else, the files that followed the import are woken in a further round.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::take;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tracing::field::Empty;
use tracing::{Level, debug, enabled, info, info_span};

use super::extraction::{Extracted, Extraction, Request, extract_all};
use super::records::{Reads, file_number, pair};
use super::view::{Changed, Loaded, Overlay, View};
use super::wakes::Wakes;
use super::{Catalog, Content, FileEntry, Filter, IndexReader, Snapshot, Work};
use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::git::FileChange;
use crate::link::{self, Key, Sources};
use crate::snapshot::Stage;
use crate::store::Store;

/// An update waits for a file with more sites than this, so an idle thread reads ahead for it.
const MANY_SITES: usize = 1000;

/// One path before and after.
struct Transition {
    path: String,
    old: Option<FileEntry>,
    new: Option<FileEntry>,
    /// `None` if there is too much to keep in memory.
    loaded: Option<Loaded>,
    providers: Edits,
    woken: Vec<Key>,
}

/// Pairs of a key and a file to take out of an index and to put into it.
#[derive(Default)]
struct Edits {
    removed: Vec<u64>,
    added: Vec<u64>,
}

impl Edits {
    fn between(old: &[Key], new: &[Key], path: &str) -> Self {
        let number = file_number(path);
        let only_in = |one: &[Key], other: &[Key]| {
            let own = one.iter().filter(|key| other.binary_search(key).is_err());
            let mut pairs = Vec::with_capacity(one.len().saturating_sub(other.len()));
            pairs.extend(own.map(|&key| pair(key, number)));
            pairs
        };
        Self { removed: only_in(old, new), added: only_in(new, old) }
    }

    fn join(parts: Vec<Self>) -> Self {
        let added = Vec::with_capacity(parts.iter().map(|part| part.added.len()).sum());
        parts.into_iter().fold(Self { removed: Vec::new(), added }, |mut all, part| {
            all.removed.extend(part.removed);
            all.added.extend(part.added);
            all
        })
    }
}

/// Each path that may get another entry: the one that it had, and the one that it gets.
type Entries = BTreeMap<String, (Option<FileEntry>, Option<FileEntry>)>;

/// A file that was linked again.
struct Relinked {
    entry: FileEntry,
    has_moved_imports: bool,
}

/// The result has neither rules nor evidence yet.
pub fn update(
    catalog: &Catalog,
    base: &Snapshot,
    changes: &[FileChange],
    filter: &Filter,
) -> Result<(Snapshot, Work)> {
    let store = &catalog.store;
    let index = IndexReader::new(base, store);
    let is_first = base.files == Snapshot::default().files;
    let (mut transitions, parsed) = read_changes(catalog, &index, changes, filter, is_first)?;
    let linking = info_span!("link", files = Empty).entered();
    if enabled!(Level::INFO) {
        log_wakes(store, &index, &transitions)?;
    }

    let mut providers: Vec<_> =
        transitions.iter_mut().map(|transition| take(&mut transition.providers)).collect();
    for namesake in namesakes(&index, transitions.iter().map(|transition| &transition.path))? {
        let changed = transitions.iter().find(|transition| transition.path == namesake.path);
        let entry = changed.map_or(Some(&namesake), |changed| changed.new.as_ref());
        let keys = Loaded::new(entry, None, store)?.contributions(&namesake.path);
        providers.push(Edits::between(&[], &keys, &namesake.path));
    }
    let mut providers = Edits::join(providers);
    providers.added.par_sort_unstable();
    let changed = transitions.iter().map(|Transition { path, new, loaded, .. }| {
        (path.as_str(), Changed { entry: new.as_ref(), loaded: loaded.as_ref() })
    });
    let overlay = Overlay::new(changed.collect(), &providers.added, &providers.removed);
    let new_view = || View::new(store, (!is_first).then_some(&index), &overlay);
    let (mut view, memory) = (new_view(), catalog.link_memory()?);

    let mut entries: Entries = transitions
        .iter()
        .map(|transition| {
            (transition.path.clone(), (transition.old.clone(), transition.new.clone()))
        })
        .collect();
    let mut woken: Vec<Key> =
        transitions.iter().flat_map(|transition| &transition.woken).copied().collect();
    let mut round: Vec<String> = entries.keys().cloned().collect();
    let (mut readers, mut linked) = (Vec::new(), 0);
    loop {
        let mut numbers = FxHashSet::default();
        for key in woken.drain(..).collect::<FxHashSet<_>>() {
            numbers.extend(index.reader_numbers(key)?);
        }
        for entry in index.entries(numbers)? {
            if !entries.contains_key(&entry.path) {
                round.push(entry.path.clone());
                entries.insert(entry.path.clone(), (Some(entry.clone()), Some(entry)));
            }
        }
        if round.is_empty() {
            break;
        }
        let _stage = catalog.begin(Stage::Linking, round.len());
        // The largest first, as far as they are at hand. The others keep their neighbours.
        let sites = |path: &String| overlay.at_hand(path).map(|file| file.facts.sites.len());
        round.sort_by_cached_key(|path| Reverse(sites(path)));
        let mut waiting = round.iter();
        while waiting.len() > 0 {
            if view.weight() > memory {
                view = new_view();
            }
            let has_room = || view.weight() <= memory;
            let taken = std::iter::from_fn(|| has_room().then(|| waiting.next())?);
            let relink = |path: &String| {
                checkpoint();
                catalog.advance();
                debug!(path, "linking");
                relink(store, &view, path, entries[path].0.as_ref(), entries[path].1.as_ref())
            };
            let done: Vec<_> = taken.par_bridge().map(|path| (path, relink(path))).collect();
            for (path, relinked) in done {
                let (relinked, edits) = relinked?;
                readers.push(edits);
                if let (Some(relinked), Some(slot)) = (relinked, entries.get_mut(path)) {
                    if relinked.has_moved_imports {
                        info!(path, "an import leads elsewhere, so its followers are linked again");
                        woken.push(Key::imports(path));
                    }
                    slot.1 = Some(relinked.entry);
                    linked += 1;
                }
            }
            view.check()?;
        }
        round.clear();
    }
    drop(view);
    drop(overlay);
    linking.record("files", linked);
    drop(linking);
    let _phase = info_span!("index keys").entered();
    for namesake in namesakes(&index, entries.keys())? {
        let entry = entries.get(&namesake.path).map_or(Some(&namesake), |(_, new)| new.as_ref());
        readers.push(Edits::between(&[], &reads_of(store, entry)?.keys(), &namesake.path));
    }
    let readers = Edits::join(readers);

    let mut counts = base.counts;
    let (removed, added): (Vec<_>, Vec<_>) =
        entries.into_values().filter(|(old, new)| old != new).unzip();
    let (removed, added): (Vec<_>, Vec<_>) =
        (removed.into_iter().flatten().collect(), added.into_iter().flatten().collect());
    removed.iter().for_each(|entry| counts.apply(entry, -1));
    added.iter().for_each(|entry| counts.apply(entry, 1));
    let only_skipped = |entries: &[FileEntry]| {
        entries.iter().filter(|entry| entry.is_skipped()).cloned().collect()
    };
    let skipped = base.skipped.update(store, only_skipped(&removed), only_skipped(&added))?;
    let (readers, (files, providers)) = rayon::join(
        || base.readers.update(store, readers.removed, readers.added),
        || {
            (
                base.files.update(store, removed, added),
                base.providers.update(store, providers.removed, providers.added),
            )
        },
    );
    Ok((
        Snapshot {
            files: files?,
            skipped,
            providers: providers?,
            readers: readers?,
            counts,
            ..Snapshot::default()
        },
        Work { parsed, linked },
    ))
}

fn log_wakes(store: &Store, index: &IndexReader, transitions: &[Transition]) -> Result<()> {
    let mut wakes = Wakes::default();
    for Transition { path, old, new, woken, .. } in transitions {
        if let Some(reason) = new.as_ref().and_then(FileEntry::skip) {
            info!(path, reason = reason.to_string(), "skipped");
        }
        if !woken.is_empty() {
            let [old, new] = [old, new].map(|entry| Loaded::new(entry.as_ref(), None, store));
            let versions = [old?, new?];
            let versions: Vec<_> = versions.iter().filter_map(Loaded::source).collect();
            wakes.add(index, path, woken, &versions)?;
        }
    }
    let changed: FxHashSet<_> = transitions.iter().map(|transition| &*transition.path).collect();
    wakes.log(|path| !changed.contains(path));
    Ok(())
}

fn read_changes(
    catalog: &Catalog,
    index: &IndexReader,
    changes: &[FileChange],
    filter: &Filter,
    is_first: bool,
) -> Result<(Vec<Transition>, usize)> {
    let requests: Vec<_> = changes
        .iter()
        .filter_map(|FileChange { path, blob }| {
            Some(Request { path, blob: (*blob)?, kind: filter.indexed_kind(path)? })
        })
        .collect();
    let phase = info_span!("extract", files = requests.len(), parsed = Empty).entered();
    let Extraction { results, parsed, fits } = extract_all(catalog, filter, &requests)?;
    phase.record("parsed", parsed);
    let gone = changes.iter().filter(|change| change.blob.is_none());
    let paths = requests.iter().map(|request| request.path).chain(gone.map(|gone| &*gone.path));
    let outcomes: Vec<_> =
        paths.zip(results.into_iter().chain(std::iter::repeat_with(Extracted::default))).collect();
    let transitions = outcomes.into_par_iter().map(|(path, extracted)| {
        let found = transition(&catalog.store, index, path, extracted, is_first)?;
        Ok(found.map(|found| Transition { loaded: found.loaded.filter(|_| fits), ..found }))
    });
    Ok((transitions.filter_map(Result::transpose).collect::<Result<_>>()?, parsed))
}

fn transition(
    store: &Store,
    index: &IndexReader,
    path: &str,
    extracted: Extracted,
    is_first: bool,
) -> Result<Option<Transition>> {
    let (old, new) = (
        index.file(path)?,
        extracted.content.map(|content| FileEntry::new(path.to_owned(), content)),
    );
    if old == new {
        return Ok(None);
    }
    if let Some(keys) = extracted.contributions.filter(|_| is_first) {
        let (path, providers) = (path.to_owned(), Edits::between(&[], &keys, path));
        return Ok(Some(Transition { path, old, new, loaded: None, providers, woken: Vec::new() }));
    }
    let (before, loaded) = (
        Loaded::new(old.as_ref(), None, store)?,
        Loaded::new(new.as_ref(), extracted.facts, store)?,
    );
    let providers = Edits::between(&before.contributions(path), &loaded.contributions(path), path);
    let mut woken = Vec::new();
    if !is_first {
        woken.extend(
            providers.added.iter().chain(&providers.removed).map(|&pair| Key((pair >> 32) as u32)),
        );
        woken.extend((before.manifest() != loaded.manifest()).then(|| Key::manifests(path)));
        if let (Some(file), None) | (None, Some(file)) = (before.source(), loaded.source()) {
            woken.push(file.presence_key());
        }
        // Whoever reads a new file was woken by its path or by what it provides.
        if let Some(before) = before.source() {
            let is_edit = loaded.source().is_some();
            let (old, new) = rayon::join(
                || link::interface(before, is_edit),
                || loaded.source().map(|file| link::interface(file, true)).unwrap_or_default(),
            );
            woken.extend(old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key)));
        }
    }
    Ok(Some(Transition { path: path.to_owned(), old, new, loaded: Some(loaded), providers, woken }))
}

/// Two paths can share a number, and then one must not take a pair from the other. These are the
/// unchanged or changed files whose pairs have to be put back.
fn namesakes<'p>(
    index: &IndexReader,
    paths: impl Iterator<Item = &'p String>,
) -> Result<Vec<FileEntry>> {
    let mut found = Vec::new();
    for path in paths {
        found.extend(
            index.numbered(file_number(path))?.into_iter().filter(|other| other.path != *path),
        );
    }
    Ok(found)
}

fn reads_of(store: &Store, entry: Option<&FileEntry>) -> Result<Reads> {
    entry
        .and_then(FileEntry::source)
        .and_then(|source| source.reads)
        .map_or(Ok(Reads::default()), |hash| store.get(hash))
}

fn relink(
    store: &Store,
    view: &View,
    path: &str,
    old: Option<&FileEntry>,
    new: Option<&FileEntry>,
) -> Result<(Option<Relinked>, Edits)> {
    let old_reads = reads_of(store, old)?;
    let (Some(mut source), Some(file)) =
        (new.and_then(FileEntry::source).copied(), view.file(path))
    else {
        return Ok((None, Edits::between(&old_reads.keys(), &[], path)));
    };
    let old_links = old.and_then(FileEntry::source).and_then(|source| source.links);
    let linked = match old_links.filter(|_| file.facts.sites.len() > MANY_SITES) {
        Some(links) => rayon::join(|| link::link_file(view, file), || view.read_ahead(links)).0,
        None => link::link_file(view, file),
    };
    let leads_elsewhere =
        |new: &(u64, u64)| old_reads.imports.iter().any(|old| old.0 == new.0 && old.1 != new.1);
    let has_moved_imports = linked.imports.iter().any(leads_elsewhere);
    source.edges =
        linked.links.edges.iter().filter(|edge| edge.outcome.is_resolved()).count() as u32;
    let written = file.facts.decls.iter().filter(|decl| decl.is_symbol()).count();
    source.symbols = linked.links.routes.symbols_from(written) as u32;
    source.has_routes = !linked.links.routes.is_empty();
    source.links = (!linked.is_too_costly).then(|| store.put(&linked.links));
    source.reads = Some(store.put(&Reads::new(&linked.reads, linked.imports)));
    let entry = FileEntry::new(path.to_owned(), Content::Source(source));
    Ok((
        Some(Relinked { entry, has_moved_imports }),
        Edits::between(&old_reads.keys(), &linked.reads, path),
    ))
}
