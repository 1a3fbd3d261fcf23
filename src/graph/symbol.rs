//! A symbol, as a place in the outline of its file.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::File;
use crate::base::role::Role;
use crate::base::threads::checkpoint;
use crate::facts::{DeclFlags, OutlineSymbol, SymbolKey, SymbolKind, id_of};

/// Symbols are ordered by path and line. Those of two graphs may differ though their ids are equal.
#[derive(Clone, Copy)]
pub(crate) struct SymbolRef<'g> {
    pub file: &'g File,
    pub(super) index: u32,
}

impl<'g> SymbolRef<'g> {
    pub fn outline(self) -> &'g OutlineSymbol {
        checkpoint();
        &self.file.outline.symbols[self.index as usize]
    }

    /// Its place in the outline of its file.
    pub fn index(self) -> u32 {
        self.index
    }

    pub fn is_file(self) -> bool {
        self.index == 0
    }

    /// Whether its users depend on what it uses. Those of a file do not, unless they render it.
    pub fn carries_changes(self) -> bool {
        !self.is_file() || self.file.language.is_template()
    }

    pub fn path(self) -> &'g str {
        &self.file.path
    }

    pub fn key(self) -> SymbolKey<'g> {
        self.outline().key()
    }

    pub fn id(self) -> String {
        id_of(self.path(), self.key().as_str())
    }

    pub fn name(self) -> &'g str {
        if self.is_file() {
            self.path().rsplit('/').next().unwrap_or_default()
        } else {
            self.outline().name()
        }
    }

    pub fn qualified_name(self) -> &'g str {
        if self.is_file() { self.name() } else { self.outline().qualified_name() }
    }

    pub fn kind(self) -> SymbolKind {
        self.outline().kind
    }

    pub fn has(self, flags: DeclFlags) -> bool {
        self.outline().flags.intersects(flags)
    }

    /// For ranking.
    pub fn role(self) -> Role {
        if self.is_in_test() { Role::Test } else { self.file.role() }
    }

    /// Whether it is a test, or by the usual conventions only serves tests.
    pub fn is_test_code(self) -> bool {
        self.file.is_test_code() || self.is_in_test()
    }

    fn is_in_test(self) -> bool {
        self.enclosing().any(|outer| outer.outline().is_test())
    }

    /// The symbol in whose text it stands. A file's is the file.
    pub fn parent(self) -> Self {
        Self { index: self.outline().parent, ..self }
    }

    /// Itself and those around it, up to its file.
    pub fn enclosing(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |inner| (!inner.is_file()).then(|| inner.parent()))
    }

    /// Whether it only gathers its members, and runs none of them.
    pub fn is_scope(self) -> bool {
        self.kind().is_type() || matches!(self.kind(), SymbolKind::File | SymbolKind::Module)
    }

    /// The children that stand in its text, found without reading on to the end of the file.
    pub fn members(self) -> impl Iterator<Item = Self> {
        let (last, following) = (*self.outline().lines().end(), self.index as usize + 1);
        let inside = (following..).map_while(move |index| self.file.symbol_by_index(index));
        inside
            .take_while(move |inner| inner.outline().line <= last)
            .filter(move |inner| inner.parent() == self)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.file
            .symbols()
            .skip(self.index as usize + 1)
            .filter(move |symbol| symbol.outline().parent == self.index)
    }

    /// Everything that stands inside it, at any depth.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let is_inside = move |symbol: &Self| symbol.enclosing().any(|outer| outer == self);
        self.file.symbols().skip(self.index as usize + 1).filter(is_inside)
    }
}

impl PartialEq for SymbolRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.file, other.file)
    }
}

impl Eq for SymbolRef<'_> {}

impl Hash for SymbolRef<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.outline(), state);
    }
}

impl Ord for SymbolRef<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.path(), self.outline().line, self.index).cmp(&(
            other.path(),
            other.outline().line,
            other.index,
        ))
    }
}

impl PartialOrd for SymbolRef<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
