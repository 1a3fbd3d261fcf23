//! [`Store`]: a write buffer in front of the file, and what to do when the file fails.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::access::Access;
use super::decoded::DecodedValues;
use super::disk::{Disk, is_damage};
use super::folder::Part;
use super::guard::guarded;
use super::tables::{Batch, Object, Row, View};
use super::{Hash, Packed, codec, lock};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::threads::checkpoint;
use crate::git::Repository;

/// How long flushes are skipped after one has failed, as each may wait for a lock.
const RETRY_AFTER: Duration = Duration::from_secs(30);
/// Objects go to disk once this much has gathered, so that work of any size stays within memory.
const FLUSH_AT: usize = 32 << 20;

type Outcome<T> = std::result::Result<T, redb::Error>;

/// A cache of objects and rows. What has not been flushed is lost when it is dropped.
pub(crate) struct Store {
    folder: PathBuf,
    pub(super) access: Arc<Access>,
    pub(super) is_on_disk: bool,
    /// Locked before `buffer`, where both are held.
    pub(super) disk: Mutex<Disk>,
    buffer: Mutex<Buffer>,
    decoded: Mutex<DecodedValues>,
    warnings: Mutex<Vec<String>>,
    /// The file has been replaced under this store, and the new one has shown no damage. A
    /// missing object then only means that a caller still held a hash from the old file.
    just_replaced: AtomicBool,
    has_written: AtomicBool,
}

#[derive(Default)]
struct Buffer {
    objects: FxHashMap<Hash, Arc<[u8]>>,
    /// The keys of `objects`, oldest first.
    order: Vec<Hash>,
    rows: BTreeMap<Vec<u8>, Arc<[u8]>>,
    new_bytes: usize,
    /// When and why a flush last failed.
    failure: Option<(Instant, String)>,
}

impl Store {
    /// The store of a repository, in `folder`. Nothing is created before the first flush.
    pub(crate) fn of(repository: &Repository, folder: &Path) -> Self {
        Self::at(folder, Part::Database, Arc::new(Access::new(folder, repository)))
    }

    /// One that belongs to no repository.
    #[cfg(test)]
    pub(crate) fn open(folder: &Path) -> Self {
        Self::at(folder, Part::Database, Arc::default())
    }

    /// A store that neither reads nor writes `folder`, and only names it in messages.
    pub(crate) fn in_memory(folder: &Path) -> Self {
        Self { is_on_disk: false, ..Self::on(folder, Disk::none(), Arc::default()) }
    }

    pub(super) fn at(folder: &Path, part: Part, access: Arc<Access>) -> Self {
        Self::on(folder, Disk::new(part.path(folder), access.clone()), access)
    }

    fn on(folder: &Path, disk: Disk, access: Arc<Access>) -> Self {
        Self {
            folder: folder.to_owned(),
            access,
            is_on_disk: true,
            disk: Mutex::new(disk),
            buffer: Mutex::default(),
            decoded: Mutex::default(),
            warnings: Mutex::default(),
            just_replaced: AtomicBool::new(false),
            has_written: AtomicBool::new(false),
        }
    }

    /// Adds an object, which `get` sees at once.
    pub(crate) fn put<T: Serialize>(&self, value: &T) -> Hash {
        let bytes = encode(value);
        let hash = Hash::of(&bytes);
        if self.buffered(hash).is_none() {
            self.put_packed(Packed { hash, bytes: codec::pack(bytes).into() });
        }
        hash
    }

    pub(crate) fn put_packed(&self, Packed { hash, bytes }: Packed) {
        let size = bytes.len();
        let mut buffer = lock(&self.buffer);
        if buffer.objects.insert(hash, bytes).is_none() {
            buffer.order.push(hash);
            buffer.new_bytes += size;
        }
        if buffer.new_bytes > FLUSH_AT {
            // The other threads carry on.
            buffer.new_bytes = 0;
            drop(buffer);
            self.flush();
        }
    }

    /// The object named `hash`, or [`ErrorKind::DamagedStore`].
    pub(crate) fn get<T: DeserializeOwned>(&self, hash: Hash) -> Result<T> {
        checkpoint();
        let bytes = match self.buffered(hash) {
            Some(packed) => codec::unpack(&packed),
            None => self.find(hash).map(|object| object.bytes),
        };
        bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok()).ok_or_else(|| self.lacks(hash))
    }

    /// Lets [`Self::decoded`] keep about this many bytes, for a process that asks many questions.
    pub(crate) fn keep_decoded(&self, bytes: usize) {
        *lock(&self.decoded) = DecodedValues::with_capacity(bytes);
    }

    /// What `decode` gave for an equal `key`, if that is still kept. The key must hold everything
    /// that the value depends on. `decode` also estimates the bytes that the value takes.
    pub(crate) fn decoded<T: Send + Sync + 'static>(
        &self,
        key: &impl Serialize,
        decode: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        let key = Hash::of(&encode(key));
        if let Some(kept) = lock(&self.decoded).get(key) {
            return Ok(kept);
        }
        let (value, bytes) = decode()?;
        let value = Arc::new(value);
        lock(&self.decoded).insert(key, value.clone(), bytes);
        Ok(value)
    }

    /// The row under `key`, unless it is absent or damaged. Rows that other processes write are
    /// seen after the next `release` or `flush`.
    pub(crate) fn row<T: DeserializeOwned>(&self, key: &[u8]) -> Option<T> {
        let buffered = lock(&self.buffer).rows.get(key).map(|row| row.to_vec());
        let sealed = buffered.or_else(|| self.read(|view| view.row(key)))?;
        postcard::from_bytes(codec::unseal(key, &sealed)?).ok()
    }

    pub(crate) fn set_row<T: Serialize>(&self, key: &[u8], value: &T) {
        let sealed = codec::seal(key, encode(value));
        let mut buffer = lock(&self.buffer);
        buffer.new_bytes += key.len() + sealed.len();
        buffer.rows.insert(key.to_vec(), sealed.into());
    }

    /// Writes the buffer in one transaction. If that fails, warns and keeps it in memory.
    pub(crate) fn flush(&self) {
        if !self.is_on_disk {
            return;
        }
        let mut disk = lock(&self.disk);
        disk.end_read();
        let Some(batch) = lock(&self.buffer).next_batch() else {
            return;
        };
        let _phase = tracing::info_span!("write store").entered();
        match disk.write(&batch) {
            Ok(true) => {
                lock(&self.buffer).forget(&batch);
                self.has_written.store(true, Relaxed);
            }
            Ok(false) => {}
            Err(cause) => {
                lock(&self.buffer).failure = Some((Instant::now(), cause.to_string()));
                self.warn_of("write", &cause);
            }
        }
    }

    /// Ends the read transaction, which keeps writers from reusing space. Call it between
    /// queries: this is also when a file that another process has replaced is taken up, after
    /// which hashes from before may be missing.
    pub(crate) fn release(&self) {
        let mut disk = lock(&self.disk);
        disk.end_read();
        if disk.is_replaced() {
            disk.close();
            self.forget_all();
            self.just_replaced.store(true, Relaxed);
        }
    }

    /// Forgets everything after damage, so that the caller can rebuild from git. If another
    /// process has already started a new file, that one is kept.
    pub(crate) fn reset(&self) {
        let mut disk = lock(&self.disk);
        // Without this, two servers would take turns at removing each other's new file.
        if !self.just_replaced.swap(false, Relaxed) {
            disk.remove();
        }
        disk.close();
        self.forget_all();
    }

    /// The bytes buffered since the last flush, whether or not that one succeeded.
    pub(crate) fn pending_bytes(&self) -> usize {
        lock(&self.buffer).new_bytes
    }

    /// Whether a flush has reached the file since the last call.
    pub(crate) fn take_written(&self) -> bool {
        self.has_written.swap(false, Relaxed)
    }

    pub(crate) fn warn(&self, warning: String) {
        let mut warnings = lock(&self.warnings);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings))
    }

    /// The disk space that the file takes.
    pub(crate) fn size_on_disk(&self) -> u64 {
        lock(&self.disk).size()
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn failure(&self) -> Option<String> {
        lock(&self.buffer).failure.as_ref().map(|(_, cause)| cause.clone())
    }

    pub(super) fn buffered(&self, hash: Hash) -> Option<Arc<[u8]>> {
        lock(&self.buffer).objects.get(&hash).cloned()
    }

    pub(super) fn buffered_rows(&self, first: u8) -> Vec<Row> {
        let buffer = lock(&self.buffer);
        let rows = buffer.rows.iter().filter(|(key, _)| key.first() == Some(&first));
        rows.map(|(key, sealed)| (key.clone(), sealed.to_vec())).collect()
    }

    /// Looks in the file.
    pub(super) fn find(&self, hash: Hash) -> Option<Object> {
        self.read(|view| view.object(hash)).or_else(|| {
            // It may have been committed since the read transaction began.
            lock(&self.disk).end_read();
            self.read(|view| view.object(hash))
        })
    }

    pub(super) fn lacks(&self, hash: Hash) -> Error {
        let folder = self.folder.display();
        let message = format!("object {hash:.12} is missing or corrupt in the store at {folder}");
        Error::new(ErrorKind::DamagedStore, message)
            .with_hint("delete that folder: it is a cache, and is rebuilt from git")
    }

    /// A decoded value would hide that the next file lacks its object.
    fn forget_all(&self) {
        *lock(&self.buffer) = Buffer::default();
        lock(&self.decoded).clear();
    }

    fn read<T>(&self, look_up: impl FnOnce(&View) -> Outcome<Option<T>>) -> Option<T> {
        self.try_read(look_up).unwrap_or_else(|cause| {
            self.warn_of("read", &cause);
            None
        })
    }

    /// Gives the default if nothing has been stored.
    pub(super) fn try_read<T: Default>(
        &self,
        look_up: impl FnOnce(&View) -> Outcome<T>,
    ) -> Outcome<T> {
        let view = lock(&self.disk).view();
        let found =
            view.and_then(|view| guarded(|| view.map_or(Ok(T::default()), |view| look_up(&view))));
        if found.as_ref().is_err_and(is_damage) {
            self.just_replaced.store(false, Relaxed);
        }
        found
    }

    fn warn_of(&self, action: &str, cause: &redb::Error) {
        let folder = self.folder.display();
        self.warn(if is_damage(cause) {
            format!("the store at {folder} is damaged, and is being rebuilt from git")
        } else {
            format!("cannot {action} the store at {folder}, so working in memory: {cause}")
        });
    }
}

impl Buffer {
    fn next_batch(&mut self) -> Option<Batch> {
        self.new_bytes = 0;
        let resting = self.failure.as_ref().is_some_and(|(at, _)| at.elapsed() < RETRY_AFTER);
        if resting || (self.order.is_empty() && self.rows.is_empty()) {
            return None;
        }
        let object = |hash: &Hash| Some((*hash, self.objects.get(hash)?.clone()));
        Some(Batch {
            objects: self.order.iter().filter_map(object).collect(),
            rows: self.rows.clone().into_iter().collect(),
        })
    }

    /// Drops what has been written, and keeps what other threads have added meanwhile.
    fn forget(&mut self, written: &Batch) {
        for hash in self.order.drain(..written.objects.len()) {
            self.objects.remove(&hash);
        }
        for (key, value) in &written.rows {
            if self.rows.get(key) == Some(value) {
                self.rows.remove(key);
            }
        }
    }
}

fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    postcard::to_stdvec(value).expect("stored types have no sequence of unknown length")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn noise(seed: u64, size: usize) -> Vec<u8> {
        let mut bytes = vec![0; size];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        bytes
    }

    fn file_of(store: &Store) -> PathBuf {
        Part::Database.path(store.folder())
    }

    fn store_with(folder: &Path, value: &str) -> (Store, Hash) {
        let store = Store::open(folder);
        let hash = store.put(&value);
        store.set_row(value.as_bytes(), &hash);
        store.flush();
        (store, hash)
    }

    #[test]
    fn objects_and_rows_outlive_the_store() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("store");
        let store = Store::open(&folder);
        let values = [0, 1, 4074, 4080, 100_000].map(|size| noise(1, size));
        let hashes = values.each_ref().map(|value| store.put(value));
        store.set_row(b"roots", &hashes);
        assert_eq!(store.get::<Vec<u8>>(hashes[4]).unwrap(), values[4]);
        assert_eq!(store.row::<u8>(b"absent"), None);
        assert!(!folder.exists() && store.pending_bytes() > 100_000);
        store.flush();
        assert_eq!((store.pending_bytes(), store.take_warnings()), (0, vec![]));
        drop(store);

        let store = Store::open(&folder);
        assert_eq!(store.row(b"roots"), Some(hashes));
        assert_eq!(hashes.map(|hash| store.get::<Vec<u8>>(hash).unwrap()), values);
        let missing = store.get::<u8>(Hash::of(b"missing")).unwrap_err();
        assert_eq!(missing.kind(), ErrorKind::DamagedStore);
    }

    #[test]
    fn the_file_grows_by_little_more_than_what_is_new() {
        let folder = tempfile::tempdir().unwrap();
        let write = |seeds: std::ops::Range<u64>| {
            let store = Store::open(folder.path());
            for seed in seeds {
                store.put(&noise(seed, 600));
            }
            store.flush();
            store.size_on_disk()
        };
        let first = write(0..2000);
        assert!(first < 2000 * 600 * 5 / 4, "{first}");
        let again = write(0..2000);
        assert!(again < first + 65_536, "{first} {again}");
    }

    #[test]
    fn many_writers_share_one_file() {
        let folder = tempfile::tempdir().unwrap();
        let reader = Store::open(folder.path());
        assert_eq!(reader.row::<Hash>(b"0 0"), None);
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let (folder, reader) = (folder.path(), &reader);
                scope.spawn(move || {
                    for round in 0..10 {
                        let value = format!("{writer} {round}");
                        let (store, hash) = store_with(folder, &value);
                        assert_eq!(store.take_warnings(), [""; 0]);
                        assert_eq!(reader.get::<String>(hash).unwrap(), value);
                    }
                });
            }
        });
        assert_eq!(reader.take_warnings(), [""; 0]);
    }

    #[test]
    fn an_unusable_folder_leaves_a_store_in_memory() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (store, hash) = store_with(&file.path().join("store"), "kept");
        assert_eq!(store.row(b"kept"), Some(hash));
        assert_eq!(store.get::<String>(hash).unwrap(), "kept");
        assert_eq!((store.take_warnings().len(), store.pending_bytes()), (1, 0));
    }

    #[test]
    fn a_stuck_writer_costs_only_a_wait() {
        let folder = tempfile::tempdir().unwrap();
        let (first, old) = store_with(folder.path(), "old");
        let mut builder = redb::Builder::new();
        builder.set_concurrency_mode(redb::ConcurrencyMode::MultiWriter);
        let stuck = builder.open(file_of(&first)).unwrap();
        let _transaction = stuck.begin_write().unwrap();

        let (store, new) = store_with(folder.path(), "new");
        assert!(store.take_warnings()[0].contains("another process holds it"));
        assert_eq!(store.get::<String>(new).unwrap(), "new");
        assert_eq!(store.get::<String>(old).unwrap(), "old");
    }

    #[test]
    fn a_reset_does_not_disturb_another_process() {
        let folder = tempfile::tempdir().unwrap();
        let (other, old) = store_with(folder.path(), "old");
        let resetter = Store::open(folder.path());
        resetter.reset();
        assert_eq!(resetter.row::<Hash>(b"old"), None);
        let (_, new) = store_with(folder.path(), "new");

        other.set_row(b"stale", &old);
        other.flush();
        assert_eq!(other.get::<String>(old).unwrap(), "old");
        other.release();
        assert!(other.get::<String>(old).is_err());
        other.reset();
        assert_eq!(other.get::<String>(new).unwrap(), "new");
        assert_eq!(other.row::<Hash>(b"stale"), None);
    }

    #[test]
    fn damage_is_noticed_and_a_rebuild_works() {
        let folder = tempfile::tempdir().unwrap();
        let values: Vec<_> =
            (0..100).map(|seed| noise(seed, 300).repeat(seed as usize % 2 + 1)).collect();
        let fill = |store: &Store| {
            let hashes: Vec<_> = values.iter().map(|value| store.put(value)).collect();
            store.set_row(b"all", &hashes);
            store.flush();
            hashes
        };
        let store = Store::open(folder.path());
        let hashes = fill(&store);
        let path = file_of(&store);
        drop(store);
        let intact = fs::read(&path).unwrap();
        let used: Vec<_> =
            (0..intact.len()).step_by(4096).filter(|&page| intact[page] != 0).collect();

        let mut random = fastrand::Rng::with_seed(1);
        let mut resets = 0;
        for round in 0..400 {
            let mut bytes = intact.clone();
            let page = *random.choice(&used).unwrap();
            match round % 8 {
                0 => bytes.truncate(page),
                1 => random.fill(&mut bytes[page..page + 4096]),
                2..5 => bytes[page + random.usize(..128)] ^= 1 << random.u8(..8),
                _ => bytes[page + random.usize(..4096)] ^= 1 << random.u8(..8),
            }
            fs::write(&path, bytes).unwrap();

            let store = Store::open(folder.path());
            let read = |store: &Store| -> Result<Vec<Vec<u8>>> {
                hashes.iter().map(|&hash| store.get(hash)).collect()
            };
            assert!(store.row::<Vec<Hash>>(b"all").is_none_or(|row| row == hashes));
            store.put(&round);
            store.flush();
            if read(&store).is_err() {
                resets += 1;
                store.reset();
                fill(&store);
                assert_eq!(read(&Store::open(folder.path())).unwrap(), values);
            }
            assert_eq!(read(&store).unwrap(), values);
        }
        assert!(resets > 100, "{resets}");
    }
}
