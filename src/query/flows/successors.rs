//! The edges that leave a symbol, as a reader follows them.

use rustc_hash::FxHashMap;

use super::answers::FlowStep;
use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Graph, SymbolRef};
use crate::link::{Confidence, EdgeKind};

/// A method with more overrides is a convention, and says nothing of which of them runs.
pub const MAX_OVERRIDES: usize = 12;

/// The first site at which one symbol uses another.
#[derive(Clone, Copy)]
pub struct Hop<T> {
    pub to: T,
    pub kind: EdgeKind,
    pub line: u32,
    pub confidence: Confidence,
    /// Control passes along it, now or later.
    pub runs: bool,
}

impl<T> Hop<T> {
    /// From a method to one that may run in its place.
    pub fn dispatch(method: SymbolRef, to: T) -> Self {
        let (line, confidence) = (method.outline().line, Confidence::Inferred);
        Self { to, kind: EdgeKind::Overrides, line, confidence, runs: true }
    }

    pub fn towards<U>(self, to: U) -> Hop<U> {
        let Self { kind, line, confidence, runs, .. } = self;
        Hop { to, kind, line, confidence, runs }
    }
}

impl Hop<SymbolRef<'_>> {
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

/// Without guesses and without dispatch, so that only the symbol's own links are read.
pub fn hops<'g>(graph: &'g Graph, symbol: SymbolRef<'g>) -> Result<Vec<Hop<SymbolRef<'g>>>> {
    let (mut hops, mut places) = (Vec::<Hop<_>>::new(), FxHashMap::default());
    let mut add = |to: SymbolRef<'g>, kind, line, confidence| {
        // A decorator has run before, and a property is read like a field.
        let is_decorator = line < symbol.outline().line && symbol.kind().is_callable();
        let is_function =
            to.kind().is_callable() && !to.has(DeclFlags::PROPERTY | DeclFlags::SETTER);
        let runs = !is_decorator && (kind != EdgeKind::References || is_function);
        let hop = Hop { to, kind, line, confidence, runs };
        let place = *places.entry(to).or_insert(hops.len());
        match hops.get_mut(place) {
            None => hops.push(hop),
            Some(first) if first.kind == EdgeKind::References && kind != first.kind => *first = hop,
            Some(_) => {}
        }
    };
    let links = graph.links(symbol.file)?;
    for link in links.end_of(symbol, symbol.path()).into_iter().flat_map(|end| links.leaving(end)) {
        use EdgeKind::{Extends, Implements, Imports, Overrides};
        if let Some(confidence) = link.outcome.confidence().filter(|_| link.outcome.is_resolved())
            && !matches!(link.kind, Imports | Extends | Implements | Overrides)
            && let Some(to) = graph.symbol_at(symbol.file, link.to)?
            && (link.kind != EdgeKind::References
                || !matches!(to.kind(), SymbolKind::Field | SymbolKind::File | SymbolKind::Module))
        {
            add(
                if link.kind == EdgeKind::Calls { what_runs(to) } else { to },
                link.kind,
                link.line,
                confidence,
            );
        }
    }
    if !is_scope(symbol) && symbol.outline().lines_below > 0 {
        // What a function or an object literal holds, it hands out.
        for inner in members(symbol).filter(|inner| inner.kind().is_callable()) {
            add(inner, EdgeKind::References, inner.outline().line, Confidence::Exact);
        }
    }
    hops.retain(|hop| hop.to != symbol);
    hops.sort_by_key(|hop| hop.line);
    Ok(hops)
}

/// Whether it only gathers its members, and runs none of them.
pub fn is_scope(symbol: SymbolRef) -> bool {
    symbol.kind().is_type() || matches!(symbol.kind(), SymbolKind::File | SymbolKind::Module)
}

/// The children that stand in its text, found without reading on to the end of the file.
pub fn members(symbol: SymbolRef<'_>) -> impl Iterator<Item = SymbolRef<'_>> {
    let (last, following) = (*symbol.outline().lines().end(), symbol.index() as usize + 1);
    let inside = (following..).map_while(move |index| symbol.file.symbol_by_index(index));
    inside
        .take_while(move |inner| inner.outline().line <= last)
        .filter(move |inner| inner.parent() == symbol)
}

/// Calling a class runs its constructor.
pub fn what_runs(callee: SymbolRef) -> SymbolRef {
    let is_constructor = |member: &SymbolRef| member.has(DeclFlags::CONSTRUCTOR);
    callee
        .kind()
        .is_type()
        .then(|| members(callee).find(is_constructor))
        .flatten()
        .unwrap_or(callee)
}

/// About how many lines of code it has.
pub fn code_lines(symbol: SymbolRef) -> usize {
    let outline = symbol.outline();
    // A docstring lies among the lines of the body, with some 50 bytes on each.
    let doc = if outline.doc.start > outline.signature.start { outline.doc.len() / 50 } else { 0 };
    (outline.lines_below as usize).saturating_sub(doc) + 1
}
