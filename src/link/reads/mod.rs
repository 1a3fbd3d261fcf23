//! How one file reaches the others: by keys, through a reader that records each look-up.

pub mod interface;
pub mod key;
pub mod reader;
pub mod source_file;
