//! Declares listeners, and notes the places that send an event.

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part};
use crate::facts::{DeclKind, Detail, Expr, ExprId, LISTENER, Listener, NameId, SiteRole};

impl Lowering<'_> {
    pub(super) fn listener(&mut self, found: &Match, emitter: ExprId, subject: ExprId) {
        let handler = self.named_handler(subject);
        let listener = Listener { event: self.event_name(found), emitter, handler };
        self.add_hidden(DeclKind::Listener, LISTENER, Detail::Listener(listener));
    }

    pub(super) fn emit(&mut self, found: &Match, emitter: ExprId, subject: ExprId) {
        let Some(node) = found.get(Part::Name) else { return };
        let event = match self.event_name(found) {
            Some(name) => Expr::NamedEvent { name, emitter },
            None => Expr::TypedEvent(subject),
        };
        let (name, event) = (self.intern(node), self.push(event));
        self.add_site(SiteRole::Emit, node, name, event);
    }

    fn event_name(&mut self, found: &Match) -> Option<NameId> {
        let name = found.rule.framework.template.unwrap_or(self.literal_of(found, Part::Event));
        (!name.is_empty()).then(|| self.names.intern(name))
    }
}
