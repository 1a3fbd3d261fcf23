//! The repositories that a server may read: its own, that one's worktrees, and those it was given.
//!
//! A client's `repo` is only ever compared with that list. It is never opened itself.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::mistake;
use super::revisions::Pin;
use crate::base::error::Result;
use crate::git::Repository;
use crate::server::{ServedProject, Warn};

/// Agents make and remove worktrees all day, and each open one holds memory.
const OPEN_WORKTREES: usize = 4;

pub(crate) struct Repositories {
    folder: PathBuf,
    honour_environment: bool,
    home: Target,
    named: Vec<Entry>,
    /// The most recently used comes last.
    worktrees: Mutex<VecDeque<(PathBuf, Arc<ServedProject>)>>,
    warn: Warn,
}

/// Where a call is answered.
#[derive(Clone)]
pub(super) struct Target {
    pub served: Arc<ServedProject>,
    pub pin: Option<Pin>,
}

#[derive(Clone)]
struct Entry {
    name: String,
    /// With symlinks resolved.
    root: PathBuf,
    /// `None` for a worktree that is opened on demand.
    target: Option<Target>,
}

impl Repositories {
    /// Each of `others` is `PATH` or `NAME=PATH`. With `rev`, they are pinned to their `HEAD`.
    pub(crate) fn new(
        folder: Option<&Path>,
        others: &[String],
        rev: Option<&str>,
        warn: Warn,
    ) -> Result<Self> {
        let (honour_environment, folder) = (folder.is_none(), folder.unwrap_or(Path::new(".")));
        let pin =
            |rev| Repository::discover(folder, honour_environment)?.resolve(rev).map(Pin::new);
        let home = Target {
            served: Arc::new(ServedProject::new(folder, honour_environment, warn.clone())),
            pin: rev.map(pin).transpose()?,
        };
        let mut named = Vec::<Entry>::new();
        for other in others {
            let with_name = other.split_once('=').filter(|_| !folder.join(other).exists());
            let path = folder.join(with_name.map_or(other.as_str(), |(_, path)| path));
            let repository = Repository::discover(&path, false)?;
            let root = root_of(&repository).to_owned();
            let name = with_name.map_or_else(|| name_of(&root), |(name, _)| name.to_owned());
            if named.iter().any(|entry| entry.name == name) {
                let cause = format!("two repositories are named `{name}`");
                return Err(mistake(cause, "tell them apart with `--repo NAME=PATH`"));
            }
            let target = Target {
                served: Arc::new(ServedProject::new(&root, false, warn.clone())),
                pin: rev.map(|_| repository.head().map(Pin::new)).transpose()?,
            };
            named.push(Entry { name, root, target: Some(target) });
        }
        let (folder, worktrees) = (folder.to_owned(), Mutex::default());
        Ok(Self { folder, honour_environment, home, named, worktrees, warn })
    }

    /// Fails if the server's own folder is in no repository.
    pub(crate) fn check(&self) -> Result<()> {
        self.own().map(drop)
    }

    /// Whether its folder says nothing of the project: it is in no repository, or is the home
    /// folder, which may be one for its dotfiles.
    pub(super) fn knows_no_project(&self) -> bool {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let is_home = |own: Repository| Some(own.start_dir()) == home.as_deref();
        self.pin().is_none() && self.own().map_or(true, is_home)
    }

    /// With the first repository among `folders` as its own, and the others by their names.
    pub(super) fn moved_to(&self, folders: &[PathBuf]) -> Option<Self> {
        let open =
            |folder: &PathBuf| Some(root_of(&Repository::discover(folder, false).ok()?).to_owned());
        let mut roots = folders.iter().filter_map(open);
        let own = roots.next()?;
        let mut moved = Self::new(Some(&own), &[], None, self.warn.clone()).ok()?;
        moved.named.clone_from(&self.named);
        for root in roots {
            if root != own && moved.named.iter().all(|entry| entry.root != root) {
                let served = Arc::new(ServedProject::new(&root, false, self.warn.clone()));
                let target = Some(Target { served, pin: None });
                moved.named.push(Entry { name: name_of(&root), root, target });
            }
        }
        Some(moved)
    }

    pub(super) fn pin(&self) -> Option<&Pin> {
        self.home.pin.as_ref()
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.named.iter().map(|entry| entry.name.as_str()).collect()
    }

    pub(super) fn keep_warm(&self) {
        self.home.served.keep_warm(self.pin().map(|pin| pin.id.clone()));
    }

    pub(super) fn close(&self) {
        let named = self.named.iter().filter_map(|entry| entry.target.as_ref());
        named.chain([&self.home]).for_each(|target| target.served.close());
        let worktrees = self.worktrees.lock().unwrap_or_else(PoisonError::into_inner);
        worktrees.iter().for_each(|(_, served)| served.close());
    }

    pub(super) fn find(&self, repo: Option<&str>) -> Result<Target> {
        let Some(repo) = repo else { return Ok(self.home.clone()) };
        if let Some(entry) = self.named.iter().find(|entry| entry.name == repo) {
            return Ok(self.target_of(entry));
        }
        let own = self.own().ok();
        let mut entries = own.as_ref().map(|own| self.worktrees_of(own)).unwrap_or_default();
        entries.extend(self.named.iter().cloned());
        let is_usable = |entry: &&Entry| {
            entry.target.is_some() || own.as_ref().is_some_and(|own| is_worktree(own, &entry.root))
        };
        let by_path = || {
            let base = own.as_ref().map_or(&*self.folder, root_of);
            let path = base.join(repo).canonicalize().ok()?;
            let listed =
                |folder: &Path| entries.iter().filter(|entry| entry.root == folder).find(is_usable);
            // A folder means the innermost repository around it, listed or not.
            let is_root = |up: &&Path| up.join(".git").exists() || listed(up).is_some();
            listed(path.ancestors().find(is_root)?)
        };
        let namesakes: Vec<_> =
            entries.iter().filter(|entry| entry.name == repo).filter(is_usable).collect();
        let found = if let [only] = namesakes[..] { Some(only) } else { by_path() };
        found.map(|entry| self.target_of(entry)).ok_or_else(|| {
            let shown = |entry: &Entry| format!("{} ({})", entry.name, entry.root.display());
            let known: Vec<_> = entries.iter().filter(is_usable).map(shown).collect();
            mistake(
                format!("`{repo}` is not a repository that this server may read"),
                format!("leave out `repo`, or name one of: {}", known.join(", ")),
            )
        })
    }

    pub(super) fn own(&self) -> Result<Repository> {
        Repository::discover(&self.folder, self.honour_environment)
    }

    /// Where git has recorded them. Read afresh each time, as they come and go while a server runs.
    fn worktrees_of(&self, own: &Repository) -> Vec<Entry> {
        let common = own.common_dir();
        let records = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
        let linked = records.filter_map(|record| {
            let dot_git = fs::read_to_string(record.path().join("gitdir")).ok()?;
            record.path().join(dot_git.trim_end_matches(['\r', '\n'])).parent()?.canonicalize().ok()
        });
        let others = common.parent().map(Path::to_owned).into_iter().chain(linked);
        let entry = |root: PathBuf, target| Entry { name: name_of(&root), root, target };
        std::iter::once(entry(root_of(own).to_owned(), Some(self.home.clone())))
            .chain(others.filter(|root| root != root_of(own)).map(|root| entry(root, None)))
            .collect()
    }

    fn target_of(&self, entry: &Entry) -> Target {
        // A pinned commit is the same in every worktree.
        if let Some(target) = entry.target.as_ref().or(self.pin().map(|_| &self.home)) {
            return target.clone();
        }
        let mut open = self.worktrees.lock().unwrap_or_else(PoisonError::into_inner);
        let known = open.iter().position(|(root, _)| *root == entry.root);
        let served = known.and_then(|position| open.remove(position)).map_or_else(
            || Arc::new(ServedProject::new(&entry.root, false, self.warn.clone())),
            |(_, served)| served,
        );
        if open.len() == OPEN_WORKTREES {
            open.pop_front();
        }
        open.push_back((entry.root.clone(), served.clone()));
        Target { served, pin: None }
    }
}

/// Another repository may stand where a worktree once did.
fn is_worktree(own: &Repository, root: &Path) -> bool {
    Repository::discover(root, false)
        .is_ok_and(|found| found.common_dir() == own.common_dir() && found.work_dir() == Some(root))
}

fn root_of(repository: &Repository) -> &Path {
    repository.work_dir().unwrap_or(repository.common_dir())
}

fn name_of(root: &Path) -> String {
    root.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
