//! What every layer may use. It imports none of them.

pub mod error;
pub mod paths;
pub mod role;
pub mod threads;
pub mod words;
