//! What the walks in the two revisions have found, and the selection that is made of it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::answers::{self, AffectedOptions, AffectedTest, Verdict};
use super::nodes::Node;
use super::program::Program;
use super::recorded::{Judge, Known, Placed};
use super::seeds::Seeds;
use super::selection::Selection;
use super::walk::Walk;
use super::{projects, select, why};
use crate::base::error::Result;
use crate::snapshot::Settings;

/// What is said of a change whose walk is over budget.
const REACHES_TOO_FAR: &str = "leads to more code than `revgraph.walkMemory` allows to be read";

pub struct Findings<'k> {
    known: &'k Known,
    /// Sorted by path.
    tests: Vec<AffectedTest>,
    /// Those whose recordings show that they have read a changed file.
    pub readers: Vec<AffectedTest>,
    too_far: usize,
    reached: BTreeSet<String>,
    projects: projects::Reached,
    has_removals: bool,
    /// Where the walk in the old revision can end.
    settled: FxHashSet<Node>,
    ruled_out: Option<(String, Vec<answers::ChainStep>)>,
}

impl<'k> Findings<'k> {
    pub fn new(known: &'k Known, has_removals: bool) -> Self {
        let (tests, readers, too_far, reached, projects, settled, ruled_out) = Default::default();
        Self { known, tests, readers, too_far, reached, projects, has_removals, settled, ruled_out }
    }

    pub fn has_all_tests(&self, program: &Program) -> bool {
        self.tests.len() == program.test_files().count()
            && self.tests.iter().all(|test| test.cases.is_none())
    }

    /// Walks back from the seeds in `walked`. Returns whether a test reaches each of the `asked`,
    /// if that can be told.
    pub fn add(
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
        let before = Placed::new(walked, &self.known.before);
        let after = Placed::new(walked, &self.known.after).filter(|_| !asked.is_empty());
        let recorded: Vec<_> = before.iter().chain(&after).collect();
        let Some(walk) = Walk::new(walked, seeds, asked, options, &is_settled, &recorded) else {
            let first = seeds.origins.iter().find(|origin| !origin.1.is_empty());
            let path = first.map_or("the change".to_owned(), |origin| origin.0.clone());
            seeds.add_everything(&path, REACHES_TOO_FAR);
            return asked.is_empty().then(Vec::new);
        };
        if walk.is_coarse {
            seeds.reasons.push(format!(
                "the change {REACHES_TOO_FAR}, so a method counts for all who use its class"
            ));
        }
        let (mut tests, too_far) = select::select(&walk, seeds, options);
        // A part of the walk is no basis for leaving a test out.
        let before = before.as_ref().filter(|_| !walk.is_coarse);
        let judge = before.map(|recorded| Judge::new(&walk, seeds, recorded));
        let dismissed = judge.as_ref().and_then(|judge| judge.revise(&mut tests, options));
        self.too_far = self.too_far.max(too_far);
        self.merge(program, tests);
        self.projects.add(&walk, seeds);
        if let Some(path) = options.why.as_ref().filter(|_| self.ruled_out.is_none()) {
            self.ruled_out = Some(dismissed.unwrap_or_else(|| why::ruled_out(&walk, seeds, path)));
        }
        if self.has_removals
            && std::ptr::eq(program.graph(), walked.graph())
            && options.depth.is_none()
            && judge.is_none()
        {
            self.settled = walk.settled();
        }
        let (paths, origins): (Vec<_>, Vec<_>) = walk.origins.iter().cloned().unzip();
        let by_recordings = judge.as_ref().map(|judge| judge.selects_for(&origins));
        let reached = either([Some(walk.covers(&origins, before)), by_recordings]);
        self.reached.extend(paths.into_iter().zip(reached).filter(|it| it.1).map(|it| it.0));
        if asked.is_empty() || walk.is_coarse {
            return asked.is_empty().then(Vec::new);
        }
        // A test that the change touches may now run more, and still runs the first that it meets.
        let now = after.as_ref().map(|recorded| Judge::new(&walk, seeds, recorded).runs(asked));
        let formerly = judge.map(|judge| judge.runs(asked));
        Some(either([Some(walk.covers(&walk.asked, after.as_ref())), now, formerly]))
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

    pub fn into_selection(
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
                let readers = std::mem::take(&mut self.readers);
                let documents = select::documents(program, &seeds, changed);
                let told = readers.iter().chain(&documents).filter_map(|test| test.because.last());
                self.reached.extend(told.map(|step| step.path.clone()));
                self.merge(program, readers);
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
        selection.set_times(&self.known.times);
        Ok(selection)
    }
}

fn either<const N: usize>(verdicts: [Option<Vec<bool>>; N]) -> Vec<bool> {
    let both = |one: Vec<_>, other: Vec<_>| one.iter().zip(other).map(|(a, b)| *a || b).collect();
    verdicts.into_iter().flatten().reduce(both).unwrap_or_default()
}
