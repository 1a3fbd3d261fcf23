//! `revgraph history`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::{At, SYMBOL_HELP};
use crate::cli::context::Context;

/// List the commits that changed a symbol, through renames and moves
#[derive(Args)]
#[command(after_help = "Example:\n  revgraph history src/cart.ts#Cart.total")]
pub struct Arguments {
    #[arg(help = SYMBOL_HELP)]
    symbol: String,
    /// The most changes to give
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { symbol, limit, at } = arguments;
    let limit = context.output.limit(*limit);
    context.answer(&context.snapshot(at)?.history(symbol, limit)?)
}
