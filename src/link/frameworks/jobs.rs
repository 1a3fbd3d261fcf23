//! What runs when an object is handed to a framework, as a job is to its queue.

use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Space};
use crate::link::{DeclRef, Decls, Linker, SourceFile, Ty};

impl<'a> Linker<'a> {
    /// The first of the `members` that the object or its instances have. With none, the object if
    /// it is a function.
    pub(super) fn jobs(
        &mut self,
        file: &'a SourceFile,
        object: ExprId,
        members: &'a str,
    ) -> Decls<'a> {
        self.guarded(Decls::new(), |this| match *file.facts.expr(object) {
            Expr::Union(ref items) | Expr::FirstKnown(ref items) => {
                items.iter().flat_map(|&item| this.jobs(file, item, members)).collect()
            }
            Expr::Keyword { value, .. } => this.jobs(file, value, members),
            _ if let Some(inner) = this.configured(file, object) => this.jobs(file, inner, members),
            _ if members.is_empty() => {
                let is_read = DeclFlags::PROPERTY | DeclFlags::FIXTURE;
                let named = this.lookup(file, object).decls().iter().copied();
                named.filter(|&decl| is_own_function(decl) && !decl.has(is_read)).collect()
            }
            _ => {
                let ty = this.type_of(file, object);
                ty.alternatives().iter().flat_map(|&ty| this.run_by(file, ty, members)).collect()
            }
        })
    }

    /// A method that the repository does not declare sets an option and returns its object.
    fn configured(&mut self, file: &'a SourceFile, object: ExprId) -> Option<ExprId> {
        let Expr::Call { callee, .. } = *file.facts.expr(object) else { return None };
        let Expr::Member { of, .. } = *file.facts.expr(callee) else { return None };
        (!self.lookup(file, callee).is_found()).then_some(of)
    }

    fn run_by(&mut self, file: &'a SourceFile, ty: Ty<'a>, members: &'a str) -> Decls<'a> {
        let instance = if let Ty::Class(&instance) = ty { instance } else { ty };
        for name in members.split(' ') {
            let mut decls = Decls::from(self.member(file, instance, name, Space::Callee).decls());
            decls.retain(|&mut decl| is_own_function(decl));
            if !decls.is_empty() {
                return decls;
            }
        }
        Decls::new()
    }
}

fn is_own_function(decl: DeclRef) -> bool {
    decl.kind() == DeclKind::Function && decl.is_in_graph()
}
