//! Real git repositories in temporary folders, with a sealed configuration and a fixed clock, so
//! that commit ids repeat.

mod changes;
mod history;
#[cfg(unix)]
mod processes;
pub mod samples;
mod skipping;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use revgraph::Project;
use serde_json::Value;
use tempfile::TempDir;

pub use changes::{Files, LAST_COMMIT, change, fork};
pub use history::{Commit, fixtures};
#[cfg(unix)]
pub use processes::{is_root, json, shell, succeed};
pub use skipping::{has_programs, installed, program, say_skipped, skip_without};

pub struct Repo {
    scratch: TempDir,
}

/// What a run of the binary printed, and its exit status.
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repo {
    pub fn new() -> Self {
        let repo = Self { scratch: TempDir::new().unwrap() };
        fs::create_dir(repo.root()).unwrap();
        repo.git(&["init", "-q", "-b", "main"]);
        repo
    }

    /// A repository with these files in its first commit.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::new();
        repo.commit(files);
        repo
    }

    pub fn root(&self) -> PathBuf {
        self.beside("repo")
    }

    /// A path outside the repository that is removed with it.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Leaves it on disk, with all that is beside it, and returns its root.
    pub fn keep(self) -> PathBuf {
        let root = self.root();
        drop(self.scratch.keep());
        root
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn delete(&self, path: &str) {
        fs::remove_file(self.root().join(path)).unwrap();
    }

    /// Writes the files, commits everything, and returns the commit's id.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(path, content)| self.write(path, content));
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let run = Run::from(self.command("git").args(arguments).output().unwrap());
        assert_eq!(run.status, 0, "git {arguments:?}: {}", run.stderr);
        run.stdout.trim_end().to_owned()
    }

    /// A program to be run in the repository, in the sealed environment.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let is_inherited = |name: &str| {
            name.starts_with("GIT_") || name.starts_with("REVGRAPH_") || name.contains("COLOR")
        };
        std::env::vars().filter(|(name, _)| is_inherited(name)).for_each(|(name, _)| {
            command.env_remove(name);
        });
        command
            .current_dir(self.root())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CONFIG_GLOBAL", self.beside("gitconfig"));
        for role in ["AUTHOR", "COMMITTER"] {
            for (field, value) in
                [("NAME", "Test"), ("EMAIL", "test@example.com"), ("DATE", "@1700000000 +0000")]
            {
                command.env(format!("GIT_{role}_{field}"), value);
            }
        }
        command
    }

    pub fn revgraph(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_revgraph"))
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.revgraph().args(arguments).output().unwrap().into()
    }

    /// The text of a command that must succeed.
    pub fn text(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "revgraph {arguments:?}: {}", run.stderr);
        run.stdout
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], arguments].concat())).unwrap()
    }

    /// The library on this repository, with a store of that name.
    pub fn project(&self, store: &str) -> Project {
        Project::open_with_store(self.root(), self.beside(store)).unwrap()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub fn export(project: &Project, rev: Option<&str>) -> String {
    let mut out = Vec::new();
    project.export(rev, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

pub fn records(export: &str) -> Vec<Value> {
    export.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The lines that only one of two exports has, unless they are the same.
pub fn difference(incremental: &str, fresh: &str) -> Option<String> {
    let only = |label: &str, one: &str, other: &str| -> String {
        let other: HashSet<_> = other.lines().collect();
        let lines = one.lines().filter(|line| !other.contains(line)).take(8);
        lines.map(|line| format!("\n    only {label}: {line}")).collect()
    };
    (incremental != fresh).then(|| {
        let lines = only("incremental", incremental, fresh) + &only("fresh", fresh, incremental);
        format!("the incremental graph differs from a fresh one{lines}")
    })
}

/// One string field of each row, by its JSON pointer.
pub fn column<'v>(rows: &'v Value, pointer: &str) -> Vec<&'v str> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row.pointer(pointer).and_then(Value::as_str).unwrap())
        .collect()
}

/// One string field of each row of a list in a command's JSON.
pub fn fields(repo: &Repo, arguments: &[&str], list: &str, field: &str) -> Vec<String> {
    let answer = repo.json(arguments);
    let texts = column(answer.pointer(list).unwrap(), field);
    texts.into_iter().map(str::to_owned).collect()
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The qualified names of the symbols that a command lists.
pub fn names(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    column(&repo.json(arguments)["results"], "/symbol/qualified_name")
        .into_iter()
        .map(String::from)
        .collect()
}
