//! Puts revgraph into other programs' settings, and takes it out again.
//!
//! [`agents`] adds the MCP server to coding agents' settings and instructions, for `install` and
//! `uninstall`. [`git_hooks`] has git start an index after each commit, for `hooks`. Both leave
//! what the user has written as it is.

pub mod agents;
pub mod git_hooks;
