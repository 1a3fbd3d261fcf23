//! The functions that run although no call names them: operators, descriptors, `apply` and its like.

use super::Found;
use super::calls::Arguments;
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Space};
use crate::link::members::Request;
use crate::link::overloads::takes;
use crate::link::policy::{ExtensionFunctions, Members, Operators};
use crate::link::reads::reader::Decls;
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

#[derive(Clone, Copy)]
pub struct Operation<'a> {
    /// The functions that may be meant.
    pub found: Found<'a>,
    pub arguments: Arguments<'a>,
    /// Whether the arguments fail to decide, if they have been weighed.
    pub is_ambiguous: Option<bool>,
}

/// All that the choice of a binary operator depends on: its name, the operands' types, and whether
/// the second is the result of a call.
pub type Operands<'a> = (&'a str, Ty<'a>, Ty<'a>, bool);

impl<'a> Linker<'a> {
    /// What an [`Expr::Operator`] calls, if the repository defines that.
    pub(in crate::link) fn operation(
        &mut self,
        file: &'a SourceFile,
        id: ExprId,
    ) -> Option<Operation<'a>> {
        let Expr::Operator { name, ref operands, scope } = *file.facts.expr(id) else {
            return None;
        };
        let (name, style) = (file.facts.name(name), self.semantics.calls.operators);
        let first = self.type_of(file, operands[0]);
        let is_symmetric = style != Operators::Methods || self.semantics.members == Members::Traits;
        let second = match operands.get(1).filter(|_| is_symmetric) {
            Some(&second) => self.type_of(file, second),
            None => Ty::Unknown,
        };
        if !is_ours(first) && !is_ours(second) && !self.may_be_extended(first) {
            return None;
        }
        let request = Request { scope, ..Request::new(file, first, name, Space::Callee) };
        let &[_, right] = &operands[..] else { return self.operator(request, second, operands) };
        let is_elsewhere = !std::ptr::eq(file, self.file);
        if style == Operators::Methods || is_elsewhere || matches!(second, Ty::Function(_)) {
            return self.operator(request, second, operands);
        }
        // A stream has dozens of overloads, and a file may write to it thousands of times.
        let key = (name, first, second, matches!(file.facts.expr(right), Expr::Call { .. }));
        let choose = |this: &mut Self| {
            let Operation { found, arguments, .. } = this.operator(request, second, operands)?;
            let chosen = this.choose(found, arguments);
            let found = Found { decls: this.slice(&chosen.decls), ..found };
            Some(Operation { found, arguments, is_ambiguous: Some(chosen.is_ambiguous) })
        };
        let alike = self.memoized(|this| &mut this.operators, key, None, choose)?;
        let exprs = &operands[operands.len() - alike.arguments.exprs.len()..];
        Some(Operation { arguments: Arguments { file, exprs }, ..alike })
    }

    fn operator(
        &mut self,
        request: Request<'a>,
        second: Ty<'a>,
        operands: &'a [ExprId],
    ) -> Option<Operation<'a>> {
        let Request { file, name, receiver: first, .. } = request;
        let style = self.semantics.calls.operators;
        let method = match self.semantics.members {
            Members::Traits => self.trait_member(first, request),
            _ if is_ours(first) || self.may_be_extended(first) => {
                self.extended_member(first, request)
            }
            _ => Lookup::Missing,
        };
        let [all, rest] = [0, 1].map(|skipped| Arguments { file, exprs: &operands[skipped..] });
        let on_first = self.applicable(method, rest, |decl| !decl.has(DeclFlags::STATIC));
        if on_first.is_some() || style == Operators::Methods {
            return on_first;
        }
        let is_static = |decl: DeclRef| decl.has(DeclFlags::STATIC);
        self.applicable(method, all, is_static)
            .or_else(|| {
                let other =
                    self.member(file, second.own_class().map(|_| second)?, name, Space::Callee);
                self.applicable(other, all, is_static)
            })
            .or_else(|| {
                let functions =
                    (style == Operators::Functions).then(|| self.in_any_namespace(name))?;
                self.applicable(functions, all, |_| true)
            })
    }

    fn may_be_extended(&self, operand: Ty) -> bool {
        self.semantics.calls.operators == Operators::Methods
            && operand.is_known()
            && !matches!(self.semantics.extension_functions, ExtensionFunctions::None)
    }

    /// A function that is not in sight, but in the namespace of the class of an argument.
    pub(in crate::link) fn beside_arguments(
        &mut self,
        callee: ExprId,
        in_sight: Lookup<'a>,
        Arguments { file, exprs }: Arguments<'a>,
    ) -> Option<Lookup<'a>> {
        let Expr::Name { name, .. } = *file.facts.expr(callee) else { return None };
        if self.semantics.calls.operators != Operators::Functions || in_sight.is_found() {
            return None;
        }
        exprs.iter().find_map(|&argument| {
            let class = self.type_of(file, argument).own_class()?;
            let namespace = self.namespace_of(class);
            let found =
                self.namespace_member(file, namespace, file.facts.name(name), Space::Callee);
            found.is_found().then(|| found.inferred())
        })
    }

    fn applicable(
        &mut self,
        lookup: Lookup<'a>,
        arguments: Arguments<'a>,
        is_wanted: impl Fn(DeclRef) -> bool,
    ) -> Option<Operation<'a>> {
        let Lookup::Found(found) = lookup else { return None };
        let mut decls = Decls::from_slice(found.decls);
        decls.retain(|&mut decl| {
            decl.kind() == DeclKind::Function
                && !decl.file.is_prelude()
                && is_wanted(decl)
                && takes(decl, arguments)
                && self.may_fit(decl, found, arguments)
        });
        let found = Found { decls: self.slice(&decls), is_exact: false, ..found };
        (!decls.is_empty()).then_some(Operation { found, arguments, is_ambiguous: None })
    }

    /// The `run` of `run.call(this)`, if that is a function.
    pub(in crate::link) fn invoked(
        &mut self,
        file: &'a SourceFile,
        callee: ExprId,
    ) -> Option<Ty<'a>> {
        let Expr::Member { of, name, .. } = *file.facts.expr(callee) else { return None };
        let is_invoker = self.semantics.standard.invokers.contains(&file.facts.name(name));
        is_invoker.then(|| self.type_of(file, of)).filter(|ty| matches!(ty, Ty::Function(_)))
    }

    /// What reading an attribute gives, if its class holds a descriptor there.
    pub(super) fn through_descriptor(
        &mut self,
        attribute: DeclRef<'a>,
        held: Ty<'a>,
        is_of_class: bool,
    ) -> Ty<'a> {
        if let Some(name) = self.semantics.standard.descriptor
            && attribute.parent().kind() == DeclKind::Class
            && !attribute.has(DeclFlags::ASSIGNED)
            && !is_of_class
            && held.own_class().is_some()
            && let Lookup::Found(getter) = self.member(attribute.file, held, name, Space::Callee)
        {
            // By custom the signature for the class comes first, and that for an instance last.
            let signatures = getter.decls.iter().rfind(|decl| decl.has(DeclFlags::OVERLOAD));
            let result = self.declared_type(*signatures.unwrap_or(&getter.decls[0]));
            return self.substitute(result, getter.bindings);
        }
        held
    }
}

fn is_ours(ty: Ty) -> bool {
    ty.alternatives().iter().any(|it| it.own_class().is_some() || matches!(it, Ty::Generic(_)))
}
