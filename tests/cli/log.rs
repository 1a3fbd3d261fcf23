//! `-v` and `REVGRAPH_LOG`.

use crate::support::{Repo, Run};

fn shop() -> Repo {
    let repo = Repo::with(&[
        ("cart.py", "def total(items):\n    return 1\n"),
        ("shop.py", "from cart import total\ntotal([])\n"),
        ("other.py", "def idle():\n    pass\n"),
    ]);
    repo.text(&["index"]);
    repo
}

fn logged(repo: &Repo, value: &str) -> Run {
    repo.revgraph().env("REVGRAPH_LOG", value).arg("status").output().unwrap().into()
}

#[test]
fn it_tells_the_phases_and_why_a_file_is_linked_again() {
    let repo = shop();
    repo.write("cart.py", "def total(items, tax):\n    return 1\n");
    let run = repo.run(&["-v", "callers", "total"]);
    for part in ["scan working tree{dirty=1}", "extract{files=1 parsed=1}", "link{files=2}"] {
        assert!(run.stderr.contains(part), "no {part:?} in:\n{}", run.stderr);
    }
    let woken: Vec<_> = run.stderr.lines().filter(|line| line.contains("linking again")).collect();
    let why = r#"path="shop.py" read=["cart.py: the declaration of `total`"]"#;
    assert!(woken.len() == 1 && woken[0].ends_with(why), "{woken:?}");

    let quiet = repo.run(&["callers", "total"]);
    assert_eq!((quiet.stdout, quiet.stderr.as_str()), (run.stdout, ""));
}

#[test]
fn the_variable_chooses_a_level_or_a_module() {
    let repo = shop();
    repo.write("new\u{1b}[2J.py", "pass\n");
    let log = logged(&repo, "revgraph::snapshot=debug").stderr;
    assert!(log.contains(r#"linking path="new\u{1b}[2J.py""#), "{log}");
    assert!(
        !log.contains("revgraph::cli") && logged(&repo, "info").stderr.contains("revgraph::cli")
    );
    assert_eq!(logged(&repo, "off").stderr, "");

    let misspelt = logged(&repo, "debgu");
    assert!(misspelt.status == 2 && misspelt.stderr.contains("REVGRAPH_LOG is `debgu`"));
}
