//! Where a value comes from, which tells one router or emitter from another of the same type.

use crate::facts::{DeclKind, Expr, ExprId};
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

const MAX_STEPS: u32 = 256;

impl<'a> Linker<'a> {
    /// The router that the value is, or else the last declaration on the way to it.
    pub(super) fn origin(&mut self, file: &'a SourceFile, expr: ExprId) -> Option<DeclRef<'a>> {
        self.trace(file, expr, MAX_STEPS)
    }

    fn trace(&mut self, file: &'a SourceFile, expr: ExprId, steps: u32) -> Option<DeclRef<'a>> {
        let steps = steps.checked_sub(1).filter(|_| expr.is_known())?;
        self.guarded(None, |this| match *file.facts.expr(expr) {
            Expr::Router { decl, .. } => Some(this.reader.decl(file, decl)),
            Expr::FirstKnown(ref items) | Expr::Union(ref items) | Expr::Tuple(ref items) => {
                items.iter().find_map(|&item| this.trace(file, item, steps))
            }
            Expr::Unwrap { of, .. }
            | Expr::Applied { of, .. }
            | Expr::Element { of, index: 0 }
            | Expr::Keyword { value: of, .. } => this.trace(file, of, steps),
            // A method that the repository does not declare, or that is the router's, returns its object.
            Expr::Call { callee, .. } => match *file.facts.expr(callee) {
                Expr::Member { of, .. }
                    if let Some(router) = this
                        .trace(file, of, steps)
                        .filter(|decl| decl.kind() == DeclKind::Router) =>
                {
                    Some(router)
                }
                _ => this.trace(file, callee, steps),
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
                let value = this.reader.value(decl);
                this.trace(decl.file, value, steps)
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
        steps: u32,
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
        self.trace(alias.file, alias.decl().value, steps)
    }
}
