//! What one file's code does besides its edges, with the symbols that this is about.

use serde::{Deserialize, Serialize};

use crate::facts::{NameId, Statement};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Marks {
    /// As in [`crate::facts::Runtime`].
    pub statements: Option<Vec<Statement>>,
    /// Sorted by kind.
    pub all: Vec<Mark>,
}

impl Marks {
    pub fn of_kind(&self, kind: MarkKind) -> &[Mark] {
        let rest = &self.all[self.all.partition_point(|mark| mark.kind < kind)..];
        &rest[..rest.partition_point(|mark| mark.kind == kind)]
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub kind: MarkKind,
    /// Whose code it is, as an index into the ends.
    pub from: u32,
    pub is_eager: bool,
    pub line: u32,
    pub name: NameId,
    /// An index into the ends.
    pub target: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum MarkKind {
    /// Calls the method of that name on something from elsewhere.
    Method,
    /// Has that word, with no link.
    Word,
    /// Asks for the fixture of that name, and the nearest is the target.
    Request,
    /// Imports that specifier, which leads to no file.
    Import,
    /// Has a base of that name that is not in the repository.
    ForeignBase,
    /// Uses the target, which is a file, as a value.
    Namespace,
    /// The same, but only to put it into a table or to take one member by a string.
    Stored,
    /// Asks the target, which is a file, for a name that it does not declare.
    Lacks,
    /// Exports the target, which it has imported.
    Reexport,
    /// Changes the target or, with none, an object that it was given, or its member of that name.
    Write,
    /// Changes what the target returns.
    WriteToResult,
    /// Changes something outside the repository, by a call of that path.
    Outside,
    /// Has a decorator from outside the repository, at that path.
    Decorator,
    /// Calls a function that it was given, or one from a table.
    CallValue,
    /// Uses the members of the target, or of anything, whose names fit the name. That has a
    /// [`crate::facts::HOLE`] for each part that is not known.
    Computed,
    /// Loads what fits the name, or anything in the folder of the target.
    Load,
    /// Asks for the classes that derive from the target, or from any.
    Heirs,
    /// Reads the documentation of the target, or of anything.
    Doc,
    /// Hands the target, which is a class, to the dependency at that path.
    Give,
    /// Opens or hands on what fits the name, which is a [`crate::facts::path_pattern::PathPattern`].
    Path,
    /// Goes through the files that fit it.
    ListedPath,
    /// Is a constant with that value.
    HeldPath,
    /// Uses a name that only a macro can have declared in the target, which is a module.
    Generated,
}
