//! Where a symbol's tokens stand outside its main declaration.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::extract::lowering::Lowering;
use crate::facts::{DeclKind, DetachedPart, PartKind};

impl Lowering<'_> {
    /// By the index of the symbol's declaration.
    pub(super) fn detached_parts(&self) -> FxHashMap<usize, Vec<DetachedPart>> {
        let mut parts = FxHashMap::<usize, Vec<_>>::default();
        let mut add = |symbol: usize, kind, bytes: Range<u32>| {
            let [first, last] =
                [bytes.start, bytes.end.saturating_sub(1)].map(|at| self.tree.position(at).0);
            if !bytes.is_empty() {
                parts.entry(symbol).or_default().push(DetachedPart { kind, lines: first..=last });
            }
        };
        for (index, (decl, draft)) in self.decls.iter().zip(&self.drafts).enumerate() {
            let block = decl.parent.index();
            if let Some(symbol) = draft.stands_for {
                // An overloaded function is usually documented above its first signature.
                let doc = Some(self.doc_of(index)).filter(|doc| !doc.is_empty());
                let start = doc.map_or(draft.extent.start, |doc| doc.start.min(draft.extent.start));
                add(symbol.index(), PartKind::Declaration, start..draft.extent.end);
            } else if decl.is_symbol()
                && self.decls[block].kind == DeclKind::Impl
                && !self.drafts[block].signature_sinks.is_empty()
            {
                let header = &self.drafts[block];
                add(index, PartKind::Header, header.extent.start..header.signature.end);
            }
        }
        parts
    }
}
