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
//! # Several questions about the same files
//!
//! A [`Snapshot`] is a revision, the index or the working tree as it was when you took it. A later
//! edit or commit does not change its answers. A [`Comparison`] is the same for the two sides of a
//! change.
//!
//! ```no_run
//! use revgraph::{At, Project, Range};
//!
//! let project = Project::open(".")?;
//! let snapshot = project.snapshot(At::WorkingTree)?;
//! for caller in &snapshot.callers("Cart.total", 1)?.body.results {
//!     println!("{:?}", snapshot.show(&caller.symbol.id)?.body);
//! }
//!
//! let branch = project.compare(Range::Revisions("main...HEAD"))?;
//! let changes = branch.diff()?.body.changes;
//! let tests = branch.affected(&Default::default())?.body.tests;
//! println!("{} changes reach {} test files", changes.len(), tests.len());
//! # Ok::<(), revgraph::Error>(())
//! ```
//!
//! # Progress and cancellation
//!
//! The first question about a large repository takes a while. `with_progress` and
//! `with_cancellation` give a cheap clone of a project, a snapshot or a comparison, for one
//! question or for many.
//!
//! ```no_run
//! use std::sync::Arc;
//! use std::time::Duration;
//!
//! use revgraph::{At, Cancellation, ErrorKind, Progress, Project, Stage};
//!
//! struct Dots;
//!
//! impl Progress for Dots {
//!     fn begin(&self, stage: Stage, total: usize) {
//!         eprint!("\n{stage} {total} ");
//!     }
//!
//!     fn advance(&self) {
//!         eprint!(".");
//!     }
//! }
//!
//! let project = Project::open(".")?.with_progress(Arc::new(Dots));
//! let snapshot = project.snapshot(At::Revision("main"))?;
//!
//! let cancellation = Cancellation::new();
//! let impatient = snapshot.with_cancellation(&cancellation);
//! std::thread::spawn(move || {
//!     std::thread::sleep(Duration::from_secs(5));
//!     cancellation.cancel();
//! });
//! match impatient.map(None) {
//!     Err(error) if error.kind() == ErrorKind::Cancelled => println!("that took too long"),
//!     answer => println!("{:?}", answer?.body),
//! }
//! # Ok::<(), revgraph::Error>(())
//! ```
//!
//! # The source
//!
//! The data flows through the modules in one direction: `git`, `syntax`, `extract`, `link`,
//! `snapshot`, `graph`, `query`, `render`, `cli`. `docs/architecture.md` is the map.

#![deny(unsafe_code)]
#![warn(missing_docs)]
// The extractor and the linker keep the mechanisms of the languages that a build leaves out.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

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
pub use project::{At, Cancellation, Comparison, Progress, Project, Range, Snapshot, Stage};
pub use query::{Answer, Symbol};

/// The bodies of [`Answer`]s. Each serialises to what its command prints with `--json`.
pub mod answers {
    pub use crate::query::answers::*;
}
