//! Ranges, paths and a hook's index, held against the real git.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;

use revgraph::{ErrorKind, Range};
use serde_json::Value;

use crate::support::{Repo, Run, change, column};

/// Each commit adds a file and a tag of its name. `merge` joins `side` to `main`, and the working
/// tree is dirty, so no two ranges differ in the same files.
fn history() -> Repo {
    let repo = Repo::new();
    let add = |name: &str, path: &str| {
        repo.write(path, format!("def {name}():\n    return '{}'\n", name.repeat(9)));
        repo.git(&["add", "-A"]);
        repo.git(&["commit", "-qm", &format!("add {name}: x..y")]);
        repo.git(&["tag", "-am", name, name]);
    };
    add("root", "root.py");
    add("base", "lib/base.py");
    repo.git(&["checkout", "-qb", "other"]);
    add("side", "lib/lib/side.py");
    repo.git(&["checkout", "-q", "main"]);
    add("own", "app/[id].py");
    repo.git(&["merge", "-q", "other", "-m", "join"]);
    repo.git(&["tag", "merge"]);
    add("top", "top.py");
    repo.write("staged.py", "STAGED = 1\n");
    repo.git(&["add", "-A"]);
    repo.write("root.py", "def root():\n    return 0\n");
    repo
}

/// Each changed file, with whether it is gone.
fn changed_files(report: &Value) -> BTreeSet<(String, bool)> {
    let file = |change: &Value| {
        let path = change["symbol"]["path"].as_str().unwrap().to_owned();
        (path, change["kinds"][0] == "removed")
    };
    report["changes"].as_array().unwrap().iter().map(file).collect()
}

fn changed_for_git(repo: &Repo, folder: &str, words: &[&str]) -> BTreeSet<(String, bool)> {
    let listed = repo.git(&[&["-C", folder, "diff", "--name-status"], words].concat());
    listed.lines().map(|line| (line[2..].to_owned(), line.starts_with('D'))).collect()
}

#[test]
fn a_range_compares_what_git_diff_does() {
    let repo = history();
    let project = repo.project("store");
    for text in [
        "top",
        "@",
        "top^!",
        "@^!",
        "top^-",
        "merge^-",
        "merge^-1",
        "merge^-2",
        "merge^@",
        "top^@ top",
        "base top",
        "top base",
        "^base top",
        "top ^base",
        "^base ^top",
        "base..",
        "..base",
        "...",
        "side..own",
        "side...own",
        "side...",
        "base^{tree}..top^{tree}",
        "base^{tree} top",
        "HEAD@{1}",
        "top~2^!",
    ] {
        let words: Vec<_> = text.split(' ').collect();
        let expected = changed_for_git(&repo, ".", &words);
        assert_eq!(
            changed_files(&repo.json(&[&["diff"], &words[..]].concat())),
            expected,
            "{text}"
        );
        let answer = project.diff(Range::Revisions(text)).unwrap();
        assert_eq!(changed_files(&serde_json::to_value(&answer).unwrap()), expected, "{text}");
        assert_eq!(repo.json(&["affected", text])["revision"], answer.revision, "{text}");
    }
    for words in [
        &[":/add own: x..y"][..],
        &["HEAD^{/add ba.e: x..y}", "top"],
        &["HEAD^{/add o.*n}^!"],
        &["--cached", "base"],
    ] {
        let report = repo.json(&[&["diff"], words].concat());
        assert_eq!(changed_files(&report), changed_for_git(&repo, ".", words), "{words:?}");
    }
}

#[test]
fn what_has_not_two_sides_is_refused() {
    let repo = history();
    for (text, cause) in [
        ("merge^!", "name `merge^-`"),
        ("root^!", "is a first commit"),
        ("root^@", "two revisions"),
        ("top^@", "two revisions"),
        ("^top", "two revisions"),
        ("base own top", "two revisions"),
        ("base..top own", "two revisions"),
        ("side...own top", "two revisions"),
        ("top^! base", "two revisions"),
        ("root^-", "unknown revision"),
        ("merge^-3", "unknown revision"),
        ("merge^-0", "unknown revision"),
        ("top^!^!", "not one revision"),
        ("top^!..top", "not one revision"),
        ("base....top", "unknown revision"),
        ("top^{tree}^!", "no history"),
        ("top:top.py top:root.py --", "names a file"),
        ("top:top.py", "names a file"),
        ("--staged top^!", "not with a range"),
        ("--staged base top", "not with a range"),
        ("base nope --", "unknown revision"),
    ] {
        for command in ["diff", "affected"] {
            let run = repo.run(&[command].into_iter().chain(text.split(' ')).collect::<Vec<_>>());
            assert_eq!(run.status, 2, "{command} {text}");
            assert!(run.stderr.contains(cause), "{text}: {}", run.stderr);
        }
    }
    let project = repo.project("store");
    for text in ["", "..", "merge^!", "base -- lib"] {
        assert_eq!(project.diff(Range::Revisions(text)).unwrap_err().kind(), ErrorKind::Revision);
    }
}

#[test]
fn a_range_is_never_taken_for_one_commit() {
    let repo = history();
    for range in ["top^!", "root^!", "top^-", "top^@", "^top", "base..top", "base...top"] {
        for command in [
            &["files", "--rev", range][..],
            &["history", "top", "--rev", range],
            &["affected", "top.py", "--rev", range],
            &["merge-check", "side", range],
            &["watch", range],
            &["mcp", "--rev", range],
            &["ui", "--rev", range],
        ] {
            assert_eq!(repo.run(command).status, 2, "{command:?}");
        }
    }
    repo.git(&["clone", "-q", "--depth=1", &format!("file://{}", repo.root().display()), "../cut"]);
    let run = repo.run(&["-C", "../cut", "diff", "HEAD^!"]);
    assert!(run.status == 2 && run.stderr.contains("--unshallow"), "{}", run.stderr);
}

#[test]
fn index_takes_the_commits_that_git_lists() {
    let repo = history();
    for text in ["top^!", "root^!", "merge^!", "merge^-", "^base top", "base..", "side...own"] {
        let words: Vec<_> = text.split(' ').collect();
        let listed = repo.git(&[&["rev-list", "--count"], &words[..]].concat());
        let indexed = repo.project("store").index(&words).unwrap();
        assert_eq!(indexed.body.revisions.to_string(), listed, "{text}");
    }
    assert_eq!(repo.run(&["index", "^top"]).status, 2);
}

#[test]
fn paths_narrow_a_range_as_for_git() {
    let repo = history();
    for (folder, text) in [
        (".", "root top -- lib"),
        (".", "root..top lib/lib top.py"),
        (".", "root -- *side.py app/[id].py"),
        (".", "root..top -- :!lib"),
        (".", "root..top -- lib :(exclude)lib/lib"),
        (".", "top..root -- lib/base.py"),
        (".", "top^! -- lib"),
        (".", "-- root.py"),
        (".", "root.py"),
        (".", "--staged -- root.py"),
        ("lib", "root..top -- lib"),
        ("lib", "root..top -- . ../top.py"),
        ("lib", "root..top -- *.py"),
        ("lib", "root..top -- :/app"),
    ] {
        let words: Vec<_> = text.split(' ').collect();
        let report = repo.json(&[&["-C", folder, "diff"], &words[..]].concat());
        assert_eq!(changed_files(&report), changed_for_git(&repo, folder, &words), "{text}");
    }
    for wrong in [&["top^!", "lbi"][..], &["top^!", "--", "*.rs"], &["--staged", "--", "lib/no.py"]]
    {
        for command in ["diff", "affected"] {
            let run = repo.run(&[&[command], wrong].concat());
            assert!(run.status == 2 && run.stderr.contains("in neither revision"), "{wrong:?}");
        }
    }
    repo.git(&["branch", "lib", "base"]);
    assert!(repo.run(&["diff", "root", "lib"]).stderr.contains("both a revision and a path"));
    let words = ["root", "lib", "--"];
    let report = repo.json(&[&["diff"], &words[..]].concat());
    assert_eq!(changed_files(&report), changed_for_git(&repo, ".", &words));
}

#[test]
fn a_narrowed_report_has_what_its_paths_break_anywhere() {
    let repo = change(
        &[
            ("a.ts", "export function one() {}\n"),
            ("b.ts", "export function two() {}\n"),
            ("c.ts", "export function three() {}\n"),
            ("barrel.ts", "export { three } from './c';\n"),
            ("use_a.ts", "import { one } from './a';\none();\n"),
            ("use_b.ts", "import { two } from './b';\ntwo();\n"),
            ("use_c.ts", "import { three } from './barrel';\nthree();\n"),
        ],
        &[("a.ts", "export {};\n"), ("b.ts", "export {};\n"), ("barrel.ts", "export {};\n")],
    );
    let broken = |path| {
        let report = repo.json(&["diff", "HEAD^!", "--", path]);
        let paths: BTreeSet<_> = column(&report["broken"], "/path").into_iter().collect();
        Vec::from_iter(paths).join(" ")
    };
    assert!(broken("a.ts").contains("use_a.ts") && !broken("a.ts").contains("use_b.ts"));
    assert_eq!(broken("barrel.ts"), "use_c.ts");
    assert_eq!(broken("c.ts"), "");
}

/// A module, its user with a test, and a test of nothing.
const PROJECTS: [[(&str, &str); 5]; 3] = [
    [
        ("tax.py", "def levy(x):\n    return x * 2\n"),
        ("cart.py", "import tax\n\ndef settle(x):\n    return tax.levy(x)\n"),
        ("test_cart.py", "from cart import settle\n\ndef test_settle():\n    assert settle(2)\n"),
        ("test_other.py", "def test_other():\n    pass\n"),
        ("pytest.ini", "[pytest]\n"),
    ],
    [
        ("tax.ts", "export function levy(x: number) {\n  return x * 2;\n}\n"),
        ("cart.ts", "import { levy } from './tax';\nexport const settle = () => levy(1);\n"),
        ("cart.test.ts", "import { settle } from './cart';\ntest('a', () => settle());\n"),
        ("other.test.ts", "test('b', () => {});\n"),
        ("package.json", r#"{"devDependencies": {"jest": "1"}}"#),
    ],
    [
        ("tax/tax.go", "package tax\n\nfunc Levy() int {\n\treturn 2\n}\n"),
        ("cart/cart.go", "package cart\nimport \"shop/tax\"\nfunc Settle() { tax.Levy() }\n"),
        (
            "cart/cart_test.go",
            "package cart\nimport \"testing\"\nfunc TestSettle(t *testing.T) { Settle() }\n",
        ),
        ("other/other_test.go", "package other\nimport \"testing\"\nfunc TestB(t *testing.T) {}\n"),
        ("go.mod", "module shop\n"),
    ],
];

/// The tests for `git diff --name-only LISTED | revgraph affected --stdin ASKED`.
fn piped(repo: &Repo, listed: &[&str], asked: &[&str]) -> String {
    let names = repo.git(&[&["diff", "--name-only"], listed].concat());
    assert_eq!(names.lines().count(), 1, "{names}");
    let mut command = repo.revgraph();
    command.args(["affected", "--stdin", "--quiet"]).args(asked);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(names.as_bytes()).unwrap();
    Run::from(child.wait_with_output().unwrap()).stdout.trim().to_owned()
}

#[test]
fn a_piped_rename_or_deletion_selects_the_tests_of_its_importers() {
    for files in PROJECTS {
        let [(module, text), _, (test, _), ..] = files;
        for is_renamed in [true, false] {
            let repo = Repo::new();
            repo.commit(&[]);
            let base = repo.commit(&files);
            repo.git(&["branch", "base"]);
            repo.delete(module);
            if is_renamed {
                repo.write(&module.replace("tax", "duty"), text);
                repo.git(&["add", "-N", "."]);
            }
            assert_eq!(piped(&repo, &[], &[]), test, "uncommitted");
            repo.git(&["add", "-A"]);
            assert_eq!(piped(&repo, &["--staged"], &[]), test, "staged");
            assert_eq!(piped(&repo, &["--staged"], &["--staged"]), test, "staged, as a range");
            (0..3).for_each(|_| drop(repo.commit(&[])));
            for asked in [&[][..], &["--rev", "HEAD"], &[&base, "HEAD"]] {
                assert_eq!(piped(&repo, &[&base, "HEAD"], asked), test, "committed, {asked:?}");
            }
            // As in CI: both ends are there, and nothing between them.
            let origin = repo.beside("origin");
            std::fs::rename(repo.root(), &origin).unwrap();
            std::fs::create_dir(repo.root()).unwrap();
            let url = format!("file://{}", origin.display());
            repo.git(&["clone", "-q", "--depth=1", "--no-single-branch", &url, "."]);
            assert_eq!(piped(&repo, &["origin/base", "HEAD"], &[]), test, "shallow");
        }
    }
}

#[test]
fn a_path_does_not_bring_in_an_unrelated_deletion() {
    let repo = Repo::with(&PROJECTS[0]);
    repo.delete("tax.py");
    repo.write("new.py", "LIMIT = 10\n");
    for _ in 0..2 {
        assert_eq!(repo.text(&["affected", "--quiet", "new.py"]), "");
        repo.commit(&[]);
    }
}

#[test]
#[cfg(unix)]
fn a_hook_sees_its_own_index_and_lends_it_to_no_other_repository() {
    use std::os::unix::fs::PermissionsExt;

    let files = [("lib/tax.py", PROJECTS[0][0].1), ("lib/cart.py", PROJECTS[0][1].1)];
    let (repo, other) = (Repo::with(&files), Repo::with(&[("other.py", "X = 1\n")]));
    repo.git(&["worktree", "add", "-q", "../linked"]);
    let (hook, log) = (repo.root().join(".git/hooks/pre-commit"), repo.beside("log"));
    let script = format!(
        r#"#!/bin/sh
        ask() {{ '{}' "$@" diff --staged --json >> '{}'; }}
        root=$PWD
        ask; ask -C .; ask -C lib; (cd lib; ask; ask -C ..); (cd /; ask -C "$root")
        ask -C '{other}'; (cd '{other}'; ask -C .)
        exit 1"#,
        env!("CARGO_BIN_EXE_revgraph"),
        log.display(),
        other = other.root().display(),
    );
    std::fs::write(&hook, script).unwrap();
    std::fs::set_permissions(&hook, PermissionsExt::from_mode(0o755)).unwrap();
    for folder in [".", "../linked"] {
        repo.write(&format!("{folder}/lib/tax.py"), "def levy(x):\n    return 3\n");
        // The first two commit from an index of their own.
        for steps in ["git commit -am x", "git commit -m x lib", "git add -A; git commit -m x"] {
            std::fs::write(&log, "").unwrap();
            let steps = format!("cd {folder}; {steps}");
            repo.command("sh").args(["-c", &steps]).output().unwrap();
            let reports = std::fs::read_to_string(&log).unwrap();
            let paths = reports.lines().map(|line| {
                let report: Value = serde_json::from_str(line).unwrap();
                column(&report["changes"], "/symbol/path").join(" ")
            });
            let expected = [&["lib/tax.py"; 6][..], &[""; 2]].concat();
            assert_eq!(paths.collect::<Vec<_>>(), expected, "{steps}");
        }
    }
}
