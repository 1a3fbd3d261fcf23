//! Takes a part out of a value: an item, what is awaited, the payload of a pattern.

use super::Bindings;
use super::calls::Arguments;
use super::generics::BindingList;
use crate::facts::{DeclFlags, DeclKind, ExprId, Space};
use crate::link::policy::{Awaiting, Unpacking, intrinsic};
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

impl<'a> Linker<'a> {
    pub(in crate::link) fn element(
        &mut self,
        file: &'a SourceFile,
        whole: Ty<'a>,
        index: usize,
    ) -> Ty<'a> {
        match (whole, self.semantics.standard.element_member) {
            (Ty::Tuple(items), _) if index < items.len() => items[index],
            (Ty::Nothing, _) => Ty::Nothing,
            (Ty::Instance(class, bindings), _)
                if self.derives_from(class, self.semantics.standard.tuple_bases) =>
            {
                self.field_value(class, bindings, index)
            }
            (Ty::Instance(class, bindings), member)
                if self.semantics.types.unpacking == Unpacking::Fields
                    && !member.is_some_and(|it| {
                        self.member(file, whole, it, Space::Callee).is_found()
                    }) =>
            {
                self.field_value(class, bindings, index)
            }
            (_, Some(member)) => self.read_or_call(file, whole, member).unwrap_or(Ty::Unknown),
            (Ty::External { carries: false, .. }, None) if index > 0 => Ty::OPAQUE,
            (_, None) if index == 0 => whole,
            _ => Ty::Unknown,
        }
    }

    pub(in crate::link) fn field_at(
        &mut self,
        class: DeclRef<'a>,
        index: usize,
    ) -> Option<DeclRef<'a>> {
        let members = self.reader.members(class.file, class.name()).into_iter();
        let mut fields = members.filter(|member| {
            member.is_child_of(class)
                && member.kind() == DeclKind::Variable
                && !member.has(DeclFlags::STATIC)
        });
        fields.nth(index)
    }

    fn field_value(&mut self, class: DeclRef<'a>, bindings: Bindings<'a>, index: usize) -> Ty<'a> {
        let Some(field) = self.field_at(class, index) else { return Ty::Unknown };
        self.value_of(self.found_member(&[field], bindings), Space::Value)
    }

    pub(in crate::link) fn unwrap(
        &mut self,
        file: &'a SourceFile,
        whole: Ty<'a>,
        name: &'a str,
    ) -> Ty<'a> {
        match whole {
            Ty::Instance(..) | Ty::Generic(_) => {
                match self.member(file, whole, name, Space::Callee) {
                    Lookup::Found(found)
                        if found.decls[0].file.is_prelude()
                            || !name.ends_with(char::is_alphabetic) =>
                    {
                        let inner = self.read_or_call(file, whole, name).unwrap_or(whole);
                        let is_proxy = self.semantics.standard.dereference == Some(name)
                            && !found.decls[0].file.is_prelude();
                        if is_proxy || self.semantics.types.awaiting == Awaiting::Repeatedly {
                            self.guarded(inner, |this| {
                                this.each(inner, |this, inner| this.unwrap(file, inner, name))
                            })
                        } else {
                            inner
                        }
                    }
                    _ => whole,
                }
            }
            Ty::External { carries: true, .. } => Ty::Unknown,
            _ => whole,
        }
    }

    /// The value of a field, or the result of a method without arguments.
    pub(in crate::link) fn read_or_call(
        &mut self,
        file: &'a SourceFile,
        owner: Ty<'a>,
        name: &'a str,
    ) -> Option<Ty<'a>> {
        let lookup = self.member(file, owner, name, Space::Callee);
        let is_method =
            lookup.decls().first().is_some_and(|decl| decl.kind() == DeclKind::Function);
        let value = self.value_of(lookup, Space::Callee);
        let is_external = matches!(value, Ty::External { .. }) && lookup.decls().is_empty();
        (!lookup.is_missing()).then(|| {
            if is_method || is_external {
                self.call(value, Arguments { file, exprs: &[] })
            } else {
                value
            }
        })
    }

    pub(in crate::link) fn without(
        &mut self,
        whole: Ty<'a>,
        file: &'a SourceFile,
        excluded: ExprId,
    ) -> Ty<'a> {
        let Ty::Union(items) = whole else { return whole };
        let excluded = self.type_of(file, excluded);
        let mut kept = items.to_vec();
        kept.retain(|&item| !excluded.alternatives().iter().any(|class| matches!(*class, Ty::Instance(class, _) if !class.file.is_prelude() && self.upcast(item, class).is_some())));
        if kept.is_empty() { whole } else { self.union(kept) }
    }

    pub(in crate::link) fn payload(
        &mut self,
        file: &'a SourceFile,
        of: ExprId,
        variant: ExprId,
        field: &'a str,
    ) -> Ty<'a> {
        let whole = self.type_of(file, of);
        let variant = match self.lookup(file, variant) {
            Lookup::Found(found) if found.decls[0].kind().is_class() => found.decls[0],
            lookup => match self.value_of(lookup, Space::Type) {
                Ty::Class(&(Ty::Instance(class, _) | Ty::Generic(class))) => class,
                Ty::External { .. } if !self.may_carry(whole) => return Ty::OPAQUE,
                _ => return Ty::Unknown,
            },
        };
        // A position in the pattern of a class is that of a parameter.
        let position = field.parse().ok().filter(|_| variant.kind() == DeclKind::Class);
        let field = position.map_or(field, |position| variant.parameter_name(position));
        let Some(&member) = self.reader.children_named(variant, field).first() else {
            return Ty::Unknown;
        };
        let owner =
            if variant.has(DeclFlags::VARIANT) { self.reader.parent(variant) } else { variant };
        let declared = self.declared_type(member);
        let mut bindings = BindingList::from_slice(self.upcast(whole, owner).unwrap_or_default());
        let unknown = if self.may_carry(whole) { Ty::Unknown } else { Ty::OPAQUE };
        bindings.extend(
            owner
                .generics()
                .filter(|generic| generic.decl().bases.is_empty())
                .map(|generic| (generic, unknown)),
        );
        self.substitute(declared, self.slice(&bindings))
    }

    /// A fixture that yields gives what it yields.
    pub(in crate::link) fn injected(&mut self, file: &'a SourceFile, id: ExprId) -> Ty<'a> {
        let Some(&fixture) = self.lookup(file, id).decls().first() else { return Ty::Unknown };
        match self.declared_type(fixture) {
            generator @ Ty::Instance(class, _)
                if class.file.is_prelude()
                    && self.reader.children_named(class, intrinsic::YIELDED).len() == 1 =>
            {
                self.read_or_call(file, generator, intrinsic::YIELDED).unwrap_or(Ty::Unknown)
            }
            result => result,
        }
    }
}
