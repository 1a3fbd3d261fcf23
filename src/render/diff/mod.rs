//! The forms of `diff`.
//!
//! [`digest`] decides what a reader is shown of a diff, with its [`findings`] and [`files`]. Text and Markdown only lay that out.

pub(super) mod digest;
mod files;
pub(super) mod findings;
pub mod html;
mod markdown;
pub mod mermaid;
mod sarif;
mod text;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

pub use markdown::markdown;
pub use sarif::sarif;
pub(super) use text::lay_out;

/// A path as a part of an address.
fn percent_encode(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    percent_encoding::percent_encode(&crate::git::path_bytes(path), RESERVED).to_string()
}
