//! The life of the store's file: opened on first use, shared with other processes, and replaced
//! when it is damaged.
//!
//! A damaged file is unlinked, never truncated, so a process that has it open can read on. What
//! that process then makes may refer to objects that the new file lacks, so it does not write
//! there until it has started afresh.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, Error, ReadOnlyDatabase, ReadableDatabase,
    StorageError,
};
use same_file::Handle;

use super::access::Access;
use super::backend::CacheFile;
use super::folder::{self, allocated_bytes};
use super::guard::guarded;
use super::tables::{self, Batch, View};

/// The operating system caches the file too.
const CACHE_BYTES: usize = 32 << 20;

enum Connection {
    Reading(ReadOnlyDatabase),
    Writing(Database),
}

pub(super) struct Disk {
    path: PathBuf,
    access: Arc<Access>,
    view: Option<Arc<View>>,
    connection: Option<Connection>,
    /// The file that has been read. Holding it open keeps its inode number from being reused. It
    /// is opened apart from redb's handle, since a duplicate would share that one's locks.
    source: Option<Handle>,
    /// There was nothing to read at the last attempt.
    empty: bool,
    /// The file is not to be used, as when it is damaged and cannot be removed.
    abandoned: bool,
}

impl Disk {
    pub(super) fn new(path: PathBuf, access: Arc<Access>) -> Self {
        Self {
            path,
            access,
            view: None,
            connection: None,
            source: None,
            empty: false,
            abandoned: false,
        }
    }

    /// One that holds nothing and takes nothing.
    pub(super) fn none() -> Self {
        let mut disk = Self::new(PathBuf::new(), Arc::default());
        disk.abandoned = true;
        disk
    }

    /// The current read transaction, or `None` if nothing has been stored.
    pub(super) fn view(&mut self) -> Result<Option<Arc<View>>, Error> {
        if self.view.is_none() && !self.empty && !self.abandoned {
            // Whatever goes wrong, do not try again for every read.
            self.empty = true;
            match guarded(|| self.begin_read()) {
                Ok(view) => (self.view, self.empty) = (Some(Arc::new(view)), false),
                Err(Error::TableDoesNotExist(_)) => {}
                Err(Error::Io(cause)) if is_absent(&cause) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.view.clone())
    }

    /// Lets the next read see the latest commit.
    pub(super) fn end_read(&mut self) {
        let view = self.view.take();
        discard(view);
        self.empty = false;
    }

    /// Returns whether the batch is now in the file. It is not if the file has been replaced.
    pub(super) fn write(&mut self, batch: &Batch) -> Result<bool, Error> {
        self.end_read();
        if self.abandoned || self.is_replaced() {
            return Ok(false);
        }
        let has_read = self.source.is_some();
        let mut result = guarded(|| self.try_write(batch));
        if result.as_ref().is_err_and(is_damage) {
            self.remove();
            // The batch stands alone only if nothing it was made from came from the old file.
            if !has_read && !self.abandoned {
                self.close();
                result = guarded(|| self.try_write(batch));
            }
        }
        if result.is_err() {
            // After a failed write redb refuses to read as well, until the file is reopened.
            discard(self.connection.take());
        }
        result
    }

    /// Whether the file that has been read is no longer the one at the path.
    pub(super) fn is_replaced(&self) -> bool {
        let is_at_path = |source| Handle::from_path(&self.path).is_ok_and(|now| &now == source);
        !self.source.as_ref().is_none_or(is_at_path)
    }

    /// Unlinks the file, unless another process has already replaced it.
    pub(super) fn remove(&mut self) {
        if !self.abandoned && !self.is_replaced() {
            self.abandoned = fs::remove_file(&self.path).is_err_and(|cause| !is_absent(&cause));
        }
    }

    /// Lets go of the file, so that the next use opens the one that is then at the path.
    pub(super) fn close(&mut self) {
        self.end_read();
        discard(self.connection.take());
        self.source = None;
    }

    pub(super) fn size(&self) -> u64 {
        fs::metadata(&self.path).map_or(0, |metadata| allocated_bytes(&metadata))
    }

    fn begin_read(&mut self) -> Result<View, Error> {
        let connection = match &self.connection {
            Some(connection) => connection,
            None => {
                let connection = self.open_for_reading()?;
                self.connection.insert(connection)
            }
        };
        View::new(&match connection {
            Connection::Reading(database) => database.begin_read()?,
            Connection::Writing(database) => database.begin_read()?,
        })
    }

    fn open_for_reading(&mut self) -> Result<Connection, Error> {
        let source = Handle::from_path(&self.path)?;
        let file = File::open(&self.path)?;
        let connection = match builder().open_read_only_with_backend(CacheFile::new(file)) {
            Ok(database) => Connection::Reading(database),
            Err(DatabaseError::Storage(StorageError::Io(cause)))
                if cause.kind() == io::ErrorKind::TimedOut =>
            {
                return Err(cause.into());
            }
            // The file is still being created, or its last writer did not close it.
            Err(_) => {
                let file = File::options().read(true).write(true).open(&self.path)?;
                Connection::Writing(builder().create_with_backend(CacheFile::new(file))?)
            }
        };
        self.source.get_or_insert(source);
        Ok(connection)
    }

    fn try_write(&mut self, batch: &Batch) -> Result<bool, Error> {
        if let Some(Connection::Writing(database)) = &self.connection {
            tables::write(database, batch)?;
            return Ok(true);
        }
        if let Some(folder) = self.path.parent() {
            folder::remove_idle_versions(folder);
        }
        let file = self.access.open(&self.path)?;
        // A file never comes back to the path, so one that is still there is the one just opened.
        let source = Handle::from_path(&self.path)?;
        if self.source.as_ref().is_some_and(|read| *read != source) {
            return Ok(false);
        }
        let database = builder().create_with_backend(CacheFile::new(file))?;
        self.source.get_or_insert(source);
        tables::write(&database, batch)?;
        self.connection = Some(Connection::Writing(database));
        Ok(true)
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.close();
    }
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_concurrency_mode(ConcurrencyMode::MultiWriter).set_cache_size(CACHE_BYTES);
    builder
}

/// Drops a redb handle. Closing one reads the file, so even that can panic.
fn discard<T>(handle: T) {
    let _ = guarded(|| {
        drop(handle);
        Ok(())
    });
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Whether the file's contents are at fault, as opposed to a lock, a permission or a full disk.
pub(super) fn is_damage(error: &Error) -> bool {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error {
        Error::Io(cause) => matches!(cause.kind(), InvalidData | InvalidInput | UnexpectedEof),
        Error::DatabaseAlreadyOpen
        | Error::LockProtocolMismatch
        | Error::PreviousIo
        | Error::Unsupported
        | Error::ValueTooLarge(_)
        | Error::WouldBlock => false,
        _ => true,
    }
}
