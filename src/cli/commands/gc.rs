//! `revgraph gc`.

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use crate::base::error::Result;
use crate::cli::context::Context;

/// Shrink the store to what references and recent use need
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph gc\n  revgraph gc --keep-days 0\n\nIt runs by itself past 1 GiB, or the size set by `git config revgraph.maxStoreSize`."
)]
pub struct Arguments {
    /// Keep a snapshot that no reference names if it was used within N days [default: 14]
    #[arg(long, value_name = "N")]
    keep_days: Option<u32>,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let keep_for = arguments.keep_days.map(|days| Duration::from_hours(24 * u64::from(days)));
    context.answer(&context.project()?.gc(keep_for)?)
}
