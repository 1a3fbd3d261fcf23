//! Functions that are called as members of a type that knows nothing of them.

use smallvec::SmallVec;

use super::Request;
use super::extensions::ANY_TYPE;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::policy::{ExtensionFunctions, Scope};
use crate::link::reads::reader::Decls;
use crate::link::types::generics::BindingList;
use crate::link::{DeclRef, Key, Linker, Lookup, Ty};

impl<'a> Linker<'a> {
    /// Adds to what a look-up of a member has found, or takes the place of its failure.
    pub(in crate::link) fn with_extension_functions(
        &mut self,
        own: Lookup<'a>,
        owner: Ty<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        let (is_in_sight, asks_receivers) = match request.file.semantics.extension_functions {
            ExtensionFunctions::None => return own,
            ExtensionFunctions::InSight(sees) => (sees, false),
            ExtensionFunctions::InSightOrOfReceiver(sees) => (sees, true),
        };
        let may_overload = request.space == Space::Callee
            && self.semantics.overloads.add_up()
            && matches!(own, Lookup::Found(found) if found.decls[0].kind() == DeclKind::Function);
        if matches!(request.space, Space::Type | Space::Generic(_))
            || request.name.starts_with("__")
            || (own.is_found() && !may_overload)
        {
            return own;
        }
        if !own.is_found() && self.root_member(request).is_found() {
            return own;
        }
        let is_vague = matches!(owner, Ty::Unknown | Ty::External { path: "", .. });
        let (mut sure, mut likely, mut bindings) = (Decls::new(), Decls::new(), BindingList::new());
        let mut of_receivers: SmallVec<[((usize, u32), DeclRef<'a>); 2]> = SmallVec::new();
        let mut files = self.reader.providers(Key::extension("", ANY_TYPE, request.name));
        files.push(self.prelude);
        for file in files {
            for decl in self.reader.named(file, request.name) {
                let is_here = std::ptr::eq(file, request.file);
                if !decl.has(DeclFlags::EXTENSION) || (decl.has(DeclFlags::PRIVATE) && !is_here) {
                    continue;
                }
                let extended = self.type_of(file, decl.decl().bases[0]);
                let fit = self.is_extended(extended, owner);
                if asks_receivers && fit != Some(false) && decl.parent().kind().is_class() {
                    let holder = self.reader.parent(decl);
                    let scope = self.reader.decl(request.file, request.scope);
                    match self.receiver_of(holder, scope, &mut bindings) {
                        Some(nearness) if fit.is_some() || !own.is_found() && !is_vague => {
                            of_receivers.push((nearness, decl));
                            self.extend_with(decl, extended, owner, &mut bindings);
                            continue;
                        }
                        _ if decl.has(DeclFlags::STATIC) || holder.has(DeclFlags::SINGLETON) => {}
                        _ => continue,
                    }
                }
                let list = match fit {
                    Some(true) => &mut sure,
                    // The members of an extension block are not asked for by name, so namesakes are common.
                    None if is_vague
                        && decl.parent().kind().is_class()
                        && !decl.has(DeclFlags::RECEIVER) =>
                    {
                        continue;
                    }
                    None if !file.is_prelude() && !own.is_found() => &mut likely,
                    _ => continue,
                };
                if file.is_prelude() || is_here || is_in_sight(self, request.file, decl) {
                    list.push(decl);
                    self.extend_with(decl, extended, owner, &mut bindings);
                }
            }
        }
        // One hides those of the same signature that are further out, or that it overrides.
        of_receivers.sort_by_key(|entry| entry.0);
        for (index, &(nearness, decl)) in of_receivers.iter().enumerate().rev() {
            let hides = |&(nearer, other): &(_, DeclRef)| {
                nearer < nearness && other.key().overload() == decl.key().overload()
            };
            if !of_receivers[..index].iter().any(hides) {
                sure.insert(0, decl);
            }
        }
        let mut decls = if sure.is_empty() { likely } else { sure };
        crate::link::names::namespaces::prefer(&mut decls, request.space);
        if decls.len() > 1 && !self.semantics.overloads.add_up() {
            self.keep_most_specific(&mut decls);
        }
        match own {
            _ if decls.is_empty() => own,
            Lookup::Found(found) => {
                decls.insert_from_slice(0, found.decls);
                bindings.extend_from_slice(found.bindings);
                Lookup::Found(crate::link::types::Found {
                    decls: self.slice(&decls),
                    bindings: self.slice(&bindings),
                    ..found
                })
            }
            _ => self.found_member(&decls, &bindings),
        }
    }

    fn keep_most_specific(&mut self, extensions: &mut Decls<'a>) {
        let types: SmallVec<[_; 2]> =
            extensions.iter().map(|decl| self.type_of(decl.file, decl.decl().bases[0])).collect();
        let mut own = types.iter();
        extensions.retain(|_| {
            own.next().is_some_and(|&own| {
                !types.iter().any(|&other| {
                    self.is_extended(own, other) == Some(true)
                        && self.is_extended(other, own) != Some(true)
                })
            })
        });
    }

    /// The function itself is bound to its receiver, by which overloads are told apart too.
    fn extend_with(
        &mut self,
        function: DeclRef<'a>,
        extended: Ty<'a>,
        owner: Ty<'a>,
        bindings: &mut BindingList<'a>,
    ) {
        let mut own = BindingList::from_slice(&[(function, owner)]);
        self.unify(extended, owner, &mut own);
        bindings.extend(own);
    }

    /// How far out from `scope` an instance of `class` is a receiver, and how far up that is its base.
    fn receiver_of(
        &mut self,
        class: DeclRef<'a>,
        mut scope: DeclRef<'a>,
        bindings: &mut BindingList<'a>,
    ) -> Option<(usize, u32)> {
        for depth in 0.. {
            if let Some(receiver) = self.implicit_receiver(scope, Space::Value)
                && let Some(own) = self.upcast(receiver, class)
            {
                bindings.extend_from_slice(own);
                let lineage = receiver.own_class().map_or(&[][..], |it| self.lineage(it));
                let base = lineage.iter().find(|base| base.ty.own_class() == Some(class));
                return Some((depth, base.map_or(0, |base| base.distance)));
            } else if scope.kind().is_module() {
                break;
            }
            scope = self.reader.parent(scope);
        }
        None
    }

    /// Whether `owner` is an `extended`, unless too little is known of the two.
    fn is_extended(&mut self, extended: Ty<'a>, owner: Ty<'a>) -> Option<bool> {
        let is_ours = |ty: Ty| matches!(ty, Ty::Instance(class, _) if !class.file.is_prelude());
        self.guarded(None, |this| match (extended, owner) {
            (Ty::Unknown, _) if !this.semantics.overloads.add_up() => Some(true),
            (_, Ty::Unknown | Ty::Nothing) => None,
            (Ty::Generic(generic), _) if generic.kind() == DeclKind::Generic => this
                .bounds(generic)
                .first()
                .map_or(Some(true), |&bound| this.is_extended(bound, owner)),
            (_, Ty::Generic(generic)) => this
                .bounds(generic)
                .first()
                .map_or(Some(false), |&bound| this.is_extended(extended, bound)),
            (Ty::Function(_), Ty::Function(_)) => Some(true),
            (Ty::Tuple(wanted), Ty::Tuple(given)) if wanted.len() == given.len() => {
                let mut items = wanted.iter().zip(given);
                Some(items.all(|(&wanted, &given)| this.is_extended(wanted, given) != Some(false)))
            }
            (Ty::Tuple(_), _) => Some(false),
            _ if Some(extended.name()) == this.semantics.standard.root_name() => Some(true),
            (Ty::Instance(class, wanted), _) if let Some(given) = this.upcast(owner, class) => {
                // Where no overloads are weighed, the type arguments have to tell extensions apart.
                let mut pairs = wanted.iter().zip(given);
                Some(
                    this.semantics.overloads.add_up()
                        || pairs.all(|(wanted, given)| {
                            this.is_extended(wanted.1, given.1) != Some(false)
                        }),
                )
            }
            _ if is_ours(extended) => {
                (owner != Ty::External { path: "", carries: true }).then_some(false)
            }
            (_, Ty::External { path: "", .. }) => None,
            _ if extended.name() == owner.name() => Some(true),
            (_, Ty::Instance(class, _)) => {
                let lineage = this.lineage(class);
                let has_foreign_base =
                    lineage.iter().any(|ancestor| matches!(ancestor.ty, Ty::External { .. }));
                let is_listed =
                    lineage.iter().any(|ancestor| ancestor.ty.name() == extended.name());
                (is_listed || !has_foreign_base).then_some(is_listed)
            }
            (Ty::Instance(class, _), _) if class.kind() != DeclKind::Interface => Some(false),
            _ => None,
        })
    }

    /// What bare names inside `scope` can be members of.
    pub(in crate::link) fn implicit_receiver(
        &mut self,
        scope: DeclRef<'a>,
        space: Space,
    ) -> Option<Ty<'a>> {
        if scope.kind().has_members() {
            return (scope.file.semantics.scope != Scope::Lexical).then(|| self.own_type(scope));
        }
        let extends = scope.has(DeclFlags::EXTENSION)
            && !scope.has(DeclFlags::RECEIVER)
            && space != Space::Type;
        extends.then(|| self.type_of(scope.file, scope.decl().bases[0])).filter(|&receiver| {
            match receiver {
                Ty::Unknown => scope.file.semantics.scope != Scope::Messages,
                _ => receiver != Ty::Nothing,
            }
        })
    }

    /// `this` inside `scope`. In a lambda that has no receiver it is that of the code around it.
    pub(in crate::link) fn this_type(&mut self, mut scope: DeclRef<'a>) -> Ty<'a> {
        while !scope.kind().has_members() && !scope.kind().is_module() {
            match self.implicit_receiver(scope, Space::Value) {
                Some(Ty::Unknown | Ty::External { path: "", .. }) if !scope.decl().is_tracked() => {
                }
                Some(receiver) => return receiver,
                None => {}
            }
            scope = self.reader.parent(scope);
        }
        if scope.kind().is_module() { Ty::Unknown } else { self.own_type(scope) }
    }
}
