//! Tries one pattern at one node.
//!
//! Where tree-sitter would report several matches at a node, this gives the first, and a repeated
//! step captures every child that fits, whatever stands between them.

use smallvec::SmallVec;

use super::pattern::{Check, Pattern, Shape, Step};
use super::{NodeId, SourceTree};

pub type Captures<C> = SmallVec<[(C, NodeId); 6]>;

impl<C: Copy> Pattern<C> {
    pub fn captures_at(&self, tree: &SourceTree, node: NodeId) -> Option<Captures<C>> {
        let mut captures = Captures::new();
        self.root.matches(tree, node, &mut captures).then_some(captures)
    }
}

impl<C: Copy> Step<C> {
    fn matches(&self, tree: &SourceTree, node: NodeId, captures: &mut Captures<C>) -> bool {
        if self.field.is_some_and(|field| field != tree.field(node)) {
            return false;
        }
        let before = captures.len();
        let fits = match &self.shape {
            Shape::Anything => self.passes_tests(tree, node),
            Shape::OneOf(steps) => {
                self.passes_tests(tree, node)
                    && steps.iter().any(|step| step.matches(tree, node, captures))
            }
            Shape::Node { kind, children, absent_fields } => {
                kind.map_or_else(|| tree.is_named(node), |kind| kind == tree.kind(node))
                    && self.passes_tests(tree, node)
                    && (absent_fields.is_empty()
                        || !tree
                            .children(node)
                            .any(|child| absent_fields.contains(&tree.field(child))))
                    && match_children(children, tree, tree.first_child(node), captures)
            }
        };
        if !fits {
            captures.truncate(before);
        } else if let Some((_, capture)) = self.capture {
            captures.push((capture, node));
        }
        fits
    }

    fn passes_tests(&self, tree: &SourceTree, node: NodeId) -> bool {
        self.tests.iter().all(|test| {
            let holds = match &test.check {
                Check::Text(check, arguments) => {
                    let text = tree.text(node);
                    arguments.iter().any(|argument| check(text, argument))
                }
                Check::Inside(paths) => paths.iter().any(|kinds| {
                    let mut outer = node;
                    kinds.iter().all(|&kind| {
                        outer = tree.parent(outer);
                        tree.kind(outer) == kind
                    })
                }),
            };
            holds != test.negated
        })
    }
}

fn match_children<C: Copy>(
    steps: &[Step<C>],
    tree: &SourceTree,
    first: Option<NodeId>,
    captures: &mut Captures<C>,
) -> bool {
    let Some((step, later_steps)) = steps.split_first() else {
        return true;
    };
    let from =
        |node: Option<NodeId>| std::iter::successors(node, |&child| tree.next_sibling(child));
    let after = |node: NodeId| from(tree.next_sibling(node));
    let before = captures.len();
    for child in from(first) {
        let is_in_place = || !step.last || !after(child).any(|next| tree.is_named(next));
        if step.matches(tree, child, captures) && is_in_place() {
            let repeats = after(child).take_while(|_| step.repeated);
            let end =
                repeats.filter(|&next| step.matches(tree, next, captures)).last().unwrap_or(child);
            if match_children(later_steps, tree, tree.next_sibling(end), captures) {
                return true;
            }
        }
        captures.truncate(before);
        if step.anchored && tree.is_named(child) {
            break;
        }
    }
    step.optional && match_children(later_steps, tree, first, captures)
}
