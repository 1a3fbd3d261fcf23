//! The files whose loading runs something that changed, where it is known what top-level code does.
//!
//! Only what is called runs. A function that is decorated, stored or returned does not, unless the
//! code that gets it calls what it is given, or calls the result.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::network::Why;
use super::nodes::{Arrival, Node, Timing};
use super::program::Program;
use super::slice::Slice;
use crate::facts::SymbolKind;
use crate::link::{EdgeKind, Link, Outcome};

/// How the code that the search has come to leads on to the change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lead {
    /// It runs the change.
    Runs,
    /// Its result runs the change when that is called.
    Returns,
    /// It runs the change when its file is loaded.
    Loads,
}

/// A file whose loading runs a change.
pub struct Loader {
    pub root: Node,
    /// From the code that runs on import to the change, each with the line that leads on.
    pub way: Vec<(Node, u32)>,
}

/// A node, with the place of the one that it leads to.
struct Visit {
    node: Node,
    line: u32,
    lead: Lead,
    next: Option<usize>,
    /// There is something on the way from here to the change that can be called.
    has_code: bool,
}

pub fn loaders(slice: &mut Slice, changes: &[Node]) -> Vec<Loader> {
    let has_known_effects =
        |&it: &Node| slice.program.module_at(it).is_some_and(|module| module.has_known_effects());
    let changes: Vec<_> = changes.iter().copied().filter(has_known_effects).collect();
    search(slice, &changes, true)
}

/// With `takes_guesses`, a method is followed by its name if an instance of its class is made on
/// import. Without, only plain calls count.
fn search(slice: &mut Slice, changes: &[Node], takes_guesses: bool) -> Vec<Loader> {
    let program = slice.program;
    let start = |&node: &Node| Visit {
        node,
        line: 0,
        lead: Lead::Runs,
        next: None,
        has_code: may_hold_code(program, node),
    };
    let mut visits: Vec<_> = changes.iter().map(start).collect();
    let (mut pending, mut found) = (VecDeque::from_iter(0..visits.len()), Vec::new());
    let (mut seen, mut in_use) = (FxHashSet::default(), FxHashMap::default());
    let is_followed = |timing| match takes_guesses {
        true => timing != Timing::Never,
        false => matches!(timing, Timing::Runs | Timing::Applies),
    };
    while let Some(place) = pending.pop_front() {
        let Visit { node, lead, next, has_code, .. } = visits[place];
        let is_file = kind(program, node) == Some(SymbolKind::File);
        // What a declaration or a statement holds runs if a function that gets it calls it.
        let is_called = || {
            takes_guesses
                && lead == Lead::Runs
                && (next.is_some() || !is_variable(program, node))
                && has_code
                && program.module_at(node).is_some_and(|it| program.effects(it, node).calls_values)
        };
        if (is_file && lead != Lead::Loads) || !seen.insert((node, lead, has_code)) {
            continue;
        } else if let Some(id) = node.module().filter(|_| lead == Lead::Loads || is_called()) {
            let way =
                std::iter::successors(Some(&visits[place]), |it| it.next.map(|at| &visits[at]));
            found.push(Loader {
                root: Node::Symbol(id, 0),
                way: way.map(|it| (it.node, it.line)).collect(),
            });
        }
        let edges = if lead == Lead::Loads { Vec::new() } else { slice.arriving(node).to_vec() };
        for edge in edges.iter().filter(|edge| is_followed(edge.timing)) {
            if let Some(gate) = edge.gate {
                let is_made = || takes_guesses && !search(slice, &[gate], false).is_empty();
                if !*in_use.entry(gate).or_insert_with(is_made) {
                    continue;
                }
            }
            if let Some(lead) = lead_of(program, node, lead, edge) {
                pending.push_back(visits.len());
                let has_code = has_code || !edge.is_eager || !is_variable(program, edge.from);
                visits.push(Visit {
                    node: edge.from,
                    line: edge.line,
                    lead,
                    next: Some(place),
                    has_code,
                });
            }
        }
    }
    found
}

/// A variable does only if it names some, or has a function in it.
fn may_hold_code(program: &Program, node: Node) -> bool {
    let Some((module, value)) = program.symbol_at(node).filter(|_| is_variable(program, node))
    else {
        return true;
    };
    let is_code = |link: &Link| match program.end(module, link.to) {
        Some((home, it)) => !is_variable(program, home.node(it.index())),
        None => true,
    };
    let mut named = module.leaving(value).filter(|link| link.kind == EdgeKind::References);
    module.children(value).next().is_some()
        || named.any(|link| link.outcome != Outcome::Text && is_code(link))
}

/// That of the source of an edge, given that of its target.
fn lead_of(program: &Program, target: Node, lead: Lead, edge: &Arrival) -> Option<Lead> {
    let calls = if edge.is_eager { Lead::Loads } else { Lead::Runs };
    let is_function = || kind(program, edge.from).is_some_and(SymbolKind::is_callable);
    Some(match (lead, edge.timing) {
        _ if edge.why == Why::Same => lead,
        (Lead::Runs, Timing::Runs) | (_, Timing::Applies) => calls,
        (Lead::Returns, Timing::Runs) if is_variable(program, target) => calls,
        // Calling a decorated function calls what its decorator has returned.
        (Lead::Returns, Timing::Runs) if edge.is_eager && is_function() => Lead::Runs,
        (Lead::Runs, Timing::Reads) if !edge.is_eager || is_variable(program, edge.from) => {
            Lead::Runs
        }
        (Lead::Runs, Timing::Reads) => return None,
        (Lead::Runs, Timing::Passes) if program.runs_arguments(edge.from, edge.is_eager) => calls,
        (_, Timing::Runs | Timing::Reads | Timing::Holds) if program.calls_values(edge.from) => {
            calls
        }
        (Lead::Runs, _) | (Lead::Returns, Timing::Runs) => Lead::Returns,
        _ => return None,
    })
}

fn kind(program: &Program, node: Node) -> Option<SymbolKind> {
    program.symbol_at(node).map(|found| found.1.kind())
}

fn is_variable(program: &Program, node: Node) -> bool {
    kind(program, node).is_some_and(|kind| !kind.is_callable() && !kind.is_type())
}
