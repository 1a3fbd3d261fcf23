//! Notes the routes that a class may expand into several, and the methods that add to those.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part};
use crate::facts::{Action, DeclKind, Detail, Expr, ExprId, http_method};

impl<'a> Lowering<'a> {
    pub(super) fn note_route_class(&mut self, open: &OpenNode<'a>, handler: ExprId) {
        let is_function = matches!(self.exprs[handler.index()],
            Expr::Decl(id) if self.decls[id.index()].kind != DeclKind::Class);
        let Some(id) = open.route.filter(|_| open.found.rule.framework.by_class && !is_function)
        else {
            return;
        };
        let adapter = self.names.intern(open.found.rule.framework.adapter);
        let class = self.push(Expr::Handler { of: handler, adapter });
        let actions = open.found.all(Part::Only).map(|node| self.intern(node)).collect();
        if let Some(Detail::Route(route)) = self.details.get_mut(&id) {
            (route.class, route.actions) = (class, actions);
        }
    }

    pub(super) fn action(&mut self, found: &Match<'a>, method: ExprId) {
        let Expr::Decl(id) = self.exprs[method.index()] else { return };
        let listed = found.all(Part::Method).filter_map(|node| http_method(self.tree.text(node)));
        let mut methods: Vec<_> = listed.collect();
        if methods.is_empty() {
            methods.push(found.rule.framework.method);
        }
        let [path, alias] = [Part::Path, Part::Alias].map(|part| {
            found.get(part).map_or(ExprId::ABSENT, |node| self.text_expr(self.spelled(node)))
        });
        let methods = methods.into_iter().map(|method| self.names.intern(method)).collect();
        let is_of_item = found.get(Part::Condition).is_some();
        if self.decls[id.index()].kind == DeclKind::Function {
            self.details.insert(id, Detail::Action(Action { methods, path, alias, is_of_item }));
        }
    }
}
