//! Shares snapshots through a folder or a bucket.
//!
//! [`pack`] has the forms of the files, and [`listing`] says where they lie and finds the nearest
//! snapshot. [`push`] sends what the store adds to that one, and [`pull`] brings it.

mod listing;
pub mod pack;
mod pull;
mod push;

pub use listing::Transfer;
