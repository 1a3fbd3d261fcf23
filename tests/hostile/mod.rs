//! What a repository can hold never stops an index, and never becomes anything but text.

#[cfg(target_os = "linux")]
mod limits;

use crate::support::{Repo, column};

#[test]
fn a_bad_file_is_listed_and_the_rest_is_indexed() {
    let repo = Repo::new();
    repo.write("deep.js", format!("x = {}1{};", "[\n".repeat(50_000), "]".repeat(50_000)));
    repo.write("video.ts", b"G@\x00\x10\x00\x00\xb0\x0d");
    repo.write("large.py", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    repo.write("tsconfig.json", "{ \"compilerOptions\": ");
    repo.write("torn.py", "def before(): after()\ndef torn(:\ndef after(): ...\n");
    repo.commit(&[]);
    let status = repo.json(&["status"]);
    assert_eq!(
        column(&status["skipped"], "/path"),
        ["deep.js", "large.py", "tsconfig.json", "video.ts"]
    );
    assert_eq!(
        (column(&status["syntax_errors"], "/path"), &status["complete"]),
        (vec!["torn.py"], &false.into())
    );
    assert_eq!(repo.json(&["show", "before"])["results"][0]["symbol"]["line"], 1);
}

#[test]
fn files_are_read_however_they_were_saved() {
    let text = "# caf\u{e9}\r\ndef callee(): ...\r\ndef caller(): callee()";
    let repo = Repo::new();
    repo.write("bom.py", format!("\u{feff}{text}"));
    repo.write(
        "wide.py",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    repo.write("latin.py", text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    repo.write("with space/SHOUT.PY", text);
    let rows = &repo.json(&["callers", "callee"])["results"];
    assert_eq!(column(rows, "/path"), ["bom.py", "latin.py", "wide.py", "with space/SHOUT.PY"]);
    assert!(rows.as_array().unwrap().iter().all(|row| row["line"] == 3));
}

#[test]
fn cycles_and_long_chains_end() {
    let locals: String =
        (1..5_000).map(|number| format!("const v{number} = v{}.next();\n", number - 1)).collect();
    let doubling: String =
        (1..60).map(|number| format!("type T{number} = [T{0}, T{0}];\n", number - 1)).collect();
    let repo = Repo::with(&[
        (
            "a.ts",
            "export * from './b'; export { x } from './b'; import { B } from './b'; export class A extends B { f() { this.g(); x(); } }",
        ),
        (
            "b.ts",
            "export * from './a'; export { x } from './a'; import { A } from './a'; export class B extends A {}\ntype L<T> = L<L<T>>; declare const l: L<A>; l.f();",
        ),
        ("tsconfig.json", r#"{ "extends": ["./tsconfig.json", "./tsconfig.json"] }"#),
        (
            "chain.ts",
            &format!(
                "import 'x'; class Link {{ next(): Link {{ return this; }} }}\nfunction walk(v0: Link) {{\n{locals}}}"
            ),
        ),
        (
            "wide.ts",
            &format!(
                "type T0<X> = X[];\n{doubling}declare function id<X>(x: X): X; declare const t: T59; id(t).map((u) => u.at(0).f());"
            ),
        ),
        ("nested.py", &format!("x = {}f(){}", "(".repeat(1_900), ")".repeat(1_900))),
        (
            "c.py",
            "from c import *\nclass A(B): ...\nclass B(A): ...\na = b\nb = a\nA().f(); a.f()\ndef r(): return r()\nr().f()",
        ),
        (
            "src/lib.rs",
            "#[path = \"lib.rs\"] mod me; pub use me::*; use a as b; use b as a; struct S; impl Deref for S { type Target = S; } trait T: T {} fn f(s: S, t: &dyn T) { s.g(); t.g(); a::h(); }",
        ),
        (
            "d.go",
            "package d\ntype A struct{ *A }\ntype I interface{ I }\ntype N N\nfunc f(a A, n N) { a.G(); n.G() }",
        ),
        ("E.java", "class E<T extends T> extends E<E<T>> { void f(T t) { g(); t.g(); } }"),
    ]);
    assert_eq!(repo.json(&["index"])["skipped"], serde_json::json!([]));
    assert_eq!(repo.json(&["callers", "Link.next"])["results"].as_array().unwrap().len(), 4_999);
}

#[test]
fn names_and_source_cannot_drive_the_terminal() {
    let repo = Repo::with(&[(
        "a.test.js",
        "function f() {} // \x1b]0;title\x07\nit('red \x1b[31m\u{202e}', () => f());\n",
    )]);
    for command in [&["callers", "f"], &["show", "f"], &["search", "red"]] {
        let run = crate::support::Run::from(
            repo.revgraph().args(command).env("CLICOLOR_FORCE", "1").output().unwrap(),
        );
        assert!(run.stdout.contains("\\u{1b}"), "{}", run.stdout);
        assert!(
            !run.stdout.contains("\x1b[31m") && !run.stdout.contains(['\x07', '\u{202e}']),
            "{:?}",
            run.stdout
        );
    }
}

/// Cutting and splicing valid code makes the trees that error recovery builds in an editor.
#[test]
fn mangled_code_never_crashes_extraction_or_linking() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let (repo, mut random) = (Repo::new(), fastrand::Rng::with_seed(7));
    let mut cases: Vec<_> = std::fs::read_dir(root.join("fixtures/cases/core"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    cases.sort();
    for (number, path) in cases.iter().enumerate() {
        let case: toml::Value = toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        for (name, text) in case["commit"][0]["files"].as_table().unwrap() {
            for round in 0..6 {
                let mut bytes = text.as_str().unwrap().as_bytes().to_vec();
                for _ in 0..round {
                    let start = random.usize(..=bytes.len());
                    let cut: Vec<_> =
                        bytes.drain(start..bytes.len().min(start + random.usize(..12))).collect();
                    let place = random.usize(..=bytes.len());
                    bytes.splice(place..place, cut);
                }
                repo.write(&format!("{number}-{round}/{name}"), bytes);
            }
        }
    }
    let status = repo.json(&["status"]);
    assert!(
        column(&status["skipped"], "/reason").iter().all(|reason| reason.contains("project file")),
        "{}",
        status["skipped"]
    );
    assert!(status["syntax_errors"].as_array().unwrap().len() > 100);
    assert!(repo.text(&["export"]).lines().count() > 1_000);
}
