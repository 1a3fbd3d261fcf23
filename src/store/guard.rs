//! Turns a panic inside redb into an error. redb trusts its file, so a damaged page can panic.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, reporting a panic as corruption. Such a panic is not printed; all others still
/// reach the hook that was installed before the first call.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T, redb::Error>) -> Result<T, redb::Error> {
    static QUIET_HOOK: Once = Once::new();
    // The hook cannot be changed during a panic, which is when a store may be dropped.
    if !std::thread::panicking() {
        QUIET_HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !GUARDED.get() {
                    report(panic);
                }
            }));
        });
    }
    let outer = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    result.unwrap_or_else(|_| Err(redb::Error::Corrupted("a page is malformed".to_owned())))
}
