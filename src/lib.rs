//! A code graph that lives in git.

#![allow(dead_code, unused_imports)]

mod error;
mod git;
mod store;

pub use error::{Error, ErrorKind, Result};
