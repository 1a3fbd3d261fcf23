//! Reads commits one after another, and one path in each.

use std::cmp::Ordering;

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::trees::TreeReader;
use super::{BlobId, CommitId, Repository, Revision, TreeId, cannot_read, paths};
use crate::base::error::Result;
use crate::base::threads::checkpoint;

/// Ordered by the time at which it was committed.
pub(crate) struct Commit {
    pub(crate) id: CommitId,
    pub(crate) tree: TreeId,
    pub(crate) parents: Vec<CommitId>,
    /// It has parents that this clone lacks.
    pub(crate) is_shallow_edge: bool,
    pub(crate) author: String,
    /// The author's, in ISO 8601.
    pub(crate) date: String,
    pub(crate) subject: String,
    /// In seconds since the epoch.
    pub(crate) committed: i64,
}

pub(crate) struct Log<'r> {
    repo: gix::Repository,
    trees: TreeReader<'r>,
    shallow: FxHashSet<ObjectId>,
    /// What a path leads to from a folder. Most commits share most folders with their parent.
    found: FxHashMap<(TreeId, Vec<u8>), Option<BlobId>>,
}

impl Repository {
    pub(crate) fn log(&self) -> Log<'_> {
        let repo = self.local();
        let edge = repo.shallow_commits().ok().flatten();
        let shallow = edge.iter().flat_map(|commits| commits.iter().copied()).collect();
        Log { repo, trees: self.trees(), shallow, found: FxHashMap::default() }
    }

    /// No files and no commit.
    pub(crate) fn empty_revision(&self) -> Revision {
        Revision { commit: None, tree: TreeId(ObjectId::empty_tree(self.local().object_hash())) }
    }
}

impl Log<'_> {
    pub(crate) fn commit(&self, id: CommitId) -> Result<Commit> {
        checkpoint();
        let failed = |cause| cannot_read(format_args!("commit {id}"), cause);
        let commit = self.repo.find_commit(id.0).map_err(failed)?;
        let parents: Vec<_> = commit.parent_ids().map(|parent| CommitId(parent.detach())).collect();
        // Old histories hold commits with malformed headers, which git shows all the same.
        let author = commit.author().ok();
        let date = author.and_then(|author| author.time().ok());
        Ok(Commit {
            id,
            tree: TreeId(commit.tree_id().map_err(failed)?.detach()),
            is_shallow_edge: !parents.is_empty() && self.shallow.contains(&id.0),
            parents,
            author: author.map(|author| author.name.to_string()).unwrap_or_default(),
            date: date
                .map(|date| date.format_or_unix(gix::date::time::format::ISO8601_STRICT))
                .unwrap_or_default(),
            subject: commit
                .message()
                .map(|message| message.summary().to_string())
                .unwrap_or_default(),
            committed: commit.time().map_or(0, |time| time.seconds),
        })
    }

    pub(crate) fn blob_at(&mut self, tree: TreeId, path: &str) -> Result<Option<BlobId>> {
        self.find(tree, &paths::unescape(path))
    }

    fn find(&mut self, tree: TreeId, path: &[u8]) -> Result<Option<BlobId>> {
        let key = (tree, path.to_vec());
        if let Some(&known) = self.found.get(&key) {
            return Ok(known);
        }
        let listing = self.trees.list(Some(tree))?;
        let blob = match path.iter().position(|&byte| byte == b'/') {
            None => listing.files.get(path).copied(),
            Some(slash) => match listing.folders.get(&path[..slash]) {
                Some(&folder) => self.find(folder, &path[slash + 1..])?,
                None => None,
            },
        };
        self.found.insert(key, blob);
        Ok(blob)
    }
}

impl Ord for Commit {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.committed, self.id).cmp(&(other.committed, other.id))
    }
}

impl PartialOrd for Commit {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Commit {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Commit {}
