//! `diff`: what differs between two graphs, and what depends on it.
//!
//! Only the files whose entries differ are looked at. That takes in a file whose text is the same
//! but whose links are not, because a project file or a new namesake has retargeted it.

pub(super) mod changes;
mod impact;

use serde::Serialize;

use super::inventory::{Problem, problem};
use super::{Answer, Graph, Symbol};
use crate::error::Result;
use crate::link::EdgeKind;
use changes::Comparison;

pub mod answers {
    pub use super::{Change, ChangeKind, Diff, Impacted};
}

/// What a range of commits does to the graph.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// In the order of their files and lines.
    pub changes: Vec<Change>,
    /// What did not change but depends on something that did, nearest first.
    pub impacted: Vec<Impacted>,
    /// Changed files that could not be analysed.
    pub unanalysed: Vec<Problem>,
}

/// One symbol that differs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// All the ways in which it differs.
    pub kinds: Vec<ChangeKind>,
    /// The old symbol if it was removed, or else the new one.
    pub symbol: Symbol,
    /// The old symbol, unless it was added or removed.
    pub before: Option<Symbol>,
}

/// A way in which a symbol differs. Comments, layout and the order of declarations are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is new.
    Added,
    /// It is gone.
    Removed,
    /// Something outside its body differs. For a file, that is its imports.
    Signature,
    /// Its body or its initialiser differs. For a file, that is its top-level code.
    Body,
}

/// A symbol that depends on a change.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Impacted {
    /// The dependent symbol.
    pub symbol: Symbol,
    /// The number of steps from the nearest change.
    pub depth: usize,
    /// The id of the previous step.
    pub via: String,
    /// The kind of the edge from this symbol to that step.
    pub kind: EdgeKind,
    /// The line of that edge.
    pub line: u32,
}

pub fn diff(old: &Graph, new: &Graph) -> Result<Answer<Diff>> {
    let comparison = Comparison::new(old, new)?;
    let impacted = impact::impacted(new, &comparison)?;
    let describe = |change: &changes::SymbolChange| Change {
        kinds: change.kinds.clone(),
        symbol: change.symbol().into(),
        before: change.old.filter(|_| change.new.is_some()).map(Symbol::from),
    };
    let unanalysed = comparison.unanalysed.iter().filter_map(problem).collect();
    Ok(Answer::comparing(
        old,
        new,
        Diff { changes: comparison.changes.iter().map(describe).collect(), impacted, unanalysed },
    ))
}
