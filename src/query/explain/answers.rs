//! What `explain` answers.

use serde::Serialize;

use crate::link::{Confidence, EdgeKind};
use crate::query::Symbol;

/// How the names on one line were resolved. Its texts are for people, and may be reworded.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// From the root of the repository.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The text of the line, if the file was read.
    pub source: String,
    /// What keeps the whole file or line from having edges, or puts them in doubt.
    pub causes: Vec<Cause>,
    /// The places on the line that use a name.
    pub sites: Vec<ExplainedSite>,
    /// The edges that stand on the line and belong to no site: those of implicit interfaces, and of
    /// routes that a file has by its path.
    pub other_edges: Vec<ExplainedEdge>,
    /// The grammar's nodes that touch the line, outermost first.
    pub syntax: Vec<SyntaxNode>,
}

/// One use of a name.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExplainedSite {
    /// From 1, in UTF-8 bytes.
    pub column: u32,
    /// As it is written.
    pub name: String,
    /// What the name is used for, such as `call` or `import`.
    pub role: &'static str,
    /// The edges that it has in the graph.
    pub edges: Vec<ExplainedEdge>,
    /// Why none of them has a target.
    pub cause: Option<Cause>,
    /// The symbols of that name, if it has no target.
    pub namesakes: Vec<Symbol>,
    /// The caps that cut a look-up short, such as `128 ancestors of a type`.
    pub limits: Vec<String>,
    /// Each is followed by those that it rests on, one level deeper.
    pub steps: Vec<ExplainedStep>,
}

/// An edge that starts at a site.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExplainedEdge {
    /// How the two are related.
    pub kind: EdgeKind,
    /// What the edge rests on.
    pub confidence: Confidence,
    /// `None` for a guess.
    pub to: Option<Symbol>,
    /// The target certainly does not take the arguments of the call.
    pub misfit: bool,
}

/// A question that had to be answered on the way.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExplainedStep {
    /// From 0.
    pub depth: usize,
    /// What was asked.
    pub question: String,
    /// What was found.
    pub finding: String,
    /// Where it was looked for, and what cut that short.
    pub notes: Vec<String>,
    /// It lies on the way from the site to its cause.
    pub decisive: bool,
}

/// Why there is no edge.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// What sort of cause it is.
    pub kind: CauseKind,
    /// The cause, with the names and places concerned.
    pub text: String,
}

/// The sorts of [`Cause`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CauseKind {
    /// A file is left out of the graph, or could not be read.
    NotIndexed,
    /// The grammar could not parse a part of a file.
    SyntaxError,
    /// No pattern takes anything on the line for the use of a name.
    NoSite,
    /// An import would have to lead to a file of the repository, and does not.
    Import,
    /// It comes from a dependency, or is taken to.
    External,
    /// Nothing in sight declares a name.
    Name,
    /// A type or a module of the repository lacks a member.
    Member,
    /// The type of a value is not known.
    Untyped,
    /// It is a part of the language's standard library.
    Standard,
    /// The arguments of a call choose none of its candidates, or several.
    Overload,
    /// It names a local or something anonymous, and those are no symbols.
    NoSymbol,
    /// A method overrides nothing, or a string, a route or an event leads nowhere.
    NoMatch,
    /// A cap cut a look-up short.
    Limit,
}

impl std::fmt::Display for CauseKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl Cause {
    pub(super) fn new(kind: CauseKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }
}

/// A node of the syntax tree, named as a pattern would name it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SyntaxNode {
    /// From 0.
    pub depth: usize,
    /// Its field in its parent.
    pub field: Option<String>,
    /// The grammar's name for it.
    pub kind: String,
    /// False for a keyword or a sign, which a pattern writes in quotes.
    pub named: bool,
    /// That of a node with no children, if it stands on one line.
    pub text: Option<String>,
}
