//! Works out how the working tree differs from a tree, without writing anything.

use std::collections::BTreeMap;
use std::io;
use std::sync::PoisonError;

use gix::index::State;
use rayon::prelude::*;

use super::filters::{Contents, Filters, hash_blob};
use super::scan::{OnDisk, scan};
use super::trees::Listings;
use super::{BlobId, Copies, FileChange, LARGEST_FILE, Repository, TreeId, paths};
use crate::base::error::Result;
use crate::base::threads::checkpoint;

/// How the working tree differs from a tree. Each list is sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct DirtyFiles {
    /// The wanted files whose contents differ, hashed as git would after its filters.
    pub(crate) changes: Vec<FileChange>,
    /// Wanted files, and folders (ending in `/`), that could not be read, with the reason.
    pub(crate) unreadable: Vec<(String, String)>,
    /// The dirty paths that are not wanted.
    pub(crate) other: Vec<String>,
    /// What the scan found out about each of `other`.
    candidates: Vec<Candidate>,
}

/// What is known about one path before any file is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Candidate {
    head: Option<BlobId>,
    staged: Option<BlobId>,
    /// `None` when the disk agrees with the index.
    on_disk: Option<OnDisk>,
}

enum Verdict {
    Clean,
    Changed(FileChange),
    Unreadable(String, String),
    Other(String, Candidate),
}

impl DirtyFiles {
    pub(crate) fn only(changes: Vec<FileChange>) -> Self {
        Self { changes, ..Self::default() }
    }

    fn blobs(&self) -> impl Iterator<Item = BlobId> {
        self.changes.iter().filter_map(|change| change.blob)
    }
}

impl Repository {
    /// Compares the working tree with `head`: staged, unstaged and untracked files that are not
    /// ignored. What a sparse checkout leaves out counts as present. A bare repository is clean.
    pub(crate) fn dirty_files(
        &self,
        head: TreeId,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<DirtyFiles> {
        let Some(root) = self.work_dir() else {
            return Ok(DirtyFiles::default());
        };
        let index = self.read_index()?;
        let findings = scan(&self.local(), root, &index)?;

        let mut candidates = BTreeMap::new();
        let staged = self.compare_index(&index, head)?;
        for difference in staged.into_iter().filter(|difference| !difference.is_link()) {
            let (head, staged, on_disk) = (difference.old, difference.new, None);
            candidates.insert(difference.path, Candidate { head, staged, on_disk });
        }
        let (trees, mut listings) = (self.trees(), Listings::default());
        for file in findings.maybe_dirty {
            // A sparse index has no entries for the files in the folders that it leaves out.
            let head = match file.on_disk {
                OnDisk::Untracked if index.is_sparse() => {
                    trees.blob_at(head, &file.path, &mut listings)?
                }
                _ => file.staged,
            };
            let (staged, on_disk) = (file.staged, None);
            let candidate = candidates.entry(file.path);
            candidate.or_insert(Candidate { head, staged, on_disk }).on_disk = Some(file.on_disk);
        }

        let mut dirty = self.judge(&index, Vec::from_iter(candidates), wanted, &Copies::default());
        dirty.unreadable.extend(findings.unreadable);
        dirty.unreadable.sort();
        *self.local_blobs.lock().unwrap_or_else(PoisonError::into_inner) = dirty.blobs().collect();
        Ok(dirty)
    }

    /// What the scan that gave `dirty` would have given, had it also wanted these files.
    pub(crate) fn with_more_wanted(
        &self,
        dirty: &DirtyFiles,
        wanted: &(dyn Fn(&str) -> bool + Sync),
        copies: &Copies,
    ) -> Result<DirtyFiles> {
        let others = dirty.other.iter().cloned().zip(dirty.candidates.iter().copied());
        let (taken, left): (Vec<_>, Vec<_>) = others.partition(|(path, _)| wanted(path));
        let as_bytes = taken.iter().map(|(path, it)| (paths::unescape(path), *it));
        let mut more = self.judge(&self.read_index()?, as_bytes.collect(), wanted, copies);
        taken.iter().try_for_each(|(path, _)| copies.check_unchanged(self, path))?;
        self.local_blobs.lock().unwrap_or_else(PoisonError::into_inner).extend(more.blobs());
        more.changes.extend_from_slice(&dirty.changes);
        more.changes.sort_by(|a, b| a.path.cmp(&b.path));
        more.unreadable.extend_from_slice(&dirty.unreadable);
        more.unreadable.sort();
        (more.other, more.candidates) = left.into_iter().unzip();
        Ok(more)
    }

    fn judge(
        &self,
        index: &State,
        candidates: Vec<(Vec<u8>, Candidate)>,
        wanted: &(dyn Fn(&str) -> bool + Sync),
        copies: &Copies,
    ) -> DirtyFiles {
        let kind = index.object_hash();
        let hash_file = |filters: &mut Option<Filters>, path: &[u8], is_new: bool| {
            let root = self.work_dir().ok_or(io::ErrorKind::NotFound)?;
            let size = root.join(paths::native(path)?).symlink_metadata()?.len();
            if is_new && size > LARGEST_FILE {
                return Contents::TooLarge(size).hash(kind);
            }
            self.set_up(filters, index)?.open(root, index, path)?.hash(kind)
        };
        let hash_copy = |filters: &mut Option<Filters>, path: &[u8], copy: Option<&[u8]>| {
            let copy = copy.ok_or(io::ErrorKind::NotFound)?;
            let bytes = self.set_up(filters, index)?.apply(copy, index, path)?;
            let blob = hash_blob(kind, &bytes[..], bytes.len() as u64)?;
            copies.keep(self, blob, bytes);
            Ok(blob)
        };
        let verdicts: Vec<_> = candidates
            .into_par_iter()
            // Setting up the filters costs more than hashing a few files.
            .with_min_len(8)
            .map_init(
                || None,
                |filters, (bytes, candidate)| {
                    checkpoint();
                    let path = paths::escape(&bytes);
                    let is_new =
                        candidate.head.is_none() || candidate.on_disk == Some(OnDisk::Resized);
                    let copy = copies.copy_of(&path);
                    candidate.judge(wanted(&path), path, || match copy {
                        Some(copy) => hash_copy(filters, &bytes, copy),
                        None => hash_file(filters, &bytes, is_new),
                    })
                },
            )
            .collect();

        let (mut dirty, mut others) = (DirtyFiles::default(), Vec::new());
        for verdict in verdicts {
            match verdict {
                Verdict::Clean => {}
                Verdict::Changed(change) => dirty.changes.push(change),
                Verdict::Unreadable(path, reason) => dirty.unreadable.push((path, reason)),
                Verdict::Other(path, candidate) => others.push((path, candidate)),
            }
        }
        dirty.changes.sort_by(|a, b| a.path.cmp(&b.path));
        others.sort_by(|a, b| a.0.cmp(&b.0));
        (dirty.other, dirty.candidates) = others.into_iter().unzip();
        dirty
    }

    fn set_up<'f>(
        &self,
        filters: &'f mut Option<Filters>,
        index: &State,
    ) -> io::Result<&'f mut Filters> {
        let ready = filters.take().map_or_else(|| Filters::new(self, index), Ok)?;
        Ok(filters.insert(ready))
    }
}

impl Candidate {
    fn judge(
        self,
        wanted: bool,
        path: String,
        hash: impl FnOnce() -> io::Result<BlobId>,
    ) -> Verdict {
        let blob = match self.on_disk {
            None => self.staged,
            Some(OnDisk::Gone) => None,
            Some(_) if !wanted && self.head.is_none() => return Verdict::Other(path, self),
            Some(OnDisk::Resized) if !wanted && self.staged == self.head => {
                return Verdict::Other(path, self);
            }
            // An unwanted file gets here when nothing else tells an edit from a `touch`.
            Some(_) => match hash() {
                Ok(blob) => Some(blob),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
                Err(cause) if wanted => return Verdict::Unreadable(path, cause.to_string()),
                Err(_) => return Verdict::Other(path, self),
            },
        };
        if blob == self.head {
            Verdict::Clean
        } else if wanted {
            Verdict::Changed(FileChange { path, blob })
        } else {
            Verdict::Other(path, self)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Sandbox, describe};

    /// The dirty files, after checking them against what `git add` makes of the same tree.
    fn dirty(sandbox: &Sandbox) -> String {
        let repo = sandbox.open();
        let head = repo.head().unwrap().tree;
        let index = std::fs::read(&repo.index_path).ok();
        let dirty = repo.dirty_files(head, &|_| true).unwrap();
        let description = describe(&repo, &dirty.changes);
        assert_eq!(std::fs::read(&repo.index_path).ok(), index);
        assert_eq!(dirty.unreadable, []);

        let tree = sandbox.run(
            "cp -p .git/index .git/copy || true; export GIT_INDEX_FILE=$PWD/.git/copy
             git add -A --sparse; git write-tree; rm .git/copy",
        );
        let tree = repo.resolve(&tree).unwrap().tree;
        assert_eq!(dirty.changes, repo.tree_changes(Some(head), tree).unwrap());
        description
    }

    fn staged(sandbox: &Sandbox) -> String {
        let repo = sandbox.open();
        describe(&repo, &repo.staged_files(repo.head().unwrap().tree).unwrap())
    }

    #[test]
    fn every_kind_of_change_is_found() {
        for format in ["", "--object-format=sha256"] {
            let sandbox = Sandbox::new(format);
            sandbox.run("echo 1 > first");
            assert_eq!(dirty(&sandbox), "first=1");
            sandbox.run(
                "mkdir d gone out; echo 'out/\n*.log' > .gitignore
                 for f in d/edit d/staged d/undone gone/f touched uncached out/kept; do echo 1 > $f; done
                 git add -f out/kept; commit",
            );
            assert_eq!(dirty(&sandbox), "");
            sandbox.run(
                "echo 2 > d/edit; echo 3 > d/staged; echo 4 > d/undone; git add d/staged d/undone
                 echo 1 > d/undone; rm -r gone; touch touched; git rm --cached uncached
                 echo 5 > intent; git add -N intent; mkdir -p new/deep; echo 6 > new/deep/f
                 echo 7 > out/kept; touch out/ignored new/a.log
                 git init nested; (cd nested; touch f; commit)",
            );
            assert_eq!(
                dirty(&sandbox),
                "d/edit=2 d/staged=3 -gone/f intent=5 new/deep/f=6 out/kept=7"
            );
            assert_eq!(staged(&sandbox), "d/staged=3 d/undone=4 -uncached");

            let repo = sandbox.open();
            let some =
                repo.dirty_files(repo.head().unwrap().tree, &|path| path == "intent").unwrap();
            assert_eq!(describe(&repo, &some.changes), "intent=5");
            assert_eq!(some.other, ["d/edit", "d/staged", "gone/f", "new/deep/f", "out/kept"]);
            let all = repo.with_more_wanted(&some, &|_| true, &Default::default()).unwrap();
            assert_eq!(all, repo.dirty_files(repo.head().unwrap().tree, &|_| true).unwrap());
        }
    }

    #[test]
    fn symlinks_are_absent_and_never_followed() {
        let sandbox = Sandbox::new("");
        sandbox.run(
            "mkdir d; echo 1 > d/f; echo 1 > a; echo 1 > b; ln -s a link; ln -s a same; commit
             mv d ../outside; ln -s ../outside d; rm a b link; ln -s link a; echo 2 > link
             mkdir b; echo 3 > b/f",
        );
        assert_eq!(dirty(&sandbox), "-a -b b/f=3 -d/f link=2");
    }

    #[test]
    fn a_conflicted_file_is_what_the_disk_holds() {
        let sandbox = Sandbox::new("");
        sandbox.run(
            "echo 1 > f; commit; git checkout -b side; echo 2 > f; echo 2 > g; commit
             git checkout main; echo 3 > f; commit; git merge side || echo 4 > f",
        );
        assert_eq!(dirty(&sandbox), "f=4 g=2");
        assert_eq!(staged(&sandbox), "g=2");
    }

    #[test]
    fn files_outside_a_sparse_checkout_are_present() {
        for index in ["--sparse-index", "--no-sparse-index"] {
            let sandbox = Sandbox::new("");
            sandbox.run(&format!(
                "mkdir -p in/a out/b; for f in in/a/f in/g out/b/f out/g; do echo 1 > $f; done
                 commit; echo 2 > out/b/f; commit; git sparse-checkout set --cone {index} in/a"
            ));
            assert_eq!(dirty(&sandbox), "");
            sandbox.run("git reset --soft HEAD~; echo 3 > in/a/f; mkdir out; echo 1 > out/g");
            assert_eq!(dirty(&sandbox), "in/a/f=3 out/b/f=2");
            assert_eq!(staged(&sandbox), "out/b/f=2");
        }
    }

    #[test]
    fn files_are_hashed_after_filters() {
        let sandbox = Sandbox::new("");
        sandbox.run(
            r"git config filter.upper.clean 'tr a-z A-Z'; git update-index --split-index
              printf '*.txt text\n*.up filter=upper\n' > .gitattributes; echo 1 > a.txt; commit
              printf '1\r\n' > a.txt; printf '2\r\n3\r\n' > b.txt; echo abc > c.up",
        );
        assert_eq!(dirty(&sandbox), "b.txt=2\n3 c.up=ABC");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_name_need_not_be_utf8() {
        let sandbox = Sandbox::new("");
        sandbox.run(r#"echo 1 > "$(printf 'caf\351')""#);
        assert_eq!(dirty(&sandbox), r"caf\xE9=1");
    }
}
