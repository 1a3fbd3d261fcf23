//! Finds the files that git's rename detection hides from a list of names.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::{BlobId, CommitId, FileChange, Repository, TreeId, paths};
use crate::base::error::Result;

/// git asks for 50%. Less will do here, as a file may have been edited before it was renamed.
const SHARED_PERCENT: usize = 30;
/// With more pairs than this, every deleted file is taken for renamed.
const MAX_PAIRS: usize = 1_000_000;
/// Like git, compare lines, and longer ones in pieces.
const PIECE: usize = 64;

impl Repository {
    /// The trees of up to `limit` first parents of a commit, nearest first. In a shallow clone
    /// the commits at its edge follow, since a base may have been fetched with no way to it.
    pub(crate) fn earlier_trees(&self, commit: CommitId, limit: usize) -> Vec<TreeId> {
        let repo = self.local();
        let line = std::iter::successors(repo.find_commit(commit.0).ok(), |commit| {
            repo.find_commit(commit.parent_ids().next()?).ok()
        });
        let edge = repo.shallow_commits().ok().flatten();
        let edge = edge.iter().flat_map(|commits| commits.iter().take(limit));
        let commits = line.skip(1).take(limit).chain(edge.flat_map(|&id| repo.find_commit(id)));
        commits.filter_map(|commit| Some(TreeId(commit.tree_id().ok()?.detach()))).collect()
    }

    /// The files that one of the `earlier` trees has and `tree` has not, each as it last was.
    pub(crate) fn deleted_files(
        &self,
        tree: TreeId,
        earlier: &[TreeId],
    ) -> Result<Vec<FileChange>> {
        let (trees, mut newer) = (self.trees(), tree);
        let mut nearest = BTreeMap::<Vec<u8>, Option<BlobId>>::new();
        for &older in earlier {
            let mut differences = Vec::new();
            trees.compare(Vec::new(), Some(older), Some(newer), &mut differences)?;
            // A path's first difference tells whether `tree` has it.
            for difference in differences.into_iter().filter(|difference| !difference.is_link()) {
                let deleted = difference.old.filter(|_| difference.new.is_none());
                nearest.entry(difference.path).or_insert(deleted);
            }
            newer = older;
        }
        let deleted = nearest.into_iter().filter(|(_, blob)| blob.is_some());
        Ok(deleted.map(|(path, blob)| FileChange { path: paths::escape(&path), blob }).collect())
    }

    /// Those of the `deleted` files that git may take for the former selves of these new ones.
    pub(crate) fn renamed_among<'t>(
        &self,
        mut deleted: Vec<FileChange>,
        new_texts: impl ExactSizeIterator<Item = &'t str>,
    ) -> Vec<FileChange> {
        match deleted.len().saturating_mul(new_texts.len()) {
            0 => return Vec::new(),
            1..=MAX_PAIRS => {}
            _ => return deleted,
        }
        let new: Vec<_> = new_texts.map(|text| Pieces::of(text.as_bytes())).collect();
        self.fetch_missing(&Vec::from_iter(deleted.iter().filter_map(|file| file.blob)));
        let mut reader = self.reader();
        deleted.retain(|FileChange { path, blob }| {
            let Some(blob) = *blob else { return false };
            let is_near = |size: u64| new.iter().any(|new| new.may_share(size as usize, new.size));
            // What cannot be read may have been renamed.
            reader.size(path, blob).is_none_or(is_near)
                && reader.read(path, blob).ok().is_none_or(|bytes| {
                    let old = Pieces::of(&bytes);
                    new.iter().any(|new| new.is_like(&old))
                })
        });
        deleted
    }
}

/// The hash and the length of each piece of a file, sorted.
struct Pieces {
    pieces: Vec<(u64, usize)>,
    size: usize,
}

impl Pieces {
    fn of(bytes: &[u8]) -> Self {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let mut pieces: Vec<_> = lines
            .flat_map(|line| line.chunks(PIECE))
            .map(|piece| (xxh3_64(piece.trim_ascii_end()), piece.len()))
            .collect();
        pieces.sort_unstable();
        Self { pieces, size: bytes.len() }
    }

    /// Whether `shared` bytes in common with a file of that size would be enough.
    fn may_share(&self, size: usize, shared: usize) -> bool {
        shared.min(size) * 100 >= self.size.max(size) * SHARED_PERCENT
    }

    fn is_like(&self, other: &Self) -> bool {
        if !self.may_share(other.size, self.size) {
            return false;
        }
        let (mut left, mut right, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.pieces.get(left), other.pieces.get(right)) {
            shared += if a.0 == b.0 { a.1 } else { 0 };
            left += usize::from(a.0 <= b.0);
            right += usize::from(b.0 <= a.0);
        }
        self.may_share(other.size, shared)
    }
}
