//! Whether a function or a constructor, written, inherited or generated, takes a call's arguments.

use super::presence::members_of;
use super::{Certainty, Flaw, FlawKind, Place};
use crate::facts::{DeclFlags, DeclKind, Expr, ParameterFlags, Site, SiteRole};
use crate::link::edges::Writer;
use crate::link::overloads::takes;
use crate::link::policy::{Arity, Construction};
use crate::link::types::Found;
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

impl<'a> Writer<'a> {
    pub(in crate::link) fn is_misfit(&mut self, site: &Site) -> bool {
        site.role == SiteRole::Call
            && match self.callee(site) {
                (_, Lookup::Found(found), Some(arguments)) => self
                    .misfit(site, found, arguments)
                    .is_some_and(|flaw| flaw.certainty == Certainty::Certain),
                _ => false,
            }
    }

    pub(super) fn misfit(
        &mut self,
        site: &Site,
        found: Found<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Flaw<'a>> {
        let mut own = self.file.facts.decl(site.owner).parameters.iter();
        let hands_on = own.any(|it| it.flags.contains(ParameterFlags::FOR_BASE));
        let flaw = self.linker.misfit(found, arguments);
        flaw.filter(|it| !hands_on || it.kind == FlawKind::ExtraArgument)
    }
}

impl<'a> Linker<'a> {
    fn misfit(&mut self, found: Found<'a>, arguments: Arguments<'a>) -> Option<Flaw<'a>> {
        let first = found.decls[0];
        let certainty = certainty(self.file)?.min(certainty(first.file)?);
        if first.file.is_prelude() || has_spread(arguments) {
            return None;
        }
        let mut flaw = match first.kind() {
            DeclKind::Function if !first.has(DeclFlags::PROPERTY) => {
                let is_inherited = self.semantics.overloads.add_up()
                    && !first.has(DeclFlags::CONSTRUCTOR)
                    && first.parent().kind().has_members()
                    && self.has_foreign_base(first.parent());
                of_functions(found, arguments)?.unless(is_inherited)
            }
            _ if matches!(self.semantics.construction, Construction::Explicit) => return None,
            kind if kind.is_class() => self.of_construction(first, arguments)?,
            _ => return None,
        };
        // Some languages let a call pass more, and an override has the defaults of what it overrides.
        let is_plain = !flaw.subject.is_empty() && !first.has(DeclFlags::OVERRIDING);
        flaw.certainty =
            flaw.certainty.min(certainty.unless(certainty == Certainty::IfNew && !is_plain));
        Some(flaw)
    }

    pub(super) fn of_construction(
        &mut self,
        class: DeclRef<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Flaw<'a>> {
        let written = match self.constructors(class, &[]) {
            Lookup::Found(found) => Some(found),
            _ => None,
        };
        if self.semantics.construction.member().is_none() {
            return self.of_own_constructors(class, written, arguments);
        }
        let home = written.map(|found| found.decls[0].parent());
        let lineage = self.lineage(class).iter().map(|ancestor| ancestor.ty);
        let mut is_certain = true;
        for ty in [Ty::Instance(class, &[])].into_iter().chain(lineage) {
            let flaw = match ty {
                Ty::Instance(own, _) if Some(own) == home => of_functions(written?, arguments),
                Ty::Instance(own, _) if own.has(DeclFlags::FROM_FIELDS) => {
                    self.of_fields(class, own, arguments)
                }
                Ty::Instance(own, _) => {
                    is_certain &= !own.has(DeclFlags::DECORATED)
                        && self.reader.children_named(own, "__new__").is_empty();
                    continue;
                }
                _ => return None,
            };
            let is_plain =
                |own: DeclRef| !own.has(DeclFlags::DECORATED) || own.has(DeclFlags::FROM_FIELDS);
            is_certain &= home.is_none_or(is_plain);
            return flaw.map(|flaw| flaw.unless(!is_certain));
        }
        None
    }

    /// Where constructors are not inherited, and generated ones stand beside the written ones.
    fn of_own_constructors(
        &mut self,
        class: DeclRef<'a>,
        written: Option<Found<'a>>,
        arguments: Arguments<'a>,
    ) -> Option<Flaw<'a>> {
        let is_checked = matches!(class.file.semantics.calls.arity, Arity::Checked);
        let count = arguments.exprs.len();
        let misfit = |is_certain: bool| Flaw {
            kind: FlawKind::Arguments,
            certainty: Certainty::Certain.unless(!is_certain),
            cause: Place::of(class),
            subject: "",
        };
        if class.has(DeclFlags::FROM_FIELDS) {
            let is_open =
                |it: &DeclRef| it.has(DeclFlags::GENERATED) && !it.decl().parameters.is_empty();
            let mut written = written.iter().flat_map(|it| it.decls).filter(|it| !is_open(it));
            let counted = |is_wanted: &dyn Fn(DeclRef) -> bool| {
                fields_of(class).filter(|&field| is_wanted(field)).count()
            };
            let is_unset = |field: DeclRef| !field.has(DeclFlags::DISPENSABLE);
            let least = counted(&|it| is_unset(it) && it.has(DeclFlags::CONSTANT));
            // An annotation can make a field required.
            let most =
                counted(&|it| is_unset(it) && it.has(DeclFlags::CONSTANT | DeclFlags::DECORATED));
            let all =
                [counted(&is_unset), counted(&|it| is_unset(it) || !it.has(DeclFlags::CONSTANT))];
            let fits = (least..=most).contains(&count)
                || all.contains(&count)
                || written.any(|&decl| takes(decl, arguments));
            return (!fits).then(|| misfit(true));
        }
        // Another part or a `using` may bring more constructors, and a struct has one that takes nothing.
        let is_whole = !class.has(DeclFlags::PARTIAL | DeclFlags::DELEGATE)
            && !has_factory(class)
            && members_of(class).all(|it| it.kind() != DeclKind::Alias);
        match written {
            _ if count == 0 && class.kind() == DeclKind::Struct && is_checked => None,
            Some(found) => Some(of_functions(found, arguments)?.unless(!is_whole)),
            None => (is_checked && is_whole && count > 0 && class.kind() == DeclKind::Class)
                .then(|| misfit(!class.has(DeclFlags::DECORATED))),
        }
    }

    /// `maker` is the nearest class whose constructor is made from fields. If that is a
    /// dependency's, every class takes part, and it may check more than is written.
    fn of_fields(
        &mut self,
        class: DeclRef<'a>,
        maker: DeclRef<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Flaw<'a>> {
        let is_for_all = maker.file.is_prelude();
        let is_whole = !self.has_foreign_base(class);
        let classes = [class].into_iter().chain(self.own_bases(class));
        let mut fields: Vec<DeclRef> = Vec::new();
        for own in classes.filter(|own| is_for_all || own.has(DeclFlags::FROM_FIELDS)) {
            for field in fields_of(own).filter(|it| {
                !(it.has(DeclFlags::ASSIGNED) || is_for_all && it.name().starts_with('_'))
            }) {
                if fields.iter().all(|nearer| nearer.name() != field.name()) {
                    fields.push(field);
                }
            }
        }
        let keywords: Vec<_> = keywords_of(arguments).collect();
        let positional = arguments.exprs.len() - keywords.len();
        let certainty = Certainty::Certain.unless(maker.file.is_dependency());
        let flaw =
            |kind, cause, subject| Some(Flaw { kind, certainty, cause: Place::of(cause), subject });
        // A field may give its name to the constructor without its underscore.
        let is_named = |field: &DeclRef, keyword: &str| {
            field.name().trim_start_matches('_') == keyword.trim_start_matches('_')
        };
        let is_lacking = |field: &&DeclRef| {
            !field.has(DeclFlags::DISPENSABLE) && !keywords.iter().any(|it| is_named(field, it))
        };
        if let Some(&field) = fields.iter().filter(is_lacking).nth(positional) {
            let last =
                *fields.iter().rfind(|it| is_lacking(it) && it.parent() == field.parent())?;
            return flaw(FlawKind::LacksArgument, last.parent(), last.name());
        }
        let extra = keywords.iter().find(|keyword| !fields.iter().any(|it| is_named(it, keyword)));
        match extra {
            _ if !is_whole || is_for_all => None,
            Some(keyword) => flaw(FlawKind::ExtraArgument, maker, keyword),
            None => flaw(FlawKind::ExtraArgument, maker, "").filter(|_| positional > fields.len()),
        }
    }
}

/// Whether its companion can be called, so that a call of its name need not be a constructor's.
fn has_factory(class: DeclRef) -> bool {
    let Some(name) = class.file.semantics.calls.callable.member() else { return false };
    class.file.named(name).any(|function| {
        let holder = function.parent();
        function.has(DeclFlags::STATIC) && holder == class
            || holder != class && (holder.name() == class.name() || holder.is_child_of(class))
    })
}

fn of_functions<'a>(found: Found<'a>, arguments: Arguments<'a>) -> Option<Flaw<'a>> {
    let own = |callee| arguments.for_callee(callee, found.is_unbound);
    let may_take = |callee: DeclRef<'a>| {
        callee.file.is_prelude()
            || callee.has(DeclFlags::RETYPED | DeclFlags::FIXTURE)
            || !(callee.kind() == DeclKind::Function || callee.kind().is_class())
            || takes(callee, own(callee))
            || takes_gathered(callee, own(callee))
    };
    if found.decls.iter().copied().any(may_take) {
        return None;
    }
    let may_be_replaced = |callee: &DeclRef| {
        callee.has(DeclFlags::DECORATED)
            && !matches!(callee.file.semantics.calls.arity, Arity::Checked)
    };
    let (kind, subject) = match found.decls {
        &[only] => first_fault(only, own(only)),
        _ => (FlawKind::Arguments, ""),
    };
    let callee = found.decls.iter().find(|it| it.decl().is_symbol()).unwrap_or(&found.decls[0]);
    Some(Flaw {
        kind,
        certainty: Certainty::Certain.unless(found.decls.iter().any(may_be_replaced)),
        cause: Place::of(*callee),
        subject,
    })
}

fn takes_gathered(callee: DeclRef, arguments: Arguments) -> bool {
    let (parameters, keywords) = (&callee.decl().parameters, keywords_of(arguments).count());
    let with = |flags| parameters.iter().filter(|it| it.flags.intersects(flags)).count();
    let count = arguments.exprs.len() - keywords + 1;
    callee.file.semantics.checks.gathers_keywords
        && keywords > 0
        && with(ParameterFlags::KEYWORD_ONLY | ParameterFlags::KEYWORD_REST) == 0
        && count + with(ParameterFlags::OPTIONAL | ParameterFlags::REST) >= parameters.len()
        && (count <= parameters.len() || with(ParameterFlags::REST) > 0)
}

fn first_fault<'a>(callee: DeclRef<'a>, arguments: Arguments<'a>) -> (FlawKind, &'a str) {
    let mut given = Vec::new();
    for (index, &argument) in arguments.exprs.iter().enumerate() {
        match (arguments.parameter(callee, index), arguments.file.facts.expr(argument)) {
            (Some(parameter), _) => given.push(std::ptr::from_ref(parameter)),
            (None, &Expr::Keyword { name, .. }) => {
                return (FlawKind::ExtraArgument, arguments.file.facts.name(name));
            }
            (None, _) => return (FlawKind::ExtraArgument, ""),
        }
    }
    let mut lacking = callee.decl().parameters.iter().filter(|parameter| {
        (parameter.flags - ParameterFlags::KEYWORD_ONLY - ParameterFlags::FOR_BASE).is_empty()
            && !given.contains(&std::ptr::from_ref(parameter))
    });
    (FlawKind::LacksArgument, lacking.next().map_or("", |it| callee.file.facts.name(it.name)))
}

/// That of a misfit in the file, unless it is not even likely to be an error.
fn certainty(file: &SourceFile) -> Option<Certainty> {
    match file.semantics.calls.arity {
        Arity::Unchecked => None,
        Arity::Likely => {
            Some(Certainty::IfNew.unless(!(file.semantics.checks.hold_in)(&file.path)))
        }
        Arity::Checked | Arity::Undecorated => Some(Certainty::Certain),
        Arity::UndecoratedIn(is_checked) => is_checked(&file.path).then_some(Certainty::Certain),
    }
}

impl Flaw<'_> {
    fn unless(self, has_doubt: bool) -> Self {
        Self { certainty: self.certainty.unless(has_doubt), ..self }
    }
}

fn has_spread(arguments: Arguments) -> bool {
    arguments.exprs.iter().any(|&it| matches!(arguments.file.facts.expr(it), Expr::Spread(_)))
}

fn keywords_of(arguments: Arguments<'_>) -> impl Iterator<Item = &str> {
    let facts = &*arguments.file.facts;
    arguments.exprs.iter().filter_map(|&argument| match *facts.expr(argument) {
        Expr::Keyword { name, .. } => Some(facts.name(name)),
        _ => None,
    })
}

/// The written fields of its instances.
pub(super) fn fields_of(class: DeclRef<'_>) -> impl Iterator<Item = DeclRef<'_>> {
    members_of(class).filter(|member| {
        member.kind() == DeclKind::Variable
            && !member.has(DeclFlags::STATIC | DeclFlags::GENERATED | DeclFlags::VARIANT)
    })
}
