//! When rows were last used, in a small file of its own: noting a use takes no lock and no
//! transaction, so a reader stays a reader.
//!
//! The file is a table of times, in which a row's key chooses the slot. Rows that share a slot
//! seem to be used whenever either is, which only keeps one longer.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use super::access::Access;
use super::folder::Part;

const SLOTS: u64 = 2048;
const SLOT_BYTES: usize = size_of::<u32>();

/// The table as it was read.
pub(crate) struct Usage(Vec<u8>);

impl Usage {
    pub(super) fn read(folder: &Path) -> Self {
        Self(fs::read(Part::Usage.path(folder)).unwrap_or_default())
    }

    /// To the minute. The epoch if no use was noted.
    pub(crate) fn last_use(&self, key: &[u8]) -> SystemTime {
        let slot = self.0.get(offset(key)..).and_then(<[u8]>::first_chunk);
        // A time in the future is damage, or a clock that was wrong.
        let minute = slot.map(|&slot| u32::from_le_bytes(slot)).filter(|&used| used <= minute());
        SystemTime::UNIX_EPOCH + Duration::from_secs(60 * u64::from(minute.unwrap_or(0)))
    }
}

pub(super) fn note(folder: &Path, access: &Access, key: &[u8]) -> io::Result<()> {
    let (path, place) = (Part::Usage.path(folder), SeekFrom::Start(offset(key) as u64));
    let (now, mut noted) = (minute().to_le_bytes(), [0; SLOT_BYTES]);
    let read = |mut file: File| file.seek(place).and_then(|_| file.read_exact(&mut noted));
    if File::open(&path).and_then(read).is_ok() && noted == now {
        return Ok(());
    }
    let mut file = access.open(&path)?;
    file.seek(place)?;
    file.write_all(&now)
}

fn offset(key: &[u8]) -> usize {
    (xxh3_64(key) % SLOTS) as usize * SLOT_BYTES
}

fn minute() -> u32 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| (elapsed.as_secs() / 60) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_noted_is_recent() {
        let folder = tempfile::tempdir().unwrap();
        note(folder.path(), &Access::default(), b"used").unwrap();
        let usage = Usage::read(folder.path());
        assert!(usage.last_use(b"used").elapsed().unwrap() < Duration::from_secs(600));
        assert_eq!(usage.last_use(b"unused"), SystemTime::UNIX_EPOCH);
        assert_eq!(Usage(vec![0xff; 10_000]).last_use(b"used"), SystemTime::UNIX_EPOCH);
    }
}
