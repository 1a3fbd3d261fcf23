//! Rules most patterns out at a node by one test, where many ask how the name of a call ends.

use super::pattern::{Check, Shape, Step};
use super::{NodeId, SourceTree};

/// A set of texts, each known by its last three bytes.
#[derive(Clone, Copy)]
pub struct Endings(u128);

impl Endings {
    const ANY: Self = Self(u128::MAX);

    fn of_text(text: &str) -> Self {
        match *text.as_bytes() {
            // Lists of arguments would fill the set.
            [.., b')'] => Self(1),
            [.., first, second, third] => {
                let bytes = u32::from_le_bytes([first, second, third, 0]);
                Self(1 << (bytes.wrapping_mul(0x9e37_79b1) >> 25))
            }
            _ => Self(1),
        }
    }

    /// Those of a node's children. It is never empty.
    pub fn of_children(tree: &SourceTree, node: NodeId) -> Self {
        Self(tree.children(node).fold(1, |all, child| all | Self::of_text(tree.text(child)).0))
    }

    /// A node that fits the step has a child with one of these.
    pub(super) fn required_by<C>(root: &Step<C>) -> Self {
        match &root.shape {
            Shape::Anything => Self::ANY,
            Shape::OneOf(steps) => Self::of_any(steps.iter().map(Self::required_by)),
            Shape::Node { children, .. } => {
                let required = children.iter().filter(|step| !step.optional).map(Self::of_step);
                required.min_by_key(|endings| endings.0.count_ones()).unwrap_or(Self::ANY)
            }
        }
    }

    fn of_step<C>(step: &Step<C>) -> Self {
        let own = step.tests.iter().find_map(|test| match &test.check {
            Check::Text(_, texts) if test.fixes_end && texts.iter().all(|it| it.len() > 2) => {
                Some(Self::of_any(texts.iter().map(|text| Self::of_text(text))))
            }
            _ => None,
        });
        match (own, &step.shape) {
            (Some(own), _) => own,
            (None, Shape::OneOf(steps)) => Self::of_any(steps.iter().map(Self::of_step)),
            (None, _) => Self::ANY,
        }
    }

    fn of_any(all: impl Iterator<Item = Self>) -> Self {
        Self(all.fold(0, |union, endings| union | endings.0))
    }

    pub fn is_any(self) -> bool {
        self.0 == Self::ANY.0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
