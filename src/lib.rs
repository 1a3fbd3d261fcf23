//! A code graph that lives in git.
//!
//! A [`Project`] answers questions about any revision of a repository, building what it lacks from
//! git objects as it goes:
//!
//! ```no_run
//! let project = revgraph::Project::open(".")?;
//! let answer = project.callers("Cart.total", Some("v1.2.0"), 1)?;
//! for row in &answer.body.results {
//!     println!("{}:{} {}", row.path, row.line, row.symbol.qualified_name);
//! }
//! # Ok::<(), revgraph::Error>(())
//! ```
//!
//! The data flows through the modules in one direction: `git`, `syntax`, `extract`, `link`,
//! `snapshot`, `query`, `render`, `cli`. `docs/architecture.md` is the map.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod base;
#[doc(hidden)]
pub mod cli;
mod extract;
mod facts;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod git;
mod graph;
mod install;
mod lang;
mod link;
mod project;
mod query;
mod remote;
mod render;
mod runners;
mod server;
mod snapshot;
mod store;
mod syntax;
mod text;

pub use crate::base::error::{Error, ErrorKind, Result};
pub use facts::SymbolKind;
pub use link::{Confidence, EdgeKind};
pub use project::{Project, Range};
pub use query::{Answer, Symbol};

/// The bodies of [`Answer`]s. Each serialises to what its command prints with `--json`.
pub mod answers {
    pub use crate::query::answers::*;
}
