//! The commands that stay running, and those that wire them in.

use std::path::Path;
use std::process::ExitCode;

use clap::Subcommand;

use super::output::Output;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {}

/// `folder` is that of `-C`. These commands open their repositories themselves.
pub fn execute(_folder: Option<&Path>, command: &Command, _output: &Output) -> Result<ExitCode> {
    match *command {}
}
