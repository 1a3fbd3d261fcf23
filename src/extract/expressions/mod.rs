//! Roles that are worth a value or a type, other than calls.

pub mod calls;
pub mod conditions;
pub mod qualified;

use smallvec::SmallVec;

use super::lowering::{Lowering, Mode, Want};
use super::rules::{Match, Options, Part, Role};
use crate::facts::{DeclFlags, DeclId, Expr, ExprId, NameId, Site, SiteRole, Space};
use crate::syntax::NodeId;

/// A long literal or union is known by its first items.
const MAX_ITEMS: usize = 8;

impl<'a> Lowering<'a> {
    pub fn use_name(&mut self, name: NameId, space: Space) -> ExprId {
        let expr = self.push(Expr::Name { name, space, scope: self.frame.lookup_scope });
        self.scopes.note_use(expr);
        expr
    }

    pub fn name_use(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let node = found.get(Part::Name).unwrap_or(found.node);
        let name = match self.name_text(node) {
            tag if found.has(Options::PASCAL_CASE) => self.names.intern(pascal_case(tag)),
            _ => self.intern(node),
        };
        if found.has(Options::LOCAL) {
            let is_local = self.scopes.has_local(name);
            return if is_local { self.use_name(name, Space::Value) } else { ExprId::UNKNOWN };
        }
        let space = if found.has(Options::PROTOCOL) { Space::Any } else { want.space };
        let expr = self.use_name(name, space);
        self.add_site(SiteRole::Reference, node, name, expr);
        self.instance_if_type(expr, want)
    }

    pub fn member(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        if found.has(Options::OF_INSTANCES) {
            // A symbol in the body of a class stands for a member of its instances.
            let (of, name) = (self.push(Expr::Decl(self.frame.decl)), self.intern(found.node));
            let of = self.push(Expr::Instance { of, arguments: Box::default() });
            let member = self.push(Expr::Member { of, name, space: Space::Value });
            self.add_site(SiteRole::Reference, found.node, name, member);
            return ExprId::UNKNOWN;
        } else if found.has(Options::OF_THIS) && self.frame.this.is_none() {
            // Outside a class, an instance variable is one of the file.
            let name = self.intern(found.node);
            return self.use_name(name, Space::Value);
        }
        let of = match (found.get(Part::Object), found.get(Part::Path), found.get(Part::Type)) {
            // A chain that starts with a dot starts at the type that is expected of it.
            (Some(object), ..)
                if found.has(Options::PASSES_CONTEXT)
                    && self.tree.text(object).starts_with('.') =>
            {
                self.lower(object, Want::expecting(want.expected))
            }
            (Some(object), ..) if want.mode == Mode::Value => self.lower(object, Want::VALUE),
            (Some(path), ..) | (_, Some(path), _) => self.lower(path, Want::PATH),
            (_, _, Some(instance)) => self.lower(instance, Want::TYPE),
            _ => self.unwritten_object(found, want).unwrap_or_else(|| self.module_named("")),
        };
        let of = self.follow_steps(of, found.rule.via);
        self.lower_rest(found, Want::VALUE);
        let Some(node) =
            found.get(Part::Name).or(found.has(Options::OF_THIS).then_some(found.node))
        else {
            return ExprId::UNKNOWN;
        };
        if self.rules.role_of(&self.tree, node) == Some(Role::Qualified) {
            return self.qualified_member(of, node, want);
        }
        let name = if found.has(Options::WRITES) {
            self.names.intern([self.tree.text(node), "="].concat())
        } else {
            self.intern(node)
        };
        // `App["state"]` is the type of a value, and `App::run` a function that is not called here.
        let is_lookup_type = found.get(Part::Type).is_some();
        let space = match want.space {
            _ if is_lookup_type => Space::Value,
            _ if found.has(Options::CALLABLE) => Space::Callee,
            Space::Value if found.get(Part::Path).is_some() => Space::Any,
            space => space,
        };
        let expr = self.push(Expr::Member { of, name, space });
        self.add_site(SiteRole::Reference, node, name, expr);
        let text = self.tree.text(found.node);
        if let Some(&(_, narrowed)) = self
            .narrowed_members
            .iter()
            .rev()
            .take(8)
            .find(|member| member.0 == text && space == Space::Value)
        {
            return narrowed;
        }
        if is_lookup_type { expr } else { self.instance_if_type(expr, want) }
    }

    /// `object.name<T>`
    fn qualified_member(&mut self, of: ExprId, path: NodeId, want: Want) -> ExprId {
        let Some(&(node, list)) = self.segments(path).last() else { return ExprId::UNKNOWN };
        let name = self.intern(node);
        let of = self.push(Expr::Member { of, name, space: want.space });
        self.add_site(SiteRole::Reference, node, name, of);
        let arguments = self.lower_list(list, Want::TYPE);
        self.note_type_arity(of, arguments.len());
        self.push(if want.mode == Mode::Type {
            Expr::Instance { of, arguments }
        } else {
            Expr::Applied { of, arguments }
        })
    }

    /// The object of a member or a call that the code leaves to its context.
    pub fn unwritten_object(&mut self, found: &Match, want: Want) -> Option<ExprId> {
        if found.has(Options::CONTEXTUAL) {
            self.implicit_member =
                Some(found.get(Part::Name).map_or(NameId::EMPTY, |node| self.intern(node)));
            Some(self.push(Expr::ClassOf(want.expected.or(ExprId::UNKNOWN))))
        } else if found.has(Options::OF_SUPER) {
            Some(self.frame.this.map_or(ExprId::UNKNOWN, |class| self.push(Expr::Super(class))))
        } else if found.has(Options::OF_THIS) {
            Some(self.this(Want::TYPE))
        } else {
            found.has(Options::SUBJECT).then_some(self.subject.0)
        }
    }

    fn instance_if_type(&mut self, of: ExprId, want: Want) -> ExprId {
        if want.mode == Mode::Type {
            self.push(Expr::Instance { of, arguments: Box::default() })
        } else {
            of
        }
    }

    pub fn class_of(&mut self, instance: ExprId) -> ExprId {
        match &self.exprs[instance.index()] {
            Expr::Instance { of, arguments } if arguments.is_empty() => *of,
            _ => self.push(Expr::ClassOf(instance)),
        }
    }

    pub fn class_literal(&mut self, found: &Match<'a>) -> ExprId {
        let instance = match found.get(Part::Type) {
            Some(node) => self.lower(node, Want::TYPE),
            None if found.get(Part::Value).is_some() => {
                self.lower_part(found, Part::Value, Want::VALUE)
            }
            None => self.this(Want::TYPE),
        };
        self.push(Expr::ClassOf(instance))
    }

    pub fn this(&mut self, want: Want) -> ExprId {
        let Some(class) = self.frame.this else { return ExprId::UNKNOWN };
        let this = self.push(Expr::This(class));
        if self.frame.is_static && want.mode != Mode::Type {
            self.push(Expr::ClassOf(this))
        } else {
            this
        }
    }

    pub fn super_instance(&mut self, found: &Match<'a>) -> ExprId {
        self.lower_rest(found, Want::VALUE);
        // `super(Other, self)` starts somewhere else in the order of bases.
        let named = found.get(Part::Checked).map(|node| self.intern(node));
        // A lambda with a receiver has no `super` of its own.
        let outwards = std::iter::successors(self.frame.this, |id| {
            Some(self.decls[id.index()].parent).filter(|&parent| parent != DeclId::FILE)
        });
        let class = outwards
            .into_iter()
            .find(|id| {
                !self.decls[id.index()].flags.contains(DeclFlags::EXTENSION)
                    && self.decls[id.index()].name != NameId::EMPTY
                    || self.decls[id.index()].kind.has_members()
            })
            .filter(|class| named.is_none_or(|name| name == self.decls[class.index()].name));
        class.map_or(ExprId::UNKNOWN, |class| self.push(Expr::Super(class)))
    }

    /// A node that is worth one of its parts: parentheses, a cast, `await`, an index.
    pub fn forward(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let passed = if found.rule.via.is_empty() {
            want
        } else {
            Want { expected: ExprId::ABSENT, ..want }
        };
        let item = self.lower_part(found, Part::Item, passed);
        let written = self.lower_part(found, Part::Type, Want::TYPE);
        // What is assigned to something, or compared with it, has its type.
        let expected = if found.has(Options::LIKE_ITEM) { item } else { passed.expected };
        let value = self.lower_part(found, Part::Value, Want::expecting(written.or(expected)));
        self.lower_rest(found, Want::VALUE);
        let value = written.or(value).or(item).or(ExprId::UNKNOWN);
        self.follow_steps(value, found.rule.via)
    }

    pub fn follow_steps(&mut self, mut value: ExprId, steps: &'static str) -> ExprId {
        if steps.is_empty() || !value.is_known() {
            return value;
        }
        for step in steps.split('.') {
            let (name, of) =
                (self.names.intern(step.trim_end_matches(['(', ')', '?', '*'])), value);
            value = match step {
                _ if step.contains('|') => {
                    let alternatives =
                        step.split('|').map(|step| self.follow_steps(of, step)).collect();
                    self.push(Expr::FirstKnown(alternatives))
                }
                "*" => self.follow_steps(value, self.conventions.item),
                "()" => self.call_of(value),
                _ if step.ends_with('?') => self.push(Expr::Unwrap { of, name }),
                _ if step.ends_with(')') => {
                    let method = self.push(Expr::Member { of, name, space: Space::Callee });
                    self.call_of(method)
                }
                _ => self.push(Expr::Member { of, name, space: Space::Value }),
            };
        }
        value
    }

    /// Type arguments on a type or on a function.
    pub fn applied(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let base = self.lower_part(found, Part::Item, want);
        let mut arguments = self.lower_list(found.get(Part::TypeArguments), Want::TYPE).into_vec();
        arguments.extend(found.all(Part::Type).map(|node| self.lower(node, Want::TYPE)));
        self.note_type_arity(self.named_part(base), arguments.len());
        let arguments = arguments.into();
        match self.exprs[base.index()] {
            Expr::Instance { of, .. } if want.mode == Mode::Type => {
                self.push(Expr::Instance { of, arguments })
            }
            _ if want.mode == Mode::Type => base,
            _ => self.push(Expr::Applied { of: base, arguments }),
        }
    }

    /// An index that is written as a number, which picks one item of a tuple.
    pub fn element(&mut self, found: &Match<'a>) -> ExprId {
        let of = self.lower_part(found, Part::Value, Want::VALUE).or(self.lower_part(
            found,
            Part::Type,
            Want::TYPE,
        ));
        let index = found.get(Part::Name).and_then(|node| self.tree.text(node).parse().ok());
        self.push(Expr::Element { of, index: index.unwrap_or(u32::MAX) })
    }

    /// Something made of items: a literal, a tuple, a union or an operator.
    pub fn compound(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        self.lower_rest(found, Want::VALUE);
        let role = found.rule.role;
        let item_want = match role {
            Role::Union => want,
            _ if want.mode == Mode::Type => Want::TYPE,
            _ if found.get(Part::Item).is_none() => Want::VALUE,
            _ => Want::expecting(self.follow_steps(want.expected, "*")),
        };
        let mut items: SmallVec<[ExprId; 4]> = SmallVec::new();
        for &(part, node) in &found.captures {
            let item = match part {
                Part::Item => self.lower(node, item_want),
                Part::Type => self.lower(node, Want::TYPE),
                Part::Value => self.lower(node, Want::VALUE),
                _ => continue,
            };
            if item.is_present() && (items.len() < MAX_ITEMS || want.mode == Mode::Type) {
                items.push(item);
            }
        }
        let name =
            if found.rule.name.is_empty() { self.tree.text(found.node) } else { found.rule.name };
        match role {
            Role::Tuple => self.push(Expr::Tuple(items.as_slice().into())),
            Role::Union => self.union_of(items).or(ExprId::UNKNOWN),
            Role::Intrinsic => self.intrinsic(name, items.as_slice().into()),
            _ if found.has(Options::EACH) || items.is_empty() => {
                self.builtin(name, items.as_slice().into())
            }
            _ => {
                let item = self.union_of(items.into_iter().take(3));
                self.builtin(name, [item].into())
            }
        }
    }

    pub fn builtin(&mut self, name: &'a str, arguments: Box<[ExprId]>) -> ExprId {
        let name = self.names.intern(name);
        self.push(Expr::Builtin { name, arguments })
    }

    /// A call of a prelude function that stands for an operator or a macro.
    pub fn intrinsic(&mut self, name: &'a str, arguments: Box<[ExprId]>) -> ExprId {
        let name = self.names.intern(name);
        let callee = self.push(Expr::Name { name, space: Space::Callee, scope: DeclId::FILE });
        self.push(Expr::Call { callee, arguments })
    }

    pub fn union_of(&mut self, items: impl IntoIterator<Item = ExprId>) -> ExprId {
        let items: SmallVec<[ExprId; 4]> =
            items.into_iter().filter(|item| item.is_present()).take(64).collect();
        match items[..] {
            [] => ExprId::ABSENT,
            [only] => only,
            _ => self.push(Expr::Union(items.as_slice().into())),
        }
    }

    pub fn block(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let tail = self.tree.named_children(found.node).last().filter(|_| found.has(Options::TAIL));
        let mut statements = found.clone();
        statements.captures.extend(tail.map(|tail| (Part::Item, tail)));
        let in_header = std::mem::replace(&mut self.frame.in_header, false);
        let (lookup_scope, narrowed_before) =
            (self.frame.lookup_scope, self.narrowed_members.len());
        let value = self.declaration_scope(|this| {
            this.lower_rest(&statements, Want::VALUE);
            // A captured body always runs, whatever role it has elsewhere.
            for body in found.all(Part::Body) {
                this.lower_children(body, Want::VALUE);
            }
            this.lower_part(&statements, Part::Item, want)
        });
        self.narrowed_members.truncate(narrowed_before);
        (self.frame.in_header, self.frame.lookup_scope) = (in_header, lookup_scope);
        value
    }

    pub fn branch(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        // An `else` or `except` clause wraps its block, and belongs to the statement around it.
        let parent = self.tree.parent(found.node);
        let is_clause = self
            .rules
            .find(super::rules::Table::Code, &self.tree, parent)
            .is_some_and(|parent| parent.has(Options::CLAUSE));
        self.scopes.enter_branch(if is_clause { self.tree.parent(parent) } else { parent });
        let value = self.block(found, want);
        self.scopes.leave_branch();
        value
    }

    pub fn lower_list(&mut self, list: Option<NodeId>, want: Want) -> Box<[ExprId]> {
        let mut items = Vec::new();
        let mut next = list.and_then(|list| self.tree.first_child(list));
        while let Some(child) = next {
            next = self.tree.next_sibling(child);
            if self.tree.is_named(child) {
                items.extend(Some(self.lower(child, want)).filter(|item| item.is_present()));
            }
        }
        items.into()
    }

    /// The name inside type arguments and the like.
    pub fn named_part(&self, mut expr: ExprId) -> ExprId {
        while let Expr::Instance { of, .. } | Expr::Applied { of, .. } | Expr::ClassOf(of) =
            self.exprs[expr.index()]
        {
            expr = of;
        }
        expr
    }

    /// The site, among those added since `first`, at which `expr` is named.
    pub fn site_naming(&mut self, expr: ExprId, first: usize) -> Option<&mut Site> {
        let named = self.named_part(expr);
        self.sites[first..].iter_mut().rev().find(|site| {
            (site.expr == named || site.expr == expr) && site.role == SiteRole::Reference
        })
    }
}

/// `RepCounter` for `rep-counter`.
pub fn pascal_case(tag: &str) -> String {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    tag.split(['-', '_']).map(capitalise).collect()
}
