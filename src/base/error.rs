//! The library's one error type: a kind to act on, a message that names the cause, and a hint
//! that names the next step.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a request could not be answered. `Display` gives the cause, without the hint.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The git repository cannot be found or read.
    Repository,
    /// A revision or range names nothing usable.
    Revision,
    /// A symbol names nothing in the graph.
    Symbol,
    /// The settings file is invalid.
    Settings,
    /// The request itself is invalid.
    Usage,
    /// The store lacks an object or holds a corrupt one. It can be rebuilt from git.
    DamagedStore,
    /// A file or a process failed.
    Io,
    /// Whoever was reading the output has stopped, as `head` does.
    ClosedOutput,
    /// Whoever asked no longer wants the answer.
    Cancelled,
}

impl Error {
    /// An error whose `message` names the cause.
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: None }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the request was cancelled")
    }

    pub(crate) fn from_output(error: std::io::Error) -> Self {
        let is_closed = error.kind() == std::io::ErrorKind::BrokenPipe;
        Self::new(
            if is_closed { ErrorKind::ClosedOutput } else { ErrorKind::Io },
            format!("cannot write the output: {error}"),
        )
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub(crate) fn with_hint(mut self, next_step: impl Into<String>) -> Self {
        self.hint = Some(next_step.into());
        self
    }

    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The next step, if one is known.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
