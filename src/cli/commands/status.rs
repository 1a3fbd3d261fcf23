//! `revgraph status`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;

/// Say what the graph holds and what it leaves out
#[derive(Args)]
#[command(after_help = "Example:\n  revgraph status")]
pub struct Arguments {
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    context.answer(&context.snapshot(&arguments.at)?.status()?)
}
