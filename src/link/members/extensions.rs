//! Members that are declared apart from their type: in `impl` blocks, or with a receiver.
//!
//! Such a member is found by its name and the name of its type, and then checked: the `impl` must
//! really be for this type and not for a namesake.

use std::borrow::Cow;
use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Request;
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Expr, GLOBAL_MODULE, Space};
use crate::link::policy::{Members, Parts, Scope};

use crate::link::reads::reader::Decls;
use crate::link::types::generics::{BindingList, bound};
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

/// Stands for the type in the key of a trait's own methods.
pub const ANY_TYPE: &str = "*";

pub fn provide_extensions(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    for decl in
        file.decls().filter(|decl| decl.has(DeclFlags::EXTENSION) && decl.decl().is_symbol())
    {
        add(Key::extension("", ANY_TYPE, decl.name()));
    }
    let Some(scope) = extension_scope(file) else { return };
    match file.semantics.members {
        Members::Open(parts) => provide_parts(file, scope, parts, add),
        members => provide_blocks(file, scope, members, add),
    }
}

/// The part of the repository in which other files can add members to this file's types.
fn extension_scope(file: &SourceFile) -> Option<&str> {
    match file.semantics.members {
        Members::Declared => None,
        Members::Receivers => (!file.is_prelude()).then(|| paths::folder(&file.path)),
        Members::Assigned | Members::Traits | Members::Open(_) => Some(""),
    }
}

fn provide_parts(file: &SourceFile, scope: &str, parts: Parts, add: &mut dyn FnMut(Key)) {
    let fold = |name| file.semantics.case.fold(name);
    let is_detached =
        |block: DeclRef| block.kind() == DeclKind::Impl || block.has(DeclFlags::PARTIAL);
    for decl in file.decls().skip(1) {
        let parent = decl.parent();
        if is_detached(decl) && !decl.decl().bases.is_empty() {
            add(Key::implementation(scope, &fold(decl.name())));
        }
        if parts == Parts::Categories && parent.kind() == DeclKind::Impl && is_prefixed(decl.name())
        {
            add(Key::extension(scope, ANY_TYPE, decl.name()));
        }
        if is_detached(parent) && decl.decl().is_tracked() {
            add(Key::extension(scope, &fold(parent.name()), &fold(decl.name())));
        }
    }
}

fn provide_blocks(file: &SourceFile, scope: &str, members: Members, add: &mut dyn FnMut(Key)) {
    let aliases = LazyCell::new(|| original_names(file));
    let original_name =
        |name| aliases.get(&file.semantics.case.fold(name)).copied().unwrap_or(name);
    for decl in file.decls().skip(1) {
        if decl.kind() == DeclKind::Impl
            && (!decl.decl().bases.is_empty() || members == Members::Receivers)
        {
            let name = blanket_name(decl).unwrap_or_else(|| original_name(decl.name()).into());
            add(Key::implementation(scope, &name));
        } else if decl.decl().is_symbol() {
            let parent = decl.parent();
            let type_name = match (members, parent.kind()) {
                (Members::Assigned, _) if is_global_augmentation(parent) => {
                    original_name(parent.name())
                }
                (Members::Receivers | Members::Traits, DeclKind::Impl) => {
                    original_name(parent.name())
                }
                (Members::Traits, DeclKind::Interface) => ANY_TYPE,
                _ => continue,
            };
            add(Key::extension(scope, type_name, decl.name()));
        }
    }
}

/// As in `sd_setImage:`, which no framework of the platform would call a method.
fn is_prefixed(name: &str) -> bool {
    name.find('_').is_some_and(|position| position > 0)
}

/// The name that each import has at home, since an `impl` may call its type by another.
fn original_names(file: &SourceFile) -> FxHashMap<Cow<'_, str>, &str> {
    let mut names = FxHashMap::default();
    for alias in file.decls().filter(|decl| decl.kind() == DeclKind::Alias) {
        let original = match *file.facts.expr(alias.decl().value) {
            Expr::Member { name, .. } if !alias.name().is_empty() => file.facts.name(name),
            _ => alias.name(),
        };
        names.entry(file.semantics.case.fold(alias.name())).or_insert(original);
    }
    names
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
    /// Whether assignments in its file make a function or a variable a type with members.
    pub(in crate::link) fn has_assigned_members(&mut self, decl: DeclRef<'a>) -> bool {
        self.semantics.members == Members::Assigned && self.reader.has_impl(decl.file, decl.name())
    }

    /// The files that may hold something for `owner` under a key.
    fn extending_files(
        &mut self,
        owner: Ty<'a>,
        from: &'a SourceFile,
        key: impl FnOnce(&str) -> Key,
    ) -> SmallVec<[&'a SourceFile; 2]> {
        let home = if let Ty::Instance(class, _) = owner { class.file } else { from };
        let is_local = self.semantics.members == Members::Assigned && !home.is_prelude();
        let mut files = SmallVec::new();
        if home.is_prelude() || is_local {
            files.push(home);
        }
        if let Some(scope) = extension_scope(home).filter(|_| !is_local && !from.is_prelude()) {
            files.extend(self.reader.providers(key(scope)));
        }
        files
    }

    /// Adds the members of inherent `impl` blocks, or those of trait implementations.
    pub(in crate::link) fn add_extensions(
        &mut self,
        owner: Ty<'a>,
        request: Request<'a>,
        of_traits: bool,
        decls: &mut Decls<'a>,
        gathered: &mut BindingList<'a>,
    ) {
        let type_name = owner.name();
        let is_operator = request.name.starts_with("__")
            && !(self.semantics.members == Members::Assigned
                && matches!(owner, Ty::Instance(table, _) if !table.kind().is_class()))
            && !matches!(owner, Ty::Instance(class, _) if class.file.is_prelude());
        if type_name.is_empty() || is_operator {
            return;
        }
        if self.semantics.members.are_open() {
            return self.add_detached(owner, request, decls, gathered);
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
                    && self.semantics.members == Members::Assigned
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

    /// The one external class that has been given a member of that name.
    pub(in crate::link) fn prefixed_category(&mut self, request: Request<'a>) -> Lookup<'a> {
        let mut decls = Decls::new();
        if is_prefixed(request.name) {
            for file in self.reader.providers(Key::extension("", ANY_TYPE, request.name)) {
                decls.extend(self.reader.named(file, request.name));
            }
        }
        decls.retain(|&mut decl| {
            decl.parent().kind() == DeclKind::Impl
                && !matches!(self.owner_of(decl), Ty::Generic(class) if !class.file.is_prelude())
        });
        self.prefer_members(&mut decls, request.space);
        match decls.first() {
            Some(first)
                if decls.iter().all(|decl| decl.parent().name() == first.parent().name()) =>
            {
                self.found_member(&decls, &[])
            }
            _ => Lookup::Missing,
        }
    }

    /// Adds the members that the parts and the extensions of an open type have.
    fn add_detached(
        &mut self,
        owner: Ty<'a>,
        request: Request<'a>,
        decls: &mut Decls<'a>,
        gathered: &mut BindingList<'a>,
    ) {
        let [type_name, name] =
            [owner.name(), request.name].map(|name| self.semantics.case.fold(name));
        let mut found: SmallVec<[(u32, DeclRef<'a>); 2]> = SmallVec::new();
        for file in self.likeliest_providers(Key::extension("", &type_name, &name), request.name) {
            for decl in self.reader.named(file, request.name) {
                let block = decl.parent();
                if !decl.decl().is_tracked()
                    || !block.name().eq_ignore_ascii_case(&type_name)
                    || !(self.suits_member(decl, request) || request.space == Space::Any)
                {
                    continue;
                }
                let block = self.reader.parent(decl);
                let is_for_owner = match (self.own_type(block), owner) {
                    (Ty::Generic(one), Ty::Instance(other, _)) => {
                        // A part at the top of a file reopens the standard class of its name.
                        let reopens = other.file.is_prelude()
                            && self.semantics.scope == Scope::Messages
                            && one.parent().kind() == DeclKind::File;
                        (reopens || self.is_same_type(one, other))
                            && (block.kind() == DeclKind::Impl || block.has(DeclFlags::PARTIAL))
                    }
                    (Ty::External { .. }, Ty::External { .. }) => true,
                    _ => false,
                };
                let distance = if is_for_owner {
                    self.semantics.modules.distance(self, request.file, decl)
                } else {
                    None
                };
                found.extend(distance.map(|distance| (distance, decl)));
                if let (Some(_), Ty::Instance(class, bindings)) = (distance, owner) {
                    // Each part has its own names for the type's generics.
                    gathered.push((block, request.receiver));
                    let theirs = class.generics().map(|generic| bound(bindings, generic));
                    gathered.extend(
                        block.generics().zip(theirs).filter_map(|(own, value)| Some((own, value?))),
                    );
                }
            }
        }
        found.sort_by_key(|entry| entry.0);
        decls.extend(found.into_iter().map(|entry| entry.1));
    }

    /// Whether an `impl` is for that type. If so, its generics are added to `bindings`.
    pub(in crate::link) fn applies_to(
        &mut self,
        block: DeclRef<'a>,
        owner: Ty<'a>,
        bindings: &mut BindingList<'a>,
    ) -> bool {
        if self.semantics.members == Members::Assigned {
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

    /// Whether two types are certainly different, as `Slot<A>` and `Slot<B>` are.
    pub(in crate::link) fn conflicts(&self, one: Ty<'a>, other: Ty<'a>, depth: u32) -> bool {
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
    pub(in crate::link) fn method_names(&mut self, class: DeclRef<'a>) -> Vec<&'a str> {
        let mut files = self.extending_files(Ty::Instance(class, &[]), class.file, |scope| {
            Key::implementation(scope, class.name())
        });
        files.push(class.file);
        let members = files.into_iter().flat_map(|file| self.reader.members(file, class.name()));
        members.filter(|member| member.kind() == DeclKind::Function).map(DeclRef::name).collect()
    }
}
