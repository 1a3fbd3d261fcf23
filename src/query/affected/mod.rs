//! `affected`: the tests that a change can break.
//!
//! A [`Program`] numbers what tests can reach. [`uses`], [`words`] and [`structure`] join those nodes
//! into a [`Network`], which over-approximates: every guess is an edge. [`code_changes`] and
//! [`path_changes`] mark the changed nodes as [`Seeds`], and [`select`] lists the tests that reach
//! one. What was removed is looked up in the old revision in the same way, if that can add a test.
//! [`left_out`] widens both revisions first, and [`unseen`] adds the tests that no link leads from.
//! [`run`] turns the selection into commands.

pub mod answers;
pub mod audit;
mod changed_paths;
mod channels;
mod code_changes;
mod fixtures;
mod left_out;
mod loading;
mod network;
mod path_changes;
mod plugins;
mod program;
mod projects;
mod recognition;
mod removals;
mod run;
mod seeding;
mod seeds;
mod select;
mod selection;
mod structure;
mod tree;
mod unread;
mod unseen;
mod untested;
mod uses;
mod words;

use rayon::prelude::*;

use super::diff::changes::Differences;
use super::settings_change::{Judgements, under_each_settings};
use super::{Answer, Symbol};
use crate::base::error::Result;
use crate::graph::Graph;
use crate::snapshot::{SETTINGS_PATH, Settings};
use answers::{Affected, AffectedOptions, AffectedTest};
use changed_paths::changed_paths;
pub use changed_paths::{changed_at, with_former_files};
use code_changes::CodeChanges;
pub use left_out::with_left_out;
use program::Program;
use recognition::Recognition;
use seeds::Seeds;
pub use selection::Selection;
use tree::Listing;

/// A comparison, and what tests make of it.
pub struct Analysis<'g> {
    pub differences: Differences<'g>,
    pub selection: Selection,
    /// The new and changed functions that no test reaches.
    pub untested: Vec<Symbol>,
}

pub fn affected(old: &Graph, new: &Graph, options: &AffectedOptions) -> Result<Answer<Affected>> {
    let select = |[old, new]: [&Graph; 2]| {
        let listing = Listing::new(new)?;
        let wide = left_out::widened(old, new, &listing)?;
        let (old, new) = wide.as_ref().map_or((old, new), |(old, new)| (old, new));
        Ok(analyse(old, new, &listing, options, false)?.selection)
    };
    let Judgements { latest, earlier, settings } = under_each_settings([old, new], select)?;
    let both = latest.union(earlier, &settings);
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
    if let Some(depth) = options.depth {
        answer.omitted = too_far;
        answer.note(format!("--depth {depth} leaves out the tests that are further from a change: {too_far} more files"));
    }
    Ok(answer)
}

/// For a graph that is too large to load: every test counts as affected, and none is listed.
pub fn without_tests<'g>(old: &'g Graph, new: &'g Graph) -> Result<Analysis<'g>> {
    let selection = Selection::unseen();
    Ok(Analysis { differences: Differences::new(old, new)?, selection, untested: Vec::new() })
}

pub fn with_coverage<'g>(old: &'g Graph, new: &'g Graph, paths: &[String]) -> Result<Analysis<'g>> {
    let paths = (!paths.is_empty()).then(|| paths.to_vec());
    let (options, listing) = (AffectedOptions { paths, ..Default::default() }, Listing::new(new)?);
    let Some((wide_old, wide_new)) = left_out::widened(old, new, &listing)? else {
        return analyse(old, new, &listing, &options, true);
    };
    let Analysis { selection, untested, .. } =
        analyse(&wide_old, &wide_new, &listing, &options, true)?;
    Ok(Analysis { differences: Differences::new(old, new)?, selection, untested })
}

fn analyse<'g>(
    old: &'g Graph,
    new: &'g Graph,
    listing: &Listing,
    options: &AffectedOptions,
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
    let (differences, program) =
        rayon::join(|| Differences::new(old, new), || Program::load(new, listing, recognition));
    let (differences, program) = (differences?, program?);
    let code = CodeChanges { old, new, differences: &differences, counts: &counts };

    // Changed code is nearly sure to need the network, so that is built meanwhile.
    let build = || structure::network_of(&program, options.granularity);
    let is_needed = !differences.changes.is_empty();
    let mut network = None;
    let mut seeds = rayon::in_place_scope(|scope| {
        scope.spawn(|_| network = is_needed.then(build));
        seeding::seeds_of(&program, &code, &changed, options, &settings)
    })?;
    let (mut tests, mut too_far, mut untested) = (Vec::new(), 0, Vec::new());
    let removed: Vec<_> = code.removed().filter(removals::leaves_no_trace).collect();
    let mut needs_old_graph = !removed.is_empty();
    if !seeds.nodes.is_empty() {
        let network = network.unwrap_or_else(build);
        loading::seed_loaders(&program, &network, &mut seeds);
        let edited =
            if finds_untested { untested::edited_functions(&differences) } else { Vec::new() };
        ((tests, too_far), untested) = rayon::join(
            || select::select(&program, &network, &seeds, options.depth, &[]),
            || untested::unreached(&program, &network, edited),
        );
        // With paths given, not every change is a seed.
        if needs_old_graph
            && options.paths.is_none()
            && let Some(holders) = removals::holders(&program, old, &removed)?
        {
            needs_old_graph = !select::has_all_reaching(&program, &network, &holders, &tests);
        }
    }
    listing.check()?;

    let total = program.test_files().count();
    let is_settled = tests.len() == total && tests.iter().all(|test| test.cases.is_none());
    if !is_settled && needs_old_graph {
        let listing = Listing::new(old)?;
        let (before, mut seeds) = (Program::load(old, &listing, recognition)?, Seeds::default());
        code.seed_old(&before, &mut seeds);
        let network = structure::network_of(&before, options.granularity);
        loading::seed_loaders(&before, &network, &mut seeds);
        let (earlier, _) = select::select(&before, &network, &seeds, options.depth, &tests);
        merge(&program, &mut tests, earlier);
        listing.check()?;
    }
    tests.extend(select::documents(&program, &seeds, &changed));
    let selection = Selection::new(&program, &settings, seeds, tests, too_far);
    program.modules.into_par_iter().for_each(drop);
    Ok(Analysis { differences, selection, untested })
}

/// Adds the tests that were selected in the old revision, as far as they still exist.
fn merge(program: &Program, tests: &mut Vec<AffectedTest>, earlier: Vec<AffectedTest>) {
    for mut test in earlier {
        let Some((module, suite)) =
            program.module(&test.path).and_then(|module| Some((module, module.tests.as_ref()?)))
        else {
            continue;
        };
        let place = tests.binary_search_by(|known| known.path.cmp(&test.path));
        let known = place.ok().map(|index| &tests[index]);
        let is_selected = |name: &&str| {
            known.into_iter().chain([&test]).any(|test| {
                test.cases.as_ref().is_none_or(|cases| cases.iter().any(|case| case == name))
            })
        };
        let cases: Vec<_> =
            module.cases().map(|case| case.1).filter(is_selected).map(str::to_owned).collect();
        let is_whole = module.runs_whole() || cases.len() == module.cases().count();
        if !is_whole && cases.is_empty() {
            continue;
        }
        let cases = (!is_whole).then_some(cases);
        match place {
            Ok(index) => tests[index].cases = cases,
            Err(index) => {
                test.cases = cases;
                test.set_file(suite.clone());
                tests.insert(index, test);
            }
        }
    }
}
