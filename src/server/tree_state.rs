//! What the working tree held at one moment, to tell a real change from a mere event.

use crate::base::error::Result;
use crate::git::{FileChange, Revision, Stamp};
use crate::project::{Project, Snapshot};

#[derive(PartialEq)]
pub(crate) struct TreeState {
    head: Revision,
    sources: Vec<FileChange>,
    /// The other dirty files, such as a test's data.
    others: Vec<(String, Option<Stamp>)>,
}

impl TreeState {
    pub fn now(project: &Project) -> Result<Self> {
        Ok(Self::of(project, &project.snapshot_without_copies(None)?))
    }

    /// `working_tree` has just been taken.
    pub fn of(project: &Project, working_tree: &Snapshot) -> Self {
        let (dirty, root) = (working_tree.dirty_files(), project.repository().work_dir());
        let stamped = |path: &String| Some((path.clone(), Stamp::of(&root?.join(path))));
        let others = dirty.other.iter().filter(|path| !is_editors(path)).filter_map(stamped);
        Self { head: working_tree.base(), sources: dirty.changes.clone(), others: others.collect() }
    }

    /// Takes as seen whatever is no source file. A test run that writes a report or a snapshot
    /// would otherwise start the next run.
    pub fn overlook_outputs(&mut self, later: Self) {
        self.others = later.others;
    }
}

/// Swap files, backups and locks, which editors write while someone types.
fn is_editors(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.starts_with(".#")
        || ["~", "#", ".swp", ".swo", ".swx"].iter().any(|end| name.ends_with(end))
}
