//! The `revgraph` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // SAFETY: nothing has been parsed yet, and no other thread has been started.
    unsafe { revgraph::cli::use_fast_allocator() };
    revgraph::cli::run()
}
