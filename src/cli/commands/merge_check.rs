//! `revgraph merge-check`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::context::Context;
use crate::cli::gate;

/// Merge two commits in memory and find what only the result breaks
#[derive(Args)]
#[command(
    after_help = "Example:\n  revgraph merge-check origin/main HEAD\n\nExits with 1 if a reference breaks or the text conflicts."
)]
pub struct Arguments {
    /// A branch, a tag or a commit
    #[arg(value_name = "A")]
    ours: String,
    /// The one to merge with it
    #[arg(value_name = "B")]
    theirs: String,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let answer = context.project()?.merge_check(&arguments.ours, &arguments.theirs)?;
    let check = &answer.body;
    let has_tripped = !check.broken.is_empty() || !check.conflicts.is_empty();
    gate::verdict(context.output.answer(&answer), &check.unanalysed, has_tripped)
}
