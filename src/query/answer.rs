//! What every answer has in common.

use serde::Serialize;

use crate::facts::SymbolKind;
use crate::git::Revision;
use crate::graph::{Graph, Label, SymbolRef};

const SCHEMA: u32 = 1;

/// An answer, with the revision that it describes and what it is known to lack.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer<T> {
    /// The version of the JSON format.
    pub schema: u32,
    /// A commit id, `<commit>+worktree` or `<commit>+index`; for a comparison, two of them joined by `..`.
    pub revision: String,
    /// What `revision` spells.
    #[serde(skip)]
    pub(crate) subject: Subject,
    /// False if rows were left out, or if some source file could not be analysed.
    pub complete: bool,
    /// How many rows were left out.
    pub omitted: usize,
    /// Why the answer is not complete.
    pub notes: Vec<String>,
    /// The answer itself.
    #[serde(flatten)]
    pub body: T,
}

/// The revision that an answer describes, or the two that it compares.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subject {
    pub old: Option<Label>,
    pub new: Label,
}

impl Subject {
    pub fn abbreviated(self) -> String {
        self.spelled(Label::abbreviated)
    }

    fn spelled(self, spell: fn(Label) -> String) -> String {
        self.old.into_iter().chain([self.new]).map(spell).collect::<Vec<_>>().join("..")
    }
}

impl From<Label> for Subject {
    fn from(label: Label) -> Self {
        Self { old: None, new: label }
    }
}

impl From<Revision> for Subject {
    fn from(revision: Revision) -> Self {
        Label::of(revision).into()
    }
}

impl<T> Answer<T> {
    /// For an answer that rests on no graph.
    pub(crate) fn about(subject: impl Into<Subject>, body: T) -> Self {
        let subject = subject.into();
        let revision = subject.spelled(|label| label.to_string());
        Self {
            schema: SCHEMA,
            revision,
            subject,
            complete: true,
            omitted: 0,
            notes: Vec::new(),
            body,
        }
    }

    pub(super) fn of(graph: &Graph, body: T) -> Self {
        let mut answer = Self::about(graph.label, body);
        match graph.snapshot.counts.gaps + graph.unreadable.len() {
            0 => {}
            1 => answer.note("1 file could not be analysed; `revgraph status` names it".into()),
            gaps => answer
                .note(format!("{gaps} files could not be analysed; `revgraph status` names them")),
        }
        answer
    }

    pub(super) fn comparing(old: &Graph, new: &Graph, body: T) -> Self {
        let mut answer = Self::of(new, body);
        answer.set_subject(Subject { old: Some(old.label), new: new.label });
        answer
    }

    pub(super) fn set_subject(&mut self, subject: Subject) {
        (self.subject, self.revision) = (subject, subject.spelled(|label| label.to_string()));
    }

    pub(super) fn note(&mut self, why: String) {
        self.complete = false;
        self.notes.push(why);
    }

    pub(super) fn omitting(mut self, rows: usize, why: impl FnOnce() -> String) -> Self {
        if rows > 0 {
            self.omitted += rows;
            self.note(why());
        }
        self
    }
}

/// A node of the graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// Opaque. It survives edits to the body and shifts of lines.
    pub id: String,
    /// From the root of the repository.
    pub path: String,
    /// As it is declared. A file's is the last part of its path.
    pub name: String,
    /// With the named types and functions around it, joined by dots.
    pub qualified_name: String,
    /// What sort of thing it is.
    pub kind: SymbolKind,
    /// The language of its file.
    pub language: &'static str,
    /// The 1-based line of the name.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
}

impl From<SymbolRef<'_>> for Symbol {
    fn from(symbol: SymbolRef) -> Self {
        Self {
            id: symbol.id(),
            path: symbol.path().to_owned(),
            name: symbol.name().to_owned(),
            qualified_name: symbol.qualified_name().to_owned(),
            kind: symbol.kind(),
            language: symbol.file.language.name,
            line: symbol.outline().line,
            end_line: *symbol.outline().lines().end(),
        }
    }
}
