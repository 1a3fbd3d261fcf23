//! Whether a site may use what it names.

use super::{Certainty, Flaw, FlawKind, Place};
use crate::facts::{DeclFlags, DeclId, DeclKind, Space};
use crate::link::policy::{Members, Privacy};
use crate::link::{DeclRef, Key, Linker, Lookup, Ty};

impl<'a> Linker<'a> {
    /// `is_own` says that the site names no receiver other than its own instance.
    pub(super) fn hidden(
        &mut self,
        scope: DeclRef<'a>,
        lookup: Lookup<'a>,
        (receiver, name): (Ty<'a>, &'a str),
        is_own: bool,
    ) -> Option<Flaw<'a>> {
        let mut decls = match (receiver, lookup) {
            // What counts is the entry of the module, which may pass on more than it shows.
            (Ty::Module(module), _) => self.reader.children_named(module, name),
            (_, Lookup::Found(found)) if is_own => {
                found.decls.iter().copied().filter(|it| it.parent().kind().has_members()).collect()
            }
            (_, Lookup::Found(found)) => found.decls.into(),
            // Where a private member is not found at all.
            (Ty::Instance(class, _) | Ty::Class(&Ty::Instance(class, _)), _)
                if !lookup.is_found() =>
            {
                let mut namesakes = self.reader.children_named(class, name);
                namesakes.retain(|decl| decl.has(DeclFlags::PRIVATE));
                namesakes
            }
            _ => return None,
        };
        // A generated getter may have the name of its private field.
        if decls.iter().any(|decl| !decl.decl().is_tracked() || decl.has(DeclFlags::GENERATED)) {
            return None;
        }
        decls.retain(|decl| !decl.file.is_prelude());
        let first = *decls.first()?;
        let checks = &self.semantics.checks;
        decls.iter().all(|&decl| !self.reaches(scope, decl, is_own)).then(|| Flaw {
            kind: FlawKind::Hidden,
            // Any file of a project may name its friends.
            certainty: Certainty::Certain
                .unless(!(checks.hold_in)(&self.file.path) || first.has(DeclFlags::INTERNAL)),
            cause: Place::of(first),
            subject: "",
        })
    }

    /// A method that is out of reach is passed over for one of a trait.
    pub(super) fn has_trait_method(
        &mut self,
        receiver: Ty<'a>,
        name: &'a str,
        space: Space,
    ) -> bool {
        let is_own = |ty: &Ty| matches!(ty, Ty::Instance(..) | Ty::Generic(_) | Ty::Class(_));
        if self.semantics.members != Members::Traits || space != Space::Callee || !is_own(&receiver)
        {
            return false;
        }
        let namesakes = self.reader.providers(Key::symbol(name));
        let is_of_trait =
            |it: DeclRef| it.key().implements_trait() || it.parent().kind() == DeclKind::Interface;
        namesakes.into_iter().any(|file| file.named(name).any(is_of_trait))
    }

    fn reaches(&mut self, scope: DeclRef<'a>, decl: DeclRef<'a>, is_own: bool) -> bool {
        if let Some(answer) = decl.file.semantics.modules.reaches(&mut self.reader, scope, decl) {
            return answer;
        }
        let (privacy, holder) = (decl.file.semantics.checks.privacy, decl.parent());
        if privacy == Privacy::Unchecked || !holder.kind().has_members() {
            return true;
        }
        let is_unmarked = !decl.has(DeclFlags::EXPORTED | DeclFlags::INTERNAL | DeclFlags::PARTIAL)
            && matches!(holder.kind(), DeclKind::Class | DeclKind::Struct);
        // Parts of a type, and a class and its companion, share its name.
        let is_inside = types_around(scope)
            .any(|own| types_around(holder).any(|other| own.name() == other.name()));
        if decl.has(DeclFlags::PRIVATE) || (privacy == Privacy::TypeByDefault && is_unmarked) {
            return match privacy {
                Privacy::Receiver => is_own || decl.has(DeclFlags::STATIC),
                Privacy::File => is_inside || std::ptr::eq(scope.file, decl.file),
                _ => is_inside || (is_own && holder.has(DeclFlags::EMBEDDED | DeclFlags::PARTIAL)),
            };
        }
        let is_protected = decl.has(DeclFlags::PROTECTED) && !decl.has(DeclFlags::INTERNAL);
        !is_protected
            || is_own
            || is_inside
            || types_around(scope).any(|own| self.own_bases(own).any(|base| base == holder))
    }
}

fn types_around(scope: DeclRef<'_>) -> impl Iterator<Item = DeclRef<'_>> {
    let around = std::iter::successors(Some(scope), |it| Some(it.parent()));
    around.take_while(|it| it.id != DeclId::FILE).filter(|it| it.kind().has_members())
}
