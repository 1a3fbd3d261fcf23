//! Keeps the store's files from those who may not read the repository, and out of `git status`.
//!
//! `REVGRAPH_STORE` may name a folder with other things in it. Such a folder keeps its mode, and
//! gets no ignore file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::folder::{self, Part};
use super::{lasting, lock};
use crate::git::{Repository, Sharing};

pub(super) const IGNORE_FILE: &str = ".gitignore";

#[derive(Default)]
pub(super) struct Access {
    folder: PathBuf,
    sharing: Mutex<Sharing>,
    /// It lies where git would list its files.
    needs_hiding: bool,
    /// The repository's `info/exclude`, if that is ours to edit and applies to the folder.
    exclusions: Option<PathBuf>,
}

impl Access {
    pub(super) fn new(folder: &Path, repository: &Repository) -> Self {
        let folder = &std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        let real = folder.ancestors().find_map(|existing| existing.canonicalize().ok());
        let is_inside = |root: &Path| real.as_ref().is_some_and(|real| real.starts_with(root));
        let is_excludable =
            repository.work_dir().is_some_and(is_inside) && repository.distrust().is_none();
        Self {
            folder: folder.to_owned(),
            sharing: Mutex::new(repository.sharing(folder)),
            needs_hiding: !is_inside(repository.common_dir()),
            exclusions: is_excludable.then(|| repository.common_dir().join("info/exclude")),
        }
    }

    /// Opens one of the store's files for writing, and makes it if it is missing.
    pub(super) fn open(&self, path: &Path) -> io::Result<File> {
        if !path.exists() {
            path.parent().map(|folder| self.sharing().create_folder(folder)).transpose()?;
            self.hide(self.holds_nothing_else());
        }
        self.sharing().open(path)
    }

    /// Brings the files of every version in line, as the settings may have changed since they
    /// were made, or they may have come from a CI cache.
    pub(super) fn refresh(&self) {
        let files = folder::files_of_any_version(&self.folder);
        if files.is_empty() {
            return;
        }
        let (sharing, is_own) = (self.sharing(), self.holds_nothing_else());
        files.iter().for_each(|file| sharing.apply(file));
        let beside = self.folder.join(lasting::FOLDER);
        if let Ok(entries) = fs::read_dir(&beside) {
            entries.flatten().for_each(|entry| sharing.apply(&entry.path()));
            sharing.apply(&beside);
        }
        self.hide(is_own);
        if is_own {
            sharing.apply(&self.folder);
            sharing.apply(&self.folder.join(IGNORE_FILE));
        }
    }

    /// Closes the store to those who cannot read one of these files.
    pub(super) fn limit_to_readers_of(&self, files: impl Iterator<Item = PathBuf>) {
        let before = *lock(&self.sharing);
        let after = files.fold(before, |sharing, file| sharing.limited_to_readers_of(&file));
        if after.is_narrower_than(before) {
            *lock(&self.sharing) = after;
            self.refresh();
        }
    }

    /// The database's own mode remembers what an earlier process has closed it to.
    fn sharing(&self) -> Sharing {
        lock(&self.sharing).limited_to_readers_of(&Part::Database.path(&self.folder))
    }

    fn holds_nothing_else(&self) -> bool {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().all(|entry| {
            let name = entry.file_name();
            let is_own_rules =
                || fs::read_to_string(entry.path()).is_ok_and(|it| it == own_rules());
            folder::is_part(&name)
                || name == lasting::FOLDER
                || (name == IGNORE_FILE && is_own_rules())
        })
    }

    /// If this fails, the files count as untracked, which makes no answer wrong.
    fn hide(&self, is_own: bool) {
        let own_file = self.folder.join(IGNORE_FILE);
        if !self.needs_hiding || fs::read_to_string(&own_file).is_ok_and(|it| it == own_rules()) {
            return;
        }
        let _ = match &self.exclusions {
            _ if is_own => self
                .sharing()
                .open(&own_file)
                .and_then(|mut file| file.write_all(own_rules().as_bytes())),
            Some(exclusions) => add_rules(exclusions),
            None => Ok(()),
        };
    }
}

/// They name the store's files and no others, so a file that is put beside them later shows.
fn rules() -> String {
    format!("# The store of revgraph, which is a cache.\n{}", folder::patterns())
}

fn own_rules() -> String {
    format!("{}/{IGNORE_FILE}\n", rules())
}

fn add_rules(exclusions: &Path) -> io::Result<()> {
    let old = fs::read(exclusions).unwrap_or_default();
    if memchr::memmem::find(&old, rules().as_bytes()).is_some() {
        return Ok(());
    }
    exclusions.parent().map(fs::create_dir_all).transpose()?;
    let ending = if old.is_empty() || old.ends_with(b"\n") { "" } else { "\n" };
    let mut file = File::options().append(true).create(true).open(exclusions)?;
    file.write_all([ending, &rules()].concat().as_bytes())
}
