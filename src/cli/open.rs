//! The commands that open the whole graph to other tools.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use serde_json::Value;

use super::arguments::At;
use super::output::Output;
use crate::base::error::{Error, ErrorKind, Result};
use crate::project::Project;
use crate::query::answers::{CypherOptions, ExportFormat};
use crate::query::cypher::SCHEMA;

#[derive(Subcommand)]
pub enum Command {
    /// Ask anything in read-only openCypher
    #[command(after_help = format!("{SCHEMA}\n\nExamples:\n  \
        revgraph cypher 'MATCH (f:Function)<-[:CALLS]-(c) RETURN f, count(c) AS n ORDER BY n DESC LIMIT 9'\n  \
        revgraph cypher 'MATCH (c)-[:CALLS*1..3]->({{name: $f}}) RETURN DISTINCT c' --param f=total"))]
    Cypher(CypherArguments),
    /// Write out every symbol and edge
    #[command(after_help = "Examples:\n  revgraph export --rev HEAD > graph.jsonl\n  \
        revgraph export --format csv --output ../graph\n  revgraph export --format scip --output index.scip")]
    Export(ExportArguments),
}

#[derive(Args)]
pub struct CypherArguments {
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

#[derive(Args)]
pub struct ExportArguments {
    /// How to write them
    #[arg(long, default_value = "jsonl")]
    format: Format,
    /// The file to write, or for CSV the folder [default: stdout]
    #[arg(short, long, value_name = "PATH", required_if_eq("format", "csv"))]
    output: Option<PathBuf>,
    #[command(flatten)]
    at: At,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One JSON object a line: the symbols, then the edges
    Jsonl,
    /// Tables, with scripts that load them into Ladybug, Kuzu and Neo4j
    Csv,
    /// For Gephi, yEd or NetworkX
    Graphml,
    /// An index for code navigation
    Scip,
}

fn parse_parameter(text: &str) -> std::result::Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = serde_json::from_str(value).unwrap_or_else(|_| value.into());
    Ok((name.trim_start_matches('$').to_owned(), value))
}

/// `folder` is that of `-C`, from which relative paths start.
pub fn execute(project: &Project, folder: &Path, command: &Command, output: &Output) -> Result<()> {
    match command {
        Command::Cypher(arguments) => cypher(project, arguments, output),
        Command::Export(arguments) => export(project, folder, arguments, output),
    }
}

fn cypher(project: &Project, arguments: &CypherArguments, output: &Output) -> Result<()> {
    let query = match arguments.query.as_str() {
        "-" => io::read_to_string(io::stdin())
            .map_err(|cause| Error::caused(ErrorKind::Io, "cannot read the query", cause))?,
        query => query.to_owned(),
    };
    let parameters = arguments.parameters.iter().cloned().collect();
    let memory = arguments.memory.saturating_mul(1 << 20);
    let options = CypherOptions { parameters, budget: arguments.budget, memory };
    output.answer(&project.cypher(
        query.trim_start_matches('\u{feff}'),
        &options,
        arguments.at.rev(),
    )?)
}

fn export(
    project: &Project,
    folder: &Path,
    arguments: &ExportArguments,
    output: &Output,
) -> Result<()> {
    let path = arguments.output.as_ref().map(|path| folder.join(path));
    let format = match arguments.format {
        Format::Jsonl => Some(ExportFormat::Jsonl),
        Format::Graphml => Some(ExportFormat::Graphml),
        Format::Scip => Some(ExportFormat::Scip),
        Format::Csv => None,
    };
    let rev = arguments.at.rev();
    let answer = match (format, path) {
        (None, path) => project.export_csv(rev, path.unwrap_or_default()),
        (Some(ExportFormat::Scip), None) if io::stdout().is_terminal() => {
            Err(Error::new(ErrorKind::Usage, "SCIP is not for a terminal to show")
                .with_hint("add `--output index.scip`"))
        }
        (Some(format), None) => project.export_as(format, rev, &mut BufWriter::new(io::stdout())),
        (Some(format), Some(path)) => {
            project.export_as(format, rev, &mut BufWriter::new(LateFile { path, file: None }))
        }
    }?;
    answer.notes.iter().for_each(|note| output.warning(note));
    Ok(())
}

/// A file that is created by the first write, so that a wrong revision leaves the old one as it is.
struct LateFile {
    path: PathBuf,
    file: Option<File>,
}

impl LateFile {
    fn open(&mut self) -> io::Result<&mut File> {
        let named = |cause: io::Error| {
            io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display()))
        };
        let file = self.file.take().map_or_else(|| File::create(&self.path).map_err(named), Ok)?;
        Ok(self.file.insert(file))
    }
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.open()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.open()?.flush()
    }
}
