//! The threads that parse, link and query. Their stacks are large enough for the deepest nesting
//! that extraction accepts, whatever thread the caller is on.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Only the pages that are touched take memory.
pub const STACK_SIZE: usize = 128 << 20;

static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().ok());

/// Runs `work` on the pool, or on this thread where the system allows no more threads.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
