//! The edits to make, gathered before any is written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Edited, Scope};
use crate::base::error::{Cause, Error, ErrorKind, Result};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) struct Plan {
    root: PathBuf,
    /// A cloned repository's symlinks must not lead a write out of it.
    is_confined: bool,
    files: Vec<FileEdit>,
}

pub(crate) struct FileEdit {
    pub path: PathBuf,
    /// Where symlinks lead. Two agents often share one instructions file in that way.
    real_path: PathBuf,
    pub old: Option<String>,
    pub new: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    Create,
    Update,
    Remove,
}

impl Plan {
    pub(super) fn new(scope: &Scope) -> Self {
        let (root, is_confined) = (scope.root().to_owned(), matches!(scope, Scope::Project(_)));
        Self { root, is_confined, files: Vec::new() }
    }

    /// A file that is absent is edited as an empty one.
    pub(super) fn edit(&mut self, path: &Path, editor: impl FnOnce(&str) -> Edited) -> Result<()> {
        let refusal = |cause: Cause| {
            Error::caused(ErrorKind::Settings, format!("cannot edit {}", path.display()), cause)
                .with_hint("mend that file and run again; nothing has been changed")
        };
        let real_path = resolve(path).map_err(|cause| refusal(cause.into()))?;
        let position = self.files.iter().position(|file| file.real_path == real_path);
        let mut file = match position {
            Some(position) => self.files.remove(position),
            None => {
                let old = match fs::read_to_string(&real_path) {
                    Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
                    read => Some(read.map_err(|cause| refusal(cause.into()))?),
                };
                FileEdit { path: path.into(), real_path, new: old.clone().unwrap_or_default(), old }
            }
        };
        let (mark, text) = match file.new.strip_prefix(BYTE_ORDER_MARK) {
            Some(text) => (BYTE_ORDER_MARK, text),
            None => ("", file.new.as_str()),
        };
        file.new = [mark, &editor(text).map_err(|cause| refusal(cause.into()))?].concat();
        if file.action().is_some() {
            let inside = file.real_path.strip_prefix(&self.root).ok();
            if self.is_confined && inside.is_none_or(|path| path.iter().any(|name| name == ".git"))
            {
                return Err(refusal("a symlink leads out of the working tree".into()));
            } else if file.real_path.metadata().is_ok_and(|file| file.permissions().readonly()) {
                return Err(refusal("it is read-only".into()));
            }
        }
        self.files.push(file);
        Ok(())
    }

    pub(crate) fn changes(&self) -> impl Iterator<Item = (Action, &FileEdit)> {
        self.files.iter().filter_map(|file| Some((file.action()?, file)))
    }

    pub(crate) fn apply(&self) -> Result<()> {
        for (action, file) in self.changes() {
            let done = if action == Action::Remove { self.remove(file) } else { file.write() };
            done.map_err(|cause| {
                Error::caused(ErrorKind::Io, format!("cannot write {}", file.path.display()), cause)
                    .with_hint(
                        "run again once that is mended; files that are done stay as they are",
                    )
            })?;
        }
        Ok(())
    }

    fn remove(&self, file: &FileEdit) -> io::Result<()> {
        fs::remove_file(&file.real_path)?;
        let folders = file.real_path.ancestors().skip(1);
        for folder in folders.take_while(|folder| self.is_confined && *folder != self.root) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

impl FileEdit {
    fn action(&self) -> Option<Action> {
        match &self.old {
            None => (!self.new.is_empty()).then_some(Action::Create),
            Some(old) if *old == self.new => None,
            Some(_) if self.new.is_empty() && !self.path.is_symlink() => Some(Action::Remove),
            Some(_) => Some(Action::Update),
        }
    }

    /// By renaming, so that a running agent never reads half a file.
    fn write(&self) -> io::Result<()> {
        self.real_path.parent().map(fs::create_dir_all).transpose()?;
        let draft = self.real_path.with_added_extension(format!("revgraph-{}", std::process::id()));
        let mut file = fs::File::create_new(&draft)?;
        let mut finish = || {
            // The file may hold secrets, so its permissions come before its text.
            if let Ok(old) = self.real_path.metadata() {
                file.set_permissions(old.permissions())?;
            }
            // An agent cannot read settings that are no JSON at all.
            let is_json = self.path.extension().is_some_and(|extension| extension == "json");
            file.write_all(
                if is_json && self.new.is_empty() { "{}\n" } else { &self.new }.as_bytes(),
            )?;
            file.sync_all()?;
            if fs::read_to_string(&self.real_path).ok() != self.old {
                return Err(io::Error::other("another program has just changed it"));
            }
            fs::rename(&draft, &self.real_path)
        };
        finish().inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// Like `canonicalize`, for a path whose last parts need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Err(cause), Some(parent), Some(name)) if cause.kind() == io::ErrorKind::NotFound => {
            match path.read_link() {
                Ok(target) => resolve(&parent.join(target)),
                Err(_) => Ok(resolve(parent)?.join(name)),
            }
        }
        (resolved, ..) => resolved,
    }
}
