//! One repository that stays open, and answers one question at a time.
//!
//! A question already uses every core. Taking turns means that no snapshot is built twice, and that
//! progress and cancellation always belong to one request.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashSet;

use super::{Warn, Watcher};
use crate::base::error::{Error, Result};
use crate::project::Project;
use crate::snapshot::Progress;

/// How long closing waits for the running question to notice.
const CLOSING_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Desk {
    folder: PathBuf,
    honour_environment: bool,
    opened: Mutex<Option<Opened>>,
    meter: Arc<Meter>,
    warn: Warn,
    warned: Mutex<FxHashSet<String>>,
}

struct Opened {
    project: Project,
    configuration: Stamps,
}

/// The times and sizes of git's configuration files, which are read only on opening.
type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// Tells a question that nobody waits for its answer any more.
#[derive(Clone, Default)]
pub(crate) struct Cancellation(Arc<Mutex<Wish>>);

#[derive(Default)]
struct Wish {
    is_cancelled: bool,
    /// The desk's flag, while the question has its turn there.
    stop: Option<Arc<AtomicBool>>,
}

/// Cancels a question when the request that waits for it ends, as when its connection is dropped.
#[derive(Default)]
pub(crate) struct CancelOnDrop(pub Cancellation);

/// How far the building of snapshots has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Activity {
    /// The steps of all stages so far. It never falls.
    pub steps: u64,
    pub stage: Option<&'static str>,
    pub done: usize,
    pub total: usize,
}

#[derive(Default)]
struct Meter {
    activity: Mutex<Activity>,
    /// Set while the running question is cancelled.
    stop: Arc<AtomicBool>,
    is_closing: AtomicBool,
}

impl Desk {
    /// The repository is opened by the first question.
    pub fn new(folder: &Path, honour_environment: bool, warn: Warn) -> Self {
        Self {
            folder: folder.to_owned(),
            honour_environment,
            opened: Mutex::default(),
            meter: Arc::default(),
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
        let _turn = cancellation.connect(&self.meter.stop);
        if self.meter.is_cancelled() {
            return Err(Error::cancelled());
        }
        let opened = slot.take().filter(Opened::is_current).map_or_else(|| self.open(), Ok)?;
        let outcome = catch_unwind(AssertUnwindSafe(|| question(&opened.project)));
        self.meter.finish();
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
        *lock(&self.meter.activity)
    }

    /// Builds a snapshot in the background: that of `rev`, or else that of the working tree, again
    /// after every change.
    pub fn keep_warm(self: &Arc<Self>, rev: Option<String>) {
        let desk = self.clone();
        // Without the thread, the first question does the work.
        let _ = std::thread::Builder::new().name("watcher".into()).spawn(move || {
            // An error here is reported by the question that meets it again.
            let warm = || {
                desk.ask(&Cancellation::default(), |project| {
                    project.ask(rev.as_deref(), |_| Ok(()))
                })
            };
            let watch = || Watcher::start(&desk.folder, desk.honour_environment, desk.warn.clone());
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
        self.meter.is_closing.store(true, SeqCst);
        self.meter.stop.store(true, SeqCst);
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
        let mut project = Project::discover(&self.folder, self.honour_environment, None)?;
        project.report_progress_to(self.meter.clone());
        project.stop_on(self.meter.stop.clone());
        project.stay_warm();
        let repository = &project.catalog.repository;
        let files =
            [repository.common_dir().join("config"), repository.git_dir().join("config.worktree")];
        // A worktree that is removed and added again has another git directory.
        let link =
            repository.work_dir().map(|root| root.join(".git")).filter(|link| link.is_file());
        let configuration =
            files.into_iter().chain(link).map(|path| (path.clone(), stamp(&path))).collect();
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
        self.configuration.iter().all(|(path, then)| stamp(path) == *then)
    }
}

pub(super) fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Cancellation {
    pub fn cancel(&self) {
        let mut wish = lock(&self.0);
        wish.is_cancelled = true;
        wish.stop.iter().for_each(|stop| stop.store(true, SeqCst));
    }

    /// Makes `stop` follow this, and only until the turn is over: the next question is another's.
    fn connect(&self, stop: &Arc<AtomicBool>) -> Turn<'_> {
        let mut wish = lock(&self.0);
        stop.store(wish.is_cancelled, SeqCst);
        wish.stop = Some(stop.clone());
        Turn(self)
    }
}

struct Turn<'c>(&'c Cancellation);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).stop = None;
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Progress for Meter {
    fn begin(&self, stage: &'static str, total: usize) {
        let mut activity = lock(&self.activity);
        *activity = Activity { steps: activity.steps, stage: Some(stage), done: 0, total };
    }

    fn advance(&self) {
        let mut activity = lock(&self.activity);
        activity.steps += 1;
        activity.done += 1;
    }

    fn finish(&self) {
        lock(&self.activity).stage = None;
    }

    fn is_cancelled(&self) -> bool {
        self.is_closing.load(SeqCst) || self.stop.load(SeqCst)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::super::testing::repository;
    use super::*;
    use crate::base::error::ErrorKind;
    use crate::project::Range;

    fn desk(folder: &Path) -> Desk {
        Desk::new(folder, false, Arc::new(|warning| panic!("{warning}")))
    }

    #[test]
    fn a_panic_costs_only_its_own_question() {
        let folder = repository(&[("a.py", "def f(): pass\n")]);
        let (desk, never) = (desk(folder.path()), Cancellation::default());
        let broken = desk.ask(&never, |project| project.ask::<()>(None, |_| panic!("a test")));
        assert_eq!(broken.unwrap_err().kind(), ErrorKind::Bug);
        assert!(desk.ask(&never, |project| project.show("f", None)).is_ok());
    }

    #[test]
    fn a_cancelled_question_builds_nothing_and_the_next_one_is_whole() {
        let folder = repository(&[("a.py", "def f(): pass\n")]);
        let (desk, cancellation) = (desk(folder.path()), Cancellation::default());
        let stopped = desk.ask(&cancellation, |project| {
            cancellation.cancel();
            project.status(None)
        });
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(desk.activity().steps, 0);
        let status = desk.ask(&Cancellation::default(), |project| project.status(None)).unwrap();
        assert_eq!((status.complete, status.body.files, desk.activity().steps), (true, 1, 2));
    }

    /// The revision has been indexed and each question answered before, so only the query is left.
    #[test]
    fn every_query_can_be_cancelled_and_answers_as_before_afterwards() {
        type Query = fn(&Project) -> Result<serde_json::Value>;
        fn json(answer: Result<impl serde::Serialize>) -> Result<serde_json::Value> {
            answer.map(|answer| serde_json::to_value(answer).unwrap())
        }
        let queries: [Query; 13] = [
            |project| json(project.search("f", &[], 9, None)),
            |project| json(project.explore("f", 900, None)),
            |project| json(project.show("f", None)),
            |project| json(project.callers("f", None, 1)),
            |project| json(project.callees("g", None, 1)),
            |project| json(project.impact("f", None, None)),
            |project| json(project.path("g", "f", None)),
            |project| json(project.flows(&[], 9, None)),
            |project| json(project.map(None, None)),
            |project| json(project.diff(Range::Uncommitted)),
            |project| json(project.affected(Range::Uncommitted, &Default::default())),
            |project| json(project.history("f", None, 9).map(|it| it.body.results)),
            |project| json(project.cypher("RETURN 1", &Default::default(), None)),
        ];
        let folder = repository(&[("a.py", "def f(): pass\ndef g(): f()\n")]);
        let desk = desk(folder.path());
        for (number, query) in queries.into_iter().enumerate() {
            let (never, cancellation) = (Cancellation::default(), Cancellation::default());
            let before = desk.ask(&never, query).unwrap();
            let stopped = desk.ask(&cancellation, |project| {
                cancellation.cancel();
                query(project)
            });
            assert_eq!(
                stopped.map_err(|error| error.kind()),
                Err(ErrorKind::Cancelled),
                "{number}"
            );
            assert_eq!(desk.ask(&never, query).unwrap(), before);
        }
    }

    #[test]
    fn a_loop_over_symbols_stops_on_every_thread_and_no_other_question_does() {
        let folder = repository(&[("a.py", "def f(): pass\n")]);
        let (busy, other) = (desk(folder.path()), desk(folder.path()));
        let (cancellation, never) = (Cancellation::default(), Cancellation::default());
        let stopped = busy.ask(&cancellation, |project| {
            project.ask(None, |graph| {
                let symbol = graph.find("f")?[0];
                cancellation.cancel();
                let meanwhile = || other.ask(&never, |project| project.show("f", None)).is_ok();
                assert!(std::thread::scope(|scope| scope.spawn(meanwhile).join().unwrap()));
                let spin = |_| (0..1000).try_for_each(|_| (symbol.name() == "f").then_some(()));
                let ended = AtomicBool::new(false);
                let unwound = catch_unwind(AssertUnwindSafe(|| {
                    rayon::broadcast(|thread| {
                        spin(thread.index()).map(|()| ended.store(true, SeqCst))
                    })
                }));
                assert!(!ended.load(SeqCst));
                unwound.map(drop).map_err(|cause| std::panic::resume_unwind(cause))
            })
        });
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);

        let later = busy.ask(&never, |project| {
            cancellation.cancel();
            project.show("f", None)
        });
        assert!(later.is_ok());
    }
}
