//! The commands that look after the store and share it.

use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, Subcommand};

use super::EXIT_GATE;
use super::arguments::At;
use super::output::Output;
use crate::base::error::{ErrorKind, Result};
use crate::project::Project;

#[derive(Subcommand)]
pub enum Command {
    /// Check every hash in the store, and compare a snapshot with a fresh build
    #[command(
        after_help = "Example:\n  revgraph verify --rev main\n\nExits with 1 if the store fails. It is then removed, and the next command rebuilds it."
    )]
    Verify {
        #[command(flatten)]
        at: At,
    },
    /// Shrink the store to what references and recent use need
    #[command(
        after_help = "Examples:\n  revgraph gc\n  revgraph gc --keep-days 0\n\nIt runs by itself past 1 GiB, or the size set by `git config revgraph.maxStoreSize`."
    )]
    Gc {
        /// Keep a snapshot that no reference names if it was used within N days [default: 14]
        #[arg(long, value_name = "N")]
        keep_days: Option<u32>,
    },
    /// Share snapshots through a folder or an S3 bucket
    #[command(
        subcommand,
        after_help = "Examples:\n  revgraph cache pull s3://ci-cache/revgraph\n  revgraph cache push /mnt/shared/revgraph"
    )]
    Cache(CacheCommand),
}

#[derive(Subcommand)]
pub enum CacheCommand {
    /// Send the snapshot of a commit, building it if need be
    #[command(after_help = "Example:\n  revgraph cache push s3://ci-cache/revgraph")]
    Push(CacheArguments),
    /// Bring the snapshot that is nearest to a commit, so that only the rest is parsed
    #[command(after_help = "Example:\n  revgraph cache pull s3://ci-cache/revgraph")]
    Pull(CacheArguments),
}

#[derive(Args)]
pub struct CacheArguments {
    /// A folder, or s3://BUCKET/PREFIX with AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY set
    url: String,
    /// Any git revision [default: HEAD]
    #[arg(long)]
    rev: Option<String>,
    /// Give up, with a warning, after waiting this long for the cache in all
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub fn execute(project: &Project, command: &Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::Verify { at } => {
            let answer = project.verify(at.rev())?;
            return match output.answer(&answer) {
                Err(error) if error.kind() != ErrorKind::ClosedOutput => Err(error),
                _ if answer.body.ok => Ok(ExitCode::SUCCESS),
                _ => Ok(ExitCode::from(EXIT_GATE)),
            };
        }
        Command::Gc { keep_days } => {
            let keep_for = keep_days.map(|days| Duration::from_hours(24 * u64::from(days)));
            output.answer(&project.gc(keep_for)?)
        }
        Command::Cache(CacheCommand::Push(cache)) => {
            output.answer(&project.cache_push(&cache.url, cache.rev.as_deref(), cache.timeout())?)
        }
        Command::Cache(CacheCommand::Pull(cache)) => {
            output.answer(&project.cache_pull(&cache.url, cache.rev.as_deref(), cache.timeout())?)
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

impl CacheArguments {
    fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}
