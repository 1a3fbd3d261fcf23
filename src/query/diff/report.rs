//! The answer of `diff`, as plain values.

use std::fmt;

use serde::Serialize;

use super::{ApiChange, Version};
use crate::link::EdgeKind;
use crate::query::Symbol;
use crate::query::answers::{Affected, EntryPoint, Evidence};
use crate::query::lookup::inventory::Problem;

/// What a range of commits does to the graph.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The verdict.
    pub risk: Risk,
    /// In the order of their files and lines.
    pub changes: Vec<Change>,
    /// The references that the change has certainly broken, in the order of their places.
    pub broken: Vec<Broken>,
    /// Those that it has probably broken, each with the doubt in its reason.
    pub suspected: Vec<Broken>,
    /// The edges that it adds against a `[[rule]]`.
    pub violations: Vec<Violation>,
    /// Migrations, schemas, and every changed file that `changes` does not name; by role.
    pub other_files: Vec<OtherFile>,
    /// What did not change but depends on something that did, nearest first.
    pub impacted: Vec<Impacted>,
    /// The routes and other entry points that changed or depend on a change, by kind.
    pub flows: Vec<EntryPoint>,
    /// The changes to exported names, additions last.
    pub api: Vec<ApiChange>,
    /// The release that each changed package's public API asks for.
    pub versions: Vec<Version>,
    /// The packages that import another for the first time.
    pub dependencies: Vec<Dependency>,
    /// The import cycles that the change closes.
    pub cycles: Vec<Cycle>,
    /// The tests that the change can break.
    pub affected: Affected,
    /// The changed functions that no test reaches.
    pub untested: Vec<Symbol>,
    /// `Recording` if all the tests of their projects were recorded, so that none runs them.
    pub untested_evidence: Evidence,
    /// Source files that could not be read or linked, and that changed or may use what did. They
    /// may hide anything.
    pub unanalysed: Vec<Problem>,
    /// Changed files that were read only in part, or left out on purpose, as minified ones are.
    pub warnings: Vec<Problem>,
    /// Changed files that decide what counts. The report holds what the old or the new ones find.
    pub settings: Vec<Problem>,
    /// The walk to the tests ended at its budget.
    #[serde(skip)]
    pub(crate) lacks_coverage: bool,
    #[serde(skip)]
    pub(crate) lacks_far_impact: bool,
}

/// How much care a change calls for.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Risk {
    /// The level that the reasons add up to.
    pub level: RiskLevel,
    /// In words, gravest first. Never empty.
    pub reasons: Vec<String>,
}

/// The levels of [`Risk`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RiskLevel {
    /// No cause for concern was found.
    #[default]
    Low,
    /// One or two causes for concern.
    Medium,
    /// A broken reference, or three causes for concern.
    High,
}

/// One symbol that differs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// All the ways in which it differs.
    pub kinds: Vec<ChangeKind>,
    /// The old symbol if it was removed, or else the new one.
    pub symbol: Symbol,
    /// The old symbol, unless it was added or removed.
    pub before: Option<Symbol>,
    /// Whether it is a test or stands among tests.
    pub is_test: bool,
    /// Whether a generator wrote its file.
    pub is_generated: bool,
}

/// A way in which a symbol differs. Comments, layout and the order of declarations are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is new.
    Added,
    /// It is gone.
    Removed,
    /// It has another name.
    Renamed,
    /// It stands in another file, or belongs to another type.
    Moved,
    /// Something outside its body differs. For a file, that is its imports.
    Signature,
    /// Its body or its initialiser differs. For a file, that is its top-level code.
    Body,
}

/// A reference that no longer works.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Broken {
    /// The symbol that holds the reference: the file, for an import.
    pub symbol: Symbol,
    /// The file of the reference.
    pub path: String,
    /// Its 1-based line.
    pub line: u32,
    /// Its 1-based column, in UTF-8 bytes.
    pub column: u32,
    /// The name as it is written there.
    pub name: String,
    /// What is wrong with it.
    pub kind: Breakage,
    /// What became of the name, in words.
    pub reason: String,
    /// What the name meant before the change, if that is known.
    pub target: Option<Symbol>,
}

/// The ways in which a reference breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Breakage {
    /// It uses a name that is no longer there.
    Missing,
    /// It calls a function that no longer takes its arguments.
    Arguments,
    /// It imports a module or a name that is no longer there.
    Import,
    /// It uses what it may no longer see.
    Access,
    /// It is a type that no longer has all that its interface asks for.
    Implementation,
    /// It uses the result of a call as it was before.
    Result,
    /// It is a request that no route serves now, or a route without its handler.
    Route,
}

/// A symbol that depends on a change.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Impacted {
    /// The dependent symbol.
    pub symbol: Symbol,
    /// The number of steps from the nearest change.
    pub depth: usize,
    /// The id of the previous step.
    pub via: String,
    /// The kind of the edge from this symbol to that step.
    pub kind: EdgeKind,
    /// The line of that edge.
    pub line: u32,
    /// Whether it is a test or stands among tests.
    pub is_test: bool,
}

/// A changed file that is not in the graph.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OtherFile {
    /// From the root of the repository.
    pub path: String,
    /// What the change does to it.
    pub status: FileStatus,
    /// What it is there for, going by its path.
    pub role: FileRole,
}

/// What a change does to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
}

/// What a file is there for. Those that a reviewer must not miss come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FileRole {
    /// A step that changes a database.
    Migration,
    /// The shape of a database or of messages.
    Schema,
    /// A manifest, a lockfile or a submodule.
    Dependencies,
    /// What the program or its tools are set up with.
    Settings,
    /// A workflow or a pipeline.
    Ci,
    /// A page that code renders.
    Template,
    /// Code that the graph leaves out, or in which no symbol changed.
    Source,
    /// What tests read or compare with.
    Fixture,
    /// Texts in other languages.
    Translation,
    /// A picture, a font or a style sheet.
    Asset,
    /// What people read.
    Docs,
    /// What a generator wrote.
    Generated,
    /// Anything else.
    Other,
}

/// An edge that a `[[rule]]` of the settings denies.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The symbol that holds the edge: the file, for an import.
    pub symbol: Symbol,
    /// The file of the edge.
    pub path: String,
    /// Its line.
    pub line: u32,
    /// What sort of edge it is.
    pub kind: EdgeKind,
    /// The id of what it leads to, or `package:NAME`.
    pub to: String,
    /// The `reason` of the rule, or else what it denies.
    pub reason: String,
}

/// A package that has begun to import another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Dependency {
    /// The folder of the package that imports. The root is `.`.
    pub from: String,
    /// The folder of the package that is imported.
    pub to: String,
    /// The file of the first such import.
    pub path: String,
    /// Its line.
    pub line: u32,
}

/// Files that import each other in a ring.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cycle {
    /// Each imports the next, and the last imports the first.
    pub files: Vec<String>,
    /// The file of the new import that closes the ring.
    pub path: String,
    /// Its line.
    pub line: u32,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for RiskLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for FileRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for FileStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
