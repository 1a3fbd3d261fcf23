//! The commands that compare revisions.

use std::process::ExitCode;

use clap::Subcommand;

use super::arguments::RangeArguments;
use super::output::Output;
use crate::error::Result;
use crate::project::Project;

#[derive(Subcommand)]
pub enum Command {
    /// Say which symbols changed and what is affected
    #[command(after_help = "Examples:\n  revgraph diff\n  revgraph diff main...HEAD")]
    Diff {
        #[command(flatten)]
        range: RangeArguments,
    },
}

pub fn execute(project: &Project, command: &Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::Diff { range } => output.answer(&project.diff(range.range())?)?,
    }
    Ok(ExitCode::SUCCESS)
}
