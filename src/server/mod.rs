//! The front ends that stay running: [`mcp`] for coding agents, and [`ui`] for the browser.
//!
//! A [`ServedProject`] keeps a repository open between questions, a [`Watcher`] says when its files
//! may have changed, and a [`TreeState`] tells whether they have. No answer depends on the watcher:
//! every question asks git what is dirty, and the watcher only gets that work done early.
//! [`serving`], [`token`] and [`private_file`] are what the two need to speak HTTP safely.

mod activity;
pub mod mcp;
mod private_file;
mod served_project;
mod serving;
#[cfg(test)]
mod testing;
mod token;
mod tree_state;
pub mod ui;
mod watcher;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use activity::Activity;
use private_file::PrivateFile;
use served_project::ServedProject;
use serving::{CancelOnDrop, accept_http, serve_until_stopped};
use token::Token;
pub(crate) use tree_state::TreeState;
pub(crate) use watcher::Watcher;

/// Where a long-running process sends its warnings.
pub(crate) type Warn = Arc<dyn Fn(&str) + Send + Sync>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
