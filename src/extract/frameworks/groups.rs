//! What a node gets from the groups and the declarations that it is written in.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::Part;
use crate::facts::{DeclId, ExprId, Placement, join_prefix};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    /// The open nodes whose body holds `node`, outermost first.
    pub(super) fn groups(&self, node: NodeId) -> impl DoubleEndedIterator<Item = &OpenNode<'a>> {
        self.frameworks.open.iter().filter(move |open| {
            open.found.all(Part::Body).any(|body| self.tree.contains(body, node))
        })
    }

    pub(super) fn prefix_at(&self, node: NodeId) -> String {
        self.prefix_of(self.groups(node))
    }

    pub(super) fn prefix_of<'g>(&self, groups: impl IntoIterator<Item = &'g OpenNode<'a>>) -> String
    where
        'a: 'g,
    {
        groups
            .into_iter()
            .fold(String::new(), |prefix, group| join_prefix(&prefix, &self.own_path(&group.found)))
    }

    /// The router or the emitter: that of the nearest group which has one, or else its own.
    pub(super) fn object_of(&self, open: &OpenNode) -> ExprId {
        let mut inherited =
            self.groups(open.found.node).rev().map(|group| self.value_of(group, Part::Object));
        inherited.find(|object| object.is_present()).unwrap_or(self.value_of(open, Part::Object))
    }

    /// The declarations that the walk is in, innermost first.
    pub fn enclosing(&self) -> impl Iterator<Item = DeclId> {
        let parent = |id: &DeclId| (*id != DeclId::FILE).then(|| self.decls[id.index()].parent);
        std::iter::successors(Some(self.frame.decl), parent)
    }

    pub(super) fn placement(&self, router: ExprId) -> Placement {
        let symbols = self.enclosing().filter(|id| self.decls[id.index()].is_symbol()).collect();
        Placement { router, symbols }
    }
}
