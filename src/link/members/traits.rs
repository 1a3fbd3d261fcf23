//! Methods that come from traits: implementations, defaults, blanket implementations and `Deref`.

use smallvec::SmallVec;

use super::Request;
use super::extensions::ANY_TYPE;
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, IMPLEMENTOR, STAR, Space};
use crate::link::policy::Members;
use crate::link::reads::reader::Decls;
use crate::link::types::calls::Arguments;
use crate::link::types::generics::BindingList;
use crate::link::types::{Bindings, Found};
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

/// The name of an import that only brings a trait's methods into sight.
const UNNAMED: &str = "_";

impl<'a> Linker<'a> {
    /// False only if the type surely lacks a trait of the repository that the generic asks for.
    pub(in crate::link) fn may_satisfy(&mut self, value: Ty<'a>, generic: DeclRef<'a>) -> bool {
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

    pub(in crate::link) fn upcast_to_trait(
        &mut self,
        ty: Ty<'a>,
        target: DeclRef<'a>,
    ) -> Option<Bindings<'a>> {
        if self.semantics.members != Members::Traits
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
    pub(in crate::link) fn trait_member(
        &mut self,
        owner: Ty<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
        self.add_extensions(owner, request, true, &mut decls, &mut bindings);
        // A type from outside has methods that are not known here, so a trait must be in sight.
        let is_foreign = !matches!(owner, Ty::Instance(class, _) if !class.file.is_prelude());
        if is_foreign && !request.is_static && !decls.is_empty() {
            // The methods of `impl Trait for Pin<P>` take a pointer to the pin, not the pin.
            let is_pointer = self.deref(owner).is_some();
            decls.retain(|decl| {
                !(is_pointer && decl.has(DeclFlags::POINTER_RECEIVER))
                    && self.is_trait_in_sight(decl.parent(), request.file)
            });
            if decls.is_empty() {
                return Lookup::Missing;
            }
        }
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
    pub(in crate::link) fn implementation_for(
        &mut self,
        callee: ExprId,
        arguments: Arguments<'a>,
    ) -> Option<Lookup<'a>> {
        let file = arguments.file;
        let Expr::Member { of, name, .. } = *file.facts.expr(callee) else { return None };
        if implementor(file, of).is_some() {
            return None;
        }
        let named = match (self.semantics.members == Members::Traits)
            .then(|| self.type_of(file, of))?
        {
            Ty::Class(&named @ Ty::Instance(class, _)) if class.kind() == DeclKind::Interface => {
                named
            }
            named @ Ty::External { .. } if named.name().starts_with(char::is_uppercase) => named,
            _ => return None,
        };
        let receiver = self.type_of(file, *arguments.exprs.first()?);
        let request = Request::new(file, receiver, file.facts.name(name), Space::Callee);
        self.implementation_of(named, request)
    }

    /// `<Type as Trait>::name`, where `path` is the trait with that type as an argument.
    pub(in crate::link) fn named_implementation(
        &mut self,
        path: ExprId,
        request: Request<'a>,
    ) -> Option<Lookup<'a>> {
        let file = request.file;
        let receiver = self.type_of(file, implementor(file, path)?);
        let named = match request.receiver {
            Ty::Class(&named) => named,
            named => named,
        };
        self.implementation_of(named, Request { receiver, is_static: true, ..request })
    }

    fn implementation_of(&mut self, named: Ty<'a>, request: Request<'a>) -> Option<Lookup<'a>> {
        let receiver = request.receiver;
        let (mut decls, mut bindings) = (Decls::new(), BindingList::new());
        self.add_extensions(receiver, request, true, &mut decls, &mut bindings);
        decls.retain(|decl| {
            match (self.type_of(decl.file, decl.parent().decl().bases[0]), named) {
                (Ty::Instance(implemented, _), Ty::Instance(named, _)) => implemented == named,
                (implemented, _) => implemented.name() == named.name(),
            }
        });
        let found = Found {
            decls: self.slice(&decls),
            bindings: self.slice(&bindings),
            is_unbound: true,
            is_exact: false,
        };
        (!decls.is_empty()).then_some(Lookup::Found(found))
    }

    /// Where a condition leaves a type's own method out, a call runs that of a trait.
    pub(in crate::link) fn with_fallback(
        &mut self,
        own: Found<'a>,
        owner: Ty<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        let is_conditional = |this: &mut Self, method: DeclRef<'a>| {
            method.kind() == DeclKind::Function
                && method.parent().kind() == DeclKind::Impl
                && (method.has(DeclFlags::DISPENSABLE)
                    || this.reader.parent(method).has(DeclFlags::DISPENSABLE))
        };
        // Several are variants, of which each build has one.
        if let [only] = *own.decls
            && is_conditional(self, only)
            && let other @ Lookup::Found(found) = self.member_through_traits(owner, request)
            && found.decls[0].is_in_graph()
        {
            return Lookup::Several(self.slice(&[Lookup::Found(own), other]));
        }
        Lookup::Found(own)
    }

    /// The rest of a method's look-up, once the type's own members have failed.
    pub(in crate::link) fn member_through_traits(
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
        // An extension trait of the repository is surer than the prelude's sketch of one.
        let is_standard = own.decls().first().is_some_and(|decl| decl.file.is_prelude());
        let own = if is_standard && !class.file.is_prelude() {
            self.blanket_member(owner, request).or_else(|| own)
        } else {
            own
        };
        let own = own.or_else(|| self.root_member(request));
        let target = if own.is_missing() && !request.is_static { self.deref(owner) } else { None };
        let inner = target
            .map_or(own, |target| self.member_of(target, Request { receiver: target, ..request }));
        if inner.is_found() { inner } else { self.blanket_member(owner, request).or_else(|| inner) }
    }

    pub(in crate::link) fn deref(&mut self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let name = self.semantics.standard.deref?;
        let deref = self.prelude.named(name).find(|decl| decl.kind() == DeclKind::Interface)?;
        self.upcast(ty, deref)?.first().map(|binding| binding.1)
    }

    /// A method of a trait that is implemented for every type within some bounds.
    pub(in crate::link) fn blanket_member(
        &mut self,
        owner: Ty<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        if self.semantics.members != Members::Traits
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
                // Nothing is known of the traits that a type from outside has, but for those of the repository.
                let mut is_proven = !matches!(owner, Ty::External { .. })
                    && !matches!(owner, Ty::Instance(class, _) if class.file.is_prelude());
                let mut holds = true;
                for bound in self.bounds(subject) {
                    if let Ty::Instance(bound, _) = bound {
                        is_proven = true;
                        holds &= self.upcast(owner, bound).is_some();
                    }
                }
                if holds
                    && (is_proven || subject.decl().bases.is_empty())
                    && self.is_in_sight(implemented, request.file)
                {
                    return Some(block);
                }
            }
        }
        None
    }

    /// The methods of a trait of the repository can be called only where it is declared or imported.
    fn is_trait_in_sight(&mut self, block: DeclRef<'a>, file: &'a SourceFile) -> bool {
        match self.type_of(block.file, block.decl().bases[0]) {
            Ty::Instance(implemented, _)
                if !implemented.file.is_prelude() && !file.is_prelude() =>
            {
                self.is_in_sight(implemented, file)
            }
            _ => true,
        }
    }

    /// Which part of the file it is imported into is not looked at.
    fn is_in_sight(&mut self, decl: DeclRef<'a>, file: &'a SourceFile) -> bool {
        let mut entries = self.reader.named(file, decl.name());
        entries.extend(self.reader.named(file, UNNAMED));
        let stars = self.reader.named(file, STAR);
        entries.iter().any(|&entry| self.follow(&[entry], Space::Type).decls().contains(&decl))
            || stars.iter().any(|star| {
                self.scope_member(star.parent(), decl.name(), Space::Type).decls().contains(&decl)
                    || self.reexports_unnamed(*star, decl)
            })
    }

    /// A prelude module passes a trait on with `pub use Trait as _`.
    fn reexports_unnamed(&mut self, star: DeclRef<'a>, decl: DeclRef<'a>) -> bool {
        let Ty::Module(module) = self.type_of(star.file, star.decl().value) else { return false };
        self.scope_member(module, UNNAMED, Space::Type).decls().contains(&decl)
    }
}

fn implementor(file: &SourceFile, path: ExprId) -> Option<ExprId> {
    let Expr::Applied { arguments, .. } = file.facts.expr(path) else { return None };
    match *file.facts.expr(*arguments.first()?) {
        Expr::Keyword { name, value } if file.facts.name(name) == IMPLEMENTOR => Some(value),
        _ => None,
    }
}
