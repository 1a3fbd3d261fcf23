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
                let wrapped = arguments.iter().find_map(|&argument| {
                    let decls = this.handlers(file, argument, adapter);
                    let kind = decls.first()?.kind();
                    let is_adapted = kind.is_class() && is_adapted(file, argument, adapter);
                    (kind == DeclKind::Function || is_adapted).then_some(decls)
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
        decls.retain(|decl| decl.is_in_graph());
        decls
    }
}

/// Whether it is a call of the adapter, perhaps inside wrappers.
fn is_adapted(file: &SourceFile, mut expr: ExprId, adapter: &str) -> bool {
    while let Expr::Call { callee, ref arguments } = *file.facts.expr(expr) {
        if matches!(*file.facts.expr(callee), Expr::Member { name, .. } if file.facts.name(name) == adapter)
        {
            return true;
        }
        expr = arguments.first().copied().unwrap_or_default();
    }
    false
}
