//! A repository for this module's tests.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// It has no commit, and these files in its working tree.
pub fn repository(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut init = Command::new("git");
    init.args(["init", "-q"]).current_dir(&folder).env_remove("GIT_DIR");
    assert!(init.status().unwrap().success());
    for (path, content) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}
