//! Finds a member of a type.

pub mod classes;
pub mod extension_functions;
pub mod extensions;
pub mod generated;
mod hosts;
pub mod inheritance;
pub mod open_types;
pub mod traits;

use smallvec::SmallVec;

use super::reads::reader::Decls;
use super::types::generics::BindingList;
use super::types::{Bindings, Found};
use super::{DeclRef, Limit, Linker, Lookup, SourceFile, Ty};
use crate::facts::{DeclFlags, DeclId, DeclKind, Space};
use crate::link::policy::{
    ClassName, Externals, Members, Namespaces, Parts, Root, StandIn, TopLevel,
};

const MAX_VALUES: Limit = Limit::new(8, "values of a literal that is indexed");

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
    /// The declaration of `file` in whose code it is asked.
    pub scope: DeclId,
}

impl<'a> Request<'a> {
    pub fn new(file: &'a SourceFile, receiver: Ty<'a>, name: &'a str, space: Space) -> Self {
        Self { file, receiver, name, space, is_static: false, scope: DeclId::FILE }
    }
}

impl<'a> Linker<'a> {
    pub fn member(
        &mut self,
        file: &'a SourceFile,
        owner: Ty<'a>,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        self.extended_member(owner, Request::new(file, owner, name, space))
    }

    /// A member, or what else the language lets stand for one.
    pub(super) fn extended_member(&mut self, owner: Ty<'a>, request: Request<'a>) -> Lookup<'a> {
        let mut lookup = self.member_of(owner, request);
        let has_categories = self.semantics.members == Members::Open(Parts::Categories);
        let class = match owner {
            Ty::Instance(class, _)
            | Ty::Generic(class)
            | Ty::Class(&(Ty::Instance(class, _) | Ty::Generic(class))) => Some(class),
            Ty::External { .. } if has_categories => {
                self.semantics.standard.root_name().and_then(|root| self.prelude.named(root).next())
            }
            _ => None,
        };
        if let Some(class) = class.filter(|_| !lookup.is_found()) {
            let other = match (request.file.semantics.modules.stand_in(class, request.name), owner)
            {
                (Some(StandIn::Instance), _) => Lookup::Value(Ty::Instance(class, &[])),
                (Some(StandIn::External(path)), _) => return Lookup::Value(Ty::external(path)),
                (Some(StandIn::Member(name)), _) => {
                    let space = match self.semantics.namespaces {
                        Namespaces::Separate => Space::Any,
                        _ => request.space,
                    };
                    self.member_of(owner, Request { name: self.text(&name), space, ..request })
                }

                (None, Ty::Class(_))
                    if self.semantics.class_name == ClassName::StaticsOrNamespace
                        && matches!(request.space, Space::Type | Space::Any) =>
                {
                    let path = [self.namespace_of(class), ".", class.name()].concat();
                    return self.external_member(
                        self.text(path.trim_start_matches('.')),
                        false,
                        request,
                    );
                }
                (None, Ty::Class(_)) if class.file.semantics.class_name == ClassName::Companion => {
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
        if has_categories
            && matches!(lookup, Lookup::Value(Ty::External { .. }) | Lookup::Unknown)
            && owner.is_known()
        {
            lookup = self.prefixed_category(request).or_else(|| lookup);
        }
        match owner {
            Ty::Module(_) | Ty::Package(_) | Ty::Class(_) => lookup,
            _ => self.with_extension_functions(lookup, owner, request),
        }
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
                Lookup::Several(lookups) => {
                    let unbound = lookups.iter().map(|&lookup| match lookup {
                        Lookup::Found(found) => Lookup::Found(Found { is_unbound: true, ..found }),
                        other => other,
                    });
                    Lookup::Several(this.arena.alloc_slice_fill_iter(unbound))
                }
                other => other,
            },
            Ty::Instance(class, bindings) => this.instance_member(class, bindings, request),
            Ty::Generic(generic) => match this.generic_member(generic, request) {
                own if own.is_found() => own,
                failure => this.member_of_hosts(generic, request).or_else(|| failure),
            },
            Ty::Function(function) => this.function_member(function.decls[0], request),
            Ty::Tuple(items) => match name.parse::<usize>() {
                Ok(index) => Lookup::Value(items.get(index).copied().unwrap_or(Ty::Unknown)),
                Err(_) if let Some(index) = this.semantics.standard.position_of(name) => {
                    Lookup::Value(items.get(index).copied().unwrap_or(Ty::Unknown))
                }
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
        self.standard(
            self.semantics.standard.sequence,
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
        let supplied =
            self.semantics.modules.supplied_member(self, request.file, path, request.name);
        let standard = supplied.or_else(|| self.standard_member(path, request.name, request.space));
        if !standard.is_missing() {
            return standard;
        }
        let owner = Ty::External { path, carries };
        if matches!(request.file.semantics.top_level, TopLevel::Global { .. })
            && !path.is_empty()
            && !carries
        {
            let inner = self.namespace_member(request.file, path, request.name, request.space);
            if !inner.is_missing() {
                return inner;
            }
        }
        let added = self.added_to_external(owner, path, request);
        if added.is_found() {
            return added;
        }
        if let Some(Root::OfAll(_)) = self.semantics.standard.root
            && request.space == Space::Callee
            && let root @ Lookup::Found(_) = self.root_member(request)
        {
            return root;
        }
        if carries && path.is_empty() {
            return Lookup::Unknown;
        }
        // A field of a wrapper may be what it wraps; what a method returns is decided at its call.
        if carries && request.space == Space::Value {
            return Lookup::Value(Ty::Unknown);
        }
        let has_capital = |name: &str| name.starts_with(char::is_uppercase);
        let is_handed_out = match request.space {
            Space::Callee => !self.may_name_external_type(request),
            // A member of a module may be another, but one of a class or an instance is a value.
            Space::Value => has_capital(owner.name()) && !has_capital(request.name),
            _ => false,
        };
        if is_handed_out && self.is_untyped(path) {
            return Lookup::Value(Ty::HANDED_OUT);
        }
        let path = if path.is_empty() || !self.may_name_external_type(request) {
            ""
        } else {
            self.text(&[path, ".", request.name].concat())
        };
        Lookup::Value(Ty::External { path, carries })
    }

    /// A member that the repository gives to a type from outside.
    fn added_to_external(&mut self, owner: Ty<'a>, path: &str, request: Request<'a>) -> Lookup<'a> {
        let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
        match self.semantics.members {
            Members::Traits if request.space != Space::Type => {
                return self
                    .trait_member(owner, request)
                    .or_else(|| self.blanket_member(owner, request));
            }
            Members::Assigned if !path.contains('.') => {
                self.add_extensions(owner, request, false, &mut decls, &mut bindings);
            }
            Members::Open(_) => {
                self.add_extensions(owner, request, false, &mut decls, &mut bindings);
                self.prefer_members(&mut decls, request.space);
            }
            _ => {}
        }
        if decls.is_empty() { Lookup::Missing } else { self.found_member(&decls, &bindings) }
    }

    /// Whether a member of something external may be a type or lead to one, so that its path counts.
    fn may_name_external_type(&self, Request { name, space, .. }: Request<'a>) -> bool {
        let has_capital = name.starts_with(char::is_uppercase);
        let is_like_a_type = || has_capital && name.contains(char::is_lowercase);
        match (self.semantics.types.externals, space) {
            (Externals::CapitalisedMembers, Space::Callee) => false,
            (Externals::CapitalisedMembers, Space::Value) => has_capital,
            (Externals::Classes, Space::Value) | (_, Space::Callee) => is_like_a_type(),
            _ => true,
        }
    }

    fn function_member(&mut self, function: DeclRef<'a>, request: Request<'a>) -> Lookup<'a> {
        if function.decl().is_symbol() && self.has_assigned_members(function) {
            return self.instance_member(function, &[], request);
        }
        // A decorator may have turned the function into any object.
        if function.has(DeclFlags::DECORATED) {
            return Lookup::Unknown;
        }
        match self.standard(self.semantics.standard.function, &[]) {
            // What no function has must have been mixed into this one.
            standard @ Ty::Instance(..) => {
                let member = self.member_of(standard, request);
                let is_standard = member.is_found()
                    || function.file.is_prelude()
                    || request.name.starts_with("__");
                if is_standard { member } else { Lookup::Unknown }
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
            .or_else(|| self.common_member(self.semantics.standard.generated, request))
            .or_else(|| Lookup::Unknown)
    }

    /// What is known of a generic parameter, or of the `Self` of a class.
    pub(super) fn bounds(&mut self, generic: DeclRef<'a>) -> SmallVec<[Ty<'a>; 2]> {
        if generic.kind() != DeclKind::Generic {
            return [self.own_instance(generic)][..].into();
        }
        generic.decl().bases.iter().map(|&bound| self.type_of(generic.file, bound)).collect()
    }

    /// The union of the values of an object literal.
    pub(super) fn any_member(&mut self, owner: Ty<'a>) -> Ty<'a> {
        match owner {
            Ty::Instance(record, []) => self.memoized(
                |this| &mut this.record_values,
                record,
                Ty::Unknown,
                |this| this.values_of(record, &[]),
            ),
            Ty::Instance(record, bindings) => self.values_of(record, bindings),
            _ => Ty::Unknown,
        }
    }

    fn values_of(&mut self, record: DeclRef<'a>, bindings: Bindings<'a>) -> Ty<'a> {
        let members = record
            .file
            .decls()
            .skip(record.id.index())
            .filter(|decl| decl.is_child_of(record) && !decl.name().is_empty());
        let values = self.reader.first(MAX_VALUES, members).into_iter().map(|member| {
            let member = self.reader.decl(member.file, member.id);
            self.value_of(self.found_member(&[member], bindings), Space::Value)
        });
        let values: SmallVec<[Ty<'a>; 8]> = values.collect();
        Some(self.union(values)).filter(|value| value.is_known()).unwrap_or(Ty::Unknown)
    }

    pub(super) fn root_member(&mut self, request: Request<'a>) -> Lookup<'a> {
        self.common_member(self.semantics.standard.root_name(), request)
    }

    /// A member of a prelude type that stands for every type.
    pub(super) fn common_member(
        &mut self,
        holder: Option<&str>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        let root = holder.and_then(|name| self.prelude.named(name).next());
        let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
        if let Some(root) = root {
            decls.extend(self.reader.children_named(root, request.name));
            decls.retain(|decl| self.suits_member(*decl, request));
            bindings.push((root, request.receiver));
        }
        if decls.is_empty() { Lookup::Missing } else { self.found_member(&decls, &bindings) }
    }
}
