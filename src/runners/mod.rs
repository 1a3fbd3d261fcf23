//! Running tests as their project does. Nothing here knows the graph.
//!
//! A [`Suite`] is one way in which a project starts a [`Runner`], often read from its [`scripts`].
//! A [`TestFile`] names the suites that take it. A [`Batch`] of such files becomes command lines,
//! and a [`TestCommand`] runs one and judges from the runner's report whether it found its tests.
//! A [`Placer`] tells which file each [`TestResult`] of a JUnit report belongs to.
//! [`recording`] runs the same commands under a tracer.

mod cargo;
mod commands;
mod execution;
mod junit;
mod placing;
pub mod recording;
mod results;
mod runner;
pub mod scripts;
mod selectors;
mod suite;
mod test_file;

pub use cargo::CargoChoice;
pub use commands::Batch;
pub use execution::TestCommand;
pub use junit::{TestResult, read_report};
pub use placing::{KnownFile, Part, Place, Placer};
pub use runner::Runner;
pub use selectors::{Pick, from_folder};
pub use suite::{Line, Suite, line};
pub use test_file::{Case, EXAMPLES_CASE, Target, TestFile};
