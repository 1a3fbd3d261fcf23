//! One module for each command.

pub mod affected;
pub mod install;
pub mod mcp;
pub mod ui;
pub mod watch;
