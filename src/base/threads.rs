//! The threads that parse, link and query. Their stacks are large enough for the deepest nesting
//! that extraction accepts, whatever thread the caller is on.
//!
//! Work that has a [`Cancellation`] gets a pool to itself, and is ended by unwinding from a
//! [`checkpoint`]. So a loop needs no `Result` and no handle to be stopped, and code that tolerates
//! errors cannot mistake a cancellation for one. All other work shares one pool.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::error::{Error, Result};

/// Only the pages that are touched take memory.
pub const STACK_SIZE: usize = 128 << 20;
/// The pools that wait for the next work that can be cancelled, so that it starts no threads.
const MAX_IDLE_POOLS: usize = 4;

static SHARED_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| builder().build().ok());
static IDLE_POOLS: Mutex<Vec<StoppablePool>> = Mutex::new(Vec::new());

thread_local! {
    /// That of the thread's [`StoppablePool`].
    static STOP: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Ends questions early, from any thread. Its clones are the same cancellation.
///
/// A question that has been given one fails with [`Cancelled`](crate::ErrorKind::Cancelled) soon
/// after [`cancel`](Self::cancel), and so does each later one. The files that were parsed until
/// then are kept, so asking again with a new cancellation does not start from nothing.
///
/// In a program that is built with `panic = "abort"`, a question that has begun runs to its end.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<Mutex<Listeners>>);

#[derive(Debug, Default)]
struct Listeners {
    is_cancelled: bool,
    /// The flags of the pools that work for it just now.
    stops: Vec<Arc<AtomicBool>>,
}

/// Its work ends at the next checkpoint while `stop` is set.
struct StoppablePool {
    threads: ThreadPool,
    stop: Arc<AtomicBool>,
}

/// What a checkpoint unwinds with.
struct Cancelled;

/// Runs `work` on the shared pool, or on this thread where the system allows no more threads.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*SHARED_POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Runs `work` to its end, or until it is cancelled.
pub fn run_until<T: Send>(
    cancellation: Option<&Cancellation>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let Some(cancellation) = cancellation else { return run(work) };
    let idle = lock(&IDLE_POOLS).pop();
    let Some(pool) = idle.or_else(StoppablePool::new) else {
        return if cancellation.is_cancelled() { Err(Error::cancelled()) } else { run(work) };
    };
    let outcome = cancellation.while_connected(&pool.stop, || {
        if pool.stop.load(Relaxed) {
            return Ok(Err(Error::cancelled()));
        }
        catch_unwind(AssertUnwindSafe(|| pool.threads.install(work)))
    });
    let result = outcome.unwrap_or_else(|cause| {
        if cause.is::<Cancelled>() { Err(Error::cancelled()) } else { resume_unwind(cause) }
    });
    let mut idle = lock(&IDLE_POOLS);
    if idle.len() < MAX_IDLE_POOLS {
        idle.push(pool);
    }
    result
}

/// Ends the work on this thread if it has been cancelled. It costs a few instructions.
///
/// It stands in the accessors that long loops go through: of symbols, files, records, blobs, trees
/// and edges. It must not be reached from a destructor, from C, or inside another `catch_unwind`.
#[inline]
pub fn checkpoint() {
    if cfg!(panic = "unwind") && STOP.with(|stop| stop.get().is_some_and(|it| it.load(Relaxed))) {
        unwind();
    }
}

#[cold]
fn unwind() -> ! {
    resume_unwind(Box::new(Cancelled))
}

impl Cancellation {
    /// One that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns at once, without waiting for the questions to end. It cannot be undone.
    pub fn cancel(&self) {
        let mut listeners = lock(&self.0);
        listeners.is_cancelled = true;
        listeners.stops.iter().for_each(|stop| stop.store(true, Relaxed));
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        lock(&self.0).is_cancelled
    }

    /// Makes `stop` follow this, and only during `work`: the pool's next work is another's.
    fn while_connected<T>(&self, stop: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
        let mut listeners = lock(&self.0);
        stop.store(listeners.is_cancelled, Relaxed);
        listeners.stops.push(stop.clone());
        drop(listeners);
        let outcome = work();
        lock(&self.0).stops.retain(|other| !Arc::ptr_eq(other, stop));
        outcome
    }
}

impl StoppablePool {
    fn new() -> Option<Self> {
        let stop = Arc::<AtomicBool>::default();
        let shared = stop.clone();
        let adopt = move |_| STOP.with(|own| drop(own.set(shared.clone())));
        Some(Self { threads: builder().start_handler(adopt).build().ok()?, stop })
    }
}

fn builder() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().stack_size(STACK_SIZE)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::ErrorKind;

    fn on_every_thread(ended: &AtomicBool) -> Result<()> {
        rayon::broadcast(|_| {
            checkpoint();
            ended.store(true, Relaxed);
        });
        Ok(())
    }

    #[test]
    fn work_stops_on_every_thread_and_no_other_work_does() {
        let (cancellation, ended) = (Cancellation::new(), AtomicBool::new(false));
        let other_work = |other: Option<Cancellation>| {
            run_until(other.as_ref(), || on_every_thread(&AtomicBool::new(false)))
        };
        let stopped = run_until(Some(&cancellation), || {
            cancellation.cancel();
            for other in [None, Some(Cancellation::new())] {
                std::thread::spawn(move || other_work(other)).join().unwrap().unwrap();
            }
            on_every_thread(&ended)
        });
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
        assert!(!ended.load(Relaxed));
    }

    #[test]
    fn a_late_cancellation_does_not_reach_the_next_work() {
        let (earlier, ended) = (Cancellation::new(), AtomicBool::new(false));
        run_until(Some(&earlier), || Ok(())).unwrap();
        let later = run_until(Some(&Cancellation::new()), || {
            earlier.cancel();
            on_every_thread(&ended)
        });
        assert!(later.is_ok() && ended.load(Relaxed));
    }
}
