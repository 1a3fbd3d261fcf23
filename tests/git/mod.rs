//! Repositories, revisions and ranges, as the real git makes and reads them.

#[cfg(unix)]
mod layouts;
mod ranges;
mod revisions;
