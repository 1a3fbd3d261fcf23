//! Whose repository git's variables describe. A hook inherits them, and may then ask about any.

use std::env::var_os;
use std::path::{Path, PathBuf};

use super::Repository;

/// The repository at `dir` as the variables have it, if they are about that one. `found` is what
/// is there without them.
pub(super) fn own_repository(dir: &Path, found: Option<&Repository>) -> Option<Repository> {
    let with_variables = || Repository::open_at(dir, true).ok();
    if var_os("GIT_DIR").is_some() {
        let named = with_variables()?;
        // GIT_WORK_TREE may name a folder with no `.git`, even inside another repository.
        let is_nearer = named.work_dir().is_some_and(|root| {
            let is_above = |outer: &Path| outer != root && root.starts_with(outer);
            named.start_dir().starts_with(root)
                && found.is_none_or(|found| found.work_dir().is_some_and(is_above))
        });
        let is_same = found.is_some_and(|found| found.git_dir() == named.git_dir());
        return (is_same || is_nearer).then_some(named);
    }
    // git keeps a commit's index in the git directory, and starts a hook in its working tree.
    let index = PathBuf::from(var_os("GIT_INDEX_FILE")?);
    let owner = match index.parent() {
        Some(folder) if index.is_absolute() && folder.join("HEAD").is_file() => {
            folder.canonicalize().ok()?
        }
        _ => Repository::open_at(Path::new("."), false).ok()?.git_dir(),
    };
    (found?.git_dir() == owner).then(with_variables)?
}
