//! The review commands, end to end.

#[cfg(unix)]
mod action;
mod diff;
mod formats;
mod gates;
mod history;
#[cfg(unix)]
mod hooks;
mod merge;
mod ranges;
mod settings;

use std::process::Command;

use crate::support::Repo;

const LAST_COMMIT: &str = "HEAD~1..HEAD";

type Files<'a> = &'a [(&'a str, &'a str)];

/// A repository whose last commit writes `after` over `before`.
fn change(before: Files, after: Files) -> Repo {
    let repo = Repo::with(before);
    repo.commit(after);
    repo
}

/// `main` and `topic` each add one commit to `base`.
fn fork(base: Files, main: Files, topic: Files) -> Repo {
    let repo = Repo::with(base);
    repo.git(&["checkout", "-qb", "topic"]);
    repo.commit(topic);
    repo.git(&["checkout", "-q", "main"]);
    repo.commit(main);
    repo
}

/// Whether all of these programs are installed. If not, says that the test is skipped.
fn has(programs: &[&str]) -> bool {
    let is_absent = |program: &&&str| Command::new(program).arg("--version").output().is_err();
    programs.iter().find(is_absent).is_none_or(|program| skip(program))
}

fn skip(lacking: &str) -> bool {
    use std::io::Write;
    assert!(
        std::env::var_os("REVGRAPH_TEST_ALL").is_none_or(|all| all != "1"),
        "{lacking} is missing"
    );
    // Unlike `eprintln!`, this is not captured.
    let _ = writeln!(std::io::stderr(), "skipped a test that needs {lacking}");
    false
}
