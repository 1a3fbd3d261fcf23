//! `revgraph uninstall`.

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use crate::base::error::Result;
use crate::cli::agent_settings::AgentSettings;
use crate::cli::context::Context;
use crate::install::agents::{self, Agent};

/// Take out what `install` added
#[derive(Args)]
#[command(after_help = "Examples:\n  revgraph uninstall\n  revgraph uninstall cursor --user")]
pub struct Arguments {
    #[command(flatten)]
    settings: AgentSettings,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let settings = &arguments.settings;
    let scope = settings.scope(context.folder)?;
    let chosen = settings.agents_or(Agent::value_variants().to_vec());
    settings.carry_out(&agents::uninstall(&chosen, &scope)?, &scope, &[], &context.output)?;
    Ok(ExitCode::SUCCESS)
}
