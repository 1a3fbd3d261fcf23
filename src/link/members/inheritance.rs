//! A type's ancestors, in the order in which its language searches them.

use smallvec::SmallVec;

use super::Request;
use crate::facts::{DeclFlags, DeclKind, Expr, Space};
use crate::link::policy::{Construction, Linearization, Members, Namespaces};
use crate::link::reads::reader::Decls;
use crate::link::trace::{Finding, Question};
use crate::link::types::Bindings;
use crate::link::types::generics::BindingList;
use crate::link::{DeclRef, Limit, Linker, Lookup, Ty};

const MAX_ANCESTORS: Limit = Limit::new(128, "ancestors of a type");
/// The steps that it is worth to hash and keep one entry of a method set.
const WORK_PER_METHOD: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Ancestor<'a> {
    /// In terms of the descendant's own generic parameters.
    pub ty: Ty<'a>,
    pub distance: u32,
}

impl<'a> Ancestor<'a> {
    fn is(&self, other: &Self) -> bool {
        match (self.ty, other.ty) {
            (Ty::Instance(one, _), Ty::Instance(other, _)) => one == other,
            (Ty::External { path: one, .. }, Ty::External { path: other, .. }) => one == other,
            (Ty::Unknown, Ty::Unknown) => true,
            _ => false,
        }
    }
}

impl<'a> Linker<'a> {
    /// All the ancestors of a class, without the class itself.
    pub(in crate::link) fn lineage(&mut self, class: DeclRef<'a>) -> &'a [Ancestor<'a>] {
        if class.decl().bases.is_empty()
            && !self.semantics.members.are_open()
            && !matches!(class.kind(), DeclKind::NewType | DeclKind::Variable | DeclKind::Enum)
            && !class.has(DeclFlags::VARIANT)
        {
            return &[];
        }
        self.reader.begin_step(|| Question::Ancestors(class));
        let lineage =
            self.memoized(|this| &mut this.lineages, class, &[][..], |this| this.linearize(class));
        self.reader.end_step(|| Finding::Types(lineage.iter().map(|base| base.ty).collect()));
        lineage
    }

    fn linearize(&mut self, class: DeclRef<'a>) -> &'a [Ancestor<'a>] {
        let mut chains: Vec<Vec<Ancestor<'a>>> = Vec::new();
        for base in self.direct_bases(class) {
            let mut chain = vec![Ancestor { ty: base, distance: 1 }];
            if let Ty::Instance(decl, bindings) = base {
                for ancestor in self.lineage(decl) {
                    chain.push(Ancestor {
                        ty: self.substitute(ancestor.ty, bindings),
                        distance: ancestor.distance + 1,
                    });
                }
            }
            chain.retain(|ancestor| !matches!(ancestor.ty, Ty::Instance(decl, _) if decl == class));
            chains.push(chain);
        }
        let mut lineage = match self.semantics.inheritance.order {
            Linearization::C3 => merge_c3(chains),
            Linearization::LastFirst => {
                let mut distinct: Vec<Ancestor> = Vec::new();
                // What several bases share comes after the last of them.
                for ancestor in chains.into_iter().flat_map(|chain| chain.into_iter().rev()) {
                    if !distinct.iter().any(|seen| seen.is(&ancestor)) {
                        distinct.push(ancestor);
                    }
                }
                distinct.reverse();
                distinct
            }
            order => {
                let mut all = chains.concat();
                all.sort_by_key(|ancestor| {
                    (
                        order == Linearization::ClassesFirst && is_interface(ancestor.ty),
                        ancestor.distance,
                    )
                });
                let mut distinct: Vec<Ancestor> = Vec::new();
                for ancestor in all {
                    if !distinct.iter().any(|seen| seen.is(&ancestor)) {
                        distinct.push(ancestor);
                    }
                }
                distinct
            }
        };
        if !self.reader.allows(MAX_ANCESTORS, lineage.len()) {
            lineage.truncate(MAX_ANCESTORS.most);
        }
        self.slice(&lineage)
    }

    fn direct_bases(&mut self, class: DeclRef<'a>) -> SmallVec<[Ty<'a>; 4]> {
        let (facts, root) = (&class.file.facts, self.semantics.standard.root_name());
        let mut bases = SmallVec::<[Ty<'a>; 4]>::new();
        for &base in &class.decl().bases {
            let named = if let Expr::Instance { of, .. } = *facts.expr(base) { of } else { base };
            let is_root = matches!(*facts.expr(named), Expr::Name { name, .. } if Some(facts.name(name)) == root);
            match self.type_of(class.file, base) {
                // As a type the root stands for anything, but as a base it adds nothing.
                Ty::Unknown if is_root => {}
                // A call in the list of bases gives classes, not instances.
                ty if class.kind() == DeclKind::Class => {
                    for &alternative in ty.alternatives() {
                        bases.push(if let Ty::Class(&instance) = alternative {
                            instance
                        } else {
                            alternative
                        });
                    }
                }
                ty => bases.push(ty),
            }
        }
        if self.semantics.members.are_open() && class.kind().is_class() {
            bases.extend(self.added_bases(class));
        }
        for base in bases.clone() {
            if let Some(implied) = self.semantics.modules.implied_base(self, class.file, base) {
                bases.insert(0, implied);
            }
        }
        match class.kind() {
            _ if class.has(DeclFlags::VARIANT) => {
                let owner = self.reader.parent(class);
                bases.push(self.own_instance(owner));
            }
            DeclKind::NewType | DeclKind::Variable => bases.push(self.declared_type(class)),
            DeclKind::Enum if let Some(base) = self.semantics.standard.enumeration => {
                bases.push(self.builtin(base, &[Ty::Instance(class, &[])]))
            }
            _ => {}
        }
        let mut flat = SmallVec::new();
        for &base in bases.iter().flat_map(Ty::alternatives) {
            match base {
                Ty::Nothing => {}
                Ty::Generic(this) if this.kind() != DeclKind::Generic => {
                    flat.push(self.own_instance(this))
                }
                _ => flat.push(base),
            }
        }
        flat
    }

    /// The bindings that `ty` has as an instance of `target`, if it is one.
    pub(in crate::link) fn upcast(
        &mut self,
        ty: Ty<'a>,
        target: DeclRef<'a>,
    ) -> Option<Bindings<'a>> {
        self.guarded(None, |this| match ty {
            Ty::Instance(class, bindings) if class == target => Some(bindings),
            Ty::Instance(class, bindings) => {
                let inherited = this.lineage(class).iter().find(
                    |ancestor| matches!(ancestor.ty, Ty::Instance(base, _) if base == target),
                );
                match inherited.map(|ancestor| this.substitute(ancestor.ty, bindings)) {
                    Some(Ty::Instance(_, bindings)) => Some(bindings),
                    _ => this.upcast_to_trait(ty, target),
                }
            }
            Ty::External { .. } => this.upcast_to_trait(ty, target),
            Ty::Generic(generic) => {
                this.bounds(generic).into_iter().find_map(|bound| this.upcast(bound, target))
            }
            Ty::Union(items) => items.iter().find_map(|&item| this.upcast(item, target)),
            Ty::Tuple(items) => {
                let sequence = this.sequence_of(items);
                this.upcast(sequence, target)
            }
            _ => None,
        })
    }

    /// The nearest methods that `method` overrides or implements, on each line of descent.
    pub(in crate::link) fn overridden(&mut self, method: DeclRef<'a>) -> Decls<'a> {
        let (mut class, mut nearest) = (method.parent(), Decls::new());
        if self.semantics.members.are_open() {
            let Ty::Generic(owner) = self.owner_of(method) else { return nearest };
            // An extension can define a default for a requirement, or the getter of a property.
            if class.kind() == DeclKind::Impl {
                self.add_overridden(method, owner, &[], &mut nearest);
                nearest.retain(|own| {
                    own.parent() == owner
                        && (owner.kind() == DeclKind::Interface || own.kind() == DeclKind::Variable)
                });
            }
            class = owner;
        }
        let may_override = self.semantics.members != Members::Receivers
            && !method.has(DeclFlags::CONSTRUCTOR)
            && self.semantics.inheritance.overriding.may_override(method);
        if !may_override {
            return Decls::new();
        } else if class.kind() == DeclKind::Record && class.decl().annotation.is_present() {
            return self.expected_members(method);
        }
        for ancestor in self.lineage(class) {
            let Ty::Instance(base, bindings) = ancestor.ty else { continue };
            let is_covered = nearest.clone().iter().any(|&nearer| {
                let owner = self.owner_of(nearer);
                self.upcast(owner, base).is_some()
            });
            if is_covered
                || (class.kind() == DeclKind::Impl && ancestor.distance > 1)
                || (base.kind() == DeclKind::Record && !base.has(DeclFlags::TYPE_LEVEL))
            {
                continue;
            }
            self.add_overridden(method, base, bindings, &mut nearest);
        }
        self.definitions(&nearest)
    }

    fn add_overridden(
        &mut self,
        method: DeclRef<'a>,
        base: DeclRef<'a>,
        bindings: Bindings<'a>,
        nearest: &mut Decls<'a>,
    ) {
        let mut candidates = self.reader.children_named(base, method.name());
        if candidates.is_empty()
            && self.semantics.members.are_open()
            && base.kind() != DeclKind::Interface
        {
            let receiver = Ty::Instance(base, bindings);
            let request = Request::new(method.file, receiver, method.name(), Space::Callee);
            self.add_extensions(receiver, request, false, &mut candidates, &mut BindingList::new());
        }
        let is_function =
            |decl: DeclRef| decl.kind() == DeclKind::Function && !decl.has(DeclFlags::PROPERTY);
        for candidate in candidates {
            let is_match = self.semantics.inheritance.overriding.may_be_overridden(candidate)
                && (!self.semantics.overloads.add_up()
                    || (is_function(candidate) == is_function(method)
                        && self.has_same_parameters(method, candidate, bindings)));
            let is_method = candidate.kind() == DeclKind::Function
                || self.semantics.namespaces != Namespaces::Separate;
            let is_alike = |flag| candidate.has(flag) == method.has(flag);
            if is_match
                && is_method
                && candidate.has(DeclFlags::SYMBOL | DeclFlags::PROTOTYPE)
                && is_alike(DeclFlags::SETTER)
                && (is_alike(DeclFlags::STATIC) || !self.semantics.class_name.is_object())
            {
                nearest.push(candidate);
            }
        }
    }

    /// What a method of an object literal stands for in the type that the literal should have.
    fn expected_members(&mut self, method: DeclRef<'a>) -> Decls<'a> {
        let expected = self.type_of(method.file, method.parent().decl().annotation);
        let members = expected
            .alternatives()
            .iter()
            .flat_map(|&ty| self.member(method.file, ty, method.name(), Space::Value).decls());
        let is_declared = |member: &DeclRef| {
            member.decl().is_symbol()
                && (member.parent().kind() != DeclKind::Record
                    || member.parent().has(DeclFlags::TYPE_LEVEL))
        };
        members.copied().filter(is_declared).collect()
    }

    /// The constructors that making an instance runs: the class's own, or the nearest inherited.
    pub(in crate::link) fn constructors(
        &mut self,
        class: DeclRef<'a>,
        bindings: Bindings<'a>,
    ) -> Lookup<'a> {
        if let Some(name) = self.semantics.construction.member() {
            return self.member(class.file, Ty::Instance(class, bindings), name, Space::Callee);
        }
        let mut decls = self.reader.children_named(class, class.name());
        if let Construction::Constructors { keyword: Some(keyword) } =
            class.file.semantics.construction
        {
            decls.extend(self.reader.children_named(class, keyword));
        }
        decls.retain(|decl| decl.has(DeclFlags::CONSTRUCTOR));
        decls.extend((!class.decl().parameters.is_empty()).then_some(class));
        if decls.is_empty() { Lookup::Missing } else { self.found_member(&decls, bindings) }
    }

    /// What `this(...)` or `super(...)` runs. Without a constructor that is the class itself.
    pub(in crate::link) fn chained_constructor(&mut self, this: Ty<'a>) -> Lookup<'a> {
        let class = match this {
            Ty::Generic(class) => Ty::Instance(class, &[]),
            Ty::Instance(class, _) => {
                let direct = self
                    .lineage(class)
                    .iter()
                    .find(|base| base.distance == 1 && !is_interface(base.ty));
                direct.map_or(Ty::OPAQUE, |base| base.ty)
            }
            _ => Ty::Unknown,
        };
        match class {
            Ty::Instance(class, bindings) if class.kind() != DeclKind::Interface => {
                match self.constructors(class, bindings) {
                    found @ Lookup::Found(_) => found,
                    _ => self.found(&[class]),
                }
            }
            _ => Lookup::EXTERNAL,
        }
    }

    /// Every method of a type with its bindings, the promoted ones too.
    pub(in crate::link) fn method_set(
        &mut self,
        class: DeclRef<'a>,
    ) -> Vec<(DeclRef<'a>, Bindings<'a>)> {
        let instance = Ty::Instance(class, &[]);
        let ancestors = self
            .lineage(class)
            .iter()
            .filter(|ancestor| class.kind() != DeclKind::NewType || is_interface(ancestor.ty));
        let mut methods: Vec<(DeclRef<'a>, Bindings<'a>)> = Vec::new();
        let mut names = rustc_hash::FxHashSet::default();
        for owner in [instance].into_iter().chain(ancestors.map(|ancestor| ancestor.ty)) {
            let Ty::Instance(owner, bindings) = owner else { continue };
            for name in self.method_names(owner) {
                let request = Request::new(class.file, instance, name, Space::Callee);
                let (mut decls, mut gathered) = (Decls::new(), BindingList::new());
                if names.insert(name) {
                    self.add_own_members(owner, bindings, request, &mut decls, &mut gathered);
                }
                methods.extend(decls.into_iter().map(|decl| (decl, self.slice(&gathered))));
            }
        }
        self.spend(WORK_PER_METHOD * methods.len());
        methods
    }
}

fn is_interface(ty: Ty) -> bool {
    matches!(ty, Ty::Instance(decl, _) if decl.kind() == DeclKind::Interface)
}

/// Takes, again and again, the first head of a chain that is in no other chain's tail.
fn merge_c3<'a>(mut chains: Vec<Vec<Ancestor<'a>>>) -> Vec<Ancestor<'a>> {
    let mut merged = Vec::new();
    chains.retain(|chain| !chain.is_empty());
    while !chains.is_empty() && merged.len() <= MAX_ANCESTORS.most {
        let is_free = |head: &Ancestor<'a>| {
            !chains.iter().any(|chain| chain[1..].iter().any(|later| later.is(head)))
        };
        // Python refuses a hierarchy with no free head. Any order will do for it.
        let position = chains.iter().position(|chain| is_free(&chain[0])).unwrap_or(0);
        let head = chains[position].remove(0);
        merged.push(head);
        chains.iter_mut().for_each(|chain| chain.retain(|ancestor| !ancestor.is(&head)));
        chains.retain(|chain| !chain.is_empty());
    }
    merged
}
