//! `affected`: the tests that a change can break.
//!
//! A [`Program`] numbers what tests can reach. [`uses`], [`words`] and [`structure`] join those nodes
//! into a [`Network`], which over-approximates: every guess is an edge. [`code_changes`] and
//! [`path_changes`] mark the changed nodes as [`Seeds`], and [`select`] lists the tests that reach
//! one. What was removed is looked up in the old revision in the same way, if that can add a test.
//! [`left_out`] widens both revisions first.

pub mod answers;
mod changed_paths;
mod code_changes;
mod fixtures;
mod left_out;
mod loading;
mod network;
mod path_changes;
mod plugins;
mod program;
mod recognition;
mod removals;
mod run;
mod seeds;
mod select;
mod structure;
mod tree;
mod union;
mod unread;
mod uses;
mod words;

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::diff::changes::Comparison;
use super::graph::SymbolRef;
use super::settings_change::{Judgements, under_each_settings};
use super::{Answer, Graph, Symbol};
use crate::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::lang::testing::{Ecosystem, files};
use crate::snapshot::{SETTINGS_PATH, Settings};
use answers::{Affected, AffectedOptions, AffectedTest, Granularity};
use changed_paths::changed_paths;
pub use changed_paths::{changed_at, with_former_files};
use code_changes::CodeChanges;
pub use left_out::with_left_out;
use network::Network;
use path_changes::PathChanges;
use program::{Aspect, Program};
use recognition::Recognition;
use seeds::{Cause, Seeds};
use tree::Listing;

const REASONS_TOLD: usize = 3;

/// A comparison, and what tests make of it.
pub struct Analysis<'g> {
    pub comparison: Comparison<'g>,
    pub selection: Selection,
    /// The new and changed functions that no test reaches.
    pub untested: Vec<Symbol>,
}

/// The tests that are selected under one version of the settings.
#[derive(Default)]
pub struct Selection {
    affected: Affected,
    /// The number of tests that are further from a change than was asked for.
    too_far: usize,
    /// All of them, selected or not.
    test_files: BTreeSet<String>,
}

impl Selection {
    /// For a question that nothing narrows.
    pub fn into_affected(self) -> Affected {
        Affected { is_unrestricted: self.affected.all, ..self.affected }
    }
}

pub fn affected(old: &Graph, new: &Graph, options: &AffectedOptions) -> Result<Answer<Affected>> {
    let select = |[old, new]: [&Graph; 2]| {
        let listing = Listing::new(new)?;
        let wide = left_out::widened(old, new, &listing)?;
        let (old, new) = wide.as_ref().map_or((old, new), |(old, new)| (old, new));
        Ok(analyse(old, new, &listing, options, false)?.selection)
    };
    let Judgements { latest, earlier, settings } = under_each_settings([old, new], select)?;
    let Selection { affected: mut selection, too_far, .. } = latest.union(earlier, &settings);
    selection.is_unrestricted =
        selection.all && options.filter.is_empty() && options.shard.is_none();
    if let Some(shard) = options.shard {
        let mut positions = 0..;
        selection.tests.retain(|_| positions.next().is_some_and(|position| shard.has(position)));
    }
    let mut answer = if options.assume_changed {
        Answer::of(new, selection)
    } else {
        Answer::comparing(old, new, selection)
    };
    if let Some(depth) = options.depth {
        answer.omitted = too_far;
        answer.note(format!("--depth {depth} leaves out the tests that are further from a change: {too_far} more files"));
    }
    Ok(answer)
}

/// For a graph that is too large to load: every test counts as affected, and none is listed.
pub fn without_tests<'g>(old: &'g Graph, new: &'g Graph) -> Result<Analysis<'g>> {
    let reason = Some("the tests were not looked at".to_owned());
    let affected = Affected { all: true, reason, ..Affected::default() };
    let selection = Selection { affected, ..Selection::default() };
    Ok(Analysis { comparison: Comparison::new(old, new)?, selection, untested: Vec::new() })
}

pub fn with_coverage<'g>(old: &'g Graph, new: &'g Graph, paths: &[String]) -> Result<Analysis<'g>> {
    let paths = (!paths.is_empty()).then(|| paths.to_vec());
    let (options, listing) = (AffectedOptions { paths, ..Default::default() }, Listing::new(new)?);
    let Some((wide_old, wide_new)) = left_out::widened(old, new, &listing)? else {
        return analyse(old, new, &listing, &options, true);
    };
    let Analysis { selection, untested, .. } =
        analyse(&wide_old, &wide_new, &listing, &options, true)?;
    Ok(Analysis { comparison: Comparison::new(old, new)?, selection, untested })
}

fn analyse<'g>(
    old: &'g Graph,
    new: &'g Graph,
    listing: &Listing,
    options: &AffectedOptions,
    finds_untested: bool,
) -> Result<Analysis<'g>> {
    let (settings, filter) = (new.filter()?.settings, Settings::globs(&options.filter)?);
    let recognition = Recognition { settings: &settings, filter: &filter };
    // Paths alone do not tell what the settings were, so those cannot excuse their own change.
    let is_ignored = |path: &str| {
        settings.tests.select_none.is_match(path)
            && !(options.assume_changed && path == SETTINGS_PATH)
    };
    let mut changed = changed_paths(old, new, listing, options)?;
    changed.retain(|path| !is_ignored(path));
    let counts =
        |path: &str| !is_ignored(path) && (options.paths.is_none() || changed.contains(path));
    let (comparison, program) =
        rayon::join(|| Comparison::new(old, new), || Program::load(new, listing, recognition));
    let (comparison, program) = (comparison?, program?);
    let code = CodeChanges { old, new, comparison: &comparison, counts: &counts };

    // Changed code is nearly sure to need the network, so that is built meanwhile.
    let build = || structure::network_of(&program, options.granularity);
    let is_needed = !comparison.changes.is_empty();
    let mut network = None;
    let mut seeds = rayon::in_place_scope(|scope| {
        scope.spawn(|_| network = is_needed.then(build));
        seeds_of(&program, &code, &changed, options, &settings)
    })?;
    let (mut tests, mut too_far, mut untested) = (Vec::new(), 0, Vec::new());
    let removed: Vec<_> = code.removed().filter(removals::leaves_no_trace).collect();
    let mut needs_old_graph = !removed.is_empty();
    if !seeds.nodes.is_empty() {
        let network = network.unwrap_or_else(build);
        loading::seed_loaders(&program, &network, &mut seeds);
        let edited = if finds_untested { edited_functions(&comparison) } else { Vec::new() };
        ((tests, too_far), untested) = rayon::join(
            || select::select(&program, &network, &seeds, options.depth, &[]),
            || unreached(&program, &network, edited),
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

    let total = program.suites().count();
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
    let mut reasons = seeds.reasons;
    let untold = reasons.split_off(reasons.len().min(if seeds.all { 1 } else { REASONS_TOLD }));
    reasons
        .extend((!seeds.all && !untold.is_empty()).then(|| format!("and {} more", untold.len())));
    let reason = (!reasons.is_empty()).then(|| reasons.join("; "));
    let affected = Affected { all: seeds.all, reason, total, tests, is_unrestricted: false };
    let test_files = program.suites().map(|(module, _)| module.path().to_owned()).collect();
    program.modules.into_par_iter().for_each(drop);
    Ok(Analysis { comparison, selection: Selection { affected, too_far, test_files }, untested })
}

fn seeds_of(
    program: &Program,
    code: &CodeChanges,
    changed: &BTreeSet<String>,
    options: &AffectedOptions,
    settings: &Settings,
) -> Result<Seeds> {
    let (mut seeds, others) = (Seeds::default(), PathChanges::new(program, settings));
    code.seed_new(program, &mut seeds)?;
    let mut edited: BTreeSet<_> =
        code.comparison.changes.iter().map(|change| change.symbol().path()).collect();
    edited.extend(code.removed().map(SymbolRef::path));
    let strays = left_out::strays(program, changed);
    for path in changed {
        let (module, before) = (program.module(path), code.old.file(path)?);
        let is_stray = strays.contains(path.as_str());
        let is_skipped = module.is_some_and(|module| module.file.links_hash.is_none());
        let is_broken = module.is_some_and(|module| module.file.outline.syntax_error.is_some());
        let was_broken = before.is_some_and(|file| file.outline.syntax_error.is_some());
        let is_unreadable = code.new.unreadable.iter().any(|file| file.0 == *path);
        if is_skipped || is_unreadable || (is_broken && !was_broken) {
            if !files::is_document(path) {
                others.seed_unexplained(path, "could not be parsed", &mut seeds);
            }
        } else if let Some(module) = module {
            code.seed_text(program, module, &mut seeds)?;
            let is_edited = edited.contains(path.as_str()) || options.assume_changed;
            let was_skipped = before.is_some_and(|file| file.links_hash.is_none());
            // What a grammar cannot parse may have been given to the wrong symbol.
            if options.assume_changed
                || was_skipped
                || (is_edited && (is_broken || options.granularity == Granularity::File))
            {
                seeds.add_file(module, &Cause::own("changed"));
            }
            let may_be_data = is_stray || files::is_fixture(path);
            if !is_edited && !may_be_data && !settings.tests.select_all.is_match(path) {
                continue;
            }
        }
        let family =
            module.map(|module| module.family).or_else(|| Ecosystem::index_of(before?.language));
        others.seed(path, family.is_some() && !is_stray, &mut seeds);
        if let Some(family) = family.filter(|_| {
            options.filter.is_empty() && module.is_none_or(|module| module.suite.is_none())
        }) {
            others.seed_other_languages(path, family, &mut seeds);
        }
    }
    // A file that could not be analysed may use anything in its language.
    let mut families: BTreeSet<_> =
        seeds.nodes.iter().filter_map(|&node| Some(program.symbol_at(node)?.0.family)).collect();
    families.extend(code.removed().filter_map(|symbol| Ecosystem::index_of(symbol.file.language)));
    for module in program
        .modules
        .iter()
        .filter(|module| module.is_opaque && families.contains(&module.family))
    {
        seeds.add(module.root(), &Cause::own("could not be analysed, so it may use what changed"));
    }
    Ok(seeds)
}

/// Adds the tests that were selected in the old revision, as far as they still exist.
fn merge(program: &Program, tests: &mut Vec<AffectedTest>, earlier: Vec<AffectedTest>) {
    for mut test in earlier {
        let Some((module, suite)) =
            program.module(&test.path).and_then(|module| Some((module, module.suite.as_ref()?)))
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
                (test.cases, test.runner, test.suite) = (cases, suite.runner, suite.clone());
                tests.insert(index, test);
            }
        }
    }
}

fn edited_functions<'g>(comparison: &Comparison<'g>) -> Vec<SymbolRef<'g>> {
    let is_code = |symbol: &SymbolRef| {
        let is_nested = structure::enclosing(symbol.parent())
            .any(|outer| outer.kind().is_callable() || outer.kind() == SymbolKind::Test);
        let is_test_code = super::diff::is_test_code(*symbol) || symbol.has(DeclFlags::FIXTURE);
        symbol.kind().is_callable()
            && symbol.has(DeclFlags::HAS_BODY)
            && !is_nested
            && !is_test_code
    };
    let changes = comparison.changes.iter().filter(|change| change.alters_code());
    changes.filter_map(|change| change.new).filter(is_code).collect()
}

fn unreached(program: &Program, network: &Network, symbols: Vec<SymbolRef>) -> Vec<Symbol> {
    let numbered = symbols.into_iter().filter_map(|symbol| Some((symbol, program.node(symbol)?)));
    let (symbols, nodes): (Vec<_>, Vec<_>) = numbered.unzip();
    let is_covered =
        network.covers(program.suites().map(|(module, _)| module.aspect(Aspect::Suite)), &nodes);
    symbols
        .into_iter()
        .zip(is_covered)
        .filter(|&(_, is_covered)| !is_covered)
        .map(|(symbol, _)| symbol.into())
        .collect()
}
