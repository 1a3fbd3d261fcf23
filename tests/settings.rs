//! Which files are indexed, by default and by `.revgraph.toml`.

use crate::support::{Repo, column};

#[test]
fn dependencies_and_minified_files_are_left_out_and_status_says_so() {
    let minified = "function a(){return b(1);}".repeat(100);
    let repo = Repo::with(&[
        ("node_modules/x/index.js", "1"),
        ("vendor/y.go", "package y"),
        ("vendor/modules.txt", ""),
        ("lib.min.js", "1"),
        ("bundle.js", &minified),
        ("build/tool.py", ""),
        ("src/vendor/model.py", ""),
    ]);
    let status = repo.json(&["status"]);
    assert_eq!(
        column(&status["excluded"], "/reason"),
        ["dependencies in node_modules/", "dependencies in vendor/", "minified"]
    );
    assert_eq!(
        (column(&status["skipped"], "/path"), &status["files"], &status["complete"]),
        (vec!["bundle.js"], &2.into(), &true.into())
    );
}

#[test]
fn settings_come_from_the_revision() {
    let repo = Repo::with(&[
        ("gen/a.py", ""),
        ("vendor/b.py", ""),
        ("vendor/LICENSE", ""),
        ("c.tac", ""),
        ("big.py", &"x = 1\n".repeat(20)),
    ]);
    repo.commit(&[(".revgraph.toml", "exclude = ['gen']\ninclude = ['vendor/**']\nmax_file_size = 50\n[extensions]\ntac = 'python'\n")]);
    assert_eq!(
        column(&repo.json(&["files", "--rev", "HEAD~1"])["files"], "/path"),
        ["big.py", "gen/a.py"]
    );
    assert_eq!(
        column(&repo.json(&["files"])["files"], "/path"),
        ["big.py", "c.tac", "vendor/b.py"]
    );
    let index = repo.json(&["index"]);
    assert_eq!(
        (column(&index["skipped"], "/path"), &index["complete"]),
        (vec!["big.py"], &false.into())
    );
}
