//! Puts revgraph into other programs' settings, and takes it out again.

pub mod agents;
pub mod git_hooks;
