//! Every integration test, in one binary so that linking stays quick. A module has the name of the
//! command or of the part of `src/` that it tests, so `cargo test diff::` runs those of `diff`.

#[cfg(unix)]
mod action;
mod affected;
mod boundaries;
mod cases;
mod cli;
mod cypher;
mod diff;
mod explain;
mod explore;
mod export;
#[cfg(unix)]
mod file_forms;
mod flows;
mod git;
mod history;
mod hostile;
mod incremental;
mod install;
mod library;
mod lookup;
mod map;
mod merge_check;
#[cfg(unix)]
mod recordings;
mod requests;
mod search;
mod server;
mod settings;
#[cfg(unix)]
mod store;
mod support;
