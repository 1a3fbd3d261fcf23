//! The edges at one symbol, which both forms of the graph give.

use super::SymbolRef;
use crate::base::error::Result;
use crate::link::{Confidence, EdgeKind};

/// The resolved edges at a symbol, those of implicit interfaces included. Guesses have no target,
/// so they are not among them.
pub trait Edges: Sync {
    fn incoming_where<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>>;

    /// Those that are written in one file come in the order of its source.
    fn outgoing_where<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>>;

    fn incoming<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
        self.incoming_where(symbol, |_| true)
    }
}

/// An edge seen from one of its ends.
#[derive(Clone, Copy)]
pub struct Edge<'g> {
    pub kind: EdgeKind,
    /// The symbol at the far end.
    pub other: SymbolRef<'g>,
    /// The file that holds the site.
    pub path: &'g str,
    pub line: u32,
    /// The name as it is written at the site.
    pub name: &'g str,
    pub confidence: Confidence,
}

impl<'g> Edge<'g> {
    /// An edge that no site spells, and that stands at the declaration of its far end.
    pub(super) fn at_declaration(kind: EdgeKind, declared: SymbolRef<'g>) -> Self {
        let (path, line, name) = (declared.path(), declared.outline().line, declared.name());
        Self { kind, other: declared, path, line, name, confidence: Confidence::Exact }
    }
}

/// One edge that a walk took.
#[derive(Clone, Copy)]
pub struct Step<'g> {
    pub edge: Edge<'g>,
    /// The symbol that the walk came from.
    pub previous: SymbolRef<'g>,
    /// What the site names, if that is not `previous` but a method that it overrides, or its class.
    pub through: Option<SymbolRef<'g>>,
    pub depth: usize,
}

impl<'g> Step<'g> {
    pub fn new(previous: SymbolRef<'g>, edge: Edge<'g>) -> Self {
        Self { edge, previous, through: None, depth: 1 }
    }
}
