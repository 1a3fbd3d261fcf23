//! Chooses among overloads where arguments convert unasked, so that none can be ruled out by type.

use super::Chosen;
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, ParameterFlags, Space};
use crate::link::reads::reader::Decls;
use crate::link::types::Found;
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

/// What each step from the written type adds to a candidate's cost.
const LEFT_OUT: u32 = 1;
const PER_BASE: u32 = 10;
const TO_ANY: u32 = 200;
const VARIADIC: u32 = 300;
const EXTENSION: u32 = 400;
const UNRELATED: u32 = 1_000;
const MISMATCH: u32 = 10_000;

impl<'a> Linker<'a> {
    pub(in crate::link) fn rank(
        &mut self,
        decls: Decls<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
    ) -> Chosen<'a> {
        let costs: Vec<u32> =
            decls.iter().map(|&decl| self.cost(decl, function, arguments)).collect();
        let least = costs.iter().min().copied().unwrap_or_default();
        // An argument of unknown type may be what decides, whatever is left out.
        let is_sure = arguments.exprs.iter().all(|&argument| {
            implicit_member(arguments.file, argument).is_some()
                || self.type_of(arguments.file, argument).is_known()
        });
        let margin = if is_sure { 0 } else { PER_BASE - 1 };
        let mut best: Decls = decls
            .iter()
            .zip(&costs)
            .filter(|&(_, &cost)| cost <= least + margin)
            .map(|(&decl, _)| decl)
            .collect();
        if best.iter().any(|decl| !decl.file.is_prelude()) && best[0].has(DeclFlags::EXTENSION) {
            best.retain(|decl| !decl.file.is_prelude());
        }
        let first = best[0];
        let is_variant = |this: &mut Self, other: DeclRef<'a>| {
            if first.has(DeclFlags::PROTOTYPE) {
                this.has_same_parameters(first, other, &[])
            } else {
                other.key().overload() == first.key().overload()
            }
        };
        let is_ambiguous = !best[1..].iter().all(|&other| is_variant(self, other));
        Chosen { decls: best, is_ambiguous }
    }

    fn cost(&mut self, callee: DeclRef<'a>, function: Found<'a>, arguments: Arguments<'a>) -> u32 {
        let (arguments, parameters) =
            (arguments.for_callee(callee, function.is_unbound), &callee.decl().parameters);
        let is_variadic =
            parameters.iter().any(|parameter| parameter.flags.contains(ParameterFlags::REST));
        let mut total = LEFT_OUT
            * (parameters.len().saturating_sub(arguments.exprs.len()) as u32).min(PER_BASE - 2)
            + LEFT_OUT * u32::from(!callee.decl().generics.is_empty())
            + VARIADIC * u32::from(is_variadic)
            + EXTENSION * u32::from(callee.has(DeclFlags::EXTENSION));
        for (index, &argument) in arguments.exprs.iter().enumerate() {
            let Some(parameter) = arguments.parameter(callee, index) else {
                total += MISMATCH;
                continue;
            };
            let expected = self.type_of(callee.file, parameter.annotation);
            let expected = self.substitute(expected, function.bindings);
            total += match implicit_member(arguments.file, argument) {
                Some(name) => {
                    match self.member(arguments.file, self.class(expected), name, Space::Any) {
                        member if member.is_found() => 0,
                        Lookup::Missing => MISMATCH,
                        _ => UNRELATED,
                    }
                }
                None => {
                    let actual = self.type_of(arguments.file, argument);
                    self.conversion(actual, expected)
                }
            };
        }
        total
    }

    /// A type from outside is known by its name alone.
    fn is_same_class(&mut self, one: Ty<'a>, other: Ty<'a>) -> bool {
        match (one, other) {
            (Ty::Instance(one, _), Ty::Instance(other, _)) => self.is_same_type(one, other),
            _ => !one.name().is_empty() && one.name().eq_ignore_ascii_case(other.name()),
        }
    }

    fn conversion(&mut self, actual: Ty<'a>, expected: Ty<'a>) -> u32 {
        let is_ours = |ty: Ty| matches!(ty, Ty::Instance(class, _) if !class.file.is_prelude());
        let group = |this: &Self, ty: Ty| {
            this.semantics
                .overloads
                .scalars()
                .iter()
                .position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(ty.name())))
        };
        self.guarded(UNRELATED, |this| match (actual, expected) {
            (Ty::Unknown | Ty::Nothing, _) => 0,
            (Ty::External { path: "", carries }, _) => {
                if is_ours(expected) && !carries {
                    UNRELATED
                } else {
                    0
                }
            }
            (Ty::Generic(one), Ty::Generic(other)) if one == other => 0,
            (_, Ty::Generic(generic)) if generic.kind() == DeclKind::Generic => this
                .bounds(generic)
                .first()
                .map_or(TO_ANY / 2, |&bound| this.conversion(actual, bound) + PER_BASE),
            (_, Ty::Generic(class)) => this.conversion(actual, Ty::Instance(class, &[])),
            (_, Ty::Unknown) => TO_ANY,
            _ if Some(expected.name()) == this.semantics.standard.root_name() => {
                TO_ANY * u32::from(actual.name() != expected.name())
            }
            (Ty::Generic(generic), _) => this
                .bounds(generic)
                .first()
                .map_or(MISMATCH, |&bound| this.conversion(bound, expected)),
            (Ty::Union(items), _) => {
                items.iter().map(|&item| this.conversion(item, expected)).max().unwrap_or(0)
            }
            (_, Ty::Union(items)) => {
                items.iter().map(|&item| this.conversion(actual, item)).min().unwrap_or(0)
            }
            (Ty::Function(given), _) => match this.as_function(expected) {
                Some(wanted) => {
                    let count = |found: &Found| found.decls[0].decl().parameters.len();
                    let is_open =
                        given.decls[0].has(DeclFlags::IMPLICIT_PARAMETERS) || given.decls.len() > 1;
                    if count(given) == count(&wanted) || (is_open && count(&wanted) <= 1) {
                        0
                    } else if is_open {
                        PER_BASE
                    } else {
                        MISMATCH
                    }
                }
                None if matches!(expected, Ty::External { .. })
                    && group(this, expected).is_none() =>
                {
                    UNRELATED
                }
                None => MISMATCH,
            },
            (Ty::Class(_), Ty::Class(_)) | (Ty::Tuple(_), Ty::Tuple(_)) => 0,
            (Ty::Instance(one, ours), Ty::Instance(other, theirs)) if one == other => {
                let pairs =
                    ours.iter().zip(theirs).map(|(ours, theirs)| this.conversion(ours.1, theirs.1));
                pairs.max().unwrap_or(0).min(UNRELATED / 2)
            }
            _ if this.is_same_class(actual, expected) => 0,
            _ if group(this, actual).is_some() && group(this, expected).is_some() => {
                if group(this, actual) == group(this, expected) { PER_BASE } else { MISMATCH }
            }
            (Ty::Instance(class, _), _) => {
                let lineage = this.lineage(class);
                let is_open =
                    !is_ours(actual) || lineage.iter().any(|ancestor| !is_ours(ancestor.ty));
                match lineage.iter().find(|ancestor| this.is_same_class(ancestor.ty, expected)) {
                    Some(ancestor) => PER_BASE * ancestor.distance.min(8),
                    None if is_open
                        && matches!(expected, Ty::External { .. })
                        && group(this, expected).is_none() =>
                    {
                        UNRELATED
                    }
                    None => MISMATCH,
                }
            }
            _ if is_ours(expected)
                || matches!(expected, Ty::Function(_))
                || group(this, expected).is_some() =>
            {
                MISMATCH
            }
            _ => UNRELATED,
        })
    }
}

/// The first name of an argument such as `.status(404)`, whose type is the parameter's.
fn implicit_member(file: &SourceFile, mut argument: ExprId) -> Option<&str> {
    loop {
        argument = match *file.facts.expr(argument) {
            Expr::Member { of, name, .. } if let Expr::ClassOf(expected) = *file.facts.expr(of) => {
                return matches!(file.facts.expr(expected), Expr::Nothing)
                    .then(|| file.facts.name(name));
            }
            Expr::Keyword { value, .. } => value,
            _ => return None,
        };
    }
}
