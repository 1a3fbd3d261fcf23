//! Where a value comes from, which tells one router or emitter from another of the same type.

use crate::facts::{DeclKind, Expr, ExprId};
use crate::link::{DeclRef, Limit, Linker, Lookup, SourceFile, Ty};

const MAX_STEPS: Limit = Limit::new(256, "steps back to where a router or an emitter is made");

impl<'a> Linker<'a> {
    /// The router that the value is, or else the last declaration on the way to it.
    pub(super) fn origin(&mut self, file: &'a SourceFile, expr: ExprId) -> Option<DeclRef<'a>> {
        self.origin_within(file, expr, 1)
    }

    fn origin_within(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
        steps: usize,
    ) -> Option<DeclRef<'a>> {
        if !expr.is_known() || !self.reader.allows(MAX_STEPS, steps) {
            return None;
        }
        let steps = steps + 1;
        self.guarded(None, |this| match *file.facts.expr(expr) {
            Expr::Router { decl, .. } => Some(this.reader.decl(file, decl)),
            Expr::FirstKnown(ref items) | Expr::Union(ref items) | Expr::Tuple(ref items) => {
                items.iter().find_map(|&item| this.origin_within(file, item, steps))
            }
            Expr::Unwrap { of, .. }
            | Expr::Applied { of, .. }
            | Expr::Element { of, index: 0 }
            | Expr::Keyword { value: of, .. } => this.origin_within(file, of, steps),
            // A method that the repository does not declare, or that is the router's, returns its object.
            Expr::Call { callee, .. } => match *file.facts.expr(callee) {
                Expr::Member { of, .. }
                    if let Some(router) = this
                        .origin_within(file, of, steps)
                        .filter(|decl| decl.kind() == DeclKind::Router) =>
                {
                    Some(router)
                }
                _ => this.origin_within(file, callee, steps),
            },
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) | Expr::Module(_) => {
                let lookup = match this.lookup(file, expr) {
                    Lookup::Value(Ty::Module(module)) => {
                        this.whole_module(module, true).or_else(|| this.found(&[module]))
                    }
                    lookup => lookup,
                };
                if let Lookup::Value(_) = lookup {
                    return this.exported_value(file, expr, steps);
                }
                let &decl = lookup.decls().first().filter(|decl| !decl.file.is_prelude())?;
                // The routes in a function that is exported without a name are those of its file.
                if decl.kind() == DeclKind::Function && decl.name().is_empty() {
                    return Some(decl.parent()).filter(|parent| parent.kind() == DeclKind::File);
                }
                let value = this.reader.value(decl);
                this.origin_within(decl.file, value, steps)
                    .filter(|inner| inner.kind() == DeclKind::Router)
                    .or(Some(decl))
            }
            _ => None,
        })
    }

    /// `export default Router().get(...)` has no declaration but the export.
    fn exported_value(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
        steps: usize,
    ) -> Option<DeclRef<'a>> {
        let (scope, name) = match *file.facts.expr(expr) {
            Expr::Name { name, .. } => (file.root(), name),
            Expr::Member { of, name, .. } if let Ty::Module(module) = self.type_of(file, of) => {
                (module, name)
            }
            _ => return None,
        };
        let alias = self
            .reader
            .children_named(scope, file.facts.name(name))
            .into_iter()
            .find(|decl| decl.kind() == DeclKind::Alias)?;
        self.origin_within(alias.file, alias.decl().value, steps)
    }
}
