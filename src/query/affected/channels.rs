//! The edges that cross a process or follow a name in a string.

use super::network::{Edge, Why};
use super::program::{Aspect, Program};
use crate::base::error::Result;
use crate::graph::{self, Edges, Graph, Joined, SymbolRef, dispatch};
use crate::lang::testing::Ecosystem;
use crate::link::{Confidence, EdgeKind};

/// A contract is no code that a test runs, so what reaches one goes on to its implementations.
pub fn joined<'g>(graph: &'g Graph) -> Result<Vec<Joined<'g>>> {
    let is_code = |symbol: SymbolRef| Ecosystem::index_of(symbol.file.language).is_some();
    let mut all = Vec::new();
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

pub fn add_edges(program: &Program, edges: &mut Vec<Edge>) {
    for &Joined { from, edge, .. } in &program.joined {
        let from = if edge.kind == EdgeKind::Imports { loader(from, edge.line) } else { from };
        let (Some(sender), Some(home)) = (program.node(from), program.module(edge.other.path()))
        else {
            continue;
        };
        let (to, why) = match (edge.kind, edge.confidence) {
            _ if dispatch::is_hyperlink(from, edge.kind, edge.other) => continue,
            (EdgeKind::Imports, _) => (home.aspect(Aspect::Whole), Why::Imports),
            (EdgeKind::Requests, Confidence::Guess) if !from.is_test_code() => {
                // What the product sends to an address that it computes mostly goes to other servers.
                (home.node(edge.other.index()), Why::Unseen)
            }
            // A test that hands the product the name of its own file names that itself.
            (_, Confidence::Guess) if edge.other.is_test_code() && !from.is_test_code() => continue,
            (_, Confidence::Guess) => (home.node(edge.other.index()), Why::MayUse),
            (EdgeKind::References, _) => (home.node(edge.other.index()), Why::Uses),
            _ => (home.node(edge.other.index()), Why::Calls),
        };
        edges.push(Edge::new(sender, to, why).at(edge.line));
    }
}

/// An import starts at its file, but one inside a function runs only when that does.
fn loader(file: SymbolRef<'_>, line: u32) -> SymbolRef<'_> {
    let is_around = |symbol: &SymbolRef| {
        symbol.kind().is_callable() && symbol.outline().lines().contains(&line)
    };
    file.file.symbols().filter(is_around).last().unwrap_or(file)
}
