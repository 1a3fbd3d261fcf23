//! Makes a symbol of a handler that is written in place, so that its senders have one to reach.

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part, Role};
use crate::facts::{DeclFlags, DeclId, DeclKind, Expr, SiteRole};

/// A longer address is no name that a reader could use.
const MAX_NAME: usize = 80;

impl<'a> Lowering<'a> {
    /// It is called `on ADDRESS`. One that a variable is initialised with goes by that variable.
    pub(super) fn declare_endpoint(&mut self, found: &Match<'a>) -> Option<DeclId> {
        let (handler, address) = (found.get(Part::Value)?, found.get(Part::Path)?);
        let written = self.name_text(address);
        if self.rules.role_of(&self.tree, handler) != Some(Role::Define(DeclKind::Function))
            || self.decls[self.frame.owner.index()].kind == DeclKind::Variable
            || written.len() > MAX_NAME
            || written.contains(char::is_whitespace)
        {
            return None;
        }
        let name = self.names.intern(format!("on {written}"));
        let id = self.add_decl(DeclId::FILE, DeclKind::Function, name, DeclFlags::empty());
        // Neither its name nor a section around it makes it public.
        self.decls[id.index()].flags =
            DeclFlags::SYMBOL | DeclFlags::ENDPOINT | DeclFlags::HAS_BODY;
        self.locate(id, found.node, Some(address), Some(handler), &Default::default());
        self.claim_tokens(id, found.node, None, Some(handler), &[]);
        let endpoint = self.push(Expr::Decl(id));
        self.add_site(SiteRole::Reference, handler, name, endpoint);
        Some(id)
    }
}
