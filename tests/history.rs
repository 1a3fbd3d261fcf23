//! `history`: which commits it lists, and how little it parses.

use serde_json::Value;

use crate::support::{Repo, column};

const FEE: &str = "def fee(grams):\n    steps = grams // 20\n    return steps * 3 + 1\n";
const ZONE: &str = "def zone(code):\n    return code[:2]\n";

/// The commit and the kinds of each row.
fn rows(answer: &Value) -> Vec<(&str, String)> {
    let commits = answer["results"][0]["commits"].as_array().unwrap().iter();
    commits
        .map(|row| (row["commit"].as_str().unwrap_or("none"), column(&row["kinds"], "").join(" ")))
        .collect()
}

#[test]
fn it_follows_renames_and_moves_and_skips_what_is_no_change() {
    let repo = Repo::with(&[("a.py", ZONE), ("far.py", "x = 1\n")]);
    let added = repo.commit(&[("a.py", &format!("{ZONE}{FEE}"))]);
    repo.commit(&[("a.py", &format!("# Fees.\n{FEE}{}", ZONE.replace('2', "3")))]);
    let fee = FEE.replace("20", "25");
    let edited = repo.commit(&[("a.py", &format!("{fee}{ZONE}"))]);
    repo.commit(&[("far.py", "x = 2\n")]);
    let postage = fee.replace("fee", "postage");
    let renamed = repo.commit(&[("a.py", &format!("{postage}{ZONE}"))]);
    let moved = repo.commit(&[("a.py", ZONE), ("b.py", &postage), ("far.py", "x = 3\n")]);
    repo.write("b.py", postage.replace("(grams)", "(grams=0)"));

    let answer = repo.json(&["history", "b.py#postage"]);
    let expected = [
        ("none", "signature"),
        (&moved, "moved"),
        (&renamed, "renamed"),
        (&edited, "body"),
        (&added, "added"),
    ];
    assert_eq!(rows(&answer), expected.map(|(commit, kinds)| (commit, kinds.to_owned())));
    assert_eq!(answer["parsed"], 7, "five versions of a.py, two of b.py, and none of far.py");
    assert_eq!(repo.json(&["history", "b.py#postage"])["parsed"], 0);

    let cut = repo.json(&["history", "postage", "--rev", "HEAD", "--limit", "2"]);
    assert_eq!((rows(&cut).len(), &cut["complete"]), (2, &false.into()));
    assert!(repo.text(&["history", "postage"]).contains("change (Test); was fee"));
}

#[test]
fn a_change_on_a_branch_is_listed_and_its_merge_is_not() {
    let repo = Repo::new();
    let added = repo.commit(&[("a.py", &format!("{FEE}\n\n{ZONE}"))]);
    repo.git(&["checkout", "-qb", "topic"]);
    let edited = repo.commit(&[("a.py", &format!("{}\n\n{ZONE}", FEE.replace("20", "25")))]);
    repo.git(&["checkout", "-q", "main"]);
    repo.commit(&[("a.py", &format!("{FEE}\n\n{}", ZONE.replace('2', "3")))]);
    repo.git(&["merge", "-q", "--no-edit", "topic"]);
    assert_eq!(
        rows(&repo.json(&["history", "fee"])),
        [(edited.as_str(), "body".into()), (&added, "added".into())]
    );
}

#[test]
fn a_class_changes_with_its_members() {
    let class = |value| format!("class Cart:\n    def total(self):\n        return {value}\n");
    let repo = Repo::with(&[("a.py", &class(1))]);
    let edited = repo.commit(&[("a.py", &class(2))]);
    assert_eq!(rows(&repo.json(&["history", "Cart"]))[0], (edited.as_str(), "body".into()));
}

#[test]
fn the_edge_of_a_shallow_clone_is_not_where_a_symbol_was_added() {
    let repo = Repo::with(&[("a.py", FEE)]);
    repo.commit(&[("b.py", ZONE)]);
    let (source, clone) = (format!("file://{}", repo.root().display()), repo.beside("shallow"));
    repo.git(&["clone", "-q", "--depth", "1", &source, clone.to_str().unwrap()]);
    let answer = repo.json(&["-C", clone.to_str().unwrap(), "history", "fee"]);
    assert_eq!(rows(&answer), []);
    assert!(answer["notes"][0].as_str().unwrap().contains("--unshallow"));
}
