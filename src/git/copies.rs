//! Copies of what only the working tree has, for those who must not see later edits.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::{BlobId, FileChange, LARGEST_FILE, Repository, paths};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::threads::checkpoint;

/// The most that is copied in all.
const MAX_BYTES: u64 = 256 << 20;
/// A larger file that is not indexed is data, which hardly any question reads.
const MAX_OTHER_FILE: u64 = 1 << 20;

/// What has not been added is read from the disk as it is then. What was too large to copy is read
/// from there too, and is refused if it has changed.
#[derive(Default)]
pub(crate) struct Copies {
    /// Every reader of the repository finds these while they live.
    blobs: Mutex<FxHashMap<BlobId, Arc<Vec<u8>>>>,
    others: FxHashMap<String, Copied>,
    bytes: u64,
}

enum Copied {
    Absent,
    /// Before git's filters.
    Bytes(Vec<u8>),
    Stamp(Stamp),
}

/// Tells that a file has changed, without reading it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    modified: SystemTime,
    size: u64,
}

impl Copies {
    /// Copies files that have been hashed. Returns whether each still had its hash.
    pub(crate) fn add_blobs(&mut self, repository: &Repository, changes: &[FileChange]) -> bool {
        let (mut reader, mut is_unchanged) = (repository.reader(), true);
        for FileChange { path, blob } in changes {
            let Some(blob) = *blob else { continue };
            let stamp = on_disk(repository, path).and_then(|file| Stamp::of(&file));
            if self.reserve(stamp.map_or(0, |stamp| stamp.size), LARGEST_FILE) {
                match reader.read(path, blob) {
                    Ok(bytes) => self.keep(repository, blob, bytes),
                    Err(_) => is_unchanged = false,
                }
            }
        }
        is_unchanged
    }

    /// Copies files that have not been hashed, or notes that they are absent.
    pub(crate) fn add_others(
        &mut self,
        repository: &Repository,
        paths: impl IntoIterator<Item = String>,
    ) {
        for path in paths {
            checkpoint();
            let copy = |file: PathBuf| {
                let stamp = Stamp::of(&file)?;
                let bytes = self.reserve(stamp.size, MAX_OTHER_FILE).then(|| fs::read(file).ok());
                Some(bytes.flatten().map_or(Copied::Stamp(stamp), Copied::Bytes))
            };
            let copied = on_disk(repository, &path).and_then(copy).unwrap_or(Copied::Absent);
            self.others.insert(path, copied);
        }
    }

    /// Whether a regular file is at `path`.
    pub(crate) fn is_file(&self, repository: &Repository, path: &str) -> bool {
        match self.others.get(path) {
            Some(copied) => !matches!(copied, Copied::Absent),
            None => on_disk(repository, path).is_some(),
        }
    }

    /// The bytes of the regular file at `path`, before git's filters, if it can be read.
    pub(crate) fn read(&self, repository: &Repository, path: &str) -> Result<Option<Vec<u8>>> {
        if let Some(copy) = self.copy_of(path) {
            return Ok(copy.map(<[u8]>::to_vec));
        }
        let bytes = on_disk(repository, path).and_then(|file| fs::read(file).ok());
        self.check_unchanged(repository, path).map(|()| bytes)
    }

    /// `Some(None)` if the file was absent, and `None` if it has to be read from the disk.
    pub(super) fn copy_of(&self, path: &str) -> Option<Option<&[u8]>> {
        match self.others.get(path)? {
            Copied::Absent => Some(None),
            Copied::Bytes(bytes) => Some(Some(bytes)),
            Copied::Stamp(_) => None,
        }
    }

    /// For a file that has just been read from the disk.
    pub(super) fn check_unchanged(&self, repository: &Repository, path: &str) -> Result<()> {
        let Some(&Copied::Stamp(then)) = self.others.get(path) else { return Ok(()) };
        if on_disk(repository, path).and_then(|file| Stamp::of(&file)) == Some(then) {
            return Ok(());
        }
        let message = format!("{path} has changed, and no copy of it was kept");
        Err(Error::new(ErrorKind::Repository, message).with_hint("take the comparison again"))
    }

    pub(super) fn keep(&self, repository: &Repository, blob: BlobId, bytes: Vec<u8>) {
        let kept = repository.keep_blob(blob, bytes);
        self.blobs.lock().unwrap_or_else(PoisonError::into_inner).insert(blob, kept);
    }

    fn reserve(&mut self, size: u64, largest: u64) -> bool {
        let fits = size <= largest && self.bytes + size <= MAX_BYTES;
        self.bytes += if fits { size } else { 0 };
        fits
    }
}

impl Stamp {
    pub(crate) fn of(file: &Path) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok()?, size: metadata.len() })
    }
}

/// A symlink anywhere on the way makes a file absent, as it does for git.
fn on_disk(repository: &Repository, path: &str) -> Option<PathBuf> {
    let file = repository.work_dir()?.join(paths::native(&paths::unescape(path)).ok()?);
    file.canonicalize().is_ok_and(|real| real == file && real.is_file()).then_some(file)
}
