//! `revgraph impact`.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::{At, SYMBOL_HELP};
use crate::cli::context::Context;

/// List everything that a change to a symbol can reach
#[derive(Args)]
#[command(after_help = "Example:\n  revgraph impact src/cart.ts:42")]
pub struct Arguments {
    #[arg(help = SYMBOL_HELP)]
    symbol: String,
    /// How many steps to follow [default: all]
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { symbol, depth, at } = arguments;
    context.answer(&context.snapshot(at)?.impact(symbol, depth.map(usize::from))?)
}
