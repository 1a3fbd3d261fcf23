//! What loading a file does, in a language where that runs code.
//!
//! Most top-level code only builds things: it makes an object and names it, or wraps a function.
//! What such code calls runs for every importer. What it merely holds runs only for whoever uses
//! the name, unless the code hands it to a registry on the way.

use rustc_hash::FxHashSet;

use super::network::{Edge, Network, Why};
use super::program::{Module, Program};
use super::seeds::{Cause, Seeds};
use crate::facts::{DeclFlags, OutlineSymbol, SymbolKind};
use crate::graph::SymbolRef;

const WRAPPING: &[&str] = &["wraps(", "update_wrapper("];
const STORING: &[&str] = &[
    "] =",
    ".append(",
    ".add(",
    ".insert(",
    "setattr(",
    "setdefault(",
    "regist",
    "connect(",
    "subscribe",
];

/// Whether calling this class or decorator leaves its result with the caller alone. For a class
/// that also depends on its constructors: see [`hands_itself_on`].
pub fn only_builds(program: &Program, home: &Module, callee: SymbolRef) -> bool {
    if !home.ecosystem.is_duck_typed || home.goes_by_names {
        return false;
    }
    let has = |marks: &[&str]| {
        let source = program.text_from(home, 1);
        let doc = &callee.outline().doc;
        let doc = source.get(doc.start as usize..doc.end as usize).unwrap_or("");
        let count = |text: &str, mark| text.matches(mark).count();
        let text = program.text_of(home, callee.outline());
        marks.iter().any(|&mark| count(text, mark) > count(doc, mark))
    };
    match callee.kind() {
        SymbolKind::Class => true,
        SymbolKind::Function => has(WRAPPING) && !has(STORING),
        _ => false,
    }
}

/// Whether a constructor gives the new object to other code, which may keep it.
pub fn hands_itself_on(constructor: &str) -> bool {
    let mut lines =
        constructor.lines().filter(|line| !line.contains("__init__(") && !line.contains("super("));
    lines.any(|line| {
        ["self", "this"].iter().flat_map(|word| line.match_indices(word)).any(|(offset, word)| {
            let (before, after) = (line[..offset].trim_end(), line[offset + word.len()..].trim());
            let is_passed = before.ends_with(['(', ',', '=', '[', ':']);
            let is_method = after.starts_with('.')
                && STORING.iter().any(|mark| line.contains(mark))
                && !line.trim_start().starts_with(word);
            is_passed && (after.is_empty() || after.starts_with([',', ')', ']', ';']) || is_method)
        })
    })
}

pub fn is_constructor(symbol: &OutlineSymbol) -> bool {
    symbol.flags.contains(DeclFlags::CONSTRUCTOR)
        || matches!(symbol.name(), "__new__" | "__post_init__")
}

/// Marks the files as changed whose loading calls something that changed.
pub fn seed_loaders(program: &Program, network: &Network, seeds: &mut Seeds) {
    let symbol = |node| program.symbol_at(node).map(|found| found.1);
    let runs = |edge: &Edge| match (edge.why, symbol(edge.to)) {
        (Why::Calls, _) => true,
        (Why::Holds, Some(held)) => is_constructor(held) || held.kind == SymbolKind::Field,
        (Why::Uses, Some(base)) if base.kind.is_type() => {
            symbol(edge.from).is_some_and(|heir| heir.kind.is_type())
        }
        (Why::Uses, Some(used)) => {
            !used.kind.is_callable() || used.flags.contains(DeclFlags::PROPERTY)
        }
        _ => false,
    };
    let mut pending: Vec<_> = seeds.nodes.iter().rev().map(|&node| (node, node)).collect();
    let mut seen: FxHashSet<_> = seeds.nodes.iter().copied().collect();
    while let Some((node, change)) = pending.pop() {
        for edge in network.arriving(node) {
            if edge.why == Why::Builds {
                let name = symbol(change).map_or("", OutlineSymbol::qualified_name);
                seeds.add(
                    edge.from,
                    &Cause::own(&format!("runs `{name}` on import, which changed")),
                );
            } else if runs(edge) && seen.insert(edge.from) {
                pending.push((edge.from, change));
            }
        }
    }
}
