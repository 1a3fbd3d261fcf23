//! Uses of a name or a member, and of `this` and `super`.

use crate::extract::conventions::AddedMembers;
use crate::extract::lowering::{Lowering, Mode, Want};
use crate::extract::rules::{Match, Options, Part, Role};
use crate::facts::{DeclFlags, DeclId, Expr, ExprId, IMPLEMENTOR, NameId, Site, SiteRole, Space};
use crate::syntax::NodeId;

/// The call that a label names is looked for among so many sites.
const MAX_SITES_BACK: usize = 2_000;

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
            let member = self.push(Expr::member(of, name, Space::Value));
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
            (None, Some(implemented), Some(implementor)) => {
                let (of, value) =
                    (self.lower(implemented, Want::PATH), self.lower(implementor, Want::TYPE));
                let name = self.names.intern(IMPLEMENTOR);
                let arguments = [self.push(Expr::Keyword { name, value })].into();
                self.push(Expr::Applied { of, arguments })
            }
            (Some(path), ..) | (_, Some(path), _) => self.lower(path, Want::PATH),
            (_, _, Some(instance)) => self.lower(instance, Want::TYPE),
            _ => self.unwritten_object(found, want).unwrap_or_else(|| self.module_named("")),
        };
        let of = self.follow_steps(of, found.rule.via);
        let arguments = self.lower_list(found.get(Part::Arguments), Want::VALUE);
        self.lower_rest(found, Want::VALUE);
        let Some(node) = found.get(Part::Name).or(found
            .rule
            .options
            .intersects(Options::OF_THIS | Options::SUBJECT)
            .then_some(found.node))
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
        let is_lookup_type = found.get(Part::Type).is_some() && found.get(Part::Path).is_none();
        let space = match want.space {
            _ if is_lookup_type => Space::Value,
            _ if found.has(Options::CALLABLE) => Space::Callee,
            Space::Value if found.get(Part::Path).is_some() => Space::Any,
            space => space,
        };
        let expr = self.written_member(of, name, space);
        self.add_site(SiteRole::Reference, node, name, expr);
        if let Some(list) = found.get(Part::Arguments).filter(|_| found.has(Options::CONSTRUCTS)) {
            self.note_initialisation(list, expr, &arguments);
        }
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

    pub fn written_member(&mut self, of: ExprId, name: NameId, space: Space) -> ExprId {
        self.push(Expr::Member { of, name, space, scope: self.scope_of_extensions() })
    }

    pub fn scope_of_extensions(&self) -> DeclId {
        match self.conventions.added_members {
            AddedMembers::ByReceivers => self.frame.lookup_scope,
            _ => DeclId::FILE,
        }
    }

    /// `object.name<T>`
    fn qualified_member(&mut self, of: ExprId, path: NodeId, want: Want) -> ExprId {
        let Some(&(node, list)) = self.segments(path).last() else { return ExprId::UNKNOWN };
        let name = self.intern(node);
        let of = self.push(Expr::member(of, name, want.space));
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

    /// A `@label` names the function whose receiver is meant, and a rule's `name` is its wrapper.
    pub fn this_use(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        if let Some(label) = found.get(Part::Label).map(|label| self.intern(label)) {
            let function = self.enclosing().find(|&id| self.label_of(id) == Some(label));
            return function.map_or(ExprId::UNKNOWN, |function| self.push(Expr::This(function)));
        }
        let text = self.tree.text(found.node);
        let narrowed = self.narrowed_members.iter().rfind(|member| member.0 == text);
        let this = narrowed.map(|member| member.1).unwrap_or_else(|| self.this(want));
        if found.rule.name.is_empty() { this } else { self.builtin(found.rule.name, [this].into()) }
    }

    /// A lambda with a receiver goes by the name of the function that it is passed to.
    fn label_of(&self, function: DeclId) -> Option<NameId> {
        let (decl, expr) = (&self.decls[function.index()], |id: ExprId| &self.exprs[id.index()]);
        if decl.name != NameId::EMPTY {
            return Some(decl.name);
        }
        let &Expr::ParameterOf { function, .. } = expr(*decl.bases.first()?) else { return None };
        let &Expr::Argument { call, .. } = expr(function) else { return None };
        let site = self.sites.iter().rev().take(MAX_SITES_BACK).find(|site| site.expr == call)?;
        Some(site.name)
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
