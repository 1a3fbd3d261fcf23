//! The edges that leave a symbol, as a reader follows them.

use rustc_hash::FxHashMap;

use super::answers::FlowStep;
use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edge, Edges, SymbolRef, dispatch};
use crate::link::{Confidence, EdgeKind};

/// A method with more overrides is a convention, and says nothing of which of them runs.
pub const MAX_OVERRIDES: usize = 12;

/// The first site at which one symbol uses another.
#[derive(Clone, Copy)]
pub struct Successor<T> {
    pub to: T,
    pub kind: EdgeKind,
    pub line: u32,
    pub confidence: Confidence,
    /// Control passes along it, now or later.
    pub runs: bool,
}

impl<T> Successor<T> {
    /// From a method to one that may run in its place.
    pub fn in_place_of(method: SymbolRef, to: T) -> Self {
        let (line, confidence) = (method.outline().line, Confidence::Inferred);
        Self { to, kind: EdgeKind::Overrides, line, confidence, runs: true }
    }

    pub fn towards<U>(self, to: U) -> Successor<U> {
        let Self { kind, line, confidence, runs, .. } = self;
        Successor { to, kind, line, confidence, runs }
    }
}

impl Successor<SymbolRef<'_>> {
    pub fn step(self, from: SymbolRef, depth: usize) -> FlowStep {
        let Self { to, kind, line, confidence, .. } = self;
        FlowStep {
            symbol: to.into(),
            depth,
            via: from.id(),
            kind,
            line,
            confidence,
            folded: Vec::new(),
        }
    }
}

/// Without overrides, so that a lazy graph reads only the symbol's own links.
pub fn successors<'g>(
    graph: &'g impl Edges,
    symbol: SymbolRef<'g>,
) -> Result<Vec<Successor<SymbolRef<'g>>>> {
    let mut edges = graph.outgoing_where(symbol, dispatch::is_in_code)?;
    edges.retain(|edge| {
        edge.kind != EdgeKind::References
            || !matches!(
                edge.other.kind(),
                SymbolKind::Field | SymbolKind::File | SymbolKind::Module
            )
    });
    if symbol.outline().lines_below > 0 {
        edges.extend(dispatch::held(symbol));
    }
    let (mut found, mut places) = (Vec::<Successor<_>>::new(), FxHashMap::default());
    for edge in edges {
        let Edge { other, kind, line, confidence, .. } = edge;
        let to = if kind == EdgeKind::Calls { entered(other) } else { other };
        let next = Successor { to, kind, line, confidence, runs: is_step(symbol, &edge) };
        let place = *places.entry(to).or_insert(found.len());
        match found.get_mut(place) {
            None => found.push(next),
            Some(first) if first.kind == EdgeKind::References && kind != first.kind => {
                *first = next
            }
            Some(_) => {}
        }
    }
    found.retain(|next| next.to != symbol);
    found.sort_by_key(|next| next.line);
    Ok(found)
}

/// Where a flow goes on from a call. A class stands for the first of its constructors.
pub fn entered(callee: SymbolRef) -> SymbolRef {
    let constructor = callee.kind().is_type().then(|| dispatch::constructors(callee).next());
    constructor.flatten().unwrap_or(callee)
}

/// To a reader a decorator has run before, and a property is a field.
fn is_step(from: SymbolRef, edge: &Edge) -> bool {
    let is_decorator = edge.line < from.outline().line && from.kind().is_callable();
    let is_property = edge.kind == EdgeKind::References
        && edge.other.has(DeclFlags::PROPERTY | DeclFlags::SETTER);
    dispatch::runs(edge) && !is_decorator && !is_property
}

/// About how many lines of code it has.
pub fn code_lines(symbol: SymbolRef) -> usize {
    let outline = symbol.outline();
    // A docstring lies among the lines of the body, with some 50 bytes on each.
    let doc = if outline.doc.start > outline.signature.start { outline.doc.len() / 50 } else { 0 };
    (outline.lines_below as usize).saturating_sub(doc) + 1
}
