//! From seeds to the selected tests of one revision, each with its chain.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::answers::{AffectedTest, ChainStep};
use super::network::{Edge, Network, Node, Outcome, Why};
use super::program::{Aspect, Module, Program};
use super::seeds::Seeds;
use crate::runners::TestFile;

/// The selected tests, and how many more are further away than `depth`. The files that `known` runs
/// whole are passed over.
pub fn select(
    program: &Program,
    network: &Network,
    seeds: &Seeds,
    depth: Option<usize>,
    known: &[AffectedTest],
) -> (Vec<AffectedTest>, usize) {
    let suites =
        || program.test_files().filter(|(module, _)| selection_of(known, module) != Some(None));
    let units = || {
        suites().flat_map(|(module, _)| {
            let cases = module.cases().filter(|_| !module.runs_whole());
            cases.map(|case| case.0).chain([module.aspect(Aspect::Suite)])
        })
    };
    let uncovered = || -> Vec<_> {
        let files = program.test_files().map(|(module, _)| module.aspect(Aspect::Suite));
        let changes = seeds.nodes.iter().zip(network.covers(files, &seeds.nodes));
        changes.filter(|(_, is_covered)| !is_covered).map(|(&node, _)| node).collect()
    };
    let (seen, uncovered) = rayon::join(
        || network.reach(units(), &seeds.nodes, false),
        || network.has_unseen().then(uncovered).filter(|nodes| !nodes.is_empty()),
    );
    let unseen = uncovered.map(|changes| {
        network.reach(units().filter(|&unit| seen.distance(unit).is_none()), &changes, true)
    });
    let outcome_of =
        |node| [&seen].into_iter().chain(&unseen).find(|outcome| outcome.distance(node).is_some());
    let is_near = |node| {
        let distance = outcome_of(node).and_then(|outcome| outcome.distance(node));
        distance.is_some_and(|distance| depth.is_none_or(|depth| distance as usize <= depth))
    };
    let reaching =
        suites().filter(|(module, _)| outcome_of(module.aspect(Aspect::Suite)).is_some());
    let (near, far): (Vec<_>, Vec<_>) =
        reaching.partition(|(module, _)| is_near(module.aspect(Aspect::Suite)));
    let describe = |&(module, file): &(&Module, &TestFile)| {
        let mut cases: Vec<_> =
            module.cases().filter(|case| is_near(case.0)).map(|case| case.1.to_owned()).collect();
        // If no case reaches a change by itself, they do so together, through what they share.
        let is_whole =
            module.runs_whole() || cases.is_empty() || cases.len() == module.cases().count();
        cases.dedup();
        let outcome = outcome_of(module.aspect(Aspect::Suite)).unwrap_or(&seen);
        let because = chain(program, outcome, seeds, module);
        AffectedTest::new(module.path(), file, (!is_whole).then_some(cases), because)
    };
    (near.par_iter().map(describe).collect(), far.len())
}

/// The examples in a document may use any code of its project's language.
pub fn documents(
    program: &Program,
    seeds: &Seeds,
    changed: &BTreeSet<String>,
) -> Vec<AffectedTest> {
    let select = |(path, file): &(String, TestFile)| {
        let is_usable = |module: &&Module| {
            let akin = program.conventions(module).map(|own| own.whole(module.code()).runner());
            module.tests.is_none() && akin.is_some_and(|runner| file.runner().is_akin_to(runner))
        };
        let step = |path: &str, relation: &str| ChainStep {
            path: path.to_owned(),
            line: 1,
            name: None,
            relation: relation.to_owned(),
        };
        let because = if changed.contains(path) {
            vec![step(path, "changed")]
        } else {
            let used =
                seeds.nodes.iter().filter_map(|&node| program.module_at(node)).find(is_usable)?;
            vec![step(path, "may use"), step(used.path(), "is affected")]
        };
        Some(AffectedTest::new(path, file, None, because))
    };
    program.documents.iter().filter_map(select).collect()
}

/// Whether the selection has every test that may reach one of these nodes.
pub fn has_all_reaching(
    program: &Program,
    network: &Network,
    nodes: &[Node],
    selected: &[AffectedTest],
) -> bool {
    let mut left_out = Vec::new();
    for (module, _) in program.test_files() {
        match selection_of(selected, module) {
            None => left_out.push(module.aspect(Aspect::Suite)),
            Some(None) => {}
            Some(Some(cases)) => left_out.extend(
                module
                    .cases()
                    .filter(|case| !cases.iter().any(|name| name == case.1))
                    .map(|case| case.0),
            ),
        }
    }
    let outcome = network.reach(left_out.iter().copied(), nodes, true);
    left_out.iter().all(|&test| outcome.distance(test).is_none())
}

/// The cases of a file that is among the tests, or `Some(None)` if it runs whole.
fn selection_of<'t>(tests: &'t [AffectedTest], module: &Module) -> Option<Option<&'t [String]>> {
    let place = tests.binary_search_by(|test| test.path.as_str().cmp(module.path()));
    place.ok().map(|index| tests[index].cases.as_deref())
}

fn chain(program: &Program, outcome: &Outcome, seeds: &Seeds, test: &Module) -> Vec<ChainStep> {
    let start = test.aspect(Aspect::Suite);
    let edges = outcome.chain(start);
    let step = |node: Node| {
        let (path, symbol) =
            (program.module_at(node)?.path(), program.symbol_at(node).map(|found| found.1));
        let name = symbol.map(|symbol| symbol.qualified_name()).filter(|name| !name.is_empty());
        Some(ChainStep {
            path: path.to_owned(),
            line: symbol.map_or(1, |symbol| symbol.line),
            name: name.map(str::to_owned),
            relation: String::new(),
        })
    };
    let mut steps = Vec::from_iter(step(start));
    for &Edge { to, line, why, .. } in &edges {
        let Some(last) = steps.last_mut() else { break };
        if last.relation.is_empty() && why != Why::Same {
            last.relation = words(why).to_owned();
            last.line = if line == 0 { last.line } else { line };
        }
        match step(to) {
            Some(next) if last.relation.is_empty() && last.path == next.path => *last = next,
            Some(next) => {
                if last.relation.is_empty() {
                    last.relation = words(Why::Same).to_owned();
                }
                steps.push(next);
            }
            None => {}
        }
    }
    if let (Some(cause), Some(last)) =
        (seeds.causes.get(&edges.last().map_or(start, |edge| edge.to)), steps.last_mut())
    {
        match cause.path.as_ref().filter(|&path| *path != last.path) {
            Some(path) => {
                last.relation = "depends on".to_owned();
                steps.push(ChainStep {
                    path: path.clone(),
                    line: 1,
                    name: None,
                    relation: cause.words.clone(),
                });
            }
            None => last.relation.clone_from(&cause.words),
        }
    }
    steps
}

fn words(why: Why) -> &'static str {
    match why {
        Why::Calls => "calls",
        Why::Uses => "uses",
        Why::Imports => "loads",
        Why::RunsOnImport | Why::Builds => "runs on import",
        Why::MayUse | Why::Unseen => "may use",
        Why::Names => "names",
        Why::Holds => "brings along",
        Why::IsPartOf => "is part of",
        Why::IsSetUpBy => "is set up by",
        Why::Same => "exports",
    }
}
