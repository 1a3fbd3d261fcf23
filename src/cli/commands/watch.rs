//! `revgraph watch`.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anstyle::Style;
use clap::Args;

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::context::Context;
use crate::cli::output::{Output, warn_on_stderr};
use crate::git::{Revision, range_words};
use crate::project::{Project, Range};
use crate::query::Answer;
use crate::query::answers::{Affected, Diff, Runner};
use crate::render::lines::{BAD, FAINT, GOOD, STRONG};
use crate::render::{self, plain};
use crate::server::{TreeState, Watcher};

/// The rows of one list, so that a report fits on a screen.
const MAX_ROWS: usize = 10;
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// On each save, show what changed, what broke and which tests are affected
#[derive(Args)]
#[command(after_help = "Examples:\n  revgraph watch\n  revgraph watch main --run")]
pub struct Arguments {
    /// The revision to compare the working tree with [default: HEAD]
    base: Option<String>,
    /// Run the affected tests after each report
    #[arg(long, conflicts_with = "json")]
    run: bool,
    /// Run them with this runner [default: each project's own]
    #[arg(long, value_name = "NAME", requires = "run")]
    runner: Option<Runner>,
    /// One more argument for the runner
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "run")]
    runner_arg: Vec<String>,
    /// Clear the terminal before each report
    #[arg(long)]
    clear: bool,
    /// Scan every second, for file systems that send no events
    #[arg(long)]
    poll: bool,
}

struct Reporter<'a> {
    arguments: &'a Arguments,
    project: &'a Project,
    output: &'a Output,
    /// The two sides of the last report.
    seen: Option<(Revision, TreeState)>,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let (project, output) = (context.project()?, &context.output);
    project.stay_warm();
    if let Some(base) = &arguments.base {
        if project.repository().sides(&range_words(base))?.new.is_some() {
            let cause = format!("`{base}` leaves out the working tree");
            return Err(Error::new(ErrorKind::Usage, cause)
                .with_hint("name one revision to compare the working tree with"));
        }
        project.repository().resolve(base)?;
    }
    let start = if arguments.poll { Watcher::scanning } else { Watcher::start };
    let mut watcher = start(context.start(), context.folder.is_none(), warn_on_stderr())?;
    let mut reporter = Reporter { arguments, project, output, seen: None };
    let mut last_error = None;
    loop {
        let error = reporter.look().err();
        let message = error.as_ref().map(Error::to_string);
        match error {
            Some(error) if error.kind() == ErrorKind::ClosedOutput => return Err(error),
            // A half-written settings file passes with the next save, so this is no reason to stop.
            Some(error) if message != last_error => output.error(&error),
            _ => {}
        }
        last_error = message;
        context.print_store_warnings();
        watcher.wait();
    }
}

impl Reporter<'_> {
    /// Reports, unless the working tree is as it was at the last report.
    fn look(&mut self) -> Result<()> {
        let range = self.arguments.base.as_deref().map_or(Range::Uncommitted, Range::Revisions);
        let before = self.seen.take();
        let comparison = self.project.compare_without_copies(range)?;
        let mut now = (comparison.before().base(), TreeState::of(self.project, comparison.after()));
        if before.as_ref() != Some(&now) {
            let mut diff = comparison.diff()?;
            let affected = Answer {
                complete: diff.complete,
                notes: diff.notes.clone(),
                ..Answer::about(diff.subject, diff.body.affected.clone())
            };
            if !self.output.is_json {
                // The tests are listed once, with their reasons.
                diff.body.affected = Affected::default();
            }
            self.report(&diff, &affected)?;
            if self.arguments.run {
                self.run_tests(&affected.body)?;
                now.1.overlook_outputs(TreeState::now(self.project)?);
            }
            if !self.output.is_json {
                // The top of a long report has scrolled away by now.
                let (changed, broken) = (diff.body.changes.len(), diff.body.broken.len());
                let tests = affected.body.tests.len();
                let suspected = match diff.body.suspected.len() {
                    0 => String::new(),
                    rows => format!(" Suspected: {rows}."),
                };
                let tally = format!(
                    "Changed: {changed}. Broken: {broken}.{suspected} Test files: {tests}."
                );
                let style = if broken == 0 { FAINT } else { BAD };
                say(style, &format!("── {tally} Waiting for changes ──\n"))?;
            }
        }
        self.seen = Some(now);
        Ok(())
    }

    fn report(&self, diff: &Answer<Diff>, affected: &Answer<Affected>) -> Result<()> {
        if self.output.is_json {
            let report = serde_json::json!({
                "schema": diff.schema,
                "revision": diff.revision,
                "complete": diff.complete,
                "omitted": diff.omitted,
                "diff": diff,
                "affected": affected,
            });
            return self.output.raw(&format!("{report}\n"));
        }
        if self.arguments.clear && std::io::stdout().is_terminal() {
            self.output.raw(CLEAR_SCREEN)?;
        }
        let rows = self.output.limit(MAX_ROWS);
        let texts = [render::text(diff, rows), render::text(affected, rows)];
        let text: String = texts.map(|text| format!("{}\n\n", text.trim_end())).concat();
        write!(anstream::stdout(), "{text}").map_err(Error::from_output)
    }

    fn run_tests(&self, selection: &Affected) -> Result<()> {
        let Arguments { runner, runner_arg, .. } = self.arguments;
        let commands = selection.commands(*runner, runner_arg);
        let root = self.project.repository().work_dir();
        let Some(root) = root.filter(|_| !commands.is_empty()) else { return Ok(()) };
        let mut has_passed = true;
        for command in commands {
            say(STRONG, &format!("$ {}", plain(&command.as_installed().to_string())))?;
            let status = command.run(root).inspect_err(|error| self.output.error(error));
            has_passed &= status.is_ok_and(|status| status.success());
        }
        if has_passed { say(GOOD, "The tests passed.") } else { say(BAD, "The tests failed.") }
    }
}

fn say(style: Style, line: &str) -> Result<()> {
    writeln!(anstream::stdout(), "{style}{line}{style:#}").map_err(Error::from_output)
}
