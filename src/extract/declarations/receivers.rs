//! The type that a member belongs to, also where it is declared apart from that type.

use super::variables::Binder;
use crate::extract::conventions::{AddedMembers, BareNames};
use crate::extract::expressions::qualified::Segments;
use crate::extract::locals::scopes::{ScopeId, ScopeKind};
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part, Role, Table};
use crate::facts::{Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, RECEIVER_INDEX};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    /// For `Type::name`, leaves `name` as the name and returns the path and its other segments.
    pub fn split_name(&self, found: &mut Match, kind: DeclKind) -> Option<(NodeId, Segments)> {
        let path = found
            .get(Part::Name)
            .filter(|&name| !self.tree.is_leaf(name) && kind != DeclKind::Module)?;
        if self.rules.role_of(&self.tree, path) != Some(Role::Qualified) {
            return None;
        }
        let mut segments = self.segments(path);
        found.replace(Part::Name, segments.pop()?.0);
        segments.iter_mut().for_each(|segment| segment.1 = None);
        (!segments.is_empty()).then_some((path, segments))
    }

    /// Opens the `impl` that the qualifier of a name implies, and its scope of members.
    pub fn open_qualifier(&mut self, path: NodeId, segments: &Segments) -> ScopeId {
        let id = self.declare(DeclKind::Impl, NameId::EMPTY, DeclFlags::empty());
        self.frame.decl = id;
        self.current().annotation = self.follow_segments(path, segments, Want::TYPE);
        self.name_impl(id);
        self.qualify_impl(id, segments);
        self.enter_container(id);
        self.scopes.enter(ScopeKind::Members)
    }

    /// What stands in lower case before a type is taken for a namespace.
    pub fn qualify_impl(&mut self, id: DeclId, segments: &Segments) {
        let outer = segments.iter().rev().skip(1).rev().map(|segment| self.tree.text(segment.0));
        let types = outer.skip_while(|word| !word.starts_with(char::is_uppercase));
        if self.conventions.added_members == AddedMembers::InScope {
            self.drafts[id.index()].outer_types = types.collect::<Vec<_>>().join(".");
        }
    }

    pub fn names_its_class(&self, name: NameId, qualifier: Option<&(NodeId, Segments)>) -> bool {
        let class = &self.decls[self.frame.decl.index()];
        match qualifier.and_then(|(_, segments)| segments.last()) {
            Some(&(last, _)) => self.tree.text(last) == self.names.get(name),
            None => class.kind.is_class() && class.name == name && name != NameId::EMPTY,
        }
    }

    /// A type that is defined where another declaration uses it stands beside that declaration.
    pub fn define_inner_type(&mut self, found: &Match) -> ExprId {
        let is_definition = |&node: &NodeId| {
            matches!(
                self.rules
                    .find(Table::Code, &self.tree, node)
                    .map(|inner| (inner.rule.role, inner.get(Part::Body))),
                Some((
                    Role::Define(
                        DeclKind::Struct | DeclKind::Class | DeclKind::Enum | DeclKind::Record
                    ),
                    Some(_)
                ))
            )
        };
        let Some(node) = found.get(Part::Type).filter(is_definition) else { return ExprId::ABSENT };
        let of = self.declaration_scope(|this| this.lower(node, Want::VALUE));
        match self.exprs[of.index()] {
            Expr::Decl(id) if self.decls[id.index()].kind == DeclKind::Record => of,
            _ => self.push(Expr::Instance { of, arguments: Box::default() }),
        }
    }

    /// `typedef struct node node;` adds no name.
    pub fn restates_its_type(&self, found: &Match) -> bool {
        let tag = found.get(Part::Type).and_then(|node| self.find_rule(node, Want::VALUE));
        let tag = tag.filter(|tag| matches!(tag.rule.role, Role::Define(_) | Role::Value));
        let tag = tag.and_then(|tag| tag.get(Part::Name).or(tag.get(Part::Item)));
        tag.zip(found.get(Part::Name))
            .is_some_and(|(tag, name)| self.tree.text(tag) == self.tree.text(name))
    }

    /// An `impl` goes by the name of its type.
    pub fn name_impl(&mut self, id: DeclId) {
        let written = self.decls[id.index()].annotation;
        self.decls[id.index()].name = match self.exprs[self.named_part(written).index()] {
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin { name, .. } => {
                name
            }
            _ => NameId::EMPTY,
        };
    }

    /// Opens the `impl` that a method with a receiver clause implies, and its scope of members.
    pub fn open_receiver(&mut self, receiver: NodeId) -> ScopeId {
        let id = self.declare(DeclKind::Impl, NameId::EMPTY, DeclFlags::empty());
        self.frame.decl = id;
        let written = match self.rules.find(Table::Code, &self.tree, receiver) {
            Some(found) if found.rule.role == Role::Parameter => {
                // In `(b *Basket[T])` the type arguments declare the method's generics.
                for generic in found.all(Part::Generic) {
                    self.declare_generic(generic, DeclFlags::empty());
                }
                let written = self.lower_part(&found, Part::Type, Want::TYPE);
                found.all(Part::Pattern).for_each(|pattern| {
                    self.bind(pattern, written, &mut Binder::Parameter { is_annotated: true })
                });
                written
            }
            _ => self.lower(receiver, Want::TYPE),
        };
        self.current().annotation = written;
        self.name_impl(id);
        if self.conventions.added_members == AddedMembers::InScope {
            self.enter_container(id);
        }
        self.scopes.enter(ScopeKind::Members)
    }

    /// `this` in an object literal is the literal only inside its methods.
    pub fn enter_member(&mut self, id: DeclId, found: &Match, binds_this: bool) {
        let Decl { parent, flags, name, .. } = self.decls[id.index()];
        let is_member = self.is_member(id) && name != NameId::EMPTY;
        if is_member && (binds_this || self.decls[parent.index()].kind != DeclKind::Record) {
            self.frame.this = Some(parent);
            self.frame.is_static = flags.intersects(DeclFlags::STATIC | DeclFlags::CLASS_METHOD);
        } else if !self.is_member(id) && found.has(Options::OWN_THIS) {
            self.frame.this = None;
        }
        if is_member && self.conventions.bare_names == BareNames::Messages {
            self.frame.lookup_scope = id;
        }
        self.enter_extension(id);
    }

    /// The type that a function extends, as it is written or as a lambda's context gives it.
    pub fn set_receiver(&mut self, found: &Match<'a>, expected: ExprId) {
        let receiver = if found.has(Options::RECEIVES) && expected.is_known() {
            self.push(Expr::ParameterOf { function: expected, index: RECEIVER_INDEX })
        } else {
            self.lower_part(found, Part::Extended, Want::TYPE)
        };
        if receiver.is_present() && self.conventions.bare_names == BareNames::Messages {
            // Its instance variables are still read as those of the code around it.
            self.add_receiver(receiver, self.frame.decl);
        } else if receiver.is_present() {
            self.current().flags |= DeclFlags::EXTENSION;
            self.current().bases = vec![receiver];
            let written = found.get(Part::Extended).map(|node| self.tree.text(node));
            let words = written.into_iter().flat_map(|text| text.split_whitespace().chain([":"]));
            self.drafts[self.frame.decl.index()].parameter_types.extend(words);
            self.enter_extension(self.frame.decl);
        }
    }
}
