//! Members that are declared apart from their type: `impl` blocks, traits and Go's methods.
//!
//! Such a member is found by its name and the name of its type, and then checked: the `impl` must
//! really be for this type and not for a namesake.

use smallvec::SmallVec;

use super::calls::Arguments;
use super::generics::BindingList;
use super::members::Request;
use super::reader::Decls;
use super::ty::{Bindings, Found};
use super::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};
use crate::facts::{DeclFlags, DeclKind, Expr, GLOBAL_MODULE, Space};

/// Stands for the type in the key of a trait's own methods.
const ANY_TYPE: &str = "*";

pub fn provide_extensions(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    let Some(scope) = file.semantics.modules.extension_scope(file) else { return };
    for decl in file.decls().skip(1) {
        let parent = decl.parent();
        if decl.kind() == DeclKind::Impl
            && (!decl.decl().bases.is_empty() || file.semantics.has_implicit_interfaces)
        {
            add(Key::implementation(
                scope,
                &blanket_name(decl).unwrap_or_else(|| original_name(decl).into()),
            ));
        } else if !decl.decl().is_symbol() {
        } else if (parent.kind() == DeclKind::Impl && !file.semantics.has_expandos)
            || is_global_augmentation(parent)
        {
            add(Key::extension(scope, original_name(parent), decl.name()));
        } else if parent.kind() == DeclKind::Interface && file.semantics.has_traits {
            add(Key::extension(scope, ANY_TYPE, decl.name()));
        }
    }
}

/// The name that the type of an `impl` has at home, if this file imports it under another.
fn original_name(block: DeclRef<'_>) -> &str {
    let alias = block.file.named(block.name()).find(|decl| decl.kind() == DeclKind::Alias);
    match alias.map(|alias| block.file.facts.expr(alias.decl().value)) {
        Some(&Expr::Member { name, .. }) => block.file.facts.name(name),
        _ => block.name(),
    }
}

/// For `impl<T> Trait for T`, the name under which it is listed.
fn blanket_name(block: DeclRef) -> Option<String> {
    let mut implemented =
        block.file.facts.expr(*block.decl().bases.first().filter(|_| block.is_blanket_impl())?);
    if let Expr::Instance { of, .. } = implemented {
        implemented = block.file.facts.expr(*of);
    }
    match *implemented {
        Expr::Name { name, .. } | Expr::Member { name, .. } => {
            Some([ANY_TYPE, block.file.facts.name(name)].concat())
        }
        _ => None,
    }
}

/// An interface that adds members to a standard one, as in `declare global { interface Window }`.
fn is_global_augmentation(decl: DeclRef) -> bool {
    decl.kind() == DeclKind::Interface
        && (decl.parent().name() == GLOBAL_MODULE
            || (decl.parent().kind() == DeclKind::File && decl.file.only_declares()))
}

impl<'a> Linker<'a> {
    /// The files that may hold something for `owner` under a key.
    fn extending_files(
        &mut self,
        owner: Ty<'a>,
        from: &'a SourceFile,
        key: impl FnOnce(&str) -> Key,
    ) -> SmallVec<[&'a SourceFile; 2]> {
        let home = if let Ty::Instance(class, _) = owner { class.file } else { from };
        let is_local = self.semantics.has_expandos && !home.is_prelude();
        let mut files = SmallVec::new();
        if home.is_prelude() || is_local {
            files.push(home);
        }
        if let Some(scope) =
            self.semantics.modules.extension_scope(home).filter(|_| !is_local && !from.is_prelude())
        {
            files.extend(self.reader.providers(key(scope)));
        }
        files
    }

    /// Adds the members of inherent `impl` blocks, or those of trait implementations.
    pub(super) fn add_extensions(
        &mut self,
        owner: Ty<'a>,
        request: Request<'a>,
        of_traits: bool,
        decls: &mut Decls<'a>,
        gathered: &mut BindingList<'a>,
    ) {
        let type_name = owner.name();
        let is_operator = request.name.starts_with("__")
            && !matches!(owner, Ty::Instance(class, _) if class.file.is_prelude());
        if type_name.is_empty() || is_operator {
            return;
        }
        for file in self.extending_files(owner, request.file, |scope| {
            Key::extension(scope, type_name, request.name)
        }) {
            for decl in self.reader.named(file, request.name) {
                if !self.suits_member(decl, request) || !decl.decl().is_symbol() {
                    continue;
                }
                let block = decl.parent();
                if block.kind() == DeclKind::Impl {
                    if block.decl().bases.is_empty() != of_traits
                        && self.applies_to(block, owner, gathered)
                    {
                        decls.push(decl);
                    }
                } else if block.name() == type_name
                    && !file.is_prelude()
                    && self.semantics.has_expandos
                    && is_global_augmentation(self.reader.parent(decl))
                {
                    decls.push(decl);
                }
            }
        }
        // The implementation for `&T` only forwards to that for `T`.
        if decls.iter().any(|decl| !decl.parent().has(DeclFlags::BY_REFERENCE)) {
            decls.retain(|decl| !decl.parent().has(DeclFlags::BY_REFERENCE));
        }
    }

    /// Whether an `impl` is for that type. If so, its generics are added to `bindings`.
    fn applies_to(
        &mut self,
        block: DeclRef<'a>,
        owner: Ty<'a>,
        bindings: &mut BindingList<'a>,
    ) -> bool {
        if self.semantics.has_expandos {
            return block.name() == owner.name();
        }
        let target = self.type_of(block.file, block.decl().annotation);
        let is_same = |target: Ty<'a>| match (target, owner) {
            (Ty::Instance(one, _), Ty::Instance(other, _)) => one == other,
            (Ty::External { path: one, .. }, Ty::External { path: other, .. }) => one == other,
            _ => false,
        };
        let Some(&target) = target.alternatives().iter().find(|&&target| is_same(target)) else {
            return false;
        };
        if !block.file.is_prelude() && self.conflicts(target, owner, 3) {
            return false;
        }
        let mut own = BindingList::new();
        self.unify(target, owner, &mut own);
        // Only a wrapper from outside can be looked through, so only there do bounds decide.
        let is_wrapper = !block.file.is_prelude()
            && matches!(owner, Ty::Instance(class, _) if class.file.is_prelude());
        let holds =
            !is_wrapper || own.iter().all(|&(generic, value)| self.may_satisfy(value, generic));
        if holds {
            bindings.extend(own);
        }
        holds
    }

    /// False only if the type surely lacks a trait of the repository that the generic asks for.
    fn may_satisfy(&mut self, value: Ty<'a>, generic: DeclRef<'a>) -> bool {
        let Ty::Instance(class, _) = value else { return true };
        if class.file.is_prelude() {
            return true;
        }
        self.bounds(generic).into_iter().all(|bound| match bound {
            Ty::Instance(wanted, _) if !wanted.file.is_prelude() => {
                self.upcast(value, wanted).is_some() || self.has_plain_blanket(wanted)
            }
            _ => true,
        })
    }

    fn has_plain_blanket(&mut self, implemented: DeclRef<'a>) -> bool {
        let files = self
            .reader
            .providers(Key::implementation("", &[ANY_TYPE, implemented.name()].concat()));
        files.into_iter().any(|file| {
            self.reader.blanket_impls(file).iter().any(|block| !block.has(DeclFlags::BY_REFERENCE))
        })
    }

    /// Whether two types are certainly different, as `Slot<A>` and `Slot<B>` are.
    pub(super) fn conflicts(&self, one: Ty<'a>, other: Ty<'a>, depth: u32) -> bool {
        let is_concrete = |ty: Ty| match ty {
            Ty::Instance(class, _) => {
                class.kind() != DeclKind::Interface && !class.has(DeclFlags::VARIANT)
            }
            Ty::External { path, .. } => !path.is_empty() && !path.starts_with('{'),
            _ => false,
        };
        match (one, other) {
            _ if depth == 0 || !is_concrete(one) || !is_concrete(other) => false,
            (Ty::Instance(one, ours), Ty::Instance(other, theirs)) => {
                let conflicts = |&(key, ours): &(DeclRef<'a>, Ty<'a>)| {
                    theirs
                        .iter()
                        .any(|theirs| theirs.0 == key && self.conflicts(ours, theirs.1, depth - 1))
                };
                one != other || ours.iter().any(conflicts)
            }
            _ => {
                one.name() != other.name()
                    || std::mem::discriminant(&one) != std::mem::discriminant(&other)
            }
        }
    }

    /// The names of the methods that a type itself declares, wherever it does.
    pub(super) fn method_names(&mut self, class: DeclRef<'a>) -> Vec<&'a str> {
        let mut files = self.extending_files(Ty::Instance(class, &[]), class.file, |scope| {
            Key::implementation(scope, class.name())
        });
        files.push(class.file);
        let members = files.into_iter().flat_map(|file| self.reader.members(file, class.name()));
        members.filter(|member| member.kind() == DeclKind::Function).map(DeclRef::name).collect()
    }

    /// The traits that a type implements, with their associated types bound.
    fn traits_of(
        &mut self,
        owner: Ty<'a>,
        wanted: &mut dyn FnMut(&mut Self, DeclRef<'a>) -> bool,
    ) -> SmallVec<[Ty<'a>; 2]> {
        let mut traits = SmallVec::new();
        for &block in self.impls_named(owner) {
            let Ty::Instance(implemented, _) = self.type_of(block.file, block.decl().bases[0])
            else {
                continue;
            };
            let mut bindings = BindingList::new();
            if wanted(self, implemented) && self.applies_to(block, owner, &mut bindings) {
                traits.push(self.implemented_trait(block, &bindings));
            }
        }
        traits
    }

    fn impls_named(&mut self, owner: Ty<'a>) -> &'a [DeclRef<'a>] {
        let name = owner.name();
        if name.is_empty() {
            return &[];
        }
        if let Some(known) = self.trait_impls.get(name) {
            return known;
        }
        let mut blocks = self.reader.trait_impls(self.prelude, name).into_vec();
        for file in self.reader.providers(Key::implementation("", name)) {
            blocks.extend(self.reader.trait_impls(file, name));
        }
        let blocks = self.slice(&blocks);
        self.trait_impls.insert(name, blocks);
        blocks
    }

    fn implemented_trait(
        &mut self,
        block: DeclRef<'a>,
        bindings: &[(DeclRef<'a>, Ty<'a>)],
    ) -> Ty<'a> {
        let Ty::Instance(implemented, written) = self.type_of(block.file, block.decl().bases[0])
        else {
            return Ty::Unknown;
        };
        let mut all = BindingList::new();
        for generic in implemented.generics() {
            if let Some(&alias) = self
                .reader
                .children_named(block, generic.name())
                .iter()
                .find(|decl| decl.kind() == DeclKind::TypeAlias)
            {
                all.push((generic, self.type_of(alias.file, alias.decl().annotation)));
            }
        }
        all.extend_from_slice(written);
        self.substitute(Ty::Instance(implemented, self.slice(&all)), self.slice(bindings))
    }

    pub(super) fn upcast_to_trait(
        &mut self,
        ty: Ty<'a>,
        target: DeclRef<'a>,
    ) -> Option<Bindings<'a>> {
        if !self.semantics.has_traits
            || target.kind() != DeclKind::Interface
            || matches!(ty, Ty::Instance(class, _) if class.kind() == DeclKind::Interface)
        {
            return None;
        }
        let implemented = *self
            .traits_of(ty, &mut |this, implemented| {
                this.upcast(Ty::Instance(implemented, &[]), target).is_some()
            })
            .first()?;
        self.upcast(implemented, target)
    }

    /// A method that a trait gives the type: from its implementation, or else the trait's default.
    pub(super) fn trait_member(&mut self, owner: Ty<'a>, request: Request<'a>) -> Lookup<'a> {
        let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
        self.add_extensions(owner, request, true, &mut decls, &mut bindings);
        if !decls.is_empty() {
            return self.found_member(&decls, &bindings);
        }
        let declares = &mut |this: &mut Self, implemented: DeclRef<'a>| {
            let supertraits = this.lineage(implemented).iter().filter_map(|ancestor| {
                if let Ty::Instance(base, _) = ancestor.ty { Some(base) } else { None }
            });
            [implemented].into_iter().chain(supertraits).any(|candidate| {
                this.reader
                    .children_named(candidate, request.name)
                    .iter()
                    .any(|&decl| this.suits_member(decl, request))
            })
        };
        match self.traits_of(owner, declares).first() {
            Some(&implemented) => self.member_of(implemented, request),
            None => Lookup::Missing,
        }
    }

    /// `Trait::method(value)` runs the implementation for the type of that value.
    pub(super) fn implementation_for(
        &mut self,
        callee: Lookup<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Lookup<'a>> {
        let Lookup::Found(Found { decls: &[method], is_unbound: true, .. }) = callee else {
            return None;
        };
        if !self.semantics.has_traits
            || method.parent().kind() != DeclKind::Interface
            || !method.has(DeclFlags::RECEIVER)
        {
            return None;
        }
        let receiver = self.type_of(arguments.file, *arguments.exprs.first()?);
        let request = Request {
            file: arguments.file,
            receiver,
            name: method.name(),
            space: Space::Callee,
            is_static: false,
        };
        let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
        self.add_extensions(receiver, request, true, &mut decls, &mut bindings);
        decls.retain(|decl| matches!(self.type_of(decl.file, decl.parent().decl().bases[0]), Ty::Instance(implemented, _) if implemented == method.parent()));
        let found = Found {
            decls: self.slice(&decls),
            bindings: self.slice(&bindings),
            is_unbound: true,
            is_exact: false,
        };
        (!decls.is_empty()).then_some(Lookup::Found(found))
    }

    /// The rest of Rust's method look-up, once the type's own members have failed.
    pub(super) fn member_through_traits(
        &mut self,
        owner: Ty<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        let Ty::Instance(class, bindings) = owner else { return Lookup::Missing };
        if class.has(DeclFlags::VARIANT) {
            let whole = Ty::Instance(self.reader.parent(class), bindings);
            return self.member_of(whole, Request { receiver: whole, ..request });
        }
        let own = if request.space == Space::Value {
            Lookup::Missing
        } else {
            self.trait_member(owner, request)
        };
        let own = own.or_else(|| self.root_member(request));
        let target = if own.is_missing() && !request.is_static { self.deref(owner) } else { None };
        let inner = target
            .map_or(own, |target| self.member_of(target, Request { receiver: target, ..request }));
        if inner.is_found() { inner } else { self.blanket_member(owner, request).or_else(|| inner) }
    }

    pub(super) fn deref(&mut self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let deref = self.prelude.named("Deref").find(|decl| decl.kind() == DeclKind::Interface)?;
        self.upcast(ty, deref)?.first().map(|binding| binding.1)
    }

    /// A method of a trait that is implemented for every type within some bounds.
    pub(super) fn blanket_member(&mut self, owner: Ty<'a>, request: Request<'a>) -> Lookup<'a> {
        if !self.semantics.has_traits
            || request.space != Space::Callee
            || request.name.starts_with("__")
        {
            return Lookup::Missing;
        }
        for file in self.reader.providers(Key::extension("", ANY_TYPE, request.name)) {
            for method in self.reader.named(file, request.name) {
                if method.parent().kind() != DeclKind::Interface {
                    continue;
                }
                let declaring = self.reader.parent(method);
                if let Some(block) = self.blanket_impl(declaring, owner, request) {
                    let own = self.reader.children_named(block, request.name);
                    let mut bindings = BindingList::from_iter([(declaring, request.receiver)]);
                    bindings.extend(
                        block
                            .generics()
                            .filter(|generic| generic.name() == block.name())
                            .map(|generic| (generic, owner)),
                    );
                    return self.found_member(
                        if own.is_empty() { std::slice::from_ref(&method) } else { &own },
                        &bindings,
                    );
                }
            }
        }
        Lookup::Missing
    }

    fn blanket_impl(
        &mut self,
        implemented: DeclRef<'a>,
        owner: Ty<'a>,
        request: Request<'a>,
    ) -> Option<DeclRef<'a>> {
        for file in
            self.reader.providers(Key::implementation("", &[ANY_TYPE, implemented.name()].concat()))
        {
            for block in self.reader.blanket_impls(file) {
                let is_for_trait = matches!(self.type_of(file, block.decl().bases[0]), Ty::Instance(found, _) if found == implemented);
                let Some(subject) = block
                    .generics()
                    .find(|generic| generic.name() == block.name())
                    .filter(|_| is_for_trait && !block.has(DeclFlags::BY_REFERENCE))
                else {
                    continue;
                };
                // A bound of the repository can be checked. For any other, the trait must be imported.
                let mut is_proven = false;
                let mut holds = true;
                for bound in self.bounds(subject) {
                    if let Ty::Instance(bound, _) = bound
                        && !bound.file.is_prelude()
                    {
                        is_proven = true;
                        holds &= self.upcast(owner, bound).is_some();
                    }
                }
                if holds && (is_proven || self.is_in_sight(implemented, request.file)) {
                    return Some(block);
                }
            }
        }
        None
    }

    fn is_in_sight(&mut self, decl: DeclRef<'a>, file: &'a SourceFile) -> bool {
        !self.reader.named(file, decl.name()).is_empty()
            || self.scope_member(file.root(), decl.name(), Space::Type).decls().contains(&decl)
    }
}
