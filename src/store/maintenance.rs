//! Work on the store as a whole: listing, checking, and copying what is worth keeping.
//!
//! Nothing is ever removed from a database. A collection fills a [`Successor`] and renames it
//! over the old file, so it blocks nobody, and a kill at any point leaves one file or the other.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::disk::is_damage;
use super::folder::{self, Part};
use super::tables::View;
use super::usage::{self, Usage};
use super::{Hash, Packed, Store, codec, lock};
use crate::base::error::{Cause, Error, ErrorKind, Result};

/// What reading every object and row has shown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Audit {
    pub(crate) objects: usize,
    pub(crate) rows: usize,
    /// The objects and rows that do not match their hash or checksum.
    pub(crate) damaged: usize,
}

/// An empty store that is to replace another. Dropping it gives that up.
pub(crate) struct Successor {
    pub(crate) store: Store,
    _lock: File,
}

impl Store {
    /// Records that a row has been of use just now. It is worth no warning if that fails.
    pub(crate) fn note_use(&self, key: &[u8]) {
        if self.is_on_disk {
            let _ = usage::note(self.folder(), &self.access, key);
        }
    }

    /// Gives the files that are there the modes and the ignore rules that new ones would get.
    pub(crate) fn refresh_access(&self) {
        if self.is_on_disk {
            self.access.refresh();
        }
    }

    /// Call it before storing anything of files that git does not hold.
    pub(crate) fn limit_to_readers_of(&self, files: impl Iterator<Item = PathBuf>) {
        if self.is_on_disk {
            self.access.limit_to_readers_of(files);
        }
    }

    pub(crate) fn usage(&self) -> Usage {
        Usage::read(self.folder())
    }

    /// The intact rows whose key starts with that byte and whose value is a `T`, sorted by key.
    pub(crate) fn rows_from<T: DeserializeOwned>(&self, first: u8) -> Result<Vec<(Vec<u8>, T)>> {
        let buffered = self.buffered_rows(first);
        let mut rows = BTreeMap::from_iter(self.survey(|view| view.rows_from(first))?);
        rows.extend(buffered);
        let decode = |(key, sealed): (Vec<u8>, Vec<u8>)| {
            let value = postcard::from_bytes(codec::unseal(&key, &sealed)?).ok()?;
            Some((key, value))
        };
        Ok(rows.into_iter().filter_map(decode).collect())
    }

    /// Whether each has a place in the store. That is no proof that it is intact.
    pub(crate) fn holds_all(&self, hashes: &[Hash]) -> Result<bool> {
        let unbuffered = hashes.iter().filter(|&&hash| self.buffered(hash).is_none());
        let unbuffered: Vec<_> = unbuffered.collect();
        let has_all = |view: &View| {
            unbuffered.iter().try_fold(true, |all, &&hash| Ok(all && view.has_place(hash)?))
        };
        Ok(unbuffered.is_empty() || self.survey(has_all)?)
    }

    /// The stored form of objects, checked.
    pub(crate) fn packed(&self, hashes: &[Hash]) -> Result<Vec<Packed>> {
        let packed = |&hash: &Hash| {
            let stored = || self.find(hash).map(|object| object.packed.into());
            let bytes = self.buffered(hash).or_else(stored).ok_or_else(|| self.lacks(hash))?;
            Ok(Packed { hash, bytes })
        };
        hashes.par_iter().with_min_len(16).map(packed).collect()
    }

    /// Reads the whole file.
    pub(crate) fn audit(&self) -> Result<Audit> {
        lock(&self.disk).end_read();
        self.survey(View::audit)
    }

    /// Removes a file that has been found damaged. This process reads on until `release`.
    pub(crate) fn discard(&self) {
        lock(&self.disk).remove();
    }

    /// Returns the bytes that this frees.
    pub(crate) fn remove_other_versions(&self) -> u64 {
        if self.is_on_disk { folder::remove_other_versions(self.folder()) } else { 0 }
    }

    /// `None` while another process is filling one.
    pub(crate) fn successor(&self) -> Result<Option<Successor>> {
        let folder = self.folder();
        let lock = self.access.open(&Part::Lock.path(folder));
        let lock = lock.map_err(|cause| cannot_collect(folder, cause))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => return Err(cannot_collect(folder, cause)),
        }
        // A collection that was killed has left its file.
        let path = Part::Successor.path(folder);
        if let Err(cause) = fs::remove_file(&path)
            && cause.kind() != io::ErrorKind::NotFound
        {
            return Err(cannot_collect(folder, cause));
        }
        let store = Self::at(folder, Part::Successor, self.access.clone());
        Ok(Some(Successor { store, _lock: lock }))
    }

    /// Like a read, but a failure is the caller's. Without a file it gives the default.
    fn survey<T: Default>(
        &self,
        look: impl FnOnce(&View) -> std::result::Result<T, redb::Error>,
    ) -> Result<T> {
        self.try_read(look).map_err(|cause| {
            let kind = if is_damage(&cause) { ErrorKind::DamagedStore } else { ErrorKind::Io };
            let failure = format!("cannot read the store at {}", self.folder().display());
            Error::caused(kind, failure, cause)
                .with_hint("try again, or delete that folder: it is a cache")
        })
    }
}

impl Successor {
    /// Writes what it has been given so far.
    pub(crate) fn flush(&self) -> Result<()> {
        self.store.flush();
        self.check()
    }

    /// Fails once a write has: a successor that lives in memory is of no use.
    pub(crate) fn check(&self) -> Result<()> {
        let failure = self.store.failure();
        failure.map_or(Ok(()), |cause| Err(cannot_collect(self.store.folder(), cause)))
    }

    /// Processes that have the old file open read on, and take up this one between questions.
    pub(crate) fn take_over(self) -> Result<()> {
        self.flush()?;
        lock(&self.store.disk).close();
        let folder = self.store.folder();
        fs::rename(Part::Successor.path(folder), Part::Database.path(folder))
            .map_err(|cause| cannot_collect(folder, cause))
    }
}

impl Drop for Successor {
    fn drop(&mut self) {
        lock(&self.store.disk).close();
        let _ = fs::remove_file(Part::Successor.path(self.store.folder()));
    }
}

fn cannot_collect(folder: &Path, cause: impl Into<Cause>) -> Error {
    Error::caused(ErrorKind::Io, format!("cannot shrink the store at {}", folder.display()), cause)
        .with_hint("delete that folder instead: it is a cache")
}
