//! `revgraph map`.

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::cli::output::Output;
use crate::render::map::mermaid;

/// Show the parts of the program and how they depend on one another
#[derive(Args)]
#[command(after_help = "Examples:\n  revgraph map\n  revgraph map src/server --format mermaid")]
pub struct Arguments {
    /// Map only this folder
    path: Option<String>,
    /// How to write the map
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    at: At,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// A flowchart
    Mermaid,
    /// The same as --json
    Json,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { path, format, at } = arguments;
    let output = &context.output;
    if output.is_json && *format == Format::Mermaid {
        return Err(Error::new(ErrorKind::Usage, "--json and --format ask for different maps")
            .with_hint("leave one of them out"));
    }
    let answer = context.snapshot(at)?.map(path.as_deref())?;
    match format {
        Format::Text => output.answer(&answer),
        Format::Json => Output::new(true, true).answer(&answer),
        Format::Mermaid => {
            answer.notes.iter().for_each(|note| output.warning(note));
            output.raw(&mermaid(&answer))
        }
    }?;
    Ok(ExitCode::SUCCESS)
}
