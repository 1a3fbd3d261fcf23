//! What `flows` answers.

use std::fmt;

use serde::Serialize;

use crate::link::{Confidence, EdgeKind};
use crate::query::Symbol;

/// What starts at the entry points, or at the symbols that a question names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Flows {
    /// No name was given, so each flow has only its main line.
    #[serde(skip)]
    pub(crate) is_list: bool,
    /// In a list, those of one kind stand together, and those of examples last.
    pub flows: Vec<Flow>,
}

/// A tree of calls.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Flow {
    /// Where it starts.
    pub symbol: Symbol,
    /// `None` if that is no entry point, and in `explore`.
    pub kind: Option<EntryKind>,
    /// Whether it starts in an example, a benchmark or a build script.
    pub is_example: bool,
    /// The names of what `symbol` calls and no step shows.
    pub folded: Vec<String>,
    /// Depth first, and in the order of the source. A symbol has one step at most.
    pub steps: Vec<FlowStep>,
}

impl Flow {
    pub(crate) fn new(symbol: Symbol, steps: Vec<FlowStep>) -> Self {
        Self { symbol, kind: None, is_example: false, folded: Vec::new(), steps }
    }
}

/// One symbol that a flow reaches.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FlowStep {
    /// Where this step arrives.
    pub symbol: Symbol,
    /// The number of steps from the start.
    pub depth: usize,
    /// The id of the previous step.
    pub via: String,
    /// `references` passes a function on, and `overrides` leads to a method that may run instead.
    pub kind: EdgeKind,
    /// The line of the site, in the file of the previous step.
    pub line: u32,
    /// What the step rests on.
    pub confidence: Confidence,
    /// The names of what it calls and no step shows.
    pub folded: Vec<String>,
}

/// A symbol at which control enters the program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The symbol.
    pub symbol: Symbol,
    /// Who calls it.
    pub kind: EntryKind,
}

/// How control enters the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EntryKind {
    /// A main function, or a script that nothing imports
    Main,
    /// A route of a server
    Route,
    /// A command of a command line
    Command,
    /// A function that is handed to a framework to call
    Handler,
    /// A public function that the program itself does not use
    Api,
}

impl fmt::Display for EntryKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
