//! The library's one error type: a kind to act on, a message that names the cause, a hint that
//! names the next step, and the failure underneath, if there was one.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure of another library or of the system.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a request could not be answered.
///
/// `Display` gives the whole cause, without the hint, so it is all that needs printing.
/// [`source`](std::error::Error::source) gives the failure underneath, such as an
/// [`io::Error`](std::io::Error), to a program that acts on it.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
    hint: Option<Box<str>>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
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
    /// revgraph itself is at fault.
    Bug,
}

impl Error {
    /// An error whose `message` names the cause.
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into().into(), hint: None, source: None }
    }

    /// An error that reads `{failure}: {cause}`, and keeps the cause.
    pub(crate) fn caused(
        kind: ErrorKind,
        failure: impl fmt::Display,
        cause: impl Into<Cause>,
    ) -> Self {
        let cause = cause.into();
        Self::new(kind, format!("{failure}: {cause}")).with_source(cause)
    }

    /// Something happened that no input should bring about.
    pub(crate) fn bug(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Bug, message).with_hint(
            "please report this bug, with what you asked and the output of `revgraph --version`",
        )
    }

    /// A bug that showed as a failure which cannot happen, or as the panic of a task.
    pub(crate) fn unexpected(cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self::bug(cause.to_string()).with_source(cause)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the request was cancelled")
    }

    pub(crate) fn from_output(error: std::io::Error) -> Self {
        let is_closed = error.kind() == std::io::ErrorKind::BrokenPipe;
        let kind = if is_closed { ErrorKind::ClosedOutput } else { ErrorKind::Io };
        Self::caused(kind, "cannot write the output", error)
    }

    /// Keeps a cause that the message already tells in its own words.
    #[must_use]
    pub(crate) fn with_source(mut self, cause: impl Into<Cause>) -> Self {
        self.source = Some(cause.into().into());
        self
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub(crate) fn with_hint(mut self, next_step: impl Into<String>) -> Self {
        self.hint = Some(next_step.into().into());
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

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

// The source is only ever read.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

#[cfg(test)]
mod tests {
    use std::error::Error as _;
    use std::io;

    use super::*;

    #[test]
    fn a_cause_is_told_once_and_kept_by_every_copy() {
        fn copy<T: Clone + Send + Sync + UnwindSafe>(value: &T) -> T {
            value.clone()
        }
        let error = copy(&Error::from_output(io::ErrorKind::StorageFull.into()));
        assert_eq!(error.to_string(), "cannot write the output: no storage space");
        let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
        assert_eq!(source.map(io::Error::kind), Some(io::ErrorKind::StorageFull));
        assert!(Error::cancelled().source().is_none());
    }

    #[test]
    fn a_bug_asks_for_a_report() {
        let error = Error::unexpected(fmt::Error);
        assert_eq!(error.kind(), ErrorKind::Bug);
        assert!(error.hint().unwrap().contains("report"));
        assert!(error.source().unwrap().is::<fmt::Error>());
    }
}
