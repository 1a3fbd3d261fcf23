//! `revgraph hooks`.

use std::process::ExitCode;

use clap::Subcommand;

use crate::base::error::Result;
use crate::cli::context::Context;
use crate::install::git_hooks::{self, Request};

/// Index in the background after each commit, merge, checkout and rebase
#[derive(Subcommand)]
#[command(after_help = "Example:\n  revgraph hooks install")]
pub enum Command {
    /// Add the hooks; those that are there keep running
    #[command(after_help = "Example:\n  revgraph hooks install")]
    Install,
    /// Remove the hooks, and put back those that were there
    #[command(after_help = "Example:\n  revgraph hooks uninstall")]
    Uninstall,
    /// Say which hooks are installed, and whether their last run failed
    #[command(after_help = "Example:\n  revgraph hooks status")]
    Status,
    /// What the hooks start: index HEAD, unless another run is already waiting to
    #[command(after_help = "Example:\n  revgraph hooks run &")]
    Run,
}

pub fn run(context: &Context, command: &Command) -> Result<ExitCode> {
    let project = context.project()?;
    let request = match command {
        Command::Install => Request::Install,
        Command::Uninstall => Request::Uninstall,
        Command::Status => Request::Status,
        Command::Run => return git_hooks::index_head(project).map(|()| ExitCode::SUCCESS),
    };
    context.answer(&git_hooks::handle(project.repository(), request)?)
}
