//! Finds and opens a repository as git would.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, Weak};

use gix::ThreadSafeRepository;
use gix::odb::store::init::Slots;
use gix::sec::{Permission, Trust};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BlobId, LARGEST_FILE, cannot_read, command, hook, paths};
use crate::base::error::{Error, ErrorKind, Result};

/// A git repository, seen from one of its worktrees or bare.
pub(crate) struct Repository {
    shared: ThreadSafeRepository,
    common_dir: PathBuf,
    work_dir: Option<PathBuf>,
    start_dir: PathBuf,
    prefix: String,
    distrust: Option<String>,
    pub(super) index_path: PathBuf,
    pub(super) honour_environment: bool,
    /// Blobs that were hashed from the working tree. Asking a remote for one would fail the batch.
    pub(super) local_blobs: Mutex<FxHashSet<BlobId>>,
    /// Blobs that git lacks, for as long as a merge or a copy of the working tree holds them.
    pub(super) kept_blobs: Mutex<FxHashMap<BlobId, Weak<Vec<u8>>>>,
}

impl Repository {
    /// Opens the repository around `dir`. `GIT_DIR`, `GIT_WORK_TREE` and `GIT_INDEX_FILE` apply
    /// if they are about that repository, as in its hooks, and with `honour_environment` always.
    pub(crate) fn discover(dir: &Path, honour_environment: bool) -> Result<Self> {
        let found = Self::open_at(dir, honour_environment);
        if honour_environment {
            return found;
        }
        hook::own_repository(dir, found.as_ref().ok()).map_or(found, Ok)
    }

    pub(super) fn open_at(dir: &Path, honour_environment: bool) -> Result<Self> {
        let dir = dir.canonicalize().map_err(|cause| {
            Error::caused(ErrorKind::Repository, format!("cannot enter {}", dir.display()), cause)
                .with_hint("name a folder that exists")
        })?;
        let mut repo = open_as_git_would(&dir, honour_environment)?.to_thread_local();
        repo.make_paths_absolute().map_err(|cause| cannot_read("the repository", cause))?;

        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let work_dir = repo.workdir().map(real);
        let below_root = work_dir
            .as_ref()
            .filter(|_| !dir.starts_with(real(repo.git_dir())))
            .and_then(|root| dir.strip_prefix(root).ok());
        let prefix = below_root
            .into_iter()
            .flatten()
            .map(|name| paths::escape(name.as_encoded_bytes()) + "/")
            .collect();
        let distrust = (repo.git_dir_trust() != Trust::Full).then(|| {
            let root = work_dir.clone().unwrap_or_else(|| real(repo.git_dir()));
            let root = root.to_string_lossy();
            let root = shlex::try_quote(&root).unwrap_or_default();
            format!("trust it with `git config --global --add safe.directory {root}`")
        });
        let named_index = std::env::var_os("GIT_INDEX_FILE").filter(|name| !name.is_empty());
        let index_path = match (honour_environment, named_index.zip(work_dir.as_ref())) {
            // git reads a relative name from the root, wherever it was started.
            (true, Some((name, root))) => root.join(name),
            (true, None) => repo.index_path(),
            (false, _) => repo.git_dir().join("index"),
        };
        Ok(Self {
            distrust,
            common_dir: real(repo.common_dir()),
            work_dir,
            prefix,
            start_dir: dir,
            index_path,
            honour_environment,
            local_blobs: Mutex::default(),
            kept_blobs: Mutex::default(),
            shared: repo.into_sync(),
        })
    }

    /// For a repository of another user that git would refuse, the way to have it accepted. Such
    /// a repository is read, but no program is run in it.
    pub(crate) fn distrust(&self) -> Option<&str> {
        self.distrust.as_deref()
    }

    /// The git directory that all worktrees share.
    pub(crate) fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// The root of the working tree, unless the repository is bare.
    pub(crate) fn work_dir(&self) -> Option<&Path> {
        self.work_dir.as_deref()
    }

    /// The folder from which it was found.
    pub(crate) fn start_dir(&self) -> &Path {
        &self.start_dir
    }

    /// The start folder relative to the root: `""` or `"src/"`.
    pub(crate) fn prefix(&self) -> &str {
        &self.prefix
    }

    /// A handle for the current thread.
    pub(super) fn local(&self) -> gix::Repository {
        self.shared.to_thread_local()
    }
}

/// Opens the repository, with full trust only if git would accept it.
fn open_as_git_would(dir: &Path, honour_environment: bool) -> Result<ThreadSafeRepository> {
    let repo = open(dir, honour_environment, None)?;
    let is_trusted = repo.to_thread_local().git_dir_trust() == Trust::Full;
    // git knows more ways to be trusted than gix does: `sudo`, and `-c safe.directory`.
    if !is_trusted && command::git_accepts(dir, honour_environment) {
        return open(dir, honour_environment, Some(Trust::Full));
    }
    Ok(repo)
}

fn open(
    dir: &Path,
    honour_environment: bool,
    trust: Option<Trust>,
) -> Result<ThreadSafeRepository> {
    let options = |_, by_owner: Trust| {
        // The defaults for reduced trust cannot open a repository with many packs.
        let mut options = gix::open::Options::default_for_level(Trust::Full)
            .with_trust(by_owner)
            // Packs keep arriving while a server runs.
            .object_store_slots(Slots::AsNeededByDiskState { multiplier: 2.0, minimum: 256 });
        if by_owner != Trust::Full {
            // By default it could not read an object of more than 16 MiB.
            let limit = format!("gitoxide.objects.allocLimitIfReducedTrust={}", 4 * LARGEST_FILE);
            options = options.config_overrides([limit]);
        }
        if trust.is_some() {
            options = options.with_enforced_trust(trust);
        }
        // gix can only ignore all `GIT_*` variables at once, so do that only when it matters.
        if !honour_environment && std::env::var_os("GIT_WORK_TREE").is_some() {
            options.permissions.env.git_prefix = Permission::Deny;
        }
        options
    };
    let search =
        gix::discover::upwards::Options { match_ceiling_dir_or_error: false, ..Default::default() };
    let found = if honour_environment {
        ThreadSafeRepository::discover_with_environment_overrides_opts(dir, search, options)
    } else {
        ThreadSafeRepository::discover_opts(dir, search.apply_environment(), options)
    };
    found.map_err(|cause| {
        let failure = format!("cannot open a git repository at {}", dir.display());
        Error::caused(ErrorKind::Repository, failure, cause)
            .with_hint("run inside a git repository, or name one with `-C DIR`")
    })
}

#[cfg(test)]
mod tests {
    use super::super::testing::Sandbox;
    use super::*;

    #[test]
    fn finds_subfolders_linked_worktrees_and_bare_repositories() {
        let sandbox = Sandbox::new("");
        sandbox.run("mkdir -p src/a; echo 1 > src/a/f; commit");
        sandbox.run("git worktree add ../linked; git clone --bare . ../bare.git");
        let root = sandbox.root();

        let inner = sandbox.open_at("src/a");
        assert_eq!((inner.prefix(), inner.work_dir()), ("src/a/", Some(&*root)));
        let linked = sandbox.open_at("../linked/src");
        assert_eq!(linked.prefix(), "src/");
        assert_eq!(linked.common_dir(), root.join(".git"));
        let bare = sandbox.open_at("../bare.git");
        assert_eq!((bare.prefix(), bare.work_dir()), ("", None));
        assert_eq!(bare.head().unwrap(), inner.head().unwrap());

        let error = Repository::discover(&root.join(".."), false).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Repository);
    }
}
