//! The commits of a file under `fixtures`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Repo;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Commit {
    delete: Vec<String>,
    files: BTreeMap<String, String>,
}

impl Commit {
    /// Returns its id.
    pub fn make(&self, repo: &Repo) -> String {
        self.delete.iter().for_each(|path| repo.delete(path));
        self.files.iter().for_each(|(path, text)| repo.write(path, text));
        repo.commit(&[])
    }
}

/// The files below a folder of `fixtures` whose path holds the variable `CASE`.
pub fn fixtures(folder: &str) -> Vec<PathBuf> {
    let filter = std::env::var("CASE").unwrap_or_default();
    let mut files = Vec::new();
    collect(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(folder), &mut files);
    files.retain(|file| file.to_string_lossy().contains(&filter));
    assert!(!files.is_empty(), "no file in fixtures/{folder} matches `{filter}`");
    files
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            collect(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            files.push(path);
        }
    }
}
