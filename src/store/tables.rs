//! How objects and rows lie in redb's tables.
//!
//! A row per object would leave pages half empty. Instead, objects are appended to one byte
//! stream, each behind its length, and the stream is cut into chunks that each fill a page. A
//! small table leads from a hash's prefix to a place in the stream. If a prefix is taken, by
//! another object or a damaged copy, the next free number is used.

use std::sync::Arc;

use rayon::prelude::*;
use redb::{
    Database, Error, ReadOnlyTable, ReadTransaction, ReadableTable, Table, TableDefinition,
};

use super::guard::guarded;
use super::{Audit, Hash, codec};

const STREAM: TableDefinition<u64, &[u8]> = TableDefinition::new("stream");
const PLACES: TableDefinition<u64, u64> = TableDefinition::new("places");
const ROWS: TableDefinition<&[u8], &[u8]> = TableDefinition::new("rows");

/// A page, less its header, the key and the value's length.
const CHUNK: usize = 4096 - 4 - 8 - 4;

/// An object lies this close after its prefix, unless that many others share it.
const FURTHEST_PLACE: u64 = 1 << 10;

/// A key and its sealed value.
pub(super) type Row = (Vec<u8>, Vec<u8>);

/// What one transaction writes.
pub(super) struct Batch {
    /// Packed objects, in the order in which they were made, so that related ones share pages.
    pub(super) objects: Vec<(Hash, Arc<[u8]>)>,
    /// Sealed rows, sorted by key.
    pub(super) rows: Vec<(Vec<u8>, Arc<[u8]>)>,
}

/// The tables as of one commit.
pub(super) struct View {
    stream: ReadOnlyTable<u64, &'static [u8]>,
    places: ReadOnlyTable<u64, u64>,
    rows: ReadOnlyTable<&'static [u8], &'static [u8]>,
}

/// An object that has been checked, in both of its forms.
pub(super) struct Object {
    pub(super) bytes: Vec<u8>,
    pub(super) packed: Vec<u8>,
}

enum Search {
    Found(Object),
    /// Holds the first free key.
    Absent(u64),
}

impl View {
    pub(super) fn new(transaction: &ReadTransaction) -> Result<Self, Error> {
        Ok(Self {
            stream: transaction.open_table(STREAM)?,
            places: transaction.open_table(PLACES)?,
            rows: transaction.open_table(ROWS)?,
        })
    }

    pub(super) fn object(&self, hash: Hash) -> Result<Option<Object>, Error> {
        match search(&self.places, &self.stream, hash)? {
            Search::Found(object) => Ok(Some(object)),
            Search::Absent(key) if key == hash.prefix() => Ok(None),
            Search::Absent(_) => Err(Error::Corrupted("a hash does not match".to_owned())),
        }
    }

    /// A sealed row.
    pub(super) fn row(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.rows.get(key)?.map(|row| row.value().to_vec()))
    }

    pub(super) fn has_place(&self, hash: Hash) -> Result<bool, Error> {
        Ok(self.places.get(hash.prefix())?.is_some())
    }

    /// The rows whose key starts with that byte.
    pub(super) fn rows_from(&self, first: u8) -> Result<Vec<Row>, Error> {
        let mut found = Vec::new();
        for row in self.rows.range(&[first][..]..)? {
            let (key, sealed) = row?;
            if key.value().first() != Some(&first) {
                break;
            }
            found.push((key.value().to_vec(), sealed.value().to_vec()));
        }
        Ok(found)
    }

    pub(super) fn audit(&self) -> Result<Audit, Error> {
        let mut audit = Audit::default();
        for row in self.rows.iter()? {
            let (key, sealed) = row?;
            audit.rows += 1;
            audit.damaged += usize::from(codec::unseal(key.value(), sealed.value()).is_none());
        }
        let mut places = Vec::new();
        for entry in self.places.iter()? {
            let (key, place) = entry?;
            places.push((place.value(), key.value()));
        }
        places.sort_unstable();
        let is_damaged = |&(place, key): &(u64, u64)| {
            // A damaged branch can hide a key that a scan still passes.
            let found = self.places.get(key)?.map(|found| found.value());
            let object = read_object(&self.stream, place)?.filter(|_| found == Some(place));
            let distance = |object: Object| key.wrapping_sub(Hash::of(&object.bytes).prefix());
            Ok(usize::from(object.is_none_or(|object| distance(object) > FURTHEST_PLACE)))
        };
        let checks = places.par_iter().map(|entry| guarded(|| is_damaged(entry)));
        audit.damaged += checks.sum::<Result<usize, _>>()?;
        audit.objects = places.len();
        Ok(audit)
    }
}

/// Commits what the database lacks of `batch`.
pub(super) fn write(database: &Database, batch: &Batch) -> Result<(), Error> {
    let transaction = database.begin_write()?;
    let mut changed = append_objects(
        &mut transaction.open_table(PLACES)?,
        &mut transaction.open_table(STREAM)?,
        &batch.objects,
    )?;
    let mut rows = transaction.open_table(ROWS)?;
    for (key, value) in &batch.rows {
        if rows.get(&key[..])?.is_none_or(|old| old.value() != &value[..]) {
            rows.insert(&key[..], &value[..])?;
            changed = true;
        }
    }
    drop(rows);
    if changed {
        transaction.commit()?;
    } else {
        transaction.abort()?;
    }
    Ok(())
}

/// Returns whether any object was new.
fn append_objects(
    places: &mut Table<'_, u64, u64>,
    stream: &mut Table<'_, u64, &'static [u8]>,
    objects: &[(Hash, Arc<[u8]>)],
) -> Result<bool, Error> {
    // The last chunk is written again, with what follows it.
    let (mut number, mut tail) = match stream.last()? {
        Some((number, chunk)) if chunk.value().len() < CHUNK => {
            (number.value(), chunk.value().to_vec())
        }
        Some((number, _)) => (number.value() + 1, Vec::new()),
        None => (0, Vec::new()),
    };
    let mut added = Vec::new();
    for (hash, packed) in objects {
        let Search::Absent(key) = search(places, stream, *hash)? else {
            continue;
        };
        added.push((key, number * CHUNK as u64 + tail.len() as u64));
        let length = u32::try_from(packed.len()).map_err(|_| Error::ValueTooLarge(packed.len()))?;
        tail.extend(length.to_le_bytes());
        tail.extend_from_slice(packed);
        for chunk in tail.chunks_exact(CHUNK) {
            stream.insert(number, chunk)?;
            number += 1;
        }
        tail.drain(..tail.len() - tail.len() % CHUNK);
    }
    if added.is_empty() {
        return Ok(false);
    }
    if !tail.is_empty() {
        stream.insert(number, &tail[..])?;
    }
    added.sort_unstable();
    for (mut key, place) in added {
        // Another object of this batch may have taken the key.
        while places.get(key)?.is_some() {
            key = key.wrapping_add(1);
        }
        places.insert(key, place)?;
    }
    Ok(true)
}

fn search(
    places: &impl ReadableTable<u64, u64>,
    stream: &impl ReadableTable<u64, &'static [u8]>,
    hash: Hash,
) -> Result<Search, Error> {
    let mut key = hash.prefix();
    while let Some(place) = places.get(key)? {
        let object = read_object(stream, place.value())?;
        if let Some(object) = object.filter(|object| Hash::of(&object.bytes) == hash) {
            return Ok(Search::Found(object));
        }
        key = key.wrapping_add(1);
    }
    Ok(Search::Absent(key))
}

/// The object at `place`. It is read chunk by chunk, as its length may be damaged.
fn read_object(
    stream: &impl ReadableTable<u64, &'static [u8]>,
    place: u64,
) -> Result<Option<Object>, Error> {
    let (mut number, mut skip) = (place / CHUNK as u64, (place % CHUNK as u64) as usize);
    let mut bytes = Vec::new();
    while let Some(chunk) = stream.get(number)? {
        bytes.extend_from_slice(chunk.value().get(skip..).unwrap_or_default());
        if let Some((length, rest)) = bytes.split_first_chunk()
            && let Some(packed) = rest.get(..u32::from_le_bytes(*length) as usize)
        {
            return Ok(codec::unpack(packed).map(|bytes| Object { bytes, packed: packed.to_vec() }));
        }
        (number, skip) = (number + 1, 0);
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use redb::ReadableDatabase;

    use super::*;

    #[test]
    fn a_taken_prefix_loses_no_object() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::create(folder.path().join("db")).unwrap();
        let hash = Hash::of(b"wanted");
        // Objects filed under a hash that is not theirs act as collisions.
        let object = |bytes: &[u8]| (hash, codec::pack(bytes.to_vec()).into());
        for objects in [vec![object(b"one")], vec![object(b"two"), object(b"wanted")]] {
            let rows = Vec::new();
            write(&database, &Batch { objects, rows }).unwrap();
        }
        let view = View::new(&database.begin_read().unwrap()).unwrap();
        assert_eq!(view.object(hash).unwrap().unwrap().bytes, b"wanted");
    }
}
