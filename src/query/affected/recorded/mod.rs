//! Selection for the tests that have been recorded.
//!
//! A recording holds at another tree if the change between the two does not select its test, so
//! [`validity`] is a selection itself. [`placed`] finds what a recording names in a revision, and
//! [`judge`] puts that in the place of the graph's calls. [`files`] does so for what was read.
//! [`items`] turns a trace into a recording, and [`keeping`] stores those with all that still hold.

mod files;
mod items;
mod judge;
mod keeping;
mod placed;
mod validity;

use crate::facts::DeclFlags;
use crate::graph::SymbolRef;
pub(super) use files::{Sight, readers};
pub(super) use judge::Judge;
pub use keeping::{NotRecorded, RecordOptions, Recorded, RecordedShare};
pub use keeping::{collect, keep, keep_lcov, share, wanted};
pub(super) use placed::Placed;
pub use validity::Known;

/// Whether a tracer that has seen its file says if it has run.
pub(super) fn is_traced(symbol: SymbolRef) -> bool {
    symbol.kind().is_callable() && symbol.has(DeclFlags::HAS_BODY)
}
