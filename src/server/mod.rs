//! What a process needs to stay running beside a working tree.
//!
//! A [`Desk`] keeps a repository open between questions, and a [`Watcher`] says when its files may
//! have changed. No answer depends on the watcher: every question asks git what is dirty, and the
//! watcher only gets that work done early.

pub mod mcp;
mod served_project;
mod serving;
#[cfg(test)]
mod testing;
mod token;
mod tree_state;
pub mod ui;
mod watcher;

use std::sync::Arc;

pub(crate) use served_project::{Activity, CancelOnDrop, Cancellation, Desk};
pub(crate) use serving::{accept_http, serve_until_stopped};
pub(crate) use token::{PrivateFile, Token};
pub(crate) use tree_state::Sighting;
pub(crate) use watcher::Watcher;

/// Where a long-running process sends its warnings.
pub(crate) type Warn = Arc<dyn Fn(&str) + Send + Sync>;
