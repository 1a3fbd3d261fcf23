//! What a mixin or a trait asks of itself and leaves to the classes that include it.

use smallvec::SmallVec;

use super::Request;
use crate::facts::{DeclFlags, DeclKind};
use crate::link::{DeclRef, Key, Limit, Linker, Lookup, Ty};

const MAX_HOSTS: Limit = Limit::new(16, "files that declare a method which a mixin calls");

impl<'a> Linker<'a> {
    /// The hosts are sought among the classes that declare the name, and around the mixin.
    pub(super) fn member_of_hosts(
        &mut self,
        mixin: DeclRef<'a>,
        request: Request<'a>,
    ) -> Lookup<'a> {
        let is_pasted = |class: DeclRef| {
            class.kind() == DeclKind::Class && class.has(DeclFlags::MIXIN | DeclFlags::EMBEDDED)
        };
        let is_method = request.name.starts_with(char::is_lowercase) && !request.is_static;
        if !is_pasted(mixin) || !is_method || request.receiver != Ty::Generic(mixin) {
            return Lookup::Missing;
        }
        let mut classes: SmallVec<[DeclRef; 4]> = [self.reader.parent(mixin)][..].into();
        let files = self.reader.providers(Key::symbol(request.name));
        for file in self.reader.first(MAX_HOSTS, files.into_iter()) {
            for member in self.reader.named(file, request.name) {
                classes.push(self.reader.parent(member));
            }
        }
        classes.retain(|&mut class| {
            class.kind() == DeclKind::Class
                && !is_pasted(class)
                && self.semantics.modules.distance(self, request.file, class).is_some()
                && self.lineage(class).iter().any(|ancestor| {
                    matches!(ancestor.ty, Ty::Instance(base, _) if self.is_same_type(base, mixin))
                })
        });
        let hosts = self.union(classes.into_iter().map(|class| Ty::Instance(class, &[])));
        match self.member_of(hosts, Request { receiver: hosts, ..request }) {
            lookup @ Lookup::Found(_) => lookup.inferred(),
            // Where the hosts differ, it stays a guess.
            _ => Lookup::Missing,
        }
    }
}
