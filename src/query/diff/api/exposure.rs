//! Whether a public signature hands out or takes a type that users cannot name.

use rustc_hash::FxHashSet;

use super::side::Side;
use crate::base::error::Result;
use crate::facts::{DeclFlags, DeclKind};
use crate::link::DeclRef;

impl<'a> Side<'a> {
    /// `named` is all that has a public name.
    pub fn is_exposed(&self, hidden: DeclRef<'a>, named: &FxHashSet<DeclRef<'a>>) -> Result<bool> {
        let (mut open, mut seen) = (vec![hidden], FxHashSet::from_iter([hidden]));
        while let Some(used) = open.pop() {
            if !self.may_be_exposed(used) {
                continue;
            }
            let files = [used.file].into_iter().chain(self.users(used)?);
            for user in files.flat_map(|file| file.decls()).filter(|decl| decl.is_in_graph()) {
                if user.kind().is_class() || !self.named_by(user).contains(&used) {
                    continue;
                }
                let Some(holder) = self.holder(user)? else { continue };
                if named.contains(&holder) && !self.is_hidden(user)? && !self.is_hidden(holder)? {
                    return Ok(true);
                } else if holder.kind().names_a_type() && seen.insert(holder) {
                    open.push(holder);
                }
            }
        }
        Ok(false)
    }

    /// A trait is of no use to those who cannot import it, and where traits are, a signature can
    /// only show what is marked as public.
    fn may_be_exposed(&self, decl: DeclRef) -> bool {
        let is_marked = decl.has(DeclFlags::EXPORTED) && decl.kind() != DeclKind::Interface;
        !decl.has(DeclFlags::PRIVATE) && (is_marked || self.api.implementations.is_none())
    }

    /// The declaration of a module that it is, or is an open member of.
    fn holder(&self, mut decl: DeclRef<'a>) -> Result<Option<DeclRef<'a>>> {
        while !decl.parent().kind().is_module() {
            let parent = decl.parent();
            if !parent.kind().has_members() || !self.is_open_member(decl)? {
                return Ok(None);
            }
            decl = match parent.kind() {
                DeclKind::Record => parent.parent(),
                DeclKind::Impl => {
                    let blocks = self.blocks_in(parent.file);
                    return Ok(blocks.iter().find(|block| block.1 == parent).map(|block| block.0));
                }
                _ => parent,
            };
        }
        Ok(Some(decl))
    }
}
