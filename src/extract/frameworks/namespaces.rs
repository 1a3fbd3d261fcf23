//! The names by which code asks for a route's URL, with the namespaces of the groups around it.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part};
use crate::facts::{Detail, Expr, ExprId};
use crate::syntax::NodeId;

/// Each group around a route may have several names, which multiply.
const MAX_NAMESPACES: usize = 8;

impl<'a> Lowering<'a> {
    pub(super) fn alias_route(&mut self, open: &OpenNode<'a>, handler: ExprId) {
        let found = &open.found;
        let own = match (found.get(Part::Alias), &self.exprs[self.named_part(handler).index()]) {
            (Some(node), _) => self.spelled(node),
            _ if !found.rule.framework.named_after_handler => return,
            (_, &Expr::Name { name, .. } | &Expr::Member { name, .. }) => {
                self.names.get(name).to_owned()
            }
            (_, &Expr::Decl(id)) => self.names.get(self.decls[id.index()].name).to_owned(),
            _ => return,
        };
        let alias = self.any_text(below(&self.namespaces_at(found.node), &[own]));
        if let Some(Detail::Route(route)) = open.route.and_then(|id| self.details.get_mut(&id)) {
            route.alias = alias;
        }
    }

    /// What a router or a mount puts before the names of its routes. Absent if nothing.
    pub(super) fn namespace(&mut self, found: &Match) -> ExprId {
        let mut names = below(&self.namespaces_at(found.node), &self.own_namespaces(found));
        names.retain(|name| !name.is_empty());
        self.any_text(names)
    }

    fn namespaces_at(&self, node: NodeId) -> Vec<String> {
        let inside = |outer: Vec<_>, it: &OpenNode| below(&outer, &self.own_namespaces(&it.found));
        self.groups(node).fold(vec![String::new()], inside)
    }

    fn own_namespaces(&self, found: &Match) -> Vec<String> {
        let separator = found.rule.framework.separator;
        let written = found.all(Part::Alias).filter(|_| !separator.is_empty());
        let names: Vec<_> = written.map(|node| self.spelled(node) + separator).collect();
        if names.is_empty() { vec![String::new()] } else { names }
    }

    fn any_text(&mut self, texts: Vec<String>) -> ExprId {
        let texts: Box<[_]> = texts.into_iter().map(|text| self.text_expr(text)).collect();
        match *texts {
            [] => ExprId::ABSENT,
            [only] => only,
            _ => self.push(Expr::Union(texts)),
        }
    }
}

fn below(outer: &[String], inner: &[String]) -> Vec<String> {
    let names = outer.iter().flat_map(|outer| inner.iter().map(move |it| format!("{outer}{it}")));
    names.take(MAX_NAMESPACES).collect()
}
