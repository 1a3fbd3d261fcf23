//! Starting the commands of a selection, one after another.

use std::process::{ExitCode, ExitStatus};

use super::EXIT_ERROR;
use super::output::Output;
use crate::base::error::Result;
use crate::query::answers::TestCommand;
use crate::render::plain;

pub struct Progress<'a> {
    pub output: &'a Output,
    pub is_quiet: bool,
}

impl Progress<'_> {
    pub fn say(&self, line: &str) -> Result<()> {
        if self.is_quiet { Ok(()) } else { self.output.raw(&format!("{}\n", plain(line))) }
    }

    /// Runs every job. Returns the code of the first that failed.
    pub fn run_all<T>(
        &self,
        jobs: &[T],
        command: fn(&T) -> &TestCommand,
        mut run: impl FnMut(&T) -> Result<ExitStatus>,
    ) -> Result<Option<ExitCode>> {
        let mut failure = None;
        for job in jobs {
            self.say(&format!("$ {}", command(job).as_installed()))?;
            let code = match run(job) {
                Ok(status) => (!status.success()).then(|| exit_code(status)),
                Err(error) => {
                    self.output.error(&error);
                    Some(ExitCode::from(EXIT_ERROR))
                }
            };
            failure = failure.or(code);
        }
        Ok(failure)
    }
}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
