//! Roles that declare something: functions, types and modules.

use std::ops::Range;

use smallvec::SmallVec;

use super::lowering::{Frame, Lowering, Mode, Want};
use super::modifiers::Modifiers;
use super::rules::{Match, Options, Part, Role, Table};
use super::scopes::{BindingKind, ScopeKind};
use super::tokens::SinkId;
use super::variables::Binder;
use crate::facts::{
    DEFAULT_EXPORT, Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, SiteRole, Space,
};
use crate::syntax::NodeId;

/// What is known of a declaration only while its tree is at hand.
#[derive(Clone, Default)]
pub struct Draft {
    pub name_offset: u32,
    /// The first node of the declaration, with its decorators and keywords.
    pub first: Option<NodeId>,
    pub extent: Range<u32>,
    pub signature: Range<u32>,
    pub doc: Range<u32>,
    /// What tells it from its namesakes: parameter types, or the trait of an `impl`.
    pub distinction: String,
    pub signature_sinks: SmallVec<[SinkId; 2]>,
    pub body_sinks: SmallVec<[SinkId; 1]>,
    /// The symbol that it is a part of, as an overload signature or a second assignment.
    pub stands_for: Option<DeclId>,
    pub is_conditional: bool,
    pub expected_result: ExprId,
    pub returned: SmallVec<[ExprId; 2]>,
    /// The prelude type of a generator, and what it yields.
    pub yielded: Option<(&'static str, ExprId)>,
}

impl<'a> Lowering<'a> {
    pub fn declare_file(&mut self) {
        let body_sinks = [self.sinks.open(NodeId::ROOT)].into();
        self.decls.push(Decl { flags: DeclFlags::SYMBOL, ..Decl::default() });
        self.drafts.push(Draft {
            extent: 0..self.tree.source.len() as u32,
            body_sinks,
            ..Draft::default()
        });
    }

    /// Adds a declaration to the one that the walk is in, and binds its name if that is local.
    pub fn declare(&mut self, kind: DeclKind, name: NameId, flags: DeclFlags) -> DeclId {
        let id = self.add_decl(self.frame.decl, kind, name, flags);
        let is_lexical = match self.scopes.kind() {
            ScopeKind::Module => false,
            ScopeKind::Members => self.conventions.classes_are_code,
            ScopeKind::FunctionBody | ScopeKind::Block => true,
        };
        let space = match kind {
            DeclKind::Impl | DeclKind::Test | DeclKind::Record => return id,
            DeclKind::Function | DeclKind::Variable => Space::Value,
            DeclKind::Macro => Space::Macro,
            DeclKind::Alias => Space::Any,
            _ => Space::Type,
        };
        if is_lexical && name != NameId::EMPTY && !flags.contains(DeclFlags::EXPORT_ONLY) {
            let value = self.push(Expr::Decl(id));
            self.scopes.bind(name, BindingKind::Declaration(space), value, false);
        }
        id
    }

    pub fn add_decl(
        &mut self,
        parent: DeclId,
        kind: DeclKind,
        name: NameId,
        mut flags: DeclFlags,
    ) -> DeclId {
        if (self.conventions.is_public_name)(self.names.get(name)) {
            flags |= DeclFlags::EXPORTED;
        }
        self.decls.push(Decl { kind, name, flags, parent, ..Decl::default() });
        self.drafts
            .push(Draft { is_conditional: self.scopes.is_conditional(), ..Draft::default() });
        DeclId::new(self.decls.len() - 1)
    }

    pub fn define(&mut self, found: &Match<'a>, kind: DeclKind, want: Want) -> ExprId {
        if kind == DeclKind::Generic {
            return self.define_generics(found);
        }
        let (outer_frame, outer_scope) =
            (self.frame, found.get(Part::Receiver).map(|_| self.scopes.enter(ScopeKind::Block)));
        let takes_modifiers = found.get(Part::Name).is_some()
            || kind == DeclKind::Impl
            || !found.rule.name.is_empty();
        let modifiers = if takes_modifiers { self.take_modifiers() } else { Modifiers::default() };
        let outer_modifiers = std::mem::take(&mut self.modifiers);
        let mut flags = modifiers.flags | found.rule.flags;
        flags.set(
            DeclFlags::TYPE_LEVEL,
            want.mode == Mode::Type || flags.contains(DeclFlags::TYPE_LEVEL),
        );
        let name = self.name_of(found, Part::Name);
        flags.set(DeclFlags::SYMBOL, name != NameId::EMPTY && self.is_shown(found, kind));

        let sites_before = self.sites.len();
        let members_scope = found.get(Part::Receiver).map(|receiver| self.open_receiver(receiver));
        let id = self.declare(kind, name, flags);
        if let Some(scope) = members_scope {
            self.scopes.leave(scope);
        }
        if flags.contains(DeclFlags::SYMBOL) {
            self.sites[sites_before..].iter_mut().for_each(|site| site.owner = id);
            self.frame.owner = id;
        }
        self.frame = Frame { decl: id, in_header: true, ..self.frame };
        for &decorator in &modifiers.decorators {
            self.lower(decorator, Want::VALUE);
        }
        let definition = found
            .get(Part::Definition)
            .and_then(|node| self.rules.find(Table::Code, &self.tree, node));
        match &definition {
            Some(definition) => {
                self.lower_rest(found, Want::VALUE);
                let written = self.lower_part(found, Part::Type, Want::TYPE);
                let expected = written.or(self.expected_of_member(id));
                self.current().flags |= definition.rule.flags;
                self.fill(definition, expected, found.has(Options::BINDS_THIS));
            }
            None => {
                let expected =
                    if name == NameId::EMPTY { want.expected } else { self.expected_of_member(id) };
                self.fill(found, expected, found.has(Options::BINDS_THIS));
            }
        }
        self.describe(found, definition.as_ref().unwrap_or(found), &modifiers);
        (self.frame, self.modifiers) = (outer_frame, outer_modifiers);
        if let Some(scope) = outer_scope {
            self.scopes.leave(scope);
        }
        if flags.contains(DeclFlags::DEFAULT_EXPORT) {
            self.export_as(DEFAULT_EXPORT, id);
        }
        self.push(Expr::Decl(id))
    }

    pub fn is_shown(&self, found: &Match, kind: DeclKind) -> bool {
        let parent = &self.decls[self.frame.decl.index()];
        let is_minor =
            found.has(Options::MINOR) && parent.kind == DeclKind::Record && self.frame.in_function;
        kind != DeclKind::Impl && !found.has(Options::HIDDEN) && !is_minor
    }

    pub fn is_member(&self, id: DeclId) -> bool {
        self.decls[self.decls[id.index()].parent.index()].kind.has_members()
    }

    /// For a member of an object literal, the member of the type that the literal should have.
    fn expected_of_member(&mut self, id: DeclId) -> ExprId {
        let Decl { parent, name, .. } = self.decls[id.index()];
        let of = self.drafts[parent.index()].expected_result;
        if self.decls[parent.index()].kind == DeclKind::Record && of.is_known() {
            self.push(Expr::Member { of, name, space: Space::Value })
        } else {
            ExprId::ABSENT
        }
    }

    /// Lowers the header and the body of the current declaration.
    fn fill(&mut self, found: &Match<'a>, expected: ExprId, binds_this: bool) {
        let (id, kind) = (self.frame.decl, self.current().kind);
        let outer_scope = self.scopes.enter(ScopeKind::Block);
        if matches!(kind, DeclKind::Impl | DeclKind::Interface) {
            self.frame.this = Some(id);
        }
        // A function expression can call itself by a name that nothing else sees.
        if let Some(name) = found.get(Part::Alias).map(|node| self.intern(node)) {
            let itself = self.push(Expr::Decl(id));
            self.scopes.bind(name, BindingKind::Declaration(Space::Value), itself, false);
        }
        self.frame.in_function |= matches!(kind, DeclKind::Function | DeclKind::Test);
        if kind != DeclKind::Record || found.get(Part::Body).is_some() {
            self.lower_rest(found, Want::VALUE);
        }
        if matches!(kind, DeclKind::Function | DeclKind::Variable) && self.is_member(id) {
            self.enter_member(id, binds_this);
        } else if found.has(Options::OWN_THIS) {
            self.frame.this = None;
        }
        found.all(Part::Trait).for_each(|node| self.implemented_trait(node));
        self.parameters(found, expected);
        let written = match found.get(Part::Results) {
            Some(results) => self.results(results),
            None => self.lower_part(found, Part::Type, Want::TYPE),
        };
        self.current().annotation = written;
        self.frame.in_header = false;
        match kind {
            DeclKind::Function | DeclKind::Test => self.function_body(found, expected),
            DeclKind::Variable | DeclKind::TypeAlias | DeclKind::Macro => {
                let value =
                    self.lower_part(found, Part::Value, Want::expecting(written.or(expected)));
                self.current().value = if written.is_known() { ExprId::ABSENT } else { value };
            }
            _ => self.container_body(found, expected),
        }
        self.scopes.leave(outer_scope);
    }

    /// `this` in an object literal is the literal only inside its methods.
    fn enter_member(&mut self, id: DeclId, binds_this: bool) {
        let Decl { parent, flags, .. } = self.decls[id.index()];
        if binds_this || self.decls[parent.index()].kind != DeclKind::Record {
            self.frame.this = Some(parent);
            self.frame.is_static = flags.intersects(DeclFlags::STATIC | DeclFlags::CLASS_METHOD);
        }
    }

    fn function_body(&mut self, found: &Match<'a>, expected: ExprId) {
        let id = self.frame.decl;
        let Some(body) = found.get(Part::Body) else { return };
        self.current().flags |= DeclFlags::HAS_BODY;
        let written = self.current().annotation;
        let expected_result = if written.is_present() || !expected.is_known() {
            written
        } else {
            self.call_of(expected)
        };
        self.drafts[id.index()].expected_result = expected_result;
        self.frame.in_body = true;
        let outer_scope = self.scopes.enter_body(self.conventions.classes_are_code);
        let tail = self.lower(body, Want::expecting(expected_result));
        self.scopes.leave(outer_scope);

        let is_inferred = self.conventions.infers_results || self.current().name == NameId::EMPTY;
        if written.is_present() || !is_inferred || self.current().kind == DeclKind::Test {
            return;
        }
        let draft = &mut self.drafts[id.index()];
        let (returned, yielded) = (std::mem::take(&mut draft.returned), draft.yielded);
        let mut value = self.union_of(returned.into_iter().chain([tail]));
        if let Some((generator, item)) = yielded {
            value = self.builtin(generator, [item].into());
        } else if let Some(promise) =
            self.conventions.promise.filter(|_| self.current().flags.contains(DeclFlags::ASYNC))
        {
            let awaited = self.follow_steps(value, "__awaited?");
            value = self.builtin(promise, [awaited].into());
        }
        self.current().value = value;
    }

    fn container_body(&mut self, found: &Match<'a>, expected: ExprId) {
        let (id, kind) = (self.frame.decl, self.current().kind);
        if kind == DeclKind::Impl {
            self.name_impl(id);
        }
        let parent = &self.decls[self.decls[id.index()].parent.index()];
        if kind == DeclKind::Record && parent.flags.contains(DeclFlags::VARIANT) {
            // The body of an enum constant is a subclass of the enum.
            let base = self.push(Expr::This(parent.parent));
            self.current().bases.push(base);
        }
        self.drafts[id.index()].expected_result = expected;
        let Some(body) = found.get(Part::Body).or((kind == DeclKind::Record).then_some(found.node))
        else {
            return;
        };
        self.current().flags |= DeclFlags::HAS_BODY;
        self.enter_container(id);
        let outer_scope = self.scopes.enter(if kind == DeclKind::Module {
            ScopeKind::Module
        } else {
            ScopeKind::Members
        });
        match self.rules.find(Table::Code, &self.tree, body) {
            Some(fields) if matches!(fields.rule.role, Role::PositionalFields | Role::Variable) => {
                self.lower(body, Want::VALUE)
            }
            _ => self.lower_children(body, Want::VALUE),
        };
        self.scopes.leave(outer_scope);
        // The methods of a literal implement those of the type that it is expected to have.
        let has_methods =
            self.decls[id.index()..].iter().any(|member| member.parent == id && member.is_symbol());
        if kind == DeclKind::Record && has_methods {
            self.current().annotation = expected;
        }
    }

    pub fn enter_container(&mut self, id: DeclId) {
        let decl = &self.decls[id.index()];
        let is_literal = decl.kind == DeclKind::Record && decl.bases.is_empty();
        if decl.kind != DeclKind::Impl && !is_literal {
            self.frame.lookup_scope = id;
        }
        if decl.kind.has_members() && !is_literal && !decl.flags.contains(DeclFlags::VARIANT) {
            (self.frame.this, self.frame.is_static) = (Some(id), false);
        }
    }

    /// An `impl` goes by the name of its type.
    fn name_impl(&mut self, id: DeclId) {
        let written = self.decls[id.index()].annotation;
        self.decls[id.index()].name = match self.exprs[self.named_part(written).index()] {
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin { name, .. } => {
                name
            }
            _ => NameId::EMPTY,
        };
    }

    /// Opens the `impl` that a method with a receiver clause implies, and its scope of members.
    fn open_receiver(&mut self, receiver: NodeId) -> super::scopes::ScopeId {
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
        self.scopes.enter(ScopeKind::Members)
    }

    pub fn doc(&mut self, found: &Match<'a>) {
        let (draft, range) =
            (&mut self.drafts[self.frame.decl.index()], self.tree.range(found.node));
        let comes_first =
            self.tree.named_children(self.tree.parent(found.node)).next() == Some(found.node);
        if comes_first && draft.doc.is_empty() {
            draft.doc = range;
        }
    }

    pub fn return_value(&mut self, found: &Match<'a>) {
        let id = self.frame.decl.index();
        let value =
            self.lower_part(found, Part::Value, Want::expecting(self.drafts[id].expected_result));
        match found.rule.name {
            "" => self.drafts[id].returned.push(value),
            generator => {
                self.drafts[id].yielded.get_or_insert((generator, value.or(ExprId::UNKNOWN)));
            }
        }
    }

    /// Notes where the current declaration stands, and which tokens are its own.
    fn describe(&mut self, found: &Match, definition: &Match, modifiers: &Modifiers) {
        let id = self.frame.decl;
        let (kind, name) = (self.current().kind, self.current().name);
        if !self.current().is_symbol() && kind != DeclKind::Impl {
            return;
        }
        let body = definition
            .get(Part::Body)
            .or(definition.get(Part::Value))
            .or(definition.get(Part::Ignored).filter(|_| kind == DeclKind::Macro));
        let name_node = found.get(Part::Name).filter(|_| kind != DeclKind::Impl);
        self.locate(id, found.node, name_node, body, modifiers);
        self.claim_tokens(id, found.node, name_node, body, &modifiers.decorators);
        if let Some(node) = name_node.filter(|_| kind == DeclKind::Function && self.is_member(id)) {
            let method = self.push(Expr::Decl(id));
            self.add_site(SiteRole::Method, node, name, method);
        }
    }

    pub fn locate(
        &mut self,
        id: DeclId,
        node: NodeId,
        name: Option<NodeId>,
        body: Option<NodeId>,
        modifiers: &Modifiers,
    ) {
        let statement = modifiers.statement.unwrap_or(node);
        let start_of = |node: NodeId| self.tree.range(node).start;
        let first = modifiers
            .decorators
            .iter()
            .copied()
            .chain([statement])
            .min_by_key(|&node| start_of(node));
        let end = self.tree.range(node).end;
        let draft = &mut self.drafts[id.index()];
        draft.first = first;
        draft.name_offset = start_of(name.unwrap_or(node));
        draft.extent = start_of(first.unwrap_or(node))..end;
        draft.signature = start_of(statement)..body.map_or(end, start_of);
    }
}
