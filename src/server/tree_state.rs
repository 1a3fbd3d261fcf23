//! What the working tree held at one moment, to tell a real change from a mere event.

use std::time::SystemTime;

use super::served_project::stamp;
use crate::base::error::Result;
use crate::git::{FileChange, Revision};
use crate::project::Project;

#[derive(PartialEq)]
pub(crate) struct Sighting {
    head: Revision,
    base: Option<Revision>,
    sources: Vec<FileChange>,
    /// The other dirty files, such as a test's data, with their times and sizes.
    others: Vec<(String, Option<(SystemTime, u64)>)>,
}

impl Sighting {
    pub fn of(project: &Project, base: Option<&str>) -> Result<Self> {
        let catalog = &project.catalog;
        let head = catalog.repository.head()?;
        let base = base.map(|base| catalog.repository.resolve(base)).transpose()?;
        let dirty = project.run(|| catalog.dirty_files(head.tree))?;
        let root = catalog.repository.work_dir();
        let others = dirty.other.into_iter().filter(|path| !is_editors(path)).filter_map(|path| {
            let file = root?.join(&path);
            Some((path, stamp(&file)))
        });
        Ok(Self { head, base, sources: dirty.changes, others: others.collect() })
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
