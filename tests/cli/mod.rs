//! What all commands have in common.

#[cfg(unix)]
mod log;
mod manual;

use std::process::Stdio;

use crate::support::samples::shapes::floor;
use crate::support::{Repo, Run};

fn failure(run: Run) -> String {
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    run.stderr
}

#[test]
fn every_json_answer_names_its_revision() {
    let repo = floor();
    let head = repo.git(&["rev-parse", "HEAD"]);
    let commands: [&[&str]; 8] = [
        &["status"],
        &["files"],
        &["search", "a"],
        &["show", "cover"],
        &["callers", "cover"],
        &["callees", "cover"],
        &["impact", "cover"],
        &["path", "cover", "scale"],
    ];
    for command in commands {
        let answer = repo.json(&[command, &["--rev", "main"]].concat());
        assert_eq!(
            serde_json::json!([
                answer["schema"],
                answer["revision"],
                answer["complete"],
                answer["omitted"]
            ]),
            serde_json::json!([1, head, true, 0])
        );
    }
    assert_eq!(repo.json(&["status"])["revision"], format!("{head}+worktree"));
}

#[test]
fn errors_name_the_cause_and_the_next_step() {
    let repo = floor();
    let unknown = failure(repo.run(&["callers", "layFlor"]));
    assert!(
        unknown.contains("no symbol `layFlor`")
            && unknown.contains("hint: the nearest names are layFloor"),
        "{unknown}"
    );
    let revision = failure(repo.run(&["status", "--rev", "nope"]));
    assert!(revision.contains("nope") && revision.contains("hint:"), "{revision}");
    let outside = repo.beside("plain");
    std::fs::create_dir(&outside).unwrap();
    let no_repository = failure(repo.run(&["-C", outside.to_str().unwrap(), "status"]));
    assert!(
        no_repository.contains("git repository") && no_repository.contains("hint:"),
        "{no_repository}"
    );
    repo.write(".revgraph.toml", "exclude = []\nexlude = ['x']\n");
    let settings = failure(repo.run(&["status"]));
    assert!(settings.contains(".revgraph.toml:2") && settings.contains("exlude"), "{settings}");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let repo = Repo::with(&[(
        "a.py",
        &(0..3000).map(|number| format!("def f{number}(): ...\n")).collect::<String>(),
    )]);
    let mut child = repo
        .revgraph()
        .arg("export")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}
