//! A gate that passes has seen the code: it refuses a change that it could not read or link.

use crate::support::{LAST_COMMIT, Repo, change, column, fork};

const LIBRARY: (&str, &str) = ("lib.py", "def fee(grams):\n    return grams // 20 + 1\n");
const USER: (&str, &str) = ("app.py", "import lib\n\ndef send():\n    return lib.fee(15)\n");

/// The exit status, and the files that were not analysed.
fn gate(repo: &Repo) -> (i32, String) {
    let run = repo.run(&["diff", LAST_COMMIT, "--json", "--fail-on", "broken"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let paths = column(&report["unanalysed"], "/path");
    assert!(paths.is_empty() || (report["complete"] == false && run.stderr.contains(paths[0])));
    (run.status, paths.join(" "))
}

/// Texts that start as `code` and cannot be read.
fn unreadable(code: &str) -> [String; 3] {
    [
        format!("{code}{}", "\0".repeat(30)),
        format!("{code}x = {}{}\n", "[".repeat(3_000), "]".repeat(3_000)),
        "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n".to_owned(),
    ]
}

#[test]
fn a_file_that_is_unreadable_on_either_side_stops_the_gate() {
    for text in unreadable("") {
        let repo = change(&[LIBRARY, USER], &[("lib.py", &text)]);
        assert_eq!(gate(&repo), (2, "lib.py".into()));
        repo.commit(&[LIBRARY]);
        assert_eq!(gate(&repo), (2, "lib.py".into()));
        repo.commit(&[("new.py", &text)]);
        assert_eq!(gate(&repo), (2, "new.py".into()));
    }
}

#[test]
fn a_generated_file_that_is_too_costly_to_link_stops_the_gate() {
    let message = |n| {
        format!(
            "type M{n} struct {{\n\tName string\n\tId int64\n}}\n\
             func (x *M{n}) Reset() {{ *x = M{n}{{}} }}\n\
             func (x *M{n}) String() string {{ return x.Name }}\n\
             func (x *M{n}) GetName() string {{\n\tif x != nil {{\n\t\treturn x.Name\n\t}}\n\treturn \"\"\n}}\n"
        )
    };
    let messages: String = (0..3_000).map(message).collect();
    let text = format!("package pb\nfunc New() {{ helper() }}\n{messages}");
    let repo = change(
        &[
            ("go.mod", "module m\n"),
            ("pb/a.pb.go", &text),
            ("pb/h.go", "package pb\nfunc helper() {}\n"),
        ],
        &[("pb/h.go", "package pb\n"), ("pb/a.pb.go", &format!("{text}func More() {{}}\n"))],
    );
    assert_eq!(gate(&repo), (2, "pb/a.pb.go".into()));
}

#[test]
fn an_unchanged_unreadable_file_stops_the_gate_if_it_may_use_what_was_taken_away() {
    for text in unreadable(USER.1) {
        let repo =
            change(&[LIBRARY, ("app.py", &text)], &[("lib.py", &LIBRARY.1.replace("20", "9"))]);
        assert_eq!(gate(&repo), (0, String::new()));
        repo.commit(&[("lib.py", &LIBRARY.1.replace("fee", "postage"))]);
        assert_eq!(gate(&repo), (2, "app.py".into()));
    }
    let repo = change(&[LIBRARY, ("data.py", &unreadable("")[1])], &[("lib.py", "")]);
    assert_eq!(gate(&repo), (0, String::new()));
}

#[test]
fn a_bundle_or_a_video_is_a_warning_unless_it_replaces_source() {
    let bundle = "function a(){return b(1);}".repeat(100);
    let video = format!("G{}", "\0".repeat(187)).repeat(4);
    let repo = change(
        &[("lib.js", "export function a() {}\n")],
        &[("dist/all.js", &bundle), ("clip.ts", &video)],
    );
    assert_eq!(gate(&repo), (0, String::new()));
    let report = repo.json(&["diff", LAST_COMMIT]);
    assert_eq!(column(&report["warnings"], "/path"), ["clip.ts", "dist/all.js"]);
    repo.commit(&[("lib.js", &bundle)]);
    assert_eq!(gate(&repo), (2, "lib.js".into()));
}

#[test]
fn a_file_can_be_excluded_in_a_change_of_its_own() {
    let [_, text, _] = unreadable("");
    let repo = change(&[("data.py", &text)], &[(".revgraph.toml", "exclude = ['data.py']\n")]);
    assert_eq!(gate(&repo), (0, String::new()));
    repo.commit(&[("data.py", &format!("{text}y = 1\n"))]);
    assert_eq!(gate(&repo), (0, String::new()));
}

#[test]
fn merge_check_refuses_a_file_that_it_could_not_read() {
    for text in unreadable(USER.1) {
        let repo = fork(&[LIBRARY], &[("lib.py", "")], &[("app.py", &text)]);
        let run = repo.run(&["merge-check", "main", "topic"]);
        assert_eq!(run.status, 2);
        assert!(run.stdout.contains("Not analysed: 1\n  app.py"), "{}", run.stdout);
    }
}
