//! Reads git's index and compares it with a tree.

use gix::index::entry::{Flags, Mode, Stage};
use gix::index::{Entry, State};

use super::trees::{Difference, sorted_changes};
use super::{BlobId, FileChange, Repository, TreeId, cannot_read};
use crate::base::error::Result;

/// The index entries under one name in a folder.
pub(super) struct Child<'i> {
    pub(super) name: &'i [u8],
    pub(super) is_folder: bool,
    /// Everything in the folder, or the stages of the file. Never empty.
    pub(super) entries: &'i [Entry],
}

impl Child<'_> {
    /// The tree of a folder that a sparse index does not spell out.
    pub(super) fn sparse_tree(&self, index: &State, folder: &[u8]) -> Option<TreeId> {
        let [entry] = self.entries else { return None };
        let is_this_folder = entry.path(index).len() == folder.len() + self.name.len() + 1;
        (self.is_folder && entry.mode.is_sparse() && is_this_folder).then_some(TreeId(entry.id))
    }
}

/// Groups `entries`, which all lie in `folder`, by their next path component.
pub(super) fn children<'i>(
    index: &'i State,
    folder: &[u8],
    mut entries: &'i [Entry],
) -> impl Iterator<Item = Child<'i>> {
    let start = folder.len();
    let below = move |entry: &'i Entry| -> &'i [u8] {
        let path: &[u8] = entry.path(index);
        path.get(start..).unwrap_or_default()
    };
    std::iter::from_fn(move || {
        let path = below(entries.first()?);
        let slash = path.iter().position(|&byte| byte == b'/');
        let belongs = |entry: &&'i Entry| match slash {
            Some(slash) => below(entry).starts_with(&path[..=slash]),
            None => below(entry) == path,
        };
        let (group, rest) = entries.split_at(entries.iter().take_while(belongs).count());
        entries = rest;
        Some(Child {
            name: &path[..slash.unwrap_or(path.len())],
            is_folder: slash.is_some(),
            entries: group,
        })
    })
}

/// The regular file that the stages of one path hold: our side, in a conflict.
pub(super) fn staged_blob(stages: &[Entry]) -> Option<BlobId> {
    let entry =
        stages.iter().find(|entry| matches!(entry.stage(), Stage::Unconflicted | Stage::Ours))?;
    let is_file = entry.mode == Mode::FILE || entry.mode == Mode::FILE_EXECUTABLE;
    (is_file && !entry.flags.contains(Flags::INTENT_TO_ADD)).then_some(BlobId(entry.id))
}

impl Repository {
    /// How the index differs from `head`, sorted by path. Nothing, in a bare repository.
    pub(crate) fn staged_files(&self, head: TreeId) -> Result<Vec<FileChange>> {
        if self.work_dir().is_none() {
            return Ok(Vec::new());
        }
        Ok(sorted_changes(self.compare_index(&self.read_index()?, head)?))
    }

    /// Reads the index afresh: a cached one could miss a write within the clock's resolution.
    pub(super) fn read_index(&self) -> Result<State> {
        let hash = self.local().object_hash();
        let options = gix::index::decode::Options { thread_limit: Some(1), ..Default::default() };
        // Like git, leave the index's checksum to `git fsck`.
        gix::index::File::at_or_default(&self.index_path, hash, true, options)
            .map(State::from)
            .map_err(|cause| cannot_read("the index", cause))
    }

    pub(super) fn compare_index(&self, index: &State, head: TreeId) -> Result<Vec<Difference>> {
        let trees = self.trees();
        let mut differences = Vec::new();
        let mut pending = vec![(Vec::new(), Some(head), index.entries(), index.tree())];
        while let Some((folder, tree, entries, cached)) = pending.pop() {
            // The cache tree vouches for every folder in which nothing has been staged.
            let vouched = cached.filter(|cached| cached.num_entries.is_some());
            if vouched.is_some_and(|cached| Some(TreeId(cached.id)) == tree) {
                continue;
            }
            let mut listing = trees.list(tree)?;
            for child in children(index, &folder, entries) {
                if !child.is_folder {
                    let (old, new) = (listing.files.remove(child.name), staged_blob(child.entries));
                    if old != new {
                        let path = [&folder, child.name].concat();
                        differences.push(Difference { path, old, new });
                    }
                    let entry = &child.entries[0];
                    let link =
                        matches!(entry.mode, Mode::SYMLINK | Mode::COMMIT).then_some(entry.id);
                    if listing.links.remove(child.name) != link {
                        differences.push(Difference::of_link([&folder, child.name].concat()));
                    }
                    continue;
                }
                let path = [&folder, child.name, b"/"].concat();
                let old = listing.folders.remove(child.name);
                if let Some(new) = child.sparse_tree(index, &folder) {
                    trees.compare(path, old, Some(new), &mut differences)?;
                } else {
                    let mut subfolders = cached.into_iter().flat_map(|cached| &cached.children);
                    let cached = subfolders.find(|cached| *cached.name == *child.name);
                    pending.push((path, old, child.entries, cached));
                }
            }
            differences.extend(listing.files.into_iter().map(|(name, old)| Difference {
                path: [&folder[..], &name].concat(),
                old: Some(old),
                new: None,
            }));
            let gone = listing.links.into_keys().map(|name| [&folder[..], &name].concat());
            differences.extend(gone.map(Difference::of_link));
            for (name, old) in listing.folders {
                let path = [&folder[..], &name, b"/"].concat();
                trees.compare(path, Some(old), None, &mut differences)?;
            }
        }
        Ok(differences)
    }
}
