//! `revgraph watch`.

use std::io::{IsTerminal, Write};
use std::path::Path;

use clap::Args;

use super::{Output, warn_on_stderr};
use crate::error::{Error, ErrorKind, Result};
use crate::live::{Sighting, Watcher};
use crate::project::{Project, Range, split_range};
use crate::render::{self, page::FAINT};

/// The rows of one list, so that a report fits on a screen.
const MAX_ROWS: usize = 12;
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

#[derive(Args)]
pub struct Arguments {
    /// The revision to compare the working tree with [default: HEAD]
    base: Option<String>,
    /// Clear the terminal before each report
    #[arg(long)]
    clear: bool,
    /// Scan every second, for file systems that send no events
    #[arg(long)]
    poll: bool,
}

pub fn run(folder: Option<&Path>, arguments: &Arguments, output: &Output) -> Result<()> {
    let (honour_environment, folder) = (folder.is_none(), folder.unwrap_or(Path::new(".")));
    let mut project = Project::discover(folder, honour_environment, None)?;
    if let Some(bar) = crate::cli::progress::on_terminal() {
        project.report_progress_to(bar);
    }
    if let Some(base) = &arguments.base {
        if split_range(base).is_some() {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("`{base}` leaves out the working tree"),
            )
            .with_hint("name one revision to compare the working tree with"));
        }
        project.catalog.repository.resolve(base)?;
    }
    let start = if arguments.poll { Watcher::scanning } else { Watcher::start };
    let mut watcher = start(folder, honour_environment, warn_on_stderr())?;
    let (mut seen, mut last_error) = (None, None);
    loop {
        match arguments.look(&project, &mut seen, output) {
            Ok(()) => last_error = None,
            Err(error) if error.kind() == ErrorKind::ClosedOutput => return Err(error),
            // A half-written settings file or a rebase in progress passes with the next save.
            Err(error) => {
                if last_error.replace(error.to_string()) != last_error {
                    output.error(&error);
                }
            }
        }
        project.take_warnings().iter().for_each(|warning| output.warning(warning));
        watcher.wait();
    }
}

impl Arguments {
    /// Reports, unless the working tree is as it was last `seen`.
    fn look(&self, project: &Project, seen: &mut Option<Sighting>, output: &Output) -> Result<()> {
        let now = Sighting::of(project).inspect_err(|_| *seen = None)?;
        if seen.take_if(|seen| *seen != now).is_none() && seen.is_some() {
            return Ok(());
        }
        let range = self.base.as_deref().map_or(Range::Uncommitted, Range::Revisions);
        let diff = project.diff(range)?;
        *seen = Some(now);
        let clear = if self.clear && std::io::stdout().is_terminal() { CLEAR_SCREEN } else { "" };
        let text = render::text(&diff, output.limit(MAX_ROWS));
        writeln!(anstream::stdout(), "{clear}{text}\n{FAINT}Waiting for changes.{FAINT:#}\n")
            .map_err(Error::from_output)
    }
}
