//! Symlinks and submodules. No graph holds them, but a change to one can break a test.

use std::io;
use std::path::Path;

use gix::index::Entry;
use gix::index::entry::{Flags, Mode};

use super::filters::hash_blob;
use super::trees::Difference;
use super::{Repository, TreeId, paths};
use crate::base::error::Result;

impl Repository {
    /// The paths of those that differ between two trees, or between a tree and the index.
    pub(crate) fn changed_links(&self, old: TreeId, new: Option<TreeId>) -> Result<Vec<String>> {
        let mut differences = Vec::new();
        match new {
            Some(new) => {
                self.trees().compare(Vec::new(), Some(old), Some(new), &mut differences)?
            }
            None if self.work_dir().is_none() => {}
            None => differences = self.compare_index(&self.read_index()?, old)?,
        }
        let links = differences.into_iter().filter(Difference::is_link);
        Ok(links.map(|link| paths::escape(&link.path)).collect())
    }

    pub(crate) fn links_in(&self, tree: TreeId) -> Result<Vec<String>> {
        self.changed_links(self.empty_revision().tree, Some(tree))
    }

    /// The paths of those that differ between the index and the disk. A submodule does if it is
    /// at another commit or has uncommitted changes.
    pub(crate) fn unstaged_links(&self) -> Result<Vec<String>> {
        let (Some(root), index) = (self.work_dir(), self.read_index()?) else {
            return Ok(Vec::new());
        };
        let is_hidden =
            |entry: &Entry| entry.flags.intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID);
        let differs = |entry: &&Entry| {
            let place = || paths::native(entry.path(&index)).map(|path| root.join(path));
            match entry.mode {
                _ if is_hidden(entry) => false,
                Mode::SYMLINK => !place().and_then(|link| leads_as(&link, entry)).unwrap_or(false),
                Mode::COMMIT => {
                    place().is_ok_and(|folder| has_moved(&folder, entry).unwrap_or(true))
                }
                _ => false,
            }
        };
        let changed = index.entries().iter().filter(differs);
        Ok(changed.map(|entry| paths::escape(entry.path(&index))).collect())
    }
}

fn leads_as(link: &Path, entry: &Entry) -> io::Result<bool> {
    // Without symlinks, git checks one out as a file that holds its target.
    let target = match link.symlink_metadata()? {
        file if file.is_file() && file.len() < 4096 => std::fs::read(link)?,
        _ => link.read_link()?.into_os_string().into_encoded_bytes(),
    };
    Ok(hash_blob(entry.id.kind(), &target[..], target.len() as u64)?.0 == entry.id)
}

fn has_moved(folder: &Path, entry: &Entry) -> Result<bool> {
    if folder.is_symlink() || !folder.join(".git").exists() {
        // One that is not checked out is an empty folder.
        return Ok(!folder.symlink_metadata().is_ok_and(|folder| folder.is_dir()));
    }
    let submodule = Repository::discover(folder, false)?;
    let head = submodule.head()?;
    Ok(head.commit.is_none_or(|commit| commit.0 != entry.id)
        || submodule.dirty_files(head.tree, &|_| false)? != Default::default())
}
