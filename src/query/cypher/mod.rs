//! `cypher`: read-only openCypher over the [`WholeGraph`].
//!
//! [`compile`] checks the parser's tree and turns it into a [`program`], in which every variable is
//! a slot of one row. [`plan`] orders each `MATCH` and chooses how to walk it. [`run`] pushes the row
//! through the clauses with a weight, which says how many equal rows it stands for: that is how paths
//! are counted without being listed.

mod compile;
mod memory;
mod plan;
mod program;
mod run;
mod value;

use serde::Serialize;

use super::Answer;
use crate::base::error::{Error, ErrorKind, Result};
use crate::graph::{Graph, WholeGraph};
pub(crate) use compile::compile;
use program::Program;

/// What someone who writes a query has to know.
pub const SCHEMA: &str = "Nodes: :Symbol and one of :File :Module :Class :Struct :Interface :Enum :Type \
:Function :Method :Field :Constant :Variable :Macro :Route :Test, with id, name, qualified_name, kind, \
path, line, end_line, language, parent (an id), is_test, is_exported. Edges, one per site: CALLS \
REFERENCES IMPORTS (file to file) EXTENDS IMPLEMENTS OVERRIDES HANDLES (route to handler) \
REQUESTS (client to route, job to handler), with path, \
line, column, name, confidence.";

const DEFAULT_BUDGET: u64 = 200_000_000;
const DEFAULT_MEMORY: u64 = 512 << 20;

/// What a query is run with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CypherOptions {
    /// The values of `$name`.
    pub parameters: serde_json::Map<String, serde_json::Value>,
    /// The most steps that it may take. A step is an edge looked at, an expression evaluated, or
    /// four bytes made.
    pub budget: u64,
    /// The most bytes that its values, groups and rows may take at once, whatever the budget.
    pub memory: u64,
}

impl Default for CypherOptions {
    fn default() -> Self {
        Self { parameters: Default::default(), budget: DEFAULT_BUDGET, memory: DEFAULT_MEMORY }
    }
}

/// The result of a query.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The alias of each column, or else its expression as it was written.
    pub columns: Vec<String>,
    /// A node or a relationship is an object of its properties, and a path is
    /// `{"nodes": [...], "relationships": [...]}`.
    pub rows: Vec<Vec<serde_json::Value>>,
    /// How much of the budget it took.
    pub steps: u64,
}

pub(crate) fn cypher(
    graph: &Graph,
    whole: &WholeGraph,
    program: &Program,
    options: &CypherOptions,
) -> Result<Answer<Table>> {
    Ok(Answer::of(graph, run::table(whole, program, options)?))
}

fn mistake(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, cause)
}
