//! Tests that need what a machine may lack.

use std::io::Write;
use std::path::PathBuf;

/// For what no machine can be made to have. The harness would hide what `eprintln!` prints.
pub fn say_skipped(what: &str) {
    let _ = writeln!(std::io::stderr(), "skipped: {what}");
}

/// For what `.ci/run` installs. With `REVGRAPH_TEST_ALL` set, the test fails instead.
pub fn skip_without(tool: &str) {
    let is_optional = std::env::var_os("REVGRAPH_TEST_ALL").is_none();
    assert!(is_optional, "{tool} is missing; the scripts .ci/setup-* install it");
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
