//! Chooses among functions of one name by the arguments of a call.
//!
//! Those that take the wrong number are dropped here. The language's [`Overloads`] then says which
//! of the three modules below weighs the rest.

mod conversions;
mod in_order;
mod ranking;
mod read_only;

use smallvec::SmallVec;

use super::reads::reader::Decls;
use super::trace::{Finding, Question};
use super::types::Found;
use super::types::calls::Arguments;
use super::{DeclRef, Linker, Lookup, Ty};
use crate::facts::{DeclFlags, DeclKind, Expr, Parameter, ParameterFlags};
use crate::link::policy::{Overloads, TypeArguments};

/// The steps that it is worth to weigh one candidate, and each argument for it.
const WORK_PER_FIT: usize = 4;

pub struct Chosen<'a> {
    /// More than one if they are variants for several platforms, or if the choice is ambiguous.
    pub decls: Decls<'a>,
    pub is_ambiguous: bool,
}

/// What counts of a lambda among the arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lambdas {
    /// Their number. Their types follow from the choice.
    Parameters,
    /// What it returns too, given those types.
    Results,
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
        let are_counted = matches!(
            self.semantics.overloads,
            Overloads::Ranked { type_arguments: TypeArguments::All, .. }
        );
        if count == 0 || !are_counted {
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
        self.choose_by(function, arguments, Lambdas::Parameters)
    }

    pub(super) fn choose_by(
        &mut self,
        function: Found<'a>,
        arguments: Arguments<'a>,
        lambdas: Lambdas,
    ) -> Chosen<'a> {
        if function.decls.len() == 1 {
            return Chosen { decls: function.decls.into(), is_ambiguous: false };
        }
        self.reader.begin_step(|| Question::Overload(function.decls[0]));
        let chosen = self.weigh(function, arguments, lambdas);
        let finding = if chosen.is_ambiguous { Finding::Ambiguous } else { Finding::Chosen };
        self.reader.end_step(|| finding(chosen.decls.to_vec()));
        chosen
    }

    fn weigh(
        &mut self,
        function: Found<'a>,
        arguments: Arguments<'a>,
        lambdas: Lambdas,
    ) -> Chosen<'a> {
        let mut decls = Decls::from_slice(function.decls);
        // The candidates and their types are looked up once, but weighed anew for each call.
        self.spend(WORK_PER_FIT * decls.len() * (1 + arguments.exprs.len()));
        if decls.iter().any(|decl| decl.has(DeclFlags::OVERLOAD)) {
            // The last signature of an interface stands for them all.
            decls.retain(|decl| decl.has(DeclFlags::OVERLOAD) || !decl.has(DeclFlags::HAS_BODY));
        }
        let is_suited =
            |decl: &DeclRef<'a>| takes(*decl, arguments.for_callee(*decl, function.is_unbound));
        if decls.iter().any(is_suited) {
            decls.retain(|decl| is_suited(decl));
        }
        let is_ranked =
            |decl: &DeclRef| matches!(decl.file.semantics.overloads, Overloads::Ranked { .. });
        match self.semantics.overloads {
            _ if decls.len() == 1 => Chosen { decls, is_ambiguous: false },
            Overloads::Ranked { .. } => self.rank(decls, function, arguments, lambdas),
            _ if decls.iter().any(is_ranked) => self.rank(decls, function, arguments, lambdas),
            Overloads::InOrder { .. } => self.first_plausible(decls, function, arguments),
            Overloads::ByImplementation | Overloads::ByConversion { .. } => {
                self.cheapest(decls, function, arguments)
            }
        }
    }

    fn root_instance(&mut self) -> Ty<'a> {
        self.standard(self.semantics.standard.root_name(), &[])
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
