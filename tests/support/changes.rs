//! Repositories that hold one change, or two that are to be merged.

use super::Repo;

pub const LAST_COMMIT: &str = "HEAD~1..HEAD";

pub type Files<'a> = &'a [(&'a str, &'a str)];

/// A repository whose last commit writes `after` over `before`.
pub fn change(before: Files, after: Files) -> Repo {
    let repo = Repo::with(before);
    repo.commit(after);
    repo
}

/// `main` and `topic` each add one commit to `base`.
pub fn fork(base: Files, main: Files, topic: Files) -> Repo {
    let repo = Repo::with(base);
    repo.git(&["checkout", "-qb", "topic"]);
    repo.commit(topic);
    repo.git(&["checkout", "-q", "main"]);
    repo.commit(main);
    repo
}
