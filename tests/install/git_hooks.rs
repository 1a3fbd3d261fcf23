//! The hooks, run by the real git.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Repo, Run, column, has_programs};

const SOURCE: (&str, &str) = ("a.py", "def f():\n    pass\n");

fn write_script(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o750)).unwrap();
}

fn wait_until(is_done: impl Fn() -> bool) {
    let tries = std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(20)));
    assert!(tries.take(6_000).any(|()| is_done()), "the hook's work never showed");
}

/// Waits for a run in the background to create the store, and then to finish.
fn wait_for_index(store: &Path, git_dir: &Path) {
    wait_until(|| store.exists());
    File::open(git_dir.join("revgraph-running")).unwrap().lock().unwrap();
}

fn states(repo: &Repo, request: &str) -> Vec<String> {
    column(&repo.json(&["hooks", request])["hooks"], "/state").into_iter().map(Into::into).collect()
}

#[test]
fn a_commit_and_a_new_worktree_are_indexed_in_the_background() {
    let repo = Repo::new();
    let git_dir = repo.root().join(".git");
    assert_eq!(states(&repo, "install"), ["installed"; 4]);
    repo.commit(&[SOURCE]);
    wait_for_index(&git_dir.join("revgraph"), &git_dir);
    assert_eq!(repo.json(&["index"])["parsed"], 0);

    fs::remove_dir_all(git_dir.join("revgraph")).unwrap();
    repo.git(&["worktree", "add", "-q", "../linked"]);
    wait_for_index(&git_dir.join("revgraph"), &git_dir.join("worktrees/linked"));
    assert_eq!(repo.json(&["-C", "../linked", "index"])["parsed"], 0);
    assert_eq!(
        column(&repo.json(&["-C", "../linked", "hooks", "status"])["hooks"], "/state"),
        ["installed"; 4]
    );
}

#[test]
fn a_rebase_starts_one_process_and_git_neither_waits_nor_fails() {
    for worktree in [".", "../linked"] {
        let repo = Repo::with(&[SOURCE]);
        repo.git(&["checkout", "-qb", "topic"]);
        (0..5).for_each(|n| drop(repo.commit(&[("b.py", &format!("x = {n}\n"))])));
        repo.git(&["checkout", "-q", "main"]);
        repo.commit(&[("c.py", "")]);
        match worktree {
            "." => repo.git(&["checkout", "-q", "topic"]),
            _ => repo.git(&["worktree", "add", "-q", worktree, "topic"]),
        };
        // The stand-in runs until its log is deleted, which is after git has returned.
        let (log, program) = (repo.beside("log"), repo.beside("stand-in"));
        let quoted = format!("'{}'", log.display());
        write_script(
            &program,
            &format!(
                "#!/bin/sh\necho \"$*\" >>{quoted}\nwhile [ -f {quoted} ]; do sleep 0.1; done\nexit 1\n"
            ),
        );
        let script = include_str!("../../hooks/index.sh").replacen(
            "program=revgraph",
            &format!("program='{}'", program.display()),
            1,
        );
        for hook in ["post-commit", "post-merge", "post-checkout", "post-rewrite"] {
            write_script(&repo.root().join(".git/hooks").join(hook), &script);
        }
        repo.git(&["-C", worktree, "rebase", "-q", "main"]);
        wait_until(|| fs::read(&log).is_ok_and(|text| !text.is_empty()));
        assert_eq!(fs::read_to_string(&log).unwrap(), "hooks run\n");
    }
}

#[test]
fn a_run_leaves_at_once_when_another_is_waiting() {
    let repo = Repo::with(&[SOURCE]);
    let waiting = File::create(repo.root().join(".git/revgraph-waiting")).unwrap();
    waiting.lock().unwrap();
    repo.text(&["hooks", "run"]);
    assert_eq!(repo.json(&["index"])["parsed"], 1);
}

#[test]
fn status_reports_a_failure_in_the_background() {
    let repo = Repo::with(&[(".revgraph.toml", "nonsense")]);
    assert_eq!(repo.run(&["hooks", "run"]).status, 2);
    assert!(repo.text(&["hooks", "status"]).contains("in the background failed"));
    repo.commit(&[(".revgraph.toml", "")]);
    repo.text(&["hooks", "run"]);
    assert!(repo.json(&["hooks", "status"])["last_error"].is_null());
}

#[test]
fn existing_hooks_keep_running_and_come_back_as_they_were() {
    let repo = Repo::with(&[SOURCE]);
    let hooks = repo.root().join(".git/hooks");
    // Like many hook managers, it goes by its own name and calls a neighbour.
    let dispatcher = "#!/bin/sh\nexec \"${0%/*}/record\" \"${0##*/}\" \"$@\"";
    write_script(&hooks.join("record"), "#!/bin/sh\necho \"$* $(wc -l | tr -d ' ')\" >>../log\n");
    write_script(&hooks.join("post-commit"), dispatcher);
    write_script(&hooks.join("dispatcher"), dispatcher);
    symlink("dispatcher", hooks.join("post-rewrite")).unwrap();
    fs::write(hooks.join("post-merge"), b"disabled \xff").unwrap();
    let listing = || {
        let mut paths: Vec<_> =
            fs::read_dir(&hooks).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let describe = |path| {
            (fs::read(&path).unwrap(), fs::symlink_metadata(&path).unwrap().permissions(), path)
        };
        paths.into_iter().map(describe).collect::<Vec<_>>()
    };
    let before = listing();

    for _ in 0..2 {
        assert_eq!(states(&repo, "install"), ["installed"; 4]);
    }
    repo.git(&["commit", "-q", "--amend", "-m", "amended"]);
    assert_eq!(
        fs::read_to_string(repo.beside("log")).unwrap(),
        "post-commit 0\npost-rewrite amend 1\n"
    );
    wait_for_index(&repo.root().join(".git/revgraph"), &repo.root().join(".git"));

    assert_eq!(states(&repo, "uninstall"), ["other", "other", "absent", "other"]);
    assert!(listing() == before);
    assert!(!hooks.with_file_name("hooks.before-revgraph").exists());
}

#[test]
fn nobodys_edit_is_lost() {
    let repo = Repo::with(&[SOURCE]);
    let hook = repo.root().join(".git/hooks/post-commit");
    write_script(&hook, "first");
    repo.text(&["hooks", "install"]);
    for text in [fs::read_to_string(&hook).unwrap() + "echo mine\n", "second".to_owned()] {
        fs::write(&hook, &text).unwrap();
        for request in ["install", "uninstall"] {
            assert_eq!(repo.run(&["hooks", request]).status, 2);
            assert_eq!(fs::read_to_string(&hook).unwrap(), text);
        }
    }
    let previous = repo.root().join(".git/hooks.before-revgraph/post-commit");
    assert_eq!(fs::read_to_string(previous).unwrap(), "first");
}

#[test]
fn the_configured_folder_is_used() {
    let repo = Repo::new();
    repo.git(&["config", "core.hooksPath", "../our hooks"]);
    assert!(repo.text(&["hooks", "install"]).contains("outside this repository"));
    assert!(repo.beside("our hooks/post-commit").exists());
    repo.commit(&[SOURCE]);
    wait_for_index(&repo.root().join(".git/revgraph"), &repo.root().join(".git"));

    repo.git(&["config", "core.hooksPath", "a.py"]);
    assert_eq!(repo.run(&["hooks", "install"]).status, 2);
}

#[test]
fn tracked_hooks_get_a_line_to_paste() {
    for (tracked, folder) in [
        (".githooks/post-commit", ".githooks"),
        (".husky/post-commit", ".husky/_"),
        ("lefthook.yml", ".git/hooks"),
    ] {
        let repo = Repo::with(&[(tracked, "")]);
        repo.git(&["config", "core.hooksPath", folder]);
        let answer = repo.json(&["hooks", "install"]);
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
        assert!(!repo.root().join(folder).join("post-merge").exists());
        repo.write(tracked, answer["hooks"][0]["line"].as_str().unwrap());
        assert_eq!(states(&repo, "status")[0], "installed");
    }
}

#[test]
fn the_pre_commit_entry_refuses_a_deletion_that_breaks_a_caller() {
    if !has_programs(&["pre-commit"]) {
        return;
    }
    let manifest =
        Repo::with(&[(".pre-commit-hooks.yaml", include_str!("../../.pre-commit-hooks.yaml"))]);
    let repo = Repo::with(&[SOURCE, ("b.py", "import a\n\na.f()\n"), ("c.py", "")]);
    let binaries = Path::new(env!("CARGO_BIN_EXE_revgraph")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    for (deleted, status) in [("c.py", 0), ("a.py", 1)] {
        repo.git(&["rm", "-q", deleted]);
        let mut command = repo.command("pre-commit");
        command.arg("try-repo").arg(manifest.root()).arg("revgraph-system").stdin(Stdio::null());
        let run = Run::from(
            command
                .env("PATH", &path)
                .env("PRE_COMMIT_HOME", repo.beside("cache"))
                .output()
                .unwrap(),
        );
        assert_eq!(
            (run.status, run.stdout.contains("a.py was deleted")),
            (status, status == 1),
            "{}",
            run.stdout
        );
    }
}
