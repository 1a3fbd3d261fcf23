//! Chooses among overloads where arguments convert unasked, so that none can be ruled out by type.

use super::{Chosen, Lambdas};
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, ParameterFlags, Space};
use crate::link::policy::{Conversions, GenericFit, Overloads, Privacy, intrinsic};
use crate::link::reads::reader::Decls;
use crate::link::types::calls::Arguments;
use crate::link::types::generics::bound;
use crate::link::types::{Bindings, Found};
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

/// What each step from the written type adds to a candidate's cost. Those below [`PER_BASE`] only
/// break ties.
const LEFT_OUT: u32 = 1;
const GENERIC: u32 = 10;
const TO_OWN_GENERIC: u32 = 20;
const PER_BASE: u32 = 100;
const VARIADIC: u32 = 150;
const CONSTRUCTED: u32 = 1_500;
const TO_ANY: u32 = 2_000;
const MEMBER_EXTENSION: u32 = 2_500;
const EXTENSION: u32 = 4_000;
const UNRELATED: u32 = 10_000;
const MISMATCH: u32 = 100_000;

impl<'a> Linker<'a> {
    pub(in crate::link) fn rank(
        &mut self,
        decls: Decls<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
        lambdas: Lambdas,
    ) -> Chosen<'a> {
        let costs: Vec<u32> =
            decls.iter().map(|&decl| self.cost(decl, function, arguments, lambdas)).collect();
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

    /// False only if the types of the arguments plainly do not suit.
    pub(in crate::link) fn may_fit(
        &mut self,
        callee: DeclRef<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
    ) -> bool {
        !matches!(self.semantics.overloads, Overloads::Ranked { .. })
            || self.cost(callee, function, arguments, Lambdas::Parameters) < MISMATCH
    }

    fn cost(
        &mut self,
        callee: DeclRef<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
        lambdas: Lambdas,
    ) -> u32 {
        let (arguments, parameters) =
            (arguments.for_callee(callee, function.is_unbound), &callee.decl().parameters);
        let mut is_expanded = parameters.iter().any(|it| it.flags.contains(ParameterFlags::REST));
        let mut total = LEFT_OUT
            * (parameters.len().saturating_sub(arguments.exprs.len()) as u32).min(GENERIC - 1)
            + GENERIC * u32::from(!callee.decl().generics.is_empty())
            + UNRELATED * u32::from(callee.has(DeclFlags::LAST_RESORT))
            + MISMATCH * u32::from(is_out_of_reach(callee, arguments.file))
            + self.cost_of_extending(callee, function);
        for (index, &argument) in arguments.exprs.iter().enumerate() {
            let Some(parameter) = arguments.parameter(callee, index) else {
                total += MISMATCH;
                continue;
            };
            let declared = self.type_of(callee.file, parameter.annotation);
            let expected = self.substitute(declared, function.bindings);
            if let Some(name) = implicit_member(arguments.file, argument) {
                total += match self.member(arguments.file, self.class(expected), name, Space::Any) {
                    member if member.is_found() => 0,
                    Lookup::Missing => MISMATCH,
                    _ => UNRELATED,
                };
                continue;
            }
            let actual = self.type_of(arguments.file, argument);
            total += match (actual, expected) {
                // A sequence is passed whole.
                (Ty::Instance(class, &[(_, item)]), _)
                    if parameter.flags.contains(ParameterFlags::REST)
                        && Some(class.name()) == self.semantics.standard.sequence =>
                {
                    is_expanded = false;
                    self.conversion(item, expected)
                }
                // The caller's own generic stands for a type that no class is.
                (Ty::Instance(..), Ty::Generic(generic))
                    if generic.kind() == DeclKind::Generic && declared != expected =>
                {
                    UNRELATED
                }
                _ => self.cost_of_passing(actual, expected),
            };
            if lambdas == Lambdas::Results && arguments.is_lambda(index) {
                total += self.cost_of_result(actual, expected);
            }
            let takes_temporary = parameter.flags.contains(ParameterFlags::TEMPORARY);
            if self.semantics.calls.conversions == Conversions::Constructors {
                let is_made = matches!(arguments.file.facts.expr(argument), Expr::Call { .. });
                let is_temporary = is_made || actual.name() != expected.name();
                total += LEFT_OUT
                    * u32::from(
                        takes_temporary != is_temporary && !matches!(declared, Ty::Generic(_)),
                    );
            }
        }
        total + VARIADIC * u32::from(is_expanded)
    }

    /// A member comes first, and then an extension that a class around the call has.
    fn cost_of_extending(&mut self, callee: DeclRef<'a>, function: Found<'a>) -> u32 {
        if !callee.has(DeclFlags::EXTENSION) {
            return 0;
        }
        let is_member = callee.parent().kind().is_class() && !callee.has(DeclFlags::RECEIVER);
        let by_receiver = bound(function.bindings, callee).map_or(0, |receiver| {
            let extended = self.type_of(callee.file, callee.decl().bases[0]);
            // It has been found to be one, however little is known of the two.
            self.conversion(receiver, extended).min(UNRELATED)
        });
        by_receiver + if is_member { MEMBER_EXTENSION } else { EXTENSION }
    }

    /// Where the language does so, a constructor that takes the argument alone converts it.
    fn cost_of_passing(&mut self, actual: Ty<'a>, expected: Ty<'a>) -> u32 {
        let direct = self.conversion(actual, expected);
        let Ty::Instance(class, bindings) = expected else { return direct };
        if direct < UNRELATED || self.semantics.calls.conversions == Conversions::Builtin {
            return direct;
        }
        let converts = self.constructors(class, bindings).decls().iter().any(|constructor| {
            let [first, rest @ ..] = &constructor.decl().parameters[..] else { return false };
            let wanted = self.type_of(constructor.file, first.annotation);
            !constructor.has(DeclFlags::EXPLICIT)
                && rest.iter().all(|other| other.flags.contains(ParameterFlags::OPTIONAL))
                && self.conversion(actual, wanted) < UNRELATED / 2
        });
        if converts { CONSTRUCTED } else { direct }
    }

    fn cost_of_result(&mut self, lambda: Ty<'a>, expected: Ty<'a>) -> u32 {
        let (Ty::Function(given), Some(wanted)) = (lambda, self.as_function(expected)) else {
            return 0;
        };
        let [given, declared] = [given.decls[0], wanted.decls[0]].map(|it| self.declared_type(it));
        match self.substitute(declared, wanted.bindings) {
            Ty::Generic(_) | Ty::Unknown if !given.is_known() => 0,
            // It decides only between candidates that are otherwise alike.
            wanted => self.conversion(given, wanted).min(PER_BASE * 5),
        }
    }

    /// Its bounds count too, where the language picks the most specific.
    fn cost_of_generic(&mut self, actual: Ty<'a>, generic: DeclRef<'a>) -> u32 {
        let bounds = self.bounds(generic).into_iter();
        let worst = bounds.map(|bound| self.conversion(actual, bound)).max();
        match self.semantics.overloads {
            Overloads::Ranked { generics: GenericFit::Exact, .. } => {
                worst.filter(|&worst| worst >= MISMATCH).unwrap_or(TO_OWN_GENERIC)
            }
            _ => worst.map_or(TO_ANY / 2, |worst| worst + PER_BASE),
        }
    }

    /// Type arguments rule nothing out, since their variance is not known.
    fn cost_of_type_arguments(&mut self, given: Bindings<'a>, wanted: Bindings<'a>) -> u32 {
        let mut total = 0;
        for &(generic, wanted) in wanted {
            total += match (bound(given, generic), wanted) {
                (None, _) => 0,
                (Some(given), Ty::Generic(_) | Ty::Unknown) => {
                    let cost = self.conversion(given, wanted);
                    if cost >= MISMATCH { cost } else { cost.min(TO_OWN_GENERIC) }
                }
                (Some(given), _) => self.conversion(given, wanted) * 3 / 4,
            };
        }
        total.min(UNRELATED / 2)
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
        let scalars = self.semantics.overloads.scalars();
        // Its group, and its place in that.
        let scalar = |ty: Ty| {
            let name = ty.name();
            let place = |names: &[&str]| names.iter().position(|it| it.eq_ignore_ascii_case(name));
            scalars.iter().enumerate().find_map(|(group, names)| Some((group, place(names)?)))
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
            (_, Ty::Generic(generic)) if generic.kind() == DeclKind::Generic => {
                this.cost_of_generic(actual, generic)
            }
            (_, Ty::Generic(class)) => this.conversion(actual, Ty::Instance(class, &[])),
            (_, Ty::Unknown) => TO_ANY,
            _ if Some(expected.name()) == this.semantics.standard.root_name() => {
                TO_ANY * u32::from(actual.name() != expected.name())
            }
            (_, Ty::Instance(wrapper, &[(_, inner)]))
                if wrapper.name() == intrinsic::NULLABLE && actual.name() != wrapper.name() =>
            {
                this.conversion(actual, inner) + 2 * PER_BASE
            }
            (Ty::Generic(generic), _) => {
                let bounds = this.bounds(generic).into_iter();
                bounds.map(|bound| this.conversion(bound, expected)).min().unwrap_or(MISMATCH)
            }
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
                None if matches!(expected, Ty::External { .. }) && scalar(expected).is_none() => {
                    UNRELATED
                }
                None => MISMATCH,
            },
            (Ty::Class(_), Ty::Class(_)) | (Ty::Tuple(_), Ty::Tuple(_)) => 0,
            (Ty::Instance(one, ours), Ty::Instance(other, theirs)) if one == other => {
                this.cost_of_type_arguments(ours, theirs)
            }
            _ if this.is_same_class(actual, expected) => 0,
            _ if let (Some(given), Some(wanted)) = (scalar(actual), scalar(expected)) => {
                match wanted.1.checked_sub(given.1) {
                    _ if given.0 != wanted.0 => MISMATCH,
                    Some(wider) => PER_BASE + 2 * wider as u32,
                    None => 2 * PER_BASE + 2 * (given.1 - wanted.1) as u32,
                }
            }
            (Ty::Instance(class, bindings), _) => {
                let lineage = this.lineage(class);
                let is_open =
                    !is_ours(actual) || lineage.iter().any(|ancestor| !is_ours(ancestor.ty));
                match lineage.iter().find(|ancestor| this.is_same_class(ancestor.ty, expected)) {
                    Some(ancestor) => {
                        let arguments = match (this.substitute(ancestor.ty, bindings), expected) {
                            (Ty::Instance(_, ours), Ty::Instance(_, theirs)) => {
                                this.cost_of_type_arguments(ours, theirs)
                            }
                            _ => 0,
                        };
                        PER_BASE * ancestor.distance.min(8) + arguments
                    }
                    None if is_open
                        && matches!(expected, Ty::External { .. })
                        && scalar(expected).is_none() =>
                    {
                        UNRELATED
                    }
                    None => MISMATCH,
                }
            }
            _ if is_ours(expected)
                || matches!(expected, Ty::Function(_))
                || scalar(expected).is_some() =>
            {
                MISMATCH
            }
            // What is from outside may derive from anything else that is, but not from the prelude's classes.
            (_, Ty::Instance(class, _)) if class.kind() == DeclKind::Class => UNRELATED + PER_BASE,
            _ => UNRELATED,
        })
    }
}

/// Whether it is private to a type that is written whole in another file.
fn is_out_of_reach(callee: DeclRef, caller: &SourceFile) -> bool {
    let (holder, privacy) = (callee.parent(), callee.file.semantics.checks.privacy);
    let is_unmarked = privacy == Privacy::TypeByDefault
        && holder.kind() == DeclKind::Class
        && !callee.file.is_prelude()
        && !callee.has(DeclFlags::EXPORTED | DeclFlags::INTERNAL | DeclFlags::PROTECTED);
    matches!(privacy, Privacy::Type | Privacy::TypeByDefault)
        && (callee.has(DeclFlags::PRIVATE) || is_unmarked)
        && !holder.has(DeclFlags::PARTIAL)
        && !std::ptr::eq(callee.file, caller)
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
