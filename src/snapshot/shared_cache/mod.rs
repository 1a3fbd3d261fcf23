//! Shares snapshots through a folder or a bucket.

mod listing;
pub mod pack;
mod pull;
mod push;

pub use listing::Transfer;
