//! The log on stderr. Unless it is asked for there is no subscriber, and an event costs one load.

use tracing::Level;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::prelude::*;

use crate::base::error::{Error, ErrorKind, Result};

const VARIABLE: &str = "REVGRAPH_LOG";

/// `verbosity` counts the `-v`s, which come before the variable.
pub fn start(verbosity: u8) -> Result<()> {
    let targets = match (verbosity, std::env::var(VARIABLE).unwrap_or_default().as_str()) {
        (0, "") => return Ok(()),
        (0, text) => parse(text)?,
        (1, _) => Targets::new().with_default(Level::INFO),
        _ => Targets::new().with_default(Level::DEBUG),
    };
    // The libraries of the servers would log requests, with their tokens.
    let own = filter_fn(|metadata| is_own(metadata.target()));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .with_timer(uptime())
        .with_span_events(FmtSpan::CLOSE);
    tracing_subscriber::registry().with(targets).with(own).with(lines).init();
    Ok(())
}

pub fn is_on() -> bool {
    tracing::dispatcher::has_been_set()
}

/// Any word is a valid target, and `1` stands for errors, so either would otherwise log nothing.
fn parse(text: &str) -> Result<Targets> {
    let targets = text.parse::<Targets>().ok().filter(|_| text.parse::<u8>().is_err());
    targets.filter(|targets| targets.iter().all(|(target, _)| is_own(target))).ok_or_else(|| {
        Error::new(ErrorKind::Usage, format!("{VARIABLE} is `{text}`, which names nothing to log"))
            .with_hint("set it to `info`, `debug`, or a list such as `revgraph::snapshot=debug`")
    })
}

fn is_own(target: &str) -> bool {
    target.split("::").next() == Some(env!("CARGO_CRATE_NAME"))
}
