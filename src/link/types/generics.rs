//! Binds generic parameters, and puts the bound types in their place.

use smallvec::SmallVec;

use super::calls::Arguments;
use super::foreign::is_holder;
use super::{Bindings, Found};
use crate::facts::{DeclKind, Expr, Space};
use crate::link::Limit;
use crate::link::policy::{Generics, intrinsic};
use crate::link::{DeclRef, Linker, Ty};

pub type BindingList<'a> = SmallVec<[(DeclRef<'a>, Ty<'a>); 4]>;

/// Below this depth a type is left as it is, so recursive types stay finite.
const MAX_TYPE_DEPTH: u32 = 6;
const MAX_NESTING: Limit = Limit::new(MAX_TYPE_DEPTH as usize, "types inside one another");
const MAX_BINDINGS: Limit = Limit::new(24, "type arguments in force at once");
const MAX_FIELDS: Limit = Limit::new(8, "fields from which type arguments are inferred");

/// The first known binding. One to "unknown" counts only if there is no better.
pub fn bound<'a>(bindings: &[(DeclRef<'a>, Ty<'a>)], generic: DeclRef<'a>) -> Option<Ty<'a>> {
    let mut values =
        bindings.iter().filter(|binding| binding.0 == generic).map(|binding| binding.1);
    values.clone().find(|&value| value != Ty::Unknown).or_else(|| values.next())
}

/// Whether a generic of the class around this one is among them.
fn sees_any(class: DeclRef, bindings: Bindings) -> bool {
    let outer = class.parent();
    let is_its =
        |generic: DeclRef| generic.kind() == DeclKind::Generic && generic.parent() == outer;
    outer.kind().is_class() && bindings.iter().any(|binding| is_its(binding.0))
}

impl<'a> Linker<'a> {
    /// The generics of a declaration. A class that lists none may have those that its bases mention.
    pub(in crate::link) fn generics_of(&mut self, decl: DeclRef<'a>) -> SmallVec<[DeclRef<'a>; 2]> {
        let mut generics: SmallVec<[_; 2]> = decl.generics().collect();
        if generics.is_empty()
            && decl.kind() == DeclKind::Class
            && self.semantics.types.generics == Generics::Mentioned
        {
            for &base in decl.decl().bases.iter().rev() {
                let Expr::Instance { arguments, .. } = decl.file.facts.expr(base) else {
                    continue;
                };
                for &argument in arguments {
                    if let Ty::Generic(generic) = self.type_of(decl.file, argument)
                        && !generics.contains(&generic)
                    {
                        generics.push(generic);
                    }
                }
            }
        }
        generics
    }

    /// A class as it is seen from inside, with each generic standing for itself.
    pub(in crate::link) fn own_instance(&mut self, class: DeclRef<'a>) -> Ty<'a> {
        let bindings: BindingList = self
            .generics_of(class)
            .into_iter()
            .map(|generic| (generic, Ty::Generic(generic)))
            .collect();
        Ty::Instance(class, self.slice(&bindings))
    }

    /// Pairs generics with written type arguments. With `fill`, the rest get their defaults.
    pub(in crate::link) fn bind_arguments(
        &mut self,
        decl: DeclRef<'a>,
        arguments: &[(&'a str, Ty<'a>)],
        fill: bool,
    ) -> BindingList<'a> {
        let mut positional = arguments.iter().filter(|argument| argument.0.is_empty());
        let mut bindings = BindingList::new();
        for generic in self.generics_of(decl) {
            let given = arguments
                .iter()
                .find(|argument| argument.0 == generic.name())
                .or_else(|| positional.next());
            match given.map(|argument| argument.1) {
                Some(Ty::Unknown) if !generic.decl().bases.is_empty() => {}
                Some(given) => bindings.push((generic, given)),
                None if fill => self.bind_default(generic, &mut bindings),
                None => {}
            }
        }
        bindings
    }

    /// A generic with bounds stays unbound, since its bounds say more than "unknown" does.
    pub(in crate::link) fn bind_default(
        &mut self,
        generic: DeclRef<'a>,
        bindings: &mut BindingList<'a>,
    ) {
        if generic.decl().value.is_present() {
            let default = self.reader.value(generic);
            let default = self.type_of(generic.file, default);
            bindings.push((generic, self.substitute(default, self.slice(bindings))));
        } else if is_holder(generic) {
            bindings.push((generic, Ty::Generic(generic)));
        } else if generic.decl().bases.is_empty() {
            bindings.push((generic, Ty::Unknown));
        }
    }

    pub(in crate::link) fn substitute(&mut self, ty: Ty<'a>, bindings: Bindings<'a>) -> Ty<'a> {
        if bindings.is_empty() { ty } else { self.substitute_within(ty, bindings, MAX_TYPE_DEPTH) }
    }

    fn substitute_within(&mut self, ty: Ty<'a>, bindings: Bindings<'a>, depth: u32) -> Ty<'a> {
        let Some(depth) = depth.checked_sub(1) else {
            self.reader.cut_short(MAX_NESTING);
            return ty;
        };
        match ty {
            Ty::Generic(generic) => bound(bindings, generic).unwrap_or(ty),
            Ty::Class(&instance) => {
                let instance = self.substitute_within(instance, bindings, depth);
                self.class(instance)
            }
            // A literal or inner type can mention the generics around it, so it keeps their bindings.
            Ty::Instance(class, own) => {
                let is_inner = class.kind() == DeclKind::Record || sees_any(class, bindings);
                let own = self.substitute_values(own, bindings, is_inner, depth);
                self.reduce(class, own)
            }
            Ty::Function(found) => {
                let bindings = self.substitute_values(found.bindings, bindings, true, depth);
                Ty::Function(self.arena.alloc(Found { bindings, ..*found }))
            }
            Ty::Tuple(items) | Ty::Union(items) => {
                let substitute = |&item: &Ty<'a>| {
                    self.guarded(Ty::Unknown, |this| this.substitute_within(item, bindings, depth))
                };
                let items: SmallVec<[Ty<'a>; 4]> = items.iter().map(substitute).collect();
                if matches!(ty, Ty::Tuple(_)) {
                    Ty::Tuple(self.slice(&items))
                } else {
                    self.union(items)
                }
            }
            _ => ty,
        }
    }

    fn substitute_values(
        &mut self,
        own: Bindings<'a>,
        outer: Bindings<'a>,
        keeps_outer: bool,
        depth: u32,
    ) -> Bindings<'a> {
        if own.is_empty() {
            return if keeps_outer { outer } else { own };
        }
        let substitute = |&(generic, value): &(DeclRef<'a>, Ty<'a>)| {
            (generic, self.guarded(Ty::Unknown, |this| this.substitute_within(value, outer, depth)))
        };
        let mut all: BindingList = own.iter().map(substitute).collect();
        if keeps_outer {
            all.extend(
                outer
                    .iter()
                    .filter(|binding| bound(own, binding.0).is_none())
                    .zip(own.len() + 1..)
                    .take_while(|&(_, count)| self.reader.allows(MAX_BINDINGS, count))
                    .map(|(&binding, _)| binding),
            );
        }
        self.slice(&all)
    }

    /// Works out the one prelude type that is a function of its argument: each item awaited.
    fn reduce(&mut self, class: DeclRef<'a>, bindings: Bindings<'a>) -> Ty<'a> {
        let &[(_, items)] = bindings else { return Ty::Instance(class, bindings) };
        if !class.file.is_prelude() || class.name() != intrinsic::SETTLED {
            return Ty::Instance(class, bindings);
        }
        let awaited = |this: &mut Self, item: Ty<'a>| {
            this.each(item, |this, item| this.unwrap(class.file, item, intrinsic::AWAITED))
        };
        match items {
            Ty::Generic(_) => Ty::Instance(class, bindings),
            Ty::Tuple(items) => {
                let items: SmallVec<[Ty<'a>; 4]> =
                    items.iter().map(|&item| awaited(self, item)).collect();
                Ty::Tuple(self.slice(&items))
            }
            _ => {
                let item =
                    self.read_or_call(class.file, items, intrinsic::ITEM).unwrap_or(Ty::Unknown);
                let item = awaited(self, item);
                self.sequence_of(&[item])
            }
        }
    }

    /// Binds the generics in `pattern` to the parts of `actual` that stand in their place.
    pub(in crate::link) fn unify(
        &mut self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        bindings: &mut BindingList<'a>,
    ) {
        if !actual.is_known() || !self.reader.allows(MAX_BINDINGS, bindings.len()) {
            return;
        }
        self.guarded((), |this| match (pattern, actual) {
            (Ty::Generic(generic), _)
                if generic.kind() == DeclKind::Generic
                    && bound(bindings, generic).is_none_or(|known| known == Ty::Unknown) =>
            {
                bindings.push((generic, actual));
                this.bounds(generic)
                    .into_iter()
                    .for_each(|bound| this.unify(bound, actual, bindings));
            }
            (Ty::Class(&pattern), Ty::Class(&actual)) => this.unify(pattern, actual, bindings),
            (Ty::Tuple(patterns), Ty::Tuple(actuals)) => patterns
                .iter()
                .zip(actuals)
                .for_each(|(&pattern, &actual)| this.unify(pattern, actual, bindings)),
            // In `Promise<T> | T`, the bare generic gets only what the other alternative leaves.
            (Ty::Union(patterns), _) => {
                let (bare, shaped): (Vec<_>, Vec<_>) =
                    patterns.iter().partition(|pattern| matches!(pattern, Ty::Generic(_)));
                shaped
                    .into_iter()
                    .chain(bare)
                    .for_each(|pattern| this.unify(pattern, actual, bindings));
            }
            (Ty::Function(_), _) | (Ty::Instance(..), Ty::Function(_)) => {
                this.unify_functions(pattern, actual, bindings)
            }
            (Ty::Instance(class, _), Ty::Instance(record, _))
                if class.kind() == DeclKind::Record && class != record =>
            {
                this.unify_members(pattern, actual, bindings)
            }
            (Ty::Instance(class, patterns), _) if !patterns.is_empty() => {
                let actuals = this.upcast(actual, class);
                if actuals.is_none()
                    && this.derives_from(class, this.semantics.standard.protocol_bases)
                {
                    return this.unify_results(pattern, actual, bindings);
                }
                for &(generic, pattern) in patterns {
                    let actual = match actuals {
                        Some(actuals) => bound(actuals, generic),
                        None if !this.may_carry(actual) => {
                            Some(Ty::OPAQUE).filter(|_| matches!(actual, Ty::External { .. }))
                        }
                        // A record takes the values of an object literal.
                        None if Some(class.name()) == this.semantics.standard.record
                            && class.generics().last() == Some(generic) =>
                        {
                            Some(this.any_member(actual))
                        }
                        None => None,
                    };
                    actual.into_iter().for_each(|actual| this.unify(pattern, actual, bindings));
                }
            }
            _ => {}
        });
    }

    fn unify_functions(&mut self, pattern: Ty<'a>, actual: Ty<'a>, bindings: &mut BindingList<'a>) {
        let Some(expected) = self.as_function(pattern) else { return };
        let result = self.declared_type(expected.decls[0]);
        let result = self.substitute(result, expected.bindings);
        let is_foreign_class = matches!(actual, Ty::External { .. })
            && actual.name().starts_with(char::is_uppercase)
            && expected.decls[0].file.is_dependency();
        if self.is_generic(result, MAX_TYPE_DEPTH)
            && (is_foreign_class
                || matches!(actual, Ty::Function(_) | Ty::Class(_) | Ty::Generic(_)))
        {
            let returned = self.call(actual, Arguments { file: self.prelude, exprs: &[] });
            self.unify(result, returned, bindings);
        }
    }

    fn unify_members(&mut self, pattern: Ty<'a>, actual: Ty<'a>, bindings: &mut BindingList<'a>) {
        let Ty::Instance(record, own) = pattern else { return };
        let fields = record
            .file
            .decls()
            .skip(record.id.index())
            .filter(|decl| decl.is_child_of(record) && decl.kind() == DeclKind::Variable);
        for member in self.reader.first(MAX_FIELDS, fields) {
            let member = self.reader.decl(member.file, member.id);
            let expected = self.declared_type(member);
            let expected = self.substitute(expected, own);
            if matches!(expected, Ty::Generic(_)) {
                let given = self.member(record.file, actual, member.name(), Space::Value);
                let given = self.value_of(given, Space::Value);
                self.unify(expected, given, bindings);
            }
        }
    }

    /// A protocol's generics are what the methods of the same names return.
    fn unify_results(&mut self, protocol: Ty<'a>, actual: Ty<'a>, bindings: &mut BindingList<'a>) {
        let Ty::Instance(class, own) = protocol else { return };
        let members = self.reader.members(class.file, class.name());
        for method in self.reader.first(MAX_FIELDS, members.into_iter()) {
            let expected = self.declared_type(method);
            let expected = self.substitute(expected, own);
            if self.is_generic(expected, MAX_TYPE_DEPTH)
                && let Some(given) = self.read_or_call(class.file, actual, method.name())
            {
                self.unify(expected, given, bindings);
            }
        }
    }

    /// Whether a generic may be in it. Functions and literal types are not looked into.
    pub(in crate::link) fn is_generic(&self, ty: Ty<'a>, depth: u32) -> bool {
        match ty {
            _ if depth == 0 => false,
            Ty::Generic(generic) => generic.kind() == DeclKind::Generic,
            Ty::Function(_) => true,
            Ty::Class(&instance) => self.is_generic(instance, depth - 1),
            Ty::Instance(class, bindings) => {
                class.kind() == DeclKind::Record
                    || bindings.iter().any(|binding| self.is_generic(binding.1, depth / 2))
            }
            Ty::Tuple(items) | Ty::Union(items) => {
                items.iter().any(|&item| self.is_generic(item, depth / 2))
            }
            _ => false,
        }
    }
}
