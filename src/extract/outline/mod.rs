//! Makes the [`Outline`] once the walk is over.
//!
//! [`symbols`] settles which declarations are symbols. Each then gets its key, its place, and the
//! hashes of its [`tokens`], some of which stand in other [`parts`] of the file.
//! The [`clues`] say what else the file shows of tests.

pub mod clues;
mod parts;
mod symbols;
pub mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use super::lowering::Lowering;
use crate::facts::{
    Decl, DeclFlags, DeclKind, Items, KeyForm, KeyId, KeyParts, NameId, Ordinals, Outline,
    OutlineSymbol, SymbolKeyBuf,
};

impl Lowering<'_> {
    pub fn outline(&mut self) -> Outline {
        self.settle_symbols();
        let hashes = self.sinks.hash(&self.tree, self.rules);
        let top_level = self.settle_statements(&hashes, hashes.sum(&self.drafts[0].body_sinks));
        let mut symbols = Vec::new();
        // For each declaration: the owner that it gives its children, and the symbol it is or is in.
        let mut owners: Vec<NameId> = Vec::with_capacity(self.decls.len());
        let mut enclosing: Vec<u32> = Vec::with_capacity(self.decls.len());
        let mut ordinals = Ordinals::default();
        let mut is_parent = vec![false; self.decls.len()];
        self.decls.iter().for_each(|decl| is_parent[decl.parent.index()] = true);
        let is_key = self.keys_above_endpoints();
        let mut parts = self.detached_parts();
        for (index, is_parent) in is_parent.into_iter().enumerate() {
            let decl = &self.decls[index];
            let parent = decl.parent.index();
            let (owner, parent_symbol) = (
                owners.get(parent).copied().unwrap_or_default(),
                enclosing.get(parent).copied().unwrap_or(0),
            );
            let is_tracked = self.is_tracked(decl);
            if !is_tracked && decl.kind != DeclKind::Impl && !is_key[index] {
                owners.push(
                    self.drafts[index].stands_for.map_or(owner, |symbol| {
                        owners.get(symbol.index()).copied().unwrap_or(owner)
                    }),
                );
                enclosing.push(parent_symbol);
                continue;
            }
            let key = self.spell_key(index, owner);
            let qualifies = decl.name != NameId::EMPTY
                && !decl.flags.contains(DeclFlags::UNQUALIFIED)
                && !matches!(decl.kind, DeclKind::Test | DeclKind::Alias);
            owners.push(if qualifies && is_parent {
                self.names.intern(key.as_key().qualified_name().to_owned())
            } else {
                owner
            });
            enclosing.push(if self.decls[index].is_symbol() {
                symbols.len() as u32
            } else {
                parent_symbol
            });
            if !is_tracked {
                continue;
            }
            let key = ordinals.make_unique(key);
            self.decls[index].key = KeyId::intern(key.as_key(), &mut self.names);
            if self.decls[index].is_symbol() {
                let draft = &self.drafts[index];
                let line_of = |offset: u32| self.tree.position(offset).0;
                let (line, column) = self.tree.position(draft.name_offset);
                let (signature_hash, body_hash) = draft.fixed_hashes.unwrap_or_else(|| {
                    (hashes.sum(&draft.signature_sinks), hashes.sum(&draft.body_sinks))
                });
                symbols.push(OutlineSymbol {
                    key,
                    kind: self.symbol_kind(&self.decls[index]),
                    flags: self.decls[index].flags,
                    parent: parent_symbol,
                    line,
                    column,
                    lines_above: line.saturating_sub(line_of(draft.extent.start)),
                    lines_below: line_of(draft.extent.end.saturating_sub(1)).saturating_sub(line),
                    parts: parts.remove(&index).unwrap_or_default().into(),
                    signature: draft.signature.clone(),
                    doc: self.doc_of(index),
                    signature_hash,
                    body_hash: if index == 0 {
                        top_level ^ self.tree.untranslated
                    } else {
                        body_hash
                    },
                });
            }
        }
        Outline {
            symbols,
            syntax_error: self.tree.first_error_line(),
            package: self.names.get(self.package).into(),
            clues: self.clues(),
            items: self.items(),
        }
    }

    fn items(&mut self) -> Option<Box<Items>> {
        let (items, applied) = self.conventions.read_items?(&self.tree);
        self.runtime.made.applied = applied;
        Some(items.into())
    }

    fn is_tracked(&self, decl: &Decl) -> bool {
        let in_module = self.decls[decl.parent.index()].kind.is_module();
        decl.is_symbol()
            || matches!(decl.kind, DeclKind::Alias | DeclKind::Mount | DeclKind::Listener)
            || decl
                .flags
                .intersects(DeclFlags::OVERLOAD | DeclFlags::PROTOTYPE | DeclFlags::GENERATED)
            || (in_module && decl.name != NameId::EMPTY && decl.kind != DeclKind::Impl)
    }

    fn spell_key(&self, index: usize, owner: NameId) -> SymbolKeyBuf {
        let (decl, draft) = (&self.decls[index], &self.drafts[index]);
        let is_called =
            decl.kind == DeclKind::Function && !decl.flags.contains(DeclFlags::PROPERTY);
        let form = if !decl.is_symbol() {
            KeyForm::Hidden
        } else if self.conventions.namesakes.are_overloads() && is_called {
            KeyForm::Overload(draft.parameter_types.trim_end_matches(','))
        } else if decl.flags.contains(DeclFlags::SETTER) {
            KeyForm::Setter
        } else {
            KeyForm::Plain
        };
        let owner: Cow<str> = match (self.names.get(owner), draft.outer_types.as_str()) {
            (only, "") | ("", only) => only.into(),
            (owner, types) => [owner, types].join(".").into(),
        };
        let parent = decl.parent.index();
        let is_in_impl = self.decls[parent].kind == DeclKind::Impl;
        let implemented = if is_in_impl { &self.drafts[parent].implemented } else { "" };
        KeyParts { owner: &owner, name: self.names.get(decl.name), form, implemented }.spell()
    }

    /// A docstring, or the comments that end on the line above the declaration.
    fn doc_of(&self, index: usize) -> Range<u32> {
        let (tree, draft) = (&self.tree, &self.drafts[index]);
        let Some(mut node) = draft.first.filter(|_| draft.doc.is_empty()) else {
            return draft.doc.clone();
        };
        let mut doc = 0..0;
        while let Some(comment) =
            tree.previous_sibling(node).filter(|&previous| tree.is_comment(previous))
        {
            let range = tree.range(comment);
            let (last_line, (_, column)) =
                (tree.position(range.end.saturating_sub(1)).0, tree.position(range.start));
            let follows_code = !tree.slice(range.start + 1 - column..range.start).trim().is_empty();
            if follows_code || last_line + 1 < tree.position(tree.range(node).start).0 {
                break;
            }
            doc = range.start..doc.end.max(range.end);
            node = comment;
        }
        doc
    }
}
