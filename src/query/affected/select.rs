//! From a walk to the selected tests of one revision, each with its chain.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::answers::{AffectedOptions, AffectedTest, ChainStep};
use super::module::Module;
use super::network::{self, Edge, Why};
use super::nodes::{Aspect, Node};
use super::program::Program;
use super::seeds::{Cause, Seeds};
use super::walk::Walk;
use crate::runners::TestFile;

/// The selected tests, sorted by path, and how many more are further away than the depth allows.
pub fn select(walk: &Walk, seeds: &Seeds, options: &AffectedOptions) -> (Vec<AffectedTest>, usize) {
    let (slice, program, depth) = (&walk.slice, walk.slice.program, options.depth);
    let outcome = walk.network.reach(slice.tests(), &walk.changes);
    let distance = |node| slice.number(node).and_then(|number| outcome.distance(number));
    let is_near =
        |node| distance(node).is_some_and(|it| depth.is_none_or(|most| it as usize <= most));
    let files = slice.nodes().filter(|it| matches!(it.1, Node::Aspect(_, Aspect::Suite)));
    let reaching = files.filter(|it| distance(it.1).is_some());
    let (mut near, far): (Vec<_>, Vec<_>) = reaching.partition(|it| is_near(it.1));
    near.sort_unstable_by_key(|it| it.1.module());
    let describe = |&(number, node): &(network::Node, Node)| {
        let module = program.module_at(node)?;
        let cases = || program.cases(module);
        let mut near: Vec<_> =
            cases().filter(|it| is_near(it.0)).map(|it| it.1.to_owned()).collect();
        let is_whole = program.runs_whole(module) || near.len() == cases().count();
        if !is_whole && near.is_empty() {
            // One case has the class and another the name of its method.
            return None;
        }
        near.dedup();
        let edges = match options.why.as_deref() == Some(module.path()) {
            true => walk.network.derivation(number, &walk.changes),
            false => outcome.chain(number),
        };
        let because = chain(walk, &edges, seeds, number);
        Some(AffectedTest::new(
            module.path(),
            program.tests(module)?,
            (!is_whole).then_some(near),
            because,
        ))
    };
    (near.par_iter().filter_map(describe).collect(), far.len())
}

pub fn everything(program: &Program, cause: &Cause) -> Vec<AffectedTest> {
    let code = program.test_files().map(|(module, file)| (module.path(), file));
    let documents = program.inventory().documents.iter().map(|(path, file)| (path.as_str(), file));
    let describe = |(path, file): (&str, &TestFile)| {
        let mut because = vec![ChainStep::of_file(path, "")];
        finish(&mut because, cause);
        AffectedTest::new(path, file, None, because)
    };
    code.chain(documents).map(describe).collect()
}

/// The examples in a document may use any code of its project's language.
pub fn documents(
    program: &Program,
    seeds: &Seeds,
    changed: &BTreeSet<String>,
) -> Vec<AffectedTest> {
    let select = |(path, file): &(String, TestFile)| {
        let is_usable = |module: &&Module| {
            let own = program.conventions(module.family).whole(module.code()).runner();
            program.tests(module).is_none() && file.runner().is_akin_to(own)
        };
        let because = if changed.contains(path) {
            vec![ChainStep::of_file(path, "changed")]
        } else {
            let code = seeds.nodes.iter().filter(|node| !matches!(node, Node::Doc(..)));
            let used = code.filter_map(|&node| program.module_at(node)).find(is_usable)?;
            vec![
                ChainStep::of_file(path, "may use"),
                ChainStep::of_file(used.path(), "is affected"),
            ]
        };
        Some(AffectedTest::new(path, file, None, because))
    };
    program.inventory().documents.iter().filter_map(select).collect()
}

/// A node as a step of a chain. A name is none.
pub fn step(program: &Program, node: Node) -> Option<ChainStep> {
    let (module, symbol) = (program.module_at(node)?, program.symbol_at(node).map(|it| it.1));
    let line = match node {
        Node::Statement(_, index) => *module.statements().get(index as usize)?.lines.start(),
        Node::Open(..) | Node::Linked(..) => return None,
        _ => symbol.map_or(1, |symbol| symbol.outline().line),
    };
    let name = symbol.filter(|symbol| !symbol.is_file()).map(|it| it.qualified_name().to_owned());
    Some(ChainStep { line, name, ..ChainStep::of_file(module.path(), "") })
}

/// From a node to a change that it reaches.
pub fn chain(walk: &Walk, edges: &[Edge], seeds: &Seeds, start: network::Node) -> Vec<ChainStep> {
    let slice = &walk.slice;
    let mut steps = Vec::from_iter(step(slice.program, slice.node(start)));
    for edge in edges {
        let Some(last) = steps.last_mut() else { break };
        if last.relation.is_empty() && edge.why != Why::Same {
            last.relation = words(edge.why).to_owned();
            last.line = if edge.line == 0 { last.line } else { edge.line };
        }
        match step(slice.program, slice.node(edge.to)) {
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
    let end = slice.node(edges.last().map_or(start, |edge| edge.to));
    let Some(cause) = seeds.causes.get(&end) else { return steps };
    let mut relation = Why::RunsOnImport;
    for &(node, line) in &cause.way {
        if let Some((next, last)) = step(slice.program, node).zip(steps.last_mut()) {
            last.relation = words(std::mem::replace(&mut relation, Why::Calls)).to_owned();
            steps.push(ChainStep { line: if line == 0 { next.line } else { line }, ..next });
        }
    }
    finish(&mut steps, cause);
    steps
}

fn finish(steps: &mut Vec<ChainStep>, cause: &Cause) {
    let Some(last) = steps.last_mut() else { return };
    match cause.path.as_ref().filter(|&path| *path != last.path) {
        Some(path) => {
            last.relation = "depends on".to_owned();
            steps.push(ChainStep::of_file(path, &cause.words));
        }
        None => last.relation.clone_from(&cause.words),
    }
}

fn words(why: Why) -> &'static str {
    match why {
        Why::Calls => "calls",
        Why::Uses => "uses",
        Why::Imports => "loads",
        Why::RunsOnImport => "runs on import",
        Why::MayUse => "may use",
        Why::Names => "names",
        Why::Holds => "brings along",
        Why::HandsOver => "lets a dependency call",
        Why::IsPartOf => "is part of",
        Why::IsSetBy => "is filled on import by",
        Why::IsSetUpBy => "is set up by",
        Why::Ran => "ran",
        Why::Same => "exports",
    }
}
