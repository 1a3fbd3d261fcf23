//! `revgraph files`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;

/// List the indexed files
#[derive(Args)]
#[command(after_help = "Example:\n  revgraph files src/api")]
pub struct Arguments {
    /// A folder or a file
    path: Option<String>,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { path, at } = arguments;
    context.answer(&context.snapshot(at)?.files(path.as_deref())?)
}
