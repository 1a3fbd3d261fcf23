//! Every layout of repository, every form of file and every fault gives the right answer.
//!
//! The random tests are seeded and short. `REVGRAPH_ROUNDS=200` makes them longer, and the
//! hostile files as large as the limit allows.

#![cfg(unix)]

mod access;
mod cache;
mod faults;
mod forms;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
mod s3;
mod sample;
mod upkeep;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Repo, Run, say_skipped};

fn rounds(quick: u64) -> u64 {
    std::env::var("REVGRAPH_ROUNDS").map_or(quick, |count| count.parse().unwrap())
}

/// Runs a script in the repository, in which `commit` commits everything.
fn shell(repo: &Repo, script: &str) -> String {
    let script = format!("commit() {{ git add -A; git commit -qm change; }}\n{script}");
    succeed(repo.command("sh").arg("-ec").arg(script)).stdout.trim_end().to_owned()
}

fn is_root(repo: &Repo) -> bool {
    shell(repo, "id -u") == "0"
}

#[track_caller]
fn succeed(command: &mut Command) -> Run {
    let run = Run::from(command.output().unwrap());
    assert_eq!(run.status, 0, "{:?}: {}{}", command.get_args(), run.stdout, run.stderr);
    run
}

#[track_caller]
fn json(command: &mut Command) -> Value {
    serde_json::from_str(&succeed(command.arg("--json")).stdout).unwrap()
}

/// The file that holds the objects, if the store has one.
fn database(store: &Path) -> Option<PathBuf> {
    files_below(store).into_iter().find(|path| path.extension().is_some_and(|end| end == "redb"))
}

/// Sorted.
fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let below = |path: PathBuf| if path.is_dir() { files_below(&path) } else { vec![path] };
    let mut files: Vec<_> = entries.flat_map(|entry| below(entry.path())).collect();
    files.sort();
    files
}

fn flip_a_bit(file: &Path, offset: impl FnOnce(&[u8]) -> usize) {
    let mut bytes = std::fs::read(file).unwrap();
    let offset = offset(&bytes);
    bytes[offset] ^= 4;
    std::fs::write(file, bytes).unwrap();
}
