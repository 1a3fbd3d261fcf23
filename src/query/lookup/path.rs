//! `path`: a shortest chain from one symbol to another.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::base::error::Result;
use crate::graph::{Edge, Graph, SymbolRef, dispatch};
use crate::link::{Confidence, EdgeKind};
use crate::query::{Answer, Symbol};

/// How one symbol leads to another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Route {
    /// Whether there is a way without guesses.
    pub found: bool,
    /// From the start to the goal, both included.
    pub steps: Vec<RouteStep>,
}

/// One symbol on the way, and the site that leads to it from the one before.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RouteStep {
    /// Where this step arrives.
    pub symbol: Symbol,
    /// `None` at the start. `overrides` is a step from a method to one that may run in its place.
    pub kind: Option<EdgeKind>,
    /// The file of the site.
    pub path: String,
    /// The line of the site.
    pub line: u32,
    /// What the step rests on.
    pub confidence: Confidence,
}

/// The edges that a search follows, and the symbols that it may pass through.
type Attempt = (fn(&Edge) -> bool, fn(SymbolRef) -> bool);

pub fn path(graph: &Graph, from: &str, to: &str) -> Result<Answer<Route>> {
    let [starts, goals] = [from, to].map(|spec| -> Result<Vec<_>> {
        let mut symbols = Vec::new();
        for symbol in graph.find(spec)? {
            symbols.extend(if symbol.kind().is_callable() {
                vec![symbol]
            } else {
                graph.with_members(symbol)?
            });
        }
        Ok(symbols)
    });
    let (starts, goals) = (starts?, FxHashSet::from_iter(goals?));
    // A chain of calls says more than a shorter one through a test, a value or a type.
    let attempts: [Attempt; _] = [
        (dispatch::runs, |symbol| !symbol.is_test_code()),
        (dispatch::runs, |_| true),
        (|_| true, |_| true),
    ];
    let mut steps = None;
    for (is_followed, is_open) in attempts {
        let is_open = |symbol| is_open(symbol) || goals.contains(&symbol);
        steps = search(graph, &starts, &goals, is_followed, is_open)?;
        if steps.is_some() {
            break;
        }
    }
    Ok(Answer::of(graph, Route { found: steps.is_some(), steps: steps.unwrap_or_default() }))
}

fn search<'g>(
    graph: &'g Graph,
    starts: &[SymbolRef<'g>],
    goals: &FxHashSet<SymbolRef<'g>>,
    is_followed: fn(&Edge) -> bool,
    is_open: impl Fn(SymbolRef<'g>) -> bool,
) -> Result<Option<Vec<RouteStep>>> {
    let mut came_from: FxHashMap<SymbolRef, Option<(SymbolRef, Edge)>> =
        starts.iter().map(|&start| (start, None)).collect();
    let mut queue: VecDeque<_> = starts.iter().copied().collect();
    while let Some(current) = queue.pop_front() {
        if goals.contains(&current) {
            let chain = std::iter::successors(Some(current), |symbol| {
                came_from[symbol].map(|(previous, _)| previous)
            });
            let mut steps: Vec<_> = chain
                .map(|symbol| step(symbol, came_from[&symbol].map(|(_, edge)| edge)))
                .collect();
            steps.reverse();
            return Ok(Some(steps));
        }
        for edge in dispatch::onward(graph, current, is_followed)?
            .into_iter()
            .filter(|edge| is_open(edge.other))
        {
            came_from.entry(edge.other).or_insert_with(|| {
                queue.push_back(edge.other);
                Some((current, edge))
            });
        }
    }
    Ok(None)
}

fn step(symbol: SymbolRef, edge: Option<Edge>) -> RouteStep {
    let (path, line, confidence) = edge
        .map_or((symbol.path(), symbol.outline().line, Confidence::Exact), |edge| {
            (edge.path, edge.line, edge.confidence)
        });
    RouteStep {
        symbol: symbol.into(),
        kind: edge.map(|edge| edge.kind),
        path: path.to_owned(),
        line,
        confidence,
    }
}
