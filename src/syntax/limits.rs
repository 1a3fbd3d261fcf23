//! What a parse may take besides the parser's own steps: memory and time.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Once;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

use super::ParseFailure;

/// Ambiguous code that never closes keeps every reading alive, at a kilobyte for each token.
const BYTES_PER_BYTE: usize = 150;
const LEAST_BYTES: usize = 600 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// Nearly every parse is over before the system has to be asked for its CPU time.
const UNTIMED: Duration = Duration::from_millis(250);

thread_local! {
    /// All that tree-sitter has ever asked for on this thread.
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

pub struct ParseLimits {
    bytes: usize,
    allocated_before: usize,
    start: Instant,
    cpu_start: Option<ThreadTime>,
}

impl ParseLimits {
    pub fn for_text(length: usize) -> Self {
        Self {
            bytes: length.saturating_mul(BYTES_PER_BYTE).max(LEAST_BYTES),
            allocated_before: ALLOCATED.get(),
            start: Instant::now(),
            cpu_start: None,
        }
    }

    pub fn check(&mut self) -> Result<(), ParseFailure> {
        if ALLOCATED.get().wrapping_sub(self.allocated_before) > self.bytes {
            return Err(ParseFailure::TooMuchWork);
        }
        // A busy or suspended machine is no fault of the file's.
        if self.start.elapsed() > UNTIMED
            && self.cpu_start.get_or_insert_with(ThreadTime::now).elapsed() > TIME_LIMIT
        {
            return Err(ParseFailure::TimedOut);
        }
        Ok(())
    }
}

/// Gives tree-sitter mimalloc, which parses up to a third faster, and counts what it asks for.
///
/// # Safety
///
/// No tree-sitter object may exist yet, and no other thread may be using tree-sitter.
#[allow(unsafe_code)]
pub unsafe fn use_fast_allocator() {
    fn counted(bytes: usize) -> usize {
        ALLOCATED.set(ALLOCATED.get().wrapping_add(bytes));
        bytes
    }
    // SAFETY, for all three: the arguments are passed on as they are.
    unsafe extern "C" fn malloc(bytes: usize) -> *mut c_void {
        unsafe { mi_malloc(counted(bytes)) }
    }
    unsafe extern "C" fn calloc(count: usize, bytes: usize) -> *mut c_void {
        counted(count.saturating_mul(bytes));
        unsafe { mi_calloc(count, bytes) }
    }
    unsafe extern "C" fn realloc(block: *mut c_void, bytes: usize) -> *mut c_void {
        unsafe { mi_realloc(block, counted(bytes)) }
    }
    static ONCE: Once = Once::new();
    let allocator = tree_sitter::Allocator { malloc, calloc, realloc, free: mi_free };
    // SAFETY: the four functions are one family, and the caller vouches for the rest.
    ONCE.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
}
