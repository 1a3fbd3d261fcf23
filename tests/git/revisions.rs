//! Which tree a question is answered from.

use crate::support::samples::shapes::floor;
use crate::support::{Repo, names};

#[test]
fn a_tag_answers_for_its_own_tree() {
    let repo = floor();
    repo.git(&["tag", "-a", "v1", "-m", "first"]);
    repo.commit(&[("src/floor.ts", "export function cover() {}\n")]);
    assert_eq!(names(&repo, &["callers", "cover", "--rev", "v1"]), ["layFloor"]);
    assert!(names(&repo, &["callers", "cover"]).is_empty());
}

#[test]
fn the_working_tree_has_edits_untracked_files_and_deletions_but_not_ignored_files() {
    let repo = floor();
    let user = |name: &str| {
        format!("import {{ scale }} from './shapes';\nexport function {name}() {{ scale(1); }}\n")
    };
    repo.write(".gitignore", "ignored.ts\n");
    for name in ["staged", "untracked", "ignored", "floor"] {
        repo.write(&format!("src/{name}.ts"), user(name));
    }
    repo.git(&["add", "src/staged.ts"]);
    assert_eq!(
        names(&repo, &["callers", "scale"]),
        ["floor", "Square.area", "staged", "untracked"]
    );
    repo.delete("src/floor.ts");
    repo.delete("src/untracked.ts");
    assert_eq!(names(&repo, &["callers", "scale"]), ["Square.area", "staged"]);
    assert_eq!(
        repo.git(&["status", "--porcelain"]),
        " D src/floor.ts\nA  src/staged.ts\n?? .gitignore"
    );
}

#[test]
fn a_bare_clone_and_an_empty_repository_answer() {
    let repo = floor();
    let bare = repo.beside("bare.git");
    repo.git(&["clone", "-q", "--bare", ".", bare.to_str().unwrap()]);
    assert_eq!(names(&repo, &["-C", bare.to_str().unwrap(), "callers", "cover"]), ["layFloor"]);
    let empty = Repo::new();
    empty.write("a.py", "def f(): f()\n");
    assert_eq!(names(&empty, &["callers", "f"]), ["f"]);
}

#[test]
fn a_near_miss_of_a_revision_gets_a_suggestion() {
    let repo = floor();
    repo.git(&["tag", "v3.1.2"]);
    repo.git(&["update-ref", "refs/remotes/origin/stable", "HEAD"]);
    for (arguments, meant) in [
        ("callers cover --rev mian", Some("`main`")),
        ("callers cover --rev heda~1", Some("`HEAD~1`")),
        ("diff 3.1.2..main", Some("`v3.1.2`")),
        ("diff main stable", Some("`origin/stable`")),
        ("affected main...origin/stabel", Some("`origin/stable`")),
        ("merge-check main mainn", Some("`main`")),
        ("diff main~9", None),
        ("diff elsewhere", None),
    ] {
        let run = repo.run(&arguments.split(' ').collect::<Vec<_>>());
        let offer = run.stderr.split_once("perhaps you mean ");
        let offer = offer.and_then(|(_, rest)| rest.split([';', '\n']).next());
        assert_eq!((run.status, offer), (2, meant), "{arguments}: {}", run.stderr);
    }
}
