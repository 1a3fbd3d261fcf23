//! The caps that keep a link short on any input.

/// A look-up that meets one says so through [`super::Reader::cut_short`], so that `explain` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub most: usize,
    /// What is counted, in the plural.
    pub of: &'static str,
}

impl Limit {
    pub const fn new(most: usize, of: &'static str) -> Self {
        Self { most, of }
    }
}
