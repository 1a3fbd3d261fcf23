//! `record`: which tests need it, and what is kept of a run and for how long.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::items::Converter;
use super::validity::{covers, untouched, valid_at};
use crate::base::error::{Error, ErrorKind, Result};
use crate::graph::{Graph, Label};
use crate::query::Answer;
use crate::query::affected::answers::{Affected, AffectedOptions, Shard};
use crate::query::affected::program::Program;
use crate::query::affected::recognition::{Recognition, suites_with_helpers};
use crate::query::affected::seeds::{Cause, Seeds};
use crate::query::affected::selection::Selection;
use crate::query::affected::tree::Listing;
use crate::query::affected::{left_out, select};
use crate::runners::TestFile;
use crate::runners::recording::{Traces, read_lcov};
use crate::snapshot::recordings::{ItemKind, Recordings};
use crate::snapshot::{Catalog, Settings};

/// For how many references `gc` works out what is valid. The others keep their nearest ancestor's.
const REFERENCES_CHECKED: usize = 8;

/// Which tests to record.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RecordOptions {
    /// Also those that have a valid recording.
    pub all: bool,
    /// Only those of the suites of these names.
    pub suites: Vec<String>,
    /// Only one part of them.
    pub shard: Option<Shard>,
}

/// What has been recorded.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recorded {
    /// The test files that have a new recording, sorted.
    pub recorded: Vec<String>,
    /// Those that were to get one and did not.
    pub not_recorded: Vec<NotRecorded>,
    /// How things stand now.
    pub recordings: RecordedShare,
}

/// A test file that is left to the graph.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NotRecorded {
    /// From the root of the repository.
    pub path: String,
    /// Why.
    pub reason: String,
}

/// How many test files have a recording that holds.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct RecordedShare {
    /// Those that do.
    pub valid: usize,
    /// All of them.
    pub total: usize,
}

/// Asks about the tests of one revision, as a selection sees them.
fn with_program<T>(graph: &Graph, ask: impl FnOnce(&Program) -> Result<T>) -> Result<T> {
    let listing = Listing::new(graph)?;
    let wide = left_out::widened(graph, graph, &listing)?;
    let graph = wide.as_ref().map_or(graph, |wide| &wide.1);
    let listing = listing.indexed_by(graph);
    let (settings, filter) = (graph.filter()?.settings, Settings::globs(&[] as &[String])?);
    let has_helpers = &suites_with_helpers(&settings, &listing);
    let recognition = Recognition { settings: &settings, filter: &filter, has_helpers };
    let program = Program::new(graph, &listing, recognition)?;
    let answer = ask(&program)?;
    listing.check().and(program.reading.check()).map(|()| answer)
}

fn share_of(program: &Program, recordings: &Recordings) -> RecordedShare {
    let tests = program.test_files();
    let valid = tests.clone().filter(|(test, file)| {
        recordings.get(test.path()).is_some_and(|recording| covers(recording, file, &[]))
    });
    let total = tests.count() + program.inventory().documents.len();
    RecordedShare { valid: valid.count(), total }
}

/// `None` if the store has no recordings at all.
pub fn share(graph: &Graph) -> Result<Option<RecordedShare>> {
    if graph.catalog.stored_recordings(&graph.label.revision, None).is_empty() {
        return Ok(None);
    }
    let valid = valid_at(graph, None)?.recordings;
    with_program(graph, |program| Ok(Some(share_of(program, &valid))))
}

fn can_record(file: &TestFile) -> bool {
    file.suites.iter().any(|suite| suite.runner.can_record())
}

/// The tests that `record` is to run in a working tree.
pub fn wanted(graph: &Graph, options: &RecordOptions) -> Result<Affected> {
    let RecordOptions { all, suites, shard } = options.clone();
    let head = Graph::at(graph.catalog, &graph.label.revision)?;
    let mut valid = valid_at(&head, None)?;
    if shard.is_some() {
        valid.times = valid_at(&head, Some(&head.label.revision))?.times;
    }
    with_program(graph, |program| {
        let mut tests = select::everything(program, &Cause::own(""));
        let total = tests.len();
        tests.retain(|test| can_record(&test.file) && program.id_of(&test.path).is_some());
        if tests.is_empty() {
            let problem = match total {
                0 => "no tests were recognised",
                _ => "none of the tests is for a runner that can be recorded",
            };
            return Err(Error::new(ErrorKind::Usage, problem).with_hint(
                "pytest, unittest, Django, vitest, jest, node:test and go can; for others, give LCOV to --from",
            ));
        }
        let settings = graph.filter()?.settings;
        let mut selection = Selection::new(program, &settings, Seeds::default(), tests, 0);
        selection.set_times(&valid.times);
        // All are split, since each shard changes which have a recording.
        let narrowing = AffectedOptions { suites: suites.clone(), shard, ..Default::default() };
        let mut wanted = selection.narrowed(&narrowing)?;
        wanted.tests.retain(|test| {
            all || !valid
                .recordings
                .get(&test.path)
                .is_some_and(|it| covers(it, &test.file, &suites))
        });
        if wanted.tests.len() < total {
            wanted.whole_suites.clear();
        }
        Ok(wanted)
    })
}

pub fn keep_lcov(graph: &Graph, reports: &[impl AsRef<Path>]) -> Result<Answer<Recorded>> {
    let traces = with_program(graph, |program| {
        let tests = program.test_files().map(|(test, _)| test.path()).collect();
        read_lcov(reports, program.tree.paths(), &tests)
    })?;
    keep([graph, graph], &traces, false, false)
}

/// Stores the traces that hold at the commit below the working tree, as that was `before` the run
/// and `after` it, with the recordings that already did. With `names_all`, the answer also names
/// the tests that cannot be recorded.
pub fn keep(
    [before, after]: [&Graph; 2],
    traces: &Traces,
    is_shard: bool,
    names_all: bool,
) -> Result<Answer<Recorded>> {
    let (catalog, revision) = (before.catalog, &before.label.revision);
    let (head, mut problems) = (Graph::at(catalog, revision)?, BTreeMap::new());
    let mut fresh = with_program(before, |program| {
        let (mut converter, mut fresh) = (Converter::new(program), Recordings::new());
        for (path, outcome) in traces.iter() {
            let test = program.module(path).ok_or("is not in the graph");
            match outcome.and_then(|trace| Ok(converter.recording(test?, trace))) {
                Ok(recording) => _ = fresh.insert(path.to_owned(), recording),
                Err(why) => _ = problems.insert(path.to_owned(), format!("it {why}")),
            }
        }
        Ok(fresh)
    })?;
    let traced: Vec<_> = fresh.keys().cloned().collect();
    fresh = committed([&head, before, after], fresh)?;
    for path in traced.into_iter().filter(|path| !fresh.contains_key(path)) {
        problems.insert(path, "it rests on a change that is not committed".to_owned());
    }

    let stored = catalog.stored_recordings(revision, None).into_iter();
    let absorbed = stored.take(1).find(|stored| stored.tree == revision.tree.to_string());
    let mut all = valid_at(&head, None)?.recordings;
    let recorded = fresh.keys().cloned().collect();
    for (path, mut recording) in fresh {
        if let Some(earlier) = all.remove(&path)
            && !recording.suites.is_empty()
            && !earlier.suites.is_subset(&recording.suites)
        {
            recording.add(earlier);
        }
        all.insert(path, recording);
    }
    let recordings = with_program(&head, |program| {
        all.retain(|path, _| program.module(path).is_some_and(|it| program.tests(it).is_some()));
        for (test, file) in program.test_files().filter(|_| names_all) {
            if !can_record(file) && !all.contains_key(test.path()) {
                let why = format!("it is run by {}, for which --from takes LCOV", file.runner());
                problems.insert(test.path().to_owned(), why);
            }
        }
        Ok(share_of(program, &all))
    })?;
    catalog.write_recordings(revision, &all, absorbed.as_ref(), is_shard)?;
    let not_recorded = problems.into_iter().map(|(path, reason)| NotRecorded { path, reason });
    let body = Recorded { recorded, not_recorded: not_recorded.collect(), recordings };
    Ok(Answer::about(Label::of(*revision), body))
}

/// Those that would be the same for `head`. A file that git does not know and no test has read,
/// such as a report, changes nothing.
fn committed([head, before, after]: [&Graph; 3], mut fresh: Recordings) -> Result<Recordings> {
    let catalog = head.catalog;
    let others = before.other_dirty.iter().chain(&after.other_dirty).map(String::as_str);
    let others = Vec::from_iter(BTreeSet::from_iter(others));
    let blobs = catalog.repository.blobs_at(head.state.tree, &others)?;
    let tracked = others.iter().zip(blobs).filter(|it| it.1.is_some()).map(|it| it.0.to_string());
    let (tracked, edited) =
        (Vec::from_iter(tracked), catalog.changes(Some(&before.state), &after.state)?);
    let unsure = before.other_dirty.iter().chain(&tracked).chain(edited.iter().map(|it| &it.path));
    let unsure: BTreeSet<_> = unsure.collect();
    fresh.retain(|_, recording| {
        !recording.items().any(|it| it.kind != ItemKind::Listed && unsure.contains(&it.path))
    });
    let dirty = before.state.overlay.iter().map(|change| change.path.clone());
    let was_dirty = |path: &&String| before.other_dirty.binary_search(path).is_ok();
    let dirty: Vec<_> = dirty.chain(tracked.iter().filter(was_dirty).cloned()).collect();
    if dirty.is_empty() || fresh.is_empty() {
        Ok(fresh)
    } else {
        untouched(head, before, &dirty, fresh)
    }
}

/// Removes the recordings that serve no reference, unless they came within `keep_for`.
pub fn collect(catalog: &Catalog, keep_for: Duration) -> Result<()> {
    let mut idle = catalog.stored_recordings(&catalog.repository.head()?, None);
    idle.retain(|stored| stored.arrival.elapsed().is_ok_and(|age| age >= keep_for));
    if idle.is_empty() {
        return Ok(());
    }
    let references = catalog.repository.referenced_revisions()?;
    idle.retain(|stored| references.iter().all(|it| it.tree.to_string() != stored.tree));
    for (rank, revision) in references.iter().enumerate() {
        let sources = match () {
            () if idle.is_empty() => break,
            () if rank < REFERENCES_CHECKED => {
                valid_at(&Graph::before(catalog, revision)?, None)?.sources
            }
            () => {
                let nearest = catalog.stored_recordings(revision, None).into_iter().take(1);
                nearest.filter(|stored| stored.is_in_line).map(|stored| stored.tree).collect()
            }
        };
        idle.retain(|stored| !sources.contains(&stored.tree));
    }
    idle.iter().for_each(|stored| catalog.remove_recordings(stored));
    Ok(())
}
