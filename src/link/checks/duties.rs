//! Whether a type has all that its bases leave abstract.

use super::presence::members_of;
use super::{Certainty, Flaw, FlawKind, Place};
use crate::facts::{DeclFlags, DeclKind, Expr, Site, SiteRole, Space};
use crate::link::members::Request;
use crate::link::policy::{Arity, Duties, Members};
use crate::link::reads::reader::Decls;
use crate::link::types::Bindings;
use crate::link::types::calls::Arguments;
use crate::link::types::generics::BindingList;
use crate::link::{DeclRef, Linker, Lookup, Ty};

/// How well a type meets one duty.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    /// Its parameters seem to have other types.
    Doubtful,
    Met,
}

impl<'a> Linker<'a> {
    /// What the site's owner owes to the base that the site names, and to those above it.
    pub(super) fn neglected_duties(&mut self, site: &Site, base: Lookup<'a>) -> Vec<Flaw<'a>> {
        let (class, checks) = (self.file.root().with_id(site.owner), &self.semantics.checks);
        let Some(&named) = base.decls().first().filter(|it| !it.file.is_prelude()) else {
            return Vec::new();
        };
        let is_concrete =
            matches!(class.kind(), DeclKind::Class | DeclKind::Struct | DeclKind::Impl)
                && !class.decl().bases.is_empty()
                && !class.has(DeclFlags::ABSTRACT | DeclFlags::EMBEDDED | DeclFlags::OPEN)
                && !members_of(class).any(|it| {
                    it.has(DeclFlags::ABSTRACT | DeclFlags::OPEN) && !it.kind().is_class()
                });
        let mut flaws = Vec::from_iter(self.implied_construction(class, named, site));
        if checks.duties == Duties::Unchecked || !is_concrete {
            return flaws;
        }
        let is_impl = class.kind() == DeclKind::Impl;
        let best =
            if checks.duties == Duties::Checked { Certainty::Certain } else { Certainty::IfNew };
        let is_certain = (checks.hold_in)(&self.file.path)
            && !class.has(DeclFlags::PARTIAL)
            && !(is_impl && class.has(DeclFlags::DECORATED))
            && (is_impl || !self.has_foreign_base(class));
        let above: Vec<_> = self.own_bases(named).filter(|_| !is_impl).collect();
        for ancestor in self.lineage(class) {
            let Ty::Instance(base, bindings) = ancestor.ty else { continue };
            if base != named && !above.contains(&base) {
                continue;
            }
            for duty in members_of(base).filter(|&member| is_duty(member)) {
                let fit = self.fit_of(class, duty, bindings);
                if fit != Fit::Met {
                    let (kind, cause, subject) =
                        (FlawKind::LacksMember, Place::of(duty), duty.name());
                    flaws.push(Flaw {
                        kind,
                        certainty: best.unless(!is_certain || fit != Fit::None),
                        cause,
                        subject,
                    });
                }
            }
        }
        flaws
    }

    /// A constructor that calls no other, or a class that has none, runs the base's with no arguments.
    fn implied_construction(
        &mut self,
        class: DeclRef<'a>,
        base: DeclRef<'a>,
        site: &Site,
    ) -> Option<Flaw<'a>> {
        let is_implied = matches!(self.semantics.calls.arity, Arity::Checked)
            && site.role == SiteRole::Extends
            && [class, base]
                .iter()
                .all(|it| it.kind() == DeclKind::Class && !it.has(DeclFlags::PARTIAL))
            && self.has_unchained_constructor(class);
        let none = Arguments { file: self.file, exprs: &[] };
        is_implied.then(|| self.of_construction(base, none)).flatten()
    }

    fn has_unchained_constructor(&mut self, class: DeclRef<'a>) -> bool {
        let (constructors, facts) = (self.constructors(class, &[]), &*class.file.facts);
        let chains = |site: &Site| matches!(facts.expr(site.expr), Expr::Call { callee, .. } if matches!(facts.expr(*callee), Expr::Constructor(_)));
        let is_unchained = |own: &DeclRef| {
            own.has(DeclFlags::CONSTRUCTOR)
                && own.decl().is_symbol()
                && !facts.sites.iter().any(|site| site.owner == own.id && chains(site))
        };
        constructors.is_missing() || constructors.decls().iter().any(is_unchained)
    }

    fn fit_of(&mut self, class: DeclRef<'a>, duty: DeclRef<'a>, bindings: Bindings<'a>) -> Fit {
        let receiver = Ty::Instance(class, &[]);
        let request = Request::new(self.file, receiver, duty.name(), Space::Any);
        let mut offers = self.reader.children_named(class, duty.name());
        if class.kind() != DeclKind::Impl {
            for own in [class].into_iter().chain(self.own_bases(class)) {
                let mut decls = Decls::new();
                self.add_own_members(own, &[], request, &mut decls, &mut BindingList::new());
                offers.extend(decls.into_iter().filter(|&it| !is_duty(it) && !is_announced(it)));
            }
            if self.root_member(request).is_found() {
                return Fit::Met;
            }
        }
        let are_overloads = self.semantics.overloads.add_up();
        let counts_parameters = are_overloads || self.semantics.members == Members::Traits;
        let fit = |offer: DeclRef<'a>| {
            let count = |decl: DeclRef| decl.decl().parameters.len();
            match () {
                () if !counts_parameters || duty.kind() != DeclKind::Function => Fit::Met,
                () if offer.kind() != DeclKind::Function => {
                    let is_property =
                        offer.has(DeclFlags::PROPERTY) || duty.has(DeclFlags::PROPERTY);
                    if is_property { Fit::Met } else { Fit::None }
                }
                () if count(offer) != count(duty) => Fit::None,
                () if !are_overloads || offer.parent() != class => Fit::Met,
                () if self.has_same_parameters(offer, duty, bindings) => Fit::Met,
                () => Fit::Doubtful,
            }
        };
        offers.into_iter().map(fit).max().unwrap_or(Fit::None)
    }
}

/// Whether it only says what others must have, or may.
fn is_announced(member: DeclRef) -> bool {
    let holder = member.parent();
    (holder.kind() == DeclKind::Interface || holder.has(DeclFlags::TYPE_LEVEL))
        && !member.has(DeclFlags::HAS_BODY)
}

fn is_duty(member: DeclRef) -> bool {
    let exempt =
        DeclFlags::STATIC | DeclFlags::DISPENSABLE | DeclFlags::PRIVATE | DeclFlags::GENERATED;
    matches!(member.kind(), DeclKind::Function | DeclKind::Variable)
        && !member.has(exempt | DeclFlags::CONSTANT | DeclFlags::CONSTRUCTOR)
        && (member.has(DeclFlags::ABSTRACT)
            || (is_announced(member) && !member.name().starts_with("__")))
}
