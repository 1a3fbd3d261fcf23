//! The command line: it parses arguments, asks a [`Project`], and prints. Only this module talks
//! to the terminal. It is public for the binary's sake and is no part of the library's API.

mod arguments;
mod commands;
mod live;
mod manual;
mod open;
mod output;
mod progress;
mod range;
mod review;
mod understand;
mod upkeep;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::base::error::{ErrorKind, Result};
use crate::project::Project;
pub use crate::syntax::use_fast_allocator;
use arguments::{Arguments, Command, Job};
use commands::affected;
use output::Output;

pub(super) const EXIT_GATE: u8 = 1;
const EXIT_ERROR: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let output = Output::new(arguments.json, arguments.all);
    match execute(&arguments, &output) {
        Ok(code) => code,
        Err(error) if error.kind() == ErrorKind::ClosedOutput => ExitCode::SUCCESS,
        Err(error) => {
            output.error(&error);
            ExitCode::from(EXIT_ERROR)
        }
    }
}

fn execute(arguments: &Arguments, output: &Output) -> Result<ExitCode> {
    let folder = arguments.folder.as_deref();
    let command = match &arguments.command {
        Job::Ask(command) => command,
        Job::Live(command) => return live::execute(folder, command, output),
        Job::Manual(command) => {
            return manual::execute(command, output).map(|()| ExitCode::SUCCESS);
        }
    };
    // `-C` may lead away from the repository that git's variables describe.
    let mut project = Project::discover(folder.unwrap_or(Path::new(".")), folder.is_none(), None)?;
    if let Some(bar) = progress::on_terminal() {
        project.report_progress_to(bar);
    }
    let outcome = answer(&project, folder.unwrap_or(Path::new("")), command, output);
    project.take_warnings().iter().for_each(|warning| output.warning(warning));
    outcome
}

fn answer(
    project: &Project,
    folder: &Path,
    command: &Command,
    output: &Output,
) -> Result<ExitCode> {
    match command {
        Command::Index { revisions } => output
            .answer(&project.index(&revisions.iter().map(String::as_str).collect::<Vec<_>>())?),
        Command::Status { at } => output.answer(&project.status(at.rev())?),
        Command::Files { path, at } => output.answer(&project.files(path.as_deref(), at.rev())?),
        Command::Search { query, kind, limit, at } => output.answer(&project.search(
            &query.join(" "),
            kind,
            output.limit(*limit),
            at.rev(),
        )?),
        Command::Show { symbol, at } => output.answer(&project.show(symbol, at.rev())?),
        Command::Callers { symbol, depth, at } => {
            output.answer(&project.callers(symbol, at.rev(), depth.get())?)
        }
        Command::Callees { symbol, depth, at } => {
            output.answer(&project.callees(symbol, at.rev(), depth.get())?)
        }
        Command::Impact { symbol, depth, at } => {
            output.answer(&project.impact(symbol, at.rev(), depth.map(usize::from))?)
        }
        Command::Path { from, to, at } => output.answer(&project.path(from, to, at.rev())?),
        Command::Understand(command) => understand::execute(project, command, output),
        Command::Review(command) => return review::execute(project, command, output),
        Command::Affected(command) => return affected::execute(project, command, output),
        Command::Open(command) => open::execute(project, folder, command, output),
        Command::Upkeep(command) => return upkeep::execute(project, command, output),
    }?;
    Ok(ExitCode::SUCCESS)
}
