//! Files as editors, platforms and half-done merges save them.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::{Repo, column, shell};

/// An extension; a file's start and end; a function with `NAME` and `BODY`; and what one that is
/// still being typed may look like.
const LANGUAGES: [(&str, &str, &str, &str, &str); 6] = [
    ("py", "# caf\u{e9}\n", "", "def NAME():\n    BODY\n", "def torn(:\n    x = = 1\n"),
    (
        "ts",
        "// caf\u{e9}\nexport {};\n",
        "",
        "function NAME() {\n  BODY;\n}\n",
        "function torn() {\n  let = = ;\n}\n",
    ),
    (
        "js",
        "// caf\u{e9}\nexport {};\n",
        "",
        "function NAME() {\n  BODY;\n}\n",
        "function torn() {\n  x.;\n}\n",
    ),
    ("rs", "// caf\u{e9}\n", "", "fn NAME() {\n    BODY;\n}\n", "fn torn() {\n    let x = ;\n}\n"),
    (
        "go",
        "// caf\u{e9}\npackage p\n",
        "",
        "func NAME() {\n\tBODY\n}\n",
        "func torn() {\n\tx := := 1\n}\n",
    ),
    (
        "java",
        "// caf\u{e9}\nclass A {\n",
        "}\n",
        "void NAME() {\n  BODY;\n}\n",
        "void torn() {\n  int x = ;\n}\n",
    ),
];

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// The same text in each encoding and with each kind of line end.
fn savings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (marked, windows) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    vec![
        ("plain", text.into()),
        ("bom", marked.clone().into()),
        ("crlf", windows.clone().into()),
        ("mixed", text.replacen('\n', "\r\n", 2).into()),
        ("unended", text.trim_end().into()),
        ("latin1", text.chars().map(|letter| letter as u8).collect()),
        ("utf16le", utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes)),
        ("utf16be", utf16(&marked, u16::to_be_bytes)),
    ]
}

/// `caller:line` for each call in the files below a folder.
fn calls_in(export: &str, folder: &str) -> Vec<String> {
    let records = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let calls = records.filter(|record| {
        record["kind"] == "calls"
            && record["to"].is_string()
            && record["path"].as_str().unwrap().starts_with(&format!("{folder}/"))
    });
    let caller = |id: &str| id.rsplit(['#', '.']).next().unwrap().trim_end_matches("()").to_owned();
    calls
        .map(|call| format!("{}:{}", caller(call["from"].as_str().unwrap()), call["line"]))
        .collect()
}

fn callers_in(export: &str, folder: &str) -> String {
    let calls = calls_in(export, folder);
    calls.iter().map(|call| call.split(':').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_encoding_and_line_end_gives_the_same_graph() {
    let repo = Repo::new();
    for (extension, start, end, function, _) in LANGUAGES {
        let define = |name| function.replace("NAME", name).replace("BODY", "callee()");
        let text = [start, &define("callee"), &define("caller"), end].concat();
        for (form, bytes) in savings(&text) {
            repo.write(&format!("{extension}/{form}/a.{extension}"), bytes);
        }
        repo.write(&format!("{extension}/upper/A.{}", extension.to_uppercase()), text);
    }
    let uncommitted = repo.text(&["export"]);
    repo.commit(&[]);
    assert_eq!(repo.text(&["export", "--rev", "HEAD"]), uncommitted);
    for (extension, ..) in LANGUAGES {
        let plain = calls_in(&uncommitted, &format!("{extension}/plain"));
        assert_eq!(plain.len(), 2, "{extension}");
        for form in savings("").iter().map(|(form, _)| *form).chain(["upper"]) {
            let folder = format!("{extension}/{form}");
            assert_eq!(calls_in(&uncommitted, &folder), plain, "{folder}");
        }
    }
    assert_eq!(column(&repo.json(&["status"])["syntax_errors"], "/path"), [""; 0]);
    let shown = repo.json(&["show", "py/utf16be/a.py#caller"]);
    assert_eq!(shown["results"][0]["source"], "def caller():\n    callee()");
}

#[test]
fn a_form_that_is_not_read_is_listed_and_an_edit_to_it_is_seen() {
    let text = "# note\ndef levy():\n    return 2\n";
    let repo = Repo::new();
    repo.write("unmarked.py", utf16(text, u16::to_le_bytes));
    repo.write("zeros.py", [0; 512]);
    repo.commit(&[("returns.py", &text.replace('\n', "\r"))]);
    let status = repo.json(&["status"]);
    assert_eq!(column(&status["skipped"], "/path"), ["unmarked.py", "zeros.py"]);
    assert_eq!(column(&status["skipped"], "/reason"), ["not text"; 2]);
    assert_eq!(column(&status["syntax_errors"], "/path"), ["returns.py"]);
    repo.write("returns.py", text.replace('\n', "\r").replace('2', "3"));
    assert_eq!(column(&repo.json(&["diff"])["changes"], "/symbol/path"), ["returns.py"]);
}

#[test]
fn a_byte_that_is_not_utf8_garbles_nothing_else_and_an_edit_to_it_is_a_change() {
    let write = |repo: &Repo, comment: &[u8], letter: &[u8]| {
        let (start, end) = ("\ndef größe():\n    return 'caf", "'\n\ndef same():\n    return '");
        let parts = [b"# ", comment, start.as_bytes(), letter, end.as_bytes(), b"\xfc'\n"];
        repo.write("words.py", parts.concat());
    };
    let repo = Repo::new();
    write(&repo, b"\xe9", b"\xe9");
    repo.commit(&[
        ("test_size.py", "from words import größe\ndef test_size():\n    größe()\n"),
        ("test_same.py", "from words import same\ndef test_same():\n    same()\n"),
    ]);
    assert_eq!(column(&repo.json(&["callers", "größe"])["results"], "/path"), ["test_size.py"]);
    for letter in [&b"\xe8"[..], b"\xe9\xa0", "é".as_bytes(), "\u{fffd}".as_bytes()] {
        write(&repo, b"\xe8", letter);
        assert_eq!(column(&repo.json(&["diff"])["changes"], "/symbol/name"), ["größe"]);
        assert_eq!(repo.text(&["affected", "--quiet"]), "test_size.py\n");
    }
}

#[test]
fn valid_code_that_the_grammar_lacks_is_no_syntax_error() {
    let page = "export const A = () => <a href=\"?a&b\" id='&'>R&D & co (it's {t()})</a>;\n";
    let query = "const rows = sql<{ id: number }[]>`select ${t()}`;\n";
    let component = format!("<script lang=\"ts\">\n{query}</script>\n");
    let repo = Repo::with(&[
        ("a.tsx", &[page, query].concat()),
        ("b.jsx", page),
        ("c.js", page),
        ("d.ts", query),
        ("e.vue", &component),
        ("f.svelte", &component),
        ("torn.tsx", &[page, query, "let = = ;\n"].concat()),
    ]);
    let errors = &repo.json(&["status"])["syntax_errors"];
    assert_eq!((column(errors, "/path"), &errors[0]["line"]), (vec!["torn.tsx"], &3.into()));
    repo.write("b.jsx", page.replace("R&D", "R|D"));
    repo.write("d.ts", query.replace("[]", ""));
    assert_eq!(column(&repo.json(&["diff"])["changes"], "/symbol/name"), ["A", "rows"]);
}

#[test]
fn a_syntax_error_or_a_conflict_loses_only_the_broken_part() {
    let repo = Repo::new();
    let conflict = |ours: &str, base: &str, theirs: &str| {
        format!("<<<<<<< HEAD\n{ours}{base}=======\n{theirs}>>>>>>> 1a2b3c4 (it's \"done\n")
    };
    for (extension, start, end, function, torn) in LANGUAGES {
        let define = |name| function.replace("NAME", name).replace("BODY", "callee()");
        let heading = |name| define(name).split_inclusive('\n').next().unwrap().to_owned();
        let body = define("both").replace(&heading("both"), "");
        let call = body.split_inclusive('\n').next().unwrap();
        for (form, middle) in [
            ("torn", torn.to_owned()),
            ("call", define("open").replace("callee()", "other(1,")),
            ("quote", define("open").replace("callee()", "x = \"text")),
            ("block", define("open").replace("callee()", "if (x) {")),
            ("closer", define("open").replace("callee()", "}")),
            ("parameters", define("open").replacen("()", "(", 1).replace("callee()", "x = 1")),
            ("whole", conflict(&define("ours"), "", &define("theirs"))),
            (
                "base",
                conflict(
                    &define("ours"),
                    &format!("||||||| base\n{}", define("old")),
                    &define("theirs"),
                ),
            ),
            ("heading", conflict(&heading("ours"), "", &heading("theirs")) + &body),
            ("body", heading("both") + &conflict(call, "", call) + &body),
        ] {
            let text = [start, &define("callee"), &middle, &define("after"), end].concat();
            repo.write(&format!("{extension}/{form}/a.{extension}"), text);
        }
    }
    let export = repo.text(&["export"]);
    let mut faults = Vec::new();
    for (extension, ..) in LANGUAGES {
        for (form, expected) in [
            ("torn", "callee after"),
            ("call", "callee after"),
            ("quote", "callee after"),
            ("block", "callee after"),
            ("closer", "callee after"),
            ("parameters", "callee after"),
            ("whole", "callee ours theirs after"),
            ("base", "callee ours theirs after"),
            ("heading", "callee ours after"),
            ("body", "callee both both both after"),
        ] {
            let found = callers_in(&export, &format!("{extension}/{form}"));
            // Where a function may be empty, both headings stand.
            let found = if form == "heading" { found.replace("theirs", "ours") } else { found };
            faults.extend((found != expected).then(|| format!("{extension}/{form}: {found}")));
        }
    }
    assert_eq!(faults, [""; 0]);
    assert_eq!(repo.json(&["status"])["syntax_errors"].as_array().unwrap().len(), 60);
}

#[test]
fn any_path_is_indexed_and_can_be_asked_about() {
    let repo = Repo::new();
    let mut names = vec![
        "with space/a b.py",
        "line\nbreak.py",
        "-dash.py",
        "q\"uo'te.py",
        "h#sh@1.py",
        "\u{65e5}\u{672c}.py",
        "back\\slash.py",
        "co:lon.py",
    ];
    let text = "def callee(): ...\ndef caller(): callee()\n";
    names.iter().for_each(|name| repo.write(name, text));
    if cfg!(target_os = "linux") {
        shell(&repo, r#"cp ./-dash.py "$(printf 'caf\351.py')""#);
        names.push(r"caf\xE9.py");
    }
    names.sort_unstable();
    for _ in 0..2 {
        assert_eq!(column(&repo.json(&["files"])["files"], "/path"), names);
        for name in &names {
            let symbol = format!("{name}#callee");
            assert_eq!(
                column(&repo.json(&["callers", "--", &symbol])["results"], "/path"),
                [*name]
            );
            assert_eq!(
                repo.json(&["show", "--", &symbol])["results"][0]["source"],
                "def callee(): ..."
            );
        }
        repo.commit(&[]);
    }
    assert_eq!(repo.text(&["files"]).lines().count(), 1 + names.len());
}

#[test]
fn project_files_are_read_however_they_were_saved() {
    let config = "// caf\u{e9}\n{\n  /* aliases */\n  \"compilerOptions\": { \"paths\": { \"@/*\": [\"./lib/*\",], }, },\n}\n";
    let files = [
        ("ts/tsconfig.json", config),
        ("ts/lib/a.ts", "export function callee() {}\n"),
        ("ts/b.ts", "import { callee } from '@/a';\nfunction caller() { callee(); }\n"),
        (
            "py/pyproject.toml",
            "# caf\u{e9}\n[tool.pytest.ini_options]\npythonpath = [\n  'code', # here\n]\n",
        ),
        ("py/code/a.py", "def callee(): ...\n"),
        ("py/b.py", "from a import callee\ndef caller(): callee()\n"),
        (
            "rs/Cargo.toml",
            "# caf\u{e9}\n[package]\nname = 'own'\nedition = '2021'\n[lib]\npath = 'a.rs'\n",
        ),
        ("rs/a.rs", "pub fn callee() {}\n"),
        ("rs/tests/b.rs", "fn caller() { own::callee(); }\n"),
        ("go/go.mod", "// caf\u{e9}\nmodule example.com/own // ours\n\ngo 1.22\n"),
        ("go/a/a.go", "package a\nfunc Callee() {}\n"),
        ("go/b.go", "package b\nimport \"example.com/own/a\"\nfunc caller() { a.Callee() }\n"),
    ];
    let repo = Repo::with(&files);
    for form in 0..savings("").len() {
        for (path, text) in files.iter().step_by(3) {
            repo.write(path, &savings(text)[form].1);
        }
        let export = repo.text(&["export"]);
        for folder in ["ts", "py", "rs", "go"] {
            assert_eq!(callers_in(&export, folder), "caller", "{folder} {}", savings("")[form].0);
        }
    }
}

#[test]
fn a_symlink_is_never_followed() {
    let repo = Repo::with(&[("a.py", "def inside(): ...\n"), ("was/b.py", "def tracked(): ...\n")]);
    shell(&repo, "mkdir ../out; echo 'def secret(): ...' > ../out/b.py; rm -r was; mkfifo pipe.py");
    std::fs::write(repo.beside("out/settings"), "broken").unwrap();
    for (target, link) in [
        ("../out/b.py", "file.py"),
        ("../out", "folder"),
        ("../out", "was"),
        (".", "loop"),
        ("self.py", "self.py"),
        ("../out/settings", ".revgraph.toml"),
        ("../out/settings", "package.json"),
    ] {
        symlink(target, repo.root().join(link)).unwrap();
    }
    for _ in 0..2 {
        assert_eq!(column(&repo.json(&["files"])["files"], "/path"), ["a.py"]);
        // Nothing was unreadable; there are only no tests.
        let answer = repo.json(&["affected"]);
        assert!(
            column(&answer["notes"], "").iter().all(|note| note.starts_with("no tests")),
            "{answer}"
        );
        repo.commit(&[]);
    }
}

#[test]
fn broken_settings_are_an_error_with_their_line() {
    let repo = Repo::with(&[("a.py", "def f(): ...\n")]);
    for (text, line) in [
        ("# note\n\nexclude = [\"a\"\nx", 4),
        ("exclude = []\nexculde = []\n", 2),
        ("\r\nmax_file_size = \"big\"\r\n", 2),
        ("# a[ is wrong\nexclude = [\n  'fine',\n  'a[',\n]\n", 4),
        ("# klingon\n[extensions]\nkl = 'klingon'\n", 3),
        ("[tests]\n[[tests.rule]]\nchanged = ['a']\nselect = ['{']\n", 4),
    ] {
        repo.write(".revgraph.toml", text);
        let run = repo.run(&["status"]);
        let has_line = run.stderr.contains(&format!(".revgraph.toml:{line}: "));
        assert!(run.status == 2 && has_line, "{text}: {}", run.stderr);
    }
    for (_, bytes) in savings("# caf\u{e9}\nexclude = ['a.py',]\n") {
        repo.write(".revgraph.toml", bytes);
        assert_eq!(repo.json(&["status"])["files"], 0);
    }
}

#[test]
fn status_counts_apart_what_is_no_source_code() {
    let repo = Repo::with(&[("video.ts", "G@\0\x10\0\0\0"), ("tsconfig.json", "{")]);
    let text = repo.text(&["status"]);
    for part in ["Could not be analysed: 1 file", "not source code: 1 file", "1 file could not be"]
    {
        assert!(text.contains(part), "{text}");
    }
}
