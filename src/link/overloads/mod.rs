//! Chooses among functions of one name by the arguments of a call.

pub mod ranking;

use smallvec::SmallVec;

use super::reads::reader::Decls;
use super::trace::{Finding, Question};
use super::types::Found;
use super::types::calls::Arguments;
use super::{DeclRef, Linker, Lookup, Primitive, Ty};
use crate::facts::{DeclFlags, DeclKind, Expr, Parameter, ParameterFlags};

/// What each kind of conversion adds to a candidate's cost. As in Java, a candidate that needs a
/// later kind loses to any that does not.
const TO_ROOT: u32 = 100;
const BOXING: u32 = 10_000;
const VARIADIC: u32 = 1_000_000;
/// The steps that it is worth to weigh one candidate, and each argument for it.
const WORK_PER_FIT: usize = 4;

pub struct Chosen<'a> {
    /// More than one if they are variants for several platforms, or if the choice is ambiguous.
    pub decls: Decls<'a>,
    pub is_ambiguous: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Fit {
    No,
    /// Too little is known of the types.
    Perhaps,
    Cost(u32),
}

/// Whether the number and the names of the arguments suit the callee.
pub fn takes(callee: DeclRef, arguments: Arguments) -> bool {
    let (facts, parameters) = (&arguments.file.facts, &callee.decl().parameters);
    let mut given: SmallVec<[*const Parameter; 8]> = SmallVec::new();
    for (index, &argument) in arguments.exprs.iter().enumerate() {
        if matches!(facts.expr(argument), Expr::Spread(_)) {
            return true;
        }
        match arguments.parameter(callee, index) {
            Some(parameter) => given.push(parameter),
            None => return false,
        }
    }
    let may_be_left_out =
        ParameterFlags::OPTIONAL | ParameterFlags::REST | ParameterFlags::KEYWORD_REST;
    parameters.iter().all(|parameter| {
        parameter.flags.intersects(may_be_left_out)
            || given.contains(&std::ptr::from_ref(parameter))
    })
}

impl<'a> Linker<'a> {
    /// Keeps the functions with as many type parameters as a call gives, if it gives any.
    pub(super) fn with_type_arguments(&self, lookup: Lookup<'a>, count: usize) -> Lookup<'a> {
        let Lookup::Found(found) = lookup else { return lookup };
        if count == 0 || !self.semantics.counts_type_arguments {
            return lookup;
        }
        let fits = |decl: &DeclRef| {
            decl.kind() != DeclKind::Function || decl.decl().generics.len() == count
        };
        let decls: Decls = found.decls.iter().copied().filter(fits).collect();
        if decls.is_empty() {
            lookup
        } else {
            Lookup::Found(Found { decls: self.slice(&decls), ..found })
        }
    }

    pub(super) fn choose(&mut self, function: Found<'a>, arguments: Arguments<'a>) -> Chosen<'a> {
        if function.decls.len() == 1 {
            return Chosen { decls: function.decls.into(), is_ambiguous: false };
        }
        self.reader.begin_step(|| Question::Overload(function.decls[0]));
        let chosen = self.weigh(function, arguments);
        let finding = if chosen.is_ambiguous { Finding::Ambiguous } else { Finding::Chosen };
        self.reader.end_step(|| finding(chosen.decls.to_vec()));
        chosen
    }

    fn weigh(&mut self, function: Found<'a>, arguments: Arguments<'a>) -> Chosen<'a> {
        let mut decls = Decls::from_slice(function.decls);
        // The candidates and their types are looked up once, but weighed anew for each call.
        self.spend(WORK_PER_FIT * decls.len() * (1 + arguments.exprs.len()));
        if decls.iter().any(|decl| decl.has(DeclFlags::OVERLOAD)) {
            decls.retain(|decl| decl.has(DeclFlags::OVERLOAD));
        }
        let is_suited =
            |decl: &DeclRef<'a>| takes(*decl, arguments.for_callee(*decl, function.is_unbound));
        if decls.iter().any(is_suited) {
            decls.retain(|decl| is_suited(decl));
        }
        let is_foreign = |decl: &DeclRef| decl.file.semantics.ranks_overloads;
        if decls.len() > 1 && (self.semantics.ranks_overloads || decls.iter().any(is_foreign)) {
            return self.rank(decls, function, arguments);
        }
        if decls.len() == 1 || !(self.semantics.has_overloads || self.semantics.has_traits) {
            // Signatures are tried in order.
            let first = decls.iter().position(|&decl| {
                decls.len() == 1
                    || self.is_plausible(decl, arguments.for_callee(decl, function.is_unbound))
            });
            decls.drain(..first.unwrap_or(0));
            return Chosen { decls, is_ambiguous: false };
        }
        let mut rated: SmallVec<[(DeclRef<'a>, u32, bool); 4]> = decls
            .iter()
            .filter_map(|&decl| {
                self.rate(decl, function, arguments).map(|(cost, is_sure)| (decl, cost, is_sure))
            })
            .collect();
        rated.sort_by_key(|&(_, cost, is_sure)| (cost, !is_sure));
        let Some(&(best, best_cost, is_best_sure)) = rated.first() else {
            return Chosen { decls, is_ambiguous: true };
        };
        // A candidate that may not fit still leaves the next one in play.
        rated.retain(|&mut (_, cost, is_sure)| {
            if is_best_sure {
                cost == best_cost && is_sure
            } else {
                is_sure || cost < VARIADIC || best_cost >= VARIADIC
            }
        });
        let decls: Decls = rated.iter().map(|candidate| candidate.0).collect();
        let is_variant = |other: &DeclRef<'a>| other.key().overload() == best.key().overload();
        Chosen { is_ambiguous: !decls.iter().all(is_variant), decls }
    }

    /// Structural types are not compared. It is enough to tell functions, text and numbers apart.
    fn is_plausible(&mut self, callee: DeclRef<'a>, arguments: Arguments<'a>) -> bool {
        (0..arguments.exprs.len()).all(|index| {
            let expected = arguments.parameter(callee, index).map_or(Ty::Unknown, |parameter| self.type_of(callee.file, parameter.annotation));
            let expected = match expected {
                Ty::Generic(generic) => self.bounds(generic).first().copied().unwrap_or(Ty::Unknown),
                _ => expected,
            };
            let is_value = |ty: &Ty| matches!(ty, Ty::Instance(class, _) if class.file.is_prelude() && class.kind() == DeclKind::Class && class.name() != "Function");
            if arguments.is_lambda(index) {
                return !expected.alternatives().iter().all(is_value);
            }
            let group = |this: &Self, ty: Ty| this.semantics.scalars.iter().position(|names| names.contains(&ty.name()));
            let wanted: Option<Vec<_>> = expected.alternatives().iter().map(|&ty| group(self, ty)).collect();
            if let Some(wanted) = wanted {
                let actual = self.type_of(arguments.file, arguments.exprs[index]);
                return group(self, actual).is_none_or(|given| wanted.contains(&given));
            }
            let is_literal = matches!(arguments.file.facts.expr(arguments.exprs[index]), Expr::Builtin { .. });
            !is_literal || !expected.alternatives().iter().all(|ty| matches!(ty, Ty::Function(_)))
        })
    }

    /// The cost of a call to `callee` and whether it surely fits, unless it surely does not.
    pub(super) fn rate(
        &mut self,
        callee: DeclRef<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
    ) -> Option<(u32, bool)> {
        let arguments = arguments.for_callee(callee, function.is_unbound);
        let is_variadic = callee
            .decl()
            .parameters
            .last()
            .is_some_and(|last| last.flags.contains(ParameterFlags::REST));
        let (mut total, mut is_sure) = (if is_variadic { VARIADIC } else { 0 }, true);
        for (index, &argument) in arguments.exprs.iter().enumerate() {
            let parameter = arguments.parameter(callee, index)?;
            let expected = self.type_of(callee.file, parameter.annotation);
            let (expected, actual) = (
                self.substitute(expected, function.bindings),
                self.type_of(arguments.file, argument),
            );
            let is_passed_whole = parameter.flags.contains(ParameterFlags::REST)
                && actual.name() == self.semantics.sequence_type;
            match if is_passed_whole { Fit::Cost(0) } else { self.fit(actual, expected) } {
                Fit::No => return None,
                Fit::Perhaps => is_sure = false,
                Fit::Cost(cost) => total += cost,
            }
        }
        Some((total, is_sure))
    }

    fn fit(&mut self, actual: Ty<'a>, expected: Ty<'a>) -> Fit {
        if self.semantics.has_traits {
            return match (actual, expected) {
                _ if self.conflicts(actual, expected, 2) => Fit::No,
                _ if !actual.name().is_empty() && actual.name() == expected.name() => Fit::Cost(0),
                _ => Fit::Perhaps,
            };
        }
        self.guarded(Fit::Perhaps, |this| match (actual, expected) {
            (Ty::Generic(one), Ty::Generic(other)) if one == other => Fit::Cost(0),
            (_, Ty::Generic(generic)) => {
                let bound =
                    this.bounds(generic).first().copied().unwrap_or_else(|| this.root_instance());
                this.fit(actual, bound)
            }
            (_, Ty::Unknown) => {
                let root = this.root_instance();
                this.fit(actual, root)
            }
            (Ty::Generic(generic), _) => {
                let bound =
                    this.bounds(generic).first().copied().unwrap_or_else(|| this.root_instance());
                this.fit(bound, expected)
            }
            (Ty::Union(items), _) => items
                .iter()
                .map(|&item| this.fit(item, expected))
                .reduce(worse)
                .unwrap_or(Fit::Perhaps),
            _ => this.fit_class(actual, expected),
        })
    }

    fn root_instance(&mut self) -> Ty<'a> {
        self.builtin(self.semantics.root_type.unwrap_or_default(), &[])
    }

    fn primitive(&self, ty: Ty<'a>) -> Option<&'static Primitive> {
        self.semantics
            .primitives
            .iter()
            .find(|primitive| matches!(ty, Ty::External { path, .. } if path == primitive.name))
    }

    fn fit_class(&mut self, actual: Ty<'a>, expected: Ty<'a>) -> Fit {
        let is_standard =
            |ty: Ty| !matches!(ty, Ty::Instance(class, _) if !class.file.is_prelude());
        let is_root = is_standard(expected) && Some(expected.name()) == self.semantics.root_type;
        let is_unnamed = matches!(actual, Ty::Unknown | Ty::External { path: "", .. });
        match (self.primitive(actual), self.primitive(expected)) {
            (Some(given), Some(wanted)) => return widening(given, wanted),
            (Some(given), None) => {
                let boxed = self.builtin(given.boxed, &[]);
                return if matches!(expected, Ty::External { .. }) {
                    Fit::No
                } else {
                    add(self.fit_class(boxed, expected), BOXING)
                };
            }
            (None, Some(wanted)) => {
                let unboxed = self
                    .semantics
                    .primitives
                    .iter()
                    .find(|primitive| primitive.boxed == actual.name() && is_standard(actual));
                return unboxed.map_or(if is_unnamed { Fit::Perhaps } else { Fit::No }, |given| {
                    add(widening(given, wanted), BOXING)
                });
            }
            (None, None) => {}
        }
        match (actual, expected) {
            (Ty::Function(lambda), _) => match self.as_function(expected) {
                Some(method)
                    if lambda.decls[0].decl().is_tracked()
                        || method.decls[0].decl().parameters.len()
                            == lambda.decls[0].decl().parameters.len() =>
                {
                    Fit::Cost(0)
                }
                None if matches!(expected, Ty::External { .. }) => Fit::Perhaps,
                _ => Fit::No,
            },
            _ if is_root => Fit::Cost(if is_standard(actual) && actual.name() == expected.name() {
                0
            } else {
                TO_ROOT
            }),
            (Ty::Nothing, _) => Fit::Cost(0),
            (Ty::Unknown, _) => Fit::Perhaps,
            (Ty::Instance(one, ours), Ty::Instance(other, theirs)) if one == other => {
                match (ours, theirs) {
                    ([(_, ours)], [(_, theirs)]) if one.name() == self.semantics.sequence_type => {
                        match self.primitive(*ours).or(self.primitive(*theirs)) {
                            Some(_) if ours.name() != theirs.name() => Fit::No,
                            _ => self.fit(*ours, *theirs),
                        }
                    }
                    _ => Fit::Cost(0),
                }
            }
            (Ty::Instance(class, _), _) => {
                let lineage = self.lineage(class);
                let is_expected = |ty: Ty<'a>| match (ty, expected) {
                    (Ty::Instance(one, _), Ty::Instance(other, _)) => one == other,
                    (Ty::External { .. }, Ty::External { .. }) => ty.name() == expected.name(),
                    _ => false,
                };
                // The prelude lists its own types' supertypes, but an external base may have any.
                let is_unlisted = |ty: Ty| {
                    matches!(ty, Ty::External { .. } | Ty::Unknown)
                        || (matches!(expected, Ty::External { .. })
                            && is_standard(ty)
                            && !self.is_final(ty))
                };
                match lineage.iter().find(|ancestor| is_expected(ancestor.ty)) {
                    Some(ancestor) => Fit::Cost(ancestor.distance),
                    None if is_standard(expected)
                        && !self.is_final(expected)
                        && (is_unlisted(actual)
                            || lineage.iter().any(|ancestor| is_unlisted(ancestor.ty))) =>
                    {
                        Fit::Perhaps
                    }
                    None => Fit::No,
                }
            }
            (Ty::External { carries, .. }, _) if !is_standard(expected) => {
                if carries && is_unnamed { Fit::Perhaps } else { Fit::No }
            }
            (Ty::External { .. }, _) if actual.name() == expected.name() => Fit::Cost(0),
            (Ty::External { .. }, _) if !is_unnamed && self.is_final(expected) => Fit::No,
            _ => Fit::Perhaps,
        }
    }

    /// Whether the prelude knows all of its subtypes and supertypes.
    fn is_final(&self, ty: Ty) -> bool {
        matches!(ty, Ty::Instance(class, _) if class.file.is_prelude() && class.has(DeclFlags::CONSTANT))
    }

    /// Whether one method would override the other. `bindings` apply to both.
    pub(super) fn has_same_parameters(
        &mut self,
        one: DeclRef<'a>,
        other: DeclRef<'a>,
        bindings: &[(DeclRef<'a>, Ty<'a>)],
    ) -> bool {
        let (ours, theirs) = (&one.decl().parameters, &other.decl().parameters);
        let bindings = self.slice(bindings);
        ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(ours, theirs)| {
                let label = |method: DeclRef<'a>, parameter: &Parameter| {
                    parameter
                        .flags
                        .contains(ParameterFlags::KEYWORD_ONLY)
                        .then(|| method.file.facts.name(parameter.name))
                };
                if label(one, ours) != label(other, theirs) {
                    return false;
                }
                let [ours, theirs] = [(one, ours), (other, theirs)].map(|(method, parameter)| {
                    let declared = self.type_of(method.file, parameter.annotation);
                    match self.substitute(declared, bindings) {
                        // A method's own generic is erased to its bound.
                        Ty::Generic(generic) if generic.is_child_of(method) => self
                            .bounds(generic)
                            .first()
                            .copied()
                            .unwrap_or_else(|| self.root_instance()),
                        other => other,
                    }
                });
                let is_erased = |ty: Ty| {
                    matches!(ty, Ty::Unknown)
                        || matches!(ty, Ty::Generic(generic) if generic.kind() == DeclKind::Generic)
                };
                is_erased(ours)
                    || is_erased(theirs)
                    || ours.name().eq_ignore_ascii_case(theirs.name())
            })
    }
}

fn widening(given: &Primitive, wanted: &Primitive) -> Fit {
    let steps =
        std::iter::once(&given.name).chain(given.widens_to).position(|&name| name == wanted.name);
    steps.map_or(Fit::No, |steps| Fit::Cost(steps as u32))
}

fn add(fit: Fit, more: u32) -> Fit {
    if let Fit::Cost(cost) = fit { Fit::Cost(cost + more) } else { fit }
}

fn worse(one: Fit, other: Fit) -> Fit {
    match (one, other) {
        (Fit::No, _) | (_, Fit::No) => Fit::No,
        (Fit::Cost(one), Fit::Cost(other)) => Fit::Cost(one.max(other)),
        _ => Fit::Perhaps,
    }
}
