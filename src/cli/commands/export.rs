//! `revgraph export`.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::query::answers::ExportFormat;

/// Write out every symbol and edge
#[derive(Args)]
#[command(after_help = "Examples:\n  revgraph export --rev HEAD > graph.jsonl\n  \
    revgraph export --format csv --output ../graph\n  revgraph export --format scip --output index.scip")]
pub struct Arguments {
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

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let snapshot = context.snapshot(&arguments.at)?;
    let path = arguments.output.as_ref().map(|path| context.path(path));
    let format = match arguments.format {
        Format::Jsonl => Some(ExportFormat::Jsonl),
        Format::Graphml => Some(ExportFormat::Graphml),
        Format::Scip => Some(ExportFormat::Scip),
        Format::Csv => None,
    };
    let answer = match (format, path) {
        (None, path) => snapshot.export_csv(path.unwrap_or_default()),
        (Some(ExportFormat::Scip), None) if io::stdout().is_terminal() => {
            Err(Error::new(ErrorKind::Usage, "SCIP is not for a terminal to show")
                .with_hint("add `--output index.scip`"))
        }
        (Some(format), None) => snapshot.export(format, &mut BufWriter::new(io::stdout())),
        (Some(format), Some(path)) => {
            snapshot.export(format, &mut BufWriter::new(LateFile { path, file: None }))
        }
    }?;
    answer.notes.iter().for_each(|note| context.output.warning(note));
    Ok(ExitCode::SUCCESS)
}

/// A file that is created by the first write, so that a graph that cannot be built leaves the old one as it is.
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
