//! Whoever shares the store and whatever happens to it, the answers are right.
//!
//! The random tests are seeded and short. `REVGRAPH_ROUNDS=200` makes them longer.

mod access;
mod faults;
mod fingerprint;
mod maintenance;
mod sample;
mod shared_cache;

use std::path::{Path, PathBuf};

fn rounds(quick: u64) -> u64 {
    std::env::var("REVGRAPH_ROUNDS").map_or(quick, |count| count.parse().unwrap())
}

/// The file that holds the objects, if the store has one.
fn database(store: &Path) -> Option<PathBuf> {
    files_below(store).into_iter().find(|path| path.extension().is_some_and(|end| end == "redb"))
}

/// Sorted.
fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let below = |path: PathBuf| if path.is_dir() { files_below(&path) } else { vec![path] };
    let mut files: Vec<_> = entries.flat_map(|entry| below(entry.path())).collect();
    files.sort();
    files
}

fn flip_a_bit(file: &Path, offset: impl FnOnce(&[u8]) -> usize) {
    let mut bytes = std::fs::read(file).unwrap();
    let offset = offset(&bytes);
    bytes[offset] ^= 4;
    std::fs::write(file, bytes).unwrap();
}
