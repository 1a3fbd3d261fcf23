//! Variables: declarations and destructuring.

use super::documented::Documented;
use crate::extract::conventions::Locals;
use crate::extract::locals::assignments::Assignment;
use crate::extract::locals::scopes::{BindingKind, ScopeKind};
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{BindRole, Match, Options, Part, Role, Table};
use crate::facts::{DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, SiteRole, Space};
use crate::syntax::NodeId;

/// What becomes of each name in a pattern.
pub enum Binder {
    Parameter {
        is_annotated: bool,
    },
    Local {
        is_annotated: bool,
    },
    /// A variable of a module, or a field. The declarations are collected with their name nodes.
    Declare {
        flags: DeclFlags,
        is_annotated: bool,
        declared: Vec<(DeclId, NodeId)>,
    },
    Assign,
}

impl<'a> Lowering<'a> {
    /// Returns the value of the `@item`, which is the result of a match arm.
    pub fn variable(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        if found.has(Options::READERS) {
            return self.attribute_readers(found);
        }
        let mut found = found.clone();
        if found.captures.is_empty() {
            found.captures.push((Part::Pattern, found.node));
        }
        let is_local = found.has(Options::LOCAL)
            || matches!(self.scopes.kind(), ScopeKind::FunctionBody | ScopeKind::Block);
        if !is_local && !found.has(Options::UNPACKS) {
            self.join_chain(&mut found);
        }
        let found = &found;
        let modifiers = self.take_modifiers();
        let outer_modifiers = std::mem::take(&mut self.modifiers);
        let (sites_before, decls_before) = (self.sites.len(), self.decls.len());
        // Symbols are declared first, so that they own the code of their initialiser.
        let single_name = found
            .get(Part::Pattern)
            .map(|pattern| self.inside_declarator(pattern))
            .filter(|&pattern| self.tree.is_leaf(pattern) && found.all(Part::Pattern).count() == 1);
        let mut flags = modifiers.flags | found.rule.flags;
        flags.set(
            DeclFlags::SYMBOL,
            self.is_shown(found, DeclKind::Variable) && !flags.contains(DeclFlags::PROTOTYPE),
        );
        if found.get(Part::Value).is_some() && self.scopes.kind() == ScopeKind::Members {
            flags |= DeclFlags::DISPENSABLE;
        }
        let outer_frame = self.frame;
        let early =
            single_name.filter(|&name| !is_local && self.tree.text(name) != "_").map(|node| {
                let name = self.intern(node);
                let id = self.add_decl(self.frame.decl, DeclKind::Variable, name, flags);
                (self.frame.decl, self.frame.owner) = (id, id);
                self.frame.is_static |= flags.contains(DeclFlags::STATIC);
                (id, node)
            });
        for &decorator in &modifiers.decorators {
            self.lower(decorator, Want::VALUE);
        }
        let inner_type = self.define_inner_type(found).or(modifiers.inner_type);
        let annotation =
            found.get(Part::Type).or(modifiers.annotation).filter(|_| !inner_type.is_present());
        let written = annotation.map_or(inner_type, |node| self.lower(node, Want::TYPE));
        if found.has(Options::CONSTRUCTS) {
            self.construct_variable(found, written, sites_before);
        }
        let written = self.declared(written, annotation, found.get(Part::Pattern));
        let statement = modifiers.statement.unwrap_or(if is_local {
            self.tree.parent(found.node)
        } else {
            found.node
        });
        let documented = self.documented_type(self.comment_on(statement), Documented::Variable);
        let written = self.better_type(written, documented);
        let initial = if found.has(Options::SUBJECT) {
            self.subject.0
        } else if found.has(Options::CONTEXTUAL) {
            want.expected.or(ExprId::UNKNOWN)
        } else {
            self.lower_part(found, Part::Value, Want::expecting(written))
        };
        let initial = self.follow_steps(initial, found.rule.via);
        let initial = self.hinted(initial, documented);
        let written = self.repeated_type(found, written);
        let is_annotated = written.is_known();
        self.texts.note_typed(written, initial);
        let value = if is_annotated { written } else { self.declared(initial, annotation, None) };
        self.frame = outer_frame;
        if is_local || early.is_some() {
            self.note_binding(found, early.map(|it| it.0));
        }

        let mut declared = Vec::from_iter(early);
        if let Some((id, _)) = early {
            self.initialise(id, value, is_annotated);
            self.bind_member(id);
        } else {
            let mut binder = if is_local {
                Binder::Local { is_annotated }
            } else {
                Binder::Declare { flags, is_annotated, declared }
            };
            let own_scope = (is_local && flags.contains(DeclFlags::HOISTED))
                .then(|| self.scopes.enter_function_scope());
            let is_unpacked = !is_annotated
                && found.all(Part::Pattern).count() > 1
                && found.has(Options::UNPACKS);
            for (index, pattern) in found.all(Part::Pattern).enumerate() {
                let value = if is_unpacked {
                    self.push(Expr::Element { of: value, index: index as u32 })
                } else {
                    value
                };
                self.bind(pattern, value, &mut binder);
            }
            own_scope.into_iter().for_each(|scope| self.scopes.resume(scope));
            declared =
                if let Binder::Declare { declared, .. } = binder { declared } else { Vec::new() };
        }
        for &(id, name) in &declared {
            self.locate(id, found.node, Some(name), found.get(Part::Value), &modifiers);
        }
        self.share_variable_tokens(found, &declared, &modifiers.decorators);
        self.adopt_imports(sites_before, decls_before);
        if found.get(Part::Pattern) != Some(found.node) {
            self.lower_rest(found, Want::VALUE);
        }
        let result = self.lower_part(found, Part::Item, want);
        self.modifiers = outer_modifiers;
        // What asks the call for its type cannot tell the call anything.
        if found.has(Options::CONTEXTUAL) { ExprId::UNKNOWN } else { result.or(value) }
    }

    /// Without `@arguments` it takes none, unless the grammar has read them as `@parameters`.
    fn construct_variable(&mut self, found: &Match<'a>, written: ExprId, first: usize) {
        let mut arguments = self.lower_list(found.get(Part::Arguments), Want::VALUE).into_vec();
        if let Some(list) = found.get(Part::Parameters) {
            self.lower_children(list, Want::VALUE);
            arguments.extend(self.tree.named_children(list).map(|_| ExprId::UNKNOWN));
        }
        self.note_construction(written, first, arguments.into());
    }

    /// In `a = b = value`, both are patterns of one declaration.
    fn join_chain(&self, found: &mut Match<'a>) {
        while let Some(value) = found.get(Part::Value)
            && self.tree.kind(value) == self.tree.kind(found.node)
            && let Some(inner) = self.find_rule(value, Want::VALUE)
            && inner.rule.role == Role::Variable
        {
            found.captures.retain(|capture| capture.0 != Part::Value);
            found.captures.extend(inner.captures);
        }
    }

    /// `attr_reader :a, :b`
    fn attribute_readers(&mut self, found: &Match<'a>) -> ExprId {
        for node in found.all(Part::Pattern) {
            let (name, of) = (self.intern(node), self.this(Want::TYPE));
            let id = self.add_decl(self.frame.decl, DeclKind::Variable, name, DeclFlags::SYMBOL);
            let name = self.names.intern([found.rule.prefix, self.name_text(node)].concat());
            self.decls[id.index()].value = self.push(Expr::member(of, name, Space::Value));
            self.locate(id, found.node, Some(node), None, &Default::default());
        }
        ExprId::ABSENT
    }

    /// In a list of constants, one with neither type nor value repeats the one before.
    fn repeated_type(&mut self, found: &Match, written: ExprId) -> ExprId {
        if found.has(Options::REPEATS) && found.get(Part::Value).is_some() {
            self.last_constant_type = written;
        }
        if found.has(Options::REPEATS) { self.last_constant_type } else { written }
    }

    fn initialise(&mut self, id: DeclId, value: ExprId, is_annotated: bool) {
        let is_import = self.is_module_or_member_of_one(value);
        let decl = &mut self.decls[id.index()];
        if is_import {
            decl.kind = DeclKind::Alias;
            decl.flags.remove(DeclFlags::SYMBOL);
        }
        *(if is_annotated { &mut decl.annotation } else { &mut decl.value }) = value;
    }

    fn bind_member(&mut self, id: DeclId) {
        if self.scopes.kind() == ScopeKind::Members && self.conventions.locals == Locals::Dynamic {
            let value = self.push(Expr::Decl(id));
            self.scopes.bind(
                self.decls[id.index()].name,
                BindingKind::Declaration(Space::Value),
                value,
                false,
            );
        }
    }

    /// `const x = require("y")` turned out to be an import, so its sites belong to the code around it.
    fn adopt_imports(&mut self, sites_before: usize, decls_before: usize) {
        for site in &mut self.sites[sites_before..] {
            if site.owner.index() >= decls_before
                && self.decls[site.owner.index()].kind == DeclKind::Alias
            {
                site.owner = self.frame.owner;
            }
        }
    }

    fn is_module_or_member_of_one(&self, expr: ExprId) -> bool {
        match self.exprs[expr.index()] {
            Expr::Module(_) => true,
            Expr::Member { of, .. } | Expr::Unwrap { of, .. } => {
                self.is_module_or_member_of_one(of)
            }
            _ => false,
        }
    }

    pub fn assign(&mut self, found: &Match<'a>) -> ExprId {
        let value = self.lower_part(found, Part::Value, Want::VALUE);
        self.note_reassignment(found);
        let own_from = self.assignments.len();
        found.all(Part::Pattern).for_each(|pattern| self.bind(pattern, value, &mut Binder::Assign));
        if let Some(node) = found.get(Part::Value).filter(|_| found.has(Options::STORES))
            && let [Assignment { target, .. }] = self.assignments[own_from..]
            && matches!(self.exprs[target.index()], Expr::Member { .. })
        {
            self.note_store(target, node, value);
        }
        let in_constructor =
            self.decls[self.frame.owner.index()].flags.contains(DeclFlags::CONSTRUCTOR);
        self.assignments[own_from..].iter_mut().for_each(|assignment| {
            assignment.declares = in_constructor || found.has(Options::DECLARES_FIELD)
        });
        value
    }

    pub fn bind(&mut self, pattern: NodeId, value: ExprId, binder: &mut Binder) {
        let Some(found) = self.rules.find(Table::Bindings, &self.tree, pattern) else {
            return self.bind_unmatched(pattern, value, binder);
        };
        let Role::Bind(role) = found.rule.role else { return };
        match role {
            BindRole::Name => {
                self.bind_name(found.get(Part::Name).unwrap_or(pattern), value, binder)
            }
            BindRole::Sequence => self.bind_positions(&found, binder, |this, _, index| {
                this.push(Expr::Element { of: value, index })
            }),
            BindRole::Member => {
                let key = found.get(Part::Name).unwrap_or(pattern);
                let name = self.intern(key);
                let member = match self.exprs[value.index()] {
                    Expr::Payload { of, variant, field: NameId::EMPTY } => {
                        self.push(Expr::Payload { of, variant, field: name })
                    }
                    _ => self.push(Expr::member(value, name, Space::Value)),
                };
                let role = if self.is_module_or_member_of_one(value) {
                    SiteRole::ImportedName
                } else {
                    SiteRole::Reference
                };
                self.add_site(role, key, name, member);
                self.lower_part(&found, Part::Value, Want::VALUE);
                match found.get(Part::Pattern) {
                    Some(inner) => self.bind(inner, member, binder),
                    None => self.bind_name(key, member, binder),
                }
            }
            BindRole::Variant => {
                let mut variant =
                    self.lower_part(&found, Part::Path, Want { space: Space::Any, ..Want::PATH });
                if let Some(node) = found.get(Part::Name) {
                    let (of, name) =
                        (self.push(Expr::ClassOf(value.or(ExprId::UNKNOWN))), self.intern(node));
                    variant = self.push(Expr::member(of, name, Space::Any));
                    self.add_site(SiteRole::Reference, node, name, variant);
                }
                self.bind_positions(&found, binder, |this, child, index| {
                    let rule = this.rules.find(Table::Bindings, &this.tree, child);
                    let is_named =
                        rule.is_some_and(|found| found.rule.role == Role::Bind(BindRole::Member));
                    let field =
                        if is_named { NameId::EMPTY } else { this.names.intern(index.to_string()) };
                    this.push(Expr::Payload { of: value, variant, field })
                });
            }
            BindRole::Wrapped => {
                let written = self.lower_part(&found, Part::Type, Want::TYPE);
                self.lower_part(&found, Part::Value, Want::VALUE);
                let value = match found.rule.name {
                    name if name.is_empty() || found.has(Options::DECLARATOR) => written.or(value),
                    collection => self.builtin(collection, [value].into()),
                };
                found.all(Part::Pattern).for_each(|inner| self.bind(inner, value, binder));
                self.lower_rest(&found, Want::VALUE);
            }
        }
    }

    /// Commas are counted, not children, since a position may be left empty.
    fn bind_positions(
        &mut self,
        found: &Match,
        binder: &mut Binder,
        mut value_at: impl FnMut(&mut Self, NodeId, u32) -> ExprId,
    ) {
        let mut index = 0;
        let mut next = self.tree.first_child(found.node);
        while let Some(child) = next {
            next = self.tree.next_sibling(child);
            if self.tree.text(child) == "," {
                index += 1;
            } else if self.tree.is_named(child)
                && found.captures.iter().all(|&(_, captured)| captured != child)
            {
                let value = value_at(self, child, index);
                self.bind(child, value, binder);
            }
        }
    }

    /// An expression in the place of a pattern is a target or a constant; anything else is a wrapper.
    fn bind_unmatched(&mut self, pattern: NodeId, value: ExprId, binder: &mut Binder) {
        let is_of_this = self
            .rules
            .find(Table::Code, &self.tree, pattern)
            .is_some_and(|found| found.has(Options::OF_THIS));
        if is_of_this && self.frame.this.is_none() {
            let (name, own_scope) = (self.intern(pattern), self.scopes.enter_file_scope());
            self.scopes.bind(name, BindingKind::Local, value.or(ExprId::UNKNOWN), false);
            return self.scopes.resume(own_scope);
        }
        if self.rules.role_of(&self.tree, pattern).is_some_and(|role| role != Role::Variable) {
            let target = self.lower(pattern, Want::VALUE);
            let is_annotated = matches!(binder, Binder::Local { is_annotated: true });
            let value = match self.exprs[target.index()] {
                Expr::Member { name, .. } if is_of_this => self.presume_by_name(value, name),
                _ => value,
            };
            self.assignments.push(Assignment {
                target,
                node: pattern,
                value,
                is_annotated,
                declares: true,
            });
            return;
        }
        let mut next = self.tree.first_child(pattern);
        while let Some(child) = next {
            next = self.tree.next_sibling(child);
            if self.tree.is_named(child) {
                self.bind(child, value, binder);
            }
        }
    }

    fn bind_name(&mut self, node: NodeId, value: ExprId, binder: &mut Binder) {
        let name = self.intern(node);
        let local = self.local_name(name);
        match binder {
            _ if Some(self.tree.text(node)) == self.conventions.wildcard => {}
            Binder::Parameter { is_annotated } => self.scopes.bind(
                local,
                BindingKind::Parameter,
                value.or(ExprId::UNKNOWN),
                *is_annotated,
            ),
            Binder::Local { .. } if self.is_module_or_member_of_one(value) => {
                let id = self.declare(DeclKind::Alias, name, DeclFlags::empty());
                self.decls[id.index()].value = value;
            }
            Binder::Local { is_annotated } if !self.scopes.is_outer(name) => {
                // An empty union is a slot for what is assigned later.
                let is_open = !value.is_present() || self.exprs[value.index()] == Expr::Nothing;
                let value = match is_open {
                    true => self.push(Expr::Union(Box::default())),
                    false => self.presume_by_name(value, name),
                };
                self.scopes.bind(local, BindingKind::Local, value, *is_annotated);
            }
            Binder::Declare { flags, is_annotated, declared } => {
                let id = self.declare(DeclKind::Variable, name, *flags);
                self.initialise(id, value, *is_annotated);
                declared.push((id, node));
            }
            Binder::Local { .. } | Binder::Assign => {
                let target = self.use_name(name, Space::Value);
                self.add_site(SiteRole::Reference, node, name, target);
                self.assignments.push(Assignment {
                    target,
                    node,
                    value,
                    is_annotated: false,
                    declares: false,
                });
            }
        }
    }

    pub fn outer(&mut self, found: &Match<'a>) {
        for node in found.all(Part::Name) {
            let name = self.intern(node);
            self.scopes.bind(name, BindingKind::Outer, ExprId::UNKNOWN, false);
        }
    }

    pub fn match_on(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        self.lower_rest(found, Want::VALUE);
        // Cases on their own are a function of their subject.
        let subject = if found.has(Options::LAMBDA) {
            self.use_placeholder()
        } else {
            self.lower_part(found, Part::Value, Want::VALUE)
        };
        if let Some(name) = found.get(Part::Name) {
            self.bind_name(name, subject, &mut Binder::Local { is_annotated: false });
        }
        let outer = std::mem::replace(
            &mut self.subject,
            (subject, found.get(Part::Name).or(found.get(Part::Value))),
        );
        let arms: Vec<_> = found.all(Part::Item).map(|arm| self.lower(arm, want)).collect();
        self.subject = outer;
        if found.has(Options::CASCADE) {
            return subject;
        }
        self.union_of(arms).or(ExprId::UNKNOWN)
    }
}
