//! The file under redb, with two changes: no wait for a lock is endless, and nothing is synced.
//!
//! Other processes see a commit through the page cache, and a killed process loses nothing. Only a
//! power cut can tear the file. That reads as damage, and the store is rebuilt from git.

use std::fs::File;
use std::io;
use std::ops::Bound;
use std::time::{Duration, Instant};

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

/// How long to wait for another process, which may have been stopped while it held a lock.
const LOCK_TIMEOUT: Duration = Duration::from_millis(if cfg!(test) { 1000 } else { 3000 });

type Outcome<T> = Result<T, BackendError>;

#[derive(Debug)]
pub(super) struct CacheFile(FileBackend);

impl CacheFile {
    pub(super) fn new(file: File) -> Self {
        Self(FileBackend::new(file))
    }
}

fn wait_for(mut try_lock: impl FnMut() -> Outcome<bool>) -> Outcome<()> {
    let start = Instant::now();
    while !try_lock()? {
        let waited = start.elapsed();
        if waited > LOCK_TIMEOUT {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "another process holds it").into());
        }
        std::thread::sleep((waited / 4).clamp(Duration::from_micros(50), Duration::from_millis(5)));
    }
    Ok(())
}

impl StorageBackend for CacheFile {
    fn sync_data(&self) -> Outcome<()> {
        Ok(())
    }

    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        wait_for(|| self.0.try_lock_range(start, end))
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        wait_for(|| self.0.try_lock_shared_range(start, end))
    }

    fn len(&self) -> Outcome<u64> {
        self.0.len()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Outcome<()> {
        self.0.read(offset, out)
    }

    fn set_len(&self, len: u64) -> Outcome<()> {
        self.0.set_len(len)
    }

    fn write(&self, offset: u64, data: &[u8]) -> Outcome<()> {
        self.0.write(offset, data)
    }

    fn close(&self) -> Outcome<()> {
        self.0.close()
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        self.0.try_lock_range(start, end)
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        self.0.try_lock_shared_range(start, end)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        self.0.unlock_range(start, end)
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        self.0.query_lock_range(start, end)
    }
}
