//! Calls, constructions and their arguments.

use crate::extract::locals::scopes::ScopeKind;
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part, Role};
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, NameId, SiteRole, Space, TRAILING};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    pub fn call(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let sites_before = self.sites.len();
        let mut callee = self.callee(found, want);
        // The call is added first, so that its arguments can ask what it expects of them.
        let call = self.push(Expr::Unknown);
        if let Some(site) = self.site_naming(callee, sites_before) {
            (site.role, site.expr) = (SiteRole::Call, call);
        }
        if let Some(list) = found.get(Part::TypeArguments) {
            let arguments = self.lower_list(Some(list), Want::TYPE);
            callee = self.push(Expr::Applied { of: callee, arguments });
        }
        if let Some(node) = found.get(Part::Generic) {
            let arguments = [self.lower(node, Want::TYPE)].into();
            callee = self.push(Expr::Applied { of: callee, arguments });
        }
        let mut arguments = Vec::new();
        let in_header = std::mem::replace(&mut self.frame.in_header, false);
        if found.has(Options::PROPS) {
            let props = self.push(Expr::Argument { call, index: 0 });
            self.note_literal(found, found.node, props);
            self.lower_rest(found, Want::expecting(props));
            arguments.push(self.push(Expr::Spread(ExprId::UNKNOWN)));
        } else {
            let mut next = found.get(Part::Arguments).and_then(|list| self.tree.first_child(list));
            while let Some(node) = next {
                next = self.tree.next_sibling(node);
                if self.tree.is_named(node) || self.rules.role_of(&self.tree, node).is_some() {
                    let position = arguments.len();
                    let asked = self.with_expected_result(call, node, want);
                    self.argument(node, asked, &mut arguments);
                    if found.has(Options::KEYWORD_FIELDS)
                        && let Some(argument) = arguments.get(position)
                        && let Expr::Keyword { name, .. } = self.exprs[argument.index()]
                    {
                        self.add_site(SiteRole::Keyword, node, name, callee);
                    }
                }
            }
            found.all(Part::Item).for_each(|node| self.argument(node, call, &mut arguments));
            for node in found.all(Part::Trailing) {
                let (name, position) = (self.names.intern(TRAILING), arguments.len());
                self.argument(node, call, &mut arguments);
                if let Some(&value) = arguments.get(position) {
                    arguments[position] = self.push(Expr::Keyword { name, value });
                }
            }
            // An initialiser sets the members of what the call makes.
            self.lower_part(found, Part::Value, Want::expecting(call));
            self.lower_rest(found, Want::VALUE);
        }
        self.frame.in_header = in_header;
        let class = arguments.first().copied().filter(|_| found.has(Options::INSTANTIATES));
        self.exprs[call.index()] = Expr::Call { callee, arguments: arguments.into() };
        let mut value = found.get(Part::Body).map_or(call, |body| self.anonymous_class(call, body));
        if let Some(class) = class {
            let of = self.push(Expr::Instance { of: class, arguments: Box::default() });
            value = self.push(Expr::Narrowed { of: value, to: of });
        } else if found.get(Part::Type).is_some() && !found.rule.name.is_empty() {
            value = self.builtin(found.rule.name, [value].into());
        }
        self.follow_steps(value, found.rule.via)
    }

    /// The written type of a call's result may be all that tells the parameters of a lambda in it.
    fn with_expected_result(&mut self, call: ExprId, argument: NodeId, want: Want) -> ExprId {
        match &self.exprs[want.expected.index()] {
            Expr::Instance { arguments, .. }
                if !arguments.is_empty() && self.is_lambda(argument) =>
            {
                self.push(Expr::Narrowed { of: call, to: want.expected })
            }
            _ => call,
        }
    }

    pub fn is_lambda(&self, node: NodeId) -> bool {
        !self.tree.is_leaf(node)
            && self.rules.role_of(&self.tree, node) == Some(Role::Define(DeclKind::Function))
    }

    fn callee(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        if let Some(node) = found.get(Part::Type) {
            let instance = self.lower(node, Want::TYPE);
            return self.class_of(instance);
        }
        let Some(node) = found.get(Part::Name) else {
            let want = Want { space: Space::Callee, ..Want::expecting(want.expected) };
            if found.get(Part::Callee).is_some() {
                let is_contextual = found.has(Options::PASSES_CONTEXT)
                    && self.tree.text(found.node).starts_with('.');
                return self.lower_part(
                    found,
                    Part::Callee,
                    if is_contextual { want } else { Want { expected: ExprId::ABSENT, ..want } },
                );
            }
            return self.unnamed_callee(found, want);
        };
        let name = self.name_of(found, Part::Name);
        let callee = if found.has(Options::CHAINED) {
            let class = self.lower(node, Want::VALUE);
            self.push(Expr::Constructor(class))
        } else if let Some(of) = self.unwritten_object(found, want) {
            self.push(Expr::member(of, name, Space::Callee))
        } else if let Some(outer) = found.get(Part::Path) {
            let of = self.lower(outer, Want::VALUE);
            self.push(Expr::member(of, name, Space::Type))
        } else if let Some(object) = found.get(Part::Object) {
            let is_type = self.find_rule(object, Want::VALUE).is_some_and(|it| it.rule.is_type);
            let of = self.lower(object, if is_type { Want::PATH } else { Want::VALUE });
            self.written_member(of, name, Space::Callee)
        } else {
            self.use_name(name, Space::Callee)
        };
        self.add_site(SiteRole::Reference, node, name, callee);
        callee
    }

    /// `new()` makes what is expected, and a bare `super` runs the method that this one overrides.
    fn unnamed_callee(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let callee = match self.unwritten_object(found, want) {
            Some(this) if found.has(Options::OF_THIS) => self.push(Expr::ClassOf(this)),
            Some(class) => class,
            None => {
                let of =
                    self.frame.this.map_or(ExprId::UNKNOWN, |class| self.push(Expr::Super(class)));
                self.push(Expr::member(
                    of,
                    self.decls[self.frame.owner.index()].name,
                    Space::Callee,
                ))
            }
        };
        let keyword = self
            .tree
            .descendants(found.node)
            .find(|&node| self.tree.is_leaf(node))
            .unwrap_or(found.node);
        let name = self.intern(keyword);
        self.add_site(SiteRole::Reference, keyword, name, callee);
        callee
    }

    pub fn use_placeholder(&mut self) -> ExprId {
        self.placeholder.1 = true;
        self.push(Expr::ParameterOf { function: self.placeholder.0.or(ExprId::UNKNOWN), index: 0 })
    }

    fn argument(&mut self, node: NodeId, call: ExprId, arguments: &mut Vec<ExprId>) {
        let expected = if self.tree.is_leaf(node) {
            ExprId::ABSENT
        } else {
            self.push(Expr::Argument { call, index: arguments.len() as u32 })
        };
        // A placeholder on its own belongs to the argument around this one.
        let outer = (self.tree.text(node) != "_")
            .then(|| std::mem::replace(&mut self.placeholder, (expected, false)));
        let outer_member = self.implicit_member.take();
        let mut value = self.lower(node, Want::expecting(expected));
        // Its type follows from the call, which can therefore hold no more of it than its first name.
        if let Some(name) = std::mem::replace(&mut self.implicit_member, outer_member)
            && self.starts_with_context(value, expected)
        {
            let nothing = self.push(Expr::Nothing);
            let of = self.push(Expr::ClassOf(nothing));
            let member = if name == NameId::EMPTY {
                ExprId::UNKNOWN
            } else {
                self.push(Expr::member(of, name, Space::Any))
            };
            value = match self.exprs[value.index()] {
                Expr::Keyword { name, .. } => self.push(Expr::Keyword { name, value: member }),
                _ => member,
            };
        }
        if outer.is_some_and(|outer| std::mem::replace(&mut self.placeholder, outer).1) {
            let lambda = self.add_decl(
                self.frame.decl,
                DeclKind::Function,
                NameId::EMPTY,
                DeclFlags::IMPLICIT_PARAMETERS,
            );
            self.decls[lambda.index()].value = value;
            value = self.push(Expr::Decl(lambda));
        }
        arguments.extend(Some(value).filter(|value| value.is_present()));
    }

    fn starts_with_context(&self, mut value: ExprId, expected: ExprId) -> bool {
        while let Expr::Keyword { value: inner, .. }
        | Expr::Call { callee: inner, .. }
        | Expr::Member { of: inner, .. }
        | Expr::ClassOf(inner) = self.exprs[value.index()]
        {
            value = inner;
        }
        value == expected
    }

    pub fn call_of(&mut self, callee: ExprId) -> ExprId {
        self.push(Expr::Call { callee, arguments: Box::default() })
    }

    pub fn macro_call(&mut self, callee: NodeId) {
        let sites_before = self.sites.len();
        let named = self.lower(callee, Want { space: Space::Macro, ..Want::VALUE });
        if let Some(site) = self.site_naming(named, sites_before) {
            site.role = SiteRole::Call;
        }
        if matches!(self.scopes.kind(), ScopeKind::Module | ScopeKind::Members) {
            self.current().flags |= DeclFlags::OPEN;
        }
    }

    fn anonymous_class(&mut self, base: ExprId, body: NodeId) -> ExprId {
        let id = self.declare(DeclKind::Record, NameId::EMPTY, DeclFlags::empty());
        self.decls[id.index()].bases.push(base);
        let outer_frame = self.frame;
        self.frame.decl = id;
        self.enter_container(id);
        let outer_scope = self.scopes.enter(ScopeKind::Members);
        self.declaration_scope(|this| this.lower_children(body, Want::VALUE));
        self.scopes.leave(outer_scope);
        self.frame = outer_frame;
        self.push(Expr::Decl(id))
    }

    /// A struct literal. One without a type has that which `via` finds in the expected one.
    pub fn construct(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let sites_before = self.sites.len();
        let instance = match found.get(Part::Type) {
            Some(node) => self.lower(node, Want::TYPE),
            None => self.follow_steps(want.expected, found.rule.via).or(ExprId::UNKNOWN),
        };
        if let Some(site) = self.site_naming(instance, sites_before) {
            site.role = SiteRole::Call;
        }
        let body = found.get(Part::Body).unwrap_or(found.node);
        self.note_literal(found, body, instance);
        if found.rule.name.is_empty() && !found.has(Options::STORES) {
            self.lower_children(body, Want::expecting(instance));
        } else {
            self.entries(found, body, instance);
        }
        instance
    }

    /// Those that name no field fill the fields in order, or go to the method that the rule names.
    fn entries(&mut self, found: &Match<'a>, list: NodeId, instance: ExprId) {
        let entries: Vec<_> = self.tree.named_children(list).collect();
        for (index, entry) in entries.into_iter().enumerate() {
            let role = self.rules.role_of(&self.tree, entry);
            if !instance.is_known() || matches!(role, Some(Role::Keyword | Role::Assign)) {
                self.lower(entry, Want::expecting(instance));
            } else if !found.rule.name.is_empty() {
                self.add_entry(instance, found.rule.name, entry);
            } else {
                let value = self.lower(entry, Want::expecting(instance));
                if matches!(role, Some(Role::Name | Role::Value | Role::Builtin)) {
                    let field = self.push(Expr::Element { of: instance, index: index as u32 });
                    self.note_store(field, entry, value);
                }
            }
        }
    }

    pub fn keyword(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let name = self.name_of(found, Part::Name);
        let mut value_want = want;
        if let Some(node) = found.get(Part::Name).filter(|_| found.has(Options::FIELD)) {
            if matches!(self.exprs[want.expected.index()], Expr::Builtin { .. }) {
                // The key of a map literal is a value, not a field.
                self.lower(node, Want::VALUE);
            } else if want.expected.is_known() {
                value_want.expected = self.push(Expr::member(want.expected, name, Space::Value));
                if !found.has(Options::QUIET) {
                    self.add_site(SiteRole::Reference, node, name, value_want.expected);
                }
            }
        }
        let value = self.lower_part(found, Part::Item, value_want);
        if let Some(node) = found.get(Part::Item).filter(|_| found.has(Options::STORES)) {
            self.note_store(value_want.expected, node, value);
        }
        self.push(Expr::Keyword { name, value })
    }

    /// `{ name }` in an object literal.
    pub fn shorthand(&mut self, found: &Match<'a>) -> ExprId {
        let value = self.name_use(found, Want::VALUE);
        let name = self.intern(found.node);
        let id = self.add_decl(self.frame.decl, DeclKind::Variable, name, DeclFlags::empty());
        self.decls[id.index()].value = value;
        value
    }

    pub fn spread(&mut self, found: &Match<'a>) -> ExprId {
        let value = self.lower_part(found, Part::Value, Want::VALUE);
        if self.scopes.kind() == ScopeKind::Members && self.current().kind == DeclKind::Record {
            // A later spread wins over an earlier one.
            self.current().bases.insert(0, value);
        }
        let item = self.follow_steps(value, "*");
        self.push(Expr::Spread(item))
    }
}
