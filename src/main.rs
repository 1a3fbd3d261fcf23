//! The `revgraph` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    start_on_small_pages();
    // SAFETY: nothing has been parsed yet, and no other thread has been started.
    unsafe { revgraph::cli::use_fast_allocator() };
    revgraph::cli::run()
}

/// mimalloc asks for huge pages, which pay off in a long run. Clearing them takes a short one longer
/// than its work, most of all in a virtual machine that has handed its free memory back.
#[cfg(target_os = "linux")]
fn start_on_small_pages() {
    const HUGE_PAGE: usize = 2 << 20;
    const SHORT_RUN: usize = 16 << 20;
    let first = Box::new(0u8);
    let start = std::ptr::from_ref(&*first).map_addr(|address| address / HUGE_PAGE * HUGE_PAGE);
    // SAFETY: this advice changes neither the contents nor the protection of any page.
    unsafe { libc::madvise(start.cast_mut().cast(), SHORT_RUN, libc::MADV_NOHUGEPAGE) };
}
