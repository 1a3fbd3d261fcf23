//! Commands and shell scripts that must succeed.

use std::process::Command;

use serde_json::Value;

use super::{Repo, Run};

/// Runs a script in the repository, in which `commit` commits everything.
pub fn shell(repo: &Repo, script: &str) -> String {
    let script = format!("commit() {{ git add -A; git commit -qm change; }}\n{script}");
    succeed(repo.command("sh").arg("-ec").arg(script)).stdout.trim_end().to_owned()
}

pub fn is_root(repo: &Repo) -> bool {
    shell(repo, "id -u") == "0"
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Run {
    let run = Run::from(command.output().unwrap());
    assert_eq!(run.status, 0, "{:?}: {}{}", command.get_args(), run.stdout, run.stderr);
    run
}

#[track_caller]
pub fn json(command: &mut Command) -> Value {
    serde_json::from_str(&succeed(command.arg("--json")).stdout).unwrap()
}
