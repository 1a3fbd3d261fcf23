//! `revgraph install`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::agent_settings::AgentSettings;
use crate::cli::context::Context;
use crate::install::agents::{self, Agent, Program};

/// Add the MCP server to coding agents' settings and instructions
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph install\n  revgraph install claude codex --user --dry-run"
)]
pub struct Arguments {
    #[command(flatten)]
    settings: AgentSettings,
    /// The program that the agent starts [default: revgraph, or with --user its full path]
    #[arg(long, value_name = "PROGRAM")]
    command: Option<String>,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let (Arguments { settings, command }, output) = (arguments, &context.output);
    let scope = settings.scope(context.folder)?;
    let chosen = settings.agents_or(Agent::in_use(&scope));
    if chosen.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "found no coding agent's settings")
            .with_hint("name one or more of claude, cursor, codex, gemini and vscode"));
    }
    let program = match command {
        Some(command) => Program { command: command.clone(), is_chosen: true },
        None => Program::for_scope(&scope),
    };
    let plan = agents::install(&chosen, &scope, &program)?;
    let mut notes = vec!["Restart the agent to load the server."];
    notes.extend(chosen.iter().filter_map(|agent| agent.next_step(&scope)));
    settings.carry_out(&plan, &scope, &notes, output)?;
    if !program.is_found() {
        let command = &program.command;
        output
            .warning(&format!("`{command}` is not on your PATH; put it there, or use `--command`"));
    }
    Ok(ExitCode::SUCCESS)
}
