//! Who may read the store, and what git sees of it.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;

use super::{database, files_below};
use crate::support::{Repo, is_root, say_skipped, shell};

const EARLIER: &str = "store-0123456789abcdef.redb";

fn project() -> Repo {
    let repo = Repo::with(&[("a.py", "def f(): pass\n"), ("test_a.py", "def test_a(): pass\n")]);
    shell(&repo, "chmod 755 . .git");
    repo
}

/// A script that starts with the umask 022, and has `revgraph`.
fn run(repo: &Repo, script: &str) -> String {
    let program = env!("CARGO_BIN_EXE_revgraph");
    shell(repo, &format!("umask 022; revgraph() {{ '{program}' \"$@\"; }}\n{script}"))
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o777
}

/// The mode of the folder, and the one that all its files have.
#[track_caller]
fn modes(store: &Path) -> [String; 2] {
    let files = files_below(store);
    assert!(files.iter().all(|file| mode(file) == mode(&files[0])), "{files:?}");
    [mode(store), mode(&files[0])].map(|mode| format!("{mode:o}"))
}

#[test]
fn new_files_get_the_modes_that_git_gives_its_own() {
    let settings = [
        "= umask",
        "= false",
        "= 0",
        "= group",
        "= true",
        "= 1",
        "",
        "= all",
        "= world",
        "= everybody",
        "= 2",
        "= 0600",
        "= 0640",
        "= 0660",
        "= 0664",
    ];
    for (number, setting) in settings.iter().enumerate() {
        let (repo, umask) = (project(), ["022", "077"][number % 2]);
        let script = format!(
            "printf '[core]\\nsharedRepository {setting}\\n' >> .git/config
             umask {umask}; git branch new/name
             for store in .git/revgraph ../outer/store; do
               export REVGRAPH_STORE=$store; revgraph index; revgraph gc; revgraph status
             done"
        );
        run(&repo, &script);
        let gits = modes(&repo.root().join(".git/refs/heads/new"));
        for store in [repo.root().join(".git/revgraph"), repo.beside("outer/store")] {
            assert!(files_below(&store).len() >= 3);
            assert_eq!(modes(&store), gits, "sharedRepository {setting}, umask {umask}");
        }
        assert_eq!(format!("{:o}", mode(&repo.beside("outer"))), gits[0]);
    }
}

#[test]
fn a_store_that_exists_follows_a_later_setting_with_the_files_of_other_versions() {
    let repo = project();
    let store = repo.root().join(".git/revgraph");
    run(&repo, &format!("revgraph index; touch .git/revgraph/{EARLIER}"));
    assert_eq!(modes(&store), ["755", "644"]);
    for (setting, expected) in [("0600", ["700", "600"]), ("group", ["770", "660"])] {
        run(&repo, &format!("git config core.sharedRepository {setting}; revgraph status"));
        assert_eq!(modes(&store), expected);
    }
    assert!(store.join(EARLIER).exists());
}

#[test]
fn a_store_elsewhere_is_as_closed_as_the_git_directory() {
    for (closing, expected) in [
        ("chmod 700 .git", ["700", "600"]),
        ("chmod 750 .git", ["750", "640"]),
        ("chmod 700 .", ["700", "600"]),
        ("chmod 700 .git; git config core.sharedRepository all", ["700", "600"]),
    ] {
        let repo = project();
        run(&repo, "REVGRAPH_STORE=../old revgraph index");
        run(
            &repo,
            &format!("{closing}; for s in old new; do REVGRAPH_STORE=../$s revgraph status; done"),
        );
        assert_eq!(modes(&repo.beside("old")), expected, "{closing}");
        assert_eq!(modes(&repo.beside("new")), expected, "{closing}");
    }
}

#[test]
fn the_group_is_that_of_the_git_directory() {
    let repo = project();
    if !is_root(&repo) {
        return say_skipped("changing a folder's group, which takes root");
    }
    chown(repo.root().join(".git"), None, Some(4321)).unwrap();
    run(&repo, "chmod 750 .git; REVGRAPH_STORE=../store revgraph index");
    let file = database(&repo.beside("store")).unwrap();
    assert_eq!((mode(&file), file.metadata().unwrap().gid()), (0o640, 4321));
}

#[test]
fn a_private_file_that_is_not_committed_closes_the_store_for_good() {
    for closing in ["chmod 600 own/secret.py", "chmod 700 own"] {
        let repo = project();
        let store = repo.root().join(".git/revgraph");
        run(&repo, "mkdir own; echo 'def g(): pass' > own/open.py; revgraph status");
        assert_eq!(modes(&store), ["755", "644"]);
        run(&repo, &format!("echo 'key = 1' > own/secret.py; {closing}; revgraph status"));
        assert_eq!(modes(&store), ["700", "600"]);
        run(&repo, "rm -r own; revgraph gc; revgraph status");
        assert_eq!(modes(&store), ["700", "600"]);
    }
}

#[test]
fn a_store_in_the_working_tree_is_no_change() {
    for store in [".revgraph-store", "ci/cache [1]/graph", "docs", "."] {
        let repo = project();
        repo.commit(&[("docs/a.md", "")]);
        let docs = repo.root().join("docs");
        fs::set_permissions(&docs, fs::Permissions::from_mode(0o755)).unwrap();
        let script = format!(
            "export REVGRAPH_STORE='{store}'; git config core.sharedRepository 0600
             revgraph index > /dev/null; revgraph gc > /dev/null; revgraph affected --json"
        );
        let answer: serde_json::Value = serde_json::from_str(&run(&repo, &script)).unwrap();
        assert_eq!((&answer["all"], &answer["tests"]), (&false.into(), &serde_json::json!([])));
        assert_eq!(repo.git(&["status", "--porcelain"]), "", "{store}");

        assert_eq!((mode(&docs), mode(&repo.root())), (0o755, 0o755));
        assert!(!docs.join(".gitignore").exists() && !repo.root().join(".gitignore").exists());
        repo.write(&format!("{store}/mine.txt"), "");
        let status = repo.git(&["status", "--porcelain", "-uall"]);
        assert!(status.contains("mine.txt") && status.lines().count() == 1, "{status}");
    }
}

#[test]
fn a_store_that_a_cache_has_brought_is_hidden_before_the_tree_is_read() {
    let repo = project();
    repo.write(&format!("cache/{EARLIER}"), "");
    let answer = run(&repo, "REVGRAPH_STORE=cache revgraph affected --json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&answer).unwrap()["all"], false);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}
