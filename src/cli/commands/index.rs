//! `revgraph index`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::context::Context;

/// Build snapshots ahead of time; any other command builds what it lacks
#[derive(Args)]
#[command(after_help = "Examples:\n  revgraph index\n  revgraph index v1.0.0..main")]
pub struct Arguments {
    /// Revisions, or ranges whose every commit is indexed [default: HEAD]
    #[arg(value_name = "REV|RANGE")]
    revisions: Vec<String>,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let revisions: Vec<_> = arguments.revisions.iter().map(String::as_str).collect();
    context.answer(&context.project()?.index(&revisions)?)
}
