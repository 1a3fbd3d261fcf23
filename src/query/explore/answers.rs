//! What `explore` answers.

use serde::Serialize;

use crate::link::{Confidence, EdgeKind};
use crate::query::Symbol;
use crate::query::flows::answers::Flow;

/// The code that answers a question.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Exploration {
    /// How the main symbols call one another.
    pub flows: Vec<Flow>,
    /// The source, best file first.
    pub files: Vec<ExploredFile>,
    /// The symbols whose source is shown, whole or in part, best first.
    pub symbols: Vec<Symbol>,
    /// The edges between those symbols.
    pub edges: Vec<ExploredEdge>,
    /// Who else uses the first of them.
    pub dependents: Vec<Dependents>,
    /// The next best symbols, for which there was no room.
    pub left_out: Vec<Symbol>,
    /// The names and words of the question that the code does not have.
    pub corrections: Vec<Correction>,
}

impl Exploration {
    /// Drops the least useful row that is not source. Returns whether there was one.
    pub(super) fn shed(&mut self) -> bool {
        self.dependents.pop().is_some()
            || self.flows.pop_if(|flow| flow.steps.len() <= 1).is_some()
            || self.flows.last_mut().and_then(|flow| flow.steps.pop()).is_some()
            || self.corrections.pop().is_some()
    }
}

/// The lines that are shown of one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExploredFile {
    /// From the root of the repository.
    pub path: String,
    /// In the order of the file. No two touch.
    pub ranges: Vec<SourceRange>,
}

/// Lines that follow one another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SourceRange {
    /// The first, counted from 1.
    pub line: u32,
    /// The last.
    pub end_line: u32,
    /// As in the file, except that `explore` cuts a very long line and ends it in `…`.
    pub text: String,
}

/// The first site at which one shown symbol uses another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExploredEdge {
    /// `overrides` leads from a method to one that may run in its place.
    pub kind: EdgeKind,
    /// An id.
    pub from: String,
    /// An id.
    pub to: String,
    /// The line in the file of `from`.
    pub line: u32,
    /// What the edge rests on.
    pub confidence: Confidence,
}

/// Who uses one symbol.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Dependents {
    /// The symbol that is used.
    pub symbol: Symbol,
    /// The first few, tests last.
    pub results: Vec<Symbol>,
    /// How many there are. `None` if so many files name it that they were not read.
    pub total: Option<usize>,
}

/// A name or a word that the code does not have.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Correction {
    /// As it stands in the question.
    pub typed: String,
    /// What it may have meant, nearest first.
    pub nearest: Vec<String>,
    /// Whether the nearest was looked for instead. That is done for words, never for names.
    pub is_applied: bool,
}
