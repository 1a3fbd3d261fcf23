//! Finds a member along the lineage of a class, and decides what its absence means.

use super::Request;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::names::keep_prototypes;
use crate::link::names::namespaces::prefer;
use crate::link::reads::reader::Decls;
use crate::link::types::generics::BindingList;
use crate::link::types::{Bindings, Found};
use crate::link::{DeclRef, Linker, Lookup, Semantics, Ty};

impl<'a> Linker<'a> {
    pub(in crate::link) fn instance_member(
        &mut self,
        class: DeclRef<'a>,
        bindings: Bindings<'a>,
        mut request: Request<'a>,
    ) -> Lookup<'a> {
        // `super` is the class itself with its `Self` bound to nothing.
        let is_super = matches!(bindings, [(key, Ty::Nothing)] if *key == class);
        let bindings = if is_super { &[] } else { bindings };
        if is_super {
            request.receiver = Ty::Generic(class);
        }
        let is_adding_up = self.semantics.has_overloads && request.space == Space::Callee;
        let is_soft = self.semantics.has_soft_namespaces();
        let (mut decls, mut gathered) = (Decls::new(), BindingList::new());
        if !is_super {
            self.add_own_members(class, bindings, request, &mut decls, &mut gathered);
        }
        let mut doubt = Lookup::Missing;
        if decls.is_empty() || is_adding_up || self.is_mere_assignment(&decls) {
            let own = std::mem::take(&mut decls);
            let is_overridden = !own.is_empty() && !is_adding_up;
            if is_adding_up {
                decls = own.clone();
            }
            for ancestor in self.lineage(class) {
                let base = self.substitute(ancestor.ty, bindings);
                match base {
                    // What a class has pasted into itself is not its parent.
                    Ty::Instance(pasted, _)
                        if is_super
                            && ancestor.distance == 1
                            && pasted.has(DeclFlags::EMBEDDED) => {}
                    Ty::Instance(base, bindings) if matches!(ancestor.ty, Ty::Instance(..)) => {
                        self.add_own_members(base, bindings, request, &mut decls, &mut gathered);
                        // A module keeps its own methods to itself.
                        if base.has(DeclFlags::NAMESPACE) {
                            decls.retain(|decl| {
                                decl.kind() != DeclKind::Function || !decl.has(DeclFlags::STATIC)
                            });
                        }
                        if decls.is_empty() && self.may_have_unlisted(base, request.name) {
                            doubt = doubt.or_doubt(Lookup::EXTERNAL);
                        }
                    }
                    Ty::External { carries, .. } => {
                        if self.semantics.has_open_types && (decls.is_empty() || is_adding_up) {
                            self.add_extensions(base, request, false, &mut decls, &mut gathered);
                        }
                        doubt = doubt.or_doubt(Lookup::Value(Ty::External { path: "", carries }))
                    }
                    _ if !decls.is_empty() || is_overridden => {}
                    _ => match self.member_of(base, request) {
                        lookup if lookup.is_found() => return lookup,
                        failure => doubt = doubt.or_doubt(failure),
                    },
                }
                if !decls.is_empty() && !is_adding_up {
                    break;
                }
            }
            if is_overridden
                && !decls.first().is_some_and(|decl| decl.decl().annotation.is_present())
            {
                decls = own;
            }
        }
        if decls.first().is_some_and(|decl| decl.kind() == DeclKind::Alias) {
            return self.follow(&decls, request.space);
        }
        if is_soft {
            self.prefer_members(&mut decls, request.space);
        }
        if !decls.is_empty() {
            // No override can take the place of what `super` names.
            let found = Found {
                decls: self.slice(&decls),
                bindings: self.slice(&gathered),
                is_unbound: false,
                is_exact: is_super,
            };
            return Lookup::Found(found);
        }
        let owner = Ty::Instance(class, bindings);
        if self.semantics.has_traits
            && let lookup = self.member_through_traits(owner, request)
            && !lookup.is_missing()
        {
            return lookup;
        }
        self.root_member(request)
            .or_else(|| self.common_member(self.semantics.generated_type, request))
            .or_else(|| self.absent_member(owner, class, doubt, request))
    }

    /// The prelude lists only the members that carry types.
    fn may_have_unlisted(&self, base: DeclRef<'a>, name: &str) -> bool {
        let Semantics { containers, container_members, .. } = self.semantics;
        base.file.is_prelude()
            && !base.has(DeclFlags::MARKER)
            && (!containers.contains(&base.name())
                || name.starts_with('_')
                || container_members.split_ascii_whitespace().any(|member| member == name))
    }

    /// Where a property has a getter of its own, that is what a read runs.
    pub(in crate::link) fn prefer_members(&self, decls: &mut Decls<'a>, space: Space) {
        prefer(
            decls,
            if self.semantics.has_categories && space == Space::Value {
                Space::Callee
            } else {
                space
            },
        );
    }

    /// A subclass that only assigns to a field has not declared it anew.
    fn is_mere_assignment(&self, decls: &[DeclRef<'a>]) -> bool {
        matches!(decls, [only] if only.has(DeclFlags::ASSIGNED) && !only.decl().annotation.is_present())
    }

    fn absent_member(
        &mut self,
        owner: Ty<'a>,
        class: DeclRef<'a>,
        doubt: Lookup<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        if let Some(field) = self.field_of_new(owner, class, request) {
            return field;
        }
        if request.name.starts_with("__") && !request.name.ends_with("__") {
            // Indexing an object literal gives any of its values.
            let is_index = self.semantics.element_member == Some(request.name)
                && class.kind() == DeclKind::Record;
            return if is_index { Lookup::Value(self.any_member(owner)) } else { doubt };
        }
        if let Some(hook) = self
            .semantics
            .catch_all_member
            .filter(|&hook| hook != request.name && !request.is_static)
            && let lookup @ Lookup::Found(found) =
                self.member_of(owner, Request { name: hook, ..request })
        {
            return if found.decls[0].kind() == DeclKind::Variable {
                Lookup::Value(self.value_of(lookup, Space::Value))
            } else {
                Lookup::Unknown
            };
        }
        if class.kind() == DeclKind::Record
            && doubt.is_missing()
            && class.decl().annotation.is_present()
        {
            let expected = self.type_of(class.file, class.decl().annotation);
            return self.member_of(expected, request);
        }
        if class.kind() == DeclKind::Enum && class.has(DeclFlags::EMBEDDED) {
            let cases = self.reader.children_named(class.parent(), request.name);
            return self.found(&cases).or_else(|| doubt);
        }
        if class.file.is_prelude() {
            return Lookup::Value(Ty::External { path: "", carries: self.may_carry(owner) });
        }
        let is_open = class.has(DeclFlags::OPEN | DeclFlags::DECORATED) || !class.kind().is_class();
        if doubt.is_missing() && is_open { Lookup::Unknown } else { doubt }
    }

    /// A table that serves as a class has the fields of the literal that its constructor returns.
    fn field_of_new(
        &mut self,
        owner: Ty<'a>,
        table: DeclRef<'a>,
        request: Request<'a>,
    ) -> Option<Lookup<'a>> {
        let name = self.semantics.constructor;
        // Looking for the constructor falls back on the catch-all, which must not lead back here.
        let is_hook = request.name == name || Some(request.name) == self.semantics.catch_all_member;
        if table.kind() != DeclKind::Variable || is_hook {
            return None;
        }
        let made = self.read_or_call(table.file, owner, name)?;
        let literals = made.alternatives().iter().filter(
            |made| matches!(made, Ty::Instance(literal, _) if literal.kind() == DeclKind::Record),
        );
        literals.map(|&literal| self.member_of(literal, request)).find(|field| field.is_found())
    }

    /// Adds the members that `class` itself has, in its body or apart from it.
    pub(in crate::link) fn add_own_members(
        &mut self,
        class: DeclRef<'a>,
        bindings: Bindings<'a>,
        request: Request<'a>,
        decls: &mut Decls<'a>,
        gathered: &mut BindingList<'a>,
    ) {
        let mut own = if class.kind().is_class() {
            self.reader.children_named(class, request.name)
        } else {
            Decls::new()
        };
        let is_out_of_reach = |decl: DeclRef| {
            self.semantics.has_overloads
                && !self.semantics.has_open_types
                && decl.has(DeclFlags::PRIVATE)
                && !std::ptr::eq(decl.file, request.file)
        };
        own.retain(|decl| self.suits_member(*decl, request) && !is_out_of_reach(*decl));
        let is_announced = own.iter().any(|decl| {
            decl.has(DeclFlags::PROTOTYPE)
                && (self.semantics.has_overloads
                    || decl.has(DeclFlags::STATIC) == request.is_static)
        });
        let may_have_more = self.semantics.has_open_types
            && !is_announced
            && !(self.semantics.has_includes && self.semantics.has_overloads);
        if own.is_empty() || may_have_more {
            let declared = own.len();
            self.add_extensions(Ty::Instance(class, bindings), request, false, &mut own, gathered);
            // A requirement of an interface stands before its default.
            let (required, added) =
                (Decls::from_slice(&own[..declared]), Decls::from_slice(&own[declared..]));
            own.truncate(declared);
            for decl in added {
                let is_default = class.kind() == DeclKind::Interface
                    && required.iter().any(|&other| self.has_same_parameters(other, decl, &[]));
                own.extend((!is_default && !required.contains(&decl)).then_some(decl));
            }
        }
        let is_wanted = |decl: &DeclRef| decl.has(DeclFlags::STATIC) == request.is_static;
        if own.iter().any(is_wanted)
            && (!self.semantics.has_overloads || self.semantics.has_open_types && request.is_static)
        {
            own.retain(|decl| is_wanted(decl));
        }
        if self.semantics.has_open_types {
            keep_prototypes(&mut own);
            self.keep_main_part(&mut own);
        }
        if !own.is_empty() {
            gathered.push((class, request.receiver));
            gathered.extend_from_slice(bindings);
            let inherited = decls.len();
            for decl in own {
                // An override hides the method that it overrides.
                let is_hidden = (0..inherited).any(|index| {
                    decls[index].kind() == decl.kind()
                        && self.has_same_parameters(decls[index], decl, gathered)
                });
                if !is_hidden {
                    decls.push(decl);
                }
            }
        }
    }

    pub(in crate::link) fn suits_member(&self, decl: DeclRef<'a>, request: Request<'a>) -> bool {
        let is_function = decl.kind() == DeclKind::Function;
        if self.semantics.has_soft_namespaces() {
            let is_type = decl.kind().names_a_type()
                || decl.kind() == DeclKind::Alias
                || self.semantics.has_class_objects;
            let is_constructor =
                decl.has(DeclFlags::CONSTRUCTOR) && decl.name() == decl.parent().name();
            let is_for_another = decl.has(DeclFlags::EXTENSION) && !decl.has(DeclFlags::RECEIVER);
            return decl.kind() != DeclKind::Test
                && (is_type || request.space != Space::Type)
                && !is_constructor
                && !is_for_another;
        } else if !self.semantics.has_separate_namespaces {
            return decl.kind() != DeclKind::Test;
        }
        match request.space {
            _ if decl.has(DeclFlags::CONSTRUCTOR) && self.semantics.constructor.is_empty() => false,
            Space::Any => true,
            Space::Macro => false,
            Space::Type | Space::Generic(_) => decl.kind().names_a_type(),
            Space::Value => !is_function,
            Space::Callee if !self.semantics.has_traits => {
                is_function
                    || decl.has(DeclFlags::PROPERTY)
                    || decl.file.semantics.has_soft_namespaces()
            }
            Space::Callee => {
                decl.has(DeclFlags::RECEIVER)
                    || (request.is_static && decl.has(DeclFlags::VARIANT | DeclFlags::STATIC))
                    || (request.is_static && is_function)
            }
        }
    }
}
