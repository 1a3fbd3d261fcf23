//! Sharing snapshots. The scenarios run here against a folder, and in `s3` against a server.

mod s3;

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::sample::{FILES, Sample};
use super::{files_below, flip_a_bit};
use crate::support::{json, shell, succeed};

/// A sample project and a cache that its runners share. Each runner is a store.
pub struct Team {
    pub sample: Sample,
    pub url: String,
    pub variables: Vec<(&'static str, String)>,
}

impl Team {
    fn with_a_folder() -> Self {
        let sample = Sample::new();
        let url = sample.repo.beside("cache").to_str().unwrap().to_owned();
        Self { sample, url, variables: Vec::new() }
    }

    /// It knows of no server, proxy or credentials but the test's own.
    pub fn command(&self, runner: &str, direction: &str, revision: &str) -> Command {
        let mut command =
            self.sample.on(runner, &["cache", direction, &self.url, "--rev", revision]);
        for (name, _) in std::env::vars() {
            if name.starts_with("AWS_") || name.to_lowercase().ends_with("_proxy") {
                command.env_remove(name);
            }
        }
        command.env("NO_PROXY", "*").envs(self.variables.clone());
        command
    }

    /// It must go without a warning.
    #[track_caller]
    pub fn transfer(&self, runner: &str, direction: &str, revision: &str) -> Value {
        let run = succeed(self.command(runner, direction, revision).arg("--json"));
        assert_eq!(run.stderr, "");
        serde_json::from_str(&run.stdout).unwrap()
    }

    fn tree(&self, revision: &str) -> String {
        self.sample.repo.git(&["rev-parse", &format!("{revision}^{{tree}}")])
    }

    #[track_caller]
    pub fn assert_sound(&self, runner: &str) {
        succeed(&mut self.sample.on(runner, &["verify"]));
    }
}

pub fn a_fresh_runner_parses_only_its_own_change(team: &Team) {
    let bytes = |transfer: &Value| transfer["bytes"].as_u64().unwrap();
    let whole = team.transfer("main", "push", "HEAD~3");
    let addition = team.transfer("main", "push", "HEAD~1");
    assert!(bytes(&addition) * 2 < bytes(&whole), "{addition} {whole}");
    assert_eq!(team.transfer("main", "push", "HEAD~1")["packs"], 0);

    assert_eq!(team.transfer("fresh", "pull", "HEAD")["tree"], team.tree("HEAD~1"));
    assert_eq!(team.sample.work("fresh", "HEAD~1"), (0, 0));
    assert_eq!(team.sample.work("fresh", "HEAD").0, 1);
    assert_eq!(team.transfer("fresh", "pull", "HEAD")["packs"], 0);
    team.assert_sound("fresh");

    // An older branch takes the older snapshot, and later needs only what was added to it.
    assert_eq!(team.transfer("old", "pull", "HEAD~2")["tree"], team.tree("HEAD~3"));
    assert_eq!(bytes(&team.transfer("old", "pull", "HEAD")), bytes(&addition));
    team.assert_sound("old");
}

pub fn many_runners_push_at_once(team: &Team) {
    std::thread::scope(|scope| {
        for runner in 0..8 {
            scope.spawn(move || {
                for back in [runner % 3 + 2, runner % 2] {
                    team.transfer(&format!("runner-{runner}"), "push", &format!("HEAD~{back}"));
                }
            });
        }
    });
    for back in 0..5 {
        let (runner, revision) = (format!("reader-{back}"), format!("HEAD~{back}"));
        assert_eq!(team.transfer(&runner, "pull", &revision)["tree"], team.tree(&revision));
        assert_eq!(team.sample.work(&runner, &revision), (0, 0));
        team.assert_sound(&runner);
    }
}

/// `HEAD` has been pushed, and then one of its files was damaged.
pub fn damage_is_refused_and_mended_by_the_next_push(team: &Team) {
    let run = succeed(&mut team.command("unlucky", "pull", "HEAD"));
    assert!(run.stderr.contains("missing or damaged in the cache"), "{}", run.stderr);
    team.assert_sound("unlucky");
    succeed(&mut team.command("unlucky", "push", "HEAD"));
    team.transfer("next", "pull", "HEAD");
    assert_eq!(team.sample.work("next", "HEAD"), (0, 0));
    team.assert_sound("next");
}

#[test]
fn a_folder_spares_a_fresh_runner_the_parsing() {
    a_fresh_runner_parses_only_its_own_change(&Team::with_a_folder());
}

#[test]
fn a_folder_takes_many_pushes_at_once() {
    many_runners_push_at_once(&Team::with_a_folder());
}

#[test]
fn each_file_of_a_cache_may_be_damaged_or_a_pack_may_expire() {
    for (part, expires) in [("/packs/", false), ("/packs/", true), ("/trees/", false)] {
        let team = Team::with_a_folder();
        team.transfer("main", "push", "HEAD");
        let files = files_below(team.url.as_ref());
        let file = files.iter().find(|file| file.to_str().unwrap().contains(part)).unwrap();
        if expires {
            fs::remove_file(file).unwrap();
        } else {
            flip_a_bit(file, |bytes| bytes.len() / 2);
        }
        damage_is_refused_and_mended_by_the_next_push(&team);
    }
}

#[test]
fn a_shallow_clone_starts_from_the_last_push() {
    let team = Team::with_a_folder();
    let repo = &team.sample.repo;
    repo.commit(&[("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['lib']\n")]);
    team.transfer("main", "push", "HEAD");
    shell(repo, "git mv m20.py moved.py; git rm -q m21.py pyproject.toml");
    team.sample.commit_edit(12);
    shell(repo, "git clone -q --depth 1 file://$PWD ../shallow");
    let pulled = json(team.command("fresh", "pull", "HEAD").args(["-C", "../shallow"]));
    assert_eq!(pulled["tree"], team.tree("HEAD~"));
    let indexed = json(&mut team.sample.on("fresh", &["-C", "../shallow", "index"]));
    assert!(indexed["parsed"] == 1 && indexed["linked"].as_u64().unwrap() <= FILES, "{indexed}");
    team.assert_sound("fresh");
}

#[test]
fn a_long_history_stays_a_few_packs() {
    let team = Team::with_a_folder();
    for number in 5..17 {
        team.sample.commit_edit(number);
        team.transfer("main", "push", "HEAD");
    }
    let pulled = team.transfer("fresh", "pull", "HEAD");
    assert!(pulled["packs"].as_u64().unwrap() < 12, "{pulled}");
    assert_eq!(team.sample.work("fresh", "HEAD"), (0, 0));
}

#[test]
fn a_missing_cache_is_a_warning_and_a_bad_url_an_error() {
    let team = Team::with_a_folder();
    let run = succeed(team.command("fresh", "pull", "HEAD").arg("--json"));
    assert!(run.stderr.contains("no such folder") && run.stdout.contains(r#""complete":false"#));
    fs::create_dir(&team.url).unwrap();
    assert_eq!(team.transfer("fresh", "pull", "HEAD")["tree"], Value::Null);
    assert_eq!(team.sample.repo.run(&["cache", "pull", ""]).status, 2);
}

#[test]
fn a_snapshot_with_a_missing_blob_is_not_shared() {
    let team = Team::with_a_folder();
    shell(
        &team.sample.repo,
        "rm -f m0.py $(git rev-parse HEAD:m0.py | sed 's|..|.git/objects/&/|')",
    );
    let run = succeed(&mut team.command("main", "push", "HEAD"));
    assert!(run.stderr.contains("is not shared"), "{}", run.stderr);
    assert_eq!(files_below(team.url.as_ref()).len(), 0);
}
