//! The commands for someone who is new to the code.

use clap::{Subcommand, ValueEnum};

use super::arguments::At;
use super::output::Output;
use crate::base::error::{Error, ErrorKind, Result};
use crate::project::Project;
use crate::query::answers::EntryKind;
use crate::render::map::mermaid;

#[derive(Subcommand)]
pub enum Command {
    /// Answer a question about the code with the flow and the source that it needs
    #[command(
        after_help = "Examples:\n  revgraph explore 'how does a request reach the database?'\n  revgraph explore Cart.total src/checkout.ts --budget 8000"
    )]
    Explore {
        /// Plain words; names and paths are taken literally
        #[arg(required = true)]
        question: Vec<String>,
        /// The most text to give, in tokens of 4 characters
        #[arg(long, value_name = "TOKENS", default_value_t = 4000)]
        budget: usize,
        #[command(flatten)]
        at: At,
    },
    /// List what starts at each entry point, or show one flow step by step
    #[command(
        after_help = "Examples:\n  revgraph flows\n  revgraph flows --kind route --all\n  revgraph flows 'GET /users/:id'"
    )]
    Flows {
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
    },
    /// Show the parts of the program and how they depend on one another
    #[command(after_help = "Examples:\n  revgraph map\n  revgraph map src/server --format mermaid")]
    Map {
        /// Map only this folder
        path: Option<String>,
        /// How to write the map
        #[arg(long, default_value = "text")]
        format: MapFormat,
        #[command(flatten)]
        at: At,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MapFormat {
    /// For a terminal
    Text,
    /// A flowchart
    Mermaid,
    /// The same as --json
    Json,
}

pub fn execute(project: &Project, command: &Command, output: &Output) -> Result<()> {
    match command {
        Command::Explore { question, budget, at } => {
            output.answer(&project.explore(&question.join(" "), *budget, at.rev())?)
        }
        Command::Flows { name: None, kind, limit, at } => {
            output.answer(&project.flows(kind, output.limit(*limit), at.rev())?)
        }
        Command::Flows { name: Some(name), limit, at, .. } => {
            output.answer(&project.flow(name, output.limit(*limit), at.rev())?)
        }
        Command::Map { format: MapFormat::Mermaid, .. } if output.is_json => {
            Err(Error::new(ErrorKind::Usage, "--json and --format ask for different maps")
                .with_hint("leave one of them out"))
        }
        Command::Map { path, format, at } => {
            let answer = project.map(path.as_deref(), at.rev())?;
            match format {
                MapFormat::Text => output.answer(&answer),
                MapFormat::Json => Output::new(true, true).answer(&answer),
                MapFormat::Mermaid => {
                    answer.notes.iter().for_each(|note| output.warning(note));
                    output.raw(&mermaid(&answer))
                }
            }
        }
    }
}
