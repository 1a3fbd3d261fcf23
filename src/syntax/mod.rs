//! Parsing, and matching of query patterns. Nothing here knows what a pattern means.
//!
//! A [`SourceTree`] is a tree-sitter tree copied into a flat array, which is several times quicker
//! to walk. [`parse_patterns`] reads `.scm` files into [`Pattern`]s, each of which is tried at one node.
//! A [`Sieve`] says which are worth trying there.
//! tree-sitter's own query engine takes tens of milliseconds to compile a language's patterns,
//! more than a whole incremental update may; a test holds this matcher to its results.

mod decode;
mod limits;
mod matcher;
mod mending;
mod pattern;
mod sieve;
mod translation;
mod tree;

pub use decode::{decode, with_malformed_bytes};
pub use limits::use_fast_allocator;
pub use matcher::Captures;
pub use mending::Mending;
pub use pattern::{Lexicon, Pattern, parse_patterns};
pub use sieve::Sieve;
pub use translation::Translation;
pub use tree::{Grammar, NodeId, ParseFailure, Reading, Repair, SourceTree, TrialParse};
