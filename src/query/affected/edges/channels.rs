//! The edges that cross a process or follow a name in a string.

use rustc_hash::FxHashMap;

use super::sites::importer;
use crate::base::error::Result;
use crate::graph::{self, Edges, Joined, SymbolRef, dispatch};
use crate::lang::testing::{Ecosystem, files};
use crate::link::{Confidence, EdgeKind};
use crate::query::affected::module::{Module, kept};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node};
use crate::query::affected::program::Program;

pub fn arriving<'p>(program: &'p Program, node: Node) -> &'p [Arrival] {
    all(program).get(&node).map_or(&[], Vec::as_slice)
}

/// By their targets.
pub fn all<'p>(program: &'p Program) -> &'p FxHashMap<Node, Vec<Arrival>> {
    kept(&program.indexes.channels, || {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for joined in program.reading.ok(joined(program)).unwrap_or_default() {
            edge_of(program, joined)
                .into_iter()
                .for_each(|(to, edge)| all.entry(to).or_default().push(edge));
        }
        all
    })
}

/// A contract is no code that a test runs, so what reaches one goes on to its implementations.
fn joined<'g>(program: &Program<'g>) -> Result<Vec<Joined<'g>>> {
    let is_code = |symbol: SymbolRef| Ecosystem::index_of(symbol.file.language).is_some();
    let (graph, mut all) = (program.graph(), Vec::new());
    for joined in graph.all_joined()?.into_iter().filter(|joined| is_code(joined.from)) {
        let (mut pending, mut seen) = (vec![joined.edge], Vec::new());
        while let Some(edge) = pending.pop() {
            if is_code(edge.other) {
                all.push(Joined { edge, ..joined });
            } else if !seen.contains(&edge.other) {
                seen.push(edge.other);
                let next = graph.outgoing_where(edge.other, |kind| kind == EdgeKind::Handles)?;
                pending.extend(next.iter().map(|it| graph::Edge { other: it.other, ..edge }));
            }
        }
    }
    Ok(all)
}

fn edge_of(program: &Program, Joined { from, edge, .. }: Joined) -> Option<(Node, Arrival)> {
    let (sender, to) = (program.module(from.path())?, program.node(edge.other)?);
    let (to, why) = match (edge.kind, edge.confidence) {
        _ if dispatch::is_hyperlink(from, edge.kind, edge.other) => return None,
        (EdgeKind::Imports, _) => {
            let edge = Arrival::new(importer(sender, edge.line, false), Why::Imports).at(edge.line);
            return Some((Node::Aspect(to.module()?, Aspect::Whole), edge));
        }
        // What the product sends to an address that it computes goes to other servers.
        (EdgeKind::Requests, Confidence::Guess)
            if !from.is_test_code() && edge.other.kind() == crate::facts::SymbolKind::Route =>
        {
            return None;
        }
        // A test that hands the product the name of its own file names that itself.
        (_, Confidence::Guess) if edge.other.is_test_code() && !from.is_test_code() => return None,
        (_, Confidence::Guess) => (to, Why::MayUse),
        (EdgeKind::References, _) => (to, Why::Uses),
        _ => (to, Why::Calls),
    };
    let arrival = Arrival::new(sender.owner(from, edge.line), why).at(edge.line);
    let gate = to.module().filter(|&id| id != sender.id).and_then(|id| program.module_by_id(id));
    let gate = gate.filter(|receiver| serves_only_loaders(program, receiver, sender, why));
    Some((to, Arrival { gate: gate.map(Module::root), ..arrival }))
}

/// A server in a file of tests is there for those tests. So is one in the website or an example,
/// for a sender in another project whose address is not known.
fn serves_only_loaders(program: &Program, receiver: &Module, sender: &Module, why: Why) -> bool {
    let project = program.project_around(receiver.path());
    let is_for_show = why == Why::MayUse
        && (files::is_for_show(project) || files::is_website(project))
        && project != program.project_around(sender.path());
    receiver.ecosystem.imports_run_code
        && !receiver.is_template()
        && (is_for_show || program.tests(receiver).is_some_and(|tests| !tests.may_be_empty))
}
