//! Throwaway repositories for tests, built by the real `git` under a sealed configuration.

use std::path::PathBuf;
use std::process::{Command, Output};

use super::{FileChange, Repository};

pub(crate) struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// A new repository, made with these options to `git init`.
    pub(crate) fn new(options: &str) -> Self {
        Self::try_new(options).expect("git init failed")
    }

    pub(super) fn try_new(options: &str) -> Option<Self> {
        let sandbox = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(sandbox.root()).unwrap();
        let output = sandbox.shell(&format!("git init -b main {options}"));
        output.status.success().then_some(sandbox)
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("repo")
    }

    pub(crate) fn open(&self) -> Repository {
        self.open_at(".")
    }

    pub(super) fn open_at(&self, folder: &str) -> Repository {
        Repository::discover(&self.root().join(folder), false).unwrap()
    }

    /// Runs a shell script, in which `commit` commits everything, and returns what it prints.
    pub(crate) fn run(&self, script: &str) -> String {
        let output = self.shell(script);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    fn shell(&self, script: &str) -> Output {
        let mut shell = Command::new("sh");
        shell
            .arg("-ec")
            .arg(format!("commit() {{ git add -A; git commit -qm change; }}\n{script}"))
            .current_dir(self.root())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .env("HOME", self.0.path())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com")
                .env(format!("GIT_{role}_DATE"), "2020-01-01T00:00:00Z");
        }
        shell.output().unwrap()
    }
}

/// `path=contents` for each file, or `-path` if it is gone.
pub(super) fn describe(repo: &Repository, changes: &[FileChange]) -> String {
    let mut reader = repo.reader();
    let one = |FileChange { path, blob }: &FileChange| match blob {
        Some(blob) => {
            let contents = String::from_utf8(reader.read(path, *blob).unwrap()).unwrap();
            format!("{path}={}", contents.trim_end())
        }
        None => format!("-{path}"),
    };
    changes.iter().map(one).collect::<Vec<_>>().join(" ")
}
