//! `revgraph callers`.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::{At, SYMBOL_HELP};
use crate::cli::context::Context;

/// List what calls or uses a symbol
#[derive(Args)]
#[command(after_help = "Example:\n  revgraph callers Cart.total --rev v1.2.0")]
pub struct Arguments {
    #[arg(help = SYMBOL_HELP)]
    symbol: String,
    /// How many steps to follow
    #[arg(long, value_name = "N", default_value = "1")]
    depth: NonZeroUsize,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { symbol, depth, at } = arguments;
    context.answer(&context.snapshot(at)?.callers(symbol, depth.get())?)
}
