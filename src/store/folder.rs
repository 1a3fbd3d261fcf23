//! The files in the store's folder. Each version of revgraph has its own, so that two can share
//! a repository and neither reads what the other wrote.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::FINGERPRINT;

/// Another version may still be in use, say by a server that has not been restarted.
const OTHER_VERSIONS_KEPT: usize = 2;
const OTHER_VERSIONS_KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Clone, Copy)]
pub(super) enum Part {
    Database,
    /// The database that a collection is filling.
    Successor,
    /// When rows were last used.
    Usage,
    /// Locked during a collection.
    Lock,
}

impl Part {
    const ALL: [Self; 4] = [Self::Database, Self::Successor, Self::Usage, Self::Lock];

    pub(super) fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("store-{FINGERPRINT}.{}", self.extension()))
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Database => "redb",
            Self::Successor => "next",
            Self::Usage => "used",
            Self::Lock => "lock",
        }
    }
}

pub(super) fn is_part(file_name: &OsStr) -> bool {
    file_name.to_str().and_then(version_of).is_some()
}

pub(super) fn files_of_any_version(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| is_part(&entry.file_name())).map(|entry| entry.path()).collect()
}

/// Lines of an ignore file that match the files of any version.
pub(super) fn patterns() -> String {
    let version = "?".repeat(FINGERPRINT.len());
    Part::ALL.iter().map(|part| format!("store-{version}.{}\n", part.extension())).collect()
}

/// Removes the stores of the other versions that nobody seems to run any more.
pub(super) fn remove_idle_versions(folder: &Path) {
    for (rank, (last_use, files)) in other_versions(folder).into_iter().enumerate() {
        let is_idle = last_use.elapsed().is_ok_and(|idle| idle > OTHER_VERSIONS_KEPT_FOR);
        if is_idle || rank >= OTHER_VERSIONS_KEPT {
            remove(files);
        }
    }
}

/// Returns the bytes that this frees.
pub(super) fn remove_other_versions(folder: &Path) -> u64 {
    other_versions(folder).into_iter().map(|(_, files)| remove(files)).sum()
}

fn remove(files: Vec<(PathBuf, u64)>) -> u64 {
    files.into_iter().filter(|(path, _)| fs::remove_file(path).is_ok()).map(|file| file.1).sum()
}

/// The files of each, with their sizes. The most recently used comes first.
fn other_versions(folder: &Path) -> Vec<(SystemTime, Vec<(PathBuf, u64)>)> {
    let mut versions = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some(version) = entry.file_name().to_str().and_then(version_of)
            && version != FINGERPRINT
            && let Ok(metadata) = entry.metadata()
        {
            let (last_use, files) =
                versions.entry(version.to_owned()).or_insert((SystemTime::UNIX_EPOCH, Vec::new()));
            *last_use = metadata.modified().map_or(*last_use, |written| written.max(*last_use));
            files.push((entry.path(), allocated_bytes(&metadata)));
        }
    }
    let mut versions: Vec<_> = versions.into_values().collect();
    versions.sort_by_key(|(last_use, _)| std::cmp::Reverse(*last_use));
    versions
}

/// `None` for a file that is not ours: `REVGRAPH_STORE` may name a folder with other things in it.
fn version_of(file_name: &str) -> Option<&str> {
    let (version, extension) = file_name.strip_prefix("store-")?.split_once('.')?;
    let is_hash = version.len() == FINGERPRINT.len()
        && version.bytes().all(|digit| digit.is_ascii_hexdigit());
    (is_hash && Part::ALL.iter().any(|part| part.extension() == extension)).then_some(version)
}

/// The database is sparse, so its length says too much.
#[cfg(unix)]
pub(super) fn allocated_bytes(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::blocks(metadata) * 512
}

#[cfg(not(unix))]
pub(super) fn allocated_bytes(metadata: &Metadata) -> u64 {
    metadata.len()
}
