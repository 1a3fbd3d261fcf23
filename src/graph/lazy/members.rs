//! The members of a symbol, wherever they are declared.

use crate::base::error::Result;
use crate::graph::{Edges, Graph, SymbolRef};

impl Graph<'_> {
    /// A symbol with everything inside it, and the methods that other places declare for it.
    pub fn with_members<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
        let mut members: Vec<_> = [symbol].into_iter().chain(symbol.descendants()).collect();
        members.extend(self.detached_members(symbol)?);
        Ok(members)
    }

    /// The members of a type that stand outside it, in `impl` blocks or with a receiver clause.
    pub fn detached_members<'g>(&'g self, owner: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
        let mut members = Vec::new();
        if !owner.kind().is_type() || !owner.file.language.has_detached_members() {
            return Ok(members);
        }
        let mut files: Vec<_> = self.incoming(owner)?.iter().map(|edge| edge.other.file).collect();
        files.dedup_by_key(|file| &file.path);
        let is_member = |symbol: &SymbolRef| {
            !symbol.parent().kind().is_type() && symbol.key().owner_name() == Some(owner.name())
        };
        for file in files {
            // A file that declares a type of the same name means its own.
            if std::ptr::eq(file, owner.file)
                || !file
                    .symbols()
                    .any(|symbol| symbol.kind().is_type() && symbol.name() == owner.name())
            {
                members.extend(file.symbols().filter(is_member));
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }
}
