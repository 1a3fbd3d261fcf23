//! Leads from a route to its handler, which is a value or is spelled out in strings.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{FrameworkRole, Match, Part, Role};
use crate::facts::{DeclId, DeclKind, Expr, ExprId, NameId, SiteRole, Space};

/// The strings that name a handler, for its language to make a path of.
pub struct SpelledHandler<'a> {
    /// The namespaces that the groups around the route name, outermost first.
    pub modules: Vec<&'a str>,
    /// The controller that the nearest `@label` names, or that of the route's resource.
    pub resource: Option<String>,
    /// As the route gives it, which may be with a controller.
    pub action: &'a str,
}

impl<'a> Lowering<'a> {
    pub(super) fn add_handler(&mut self, found: &Match, route: DeclId, handler: ExprId) {
        let node =
            [Part::Value, Part::Path, Part::Name].into_iter().find_map(|part| found.get(part));
        let name = match self.exprs[self.named_part(handler).index()] {
            Expr::Name { name, .. } | Expr::Member { name, .. } => name,
            Expr::Decl(id) => self.decls[id.index()].name,
            _ => NameId::EMPTY,
        };
        let adapter = self.names.intern(found.rule.framework.adapter);
        let expr = self.push(Expr::Handler { of: handler, adapter });
        let owner = std::mem::replace(&mut self.frame.owner, route);
        self.add_site(SiteRole::Handler, node.unwrap_or(found.node), name, expr);
        self.frame.owner = owner;
    }

    /// A lambda's code is that of the symbol around it.
    pub(super) fn named_handler(&mut self, handler: ExprId) -> ExprId {
        match self.exprs[handler.index()] {
            Expr::Decl(id)
                if !self.decls[id.index()].is_symbol()
                    && self.decls[id.index()].kind != DeclKind::Record =>
            {
                self.push(Expr::Decl(self.frame.owner))
            }
            _ => handler,
        }
    }

    /// The handler of a route that has an `@action`.
    pub(super) fn spelled_handler(&mut self, open: &OpenNode<'a>) -> Option<ExprId> {
        let found = &open.found;
        // With no handler named, a route inside a resource goes to the action of its own name.
        let is_bare = found.rule.framework.grouped && found.get(Part::Value).is_none();
        let action = found.get(Part::Action).or(found.get(Part::Path).filter(|_| is_bare))?;
        Some(self.action_of(open, self.literal(action)))
    }

    /// The method of that name in the nearest `@controller`, or in the one that strings name.
    pub(super) fn action_of(&mut self, open: &OpenNode<'a>, action: &'a str) -> ExprId {
        let around = self.groups(open.found.node).chain([open]);
        let around: Vec<_> = around.map(|open| &open.found).collect();
        let (class, action) = match around.iter().rev().find_map(|it| it.get(Part::Controller)) {
            Some(class) => (self.tree.text(class).replace('\\', "."), action.to_owned()),
            None => {
                let path = (self.conventions.handler_path)(&self.spelling(&around, action));
                let parts = path.as_deref().and_then(|path| path.rsplit_once('.'));
                let (class, action) = parts.unwrap_or_default();
                (class.to_owned(), action.to_owned())
            }
        };
        let (of, name) = (self.spelled_path(&class).or(ExprId::UNKNOWN), self.names.intern(action));
        let of = self.push(Expr::Instance { of, arguments: Box::default() });
        self.push(Expr::member(of, name, Space::Callee))
    }

    fn spelling(&self, around: &[&Match], action: &'a str) -> SpelledHandler<'a> {
        let module = |group: &&Match| {
            let path = group.get(Part::Path).filter(|_| group.rule.framework.names_module);
            Some(self.literal(group.get(Part::Module).or(path)?))
        };
        let resource = around.iter().rev().find_map(|found| match found.get(Part::Label) {
            Some(controller) => Some(self.literal(controller).to_owned()),
            None => (found.rule.role == Role::Framework(FrameworkRole::Resource)).then(|| {
                [self.literal_of(found, Part::Path), found.rule.framework.controller_suffix]
                    .concat()
            }),
        });
        SpelledHandler { modules: around.iter().filter_map(module).collect(), resource, action }
    }
}
