//! The files whose loading runs something that changed, where it is known what top-level code does.
//!
//! Only what is called runs. A function that is decorated, stored or returned does not, unless the
//! code that gets it calls what it is given, or calls the result.

use rustc_hash::FxHashSet;

use super::network::Why;
use super::nodes::{Node, Timing};
use super::slice::Slice;
use crate::facts::SymbolKind;

/// How the code that the search has come to leads on to the change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lead {
    /// It runs the change.
    Runs,
    /// Its result runs the change when that is called.
    Returns,
}

/// Each file's own symbol, with the change that loading it runs.
pub fn loaders(slice: &mut Slice, changes: &[Node]) -> Vec<(Node, Node)> {
    let has_known_effects =
        |&it: &Node| slice.program.module_at(it).is_some_and(|module| module.has_known_effects());
    let changes: Vec<_> = changes.iter().copied().filter(has_known_effects).collect();
    search(slice, &changes, true)
}

/// With `takes_guesses`, a method is followed by its name if its class is in use on import.
fn search(slice: &mut Slice, changes: &[Node], takes_guesses: bool) -> Vec<(Node, Node)> {
    let (program, mut found) = (slice.program, Vec::new());
    let kind = |node| program.symbol_at(node).map(|found| found.1.kind());
    let is_variable = |node| kind(node).is_some_and(|it| !it.is_callable() && !it.is_type());
    let calls_arguments =
        |node| program.module_at(node).is_some_and(|it| program.effects(it, node).calls_values);
    let mut pending: Vec<_> = changes.iter().rev().map(|&it| (it, Lead::Runs, it)).collect();
    let (mut seen, mut in_use) = (FxHashSet::default(), rustc_hash::FxHashMap::default());
    while let Some((node, lead, change)) = pending.pop() {
        if kind(node) == Some(SymbolKind::File) || !seen.insert((node, lead)) {
            continue;
        }
        let mut load =
            |node: Node| found.extend(node.module().map(|id| (Node::Symbol(id, 0), change)));
        // What a declaration or a statement holds runs if a function that gets it calls it.
        if lead == Lead::Runs && (node != change || !is_variable(node)) && calls_arguments(node) {
            load(node);
        }
        for edge in slice.arriving(node).to_vec() {
            if edge.timing == Timing::Never {
                continue;
            } else if let Some(gate) =
                edge.gate.filter(|&it| kind(it) != Some(SymbolKind::File) || edge.why == Why::Same)
            {
                let is_made = || takes_guesses && !search(slice, &[gate], false).is_empty();
                if !*in_use.entry(gate).or_insert_with(is_made) {
                    continue;
                }
            }
            let is_call = matches!(edge.timing, Timing::Runs | Timing::Applies);
            let next = match (lead, edge.timing) {
                _ if edge.why == Why::Same => lead,
                (Lead::Runs, Timing::Runs | Timing::Applies) | (Lead::Returns, Timing::Applies) => {
                    Lead::Runs
                }
                (Lead::Runs, Timing::Reads | Timing::Passes) if !edge.is_eager => Lead::Runs,
                (Lead::Returns, Timing::Runs) if is_variable(node) => Lead::Runs,
                _ if program.calls_values(edge.from) && !edge.is_eager => Lead::Runs,
                (Lead::Runs, Timing::Passes) if calls_arguments(edge.from) => {
                    load(edge.from);
                    continue;
                }
                (Lead::Runs, Timing::Reads) => {
                    pending.extend(is_variable(edge.from).then_some((
                        edge.from,
                        Lead::Runs,
                        change,
                    )));
                    continue;
                }
                (Lead::Runs, _) => Lead::Returns,
                // Calling a decorated function calls what its decorator has returned.
                (Lead::Returns, Timing::Runs)
                    if edge.is_eager && kind(edge.from).is_some_and(SymbolKind::is_callable) =>
                {
                    pending.push((edge.from, Lead::Runs, change));
                    continue;
                }
                (Lead::Returns, Timing::Runs) => Lead::Returns,
                (Lead::Returns, _) => continue,
            };
            if next == Lead::Runs && is_call && edge.is_eager {
                load(edge.from);
            } else {
                pending.push((edge.from, next, change));
            }
        }
    }
    found
}
