//! Chooses among the signatures of one function, which are tried in order.

use super::Chosen;
use crate::facts::{DeclKind, Expr, Space};
use crate::link::reads::reader::Decls;
use crate::link::types::Found;
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, Linker, Ty};

impl<'a> Linker<'a> {
    pub(super) fn first_plausible(
        &mut self,
        mut decls: Decls<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
    ) -> Chosen<'a> {
        let first = decls.iter().position(|&decl| {
            self.is_plausible(decl, arguments.for_callee(decl, function.is_unbound))
        });
        decls.drain(..first.unwrap_or(0));
        Chosen { decls, is_ambiguous: false }
    }

    /// Structural types are not compared. It is enough to tell functions, text and numbers apart.
    fn is_plausible(&mut self, callee: DeclRef<'a>, arguments: Arguments<'a>) -> bool {
        (0..arguments.exprs.len()).all(|index| {
            let expected = arguments
                .parameter(callee, index)
                .map_or(Ty::Unknown, |parameter| self.type_of(callee.file, parameter.annotation));
            let expected = match expected {
                Ty::Generic(generic) => {
                    self.bounds(generic).first().copied().unwrap_or(Ty::Unknown)
                }
                _ => expected,
            };
            let function = self.semantics.standard.function;
            let is_value = |ty: &Ty| {
                let Ty::Instance(class, _) = ty else { return false };
                class.file.is_prelude()
                    && class.kind() == DeclKind::Class
                    && Some(class.name()) != function
            };
            if arguments.is_lambda(index) {
                return !expected.alternatives().iter().all(is_value);
            }
            if let Ty::Instance(protocol, _) = expected
                && self.derives_from(protocol, self.semantics.standard.protocol_bases)
            {
                let actual = self.type_of(arguments.file, arguments.exprs[index]);
                return self.may_conform(actual, protocol);
            }
            let scalars = self.semantics.overloads.scalars();
            let group = |ty: Ty| scalars.iter().position(|names| names.contains(&ty.name()));
            let wanted: Option<Vec<_>> =
                expected.alternatives().iter().map(|&ty| group(ty)).collect();
            if let Some(wanted) = wanted {
                let actual = self.type_of(arguments.file, arguments.exprs[index]);
                return group(actual).is_none_or(|given| wanted.contains(&given));
            }
            let is_literal =
                matches!(arguments.file.facts.expr(arguments.exprs[index]), Expr::Builtin { .. });
            !is_literal || !expected.alternatives().iter().all(|ty| matches!(ty, Ty::Function(_)))
        })
    }

    fn may_conform(&mut self, actual: Ty<'a>, protocol: DeclRef<'a>) -> bool {
        let members = self.reader.members(protocol.file, protocol.name());
        let first = members.into_iter().find(|member| !member.name().starts_with("__"));
        first.is_none_or(|it| !self.member(it.file, actual, it.name(), Space::Any).is_missing())
    }
}
