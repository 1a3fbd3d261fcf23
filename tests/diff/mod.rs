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
