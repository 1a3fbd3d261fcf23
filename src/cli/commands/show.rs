//! `revgraph show`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::{At, SYMBOL_HELP};
use crate::cli::context::Context;

/// Print a symbol's documentation, source and members
#[derive(Args)]
#[command(after_help = "Example:\n  revgraph show Cart.total --rev main")]
pub struct Arguments {
    #[arg(help = SYMBOL_HELP)]
    symbol: String,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { symbol, at } = arguments;
    context.answer(&context.snapshot(at)?.show(symbol)?)
}
