//! What `affected` is asked, and what it answers.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;

pub use super::audit::{Audit, AuditedFailure, TestTime};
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

/// One of several parts, parsed from `I/N` with `I` counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: NonZeroUsize,
    count: NonZeroUsize,
}

impl Shard {
    pub(super) fn has(self, position: usize) -> bool {
        position % self.count == self.index.get() - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.index <= shard.count);
        shard.ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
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
    /// The runner that its project uses.
    pub runner: Runner,
    /// The names of the suites that take it.
    pub suites: Vec<String>,
    #[serde(skip)]
    pub(super) file: TestFile,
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
            because,
            runner: file.runner(),
            suites,
            file: file.clone(),
        }
    }

    pub(super) fn set_file(&mut self, file: TestFile) {
        *self = Self::new(&self.path, &file, self.cases.take(), std::mem::take(&mut self.because));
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
