//! Notes the places that hand an object to a framework, which then runs it.

use super::OpenNode;
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::Part;
use crate::facts::Expr;

impl<'a> Lowering<'a> {
    pub(super) fn hand_over(&mut self, open: &OpenNode<'a>) {
        let found = &open.found;
        let members = match found.get(Part::Action) {
            Some(action) => self.literal(action),
            None => found.rule.framework.runs,
        };
        let (members, effect) = (self.names.intern(members), found.rule.framework.effect);
        let mut objects: Vec<_> =
            found.all(Part::Object).map(|node| self.texts.lowered(node)).collect();
        if objects.is_empty() {
            objects.push(self.this(Want::TYPE));
        }
        for of in objects.into_iter().filter(|object| object.is_known()) {
            self.add_channel_site(open, Expr::HandOver { of, members, effect });
        }
    }
}
