//! Hands a secret to the user's other programs, and to nobody else.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Repository;

/// A file that only the user can read. Dropping it removes it.
pub(crate) struct PrivateFile(PathBuf);

impl PrivateFile {
    /// In the git directory, which even a sandboxed browser may read. Where that is another's,
    /// read-only or without modes, as on Windows, it is in the folder for temporary files.
    pub fn create(repository: &Repository, name: &str, text: &str) -> Result<Self> {
        let is_usable = cfg!(unix) && repository.distrust().is_none();
        let beside = is_usable.then(|| Self::at(repository.common_dir().join(name), text).ok());
        beside.flatten().map(Ok).unwrap_or_else(|| {
            let path = std::env::temp_dir().join(name);
            Self::at(path.clone(), text).map_err(|cause| {
                Error::caused(ErrorKind::Io, format!("cannot write {}", path.display()), cause)
                    .with_hint("name a folder of your own in TMPDIR")
            })
        })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What a killed server has left is replaced, never reused: another may have it open.
    fn at(path: PathBuf, text: &str) -> io::Result<Self> {
        let _ = fs::remove_file(&path);
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(&path)?;
        let made = Self(path);
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o077 != 0 {
            return Err(io::Error::other("its file system lets others read it"));
        }
        file.write_all(text.as_bytes())?;
        Ok(made)
    }
}

impl Drop for PrivateFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
