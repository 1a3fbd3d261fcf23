//! The sections and gates of `diff`.

use serde_json::{Value, json};

use crate::support::{LAST_COMMIT, Repo, change, column};

const LIBRARY: (&str, &str) = ("lib.py", "def fee(grams):\n    return grams // 20 + 1\n");
const USER: (&str, &str) = ("app.py", "import lib\n\ndef send():\n    return lib.fee(15)\n");

fn report(repo: &Repo) -> Value {
    repo.json(&["diff", LAST_COMMIT])
}

fn gate(repo: &Repo, gates: &str) -> i32 {
    repo.run(&["diff", LAST_COMMIT, "--fail-on", gates]).status
}

#[test]
fn a_broken_reference_says_what_became_of_the_name_and_trips_only_its_gate() {
    let repo = change(&[LIBRARY, USER], &[("lib.py", &LIBRARY.1.replace("fee", "postage"))]);
    let report = report(&repo);
    let row = &report["broken"][0];
    assert_eq!(
        json!([row["path"], row["line"], row["column"], row["name"], row["reason"]]),
        json!(["app.py", 4, 16, "fee", "renamed to postage"])
    );
    assert_eq!(report["changes"][0]["before"]["name"], "fee");
    assert_eq!(report["risk"]["level"], "high");
    assert_eq!(report["risk"]["reasons"][0], "1 reference is broken");
    assert_eq!(repo.run(&["diff", LAST_COMMIT]).status, 0);
    assert_eq!(
        [gate(&repo, "broken"), gate(&repo, "cycle"), gate(&repo, "cycle,broken")],
        [1, 0, 1]
    );
}

#[test]
fn it_names_the_affected_tests_and_the_changes_that_none_reaches() {
    let test = ("test_lib.py", "import lib\n\ndef test_fee():\n    lib.fee(1)\n");
    let other = ("test_other.py", "def test_other():\n    pass\n");
    let repo = change(&[LIBRARY, USER, test, other], &[("lib.py", &LIBRARY.1.replace("20", "30"))]);
    assert!(
        repo.text(&["diff", LAST_COMMIT]).contains("Affected tests: 1 of 2 files\n  test_lib.py:")
    );
    assert_eq!(gate(&repo, "untested"), 0);
    repo.commit(&[("app.py", &USER.1.replace("15", "16"))]);
    assert_eq!(column(&report(&repo)["untested"], "/name"), ["send"]);
    assert_eq!(gate(&repo, "untested"), 1);

    repo.git(&["config", "revgraph.walkMemory", "3"]);
    let large = report(&repo);
    assert_eq!((&large["complete"], &large["affected"]["all"]), (&false.into(), &true.into()));
    assert_eq!(column(&large["changes"], "/symbol/name"), ["send"]);
    assert_eq!((gate(&repo, "untested"), gate(&repo, "broken")), (2, 0));
}

#[test]
fn the_staged_gate_judges_the_index_and_not_the_working_tree() {
    let repo = Repo::with(&[LIBRARY, USER]);
    let staged = || repo.run(&["diff", "--staged", "--fail-on", "broken"]).status;
    repo.write("lib.py", "");
    assert_eq!(staged(), 0);
    repo.git(&["add", "lib.py"]);
    repo.write("lib.py", LIBRARY.1);
    assert_eq!(staged(), 1);
}

#[test]
fn a_gate_refuses_to_judge_a_file_that_it_could_not_read() {
    let repo = change(
        &[LIBRARY, USER, (".revgraph.toml", "max_file_size = 200\n")],
        &[("lib.py", &"x = 1\n".repeat(100))],
    );
    let report = report(&repo);
    assert_eq!(column(&report["unanalysed"], "/path"), ["lib.py"]);
    assert_eq!((&report["broken"], &report["complete"]), (&json!([]), &json!(false)));
    let run = repo.run(&["diff", LAST_COMMIT, "--fail-on", "broken"]);
    assert_eq!(run.status, 2);
    assert!(run.stdout.contains("Not analysed") && run.stderr.contains("lib.py"), "{}", run.stderr);
}

#[test]
fn each_impacted_row_has_its_chain() {
    let top = ("top.py", "import app\n\ndef main():\n    app.send()\n");
    let repo = change(&[LIBRARY, USER, top], &[("lib.py", &LIBRARY.1.replace("20", "30"))]);
    let text = repo.text(&["diff", LAST_COMMIT]);
    assert!(
        text.contains("Impacted, 2 steps away: 1\n  top.py:4  main  calls send → fee\n"),
        "{text}"
    );
}

#[test]
fn the_public_api_is_what_other_code_can_name() {
    let before = "export function a(x: number) {}\nexport function b() { return 1; }\nfunction c() {}\n\
                  export class K { private p() {} q() {} }\nexport function hidden() {}\n";
    let after = "export function a(x: string) {}\nexport function b() { return 2; }\nfunction c(y: 1) {}\n\
                 export class K { private p(z: 1) {} }\nfunction hidden() {}\nexport class N { m() {} }\n";
    let repo = change(
        &[("lib.ts", before), ("index.ts", "export { a, b } from './lib';\n")],
        &[
            ("lib.ts", after),
            ("index.ts", "export { a } from './lib';\n"),
            ("lib.test.ts", "export function t() {}\n"),
        ],
    );
    let report = report(&repo);
    let mut rows: Vec<_> = column(&report["api"], "/name")
        .into_iter()
        .zip(column(&report["api"], "/kinds/0"))
        .collect();
    rows.sort_unstable();
    assert_eq!(
        rows,
        [
            ("K.q", "removed"),
            ("N", "added"),
            ("a", "signature"),
            ("b", "removed"),
            ("hidden", "removed")
        ]
    );
}

#[test]
fn an_import_is_public_api_only_if_it_is_meant_as_an_export() {
    let before = [
        ("shop/cart.py", "class A: ...\nclass B: ...\nclass C: ...\nclass D: ...\nclass E: ...\n"),
        (
            "shop/__init__.py",
            "import os\nfrom typing import Any\nfrom .cart import A\nfrom shop.cart import B\n",
        ),
        ("shop/plain.py", "import sys\nimport json as j\nfrom .cart import E\n"),
        ("shop/marked.py", "import re as re\nfrom .cart import C as C\n"),
        ("shop/listed.py", "from .cart import D, E\n__all__ = ['D']\n"),
        ("main.go", "package main\nimport OS \"os\"\n"),
    ];
    let after = [
        ("shop/__init__.py", "import abc\n"),
        ("shop/plain.py", "from os import path\n"),
        ("shop/marked.py", "\n"),
        ("shop/listed.py", "__all__ = []\n"),
        ("main.go", "package main\n"),
    ];
    let report = report(&change(&before, &after));
    let mut names = column(&report["api"], "/name");
    names.sort_unstable();
    assert_eq!(names, ["A", "B", "C", "D", "re"]);
}

#[test]
fn only_the_first_import_between_two_packages_is_a_new_dependency() {
    let user =
        |name: &str| format!("package web\nimport \"shop/db\"\nfunc {name}() {{ db.Open() }}\n");
    let repo = change(
        &[
            ("go.mod", "module shop\n"),
            ("db/db.go", "package db\nfunc Open() {}\n"),
            ("web/web.go", "package web\n"),
        ],
        &[("web/a.go", &user("A"))],
    );
    assert_eq!(
        report(&repo)["dependencies"],
        json!([{ "from": "web", "to": "db", "path": "web/a.go", "line": 2 }])
    );
    repo.commit(&[("web/b.go", &user("B"))]);
    assert_eq!(report(&repo)["dependencies"], json!([]));
}

#[test]
fn a_cycle_is_reported_once_when_it_closes() {
    let repo = change(
        &[("a.py", "import b\n"), ("b.py", "import c\n"), ("c.py", "")],
        &[("c.py", "def late():\n    import a\n")],
    );
    assert_eq!(gate(&repo, "cycle"), 0, "an import inside a function runs after loading");
    repo.commit(&[("c.py", "import a\n")]);
    assert_eq!(
        report(&repo)["cycles"],
        json!([{ "files": ["c.py", "a.py", "b.py"], "path": "c.py", "line": 1 }])
    );
    assert_eq!(gate(&repo, "cycle"), 1);
    repo.commit(&[("a.py", "import b\nimport c\n")]);
    assert_eq!(gate(&repo, "cycle"), 0, "these files were in a cycle already");
}

#[test]
fn an_import_of_types_closes_no_cycle() {
    let repo = change(
        &[
            ("a.ts", "import { b } from './b';\nexport type A = 1;\nb();\n"),
            ("b.ts", "export function b() {}\n"),
        ],
        &[("b.ts", "import type { A } from './a';\nexport function b(a?: A) {}\n")],
    );
    assert_eq!(gate(&repo, "cycle"), 0);
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch() {
    let repo = change(&[LIBRARY], &[USER]);
    let (source, clone) = (format!("file://{}", repo.root().display()), repo.beside("shallow"));
    let clone = clone.to_str().unwrap();
    repo.git(&["clone", "-q", "--depth", "1", &source, clone]);
    for (range, advice) in [
        (LAST_COMMIT, "`git fetch --unshallow`"),
        ("origin/base...HEAD", "`git fetch --unshallow origin base:refs/remotes/origin/base`"),
    ] {
        let run = repo.run(&["-C", clone, "diff", range, "--format", "markdown"]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains(advice), "{}", run.stderr);
    }
}

#[test]
fn a_syntax_error_removes_no_symbol_that_is_still_written() {
    let python = "def one():\n    return 1\n\ndef two():\n    return 2\n\nclass K:\n    def three(self):\n        pass\n\ndef gone():\n    pass\n";
    let script = "export function one() { return 1; }\nexport function two() { return 2; }\nexport class K {\n  three() {}\n}\nexport function gone() {}\n";
    for (path, text, faults) in [
        ("a.py", python, ["return (1", "return '''1", "return {1: ["]),
        ("a.ts", script, ["if (x) { return 1", "return `1", "return f(1, {"]),
    ] {
        let repo = Repo::with(&[(path, text)]);
        for fault in faults {
            let kept = &text[..text[..text.find("gone").unwrap()].rfind('\n').unwrap()];
            repo.write(path, kept.replace("return 1", fault));
            let report = repo.json(&["diff"]);
            let names = column(&report["changes"], "/symbol/name");
            assert!(names.contains(&"gone"), "{fault}: {names:?}");
            assert!(
                names.iter().all(|name| ["one", "gone", path].contains(name)),
                "{fault}: {names:?}"
            );
            assert_eq!(column(&report["warnings"], "/path"), [path]);
        }
    }
}

#[test]
fn a_moved_file_that_is_misread_breaks_nothing_that_is_still_written() {
    let header = "class Pool {};\nclass Lock {};\nclass Timer {};\nclass Signal {};\n";
    let user = "#include \"kit.h\"\nvoid wait(Signal* signal) {}\n";
    let repo = Repo::with(&[("v1/kit.h", header), ("v1/kit.cc", user)]);
    repo.git(&["mv", "v1", "v2"]);
    repo.commit(&[(
        "v2/kit.h",
        &header.replace("class Signal", "int f() { g(; \nreturn class Signal"),
    )]);
    assert_eq!(column(&report(&repo)["broken"], "/name"), [""; 0]);
    repo.commit(&[("v2/kit.h", &header.replace("class Signal {};", "int f() { g(;"))]);
    assert_eq!(column(&repo.json(&["diff", "HEAD~2..HEAD"])["broken"], "/name"), ["Signal"]);
}

#[test]
fn a_name_that_is_written_past_a_syntax_error_is_only_suspected() {
    let user = ("kit.cc", "#include \"kit.h\"\nvoid wait(Signal* signal) {}\n");
    let before = ("kit.h", "class Signal {};\nint f() { g(;\n");
    let repo = change(&[before, user], &[("kit.h", "int f() { g(;\nreturn struct Signal {};\n")]);
    let report = report(&repo);
    assert_eq!(column(&report["broken"], "/name"), [""; 0]);
    assert_eq!(column(&report["suspected"], "/path"), ["kit.cc"]);
}

#[test]
fn a_let_that_ends_its_line_still_declares() {
    let code = "let a, saved;\nexport function save() {\n  saved = a;\n}\n";
    for path in ["a.js", "a.ts", "a.tsx"] {
        for spelling in ["let a; let\n  saved", "let // two\r\n  a,\r\n  saved"] {
            let repo = change(&[(path, code)], &[(path, &code.replace("let a, saved", spelling))]);
            assert_eq!(column(&report(&repo)["broken"], "/name"), [""; 0], "{path}: {spelling}");
            assert!(repo.text(&["callers", "saved"]).contains("save"), "{path}: {spelling}");
        }
    }
}

#[test]
fn it_names_the_flows_that_lead_to_a_change() {
    let top = ("top.py", "import app\n\ndef main():\n    app.send()\n");
    let idle = ("idle.py", "def main():\n    pass\n");
    let repo = change(&[LIBRARY, USER, top, idle], &[("lib.py", &LIBRARY.1.replace("20", "30"))]);
    assert_eq!(column(&report(&repo)["flows"], "/symbol/id"), ["top.py#main"]);
    let text = repo.text(&["diff", LAST_COMMIT]);
    assert!(text.contains("Routes and flows touched: 1\n  main  top.py:3  main\n"), "{text}");
}

#[test]
fn a_use_of_code_that_is_left_out_is_not_broken() {
    let broken = |repo: &Repo| column(&report(repo)["broken"], "/path").join(" ");
    let repo = Repo::with(&[
        ("shop/__init__.py", ""),
        ("shop/errors.py", "class Late: ...\n"),
        ("shop/till.py", "import shop.errors\n"),
        ("shop/vendor/six/LICENSE", ""),
        ("shop/vendor/six/errors.py", "class Gone: ...\n"),
    ]);
    repo.delete("shop/errors.py");
    repo.commit(&[("shop/cart.py", "from shop.vendor.six.errors import Gone\n")]);
    assert_eq!(broken(&repo), "shop/till.py");

    let helpers = |names: &str| -> String {
        let functions = names.split_whitespace().map(|name| format!("func {name}() {{}}\n"));
        format!("package m\n{}", functions.collect::<String>())
    };
    let repo = change(
        &[
            (".revgraph.toml", "exclude = ['*.gen.go']\n"),
            ("go.mod", "module m\n"),
            ("helpers.go", &helpers("moved dropped")),
            ("a.go", "package m\nfunc A() { moved() }\n"),
            ("b.go", "package m\nfunc B() { dropped() }\n"),
        ],
        &[("helpers.go", &helpers("")), ("helpers.gen.go", &helpers("moved"))],
    );
    assert_eq!(broken(&repo), "b.go");
}
