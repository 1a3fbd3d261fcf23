//! `affected --run`.

use std::process::{ExitCode, ExitStatus};

use crate::cli::output::Output;
use crate::error::{Error, ErrorKind, Result};
use crate::project::Project;
use crate::query::answers::{Affected, TestCommand};
use crate::render::plain;

/// Runs every command, and exits as the first that failed did.
pub fn run(
    project: &Project,
    selection: &Affected,
    commands: &[TestCommand],
    is_quiet: bool,
    output: &Output,
) -> Result<ExitCode> {
    let root = project.catalog.repository.work_dir().ok_or_else(|| {
        Error::new(ErrorKind::Usage, "a bare repository has no files to run tests in")
            .with_hint("run this in a checkout")
    })?;
    if selection.all && commands.is_empty() && selection.total == 0 {
        let problem = "everything must run, but no tests were recognised";
        return Err(
            Error::new(ErrorKind::Usage, problem).with_hint("name the runner with --runner")
        );
    }
    let say =
        |line: String| if is_quiet { Ok(()) } else { output.raw(&format!("{}\n", plain(&line))) };
    let reason = selection.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
    say(format!("{} of {} test files affected{reason}", selection.tests.len(), selection.total))?;
    let mut failure = None;
    for command in commands {
        say(format!("$ {command}"))?;
        let status = command.run(root)?;
        failure = failure.or((!status.success()).then_some(status));
    }
    Ok(failure.map_or(ExitCode::SUCCESS, exit_code))
}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
