//! Roles that declare something: functions, types and modules.

use std::ops::Range;

use smallvec::SmallVec;

use super::documented::Documented;
use super::modifiers::Modifiers;
use crate::extract::conventions::{AddedMembers, Locals, Overridable, Results};
use crate::extract::locals::scopes::{BindingKind, ScopeKind};
use crate::extract::lowering::{Frame, Lowering, Mode, Want};
use crate::extract::outline::tokens::SinkId;
use crate::extract::rules::{Match, Options, Part, Role, Table};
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
    /// The comment that may give its types.
    pub comment: Option<NodeId>,
    /// What tells a function from its overloads, as it is written.
    pub parameter_types: String,
    /// The trait of an `impl`, as it is written.
    pub implemented: String,
    pub signature_sinks: SmallVec<[SinkId; 2]>,
    pub body_sinks: SmallVec<[SinkId; 1]>,
    /// The symbol that it is a part of, as an overload signature or a second assignment.
    pub stands_for: Option<DeclId>,
    pub is_conditional: bool,
    /// The types around that of an `impl`, as they are written before its name.
    pub outer_types: String,
    /// The hashes of a symbol that has no tokens to itself.
    pub fixed_hashes: Option<(u64, u64)>,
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
        let name = self.local_name(name);
        let is_lexical = match self.scopes.kind() {
            ScopeKind::Module => false,
            ScopeKind::Members => self.conventions.locals == Locals::Dynamic,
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
        if parent == self.frame.decl && name != NameId::EMPTY && kind != DeclKind::Generic {
            flags |= self.frame.section;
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
        let mut found = found.clone();
        let qualifier = self.split_name(&mut found, kind);
        let found = &found;
        let inner_type = self.define_inner_type(found);
        if kind == DeclKind::TypeAlias && self.restates_its_type(found) {
            return inner_type;
        }
        let has_receiver = found.get(Part::Receiver).is_some() || qualifier.is_some();
        let (outer_frame, outer_scope) =
            (self.frame, has_receiver.then(|| self.scopes.enter(ScopeKind::Block)));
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
        let name = match found.get(Part::Name) {
            Some(path) if kind == DeclKind::Module && flags.contains(DeclFlags::NAMESPACE) => {
                let outer = if self.frame.decl == DeclId::FILE {
                    self.package
                } else {
                    self.current().name
                };
                self.dotted_name(outer, path)
            }
            _ => self.name_of(found, Part::Name),
        };
        flags.set(
            DeclFlags::SYMBOL,
            name != NameId::EMPTY
                && self.is_shown(found, kind)
                && !flags.contains(DeclFlags::PROTOTYPE),
        );
        if kind == DeclKind::Function
            && self.conventions.added_members == AddedMembers::InScope
            && self.names_its_class(name, qualifier.as_ref())
        {
            flags |= DeclFlags::CONSTRUCTOR;
        }

        let sites_before = self.sites.len();
        let members_scope = match &qualifier {
            Some((path, segments)) => Some(self.open_qualifier(*path, segments)),
            None => found.get(Part::Receiver).map(|receiver| self.open_receiver(receiver)),
        };
        let is_global = kind == DeclKind::Macro && flags.contains(DeclFlags::HOISTED);
        let id = if is_global {
            self.add_decl(DeclId::FILE, kind, name, flags)
        } else {
            self.declare(kind, name, flags)
        };
        if let Some(scope) = members_scope {
            self.scopes.leave(scope);
        }
        if flags.contains(DeclFlags::SYMBOL) {
            self.sites[sites_before..].iter_mut().for_each(|site| site.owner = id);
            self.frame.owner = id;
        }
        if self.frame.extended.is_present()
            && matches!(kind, DeclKind::Function | DeclKind::Variable)
        {
            let decl = &mut self.decls[id.index()];
            decl.flags.set(DeclFlags::EXTENSION, !decl.flags.contains(DeclFlags::STATIC));
            decl.bases.push(self.frame.extended);
        }
        let (section, extended) = Default::default();
        self.frame = Frame { decl: id, in_header: true, section, extended, ..self.frame };
        self.current().annotation = inner_type;
        // A decorator may declare generics.
        let header_scope = self.scopes.enter(ScopeKind::Block);
        for &decorator in &modifiers.decorators {
            self.lower(decorator, Want::VALUE);
        }
        self.drafts[id.index()].comment =
            self.comment_on(modifiers.statement.unwrap_or(found.node));
        if kind == DeclKind::Function {
            self.declare_documented_generics();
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
                self.current().flags.set(DeclFlags::RETYPED, written.is_present());
                self.fill(definition, expected, found.has(Options::BINDS_THIS));
            }
            None => {
                let expected =
                    if name == NameId::EMPTY { want.expected } else { self.expected_of_member(id) };
                self.fill(found, expected, found.has(Options::BINDS_THIS));
            }
        }
        self.scopes.leave(header_scope);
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
            self.push(Expr::member(of, name, Space::Value))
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
        // The bases of a class can use the parameters of its constructor.
        let starts_with_parameters = kind.is_class() || found.has(Options::PARAMETERS_FIRST);
        if starts_with_parameters {
            // A constructor's parameters can be of the types inside its class.
            let outer = self.frame.lookup_scope;
            if kind.is_class() && !self.current().flags.contains(DeclFlags::DELEGATE) {
                self.frame.lookup_scope = id;
            }
            self.parameters(found, expected);
            self.frame.lookup_scope = outer;
        }
        if matches!(kind, DeclKind::Function | DeclKind::Variable | DeclKind::Test) {
            self.set_receiver(found, expected);
        }
        if found.has(Options::BODILESS) {
            found.all(Part::Item).for_each(|node| self.add_base(node, SiteRole::Extends, false));
            for name in found.all(Part::Generic) {
                self.declare_generic(name, DeclFlags::empty());
            }
        } else if kind != DeclKind::Record || found.get(Part::Body).is_some() {
            self.lower_rest(found, Want::VALUE);
        }
        if matches!(kind, DeclKind::Function | DeclKind::Variable) {
            // By now the header has said whether it is static.
            self.enter_member(id, found, binds_this);
        }
        found.all(Part::Trait).for_each(|node| self.implemented_trait(node));
        if !starts_with_parameters {
            self.parameters(found, expected);
        }
        let later_lists = self.curried_parameters(found);
        let written = match (found.get(Part::Results), self.current().annotation) {
            (Some(results), _) => self.results(results),
            (None, ExprId::ABSENT) => {
                let written = self.lower_part(found, Part::Type, Want::TYPE);
                self.declared(written, found.get(Part::Type), self.declarator_of(found))
            }
            (None, inner_type) => inner_type,
        };
        let documented = if kind == DeclKind::Function {
            self.documented_type(self.drafts[id.index()].comment, Documented::Result)
        } else {
            ExprId::ABSENT
        };
        let written = self.better_type(written, documented);
        self.current().annotation = written;
        self.frame.in_header = false;
        match kind {
            DeclKind::Function | DeclKind::Test => {
                self.function_body(found, expected);
                let inferred = self.current().value;
                self.current().value = self.hinted(inferred, documented);
            }
            DeclKind::Variable | DeclKind::TypeAlias | DeclKind::Macro => {
                self.frame.in_body |= kind == DeclKind::Macro;
                if found.get(Part::Value).is_some() && self.is_member(id) {
                    self.current().flags |= DeclFlags::DISPENSABLE;
                }
                let value =
                    self.lower_part(found, Part::Value, Want::expecting(written.or(expected)));
                let value = self.follow_steps(value, found.rule.via);
                self.texts.note_typed(written, value);
                self.note_decorated(found.node, written);
                self.current().value = if written.is_known() {
                    ExprId::ABSENT
                } else {
                    value.or(self.current().value)
                };
            }
            _ => self.container_body(found, expected),
        }
        self.return_curried(&later_lists);
        self.scopes.leave(outer_scope);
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
        let outer_scope = self.scopes.enter_body(self.conventions.locals == Locals::Dynamic);
        if let Results::InLocal(name) = self.conventions.results {
            let name = self.names.intern(name);
            self.bind_parameter(name, written);
        }
        let tail = self.lower(body, Want::expecting(expected_result));
        self.scopes.leave(outer_scope);

        let is_inferred =
            self.conventions.results.are_inferred() || self.current().name == NameId::EMPTY;
        if written.is_present() || !is_inferred || self.current().kind == DeclKind::Test {
            return;
        }
        let draft = &mut self.drafts[id.index()];
        let (returned, yielded) = (std::mem::take(&mut draft.returned), draft.yielded);
        let mut value = self.union_of(returned.into_iter().chain([tail]));
        if let Some((generator, item)) = yielded {
            value = self.builtin(generator, [item].into());
        } else if let Results::InferredOrPromised(promise) = self.conventions.results
            && self.current().flags.contains(DeclFlags::ASYNC)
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
            let segments =
                found.get(Part::Type).map(|path| self.segments(path)).unwrap_or_default();
            self.qualify_impl(id, &segments);
        }
        let parent = &self.decls[self.decls[id.index()].parent.index()];
        if kind == DeclKind::Record && parent.flags.contains(DeclFlags::VARIANT) {
            // The body of an enum constant is a subclass of the enum.
            let base = self.push(Expr::This(parent.parent));
            self.current().bases.push(base);
        }
        self.drafts[id.index()].expected_result = expected;
        self.note_literal(found, found.node, expected);
        let Some(body) = found
            .get(Part::Body)
            .or((kind == DeclKind::Record || found.has(Options::BODILESS)).then_some(found.node))
        else {
            return;
        };
        self.current().flags |= DeclFlags::HAS_BODY;
        if kind == DeclKind::Enum && self.current().flags.contains(DeclFlags::EMBEDDED) {
            self.frame.decl = self.current().parent;
            self.lower_children(body, Want::VALUE);
            self.frame.decl = id;
            return;
        }
        self.frame.extended = self.lower_part(found, Part::Extended, Want::TYPE);
        // In a literal, `this` and bare names mean what they do around it.
        let is_literal = kind == DeclKind::Record
            && self.current().bases.is_empty()
            && !found.has(Options::ANONYMOUS_CLASS);
        if !is_literal {
            self.enter_container(id);
        }
        let outer_scope = self.scopes.enter(if kind == DeclKind::Module {
            ScopeKind::Module
        } else {
            ScopeKind::Members
        });
        match self.rules.find(Table::Code, &self.tree, body) {
            // The members stand beside the header, whose parts are captured.
            _ if body == found.node && found.rule.options.contains(Options::BODILESS) => {
                self.lower_rest(found, Want::VALUE);
                ExprId::ABSENT
            }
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
        if decl.kind != DeclKind::Impl || self.conventions.added_members == AddedMembers::InScope {
            self.frame.lookup_scope = id;
        }
        if decl.kind.has_members() && !decl.flags.contains(DeclFlags::VARIANT) {
            (self.frame.this, self.frame.is_static) = (Some(id), false);
        }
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
            "" => {
                self.texts.note_typed(self.decls[id].annotation, value);
                self.drafts[id].returned.push(value);
            }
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
        let body = body.or(found.has(Options::BODILESS).then_some(found.node));
        self.locate(id, found.node, name_node, body, modifiers);
        if body == Some(found.node) {
            let header = self.tree.text(found.node).lines().next().unwrap_or_default();
            self.drafts[id.index()].signature.end += header.len() as u32;
        }
        self.claim_tokens(id, found.node, name_node, body, &modifiers.decorators);
        let may_override = kind == DeclKind::Function
            || (kind == DeclKind::Variable
                && self.conventions.overridable == Overridable::MethodsAndFields);
        if let Some(node) = name_node.filter(|_| may_override && self.is_member(id)) {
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
