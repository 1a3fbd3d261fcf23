//! `revgraph cypher`.

use std::io;
use std::process::ExitCode;

use clap::Args;
use serde_json::Value;

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::query::answers::CypherOptions;
use crate::query::cypher::SCHEMA;

/// Ask anything in read-only openCypher
#[derive(Args)]
#[command(after_help = format!("{SCHEMA}\n\nExamples:\n  \
    revgraph cypher 'MATCH (f:Function)<-[:CALLS]-(c) RETURN f, count(c) AS n ORDER BY n DESC LIMIT 9'\n  \
    revgraph cypher 'MATCH (c)-[:CALLS*1..3]->({{name: $f}}) RETURN DISTINCT c' --param f=total"))]
pub struct Arguments {
    /// The query, or - to read it from stdin
    query: String,
    /// The value of $NAME: JSON, or else a string; may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parse_parameter)]
    parameters: Vec<(String, Value)>,
    /// Stop with an error after this many steps
    #[arg(long, value_name = "STEPS", default_value_t = CypherOptions::default().budget)]
    budget: u64,
    /// Stop with an error when the query holds more than this many MiB
    #[arg(long, value_name = "MIB", default_value_t = CypherOptions::default().memory >> 20)]
    memory: u64,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let query = match arguments.query.as_str() {
        "-" => io::read_to_string(io::stdin())
            .map_err(|cause| Error::caused(ErrorKind::Io, "cannot read the query", cause))?,
        query => query.to_owned(),
    };
    let parameters = arguments.parameters.iter().cloned().collect();
    let memory = arguments.memory.saturating_mul(1 << 20);
    let options = CypherOptions { parameters, budget: arguments.budget, memory };
    let query = query.trim_start_matches('\u{feff}');
    context.answer(&context.snapshot(&arguments.at)?.cypher(query, &options)?)
}

fn parse_parameter(text: &str) -> std::result::Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = serde_json::from_str(value).unwrap_or_else(|_| value.into());
    Ok((name.trim_start_matches('$').to_owned(), value))
}
