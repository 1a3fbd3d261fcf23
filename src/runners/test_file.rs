//! The tests of one file, and who runs them.

use std::sync::Arc;

use super::{CargoChoice, Runner, Suite};

/// The case that stands for all the examples in a file's documentation.
pub const EXAMPLES_CASE: &str = "(doctests)";

#[derive(Clone, Debug)]
pub struct TestFile {
    /// Every suite that takes it, and at least one.
    pub suites: Vec<Arc<Suite>>,
    /// Why they cannot run it here. It completes "it ...".
    pub obstacle: Option<String>,
    /// It is written for its runner, so no other can stand in.
    pub is_bound: bool,
    /// The runner may rightly find no test in it: none is visible, or a condition hides them.
    pub may_be_empty: bool,
    pub target: Target,
    /// The classes or suites that hold all its tests, for a runner that knows no files. In Go
    /// it is the package, and in Rust each binary with the file's module, as nextest prints them.
    pub classes: Vec<String>,
    pub cases: Vec<Case>,
    /// There may be more tests than `cases`, so the file can only be run whole.
    pub is_open_ended: bool,
    /// The examples in its documentation are tests.
    pub has_examples: bool,
    /// Files that the runner loads first.
    pub setup: Vec<String>,
    /// Files of which the runner or the tests may use anything, without importing them.
    pub tools: Vec<String>,
    /// The fixtures that every test requests, without naming them.
    pub fixtures: Vec<String>,
}

impl TestFile {
    pub fn whole(suite: impl Into<Arc<Suite>>) -> Self {
        Self {
            suites: vec![suite.into()],
            obstacle: None,
            is_bound: false,
            may_be_empty: false,
            target: Target::None,
            classes: Vec::new(),
            cases: Vec::new(),
            is_open_ended: true,
            has_examples: false,
            setup: Vec::new(),
            tools: Vec::new(),
            fixtures: Vec::new(),
        }
    }

    pub fn named<'n>(self, classes: impl IntoIterator<Item = &'n str>) -> Self {
        Self { classes: classes.into_iter().map(str::to_owned).collect(), ..self }
    }

    pub fn runner(&self) -> Runner {
        self.suites[0].runner
    }
}

/// What a runner needs to know of a test file besides its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    None,
    Cargo(CargoChoice),
    Gradle {
        module: String,
        task: String,
        takes_filters: bool,
    },
    /// Maven's Failsafe runs it, and not Surefire.
    Integration,
    /// A program, a bundle, or the name under which it is imported.
    Project(String),
    /// CTest has a test for each of GoogleTest's, and none for a whole program.
    Discovered,
    /// It cannot be given by its name, but must be left to a search that starts from this folder.
    Searched(String),
}

impl Target {
    pub fn project(&self) -> Option<&str> {
        if let Self::Project(name) = self { Some(name) } else { None }
    }
}

/// A test, or a class or module of tests, that a runner can be asked for by name.
#[derive(Clone, Debug)]
pub struct Case {
    pub symbol: u32,
    pub name: String,
}
