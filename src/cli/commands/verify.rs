//! `revgraph verify`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::cli::gate;

/// Check every hash in the store, and compare a snapshot with a fresh build
#[derive(Args)]
#[command(
    after_help = "Example:\n  revgraph verify --rev main\n\nExits with 1 if the store fails. It is then removed, and the next command rebuilds it."
)]
pub struct Arguments {
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let answer = context.project()?.verify(arguments.at.rev())?;
    gate::verdict(context.output.answer(&answer), &[], !answer.body.ok)
}
