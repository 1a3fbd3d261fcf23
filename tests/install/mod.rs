//! What revgraph writes into the settings of other programs.

mod agents;
#[cfg(unix)]
mod git_hooks;
