//! The symbols behind the value that is given as a handler.

use crate::facts::{DeclKind, Expr, ExprId, Space};
use crate::link::{Decls, Linker, Lookup, SourceFile, Ty};

impl<'a> Linker<'a> {
    /// What runs for a route or an event: what is named, what a wrapper is given, or what makes it.
    /// A call of the method `adapter` stands for its object.
    pub(super) fn handlers(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
        adapter: &str,
    ) -> Decls<'a> {
        let mut decls = self.guarded(Decls::new(), |this| match *file.facts.expr(expr) {
            Expr::Keyword { value: of, .. }
            | Expr::Router { of, .. }
            | Expr::ClassOf(of)
            | Expr::Applied { of, .. } => this.handlers(file, of, adapter),
            Expr::FirstKnown(ref items) if items.len() == 1 => {
                this.handlers(file, items[0], adapter)
            }
            Expr::Call { callee, ref arguments } => {
                let mut wrapped =
                    arguments.iter().map(|&argument| this.handlers(file, argument, adapter));
                let wrapped = wrapped.find(|decls| {
                    decls.first().is_some_and(|decl| decl.kind() == DeclKind::Function)
                });
                match (wrapped, this.handlers(file, callee, adapter), file.facts.expr(callee)) {
                    (Some(wrapped), ..) => wrapped,
                    (None, maker, &Expr::Member { of, name, .. })
                        if maker.is_empty() || file.facts.name(name) == adapter =>
                    {
                        this.handlers(file, of, adapter)
                    }
                    (None, maker, _) => maker,
                }
            }
            _ => match this.lookup(file, expr) {
                Lookup::Found(found) => found.decls.into(),
                Lookup::Value(Ty::Function(found)) => found.decls.into(),
                // Where fields and methods have separate names, a method that is passed on is no value.
                _ => this.lookup_as(file, expr, Space::Callee).decls().into(),
            },
        });
        decls.retain(|decl| decl.decl().is_symbol() && !decl.file.is_prelude());
        decls
    }
}
