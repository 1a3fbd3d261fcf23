//! Which declarations are symbols, and of what kind.

use rustc_hash::FxHashMap;

use crate::extract::conventions::{Locals, Namesakes};
use crate::extract::lowering::Lowering;
use crate::facts::SymbolKind;
use crate::facts::{Decl, DeclFlags, DeclId, DeclKind, NameId, STAR};

impl Lowering<'_> {
    /// What only the whole file can tell: which declarations count, and which are public.
    pub(super) fn settle_symbols(&mut self) {
        self.hide_overload_signatures();
        self.mark_shadowed();
        self.share_impl_tokens();
        self.apply_public_names();
    }

    pub(super) fn symbol_kind(&self, decl: &Decl) -> SymbolKind {
        let is_member = self.decls[decl.parent.index()].kind.has_members();
        let is_named_constant = (self.conventions.is_constant_name)(self.names.get(decl.name));
        let is_constant = decl.flags.contains(DeclFlags::CONSTANT)
            && (!is_member || decl.flags.contains(DeclFlags::STATIC));
        let is_endpoint = decl.flags.contains(DeclFlags::ENDPOINT);
        match decl.kind {
            _ if decl.flags.contains(DeclFlags::VARIANT) => SymbolKind::Constant,
            DeclKind::File => SymbolKind::File,
            DeclKind::Module => SymbolKind::Module,
            _ if decl.flags.contains(DeclFlags::MIXIN) => SymbolKind::Module,
            DeclKind::Route | DeclKind::Router | DeclKind::Mount | DeclKind::Listener => {
                SymbolKind::Route
            }
            DeclKind::Class | DeclKind::Record => SymbolKind::Class,
            DeclKind::Struct => SymbolKind::Struct,
            DeclKind::Interface => SymbolKind::Interface,
            DeclKind::Enum => SymbolKind::Enum,
            DeclKind::NewType
            | DeclKind::TypeAlias
            | DeclKind::Generic
            | DeclKind::Impl
            | DeclKind::Alias => SymbolKind::Type,
            DeclKind::Function if is_member => SymbolKind::Method,
            DeclKind::Function => SymbolKind::Function,
            DeclKind::Variable if is_endpoint && is_member => SymbolKind::Method,
            DeclKind::Variable if is_endpoint => SymbolKind::Function,
            DeclKind::Variable if is_constant || is_named_constant => SymbolKind::Constant,
            DeclKind::Variable if is_member => SymbolKind::Field,
            DeclKind::Variable => SymbolKind::Variable,
            DeclKind::Macro => SymbolKind::Macro,
            DeclKind::Test => SymbolKind::Test,
        }
    }

    /// For each declaration, whether it is a key of a literal on the way to an endpoint. Such a key
    /// is no symbol, but a part of the endpoint's name.
    pub(super) fn keys_above_endpoints(&self) -> Vec<bool> {
        let mut is_key = vec![false; self.decls.len()];
        for endpoint in self.decls.iter().filter(|decl| decl.flags.contains(DeclFlags::ENDPOINT)) {
            let mut outer = endpoint.parent.index();
            while !self.decls[outer].is_symbol() && self.decls[outer].parent.index() < outer {
                is_key[outer] = self.decls[outer].kind == DeclKind::Variable;
                outer = self.decls[outer].parent.index();
            }
        }
        is_key
    }

    /// The signatures before an overloaded function are a part of that one symbol.
    fn hide_overload_signatures(&mut self) {
        if self.conventions.namesakes != Namesakes::OneImplementation {
            return;
        }
        let mut implementations: FxHashMap<(DeclId, NameId), usize> = FxHashMap::default();
        for index in (0..self.decls.len()).rev() {
            let decl = &mut self.decls[index];
            if decl.kind != DeclKind::Function || !decl.is_symbol() {
                continue;
            }
            let is_signature = decl.flags.contains(DeclFlags::OVERLOAD)
                || !decl.flags.intersects(DeclFlags::HAS_BODY | DeclFlags::PROPERTY);
            match implementations.get(&(decl.parent, decl.name)).filter(|_| is_signature) {
                Some(&implementation) => {
                    decl.flags.remove(DeclFlags::SYMBOL);
                    decl.flags.insert(DeclFlags::OVERLOAD);
                    let signature = std::mem::take(&mut self.drafts[index].signature_sinks);
                    self.drafts[index].stands_for = Some(DeclId::new(implementation));
                    self.drafts[implementation].signature_sinks.extend(signature);
                }
                None => {
                    decl.flags.remove(DeclFlags::OVERLOAD);
                    implementations.insert((decl.parent, decl.name), index);
                }
            }
        }
    }

    /// Where a module is code, a plain function or an import replaces what had its name before.
    fn mark_shadowed(&mut self) {
        let mut replaced = rustc_hash::FxHashSet::default();
        for (decl, draft) in self.decls.iter_mut().zip(&self.drafts).skip(1).rev() {
            if self.conventions.locals != Locals::Dynamic
                || decl.parent != DeclId::FILE
                || decl.flags.contains(DeclFlags::OVERLOAD)
            {
                continue;
            }
            decl.flags.set(DeclFlags::SHADOWED, replaced.contains(&decl.name));
            let is_plain = matches!(decl.kind, DeclKind::Function | DeclKind::Alias)
                && !decl.flags.contains(DeclFlags::DECORATED);
            if is_plain && !draft.is_conditional && self.names.get(decl.name) != STAR {
                replaced.insert(decl.name);
            }
        }
    }

    /// The header of an `impl` is a part of its members' signatures; an empty one is top-level code.
    fn share_impl_tokens(&mut self) {
        let mut has_members = vec![false; self.decls.len()];
        for (index, decl) in self.decls.iter().enumerate().filter(|(_, decl)| decl.is_symbol()) {
            let parent = decl.parent.index();
            if self.decls[parent].kind == DeclKind::Impl {
                has_members[parent] = true;
                let header = self.drafts[parent].signature_sinks.clone();
                self.drafts[index].signature_sinks.extend(header);
            }
        }
        for (index, decl) in self.decls.iter().enumerate() {
            if decl.kind == DeclKind::Impl && !has_members[index] {
                let draft = self.drafts[index].clone();
                self.drafts[0]
                    .body_sinks
                    .extend(draft.signature_sinks.into_iter().chain(draft.body_sinks));
            }
        }
    }

    fn apply_public_names(&mut self) {
        let Some(names) = &self.public_names else { return };
        let star = self.names.intern(STAR);
        for decl in self
            .decls
            .iter_mut()
            .skip(1)
            .filter(|decl| decl.parent == DeclId::FILE && decl.name != star)
        {
            decl.flags.set(DeclFlags::EXPORTED, names.contains(&decl.name));
            decl.flags.remove(DeclFlags::PLAIN_IMPORT);
        }
    }
}
