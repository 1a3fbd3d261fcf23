//! Which recordings hold at a revision.

use std::collections::{BTreeMap, BTreeSet};

use super::items::{hash_of, name_of};
use crate::base::error::{ErrorKind, Result};
use crate::base::paths;
use crate::git::Revision;
use crate::graph::Graph;
use crate::query::affected::answers::{AffectedOptions, Evidence, Granularity};
use crate::query::affected::changed_paths::changed_paths;
use crate::query::affected::program::Program;
use crate::query::affected::select;
use crate::query::affected::tree::Listing;
use crate::runners::TestFile;
use crate::snapshot::recordings::{Item, ItemKind, Recording, Recordings, TREES_TRIED};

/// What recordings say about a change.
#[derive(Default)]
pub struct Known {
    /// Those that hold at its old side.
    pub before: Recordings,
    /// Those that hold at its new side, if it is asked what no test runs.
    pub after: Recordings,
    /// Milliseconds, also of the tests whose recordings have gone stale.
    pub times: BTreeMap<String, u32>,
    /// The question is whether they hold, whatever suites they are of.
    is_of_any_suite: bool,
}

#[derive(Default)]
pub(super) struct Valid {
    pub recordings: Recordings,
    pub times: BTreeMap<String, u32>,
    /// The trees that they come from.
    pub sources: Vec<String>,
}

impl Known {
    pub(in crate::query::affected) fn for_change(
        old: &Graph,
        new: &Graph,
        options: &AffectedOptions,
    ) -> Result<Self> {
        // A recording has neither steps to count nor files to follow whole.
        if options.is_static || options.depth.is_some() || options.granularity == Granularity::File
        {
            return Ok(Self::default());
        }
        let run = options.shard.map(|_| &new.label.revision);
        let Valid { mut recordings, times, .. } = valid_at(old, run)?;
        // A change that does not count may still lead a test to one that does.
        if options.paths.is_some() && !recordings.is_empty() {
            let listing = Listing::new(new)?;
            let [all, counted] = [&AffectedOptions::default(), options]
                .map(|options| changed_paths(old, new, &listing, options));
            let others = Vec::from_iter(all?.difference(&counted?).cloned());
            if !others.is_empty() {
                recordings = untouched(old, new, &others, recordings)?;
            }
        }
        Ok(Self { before: recordings, times, ..Self::default() })
    }

    pub fn for_report(old: &Graph, new: &Graph, paths: &[String]) -> Result<Self> {
        let known = Self::for_change(old, new, &AffectedOptions::at(paths))?;
        Ok(Self { after: valid_at(new, None)?.recordings, ..known })
    }

    /// Without the recordings that leave out a way in which their tests are to be run.
    pub(in crate::query::affected) fn under_suites(
        &self,
        program: &Program,
        names: &[String],
    ) -> Self {
        let fits = |(path, recording): &(&String, &Recording)| {
            let file = program.module(path).and_then(|module| program.tests(module));
            file.is_some_and(|file| self.is_of_any_suite || covers(recording, file, names))
        };
        let [before, after] = [&self.before, &self.after]
            .map(|all| all.iter().filter(fits).map(|it| (it.0.clone(), it.1.clone())).collect());
        Self { before, after, times: self.times.clone(), ..*self }
    }

    /// `Recording` if every test that runs by default in the projects of these files has been recorded.
    pub(in crate::query::affected) fn evidence_on<'a>(
        &self,
        program: &Program,
        files: impl Iterator<Item = &'a str>,
    ) -> Evidence {
        if self.before.is_empty() && self.after.is_empty() {
            return Evidence::Graph;
        }
        let projects: BTreeSet<_> = files.map(|path| program.project_around(path)).collect();
        let tests = program.test_files().filter(|(test, file)| {
            file.suites.iter().any(|suite| suite.opt_in.is_none())
                && !file.may_be_empty
                && projects.iter().any(|project| paths::is_inside(test.path(), project))
        });
        let mut tests = tests.map(|(test, _)| test.path()).peekable();
        let is_recorded = |path| self.before.contains_key(path) || self.after.contains_key(path);
        match tests.peek().is_some() && tests.all(is_recorded) {
            true => Evidence::Recording,
            false => Evidence::Graph,
        }
    }
}

/// Whether it was made under the suites of these names, or else under all that run by default.
pub(super) fn covers(recording: &Recording, file: &TestFile, names: &[String]) -> bool {
    let mut wanted = file.suites.iter().filter(|suite| match names.is_empty() {
        true => suite.opt_in.is_none(),
        false => names.contains(&suite.name),
    });
    recording.suites.is_empty() || wanted.all(|suite| recording.suites.contains(&suite.id()))
}

/// With `for_shards_of`, only those that every shard of a run at that revision has.
pub(super) fn valid_at(graph: &Graph, for_shards_of: Option<&Revision>) -> Result<Valid> {
    let (catalog, mut valid) = (graph.catalog, Valid::default());
    let (mut tried, mut absorbed_until) = (0, None);
    for stored in catalog.stored_recordings(&graph.label.revision, for_shards_of) {
        if tried == TREES_TRIED || Some(stored.arrival) <= absorbed_until {
            continue;
        }
        let Some(revision) = catalog.repository.tree_named(&stored.tree) else { continue };
        let (mut found, is_of_this_version) = catalog.read_recordings(&stored);
        if found.is_empty() {
            continue;
        }
        // The run that wrote them took in what was here, and what it dropped is stale here too.
        absorbed_until = absorbed_until.or(stored.is_in_line.then_some(stored.arrival));
        for (test, millis) in found.iter().filter_map(|it| Some((it.0, it.1.millis?))) {
            valid.times.entry(test.clone()).or_insert(millis);
        }
        found.retain(|test, _| !valid.recordings.contains_key(test));
        tried += 1;
        let is_here = revision.tree == graph.state.tree && graph.label.overlay.is_none();
        let is_sure = is_here && is_of_this_version;
        if !found.is_empty() && !is_sure {
            let carried = Graph::before(catalog, &revision).and_then(|made_at| {
                if !is_of_this_version {
                    keep_matching(&made_at, &mut found)?;
                }
                untouched(&made_at, graph, &[], std::mem::take(&mut found))
            });
            found = match carried {
                Err(error)
                    if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::DamagedStore) =>
                {
                    return Err(error);
                }
                // Git may have kept only a part of that tree.
                other => other.unwrap_or_default(),
            };
        }
        valid.sources.extend((!found.is_empty()).then_some(stored.tree));
        valid.recordings.append(&mut found);
    }
    Ok(valid)
}

/// Those of the recordings that the changes at `paths` do not select, or with none any change.
pub(super) fn untouched(
    old: &Graph,
    new: &Graph,
    paths: &[String],
    recordings: Recordings,
) -> Result<Recordings> {
    let mut known = Known { before: recordings, is_of_any_suite: true, ..Known::default() };
    let selection = select(old, new, &AffectedOptions::at(paths), &known)?;
    selection.paths().for_each(|path| _ = known.before.remove(path));
    Ok(known.before)
}

/// Another version may cut a file into other symbols.
fn keep_matching(graph: &Graph, recordings: &mut Recordings) -> Result<()> {
    let matches = |item: &Item| -> Result<bool> {
        let Some(file) = graph.file(&item.path)? else { return Ok(true) };
        let mut namesakes = file.symbols().filter(|&it| name_of(it) == item.name);
        // What ran as another test's module was loaded may have changed since.
        Ok(namesakes.any(|it| !item.module.is_empty() || hash_of(it) == item.hash))
    };
    for (test, recording) in std::mem::take(recordings) {
        let mut ran = recording.items().filter(|item| item.kind == ItemKind::Ran).map(matches);
        if ran.find(|it| !matches!(it, Ok(true))).transpose()?.is_none() {
            drop(ran);
            recordings.insert(test, recording);
        }
    }
    Ok(())
}
