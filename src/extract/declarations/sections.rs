//! Roles whose code belongs to a declaration around or before them: sections, accessors and packages.

use super::variables::Binder;
use crate::extract::locals::scopes::ScopeKind;
use crate::extract::lowering::{Frame, Lowering, Want};
use crate::extract::rules::{Match, Options, Part};
use crate::facts::{DeclFlags, DeclId, DeclKind, NameId};

impl<'a> Lowering<'a> {
    /// A further clause adds to the name.
    pub fn package_clause(&mut self, found: &Match<'a>) {
        if let Some(name) = found.get(Part::Name) {
            let outer = if found.has(Options::NESTED) { self.package } else { NameId::EMPTY };
            self.package = self.dotted_name(outer, name);
        }
        self.lower_rest(found, Want::VALUE);
    }

    /// Its declarations belong to the one around it, and get its flags.
    pub fn section(&mut self, found: &Match<'a>) {
        let outer = (self.frame.section, self.frame.extended, self.frame.is_static);
        let in_header = std::mem::take(&mut self.frame.in_header);
        self.frame.section |= found.rule.flags;
        self.frame.extended = self.lower_part(found, Part::Extended, Want::TYPE).or(outer.1);
        if let Some(name) = found.get(Part::Pattern) {
            self.bind(name, self.frame.extended, &mut Binder::Parameter { is_annotated: true });
        }
        self.declaration_scope(|this| {
            this.lower_rest(found, Want::VALUE);
            for body in found.all(Part::Body) {
                this.lower_children(body, Want::VALUE);
            }
        });
        (self.frame.section, self.frame.extended, self.frame.is_static) = outer;
        self.frame.in_header = in_header;
    }

    /// A getter or a setter, which a grammar may put after its property instead of inside it.
    pub fn accessor(&mut self, found: &Match<'a>) {
        let (outer, holder) = (self.frame, self.frame.decl);
        let is_inside = matches!(self.current().kind, DeclKind::Variable | DeclKind::Function);
        let before = self
            .decls
            .iter()
            .skip(1)
            .rposition(|decl| decl.parent == holder)
            .map(|index| DeclId::new(index + 1));
        let id = if is_inside { holder } else { before.unwrap_or(holder) };
        if id != holder && self.decls[id.index()].is_symbol() {
            self.frame = Frame { decl: id, owner: id, ..outer };
            let draft = &mut self.drafts[id.index()];
            draft.body_sinks.push(self.sinks.open(found.node));
            draft.extent.end = self.tree.range(found.node).end;
            self.enter_extension(id);
        }
        self.frame = Frame { in_header: false, in_function: true, in_body: true, ..self.frame };
        let outer_scope = self.scopes.enter(ScopeKind::FunctionBody);
        let written = self.current().annotation;
        let implicit = self.names.intern(found.rule.implicit);
        self.bind_parameter(implicit, written);
        found.all(Part::Pattern).for_each(|name| {
            self.bind(name, written, &mut Binder::Parameter { is_annotated: true })
        });
        self.declaration_scope(|this| this.lower_rest(found, Want::VALUE));
        let value = self.lower_part(found, Part::Value, Want::expecting(written));
        // An interface gives its property a default by giving it a getter.
        let around = self.current().parent;
        if found.all(Part::Value).next().is_some()
            && self.decls[around.index()].kind == DeclKind::Interface
        {
            self.current().flags |= DeclFlags::DISPENSABLE;
        }
        if !written.is_present() && self.current().kind == DeclKind::Variable {
            self.current().value = self.current().value.or(value);
        }
        self.scopes.leave(outer_scope);
        self.frame = outer;
    }

    /// Inside an extension, `this` and bare names lead to what it extends.
    pub fn enter_extension(&mut self, id: DeclId) {
        let flags = self.decls[id.index()].flags;
        if flags.contains(DeclFlags::EXTENSION) && !flags.contains(DeclFlags::RECEIVER) {
            (self.frame.this, self.frame.lookup_scope, self.frame.is_static) =
                (Some(id), id, false);
        }
    }
}
