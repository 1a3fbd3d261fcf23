//! The command that chooses tests.

use std::process::ExitCode;

use clap::Subcommand;

use super::output::Output;
use crate::error::Result;
use crate::project::Project;

#[derive(Subcommand)]
pub enum Command {}

pub fn execute(_project: &Project, command: &Command, _output: &Output) -> Result<ExitCode> {
    match *command {}
}
