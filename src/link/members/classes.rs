//! Finds a member along the lineage of a class, and decides what its absence means.

use super::Request;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::names::keep_prototypes;
use crate::link::names::namespaces::prefer;
use crate::link::policy::{
    ClassName, Containers, Members, Namespaces, Naming, Overriding, Parts, TypeNames,
};
use crate::link::reads::reader::Decls;
use crate::link::types::generics::BindingList;
use crate::link::types::{Bindings, Found};
use crate::link::{DeclRef, Linker, Lookup, Ty};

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
        let is_adding_up = self.semantics.overloads.add_up() && request.space == Space::Callee;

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
                        if base.has(DeclFlags::MIXIN) {
                            decls.retain(|decl| {
                                decl.kind() != DeclKind::Function || !decl.has(DeclFlags::STATIC)
                            });
                        }
                        if decls.is_empty() && self.may_have_unlisted(base, request.name) {
                            doubt = doubt.or_doubt(unlisted_member(base));
                        }
                    }
                    Ty::External { path, carries } => {
                        let carries = carries || self.is_untyped(path);
                        if self.semantics.members.are_open() && (decls.is_empty() || is_adding_up) {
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
                && !decls.first().is_some_and(|decl| {
                    decl.decl().annotation.is_present() && !decl.file.is_dependency()
                })
            {
                decls = own;
            }
        }
        if decls.first().is_some_and(|decl| decl.kind() == DeclKind::Alias) {
            return self.follow(&decls, request.space);
        }
        if self.semantics.namespaces.overlap() {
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
            return match self.semantics.members {
                Members::Traits => {
                    self.with_fallback(found, Ty::Instance(class, bindings), request)
                }
                _ => Lookup::Found(found),
            };
        }
        let owner = Ty::Instance(class, bindings);
        if self.semantics.members == Members::Traits
            && let lookup = self.member_through_traits(owner, request)
            && !lookup.is_missing()
        {
            return lookup;
        }
        // Only the base of a dependency lets other declarations add to a type.
        if (class.file.is_dependency() || !doubt.is_missing())
            && let lookup @ Lookup::Found(_) = self.generated_elsewhere(owner, request)
        {
            return lookup;
        }
        self.root_member(request)
            .or_else(|| self.common_member(self.semantics.standard.generated, request))
            .or_else(|| self.absent_member(owner, class, doubt, request))
    }

    /// The prelude lists only the members that carry types.
    fn may_have_unlisted(&self, base: DeclRef<'a>, name: &str) -> bool {
        let is_ruled_out = |containers: &Containers| {
            containers.types.contains(&base.name())
                && !name.starts_with('_')
                && containers.members.split_ascii_whitespace().all(|member| member != name)
        };
        base.file.is_prelude()
            && !base.has(DeclFlags::MARKER)
            && !self.semantics.standard.containers.as_ref().is_some_and(is_ruled_out)
    }

    /// Where a property has a getter of its own, that is what a read runs.
    pub(in crate::link) fn prefer_members(&self, decls: &mut Decls<'a>, space: Space) {
        match (self.semantics.calls.naming, space) {
            (Naming::CallsGetter, Space::Value) => prefer(decls, Space::Callee),
            _ => prefer(decls, space),
        }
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
            let is_index = self.semantics.standard.element_member == Some(request.name)
                && class.kind() == DeclKind::Record;
            return if is_index { Lookup::Value(self.any_member(owner)) } else { doubt };
        }
        if let Some(hook) = self
            .semantics
            .standard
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
        if class.file.is_dependency() {
            return unlisted_member(class);
        } else if class.file.is_prelude() {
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
        let name = self.semantics.construction.member()?;
        // Looking for the constructor falls back on the catch-all, which must not lead back here.
        let is_hook =
            request.name == name || Some(request.name) == self.semantics.standard.catch_all_member;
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
            self.semantics.inheritance.overriding == Overriding::AmongVisible
                && decl.has(DeclFlags::PRIVATE)
                && !std::ptr::eq(decl.file, request.file)
        };
        own.retain(|decl| self.suits_member(*decl, request) && !is_out_of_reach(*decl));
        // Static and other methods that overload each other are left to the arguments to tell apart.
        let are_sides_joined = self.semantics.overloads.add_up();
        let is_on_side = |decl: &DeclRef| decl.has(DeclFlags::STATIC) == request.is_static;
        let may_have_more = match self.semantics.members {
            Members::Open(Parts::Extensions | Parts::Categories) => !own.iter().any(|decl| {
                decl.has(DeclFlags::PROTOTYPE) && (are_sides_joined || is_on_side(decl))
            }),
            _ => false,
        };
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
        // Another part may give the instances a namesake of what the class is asked for.
        let is_open = self.semantics.members.are_open();
        if (!are_sides_joined || (is_open && request.is_static)) && own.iter().any(is_on_side) {
            own.retain(|decl| is_on_side(decl));
        }
        if self.semantics.class_name == ClassName::Object && !request.is_static {
            own.retain(|decl| {
                decl.kind() != DeclKind::Function || is_on_side(decl) || decl.file.is_prelude()
            });
        }
        if is_open {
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
        match self.semantics.namespaces {
            Namespaces::Single => decl.kind() != DeclKind::Test,
            Namespaces::Separate => self.is_in_space(decl, request),
            Namespaces::Overlapping(type_names) => {
                let is_type = decl.kind().names_a_type()
                    || decl.kind() == DeclKind::Alias
                    || type_names == TypeNames::Values;
                let is_constructor =
                    decl.has(DeclFlags::CONSTRUCTOR) && decl.name() == decl.parent().name();
                let is_for_another =
                    decl.has(DeclFlags::EXTENSION) && !decl.has(DeclFlags::RECEIVER);
                decl.kind() != DeclKind::Test
                    && (is_type || request.space != Space::Type)
                    && !is_constructor
                    && !is_for_another
            }
        }
    }

    fn is_in_space(&self, decl: DeclRef<'a>, request: Request<'a>) -> bool {
        let is_function = decl.kind() == DeclKind::Function;
        match request.space {
            _ if decl.has(DeclFlags::CONSTRUCTOR)
                && self.semantics.construction.member().is_none() =>
            {
                false
            }
            Space::Any => true,
            Space::Macro => false,
            Space::Type | Space::Generic(_) => decl.kind().names_a_type(),
            Space::Value => !is_function,
            Space::Callee if self.semantics.members != Members::Traits => {
                is_function
                    || decl.has(DeclFlags::PROPERTY)
                    || decl.file.semantics.namespaces.overlap()
            }
            Space::Callee => {
                decl.has(DeclFlags::RECEIVER)
                    || (request.is_static && decl.has(DeclFlags::VARIANT | DeclFlags::STATIC))
                    || (request.is_static && is_function)
            }
        }
    }
}

/// What a member is that the prelude leaves out of one of its classes. An open class lists all of its
/// own, so the member is one that the repository adds.
fn unlisted_member(class: DeclRef) -> Lookup {
    match class.file.is_dependency() {
        true if class.has(DeclFlags::OPEN) => Lookup::Unknown,
        true => Lookup::Value(Ty::HANDED_OUT),
        false => Lookup::EXTERNAL,
    }
}
