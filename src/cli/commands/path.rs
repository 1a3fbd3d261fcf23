//! `revgraph path`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::{At, SYMBOL_HELP};
use crate::cli::context::Context;

/// Find a shortest chain of calls from one symbol to another
#[derive(Args)]
#[command(after_help = "Example:\n  revgraph path main Store.save")]
pub struct Arguments {
    #[arg(help = SYMBOL_HELP)]
    from: String,
    /// The symbol to reach
    to: String,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { from, to, at } = arguments;
    context.answer(&context.snapshot(at)?.path(from, to)?)
}
