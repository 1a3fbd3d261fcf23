//! What a test file did when it ran, in files and lines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// These complete "it ...".
pub const FAILED: &str = "failed";
pub const CUT_SHORT: &str = "was in a run that was cut short";
const NOT_TRACED: &str = "ran no test that could be traced";

/// The error says why there is no trace to rely on. It completes "it ...".
pub type Outcome = Result<Trace, String>;

#[derive(Clone, Default)]
pub struct Trace {
    /// What a process did for all its tests is a part that they share.
    pub parts: Vec<Arc<Part>>,
    /// The names of the cases that began and were skipped, or were left out.
    pub skipped: BTreeSet<String>,
    pub millis: Option<u32>,
    /// The suites under which it ran. Empty if it stands for all.
    pub suites: BTreeSet<String>,
}

#[derive(Default)]
pub struct Part {
    pub deeds: BTreeSet<Deed>,
    /// The files of which every function that ran is among the deeds.
    pub seen: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deed {
    /// From the root of the repository.
    pub path: String,
    pub kind: DeedKind,
    /// If it is not empty, the deed counts only for those who load that file.
    pub module: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeedKind {
    /// The function around that line ran.
    Ran(u32),
    /// It did not, and would have been noticed.
    Idle(u32),
    /// A line was measured. One that declares a function runs without it.
    Line {
        line: u32,
        has_run: bool,
    },
    Loaded,
    Opened,
    Listed,
}

impl Part {
    pub(super) fn add(&mut self, kind: DeedKind, path: &str) {
        self.deeds.insert(Deed { path: path.to_owned(), kind, module: String::new() });
    }
}

pub(super) fn untraced(program: &str) -> String {
    format!("started {program}, which could not be traced")
}

/// By test file.
#[derive(Default)]
pub struct Traces(BTreeMap<String, Option<Outcome>>);

impl Traces {
    pub(super) fn expect(&mut self, test: &str) {
        self.0.entry(test.to_owned()).or_default();
    }

    /// A file that runs several times must do well in each.
    pub(super) fn add(&mut self, test: String, suite: String, outcome: Outcome) {
        let slot = self.0.entry(test).or_default();
        let earlier = slot.take().unwrap_or(Ok(Trace::default()));
        *slot = Some(earlier.and_then(|mut all| {
            let Trace { parts, skipped, millis, .. } = outcome?;
            all.parts.extend(parts);
            all.skipped.extend(skipped);
            all.suites.extend(Some(suite).filter(|it| !it.is_empty()));
            Ok(Trace { millis: millis.map(|it| it + all.millis.unwrap_or(0)), ..all })
        }));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Result<&Trace, &str>)> {
        self.0.iter().map(|(test, outcome)| {
            let outcome = outcome.as_ref().map(|it| it.as_ref().map_err(String::as_str));
            (test.as_str(), outcome.unwrap_or(Err(NOT_TRACED)))
        })
    }
}
