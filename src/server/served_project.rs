//! One repository that stays open, and answers one question at a time.
//!
//! A question already uses every core. Taking turns means that no snapshot is built twice, and that
//! progress always belongs to one request.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, TryLockError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::activity::{Activity, LatestActivity};
use super::{Warn, Watcher, lock};
use crate::base::error::{Error, Result};
use crate::git::Stamp;
use crate::project::{Cancellation, Project};

/// How long closing waits for the running question to notice.
const CLOSING_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct ServedProject {
    folder: PathBuf,
    honour_environment: bool,
    opened: Mutex<Option<Opened>>,
    /// That of the question which had the last turn. `None` once it is closed.
    running: Mutex<Option<Cancellation>>,
    activity: Arc<LatestActivity>,
    warn: Warn,
    warned: Mutex<FxHashSet<String>>,
}

struct Opened {
    project: Project,
    /// git's configuration files, which are read only on opening.
    configuration: Vec<(PathBuf, Option<Stamp>)>,
}

impl ServedProject {
    /// The repository is opened by the first question.
    pub fn new(folder: &Path, honour_environment: bool, warn: Warn) -> Self {
        Self {
            folder: folder.to_owned(),
            honour_environment,
            opened: Mutex::default(),
            running: Mutex::new(Some(Cancellation::new())),
            activity: Arc::default(),
            warn,
            warned: Mutex::default(),
        }
    }

    /// Waits for its turn, and then asks. A panic becomes an error.
    pub fn ask<T>(
        &self,
        cancellation: &Cancellation,
        question: impl FnOnce(&Project) -> Result<T>,
    ) -> Result<T> {
        let mut slot = lock(&self.opened);
        match &mut *lock(&self.running) {
            Some(running) if !cancellation.is_cancelled() => running.clone_from(cancellation),
            _ => return Err(Error::cancelled()),
        }
        let opened = slot.take().filter(Opened::is_current).map_or_else(|| self.open(), Ok)?;
        let project = opened.project.with_cancellation(cancellation);
        let outcome = catch_unwind(AssertUnwindSafe(|| question(&project)));
        drop(project);
        opened.project.take_warnings().iter().for_each(|warning| self.warn_once(warning));
        // Nothing that a panic has passed through is used again.
        *slot = outcome.is_ok().then_some(opened);
        outcome.unwrap_or_else(|_| {
            Err(Error::bug("this request ran into a bug in revgraph").with_hint(
                "other requests still work; please report it, with the details in the server's log",
            ))
        })
    }

    pub fn activity(&self) -> Activity {
        self.activity.get()
    }

    /// Builds a snapshot in the background: that of `rev`, or else that of the working tree, again
    /// after every change.
    pub fn keep_warm(self: &Arc<Self>, rev: Option<String>) {
        let served = self.clone();
        // Without the thread, the first question does the work.
        let _ = std::thread::Builder::new().name("watcher".into()).spawn(move || {
            // An error here is reported by the question that meets it again.
            let warm = || {
                served.ask(&Cancellation::default(), |project| {
                    project.snapshot_without_copies(rev.as_deref())?.build()
                })
            };
            let watch =
                || Watcher::start(&served.folder, served.honour_environment, served.warn.clone());
            let mut watcher = rev.is_none().then(watch).and_then(Result::ok);
            let _ = warm();
            // Every question scans anyway, so scanning by the clock would only spend CPU.
            while let Some(watcher) = watcher.as_mut().filter(|watcher| watcher.has_events()) {
                watcher.wait();
                let _ = warm();
            }
        });
    }

    /// Stops the running question and closes the store, so that the next process need not repair it.
    pub fn close(&self) {
        lock(&self.running).take().iter().for_each(Cancellation::cancel);
        let start = Instant::now();
        while start.elapsed() < CLOSING_PATIENCE {
            match self.opened.try_lock() {
                Ok(mut opened) => return *opened = None,
                Err(TryLockError::Poisoned(_)) => return,
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }

    fn open(&self) -> Result<Opened> {
        let project = Project::discover(&self.folder, self.honour_environment, None)?
            .with_progress(self.activity.clone());
        project.stay_warm();
        let repository = project.repository();
        let files =
            [repository.common_dir().join("config"), repository.git_dir().join("config.worktree")];
        // A worktree that is removed and added again has another git directory.
        let link =
            repository.work_dir().map(|root| root.join(".git")).filter(|link| link.is_file());
        let configuration =
            files.into_iter().chain(link).map(|path| (path.clone(), Stamp::of(&path))).collect();
        Ok(Opened { project, configuration })
    }

    fn warn_once(&self, warning: &str) {
        if lock(&self.warned).insert(warning.to_owned()) {
            (self.warn)(warning);
        }
    }
}

impl Opened {
    fn is_current(&self) -> bool {
        self.configuration.iter().all(|(path, then)| Stamp::of(path) == *then)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::repository;
    use super::*;
    use crate::base::error::ErrorKind;

    fn served(folder: &Path) -> ServedProject {
        ServedProject::new(folder, false, Arc::new(|warning| panic!("{warning}")))
    }

    #[test]
    fn a_panic_costs_only_its_own_question() {
        let folder = repository(&[("a.py", "def f(): pass\n")]);
        let (served, never) = (served(folder.path()), Cancellation::default());
        let broken = served.ask::<()>(&never, |_| panic!("a test"));
        assert_eq!(broken.unwrap_err().kind(), ErrorKind::Bug);
        assert!(served.ask(&never, |project| project.show("f", None)).is_ok());
    }

    #[test]
    fn a_cancelled_question_builds_nothing_and_the_next_one_is_whole() {
        let folder = repository(&[("a.py", "def f(): pass\n")]);
        let (served, cancellation) = (served(folder.path()), Cancellation::default());
        let stopped = served.ask(&cancellation, |project| {
            cancellation.cancel();
            project.status(None)
        });
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(served.activity().steps, 0);
        let status = served.ask(&Cancellation::default(), |project| project.status(None)).unwrap();
        assert_eq!((status.complete, status.body.files, served.activity().steps), (true, 1, 2));
    }

    #[test]
    fn closing_ends_the_running_question_and_refuses_the_next() {
        let folder = repository(&[("a.py", "def f(): pass\n")]);
        let served = served(folder.path());
        let running = served.ask(&Cancellation::new(), |project| {
            served.close();
            project.status(None)
        });
        assert_eq!(running.unwrap_err().kind(), ErrorKind::Cancelled);
        let next = served.ask(&Cancellation::new(), |_| Ok(()));
        assert_eq!(next.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
