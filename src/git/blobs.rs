//! Reads the contents of files: from git's objects, or from the working tree when git has not
//! seen them yet.

use std::io;
use std::sync::{Arc, PoisonError, Weak};

use gix::index::State;
use gix::objs::Kind;

use super::filters::{Contents, Filters, hash_blob};
use super::{BlobId, LARGEST_FILE, Repository, cannot_read, paths};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::threads::checkpoint;

/// Reads blobs on one thread.
pub(crate) struct BlobReader<'r> {
    repository: &'r Repository,
    repo: gix::Repository,
    /// Loaded for the first blob that only the working tree has.
    working_tree: Option<(State, Filters)>,
}

impl Repository {
    pub(crate) fn reader(&self) -> BlobReader<'_> {
        BlobReader { repository: self, repo: self.local(), working_tree: None }
    }

    /// In a partial clone, fetches those of `blobs` that are absent, in one batch. A failure
    /// shows when one of them is read.
    pub(crate) fn fetch_missing(&self, blobs: &[BlobId]) {
        if blobs.is_empty() || self.promisor_remotes().is_empty() {
            return;
        }
        let mut repo = self.local();
        // Otherwise every miss lists the pack folder again.
        repo.objects.refresh_never();
        let local = self.local_blobs.lock().unwrap_or_else(PoisonError::into_inner);
        let mut missing: Vec<_> = blobs
            .iter()
            .filter(|blob| !local.contains(blob) && !repo.has_object(blob.0))
            .filter(|&&blob| self.kept_blob(blob).is_none())
            .map(|blob| blob.0)
            .collect();
        drop(local);
        missing.sort_unstable();
        missing.dedup();
        self.fetch_objects(&missing);
    }

    /// Lets every reader find a blob that git lacks, for as long as the result lives.
    pub(super) fn keep_blob(&self, blob: BlobId, bytes: Vec<u8>) -> Arc<Vec<u8>> {
        let mut kept = self.kept_blobs.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() == kept.capacity() {
            kept.retain(|_, bytes| bytes.strong_count() > 0);
        }
        let bytes = kept.get(&blob).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(bytes));
        kept.insert(blob, Arc::downgrade(&bytes));
        bytes
    }

    fn kept_blob(&self, blob: BlobId) -> Option<Arc<Vec<u8>>> {
        self.kept_blobs.lock().unwrap_or_else(PoisonError::into_inner).get(&blob)?.upgrade()
    }

    /// The error for an object that git should have and has not.
    pub(super) fn lacks(&self, what: impl std::fmt::Display) -> Error {
        let (clone, hint) = match (self.promisor_remotes().first(), self.distrust()) {
            (Some(_), Some(remedy)) => ("partial clone of another user", remedy.to_owned()),
            (Some(remote), None) => (
                "partial clone",
                format!(
                    "check that `git fetch {remote}` works and that GIT_NO_LAZY_FETCH is unset"
                ),
            ),
            (None, _) => (
                "repository",
                "`git fsck` lists what is missing, and `git fetch --refetch` brings it".to_owned(),
            ),
        };
        Error::new(ErrorKind::Repository, format!("{what} is missing from this {clone}"))
            .with_hint(hint)
    }
}

impl BlobReader<'_> {
    /// The size of `blob` from its header, or else that of the file at `path` after filters.
    pub(crate) fn size(&mut self, path: &str, blob: BlobId) -> Option<u64> {
        match self.repo.try_find_header(blob.0) {
            Ok(Some(header)) => Some(header.size()),
            _ => match self.repository.kept_blob(blob) {
                Some(kept) => Some(kept.len() as u64),
                None => self.open(path).ok().map(|contents| contents.size()),
            },
        }
    }

    /// The contents of `blob`, from git's objects or else from the file at `path`.
    pub(crate) fn read(&mut self, path: &str, blob: BlobId) -> Result<Vec<u8>> {
        checkpoint();
        let damage = match self.repo.try_find_object(blob.0) {
            Ok(Some(object)) if object.kind == Kind::Blob => return Ok(object.detach().data),
            Ok(_) => None,
            Err(cause) => Some(cannot_read(path, cause)),
        };
        if blob.0.is_empty_blob() {
            return Ok(Vec::new());
        } else if let Some(kept) = self.repository.kept_blob(blob) {
            return Ok(kept.to_vec());
        }
        let contents = self.open(path);
        if let Ok(Contents::TooLarge(size)) = contents {
            let message = format!("{path} is too large to read: {size} bytes");
            return Err(Error::new(ErrorKind::Repository, message)
                .with_hint("list it in .gitignore, or under `exclude` in .revgraph.toml"));
        } else if let Ok(bytes) = contents.and_then(Contents::into_bytes)
            && hash_blob(blob.0.kind(), &bytes[..], bytes.len() as u64).is_ok_and(|id| id == blob)
        {
            return Ok(bytes);
        }
        Err(damage.unwrap_or_else(|| {
            let local = self.repository.local_blobs.lock();
            if !local.unwrap_or_else(PoisonError::into_inner).contains(&blob) {
                return self.repository.lacks(format_args!("blob {blob:.12} of {path}"));
            }
            Error::new(ErrorKind::Repository, format!("{path} changed while it was being read"))
                .with_hint("run the command again")
        }))
    }

    fn open(&mut self, path: &str) -> io::Result<Contents> {
        let root = self.repository.work_dir().ok_or(io::ErrorKind::NotFound)?;
        let path = paths::unescape(path);
        let metadata = root.join(paths::native(&path)?).symlink_metadata()?;
        if metadata.len() > LARGEST_FILE {
            return Ok(Contents::TooLarge(metadata.len()));
        }
        let (index, filters) = match &mut self.working_tree {
            Some(loaded) => loaded,
            empty => {
                let index = self.repository.read_index().map_err(io::Error::other)?;
                let filters = Filters::new(self.repository, &index)?;
                empty.insert((index, filters))
            }
        };
        filters.open(root, index, &path)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Sandbox, describe};
    use super::*;

    #[test]
    fn handles_cross_threads() {
        fn send<T: Send>() {}
        send::<BlobReader<'_>>();
        send::<&Repository>();
        send::<Repository>();
    }

    #[test]
    fn a_file_that_changed_again_is_refused() {
        let sandbox = Sandbox::new("");
        sandbox.run("echo one > f");
        let repo = sandbox.open();
        let dirty = repo.dirty_files(repo.head().unwrap().tree, &|_| true).unwrap();
        let blob = dirty.changes[0].blob.unwrap();
        assert_eq!(repo.reader().size("f", blob), Some(4));
        assert_eq!(repo.reader().read("f", blob).unwrap(), b"one\n");
        sandbox.run("echo two > f");
        assert!(repo.reader().read("f", blob).is_err());
    }

    #[test]
    fn a_partial_clone_fetches_what_it_lacks() {
        for filter in ["blob:none", "tree:0"] {
            let sandbox = Sandbox::new("");
            sandbox.run(&format!(
                "mkdir d; echo 1 > d/a; echo 2 > b; commit; git config uploadpack.allowFilter true
                 git clone --bare --filter={filter} file://$PWD ../partial"
            ));
            let repo = sandbox.open_at("../partial");
            let files = repo.tree_changes(None, repo.head().unwrap().tree).unwrap();
            let blobs: Vec<_> = files.iter().filter_map(|file| file.blob).collect();
            assert_eq!(repo.reader().size("b", blobs[0]), None);
            repo.fetch_missing(&blobs);
            assert_eq!(describe(&repo, &files), "b=2 d/a=1");
        }
    }
}
