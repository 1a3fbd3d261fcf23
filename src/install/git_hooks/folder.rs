//! Puts the script into a hooks folder, and takes it out again.
//!
//! A hook that was there is moved, never copied or edited, to a folder beside it. There it keeps
//! its name and its depth, and links give it its neighbours: hooks find their work by all three.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{HOOKS, State, cannot, script};
use crate::base::error::{Error, ErrorKind, Result};

pub struct Folder {
    pub path: PathBuf,
    name: String,
    aside_name: String,
}

impl Folder {
    pub fn new(path: PathBuf) -> Result<Self> {
        match path.file_name().and_then(|name| name.to_str()).map(str::to_owned) {
            Some(name) => Ok(Self { aside_name: format!("{name}.before-revgraph"), name, path }),
            None => Err(not_a_folder(&path)),
        }
    }

    pub fn state(&self, hook: &str) -> Result<State> {
        let path = self.path.join(hook);
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_file() => fs::read(&path)
                .map(|bytes| script::state_of(&bytes))
                .map_err(|cause| cannot("read", &path, cause)),
            Ok(_) => Ok(State::Other),
            Err(cause)
                if matches!(
                    cause.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(State::Absent)
            }
            Err(cause) => Err(cannot("read", &path, cause)),
        }
    }

    /// Where the hook that was there before is now.
    pub fn previous(&self, hook: &str) -> Option<PathBuf> {
        Some(self.aside().join(hook)).filter(|path| fs::symlink_metadata(path).is_ok())
    }

    pub fn install(&self, program: &str) -> Result<()> {
        if self.path.exists() && !self.path.is_dir() {
            return Err(not_a_folder(&self.path));
        }
        self.check()?;
        fs::create_dir_all(&self.path).map_err(|cause| cannot("create", &self.path, cause))?;
        let text = script::text(program, &self.aside_name);
        for hook in HOOKS {
            // The script is whole before anything moves, so a full disk leaves the old hook running.
            let (path, draft) =
                (self.path.join(hook), self.path.join(format!("{hook}.revgraph-new")));
            let placed = write_executable(&draft, &text)
                .map_err(|cause| cannot("write", &draft, cause))
                .and_then(|()| {
                    if self.state(hook)? == State::Other {
                        let aside = self.aside();
                        fs::create_dir_all(&aside)
                            .map_err(|cause| cannot("create", &aside, cause))?;
                        rename(&path, &aside.join(hook))?;
                    }
                    rename(&draft, &path)
                });
            placed.inspect_err(|_| drop(fs::remove_file(&draft)))?;
        }
        self.link_neighbours();
        Ok(())
    }

    pub fn uninstall(&self) -> Result<()> {
        self.check()?;
        for hook in HOOKS {
            let path = self.path.join(hook);
            match self.previous(hook) {
                Some(previous) => rename(&previous, &path)?,
                None if self.state(hook)? == State::Installed => {
                    fs::remove_file(&path).map_err(|cause| cannot("remove", &path, cause))?
                }
                None => {}
            }
        }
        // Whatever a hook has written beside itself stays, and the folder with it.
        for entry in fs::read_dir(self.aside()).into_iter().flatten().flatten() {
            if fs::read_link(entry.path()).is_ok_and(|target| target == self.link_to(&entry)) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let _ = fs::remove_dir(self.aside());
        Ok(())
    }

    /// Refuses, before anything is touched, what could only be done by losing someone's hook.
    fn check(&self) -> Result<()> {
        for hook in HOOKS {
            let path = self.path.join(hook);
            let (problem, hint) = match (self.state(hook)?, self.previous(hook)) {
                (State::Edited, _) => (
                    "was edited after revgraph installed it".into(),
                    "save your edits elsewhere, delete the file, and run the command again",
                ),
                (State::Other, Some(previous)) => (
                    format!("has replaced revgraph's hook, which ran {}", previous.display()),
                    "merge the two into one file, delete the other, and run the command again",
                ),
                _ => continue,
            };
            return Err(Error::new(ErrorKind::Usage, format!("{} {problem}", path.display()))
                .with_hint(hint));
        }
        Ok(())
    }

    /// Nothing is linked unless a hook was set aside, or where links cannot be made.
    fn link_neighbours(&self) {
        #[cfg(unix)]
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if !HOOKS.iter().any(|&hook| entry.file_name() == hook) {
                let _ = std::os::unix::fs::symlink(
                    self.link_to(&entry),
                    self.aside().join(entry.file_name()),
                );
            }
        }
    }

    fn link_to(&self, entry: &fs::DirEntry) -> PathBuf {
        Path::new("..").join(&self.name).join(entry.file_name())
    }

    fn aside(&self) -> PathBuf {
        self.path.with_file_name(&self.aside_name)
    }
}

fn not_a_folder(path: &Path) -> Error {
    Error::new(
        ErrorKind::Usage,
        format!("git looks for hooks in {}, which is no folder for them", path.display()),
    )
    .with_hint("see where that is set with `git config --show-origin core.hooksPath`")
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| cannot("move", from, cause))
}

fn write_executable(path: &Path, text: &str) -> io::Result<()> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    options.write(true).create(true).truncate(true).open(path)?.write_all(text.as_bytes())
}
