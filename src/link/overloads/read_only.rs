//! Chooses between a method that may change its instance and its twin that does not.

use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Space};
use crate::link::reads::reader::Decls;
use crate::link::types::Found;
use crate::link::{DeclRef, Linker};

impl<'a> Linker<'a> {
    /// Of the methods, those that suit `receiver` in the code of `caller`. Without one it is `this`.
    pub(in crate::link) fn for_receiver(
        &mut self,
        found: Found<'a>,
        receiver: Option<ExprId>,
        caller: DeclRef<'a>,
    ) -> Found<'a> {
        if !has_twins(found.decls) {
            return found;
        }
        let is_read_only = self.is_read_only(receiver, caller, true);
        let mut decls = Decls::from_slice(found.decls);
        decls.retain(|&mut decl| match (is_read_only, decl.has(DeclFlags::CONSTANT)) {
            (true, is_constant) => is_constant || decl.has(DeclFlags::STATIC),
            (false, false) => true,
            (false, true) => !found.decls.iter().any(|&twin| {
                !twin.has(DeclFlags::CONSTANT) && self.has_same_parameters(twin, decl, &[])
            }),
        });
        Found { decls: self.slice(&decls), ..found }
    }

    /// What a pointer leads to is not `held` by the pointer's owner, and so may change.
    fn is_read_only(&mut self, value: Option<ExprId>, caller: DeclRef<'a>, is_held: bool) -> bool {
        let (file, in_constant) = (caller.file, caller.has(DeclFlags::CONSTANT));
        let Some(value) = value else { return in_constant };
        let is_declared = |decl: DeclRef| {
            matches!(decl.file.facts.expr(decl.decl().annotation), Expr::ReadOnly(_))
        };
        self.guarded(false, |this| match *file.facts.expr(value) {
            Expr::ReadOnly(_) => true,
            Expr::This(_) => in_constant,
            Expr::FirstKnown(ref items) | Expr::Builtin { arguments: ref items, .. } => {
                items.first().is_some_and(|&item| this.is_read_only(Some(item), caller, is_held))
            }
            Expr::Unwrap { of, .. } => {
                let (whole, member) = (this.type_of(file, of), this.semantics.standard.dereference);
                let is_pointer =
                    member.is_some_and(|it| this.member(file, whole, it, Space::Callee).is_found());
                this.is_read_only(Some(of), caller, is_held && !is_pointer)
            }
            Expr::Name { .. } | Expr::Member { .. } => match *this.lookup(file, value).decls() {
                [field, ..] if field.kind() == DeclKind::Variable => {
                    is_declared(field)
                        || (is_held
                            && field.parent().kind().has_members()
                            && this.is_read_only(file.facts.receiver_of(value), caller, true))
                }
                _ => false,
            },
            Expr::Call { callee, .. } => match this.lookup(file, callee).decls() {
                methods if has_twins(methods) => {
                    this.is_read_only(file.facts.receiver_of(callee), caller, true)
                }
                functions => functions.first().is_some_and(|&function| is_declared(function)),
            },
            _ => false,
        })
    }
}

fn has_twins(decls: &[DeclRef]) -> bool {
    let is_constant =
        |decl: &DeclRef| decl.kind() == DeclKind::Function && decl.has(DeclFlags::CONSTANT);
    decls.len() > 1 && decls.iter().any(is_constant) && !decls.iter().all(is_constant)
}
