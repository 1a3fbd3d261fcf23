//! What `affected` is asked, and what it answers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

pub use super::audit::{Audit, AuditedFailure, TestTime};
pub use super::recorded::{NotRecorded, RecordOptions, Recorded, RecordedShare};
pub use super::shards::Shard;
use crate::runners::{KnownFile, Suite, TestFile};
pub use crate::runners::{Runner, TestCommand};

/// How to choose tests. The default follows symbols, without a limit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AffectedOptions {
    /// Only changes at or below these paths count.
    pub paths: Option<Vec<String>>,
    /// The files at `paths` count as changed throughout, whether or not they differ in the range.
    pub assume_changed: bool,
    /// Globs that say which source files are tests, in place of the runners' conventions.
    pub filter: Vec<String>,
    /// Leave out the tests that are more steps than this from a change.
    pub depth: Option<usize>,
    /// What a test depends on.
    pub granularity: Granularity,
    /// Keep the tests of the suites of these names, also of those that do not run by default.
    pub suites: Vec<String>,
    /// Keep one part of the selection.
    pub shard: Option<Shard>,
    /// The path of a test file, of which to say why it is selected or not.
    pub why: Option<String>,
    /// Go by the graph alone, and use no recording.
    pub is_static: bool,
}

impl AffectedOptions {
    /// For the changes at these paths, or for all if there are none.
    pub(super) fn at(paths: &[String]) -> Self {
        Self { paths: (!paths.is_empty()).then(|| paths.to_vec()), ..Self::default() }
    }
}

/// What a verdict on a test rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// What it may reach.
    #[default]
    Graph,
    /// What it did when it was recorded, and what that code refers to.
    Recording,
}

/// The unit in which dependencies are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Granularity {
    /// A test depends on the symbols that it can reach
    #[default]
    Symbol,
    /// A test depends on all of every file that it imports, directly or not
    File,
}

/// The tests that a change can break.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Affected {
    /// Whether a change that the graph cannot explain makes everything run.
    pub all: bool,
    /// Why everything, or a whole project, must run.
    pub reason: Option<String>,
    /// How many test files there are.
    pub total: usize,
    /// The selected files, sorted. It is complete even when `all` is true.
    pub tests: Vec<AffectedTest>,
    /// The selected files that no command runs.
    pub not_run: Vec<NotRun>,
    /// The folders of the projects whose code changed, and in which no test was recognised. The
    /// root is the empty string.
    pub projects_without_tests: Vec<String>,
    /// The changed files that selected nothing, sorted. It is empty when `all` is true.
    pub unreached: Vec<String>,
    /// The packages, crates or modules whose code has changed or leads to a change, sorted by path.
    pub projects: Vec<AffectedProject>,
    /// What the tests took when they were recorded, if any was.
    pub time: Option<RecordedTime>,
    /// The answer for the test file that was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Verdict>,
    /// The runners may find the tests by themselves, as nothing narrows the list.
    #[serde(skip)]
    pub(super) is_unrestricted: bool,
    /// So may the runners of these, all of whose tests are selected.
    #[serde(skip)]
    pub(super) whole_suites: BTreeSet<Arc<Suite>>,
    /// Those of all the tests, selected or not.
    #[serde(skip)]
    pub(super) runners: BTreeSet<Runner>,
    /// All the test files, selected or not.
    #[serde(skip)]
    pub(super) files: BTreeMap<String, KnownFile>,
    /// The milliseconds of those that have been timed.
    #[serde(skip)]
    pub(super) times: BTreeMap<String, u32>,
}

/// Sums of the recorded times of whole test files, in seconds, before a shard is chosen.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct RecordedTime {
    /// Of the selected ones.
    pub selected: f64,
    /// Of the others.
    pub saved: f64,
    /// How many files have no time, and so are in neither sum.
    pub untimed: usize,
}

/// A package, a crate or a module that a change can break.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AffectedProject {
    /// As its manifest has it, or else the name of its folder.
    pub name: String,
    /// Its folder. The root is the empty string.
    pub path: String,
    /// A chain from its code to a change.
    pub because: Vec<ChainStep>,
}

/// Why one test file is selected, or is not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// From the root of the repository.
    pub path: String,
    /// Whether it is among the tests.
    pub selected: bool,
    /// The selected cases, or `None` for the whole file or none of it.
    pub cases: Option<Vec<String>>,
    /// What rules it out, or keeps it from being run.
    pub reason: Option<String>,
    /// The chain that selects it, or else the one that would if it were not ruled out.
    pub because: Vec<ChainStep>,
}

/// What is said of one of [`Affected::projects_without_tests`].
pub(crate) fn no_tests_in(folder: &str) -> String {
    let place = if folder.is_empty() { String::new() } else { format!(" in {folder}/") };
    format!("no tests were recognised{place}, so nothing checks the change")
}

/// A selected test file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AffectedTest {
    /// From the root of the repository.
    pub path: String,
    /// The selected cases as the runner names them, or `None` for the whole file.
    pub cases: Option<Vec<String>>,
    /// A chain from the test to a change.
    pub because: Vec<ChainStep>,
    /// Whether its recording has selected it, or the graph.
    pub evidence: Evidence,
    /// The runner that its project uses.
    pub runner: Runner,
    /// The names of the suites that take it.
    pub suites: Vec<String>,
    #[serde(skip)]
    pub(super) file: TestFile,
    /// The steps that the graph takes from it to a change.
    #[serde(skip)]
    pub(super) distance: usize,
}

impl AffectedTest {
    pub(super) fn new(
        path: &str,
        file: &TestFile,
        cases: Option<Vec<String>>,
        because: Vec<ChainStep>,
    ) -> Self {
        let mut suites: Vec<_> = file.suites.iter().map(|suite| suite.name.clone()).collect();
        suites.dedup();
        Self {
            path: path.to_owned(),
            cases,
            distance: because.len(),
            because,
            evidence: Evidence::Graph,
            runner: file.runner(),
            suites,
            file: file.clone(),
        }
    }

    pub(super) fn set_file(&mut self, file: TestFile) {
        let new =
            Self::new(&self.path, &file, self.cases.take(), std::mem::take(&mut self.because));
        *self = Self { evidence: self.evidence, distance: self.distance, ..new };
    }
}

/// A selected test file that no command runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NotRun {
    /// From the root of the repository.
    pub path: String,
    /// Why, and what would run it.
    pub reason: String,
}

/// One link in the chain from a test to a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChainStep {
    /// From the root of the repository.
    pub path: String,
    /// Where it leads on to the next step, or else where it is declared.
    pub line: u32,
    /// The qualified name of a symbol, or `None` for the file itself.
    pub name: Option<String>,
    /// What it does to the next step, such as `calls`. For the last step, how it changed.
    pub relation: String,
}

impl ChainStep {
    pub(super) fn of_file(path: &str, relation: &str) -> Self {
        Self { path: path.to_owned(), line: 1, name: None, relation: relation.to_owned() }
    }
}
