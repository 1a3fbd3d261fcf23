//! The library's API, which the front ends use too.
//!
//! A [`Project`] is a repository with its store. It hands out a [`Snapshot`], which answers the
//! questions about one tree, and a [`Comparison`], which answers those about two. Neither holds
//! anything of the store: each question finds or builds its graph in [`Project::run`].

mod comparison;
mod maintenance;
mod recording;
mod shorthands;
mod snapshot;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use crate::base::error::{ErrorKind, Result};
use crate::base::threads;
pub use crate::base::threads::Cancellation;
use crate::git::Repository;
use crate::graph::LastWholeGraph;
use crate::snapshot::Catalog;
pub use crate::snapshot::{Progress, Stage};
use crate::store::Store;
pub use comparison::{Comparison, Range};
pub use snapshot::{At, Snapshot};

const DECODED_BYTES: usize = 32 << 20;

/// A git repository with its store.
///
/// Take a [`snapshot`](Self::snapshot) or [`compare`](Self::compare) two revisions to ask several
/// questions about the same files. For a single question there are [shorthands](#shorthands).
///
/// Clones are cheap and share the store, and any number of threads can ask at once.
#[derive(Clone)]
pub struct Project {
    shared: Arc<Shared>,
    progress: Option<Arc<dyn Progress>>,
    cancellation: Option<Cancellation>,
}

struct Shared {
    catalog: Catalog,
    /// Questions share it. It is held alone to replace the store under them.
    turn: RwLock<()>,
    whole: LastWholeGraph,
}

impl Project {
    /// Opens the repository that holds `folder`. The store is `revgraph/` in its common git
    /// directory, or the folder that `REVGRAPH_STORE` names.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::discover(folder.as_ref(), false, None)
    }

    /// Like [`Self::open`], with the store in a folder of the caller's choice.
    pub fn open_with_store(folder: impl AsRef<Path>, store: impl Into<PathBuf>) -> Result<Self> {
        Self::discover(folder.as_ref(), false, Some(store.into()))
    }

    /// With `honour_environment`, `GIT_DIR` and its like apply even if they lead elsewhere.
    pub(crate) fn discover(
        folder: &Path,
        honour_environment: bool,
        store: Option<PathBuf>,
    ) -> Result<Self> {
        let repository = Repository::discover(folder, honour_environment)?;
        let named = || {
            std::env::var_os("REVGRAPH_STORE")
                .filter(|name| !name.is_empty())
                .map(|name| folder.join(name))
        };
        let store =
            store.or_else(named).unwrap_or_else(|| repository.common_dir().join("revgraph"));
        let store = Store::of(&repository, &store);
        let catalog = Catalog::new(Arc::new(repository), store);
        catalog.store.refresh_access();
        let shared = Shared { catalog, turn: RwLock::default(), whole: LastWholeGraph::default() };
        Ok(Self { shared: Arc::new(shared), progress: None, cancellation: None })
    }

    /// A clone whose questions tell `progress` how they go, as do those of the snapshots and
    /// comparisons that are taken from it.
    #[must_use]
    pub fn with_progress(&self, progress: Arc<dyn Progress>) -> Self {
        Self { progress: Some(progress), ..self.clone() }
    }

    /// A clone whose questions `cancellation` ends, as it does those of the snapshots and
    /// comparisons that are taken from it.
    #[must_use]
    pub fn with_cancellation(&self, cancellation: &Cancellation) -> Self {
        Self { cancellation: Some(cancellation.clone()), ..self.clone() }
    }

    /// What went wrong with the store since the last call. None of it makes an answer wrong.
    pub fn take_warnings(&self) -> Vec<String> {
        self.shared.catalog.store.take_warnings()
    }

    /// Keeps decoded records between questions, for a process that asks many.
    pub(crate) fn stay_warm(&self) {
        self.shared.catalog.store.keep_decoded(DECODED_BYTES);
    }

    pub(crate) fn repository(&self) -> &Repository {
        &self.shared.catalog.repository
    }

    /// Runs work that does not read the store.
    fn read_git<T: Send>(&self, work: impl FnOnce(&Catalog) -> Result<T> + Send) -> Result<T> {
        threads::run_until(self.cancellation.as_ref(), || work(&self.shared.catalog))
    }

    /// Runs one question, in a read transaction of its own. The store is a cache: if it turns out
    /// to be damaged, the work is done again without it.
    fn run<T: Send>(&self, mut work: impl FnMut(&Catalog) -> Result<T> + Send) -> Result<T> {
        let catalog = self.shared.catalog.for_question(self.progress.clone());
        let (store, turn) = (&catalog.store, &self.shared.turn);
        let cancellation = self.cancellation.as_ref();
        let mut attempt = || {
            let result = threads::run_until(cancellation, || work(&catalog));
            store.flush();
            result
        };
        let release = || {
            if let Ok(_alone) = turn.try_write() {
                store.release();
            }
        };
        // The store's file may have been replaced since the last question.
        release();
        let shared = turn.read().unwrap_or_else(PoisonError::into_inner);
        let mut result = attempt();
        catalog.collect_if_due(cancellation);
        drop(shared);
        // The first reset spares a file that another process has only just put there.
        for _ in 0..2 {
            if !result.as_ref().is_err_and(|error| error.kind() == ErrorKind::DamagedStore) {
                break;
            }
            let _alone = turn.write().unwrap_or_else(PoisonError::into_inner);
            store.reset();
            result = attempt();
        }
        release();
        result
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Project").field(&self.repository().start_dir()).finish()
    }
}
