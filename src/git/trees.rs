//! Reads and compares git trees.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use gix::ObjectId;
use gix::objs::TreeRefIter;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{BlobId, Repository, TreeId, cannot_read, paths};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::threads::checkpoint;

/// A few small trees that repeat each other can spell out billions of paths. Each path is charged
/// its length and [`PATH_OVERHEAD`], which allows for about four million.
const PATH_BUDGET: usize = 640 << 20;
const PATH_OVERHEAD: usize = 100;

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

impl Difference {
    /// A symlink or a submodule that differs has no file on either side.
    pub(super) fn of_link(path: Vec<u8>) -> Self {
        Self { path, old: None, new: None }
    }

    pub(super) fn is_link(&self) -> bool {
        self.old == self.new
    }
}

/// The regular files, the subfolders, and the symlinks and submodules of one tree, by name.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: BTreeMap<Vec<u8>, BlobId>,
    pub(super) folders: BTreeMap<Vec<u8>, TreeId>,
    pub(super) links: BTreeMap<Vec<u8>, ObjectId>,
}

/// The folders that have been read so far.
pub(super) type Listings = FxHashMap<TreeId, Listing>;

impl Repository {
    /// The files that differ between two trees, sorted by path. With no `old`, all files of `new`.
    pub(crate) fn tree_changes(&self, old: Option<TreeId>, new: TreeId) -> Result<Vec<FileChange>> {
        let mut differences = Vec::new();
        self.trees().compare(Vec::new(), old, Some(new), &mut differences)?;
        Ok(sorted_changes(differences))
    }

    /// The regular file at `path` in `tree`.
    pub(crate) fn blob_at(&self, tree: TreeId, path: &str) -> Result<Option<BlobId>> {
        self.trees().blob_at(tree, &paths::unescape(path), &mut Listings::default())
    }

    /// The same for many paths, reading each folder once.
    pub(crate) fn blobs_at(&self, tree: TreeId, paths: &[&str]) -> Result<Vec<Option<BlobId>>> {
        let (trees, mut listings) = (self.trees(), Listings::default());
        paths
            .iter()
            .map(|path| trees.blob_at(tree, &paths::unescape(path), &mut listings))
            .collect()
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
    let files = differences.into_iter().filter(|difference| !difference.is_link());
    let mut changes: Vec<_> = files.map(change).collect();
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
        let (mut pending, mut budget) = (vec![(folder, old, new)], PATH_BUDGET);
        let mut join = |parts: &[&[u8]]| {
            let path = parts.concat();
            budget = budget.checked_sub(path.len() + PATH_OVERHEAD).ok_or_else(too_many_paths)?;
            Ok::<_, Error>(path)
        };
        while let Some((folder, old, new)) = pending.pop() {
            if old == new {
                continue;
            }
            let (old, new) = (self.list(old)?, self.list(new)?);
            for (name, old, new) in unequal(old.files, new.files) {
                differences.push(Difference { path: join(&[&folder, &name])?, old, new });
            }
            for (name, ..) in unequal(old.links, new.links) {
                differences.push(Difference::of_link(join(&[&folder, &name])?));
            }
            for (name, old, new) in unequal(old.folders, new.folders) {
                pending.push((join(&[&folder, &name, b"/"])?, old, new));
            }
        }
        Ok(())
    }

    pub(super) fn blob_at(
        &self,
        mut tree: TreeId,
        mut path: &[u8],
        listings: &mut Listings,
    ) -> Result<Option<BlobId>> {
        loop {
            let listing = match listings.entry(tree) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => slot.insert(self.list(Some(tree))?),
            };
            let Some(slash) = path.iter().position(|&byte| byte == b'/') else {
                return Ok(listing.files.get(path).copied());
            };
            let Some(&folder) = listing.folders.get(&path[..slash]) else { return Ok(None) };
            (tree, path) = (folder, &path[slash + 1..]);
        }
    }

    pub(super) fn list(&self, tree: Option<TreeId>) -> Result<Listing> {
        checkpoint();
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
            } else {
                listing.links.insert(name, id);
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
            .map_err(|cause| match self.repo.has_object(id) {
                true => cannot_read(format_args!("tree {id}"), cause),
                false => self.repository.lacks(format_args!("tree {id}")),
            })
    }
}

fn too_many_paths() -> Error {
    Error::new(ErrorKind::Repository, "this revision has too many paths: several million")
        .with_hint("`git ls-tree -r` shows them; name another revision with --rev")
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
