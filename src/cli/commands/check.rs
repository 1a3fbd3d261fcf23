//! `revgraph check`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::cli::gate;

/// List the edges that break a `[[rule]]` of .revgraph.toml
#[derive(Args)]
#[command(
    after_help = "Example:\n  revgraph check --rev main\n\nExits with 1 if there are any. `revgraph diff --fail-on rules` fails only on new ones."
)]
pub struct Arguments {
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let answer = context.snapshot(&arguments.at)?.check()?;
    let check = &answer.body;
    gate::verdict(context.output.answer(&answer), &check.unanalysed, !check.violations.is_empty())
}
