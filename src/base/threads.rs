//! The threads that parse, link and query. Their stacks are large enough for the deepest nesting
//! that extraction accepts, whatever thread the caller is on.
//!
//! Work is cancelled by unwinding from a [`checkpoint`]. So a loop needs no `Result` and no handle
//! to be stopped, and code that tolerates errors cannot mistake a cancellation for one.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::error::{Error, Result};

/// Only the pages that are touched take memory.
pub const STACK_SIZE: usize = 128 << 20;

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| builder().build().ok());

thread_local! {
    static STOP: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// What a checkpoint unwinds with.
struct Cancelled;

/// By default, the pool that the whole process shares, whose work is never cancelled.
#[derive(Default)]
pub struct Workers(Option<ThreadPool>);

impl Workers {
    /// A pool of its own, whose work ends at the next checkpoint while `stop` is set.
    pub fn stopped_by(stop: Arc<AtomicBool>) -> Self {
        let adopt = move |_| STOP.with(|own| drop(own.set(stop.clone())));
        Self(builder().start_handler(adopt).build().ok())
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let Some(pool) = &self.0 else { return run(work) };
        catch_unwind(AssertUnwindSafe(|| pool.install(work))).unwrap_or_else(|cause| {
            if cause.is::<Cancelled>() { Err(Error::cancelled()) } else { resume_unwind(cause) }
        })
    }
}

/// Runs `work` on the shared pool, or on this thread where the system allows no more threads.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Ends the work on this thread if it has been cancelled. It costs a few instructions.
///
/// It stands in the accessors that long loops go through: of symbols, files, records, blobs, trees
/// and edges. It must not be reached from a destructor, from C, or inside another `catch_unwind`.
#[inline]
pub fn checkpoint() {
    if STOP.with(|stop| stop.get().is_some_and(|stop| stop.load(Relaxed))) {
        unwind();
    }
}

#[cold]
fn unwind() -> ! {
    resume_unwind(Box::new(Cancelled))
}

fn builder() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().stack_size(STACK_SIZE)
}
