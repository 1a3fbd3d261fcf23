//! `affected`: the tests that a change can break.
//!
//! [`code_changes`] and [`path_changes`] mark the changed [`nodes`] of a [`Program`] as [`Seeds`].
//! A [`Walk`] goes back from those over the [`edges`], opening files as it comes to them, and the
//! solver in [`network`] finds the tests that reach one. What was removed is walked from in the old
//! revision in the same way. [`left_out`] widens both revisions first, and [`unseen`] adds the tests
//! that no link leads from. For a test that is [`recorded`], what it ran takes the place of what it
//! may call. [`run`] turns the selection into commands.

pub mod answers;
pub mod audit;
mod changed_paths;
mod code_changes;
mod data;
mod edges;
mod findings;
mod import_changes;
mod inventory;
mod item_changes;
mod left_out;
mod load_failures;
mod loading;
mod module;
mod network;
mod nodes;
mod path_changes;
mod program;
mod project_files;
mod projects;
mod recognition;
pub mod recorded;
mod run;
mod seeding;
mod seeds;
mod select;
mod selection;
mod shards;
mod site_changes;
mod slice;
mod tree;
mod unseen;
mod untested;
mod walk;
mod why;

use super::diff::changes::Differences;
use super::settings_change::{Judgements, under_each_settings};
use super::{Answer, Symbol};
use crate::base::error::Result;
use crate::graph::Graph;
use crate::lang::testing::Tree;
use crate::snapshot::{SETTINGS_PATH, Settings};
use answers::{Affected, AffectedOptions, Evidence};
use changed_paths::changed_paths;
pub use changed_paths::{changed_at, changed_files, with_former_files};
use code_changes::CodeChanges;
use findings::Findings;
pub use left_out::with_left_out;
use program::Program;
use recognition::Recognition;
use recorded::{Known, Sight};
use seeds::Seeds;
pub use selection::Selection;
use tree::Listing;

/// A comparison, and what tests make of it.
pub struct Analysis<'g> {
    pub differences: Differences<'g>,
    pub selection: Selection,
    /// The new and changed functions that no test reaches. `None` if that cannot be told.
    pub untested: Option<Vec<Symbol>>,
    /// What that rests on.
    pub evidence: Evidence,
}

pub fn affected(old: &Graph, new: &Graph, options: &AffectedOptions) -> Result<Answer<Affected>> {
    // A runner's name for a case starts with its file.
    let why = options.why.as_ref().and_then(|test| test.split("::").next());
    let why = why.map(|path| changed_paths::file_at(path, new)).transpose()?;
    // The other shards may split by times that this one has not got.
    let is_alone = options.shard.is_some() && new.catalog.may_lack_recordings();
    let shard = options.shard.filter(|_| !is_alone);
    let options = &AffectedOptions { why, shard, ..options.clone() };
    let both = select(old, new, options, &Known::for_change(old, new, options)?)?;
    let (too_far, selection) = (both.too_far, both.narrowed(options)?);
    let unknown: Vec<_> = selection
        .projects_without_tests
        .iter()
        .map(|folder| answers::no_tests_in(folder))
        .collect();
    let mut answer = if options.assume_changed {
        Answer::of(new, selection)
    } else {
        Answer::comparing(old, new, selection)
    };
    unknown.into_iter().for_each(|note| answer.note(note));
    if is_alone {
        answer.note("the last `cache pull` broke off, so this shard cannot split as the others do, and has all the tests".into());
    }
    if let Some(depth) = options.depth {
        answer.omitted = too_far;
        answer.note(format!("--depth {depth} leaves out the tests that are further from a change: {too_far} more files"));
    }
    Ok(answer)
}

/// Under the settings of both sides, before the suites and the shard are chosen.
fn select(old: &Graph, new: &Graph, options: &AffectedOptions, known: &Known) -> Result<Selection> {
    let select = |[old, new]: [&Graph; 2]| {
        let listing = Listing::new(new)?;
        let wide = left_out::widened(old, new, &listing)?;
        let (old, new) = wide.as_ref().map_or((old, new), |(old, new)| (old, new));
        Ok(analyse(old, new, &listing.indexed_by(new), options, known, false)?.selection)
    };
    let Judgements { latest, earlier, settings } = under_each_settings([old, new], select)?;
    Ok(latest.union(earlier, &settings))
}

/// `known` are the recordings for the change, as [`Known::for_report`] finds them.
pub fn with_coverage<'g>(
    old: &'g Graph,
    new: &'g Graph,
    paths: &[String],
    known: &Known,
) -> Result<Analysis<'g>> {
    let (options, listing) = (AffectedOptions::at(paths), Listing::new(new)?);
    let Some((wide_old, wide_new)) = left_out::widened(old, new, &listing)? else {
        return analyse(old, new, &listing, &options, known, true);
    };
    let Analysis { selection, untested, evidence, .. } =
        analyse(&wide_old, &wide_new, &listing.indexed_by(&wide_new), &options, known, true)?;
    Ok(Analysis { differences: Differences::new(old, new)?, selection, untested, evidence })
}

fn analyse<'g>(
    old: &'g Graph,
    new: &'g Graph,
    listing: &Listing,
    options: &AffectedOptions,
    known: &Known,
    finds_untested: bool,
) -> Result<Analysis<'g>> {
    let (settings, filter) = (new.filter()?.settings, Settings::globs(&options.filter)?);
    let has_helpers = &recognition::suites_with_helpers(&settings, listing);
    let recognition = Recognition { settings: &settings, filter: &filter, has_helpers };
    // Paths alone do not tell what the settings were, so those cannot excuse their own change.
    let is_ignored = |path: &str| {
        settings.tests.select_none.is_match(path)
            && !(options.assume_changed && path == SETTINGS_PATH)
    };
    let mut changed = changed_paths(old, new, listing, options)?;
    changed.retain(|path| !is_ignored(path));
    let counts =
        |path: &str| !is_ignored(path) && (options.paths.is_none() || changed.contains(path));
    let (earlier, program) = rayon::join(
        || Ok::<_, crate::base::error::Error>((Differences::new(old, new)?, listing.before(old)?)),
        || Program::new(new, listing, recognition).inspect(|program| _ = program.inventory()),
    );
    let ((differences, old_listing), program) = (earlier?, program?);
    let before = Program::new(old, &old_listing, recognition)?;
    let code =
        CodeChanges { old: &before, new: &program, differences: &differences, counts: &counts };

    let known = &known.under_suites(&program, &options.suites);
    let sight = Sight::new(&code, &known.before, &changed);
    let mut seeds = seeding::seeds_of(&code, &changed, options, &settings, sight);
    let readers = recorded::readers(&code, &known.before, &changed, &mut seeds);
    let edited = if finds_untested { untested::edited_functions(&differences) } else { Vec::new() };
    let (edited, asked): (Vec<_>, Vec<_>) =
        edited.into_iter().filter_map(|symbol| Some((symbol, program.node(symbol)?))).unzip();
    if seeds.all.is_some() {
        (seeds.nodes, seeds.origins) = Default::default();
    }
    let evidence = known.evidence_on(&program, edited.iter().map(|symbol| symbol.path()));
    let mut found = Findings::new(known, code.removed().chain(code.detached()).next().is_some());
    found.readers = readers;
    let covered = found.add(&program, &program, &mut seeds, &asked, options);
    let untested = covered.map(|covered| {
        let uncovered = edited.into_iter().zip(covered).filter(|&(_, is_covered)| !is_covered);
        uncovered.map(|(symbol, _)| symbol.into()).collect()
    });

    if seeds.all.is_none() && !found.has_all_tests(&program) {
        let mut removals = Seeds::default();
        if changed.iter().all(|path| listing.has(path)) {
            before.borrow_dependents(&program);
        }
        code.seed_old(&mut removals);
        found.add(&program, &before, &mut removals, &[], options);
        if let Some(cause) = removals.all {
            seeds.add_everything(&cause.path.unwrap_or_default(), &cause.words);
        }
    }
    for check in
        [listing.check(), old_listing.check(), program.reading.check(), before.reading.check()]
    {
        check?;
    }
    let selection = found.into_selection(&program, &settings, seeds, &changed, options)?;
    Ok(Analysis { differences, selection, untested, evidence })
}
