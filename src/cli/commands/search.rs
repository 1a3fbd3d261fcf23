//! `revgraph search`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::facts::SymbolKind;

/// Find symbols by name, a part of a name, or the words of their text
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph search parseHead\n  revgraph search header parse --kind function,method"
)]
pub struct Arguments {
    /// What to look for
    #[arg(required = true)]
    query: Vec<String>,
    /// Only symbols of these kinds
    #[arg(long, value_delimiter = ',')]
    kind: Vec<SymbolKind>,
    /// The most matches to give
    #[arg(long, value_name = "N", default_value_t = 25)]
    limit: usize,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { query, kind, limit, at } = arguments;
    let limit = context.output.limit(*limit);
    context.answer(&context.snapshot(at)?.search(&query.join(" "), kind, limit)?)
}
