//! `merge-check`, on branches that git merges without a word.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Repo, column, fork};

const LIBRARY: &str =
    "def fee(grams):\n    return grams // 20 + 1\n\n\ndef zone():\n    return 1\n";

fn check(repo: &Repo, sides: [&str; 2]) -> (i32, Value) {
    let run = repo.run(&["merge-check", sides[0], sides[1], "--json"]);
    (run.status, serde_json::from_str(&run.stdout).expect(&run.stderr))
}

fn files_in(folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files_in(&path, files);
        } else {
            files.insert(path.clone(), fs::read(path).unwrap());
        }
    }
}

#[test]
fn a_rename_on_one_side_breaks_a_new_call_on_the_other() {
    let caller = format!("{LIBRARY}\n\ndef send():\n    return fee(1)\n");
    let repo = fork(
        &[("lib.py", LIBRARY)],
        &[("lib.py", &LIBRARY.replace("fee", "postage"))],
        &[("lib.py", &caller)],
    );
    for sides in [["main", "topic"], ["topic", "main"]] {
        let (status, answer) = check(&repo, sides);
        assert_eq!((status, &answer["conflicts"]), (1, &json!([])));
        assert_eq!(column(&answer["broken"], "/symbol/name"), ["send"]);
        assert_eq!(answer["broken"][0]["reason"], "renamed to postage");
    }

    let [mut before, mut after] = Default::default();
    files_in(&repo.root(), &mut before);
    assert_eq!(
        repo.project("elsewhere").merge_check("main", "topic").unwrap().body.broken.len(),
        1
    );
    files_in(&repo.root(), &mut after);
    assert!(before == after, "no object, reference or file may change");
}

#[test]
fn a_new_parameter_breaks_a_new_call() {
    let user = ("app.py", "from lib import fee\n\ndef send():\n    return fee(1)\n");
    let repo = fork(
        &[("lib.py", LIBRARY)],
        &[("lib.py", &LIBRARY.replace("(grams)", "(grams, zone)"))],
        &[user],
    );
    assert_eq!(column(&check(&repo, ["main", "topic"]).1["broken"], "/kind"), ["arguments"]);
}

#[test]
fn a_deleted_module_breaks_a_new_import() {
    let user = ("app.ts", "import { fee } from './lib';\nexport function send() { fee(); }\n");
    let repo = fork(&[("lib.ts", "export function fee() {}\n")], &[], &[user]);
    repo.delete("lib.ts");
    repo.commit(&[]);
    assert_eq!(column(&check(&repo, ["main", "topic"]).1["broken"], "/name"), ["./lib", "fee"]);
}

#[test]
fn what_one_side_broke_by_itself_is_not_the_merges_fault() {
    let user = ("app.py", "import lib\n\ndef send():\n    return lib.fee(1)\n");
    let repo = fork(&[("lib.py", LIBRARY), user], &[("lib.py", "")], &[("other.py", "x = 1\n")]);
    for sides in [["main", "topic"], ["topic", "main"], ["main", "main~1"]] {
        let (status, answer) = check(&repo, sides);
        assert_eq!((status, &answer["broken"]), (0, &json!([])));
    }
}

#[test]
fn a_textual_conflict_is_named_and_the_other_files_are_still_checked() {
    let user = ("app.py", "import lib\n\ndef send():\n    return lib.fee(1)\n");
    let repo = fork(
        &[("lib.py", LIBRARY), ("notes.txt", "0\n")],
        &[("lib.py", ""), ("notes.txt", "1\n")],
        &[user, ("notes.txt", "2\n")],
    );
    let (status, answer) = check(&repo, ["main", "topic"]);
    assert_eq!((status, &answer["complete"]), (1, &json!(false)));
    assert_eq!(
        answer["conflicts"],
        json!([{ "path": "notes.txt", "reason": "both sides changed the same lines" }])
    );
    assert_eq!(column(&answer["broken"], "/path"), ["app.py"]);
    assert!(
        repo.run(&["merge-check", "main", "topic"])
            .stdout
            .contains("Textual conflicts: 1\n  notes.txt")
    );
}

#[test]
fn unrelated_histories_are_an_error() {
    let repo = Repo::with(&[("lib.py", LIBRARY)]);
    repo.git(&["checkout", "-q", "--orphan", "other"]);
    repo.commit(&[("app.py", "")]);
    let run = repo.run(&["merge-check", "main", "other"]);
    assert!(run.status == 2 && run.stderr.contains("no common ancestor"), "{}", run.stderr);
}

#[test]
#[cfg(unix)]
fn no_merge_driver_or_filter_is_run_and_the_answer_says_where_that_matters() {
    let rules = "lib.py merge=mine filter=mine\nlist.txt merge=union\n";
    let [ours, theirs] =
        [("20", "25"), ("return 1", "return 2")].map(|(a, b)| LIBRARY.replace(a, b));
    let repo = fork(
        &[(".gitattributes", rules), ("lib.py", LIBRARY), ("list.txt", "0\n")],
        &[("lib.py", &ours), ("list.txt", "1\n")],
        &[("lib.py", &theirs), ("list.txt", "2\n")],
    );
    let mark = repo.beside("ran");
    let program = format!("touch '{}'", mark.display());
    for key in ["merge.mine.driver", "filter.mine.clean", "filter.mine.smudge"] {
        repo.git(&["config", key, &program]);
    }
    repo.git(&["config", "merge.renormalize", "true"]);
    let (status, answer) = check(&repo, ["main", "topic"]);
    assert!(!mark.exists());
    assert_eq!((status, &answer["conflicts"], &answer["complete"]), (0, &json!([]), &json!(false)));
    assert!(answer["notes"][0].as_str().unwrap().ends_with("otherwise: lib.py"), "{answer}");
}
