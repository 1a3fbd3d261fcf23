//! `revgraph completions`.

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::base::error::Result;
use crate::cli::arguments::CommandLine;
use crate::cli::context::Context;

/// Print the completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph completions bash > ~/.local/share/bash-completion/completions/revgraph\n  revgraph completions fish > ~/.config/fish/completions/revgraph.fish"
)]
pub struct Arguments {
    /// The shell that will read it
    shell: Shell,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), "revgraph", &mut script);
    context.output.raw(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
