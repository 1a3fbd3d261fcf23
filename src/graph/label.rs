//! Which files a graph describes, as answers name them.

use std::fmt;

use crate::git::Revision;

/// It is shown as `<id>` or `<id>+<overlay>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub revision: Revision,
    pub overlay: Option<Overlay>,
}

/// Files that are laid over a revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    WorkingTree,
    Index,
    /// What merging another commit would change.
    Merge,
    /// The earlier versions of files that are assumed to have changed.
    Former,
    /// The one file that a question about history names.
    History,
}

impl Label {
    pub fn of(revision: Revision) -> Self {
        Self { revision, overlay: None }
    }

    pub fn is_working_tree(self) -> bool {
        self.overlay == Some(Overlay::WorkingTree)
    }

    pub fn abbreviated(self) -> String {
        self.with_id(abbreviate(self.revision))
    }

    fn with_id(self, id: String) -> String {
        match self.overlay {
            Some(overlay) => format!("{id}+{}", overlay.name()),
            None => id,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.with_id(self.revision.to_string()))
    }
}

impl Overlay {
    /// It ends a label, and names the overlay's slot in the store.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::WorkingTree => "worktree",
            Self::Index => "index",
            Self::Merge => "merge",
            Self::Former => "former",
            Self::History => "history",
        }
    }
}

/// The id of a commit or a tree, cut to the length that people read.
pub(crate) fn abbreviate(id: impl fmt::Display) -> String {
    format!("{id:.10}")
}
