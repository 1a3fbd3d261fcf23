//! Notes the keys of the literals that a rule marks with `props`.

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Options, Part, Table};
use crate::facts::{ExprId, Literal, LiteralKey};
use crate::syntax::NodeId;

/// A larger literal is a table of data.
const MAX_KEYS: usize = 96;
/// How an entry starts that gives keys which it does not spell.
const OPENINGS: [char; 5] = ['.', '{', '[', '#', '`'];

impl<'a> Lowering<'a> {
    /// The entries are the children of `list` that the rule has not captured.
    pub fn note_literal(&mut self, found: &Match<'a>, list: NodeId, expected: ExprId) {
        if !found.has(Options::PROPS) || !expected.is_known() {
            return;
        }
        let is_entry = |node: &NodeId| {
            !self.tree.is_comment(*node) && found.captures.iter().all(|capture| capture.1 != *node)
        };
        let entries = self.tree.named_children(list).filter(is_entry).take(MAX_KEYS + 1);
        let entries: Vec<_> = entries.collect();
        if entries.len() > MAX_KEYS {
            return;
        }
        let (line, column) = self.tree.position(self.tree.range(found.node).start);
        let (mut keys, mut is_open) = (Vec::new(), false);
        for entry in entries {
            let named = self.rules.find(Table::Code, &self.tree, entry);
            let named = named.and_then(|found| found.get(Part::Name));
            let key = named.or_else(|| self.tree.named_children(entry).next()).unwrap_or(entry);
            if [entry, key].iter().any(|&node| self.tree.text(node).starts_with(OPENINGS)) {
                is_open = true;
                continue;
            }
            if found.rule.ignored.contains(&self.name_text(key)) {
                continue;
            }
            let (own_line, column) = self.tree.position(self.tree.range(key).start);
            let lines_below = own_line.saturating_sub(line);
            keys.push(LiteralKey { name: self.intern(key), lines_below, column });
        }
        for name in found.rule.implicit.split_whitespace() {
            keys.push(LiteralKey { name: self.names.intern(name), lines_below: 0, column: 0 });
        }
        let (owner, is_eager) = (self.frame.owner, !self.frame.in_body);
        self.literals.push(Literal { owner, is_eager, line, column, expected, keys, is_open });
    }
}
