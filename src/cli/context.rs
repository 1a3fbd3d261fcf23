//! What every command is given.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;

use super::arguments::{At, CommandLine};
use super::output::Output;
use super::progress;
use crate::base::error::Result;
use crate::project::{Project, Snapshot};
use crate::query::Answer;
use crate::render::Render;

pub struct Context<'a> {
    /// That of `-C`.
    pub folder: Option<&'a Path>,
    pub output: Output,
    project: OnceCell<Project>,
}

impl<'a> Context<'a> {
    pub fn new(command_line: &'a CommandLine) -> Self {
        Self {
            folder: command_line.folder.as_deref(),
            output: Output::new(command_line.json, command_line.all),
            project: OnceCell::new(),
        }
    }

    /// The folder that the command runs in.
    pub fn start(&self) -> &Path {
        self.folder.unwrap_or(Path::new("."))
    }

    /// Where a path that was given as an argument leads.
    pub fn path(&self, path: &Path) -> PathBuf {
        self.folder.map_or_else(|| path.to_owned(), |folder| folder.join(path))
    }

    /// It is opened by the first call, as some commands need no repository.
    pub fn project(&self) -> Result<&Project> {
        if let Some(project) = self.project.get() {
            return Ok(project);
        }
        // `-C` may lead away from the repository that git's variables describe.
        let mut project = Project::discover(self.start(), self.folder.is_none(), None)?;
        if let Some(bar) = progress::on_terminal() {
            project = project.with_progress(bar);
        }
        Ok(self.project.get_or_init(|| project))
    }

    pub fn snapshot(&self, at: &At) -> Result<Snapshot> {
        self.project()?.snapshot_without_copies(at.rev())
    }

    /// Prints the answer, which is all that most commands have to do.
    pub fn answer<T: Render + Serialize>(&self, answer: &Answer<T>) -> Result<ExitCode> {
        self.output.answer(answer).map(|()| ExitCode::SUCCESS)
    }

    pub fn print_store_warnings(&self) {
        let warnings = self.project.get().map(Project::take_warnings).unwrap_or_default();
        warnings.iter().for_each(|warning| self.output.warning(warning));
    }
}
