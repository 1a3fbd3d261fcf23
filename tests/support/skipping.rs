//! Tests that need what a machine may lack.

use std::io::Write;
use std::path::{Path, PathBuf};

/// For what no machine can be made to have. The harness would hide what `eprintln!` prints.
pub fn say_skipped(what: &str) {
    let _ = writeln!(std::io::stderr(), "skipped: {what}");
}

/// For what `.ci/run` installs. With `REVGRAPH_TEST_ALL` set, the test fails instead.
pub fn skip_without(tool: &str) {
    let is_optional = std::env::var_os("REVGRAPH_TEST_ALL").is_none();
    assert!(is_optional, "{tool} is missing; a script in .ci/install installs it");
    say_skipped(&format!("a test that needs {tool}"));
}

/// Where the program is, or `None` after [`skip_without`].
pub fn program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    if found.is_none() {
        skip_without(name);
    }
    found
}

pub fn has_programs(names: &[&str]) -> bool {
    names.iter().all(|name| program(name).is_some())
}

/// A path below `target/ci-tools`, or `None` after [`skip_without`].
pub fn installed(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/ci-tools").join(path);
    if !path.exists() {
        skip_without(&path.to_string_lossy());
    }
    path.exists().then_some(path)
}
