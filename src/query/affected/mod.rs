//! `affected`: the tests that a change can break.

pub mod answers {}
