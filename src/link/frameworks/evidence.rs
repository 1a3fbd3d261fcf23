//! Whether a call that is written like a route is one: a log or a cache may have the same methods.

use super::texts::Folded;
use crate::facts::{DeclKind, Expr, ExprId, Route};
use crate::link::{DeclRef, Linker, SourceFile};

impl<'a> Linker<'a> {
    /// Its router or its handler is one of the framework, and something of its path is known.
    pub(super) fn is_evident(&mut self, file: &'a SourceFile, route: &Route) -> bool {
        let Some(evidence) = &route.evidence else { return true };
        let routers = file.facts.name(evidence.router_packages);
        let handlers = file.facts.name(evidence.handler_packages);
        let is_of_framework = (!routers.is_empty()
            && self.comes_from(file, evidence.router, routers))
            || (!handlers.is_empty() && self.is_handler(file, evidence.handler, handlers));
        is_of_framework && !self.texts(file, route.path).iter().all(Folded::is_wholly_unknown)
    }

    /// A function that takes a type of the packages, a call that returns one, or a wrapper of either.
    fn is_handler(&mut self, file: &'a SourceFile, id: ExprId, packages: &str) -> bool {
        self.guarded(false, |this| match *file.facts.expr(id) {
            Expr::FirstKnown(ref items) | Expr::Union(ref items) => {
                items.iter().any(|&item| this.is_handler(file, item, packages))
            }
            Expr::Call { callee, ref arguments } => {
                let maker = this.function_at(file, callee);
                maker.is_some_and(|it| this.comes_from(it.file, it.decl().annotation, packages))
                    || arguments.iter().any(|&argument| this.is_handler(file, argument, packages))
            }
            _ => this.function_at(file, id).is_some_and(|function| {
                let mut types = function.decl().parameters.iter().map(|it| it.annotation);
                types.any(|written| this.comes_from(function.file, written, packages))
            }),
        })
    }

    fn function_at(&mut self, file: &'a SourceFile, id: ExprId) -> Option<DeclRef<'a>> {
        let decl = match *file.facts.expr(id) {
            Expr::Decl(decl) => self.reader.decl(file, decl),
            _ => *self.lookup(file, id).decls().first()?,
        };
        (decl.kind() == DeclKind::Function).then_some(decl)
    }
}
