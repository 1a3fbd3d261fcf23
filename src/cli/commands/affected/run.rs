//! `affected --run`.

use std::process::{ExitCode, ExitStatus};

use super::Arguments;
use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::EXIT_ERROR;
use crate::cli::output::Output;
use crate::project::Project;
use crate::query::answers::{Affected, TestCommand};
use crate::render::plain;

/// Runs every command, and exits as the first that failed did.
pub fn run(
    project: &Project,
    selection: &Affected,
    commands: &[TestCommand],
    arguments: &Arguments,
    output: &Output,
) -> Result<ExitCode> {
    let root = project.catalog.repository.work_dir().ok_or_else(|| {
        Error::new(ErrorKind::Usage, "a bare repository has no files to run tests in")
            .with_hint("run this in a checkout")
    })?;
    if let Some(runner) = arguments.runner.filter(|&runner| selection.is_stranger(runner)) {
        let problem = format!("none of the tests is written for {runner}");
        return Err(Error::new(ErrorKind::Usage, problem)
            .with_hint("leave out --runner, or name the runner under [[tests.suite]]"));
    }
    let say = |line: String| {
        if arguments.quiet { Ok(()) } else { output.raw(&format!("{}\n", plain(&line))) }
    };
    let reason = selection.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
    say(format!("{} of {} test files affected{reason}", selection.tests.len(), selection.total))?;
    let mut failure = None;
    for command in commands {
        say(format!("$ {}", command.as_installed()))?;
        let code = match command.run(root) {
            Ok(status) => (!status.success()).then(|| exit_code(status)),
            Err(error) => {
                output.error(&error);
                Some(ExitCode::from(EXIT_ERROR))
            }
        };
        failure = failure.or(code);
    }
    match failure {
        None if !selection.projects_without_tests.is_empty() && arguments.runner.is_none() => Err(
            Error::new(ErrorKind::Usage, "the change is to a project in which no tests were recognised")
                .with_hint("name the runner with --runner, or in .revgraph.toml describe the tests under [[tests.suite]] or list the project under `select_none`"),
        ),
        _ => Ok(failure.unwrap_or(ExitCode::SUCCESS)),
    }
}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
