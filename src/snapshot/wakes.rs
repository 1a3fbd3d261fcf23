//! Says in the log why files that have not changed are linked again.

use std::collections::{BTreeMap, BTreeSet};

use tracing::{debug, info};

use super::IndexReader;
use crate::base::error::Result;
use crate::link::{Key, SourceFile};

/// The others are logged at the debug level.
const FIRST_FILES: usize = 20;
const REASONS_PER_FILE: usize = 4;

/// For each woken file, what it had read that has changed.
#[derive(Default)]
pub struct Wakes(BTreeMap<String, BTreeSet<String>>);

impl Wakes {
    /// The file at `path` answers `keys` differently. `versions` are its old and its new facts.
    pub fn add(
        &mut self,
        index: &IndexReader,
        path: &str,
        keys: &[Key],
        versions: &[&SourceFile],
    ) -> Result<()> {
        let meanings = Key::meanings(path, versions);
        for key in keys.iter().collect::<BTreeSet<_>>() {
            let meaning = meanings.get(key).map_or("a name that is found by index", String::as_str);
            for reader in index.entries(index.reader_numbers(*key)?)? {
                self.0.entry(reader.path).or_default().insert(format!("{path}: {meaning}"));
            }
        }
        Ok(())
    }

    /// `is_new` tells the files that would not be linked anyway.
    pub fn log(self, is_new: impl Fn(&str) -> bool) {
        let woken = self.0.iter().filter(|(path, _)| is_new(path));
        for (index, (path, reasons)) in woken.enumerate() {
            let read: Vec<_> = reasons.iter().take(REASONS_PER_FILE).collect();
            if index < FIRST_FILES {
                info!(path, ?read, "linking again, as what it read has changed");
            } else {
                debug!(path, ?read, "linking again, as what it read has changed");
            }
        }
    }
}
