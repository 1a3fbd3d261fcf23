//! Chooses among overloads by ruling out those that the arguments cannot be converted for.

use smallvec::SmallVec;

use super::Chosen;
use crate::facts::{DeclFlags, ParameterFlags};
use crate::link::policy::{Overloads, Primitive};
use crate::link::reads::reader::Decls;
use crate::link::types::Found;
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, Linker, Ty};

/// What each kind of conversion adds to a candidate's cost. As in Java, a candidate that needs a
/// later kind loses to any that does not.
const TO_ROOT: u32 = 100;
const BOXING: u32 = 10_000;
const VARIADIC: u32 = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Fit {
    No,
    /// Too little is known of the types.
    Perhaps,
    Cost(u32),
}

impl<'a> Linker<'a> {
    pub(super) fn cheapest(
        &mut self,
        decls: Decls<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
    ) -> Chosen<'a> {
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

    /// The cost of a call to `callee` and whether it surely fits, unless it surely does not.
    pub(in crate::link) fn rate(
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
                && Some(actual.name()) == self.semantics.standard.sequence;
            match if is_passed_whole { Fit::Cost(0) } else { self.fit(actual, expected) } {
                Fit::No => return None,
                Fit::Perhaps => is_sure = false,
                Fit::Cost(cost) => total += cost,
            }
        }
        Some((total, is_sure))
    }

    fn fit(&mut self, actual: Ty<'a>, expected: Ty<'a>) -> Fit {
        if let Overloads::ByImplementation = self.semantics.overloads {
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

    fn primitive(&self, ty: Ty<'a>) -> Option<&'static Primitive> {
        self.semantics
            .overloads
            .primitives()
            .iter()
            .find(|primitive| matches!(ty, Ty::External { path, .. } if path == primitive.name))
    }

    fn fit_class(&mut self, actual: Ty<'a>, expected: Ty<'a>) -> Fit {
        let is_standard =
            |ty: Ty| !matches!(ty, Ty::Instance(class, _) if !class.file.is_prelude());
        let is_root =
            is_standard(expected) && Some(expected.name()) == self.semantics.standard.root_name();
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
                    .overloads
                    .primitives()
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
                    ([(_, ours)], [(_, theirs)])
                        if Some(one.name()) == self.semantics.standard.sequence =>
                    {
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
