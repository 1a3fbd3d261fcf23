//! `revgraph explore`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;

/// Answer a question about the code with the flow and the source that it needs
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph explore 'how does a request reach the database?'\n  revgraph explore Cart.total src/checkout.ts --budget 8000"
)]
pub struct Arguments {
    /// Plain words; names and paths are taken literally
    #[arg(required = true)]
    question: Vec<String>,
    /// The most text to give, in tokens of 4 characters
    #[arg(long, value_name = "TOKENS", default_value_t = 4000)]
    budget: usize,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { question, budget, at } = arguments;
    context.answer(&context.snapshot(at)?.explore(&question.join(" "), *budget)?)
}
