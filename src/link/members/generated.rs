//! Members that a declaration in any file generates for a type, where types are otherwise closed.
//!
//! The type may be known only by inference, so such a member is found by its name alone and then
//! checked.

use super::Request;
use crate::facts::{DeclFlags, DeclKind};
use crate::link::policy::Members;
use crate::link::reads::reader::Decls;
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

fn key(name: &str) -> Key {
    Key::extension("", "<generated>", name)
}

fn is_for_another(decl: DeclRef) -> bool {
    decl.has(DeclFlags::GENERATED) && decl.parent().kind() == DeclKind::Impl
}

pub fn provide_generated(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    if file.semantics.members == Members::Declared {
        file.decls().filter(|&decl| is_for_another(decl)).for_each(|decl| add(key(decl.name())));
    }
}

impl<'a> Linker<'a> {
    pub(super) fn generated_elsewhere(
        &mut self,
        owner: Ty<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        if self.semantics.members != Members::Declared || self.semantics.dependencies.is_empty() {
            return Lookup::Missing;
        }
        let mut decls = Decls::new();
        for file in self.reader.providers(key(request.name)) {
            for decl in self.reader.named(file, request.name) {
                if is_for_another(decl)
                    && let Ty::Instance(class, _) =
                        self.type_of(file, decl.parent().decl().annotation)
                    && self.upcast(owner, class).is_some()
                {
                    decls.push(decl);
                }
            }
        }
        if decls.is_empty() { Lookup::Missing } else { self.found_member(&decls, &[]) }
    }
}
