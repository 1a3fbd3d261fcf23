//! The answer goes to stdout and everything else to stderr. Styles reach only a terminal.

use std::io::Write;
use std::sync::Arc;

use anstyle::AnsiColor;
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::query::Answer;
use crate::render::{self, Render, plain};
use crate::server::Warn;

/// The rows of one list that text shows without `--all`.
const MAX_ROWS: usize = 100;

pub struct Output {
    pub is_json: bool,
    shows_all: bool,
}

impl Output {
    pub fn new(is_json: bool, shows_all: bool) -> Self {
        Self { is_json, shows_all }
    }

    pub fn limit(&self, usual: usize) -> usize {
        if self.shows_all { usize::MAX } else { usual }
    }

    pub fn answer<T: Render + Serialize>(&self, answer: &Answer<T>) -> Result<()> {
        let written = if self.is_json {
            let mut out = std::io::BufWriter::new(std::io::stdout().lock());
            serde_json::to_writer(&mut out, answer)
                .map_err(Into::into)
                .and_then(|()| writeln!(out))
                .and_then(|()| out.flush())
        } else {
            let text = render::text(answer, self.limit(MAX_ROWS));
            let is_styled =
                anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
            // Stripping first makes it one write, where the stream would make one for each line.
            anstream::stdout().write_all(
                if is_styled { text } else { anstream::adapter::strip_str(&text).to_string() }
                    .as_bytes(),
            )
        };
        written.map_err(Error::from_output)
    }

    /// Text that is not for a terminal to style, such as Markdown or a list of paths.
    pub fn raw(&self, text: &str) -> Result<()> {
        let mut out = std::io::stdout().lock();
        out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Error::from_output)
    }

    pub fn warning(&self, message: &str) {
        say(AnsiColor::Yellow, "warning", message);
    }

    pub fn error(&self, error: &Error) {
        say(AnsiColor::Red, "error", &error.to_string());
        error.hint().into_iter().for_each(|hint| say(AnsiColor::Cyan, "hint", hint));
    }
}

/// For a server, whose warnings come up on other threads.
pub fn warn_on_stderr() -> Warn {
    Arc::new(|warning| say(AnsiColor::Yellow, "warning", warning))
}

/// There is nowhere left to report a failure of stderr.
fn say(colour: AnsiColor, label: &str, message: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", plain(message));
}
