//! What is known of the values that come from a dependency.
//!
//! One that has a path, or that does not [carry](Ty::External), is known to be foreign. One that
//! carries and has no path may be anything, so a use of its member is a guess.

use super::Bindings;
use super::generics::{BindingList, bound};
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::policy::{ForeignValues, intrinsic};
use crate::link::{DeclRef, Linker, Lookup, Ty};

impl<'a> Linker<'a> {
    /// Whether what is at `path` may hand out something of the repository that it was not given.
    pub(in crate::link) fn is_untyped(&self, path: &str) -> bool {
        match self.semantics.types.foreign_values {
            ForeignValues::Typed => false,
            ForeignValues::Untyped { is_standard } => !path.is_empty() && !is_standard(path),
        }
    }

    /// What the prelude of a dependency declares for a member of one of its modules.
    pub fn dependency_member(&mut self, module: &str, name: &str, space: Space) -> Lookup<'a> {
        let dependencies = self.semantics.dependencies.iter();
        for dependency in dependencies.filter(|dependency| dependency.has_module(module)) {
            let mut decls = self.reader.children_named(dependency.prelude.root(), name);
            // What it imports for its own use would lead back here.
            decls.retain(|decl| decl.kind() != DeclKind::Alias);
            if !decls.is_empty() {
                return self.follow(&decls, space);
            }
        }
        Lookup::Missing
    }

    /// The value of a variable in the body of a class, with [`intrinsic::HOLDER`] bound to that class.
    pub(super) fn held_by_class(&mut self, variable: DeclRef<'a>, value: Ty<'a>) -> Ty<'a> {
        if self.semantics.dependencies.is_empty()
            || variable.has(DeclFlags::ASSIGNED)
            || !variable.parent().kind().is_class()
        {
            return value;
        }
        self.each(value, |this, value| {
            let Ty::Instance(class, own) = value else { return value };
            // A written type of the dependency's own would have said whose it is.
            let is_written = class.file.is_prelude() && variable.decl().annotation.is_present();
            let Some(generic) = this.open_holder(class, own).filter(|_| !is_written) else {
                return value;
            };
            let holder = Ty::Generic(this.reader.parent(variable));
            let fits = this.bounds(generic).iter().all(|&bound| match bound {
                Ty::Instance(base, _) => this.upcast(holder, base).is_some(),
                _ => false,
            });
            let mut bindings = BindingList::from_slice(own);
            bindings.retain(|binding| binding.0 != generic);
            bindings.push((generic, holder));
            if fits { Ty::Instance(class, this.slice(&bindings)) } else { value }
        })
    }

    fn open_holder(&mut self, class: DeclRef<'a>, own: Bindings<'a>) -> Option<DeclRef<'a>> {
        let inherited = self.lineage(class).iter().flat_map(|ancestor| match ancestor.ty {
            Ty::Instance(_, bindings) => bindings,
            _ => &[],
        });
        let &(generic, value) = own.iter().chain(inherited).find(|binding| is_holder(binding.0))?;
        (bound(own, generic).unwrap_or(value) == Ty::Generic(generic)).then_some(generic)
    }
}

pub fn is_holder(generic: DeclRef) -> bool {
    generic.file.is_prelude() && generic.name() == intrinsic::HOLDER
}
