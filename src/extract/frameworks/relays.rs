//! Marks the sends that may go through a wrapper, and the functions that are such wrappers.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::Part;
use crate::facts::{DeclId, DeclKind, Detail, Expr, ExprId, HTTP_CHANNEL};

/// How the parameter is called in which a wrapper takes an address, or the settings that hold one.
const ADDRESS_WORDS: &[&str] = &[
    "url", "uri", "href", "path", "endpoint", "route", "resource", "input", "config", "options",
    "command", "cmd", "channel",
];
/// A wrapper is known by its first few sends.
const MAX_SENDS: usize = 4;

impl<'a> Lowering<'a> {
    /// Returns the send as it is, unless its rule has a `@callee`.
    pub(super) fn relayed(&mut self, open: &OpenNode<'a>, send: ExprId) -> ExprId {
        let (found, properties) = (&open.found, &open.found.rule.framework);
        if found.get(Part::Callee).is_none() {
            return send;
        }
        let has_base = properties.channel == HTTP_CHANNEL && !properties.from.is_empty();
        let base = match found.get(Part::Object).filter(|_| has_base) {
            Some(client) => self.text_expr(self.spelled(client)),
            None => ExprId::ABSENT,
        };
        let callee = self.value_of(open, Part::Callee).or(ExprId::UNKNOWN);
        let relayed = self.push(Expr::Relayed { of: send, callee, base });
        let wrapper = self.enclosing().find(|&id| self.takes_address(id));
        if let Some(wrapper) = wrapper
            && let Detail::Relay(sends) =
                self.details.entry(wrapper).or_insert(Detail::Relay(Vec::new()))
            && sends.len() < MAX_SENDS
        {
            sends.push(relayed);
        }
        relayed
    }

    fn takes_address(&self, id: DeclId) -> bool {
        let decl = &self.decls[id.index()];
        decl.kind == DeclKind::Function
            && decl.parameters.iter().take(2).any(|parameter| {
                let name = self.names.get(parameter.name).to_ascii_lowercase();
                ADDRESS_WORDS.iter().any(|word| name.contains(word))
            })
    }
}
