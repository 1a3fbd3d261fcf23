//! The commands that stay running, and those that wire them in.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Subcommand;

use super::commands::{install, mcp, ui, watch};
use super::output::Output;
use crate::base::error::Result;
use crate::server::Warn;

#[derive(Subcommand)]
pub enum Command {
    /// On each save, show what changed, what broke and which tests are affected
    #[command(after_help = "Examples:\n  revgraph watch\n  revgraph watch main --run")]
    Watch(watch::Arguments),
    /// Serve the queries to a coding agent, over the Model Context Protocol
    #[command(
        after_help = "Examples:\n  revgraph mcp\n  revgraph mcp --rev v1.2.0 --tools search,show,callers\n  revgraph mcp --http 7727 --repo api=../api"
    )]
    Mcp(mcp::Arguments),
    /// Look at the map, a symbol, a flow or a diff in the browser
    #[command(
        after_help = "Examples:\n  revgraph ui\n  revgraph ui --rev v1.2.0 --port 8000 --no-open"
    )]
    Ui(ui::Arguments),
    /// Add the MCP server to coding agents' settings and instructions
    #[command(
        after_help = "Examples:\n  revgraph install\n  revgraph install claude codex --user --dry-run"
    )]
    Install {
        #[command(flatten)]
        arguments: install::Arguments,
        /// The program that the agent starts [default: revgraph, or with --user its full path]
        #[arg(long, value_name = "PROGRAM")]
        command: Option<String>,
    },
    /// Take out what `install` added
    #[command(after_help = "Examples:\n  revgraph uninstall\n  revgraph uninstall cursor --user")]
    Uninstall(install::Arguments),
}

/// `folder` is that of `-C`. These commands open their repositories themselves.
pub fn execute(folder: Option<&Path>, command: &Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::Watch(arguments) => watch::run(folder, arguments, output),
        Command::Mcp(arguments) => mcp::run(folder, arguments, output),
        Command::Ui(arguments) => ui::run(folder, arguments, output),
        Command::Install { arguments, command } => {
            install::install(folder, arguments, command.as_deref(), output)
        }
        Command::Uninstall(arguments) => install::uninstall(folder, arguments, output),
    }?;
    Ok(ExitCode::SUCCESS)
}

pub fn warn_on_stderr() -> Warn {
    Arc::new(|warning| Output::new(false, false).warning(warning))
}
