//! Finds a member of a type.

use smallvec::SmallVec;

use super::generics::BindingList;
use super::names::keep_prototypes;
use super::namespaces::prefer;
use super::reader::Decls;
use super::ty::{Bindings, Found};
use super::{DeclRef, Linker, Lookup, SourceFile, Ty};
use crate::facts::{DeclFlags, DeclKind, Space};

/// What is wanted of a type.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub file: &'a SourceFile,
    /// What the member's `Self` becomes.
    pub receiver: Ty<'a>,
    pub name: &'a str,
    pub space: Space,
    /// Asked of the class, not of an instance.
    pub is_static: bool,
}

impl<'a> Linker<'a> {
    pub fn member(
        &mut self,
        file: &'a SourceFile,
        owner: Ty<'a>,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        self.extended_member(
            owner,
            Request { file, receiver: owner, name, space, is_static: false },
        )
    }

    /// A member, or what else the language lets stand for one.
    pub(super) fn extended_member(&mut self, owner: Ty<'a>, request: Request<'a>) -> Lookup<'a> {
        let mut lookup = self.member_of(owner, request);
        let class = match owner {
            Ty::Instance(class, _)
            | Ty::Generic(class)
            | Ty::Class(&(Ty::Instance(class, _) | Ty::Generic(class))) => Some(class),
            Ty::External { .. } if self.semantics.has_categories => {
                self.semantics.root_type.and_then(|root| self.prelude.named(root).next())
            }
            _ => None,
        };
        if let Some(class) = class.filter(|_| !lookup.is_found()) {
            let spelling = request.file.semantics.modules.other_spelling(class, request.name);
            let other = match (spelling.as_deref(), owner) {
                // It is another name for the one instance, or for the class itself.
                (Some(""), _) => Lookup::Value(Ty::Instance(class, &[])),
                (Some(name), _) => {
                    let space = if self.semantics.has_separate_namespaces {
                        Space::Any
                    } else {
                        request.space
                    };
                    self.member_of(owner, Request { name: self.text(name), space, ..request })
                }
                // A namespace can have the name of a class.
                (None, Ty::Class(_))
                    if self.semantics.has_namespaces
                        && self.semantics.has_separate_namespaces
                        && matches!(request.space, Space::Type | Space::Any) =>
                {
                    let path = [self.namespace_of(class), ".", class.name()].concat();
                    return self.external_member(
                        self.text(path.trim_start_matches('.')),
                        false,
                        request,
                    );
                }
                (None, Ty::Class(_)) if class.file.semantics.imports_anywhere => {
                    self.companion(class).map_or(Lookup::Missing, |object| {
                        self.member(
                            request.file,
                            Ty::Instance(object, &[]),
                            request.name,
                            request.space,
                        )
                    })
                }
                _ => Lookup::Missing,
            };
            lookup = if other.is_found() { other } else { lookup };
        }
        if self.semantics.has_categories
            && matches!(lookup, Lookup::Value(Ty::External { .. }) | Lookup::Unknown)
            && owner.is_known()
        {
            lookup = self.prefixed_category(request).or_else(|| lookup);
        }
        let has_instances = !matches!(owner, Ty::Module(_) | Ty::Package(_) | Ty::Class(_));
        if has_instances && request.file.semantics.has_extension_functions {
            lookup = self.with_extension_functions(lookup, owner, request);
        }
        lookup
    }

    pub(super) fn member_of(&mut self, owner: Ty<'a>, request: Request<'a>) -> Lookup<'a> {
        let Request { file, name, space, .. } = request;
        self.guarded(Lookup::Unknown, |this| match owner {
            Ty::Unknown | Ty::Nothing => Lookup::Unknown,
            Ty::External { path, carries } => this.external_member(path, carries, request),
            Ty::Module(module) => this.module_member(module, name, space),
            Ty::Package(package) => {
                this.semantics.modules.package_member(this, file, package, name, space)
            }
            Ty::Class(&instance) => match this
                .member_of(instance, Request { receiver: instance, is_static: true, ..request })
            {
                Lookup::Found(found) => Lookup::Found(Found {
                    is_unbound: true,
                    is_exact: !matches!(instance, Ty::Generic(_)),
                    ..found
                }),
                other => other,
            },
            Ty::Instance(class, bindings) => this.instance_member(class, bindings, request),
            Ty::Generic(generic) => this.generic_member(generic, request),
            Ty::Function(function) => this.function_member(function.decls[0], request),
            Ty::Tuple(items) => match name.parse::<usize>() {
                Ok(index) => Lookup::Value(items.get(index).copied().unwrap_or(Ty::Unknown)),
                Err(_) => {
                    let sequence = this.sequence_of(items);
                    this.member_of(sequence, request)
                }
            },
            Ty::Union(items) => this.union_member(items, request),
        })
    }

    pub(super) fn sequence_of(&mut self, items: &[Ty<'a>]) -> Ty<'a> {
        let item = self.union(items.iter().copied());
        self.builtin(
            self.semantics.sequence_type,
            &[if item.is_known() { item } else { Ty::Unknown }],
        )
    }

    fn union_member(&mut self, items: &[Ty<'a>], request: Request<'a>) -> Lookup<'a> {
        let mut found: SmallVec<[Lookup<'a>; 4]> = SmallVec::new();
        let mut doubt = Lookup::Missing;
        for &item in items {
            match self.member_of(item, Request { receiver: item, ..request }) {
                Lookup::Several(several) => found.extend_from_slice(several),
                lookup if lookup.is_found() => found.push(lookup),
                failure => doubt = doubt.or_doubt(failure),
            }
        }
        let is_standard =
            |lookup: &Lookup| lookup.decls().first().is_some_and(|decl| decl.file.is_prelude());
        if matches!(doubt, Lookup::Unknown) && found.iter().all(is_standard) {
            found.push(Lookup::Unknown);
        }
        match found[..] {
            [] => doubt,
            [only] => only,
            _ => Lookup::Several(self.slice(&found)),
        }
    }

    fn external_member(
        &mut self,
        path: &'a str,
        carries: bool,
        request: Request<'a>,
    ) -> Lookup<'a> {
        let standard = self.standard_member(path, request.name, request.space);
        if !standard.is_missing() {
            return standard;
        }
        let owner = Ty::External { path, carries };
        if request.file.semantics.has_namespaces && !path.is_empty() && !carries {
            let inner = self.namespace_member(request.file, path, request.name, request.space);
            if !inner.is_missing() {
                return inner;
            }
        }
        if self.semantics.has_traits && request.space != Space::Type {
            let extension =
                self.trait_member(owner, request).or_else(|| self.blanket_member(owner, request));
            if extension.is_found() {
                return extension;
            }
        }
        if self.semantics.has_open_types || (self.semantics.has_expandos && !path.contains('.')) {
            let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
            self.add_extensions(owner, request, false, &mut decls, &mut bindings);
            if self.semantics.has_open_types {
                self.prefer_members(&mut decls, request.space);
            }
            if !decls.is_empty() {
                return self.found_member(&decls, &bindings);
            }
        }
        if (self.semantics.has_overloads || self.semantics.has_open_types)
            && request.space == Space::Callee
            && let root @ Lookup::Found(_) = self.root_member(request)
        {
            return root;
        }
        // A field of a wrapper may be what it wraps; what a method returns is decided at its call.
        if carries && request.space == Space::Value {
            return Lookup::Value(Ty::Unknown);
        }
        let names_a_type = request.name.starts_with(char::is_uppercase)
            && if self.semantics.capitalises_methods {
                request.space != Space::Callee
            } else {
                request.name.contains(char::is_lowercase) || request.space == Space::Type
            };
        let is_value = request.space == Space::Callee
            || (self.semantics.has_overloads && request.space == Space::Value);
        let path = if path.is_empty() || (is_value && !names_a_type) {
            ""
        } else {
            self.text(&[path, ".", request.name].concat())
        };
        Lookup::Value(Ty::External { path, carries })
    }

    fn function_member(&mut self, function: DeclRef<'a>, request: Request<'a>) -> Lookup<'a> {
        if self.semantics.has_expandos
            && function.decl().is_symbol()
            && self.reader.has_impl(function.file, function.name())
        {
            return self.instance_member(function, &[], request);
        }
        // A decorator may have turned the function into any object.
        if function.has(DeclFlags::DECORATED) {
            return Lookup::Unknown;
        }
        match self.builtin("Function", &[]) {
            standard @ Ty::Instance(..) if self.semantics.has_expandos => {
                self.member_of(standard, request)
            }
            _ => Lookup::EXTERNAL,
        }
    }

    fn generic_member(&mut self, generic: DeclRef<'a>, request: Request<'a>) -> Lookup<'a> {
        let mut doubt = Lookup::Missing;
        for bound in self.bounds(generic) {
            match self.member_of(bound, request) {
                lookup @ Lookup::Found(found) if found.decls[0].file.is_prelude() => {
                    doubt = if doubt.is_found() { doubt } else { lookup }
                }
                lookup if lookup.is_found() => return lookup,
                failure if !doubt.is_found() => doubt = doubt.or_doubt(failure),
                _ => {}
            }
        }
        if generic.kind() != DeclKind::Generic || !doubt.is_missing() {
            return doubt;
        }
        let other = self
            .root_member(request)
            .or_else(|| self.blanket_member(Ty::Generic(generic), request));
        other
            .or_else(|| self.common_member(self.semantics.generated_type, request))
            .or_else(|| Lookup::Unknown)
    }

    /// What is known of a generic parameter, or of the `Self` of a class.
    pub(super) fn bounds(&mut self, generic: DeclRef<'a>) -> SmallVec<[Ty<'a>; 2]> {
        if generic.kind() != DeclKind::Generic {
            return [self.own_instance(generic)][..].into();
        }
        generic.decl().bases.iter().map(|&bound| self.type_of(generic.file, bound)).collect()
    }

    fn instance_member(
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
                        if decls.is_empty()
                            && base.file.is_prelude()
                            && !base.has(DeclFlags::MARKER)
                        {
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

    /// Where a property has a getter of its own, that is what a read runs.
    pub(super) fn prefer_members(&self, decls: &mut Decls<'a>, space: Space) {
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
        if table.kind() != DeclKind::Variable || request.name == name {
            return None;
        }
        let made = self.read_or_call(table.file, owner, name)?;
        let literals = made.alternatives().iter().filter(
            |made| matches!(made, Ty::Instance(literal, _) if literal.kind() == DeclKind::Record),
        );
        literals.map(|&literal| self.member_of(literal, request)).find(|field| field.is_found())
    }

    /// The union of the values of an object literal.
    pub(super) fn any_member(&mut self, owner: Ty<'a>) -> Ty<'a> {
        let Ty::Instance(record, bindings) = owner else { return Ty::Unknown };
        let members = record
            .file
            .decls()
            .skip(record.id.index())
            .filter(|decl| decl.is_child_of(record) && !decl.name().is_empty())
            .take(8);
        let values = members.map(|member| {
            let member = self.reader.decl(member.file, member.id);
            self.value_of(self.found_member(&[member], bindings), Space::Value)
        });
        let values: SmallVec<[Ty<'a>; 8]> = values.collect();
        Some(self.union(values)).filter(|value| value.is_known()).unwrap_or(Ty::Unknown)
    }

    pub(super) fn root_member(&mut self, request: Request<'a>) -> Lookup<'a> {
        self.common_member(self.semantics.root_type, request)
    }

    /// A member of a prelude type that stands for every type.
    fn common_member(&mut self, holder: Option<&str>, request: Request<'a>) -> Lookup<'a> {
        let root = holder.and_then(|name| self.prelude.named(name).next());
        let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
        if let Some(root) = root {
            decls.extend(self.reader.children_named(root, request.name));
            decls.retain(|decl| self.suits_member(*decl, request));
            bindings.push((root, request.receiver));
        }
        if decls.is_empty() { Lookup::Missing } else { self.found_member(&decls, &bindings) }
    }

    /// Adds the members that `class` itself has, in its body or apart from it.
    pub(super) fn add_own_members(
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

    pub(super) fn suits_member(&self, decl: DeclRef<'a>, request: Request<'a>) -> bool {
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
