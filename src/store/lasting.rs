//! Files that every version of revgraph shares. Each is written whole and never changed, so no
//! process needs a lock.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use super::access::IGNORE_FILE;
use super::{Store, codec};

pub(super) const FOLDER: &str = "revgraph-recordings";

impl Store {
    /// Each with the time at which it came here.
    pub(crate) fn lasting_files(&self) -> Vec<(String, SystemTime)> {
        let entries = fs::read_dir(self.folder().join(FOLDER)).into_iter().flatten().flatten();
        let file = |entry: fs::DirEntry| {
            Some((entry.file_name().into_string().ok()?, entry.metadata().ok()?.modified().ok()?))
        };
        entries.filter(|_| self.is_on_disk).filter_map(file).collect()
    }

    pub(crate) fn read_lasting(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.lasting_path(name)).ok()
    }

    pub(crate) fn write_lasting(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if !self.lasting_path(IGNORE_FILE).exists() {
            self.access.open(&self.lasting_path(IGNORE_FILE))?.write_all(b"*\n")?;
        }
        let draft = self.lasting_path(&format!("{name}.{}", std::process::id()));
        let written = self.access.open(&draft).and_then(|mut file| file.write_all(bytes));
        let moved = written.and_then(|()| fs::rename(&draft, self.lasting_path(name)));
        moved.inspect_err(|_| _ = fs::remove_file(&draft))
    }

    pub(crate) fn remove_lasting(&self, name: &str) {
        let _ = fs::remove_file(self.lasting_path(name));
    }

    pub(crate) fn compress(bytes: Vec<u8>) -> Vec<u8> {
        codec::pack(bytes)
    }

    pub(crate) fn decompress(packed: &[u8]) -> Option<Vec<u8>> {
        codec::unpack(packed)
    }

    fn lasting_path(&self, name: &str) -> PathBuf {
        self.folder().join(FOLDER).join(name)
    }
}
