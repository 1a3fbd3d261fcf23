//! Tries one pattern at one node.
//!
//! Where tree-sitter would report several matches at a node, this gives the first, and a repeated
//! step captures every child that fits, whatever stands between them.

use smallvec::SmallVec;

use super::pattern::{Check, Pattern, Relation, Shape, Step};
use super::tree::Siblings;
use super::{NodeId, SourceTree};

pub type Captures<C> = SmallVec<[(C, NodeId); 6]>;

impl<C: Copy> Pattern<C> {
    /// Adds to `captures` only if it matches.
    #[inline]
    pub fn matches(&self, tree: &SourceTree, node: NodeId, captures: &mut Captures<C>) -> bool {
        self.root.matches(tree, node, captures)
    }
}

impl<C: Copy> Step<C> {
    /// Most nodes fail at their field or their kind, which is not worth a call.
    #[inline(always)]
    fn matches(&self, tree: &SourceTree, node: NodeId, captures: &mut Captures<C>) -> bool {
        self.field.is_none_or(|field| field == tree.field(node))
            && self.admits(tree.kind(node))
            && self.matches_in_full(tree, node, captures)
    }

    fn matches_in_full(&self, tree: &SourceTree, node: NodeId, captures: &mut Captures<C>) -> bool {
        let passes_tests = || self.tests.is_empty() || self.passes_tests(tree, node);
        let fits = match &self.shape {
            Shape::Anything => passes_tests(),
            Shape::OneOf(steps) => {
                passes_tests() && steps.iter().any(|step| step.matches(tree, node, captures))
            }
            Shape::Node { kind, children, absent_fields } => {
                kind.map_or_else(|| tree.is_named(node), |kind| kind == tree.kind(node))
                    && passes_tests()
                    && (absent_fields.is_empty()
                        || !tree
                            .children(node)
                            .any(|child| absent_fields.contains(&tree.field(child))))
                    && (children.is_empty()
                        || match_children(children, tree, tree.children(node), captures))
            }
        };
        if fits && let Some((_, capture)) = self.capture {
            captures.push((capture, node));
        }
        fits
    }

    #[inline(never)]
    fn passes_tests(&self, tree: &SourceTree, node: NodeId) -> bool {
        self.tests.iter().all(|test| {
            let holds = match &test.check {
                Check::Text(relation, arguments) => relation.holds(tree.text(node), arguments),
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

impl Relation {
    fn holds(self, text: &str, arguments: &[&str]) -> bool {
        match self {
            Self::Equals => arguments.contains(&text),
            Self::EqualsInAnyCase => arguments.iter().any(|one| one.eq_ignore_ascii_case(text)),
            Self::StartsWith => arguments.iter().any(|start| text.starts_with(start)),
            Self::EndsWith => arguments.iter().any(|end| text.ends_with(end)),
            Self::Contains => arguments.iter().any(|part| text.contains(part)),
            Self::LastName => {
                let separator = text.bytes().rposition(|byte| matches!(byte, b'.' | b':' | b'\\'));
                arguments.contains(&&text[separator.map_or(0, |index| index + 1)..])
            }
            Self::Capitalised => text.starts_with(char::is_uppercase),
        }
    }
}

/// Leaves `captures` as they were if the steps do not match.
fn match_children<C: Copy>(
    mut steps: &[Step<C>],
    tree: &SourceTree,
    children: Siblings,
    captures: &mut Captures<C>,
) -> bool {
    let before = captures.len();
    while let Some((step, later_steps)) = steps.split_first() {
        let mut rest = children.clone();
        while let Some(child) = rest.next() {
            if step.matches(tree, child, captures) {
                if !step.last || !rest.clone().any(|next| tree.is_named(next)) {
                    let later = match step.repeated {
                        true => after_repeats(step, tree, rest.clone(), captures),
                        false => rest.clone(),
                    };
                    if later_steps.is_empty() || match_children(later_steps, tree, later, captures)
                    {
                        return true;
                    }
                }
                captures.truncate(before);
            }
            if step.anchored && tree.is_named(child) {
                break;
            }
        }
        if !step.optional {
            return false;
        }
        steps = later_steps;
    }
    true
}

/// Captures every sibling that fits the step, and returns those after the last.
fn after_repeats<'t, C: Copy>(
    step: &Step<C>,
    tree: &SourceTree,
    mut siblings: Siblings<'t>,
    captures: &mut Captures<C>,
) -> Siblings<'t> {
    let mut after = siblings.clone();
    while let Some(sibling) = siblings.next() {
        if step.matches(tree, sibling, captures) {
            after = siblings.clone();
        }
    }
    after
}
