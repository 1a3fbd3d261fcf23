//! The exit status of a command that judges something.

use std::process::ExitCode;

use super::EXIT_GATE;
use crate::base::error::{Error, ErrorKind, Result};
use crate::query::answers::Problem;

/// A gate gives its verdict also when nobody reads the report to its end.
pub fn verdict(written: Result<()>, unanalysed: &[Problem], has_tripped: bool) -> Result<ExitCode> {
    written.or_else(
        |error| if error.kind() == ErrorKind::ClosedOutput { Ok(()) } else { Err(error) },
    )?;
    if let Some(Problem { path, reason, .. }) = unanalysed.first() {
        let message = format!("cannot judge the change without {path}: {reason}");
        let hint =
            "mend that, or list the file under `exclude` in .revgraph.toml in a change of its own";
        return Err(Error::new(ErrorKind::Repository, message).with_hint(hint));
    }
    Ok(if has_tripped { ExitCode::from(EXIT_GATE) } else { ExitCode::SUCCESS })
}
