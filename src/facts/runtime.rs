//! What a blob's code does when it runs, as far as its sites do not say. Test selection needs it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{DeclId, ExprId, NameId};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Runtime {
    pub mentions: Mentions,
    /// `None` unless the language runs a file from top to bottom, and the notes have its effects.
    pub statements: Option<Vec<Statement>>,
    /// Those of the constants that hold paths come first.
    pub notes: Vec<Note>,
    /// The names under which it may apply a macro that the compiler runs.
    pub applied: Vec<String>,
}

impl Runtime {
    pub fn paths_held_by(&self, constant: DeclId) -> impl Iterator<Item = ExprId> {
        let held = self.notes.iter().take_while(|note| note.kind == NoteKind::HoldPath);
        held.filter(move |note| note.owner == constant).map(|note| note.other)
    }
}

/// Which names count as a use of whatever is called so, although they lead to no symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mentions {
    /// Only the guesses.
    #[default]
    Guesses,
    /// Also the methods of foreign types, since a type can stand in for one without naming it.
    Methods,
    /// Every word, since links leave too much out: macros, conversions, symbols passed as names.
    Words,
}

/// Top-level code outside the declarations. Statements that share a line are one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    pub lines: RangeInclusive<u32>,
    /// Of its tokens, without those of the symbols and imports in it.
    #[serde(with = "postcard::fixint::le")]
    pub hash: u64,
    pub kind: StatementKind,
}

/// From the one that matters most on import to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum StatementKind {
    Code,
    /// It says how the rest of the file is to be read.
    Directive,
    /// It says how annotations are to be read.
    TypeDirective,
    /// It does not run on import, but at most when the file is run as a program.
    Script,
}

/// What a site does with the thing that it names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    #[default]
    Plain,
    /// Hands it to a call, which may run it.
    Passed,
    /// Calls it, and then calls the result, as a decorator with arguments does.
    Applied,
    /// It stands in a function that is returned, and so runs only when that result is called.
    Returned,
    /// Reads or sets its name or its documentation. A string is not used to look anything up.
    Inspected,
    /// Names it as a type, in an annotation, a test of a value's class or an erased import.
    Type,
    /// Exports it under its own name, in an object.
    Listed,
    /// Puts it into a table.
    Stored,
    /// Builds a path from it, which has a note of its own.
    Extended,
    /// Takes it from a value, which a module never is.
    Member,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    pub owner: DeclId,
    pub is_eager: bool,
    pub line: u32,
    pub name: NameId,
    /// What it is about, and a second part. Each kind says what they are.
    pub subject: ExprId,
    pub other: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NoteKind {
    /// The name stands where there is no site.
    Word,
    /// Changes what the subject leads into. If that is not known, it is an object that was given,
    /// or its member of that name.
    Write,
    /// The same for the result of a call of the subject.
    WriteToResult,
    /// Calls the subject and drops the result, so the call is there for an effect.
    Discard,
    Decorate,
    /// Calls a parameter, a local or an item of a table.
    CallValue,
    /// Reads a member of the subject, whose name is the text `other`.
    Compute,
    /// The same, and calls it at once.
    Dispatch,
    /// Goes through the members of the subject, of which it wants those that fit the text `other`.
    Enumerate,
    /// Loads the module or the class that the text `other` names.
    Load,
    /// Asks for the folder of the package that the subject is, or else of its own.
    Folder,
    /// Asks for the classes that derive from the subject.
    Heirs,
    /// Reads the documentation of the subject, or else that of its own file.
    Doc,
    /// Passes the class that the subject is, or an instance of it, to a call of `other`.
    Give,
    /// Builds the path that the text `other` is, and hands it on.
    Path,
    /// Opens the file there.
    ReadPath,
    /// Goes through the files that fit it.
    ListPath,
    /// Its owner is a constant with that path as its value.
    HoldPath,
}
