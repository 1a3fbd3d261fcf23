//! Runs the `git` program for what gix cannot do: reftable references and promisor fetches.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use gix::ObjectId;

use super::Repository;
use crate::base::error::{Error, ErrorKind, Result};

/// The variables that tie git to one repository, and that a hook inherits.
const REPOSITORY_VARIABLES: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_PREFIX",
];

fn git(honour_environment: bool) -> Command {
    let mut command = Command::new("git");
    if !honour_environment {
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
    }
    command.env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null()).stderr(Stdio::null());
    command
}

/// Whether git agrees to work in `dir`.
pub(super) fn git_accepts(dir: &Path, honour_environment: bool) -> bool {
    git(honour_environment)
        .current_dir(dir)
        .args(["rev-parse", "--git-dir"])
        .output()
        .is_ok_and(|output| output.status.success())
}

impl Repository {
    fn git(&self) -> Result<Command> {
        // git does not check the owner of a repository that `--git-dir` names.
        if let Some(remedy) = self.distrust() {
            let message = "this needs git, and the repository belongs to another user";
            return Err(Error::new(ErrorKind::Repository, message).with_hint(remedy));
        }
        let mut command = git(self.honour_environment);
        command.arg("--git-dir").arg(self.local().git_dir());
        Ok(command)
    }

    /// What git prints, unless it fails.
    pub(super) fn ask_git(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>> {
        let output = self.git()?.args(arguments).output().map_err(|cause| {
            Error::caused(ErrorKind::Io, "cannot run git", cause).with_hint("put git on the PATH")
        })?;
        Ok(output.status.success().then_some(output.stdout))
    }

    /// The object that git takes `spec` to name.
    pub(super) fn ask_git_for(&self, spec: &str) -> Result<Option<ObjectId>> {
        let id = self.ask_git(&["rev-parse", "--verify", "--quiet", "--end-of-options", spec])?;
        Ok(id.and_then(|id| ObjectId::from_hex(id.trim_ascii()).ok()))
    }

    /// The remotes that promise the objects a partial clone lacks.
    pub(super) fn promisor_remotes(&self) -> Vec<String> {
        let repo = self.local();
        let config = repo.config_snapshot();
        let named = config.string("extensions.partialClone").map(|name| name.to_string());
        let mut remotes: Vec<String> = named.into_iter().collect();
        for remote in repo.remote_names().iter().map(ToString::to_string) {
            let promises = config.boolean(format!("remote.{remote}.promisor").as_str());
            if promises == Some(true) && !remotes.contains(&remote) {
                remotes.push(remote);
            }
        }
        remotes
    }

    /// Fetches `objects` in one batch. A failure shows when one of them is read.
    pub(super) fn fetch_objects(&self, objects: &[ObjectId]) {
        let forbidden = std::env::var("GIT_NO_LAZY_FETCH")
            .is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false" | "no" | "off"));
        if objects.is_empty() || forbidden {
            return;
        }
        let request: String = objects.iter().map(|id| format!("{id}\n")).collect();
        for remote in self.promisor_remotes() {
            if self.fetch_from(&remote, &request).unwrap_or(false) {
                return;
            }
        }
    }

    fn fetch_from(&self, remote: &str, request: &str) -> std::io::Result<bool> {
        let mut child = self
            .git()
            .map_err(std::io::Error::other)?
            .args(["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--stdin"])
            .args(["--no-tags", "--no-write-fetch-head", "--no-auto-gc"])
            .args(["--recurse-submodules=no", "--filter=blob:none", "--", remote])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // If git stops reading, its exit status says so.
            let _ = stdin.write_all(request.as_bytes());
        }
        Ok(child.wait()?.success())
    }
}
