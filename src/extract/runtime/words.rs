//! The words that may name something although they are no site: in macros, in strings, and in
//! code that did not parse.

use rustc_hash::FxHashSet;

use crate::extract::lowering::Lowering;
use crate::facts::{DeclFlags, DeclId, ExprId, Note, NoteKind, identifier_words};
use crate::syntax::NodeId;

/// What is declared with one of these is used without being named.
const IMPLICIT_KEYWORDS: &[&str] = &["operator", "implicit", "given"];

impl Lowering<'_> {
    /// Notes those below the `roots`, but for what is below `prose`, which is sorted.
    pub(super) fn note_words(&mut self, roots: &[NodeId], prose: &[NodeId]) {
        if roots.is_empty() {
            return;
        }
        let declared: FxHashSet<_> = self.drafts[1..].iter().map(|it| it.name_offset).collect();
        let symbols = self.symbol_starts();
        let mut seen = FxHashSet::default();
        for node in Vec::from_iter(roots.iter().flat_map(|&root| self.tree.descendants(root))) {
            let tree = &self.tree;
            let is_prose = || {
                let before = &prose[..prose.partition_point(|&outer| outer <= node)];
                before.last().is_some_and(|&outer| tree.contains(outer, node))
            };
            let is_in_comment = || tree.is_comment(node) || tree.is_comment(tree.parent(node));
            let start = tree.range(node).start;
            if tree.is_leaf(node)
                && !tree.is_named(node)
                && IMPLICIT_KEYWORDS.contains(&tree.text(node))
            {
                let id = self.symbol_at(&symbols, start).index();
                let is_before_name = id > 0 && start < self.drafts[id].name_offset;
                if is_before_name {
                    self.decls[id].flags |= DeclFlags::IMPLICIT;
                }
            }
            if !tree.is_leaf(node)
                || !tree.is_named(node)
                || is_in_comment()
                || is_prose()
                || declared.contains(&start)
            {
                continue;
            }
            let text = tree.text(node);
            let is_one_word = identifier_words(text).next() == Some(text);
            if is_one_word && !self.sites_in(node).is_empty() {
                continue;
            }
            let (owner, line) = (self.symbol_at(&symbols, start), tree.position(start).0);
            for word in identifier_words(text) {
                let name = self.names.intern(word);
                let is_local = is_one_word && self.scopes.is_bound.get(name.index()) == Some(&true);
                if !is_local && seen.insert((owner, name)) {
                    let (subject, other) = (ExprId::ABSENT, ExprId::ABSENT);
                    let kind = NoteKind::Word;
                    self.add_note(Note {
                        kind,
                        owner,
                        is_eager: false,
                        line,
                        name,
                        subject,
                        other,
                    });
                }
            }
        }
    }

    /// Sorted.
    pub(super) fn symbol_starts(&self) -> Vec<(u32, DeclId)> {
        let mut symbols: Vec<_> = (1..self.decls.len())
            .filter(|&index| self.decls[index].is_symbol() && !self.drafts[index].extent.is_empty())
            .map(|index| (self.drafts[index].extent.start, DeclId::new(index)))
            .collect();
        symbols.sort_unstable();
        symbols
    }

    /// The innermost declaration around an offset. `symbols` has where each one starts, sorted.
    pub(super) fn symbol_at(&self, symbols: &[(u32, DeclId)], offset: u32) -> DeclId {
        let before = &symbols[..symbols.partition_point(|symbol| symbol.0 <= offset)];
        let mut id = before.last().map_or(DeclId::FILE, |symbol| symbol.1);
        while id != DeclId::FILE && !self.drafts[id.index()].extent.contains(&offset) {
            id = self.decls[id.index()].parent;
        }
        id
    }
}
