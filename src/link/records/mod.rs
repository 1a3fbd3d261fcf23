//! One file's edges, as they are stored.
//!
//! [`Links`] holds a [`Link`] for each site and target, between [`End`]s. It also holds what only
//! the linker can tell of the file's symbols: the full names of routes, sets of methods,
//! what they send and serve on [`Channels`], and the [`Marks`] of what else they do.

mod channels;
mod columns;
mod kinds;
mod marks;
mod routes;

use serde::{Deserialize, Serialize};

use crate::facts::{NameId, Names, Usage};
pub use channels::{Channels, Sent, Served};
pub use kinds::{Confidence, EdgeKind, Outcome};
pub use marks::{Mark, MarkKind, Marks};
pub use routes::LinkedRoutes;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Links {
    pub names: Names,
    pub ends: Vec<End>,
    /// In the order of the source.
    #[serde(with = "columns")]
    pub edges: Vec<Link>,
    pub method_sets: Vec<MethodSet>,
    pub routes: LinkedRoutes,
    pub channels: Channels,
    pub marks: Marks,
}

impl Links {
    /// The other files that they lead to, with repeats.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().map(|end| self.names.get(end.path)).filter(|path| !path.is_empty())
    }
}

/// A symbol by its path and key, which stay the same when it moves down a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct End {
    /// Empty for the file that the links belong to.
    pub path: NameId,
    pub key: NameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub kind: EdgeKind,
    pub outcome: Outcome,
    /// Indexes into the ends. `to` counts only if the outcome is resolved.
    pub from: u32,
    pub to: u32,
    pub line: u32,
    pub column: u32,
    /// The name as it is written.
    pub name: NameId,
    /// The site is in no function's body, so it runs when its file is loaded.
    pub is_eager: bool,
    pub usage: Usage,
}

/// The methods of one type, in a language whose types implement interfaces without saying so.
/// Queries join these, because storing the pairs would make each new method wake every interface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MethodSet {
    pub owner: u32,
    pub is_interface: bool,
    /// Name, hash of the signature, and the end that declares it unless that is external.
    pub methods: Vec<(NameId, u64, Option<u32>)>,
}
