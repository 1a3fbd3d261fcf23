//! `affected`: the tests that a change can break.
//!
//! [`code_changes`] and [`path_changes`] mark the changed [`nodes`] of a [`Program`] as [`Seeds`].
//! A [`Walk`] goes back from those over the [`edges`], opening files as it comes to them, and the
//! solver in [`network`] finds the tests that reach one. What was removed is walked from in the old
//! revision in the same way. [`left_out`] widens both revisions first, and [`unseen`] adds the tests
//! that no link leads from. [`run`] turns the selection into commands.

pub mod answers;
pub mod audit;
mod changed_paths;
mod code_changes;
mod data;
mod edges;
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
mod run;
mod seeding;
mod seeds;
mod select;
mod selection;
mod site_changes;
mod slice;
mod tree;
mod unseen;
mod untested;
mod walk;
mod why;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::diff::changes::Differences;
use super::settings_change::{Judgements, under_each_settings};
use super::{Answer, Symbol};
use crate::base::error::Result;
use crate::graph::Graph;
use crate::lang::testing::Tree;
use crate::snapshot::{SETTINGS_PATH, Settings};
use answers::{Affected, AffectedOptions, AffectedTest, Verdict};
use changed_paths::changed_paths;
pub use changed_paths::{changed_at, with_former_files};
use code_changes::CodeChanges;
pub use left_out::with_left_out;
use nodes::Node;
use program::Program;
use recognition::Recognition;
use seeds::Seeds;
pub use selection::Selection;
use tree::Listing;
use walk::Walk;

/// What is said of a change whose walk is over budget.
const REACHES_TOO_FAR: &str = "leads to more code than `revgraph.walkMemory` allows to be read";

/// A comparison, and what tests make of it.
pub struct Analysis<'g> {
    pub differences: Differences<'g>,
    pub selection: Selection,
    /// The new and changed functions that no test reaches. `None` if that cannot be told.
    pub untested: Option<Vec<Symbol>>,
}

pub fn affected(old: &Graph, new: &Graph, options: &AffectedOptions) -> Result<Answer<Affected>> {
    // A runner's name for a case starts with its file.
    let why = options.why.as_ref().and_then(|test| test.split("::").next());
    let why = why.map(|path| changed_paths::file_at(path, new)).transpose()?;
    let options = &AffectedOptions { why, ..options.clone() };
    let select = |[old, new]: [&Graph; 2]| {
        let listing = Listing::new(new)?;
        let wide = left_out::widened(old, new, &listing)?;
        let (old, new) = wide.as_ref().map_or((old, new), |(old, new)| (old, new));
        Ok(analyse(old, new, &listing.indexed_by(new), options, false)?.selection)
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

pub fn with_coverage<'g>(old: &'g Graph, new: &'g Graph, paths: &[String]) -> Result<Analysis<'g>> {
    let paths = (!paths.is_empty()).then(|| paths.to_vec());
    let (options, listing) = (AffectedOptions { paths, ..Default::default() }, Listing::new(new)?);
    let Some((wide_old, wide_new)) = left_out::widened(old, new, &listing)? else {
        return analyse(old, new, &listing, &options, true);
    };
    let Analysis { selection, untested, .. } =
        analyse(&wide_old, &wide_new, &listing.indexed_by(&wide_new), &options, true)?;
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
    let (earlier, program) = rayon::join(
        || Ok::<_, crate::base::error::Error>((Differences::new(old, new)?, listing.before(old)?)),
        || Program::new(new, listing, recognition).inspect(|program| _ = program.inventory()),
    );
    let ((differences, old_listing), program) = (earlier?, program?);
    let before = Program::new(old, &old_listing, recognition)?;
    let code =
        CodeChanges { old: &before, new: &program, differences: &differences, counts: &counts };

    let mut seeds = seeding::seeds_of(&code, &changed, options, &settings);
    let edited = if finds_untested { untested::edited_functions(&differences) } else { Vec::new() };
    let (edited, asked): (Vec<_>, Vec<_>) =
        edited.into_iter().filter_map(|symbol| Some((symbol, program.node(symbol)?))).unzip();
    if seeds.all.is_some() {
        (seeds.nodes, seeds.origins) = Default::default();
    }
    let mut found = Findings {
        has_removals: code.removed().chain(code.detached()).next().is_some(),
        ..Default::default()
    };
    let covered = found.add(&program, &program, &mut seeds, &asked, options);
    let untested = covered.map(|covered| {
        let uncovered = edited.into_iter().zip(covered).filter(|&(_, is_covered)| !is_covered);
        uncovered.map(|(symbol, _)| symbol.into()).collect()
    });

    let is_settled = found.tests.len() == program.test_files().count()
        && found.tests.iter().all(|test| test.cases.is_none());
    if seeds.all.is_none() && !is_settled {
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
    Ok(Analysis { differences, selection, untested })
}

/// What the walks in the two revisions have found.
#[derive(Default)]
struct Findings {
    /// Sorted by path.
    tests: Vec<AffectedTest>,
    too_far: usize,
    reached: BTreeSet<String>,
    projects: projects::Reached,
    has_removals: bool,
    /// Where the walk in the old revision can end.
    settled: FxHashSet<Node>,
    ruled_out: Option<(String, Vec<answers::ChainStep>)>,
}

impl Findings {
    /// Walks back from the seeds in `walked`. Returns whether a test reaches each of the `asked`,
    /// if that can be told.
    fn add(
        &mut self,
        program: &Program,
        walked: &Program,
        seeds: &mut Seeds,
        asked: &[Node],
        options: &AffectedOptions,
    ) -> Option<Vec<bool>> {
        if seeds.nodes.is_empty() && asked.is_empty() {
            return Some(Vec::new());
        }
        // A test that reached such a symbol still does, or else has something changed on its way.
        let settled = std::mem::take(&mut self.settled);
        let starts = FxHashSet::from_iter(seeds.nodes.iter().copied());
        let is_settled = |node| {
            let was = (!settled.is_empty()
                && matches!(node, Node::Symbol(..))
                && !starts.contains(&node))
            .then(|| walked.symbol_at(node));
            was.flatten().is_some_and(|(home, symbol)| {
                let Some(module) = program.module(home.path()) else { return false };
                let now = module.file.symbol(symbol.key().as_str());
                now.is_some_and(|it| settled.contains(&module.node(it.index())))
            })
        };
        let Some(walk) = Walk::new(walked, seeds, asked, options, &is_settled) else {
            let first = seeds.origins.iter().find(|origin| !origin.1.is_empty());
            let path = first.map_or("the change".to_owned(), |origin| origin.0.clone());
            seeds.add_everything(&path, REACHES_TOO_FAR);
            return asked.is_empty().then(Vec::new);
        };
        let (tests, too_far) = select::select(&walk, seeds, options);
        self.too_far = self.too_far.max(too_far);
        self.merge(program, tests);
        self.projects.add(&walk, seeds);
        if let Some(path) = options.why.as_ref().filter(|_| self.ruled_out.is_none()) {
            self.ruled_out = Some(why::ruled_out(&walk, seeds, path));
        }
        if walk.is_coarse {
            seeds.reasons.push(format!(
                "the change {REACHES_TOO_FAR}, so a method counts for all who use its class"
            ));
        }
        if self.has_removals
            && std::ptr::eq(program.graph(), walked.graph())
            && options.depth.is_none()
        {
            self.settled = walk.settled();
        }
        self.reached.extend(walk.reached);
        (!walk.is_coarse || asked.is_empty()).then_some(walk.covered)
    }

    /// Adds tests of either revision, as far as they still exist.
    fn merge(&mut self, program: &Program, others: Vec<AffectedTest>) {
        for mut test in others {
            let Some(module) = program.module(&test.path) else { continue };
            let Some(file) = program.tests(module) else { continue };
            let place = self.tests.binary_search_by(|known| known.path.cmp(&test.path));
            let known = place.ok().map(|index| &self.tests[index]);
            let is_selected = |name: &&str| {
                known.into_iter().chain([&test]).any(|test| {
                    test.cases.as_ref().is_none_or(|cases| cases.iter().any(|case| case == name))
                })
            };
            let all = || program.cases(module).map(|case| case.1);
            let mut cases: Vec<_> = all().filter(is_selected).map(str::to_owned).collect();
            let is_whole = program.runs_whole(module) || cases.len() == all().count();
            if !is_whole && cases.is_empty() {
                continue;
            }
            cases.dedup();
            let cases = (!is_whole).then_some(cases);
            match place {
                Ok(index) => self.tests[index].cases = cases,
                Err(index) => {
                    test.cases = cases;
                    test.set_file(file.clone());
                    self.tests.insert(index, test);
                }
            }
        }
    }

    fn into_selection(
        mut self,
        program: &Program,
        settings: &Settings,
        seeds: Seeds,
        changed: &BTreeSet<String>,
        options: &AffectedOptions,
    ) -> Result<Selection> {
        let mut unreached = Vec::new();
        match &seeds.all {
            Some(cause) => (self.tests, self.too_far) = (select::everything(program, cause), 0),
            None => {
                let documents = select::documents(program, &seeds, changed);
                let told = documents.iter().filter_map(|test| test.because.last());
                self.reached.extend(told.map(|step| step.path.clone()));
                self.tests.extend(documents);
                unreached.extend(changed.difference(&self.reached).cloned());
            }
        }
        let why = options.why.as_ref().map(|path| {
            let (reason, because) = match why::no_test(program, path) {
                Some(reason) => (reason, Vec::new()),
                None => self.ruled_out.unwrap_or((
                    "nothing has changed that a test can run or read".into(),
                    Vec::new(),
                )),
            };
            Verdict {
                path: path.clone(),
                selected: false,
                cases: None,
                reason: Some(reason),
                because,
            }
        });
        let projects = self.projects.into_answers(program, &seeds, &self.tests);
        let mut selection = Selection::new(program, settings, seeds, self.tests, self.too_far);
        selection.describe(unreached, projects, why);
        Ok(selection)
    }
}
