//! What a blob shows of tests besides its symbols, so that a search for tests needs only outlines.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clue {
    pub kind: ClueKind,
    pub line: u32,
    pub column: u32,
    /// Empty unless the kind says what it is.
    pub text: Box<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ClueKind {
    /// The file was skipped, so nothing is known of it.
    Unread,
    /// Declares tests, which need be no symbols. The text names their suite, if that is known.
    Tests,
    /// Code that runs around the tests of other files.
    SharedSetup,
    /// Its tests may have other names than they show, or need one another.
    RunsWhole,
    /// It runs tests that it finds by a search.
    Searches,
    /// A condition may keep its tests from running.
    Conditional,
    /// An example says what it prints. There is one for each.
    Output,
    /// A comment that a runner or a compiler obeys.
    Directive,
    /// It imports or names that package, which may be a runner's.
    Runner,
    /// It declares or imports something under the name of one of the runners' global functions.
    OwnTestFunction,
    /// The name of a base of the type whose own name stands at that place.
    Base,
}
