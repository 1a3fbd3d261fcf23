//! The forms of `diff`.
//!
//! [`digest`] decides what a reader is shown of a diff. Text and Markdown only lay that out.

pub(super) mod digest;
pub mod html;
mod markdown;
pub mod mermaid;
mod sarif;
mod text;

pub use markdown::markdown;
pub use sarif::sarif;
pub(super) use text::lay_out;

/// A path as a part of an address.
fn percent_encode(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    crate::git::path_bytes(path).into_iter().map(encode).collect()
}
