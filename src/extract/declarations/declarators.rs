//! What the syntax around a name adds to its written type, as in `const Item *name`.

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Options, Part, Table};
use crate::facts::{Expr, ExprId};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    fn declarator(&self, node: NodeId) -> Option<Match<'a>> {
        let found = self.rules.find(Table::Bindings, &self.tree, node);
        found.filter(|found| found.has(Options::DECLARATOR))
    }

    /// The name in `*name` or `name[]`.
    pub fn inside_declarator(&self, mut pattern: NodeId) -> NodeId {
        while let Some(inner) = self.declarator(pattern).and_then(|it| it.get(Part::Pattern)) {
            pattern = inner;
        }
        pattern
    }

    /// The type `written` at `node`, in the wrappers that the rules of the declarator name.
    pub fn declared(
        &mut self,
        mut written: ExprId,
        node: Option<NodeId>,
        mut declarator: Option<NodeId>,
    ) -> ExprId {
        let Some(word) = self.conventions.read_only.filter(|_| written.is_known()) else {
            return written;
        };
        while let Some(found) = declarator.and_then(|it| self.declarator(it)) {
            if !found.rule.name.is_empty() {
                written = self.builtin(found.rule.name, [written].into());
            }
            // What stands inside the parentheses of a function is not its result.
            declarator = found.get(Part::Pattern).filter(|_| found.get(Part::Ignored).is_none());
        }
        let beside = node.into_iter().flat_map(|node| {
            let inner = self.tree.first_child(node);
            [self.tree.previous_sibling(node), self.tree.next_sibling(node), inner]
        });
        let is_read_only = beside.flatten().any(|it| self.tree.text(it) == word);
        if is_read_only { self.push(Expr::ReadOnly(written)) } else { written }
    }

    /// The child of a definition that holds its name.
    pub fn declarator_of(&self, found: &Match) -> Option<NodeId> {
        let name = found.get(Part::Name).filter(|_| self.conventions.read_only.is_some())?;
        self.tree.children(found.node).find(|&child| self.tree.contains(child, name))
    }
}
