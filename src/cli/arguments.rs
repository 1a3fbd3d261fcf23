//! The global options, and the arguments that many commands have.

use std::path::PathBuf;

use clap::{ArgAction, Args, Parser};

use super::commands::Command;

pub const SYMBOL_HELP: &str =
    "A name, Type.method, path#Type.method, path#Type.method@LINE, path:LINE, a path, or an id";

/// A code graph that lives in git: callers, impact and diffs for any commit, with no checkout.
#[derive(Parser)]
#[command(name = "revgraph", version, max_term_width = 100)]
#[command(
    after_help = "Examples:\n  revgraph diff main...HEAD\n  revgraph callers Cart.total --rev v1.2.0\n\nExit status: 0 answered, 1 a gate tripped, 2 an error."
)]
pub struct CommandLine {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    pub folder: Option<PathBuf>,
    /// Print one JSON object instead of text
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    /// Do not cut long lists in the text
    #[arg(long, global = true, help_heading = "Global options")]
    pub all: bool,
    /// Log phases, counts and times to stderr; twice, each file too [env: REVGRAPH_LOG]
    #[arg(short, long, action = ArgAction::Count, global = true, help_heading = "Global options")]
    pub verbose: u8,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
pub struct At {
    /// Any git revision [default: the working tree, or HEAD in a bare repository]
    #[arg(long)]
    rev: Option<String>,
}

impl At {
    pub fn rev(&self) -> Option<&str> {
        self.rev.as_deref()
    }
}
