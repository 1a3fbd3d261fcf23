//! Whether a change to a CI workflow concerns a job that runs tests.

mod commands;
mod github;
mod others;

use super::Tree;
use super::packages::is_listed;
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::files;
pub use commands::may_run_tests;

const GITHUB_FOLDERS: &str = ".github/workflows .gitea/workflows .forgejo/workflows";
const OTHER_FILES: &str = "*.gitlab-ci.yml .travis.yml appveyor.yml .appveyor.yml .cirrus.yml \
    azure-pipelines* bitbucket-pipelines.yml .drone.yml .woodpecker.y*";
const OTHER_FOLDERS: &str =
    ".circleci .gitlab/ci .gitlab-ci .azure-pipelines .azure .buildkite .woodpecker .semaphore";

pub fn is_workflow(path: &str) -> bool {
    matches!(files::extension(path), "yml" | "yaml")
        && (is_of_github(path)
            || is_listed(OTHER_FILES, paths::file_name(path))
            || paths::ancestors(path).any(|folder| is_listed(OTHER_FOLDERS, folder)))
}

/// Whether tests run in a way that they did not with the `former` text. `None` if a file cannot be read.
pub fn changes_tests(tree: &dyn Tree, path: &str, former: Option<&str>) -> Option<bool> {
    // The jobs of a workflow that is gone break nothing.
    if !tree.has(path) && paths::file_name(paths::folder(path)) == "workflows" {
        return Some(false);
    }
    let new = formats::only_yaml(tree.read(path)?).filter(|root| root.is_object())?;
    let old = former.and_then(formats::only_yaml).unwrap_or_default();
    match is_of_github(path) {
        true => github::changes_tests(tree, path, old, new),
        false => Some(others::changes_tests(tree, old, new)),
    }
}

fn is_of_github(path: &str) -> bool {
    is_listed(GITHUB_FOLDERS, paths::folder(path))
        || (path.starts_with(".github/") && is_listed("action.y*", paths::file_name(path)))
}
