//! `revgraph cache`.

use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, Subcommand};

use crate::base::error::Result;
use crate::cli::context::Context;

/// Share snapshots through a folder or an S3 bucket
#[derive(Subcommand)]
#[command(
    after_help = "Examples:\n  revgraph cache pull s3://ci-cache/revgraph\n  revgraph cache push /mnt/shared/revgraph"
)]
pub enum Command {
    /// Send the snapshot of a commit, building it if need be
    #[command(after_help = "Example:\n  revgraph cache push s3://ci-cache/revgraph")]
    Push(Arguments),
    /// Bring the snapshot that is nearest to a commit, so that only the rest is parsed
    #[command(after_help = "Example:\n  revgraph cache pull s3://ci-cache/revgraph")]
    Pull(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    /// A folder, or s3://BUCKET/PREFIX with AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY set
    url: String,
    /// Any git revision [default: HEAD]
    #[arg(long)]
    rev: Option<String>,
    /// Give up, with a warning, after waiting this long for the cache in all
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub fn run(context: &Context, command: &Command) -> Result<ExitCode> {
    let (Command::Push(arguments) | Command::Pull(arguments)) = command;
    let (url, rev) = (&arguments.url, arguments.rev.as_deref());
    let timeout = Duration::from_secs(arguments.timeout.into());
    let project = context.project()?;
    context.answer(&match command {
        Command::Push(_) => project.cache_push(url, rev, timeout)?,
        Command::Pull(_) => project.cache_pull(url, rev, timeout)?,
    })
}
