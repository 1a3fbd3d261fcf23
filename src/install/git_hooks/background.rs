//! The work that a hook starts. In each worktree one process indexes and at most one waits.

use std::fs::{self, TryLockError};
use std::io::Write;
use std::path::Path;

use super::cannot;
use crate::base::error::Result;
use crate::git::Repository;
use crate::project::Project;

/// Locked while indexing. It then holds the error, if there was one.
const RUNNING: &str = "revgraph-running";
const WAITING: &str = "revgraph-waiting";

pub fn index_head(project: &Project) -> Result<()> {
    let git_dir = project.repository().git_dir();
    let sharing = project.repository().sharing(&git_dir);
    let open = |path: &Path| sharing.open(path).map_err(|cause| cannot("open", path, cause));
    let (running_path, waiting) = (git_dir.join(RUNNING), open(&git_dir.join(WAITING))?);
    // The process that waits reads HEAD when its turn comes, and so does this one's work too.
    if matches!(waiting.try_lock(), Err(TryLockError::WouldBlock)) {
        return Ok(());
    }
    let mut running = open(&running_path)?;
    // Without locks, as on some network disks, the work may be done twice, which is harmless.
    let _ = running.lock();
    drop(waiting);
    let outcome = project.index(&[]).map(drop);
    let error = outcome.as_ref().err().map(ToString::to_string).unwrap_or_default();
    let noted = running.set_len(0).and_then(|()| running.write_all(error.as_bytes()));
    outcome.and(noted.map_err(|cause| cannot("write", &running_path, cause)))
}

pub fn last_error(repository: &Repository) -> Option<String> {
    fs::read_to_string(repository.git_dir().join(RUNNING)).ok().filter(|error| !error.is_empty())
}
