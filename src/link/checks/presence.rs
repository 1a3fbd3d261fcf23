//! Whether a name is there, and if not, what might still supply it.

use super::{Checker, Place, State, Supplier, Use, UseRole, chain};
use crate::facts::{DeclFlags, DeclId, DeclKind, Expr, ExprId, Site, Space};
use crate::link::linker::MAX_ALTERNATIVES;
use crate::link::policy::{Decorators, Scope};
use crate::link::{DeclRef, Linker, Lookup, Ty};

impl<'a> Checker<'a> {
    /// `lookup` is what the name or the member `named` leads to.
    pub(super) fn named(
        &mut self,
        site: &Site,
        named: ExprId,
        lookup: Lookup<'a>,
        found: &mut Use<'a>,
    ) {
        let (file, linker) = (self.writer.file, &mut self.writer.linker);
        let scope = file.root().with_id(site.owner);
        found.role = UseRole::Name;
        match *file.facts.expr(named) {
            Expr::Member { of, name, space, .. } if name == site.name => {
                let receiver = linker.type_of(file, of);
                let is_module = |ty: &Ty| matches!(ty, Ty::Module(_) | Ty::Package(_));
                found.role = match file.facts.expr(of) {
                    Expr::Super(_) => UseRole::SuperMember,
                    _ if receiver.alternatives().iter().any(is_module) => UseRole::ModuleMember,
                    _ => UseRole::Member,
                };
                let is_own = matches!(file.facts.expr(of), Expr::This(_) | Expr::Super(_));
                found.flaws.extend(linker.hidden(scope, lookup, (receiver, found.name), is_own));
                if !found.flaws.is_empty() && linker.has_trait_method(receiver, found.name, space) {
                    (found.role, found.flaws) = (UseRole::Whole, Vec::new());
                } else if found.flaws.is_empty() {
                    self.member(of, receiver, space, lookup, found);
                }
            }
            Expr::Name { scope: around, space, .. } => {
                found.flaws.extend(linker.hidden(scope, lookup, (Ty::Unknown, found.name), true));
                if !settle(lookup, found) {
                    self.absent_name(file.root().with_id(around), space, lookup, found);
                }
            }
            // A call of a local is only as sound as what the local was given.
            Expr::Decl(_) | Expr::Constructor(_) | Expr::This(_) => _ = settle(lookup, found),
            _ => {}
        }
        if !found.flaws.is_empty() {
            settle(lookup, found);
        }
    }

    pub(super) fn member(
        &mut self,
        of: ExprId,
        receiver: Ty<'a>,
        space: Space,
        lookup: Lookup<'a>,
        found: &mut Use<'a>,
    ) {
        if settle(lookup, found) {
            return;
        }
        let linker = &mut self.writer.linker;
        let (mut state, mut holders) = (None, Vec::new());
        for &ty in receiver.alternatives() {
            let own = linker.absence_in(ty, found.name, space, lookup, &mut holders);
            state = Some(state.filter(|&known| known != State::Missing).unwrap_or(own));
        }
        found.state = state.unwrap_or(State::Unknown);
        let is_cut =
            linker.is_exhausted() || receiver.alternatives().len() >= MAX_ALTERNATIVES.most;
        if found.state == State::Missing && is_cut {
            found.state = State::Open(Supplier::Other);
        }
        if !(self.is_withdrawn)(found.name) {
            return;
        }
        found.holders = holders.into_iter().map(Place::of).collect();
        if matches!(found.state, State::Unknown | State::Foreign) {
            found.chain = chain(&linker.file.facts, of).collect();
            match linker.origins(of, found.name) {
                Some(origins) => found.holders.extend(origins),
                None => found.state = State::Elsewhere,
            }
        }
    }

    fn absent_name(
        &mut self,
        scope: DeclRef<'a>,
        space: Space,
        lookup: Lookup<'a>,
        found: &mut Use<'a>,
    ) {
        let (file, linker) = (self.writer.file, &mut self.writer.linker);
        let is_message = file.semantics.scope.is_message(found.name);
        let is_imported = file.named(found.name).any(|decl| decl.kind() == DeclKind::Alias);
        found.state = match lookup {
            Lookup::Missing if !is_message && !linker.is_exhausted() => State::Missing,
            _ if is_imported || linker.is_builtin(found.name) => return,
            _ => State::Open(Supplier::Other),
        };
        let sees_members = file.semantics.scope != Scope::Lexical;
        let around = std::iter::successors(Some(scope), |it| Some(it.parent()));
        let around = around.take_while(|it| it.id != DeclId::FILE && sees_members);
        let mut holders = Vec::new();
        for (index, class) in around.filter(|it| it.kind().has_members()).enumerate() {
            let own = linker.own_type(class);
            let state = linker.absence_in(own, found.name, space, lookup, &mut holders);
            // A name with a capital may as well be a type that a star import brings in.
            let is_member = space == Space::Callee && !found.name.starts_with(char::is_uppercase);
            if index == 0 && (is_message || state == State::Open(Supplier::Base) && is_member) {
                found.state = state;
            }
        }
        if (self.is_withdrawn)(found.name) {
            found.holders = holders.into_iter().map(Place::of).collect();
        }
    }

    pub(super) fn overriding(&mut self, site: &Site, found: &mut Use<'a>) {
        let (file, linker) = (self.writer.file, &mut self.writer.linker);
        let Expr::Decl(method) = *file.facts.expr(site.expr) else { return };
        let method = file.root().with_id(method);
        let overridden = linker.overridden(method);
        found.role = UseRole::Override;
        if !settle(linker.found(&overridden), found) {
            let has_foreign = linker.has_foreign_base(method.parent());
            found.state = if has_foreign { State::Open(Supplier::Base) } else { State::Missing };
        }
    }
}

/// Returns whether the look-up has led anywhere.
fn settle<'a>(lookup: Lookup<'a>, found: &mut Use<'a>) -> bool {
    match lookup {
        Lookup::Found(own) => {
            let own = own.decls.iter().filter(|decl| !decl.file.is_prelude());
            found.targets.extend(own.map(|&decl| Place::of(decl)));
        }
        Lookup::Several(lookups) => {
            for &one in lookups {
                settle(one, found);
            }
        }
        Lookup::Value(Ty::Module(module)) if !module.file.is_prelude() => {
            found.targets.push(Place::of(module))
        }
        _ => {}
    }
    if !found.targets.is_empty() {
        found.state = State::Found;
    }
    lookup.is_found() && !matches!(lookup, Lookup::Value(Ty::Unknown))
}

impl<'a> Linker<'a> {
    /// What it means that a type has no member of that name. Adds the types that were asked.
    fn absence_in(
        &mut self,
        ty: Ty<'a>,
        name: &'a str,
        space: Space,
        lookup: Lookup<'a>,
        holders: &mut Vec<DeclRef<'a>>,
    ) -> State {
        let as_linked =
            if lookup.is_missing() { State::Missing } else { State::Open(Supplier::Other) };
        let (class, is_static) = match ty {
            Ty::Instance(class, _) | Ty::Generic(class) => (class, false),
            Ty::Class(&(Ty::Instance(class, _) | Ty::Generic(class))) => (class, true),
            Ty::Module(module) if !module.file.is_prelude() => {
                holders.push(module);
                return as_linked;
            }
            Ty::Package(_) => return as_linked,
            Ty::Unknown | Ty::Nothing | Ty::External { carries: true, .. } => {
                return State::Unknown;
            }
            _ => return State::Foreign,
        };
        if class.file.is_prelude() {
            return State::Foreign;
        }
        holders.push(class);
        holders.extend(self.own_bases(class));
        let is_enum = class.kind() == DeclKind::Enum && name.starts_with(char::is_uppercase)
            || self.derives_from(class, self.semantics.standard.enum_bases);
        let hook = self.semantics.standard.catch_all_member;
        let is_dynamic = !class.kind().is_class()
            || hook.is_some_and(|hook| {
                !self.member(self.file, ty, hook, Space::Callee).decls().is_empty()
            })
            || class.has(DeclFlags::OPEN)
            || members_of(class)
                .any(|member| member.has(DeclFlags::OPEN) && !member.kind().is_class());
        // Code that is generated at build time may be another part of the type.
        let only_annotates = match class.file.semantics.checks.decorators {
            Decorators::MayDeclare => class.has(DeclFlags::FROM_FIELDS),
            Decorators::MayImplement => space == Space::Value && !is_static,
            Decorators::Annotate => !class.has(DeclFlags::PARTIAL),
        };
        match () {
            () if is_enum && (is_static || class.kind() == DeclKind::Enum) && !is_dynamic => {
                State::Missing
            }
            () if is_dynamic => State::Open(Supplier::Other),
            () if lookup.is_missing() => State::Missing,
            () if self.has_foreign_base(class) => State::Open(Supplier::Base),
            () if !class.has(DeclFlags::DECORATED) => as_linked,
            () if only_annotates => State::Missing,
            () => State::Open(Supplier::Decorator),
        }
    }

    /// Its ancestors in the repository.
    pub(super) fn own_bases(
        &mut self,
        class: DeclRef<'a>,
    ) -> impl Iterator<Item = DeclRef<'a>> + use<'a> {
        self.lineage(class).iter().filter_map(|ancestor| match ancestor.ty {
            Ty::Instance(base, _) if !base.file.is_prelude() => Some(base),
            _ => None,
        })
    }

    /// Whether it may inherit what neither the repository nor a prelude lists.
    pub(super) fn has_foreign_base(&mut self, class: DeclRef<'a>) -> bool {
        self.lineage(class).iter().any(|ancestor| match ancestor.ty {
            Ty::Instance(base, _) => base.file.is_prelude() && !base.has(DeclFlags::MARKER),
            _ => true,
        })
    }
}

/// Those in its body, symbols or not.
pub(super) fn members_of(class: DeclRef<'_>) -> impl Iterator<Item = DeclRef<'_>> {
    let later = class.file.decls().skip(class.id.index() + 1);
    later.filter(move |decl| decl.is_child_of(class) && decl.kind() != DeclKind::Generic)
}
