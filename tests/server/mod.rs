//! The commands that keep running.

pub mod mcp;
mod ui;
mod watch;
