//! Reads and compares git trees.

use std::collections::BTreeMap;

use gix::ObjectId;
use gix::objs::TreeRefIter;
use serde::{Deserialize, Serialize};

use super::{BlobId, Repository, TreeId, cannot_read, paths};
use crate::error::Result;

/// What a path holds after a change.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct FileChange {
    pub(crate) path: String,
    /// `None` when the file is gone.
    pub(crate) blob: Option<BlobId>,
}

/// The two sides of a path that differs.
pub(super) struct Difference {
    pub(super) path: Vec<u8>,
    pub(super) old: Option<BlobId>,
    pub(super) new: Option<BlobId>,
}

/// The regular files and the subfolders of one tree, by name.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: BTreeMap<Vec<u8>, BlobId>,
    pub(super) folders: BTreeMap<Vec<u8>, TreeId>,
}

impl Repository {
    /// The files that differ between two trees, sorted by path. With no `old`, all files of `new`.
    pub(crate) fn tree_changes(&self, old: Option<TreeId>, new: TreeId) -> Result<Vec<FileChange>> {
        let mut differences = Vec::new();
        self.trees().compare(Vec::new(), old, Some(new), &mut differences)?;
        Ok(sorted_changes(differences))
    }

    /// The regular file at `path` in `tree`.
    pub(crate) fn blob_at(&self, tree: TreeId, path: &str) -> Result<Option<BlobId>> {
        self.trees().blob_at(tree, &paths::unescape(path))
    }

    pub(super) fn trees(&self) -> TreeReader<'_> {
        self.trees_of(self.local())
    }

    /// Also sees the trees that `repo` holds in memory.
    pub(super) fn trees_of(&self, repo: gix::Repository) -> TreeReader<'_> {
        TreeReader { repository: self, repo }
    }
}

pub(super) fn sorted_changes(differences: Vec<Difference>) -> Vec<FileChange> {
    let change = |difference: Difference| FileChange {
        path: paths::escape(&difference.path),
        blob: difference.new,
    };
    let mut changes: Vec<_> = differences.into_iter().map(change).collect();
    changes.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    changes
}

/// Reads trees on one thread.
pub(super) struct TreeReader<'r> {
    repository: &'r Repository,
    repo: gix::Repository,
}

impl TreeReader<'_> {
    /// Adds the differences between two trees at `folder`, which is empty or ends in `/`.
    pub(super) fn compare(
        &self,
        folder: Vec<u8>,
        old: Option<TreeId>,
        new: Option<TreeId>,
        differences: &mut Vec<Difference>,
    ) -> Result<()> {
        let mut pending = vec![(folder, old, new)];
        while let Some((folder, old, new)) = pending.pop() {
            if old == new {
                continue;
            }
            let (old, new) = (self.list(old)?, self.list(new)?);
            for (name, old, new) in unequal(old.files, new.files) {
                let path = [&folder[..], &name].concat();
                differences.push(Difference { path, old, new });
            }
            for (name, old, new) in unequal(old.folders, new.folders) {
                pending.push(([&folder[..], &name, b"/"].concat(), old, new));
            }
        }
        Ok(())
    }

    pub(super) fn blob_at(&self, tree: TreeId, path: &[u8]) -> Result<Option<BlobId>> {
        let mut folders = path.split(|&byte| byte == b'/');
        let name = folders.next_back().unwrap_or_default();
        let mut listing = self.list(Some(tree))?;
        for folder in folders {
            listing = self.list(listing.folders.get(folder).copied())?;
        }
        Ok(listing.files.get(name).copied())
    }

    pub(super) fn list(&self, tree: Option<TreeId>) -> Result<Listing> {
        let mut listing = Listing::default();
        let Some(TreeId(id)) = tree.filter(|tree| !tree.0.is_empty_tree()) else {
            return Ok(listing);
        };
        let tree = self.find(id)?;
        for entry in TreeRefIter::from_bytes(&tree.data, id.kind()) {
            let entry = entry.map_err(|cause| cannot_read(format_args!("tree {id}"), cause))?;
            let (name, id) = (entry.filename.to_vec(), entry.oid.to_owned());
            if entry.mode.is_tree() {
                listing.folders.insert(name, TreeId(id));
            } else if entry.mode.is_blob() {
                listing.files.insert(name, BlobId(id));
            }
        }
        Ok(listing)
    }

    fn find(&self, id: ObjectId) -> Result<gix::Tree<'_>> {
        self.repo
            .find_tree(id)
            .or_else(|_| {
                // A treeless clone gets the whole subtree from one fetch.
                self.repository.fetch_objects(&[id]);
                self.repo.find_tree(id)
            })
            .map_err(|cause| cannot_read(format_args!("tree {id}"), cause))
    }
}

/// The names whose values differ, with the old and the new value.
fn unequal<T: Copy + Eq>(
    mut old: BTreeMap<Vec<u8>, T>,
    new: BTreeMap<Vec<u8>, T>,
) -> Vec<(Vec<u8>, Option<T>, Option<T>)> {
    let mut found = Vec::new();
    for (name, new) in new {
        let old = old.remove(&name);
        if old != Some(new) {
            found.push((name, old, Some(new)));
        }
    }
    found.extend(old.into_iter().map(|(name, old)| (name, Some(old), None)));
    found
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Sandbox, describe};

    #[test]
    fn changes_cover_regular_files_only() {
        let sandbox = Sandbox::new("");
        sandbox.run(
            "mkdir d keep; for f in d/x keep/y file link mode; do echo 1 > $f; done; commit
             rm -r d file link; echo 2 > d; mkdir file; echo 3 > file/z; ln -s d link
             chmod +x mode; commit",
        );
        let repo = sandbox.open();
        let (old, new) = (repo.resolve("HEAD~").unwrap().tree, repo.head().unwrap().tree);
        let changes = |old| describe(&repo, &repo.tree_changes(old, new).unwrap());
        assert_eq!(changes(Some(old)), "d=2 -d/x -file file/z=3 -link");
        assert_eq!(changes(None), "d=2 file/z=3 keep/y=1 mode=1");

        let blob = repo.blob_at(new, "file/z").unwrap().unwrap();
        assert_eq!(blob.to_string(), sandbox.run("git rev-parse HEAD:file/z"));
        for absent in ["link", "file", "d/x", ""] {
            assert_eq!(repo.blob_at(new, absent).unwrap(), None);
        }
    }
}
