//! `revgraph flows`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::query::answers::EntryKind;

/// List what starts at each entry point, or show one flow step by step
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph flows\n  revgraph flows --kind route --all\n  revgraph flows 'GET /users/:id'"
)]
pub struct Arguments {
    /// An entry point, or any other symbol
    name: Option<String>,
    /// List only entry points of these kinds
    #[arg(long, value_delimiter = ',', conflicts_with = "name")]
    kind: Vec<EntryKind>,
    /// The most flows to list, or the most steps to show
    #[arg(long, value_name = "N", default_value_t = 30)]
    limit: usize,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { name, kind, limit, at } = arguments;
    let (snapshot, limit) = (context.snapshot(at)?, context.output.limit(*limit));
    context.answer(&match name {
        Some(name) => snapshot.flow(name, limit)?,
        None => snapshot.flows(kind, limit)?,
    })
}
