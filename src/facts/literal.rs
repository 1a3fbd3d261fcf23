//! The keys of a literal that is written where some type is expected. They make no edges.

use serde::{Deserialize, Serialize};

use super::{DeclId, ExprId, NameId};

/// An object that is passed or declared, a struct, or the attributes of a component.
#[derive(Debug, Serialize, Deserialize)]
pub struct Literal {
    /// The symbol whose code this is.
    pub owner: DeclId,
    /// It is in no function's body.
    pub is_eager: bool,
    pub line: u32,
    pub column: u32,
    pub expected: ExprId,
    pub keys: Vec<LiteralKey>,
    /// A spread or a computed key may give any other.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LiteralKey {
    pub name: NameId,
    /// Counted from the line of the literal.
    pub lines_below: u32,
    /// Zero for a key that is implied, as the children of an element are.
    pub column: u32,
}
