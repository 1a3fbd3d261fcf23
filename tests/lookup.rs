//! The commands that look things up and follow edges, through the binary.

use std::process::Stdio;

use crate::support::{Repo, Run, column};

const SHAPES: &str = "\
/** Anything with an area. */
export interface Shape { area(): number }
export class Square implements Shape {
  constructor(private side: number) {}
  area(): number { return scale(this.side); }
}
export class Tile extends Square {}
export function scale(length: number): number { return length * length; }
";
const FLOOR: &str = "\
import { type Shape, Tile } from './shapes';
export function cover(shape: Shape) { return shape.area(); }
export function layFloor() { return cover(new Tile(2)); }
export function measure(thing) { return thing.area(); }
";

fn floor() -> Repo {
    Repo::with(&[("src/shapes.ts", SHAPES), ("src/floor.ts", FLOOR)])
}

fn names(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    column(&repo.json(arguments)["results"], "/symbol/qualified_name")
        .into_iter()
        .map(String::from)
        .collect()
}

fn failure(run: Run) -> String {
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    run.stderr
}

#[test]
fn text_leads_with_a_summary_and_gives_a_place_on_every_row() {
    let repo = floor();
    let commands: [&[&str]; 8] = [
        &["index"],
        &["callers", "Square.area"],
        &["callees", "layFloor"],
        &["impact", "scale"],
        &["path", "layFloor", "scale"],
        &["search", "floor"],
        &["show", "Shape"],
        &["files", "src"],
    ];
    let transcript: Vec<_> = commands
        .iter()
        .map(|command| format!("$ revgraph {}\n{}", command.join(" "), repo.text(command)))
        .collect();
    insta::assert_snapshot!(transcript.join("\n"));
}

#[test]
fn every_json_answer_names_its_revision() {
    let repo = floor();
    let head = repo.git(&["rev-parse", "HEAD"]);
    let commands: [&[&str]; 8] = [
        &["status"],
        &["files"],
        &["search", "a"],
        &["show", "cover"],
        &["callers", "cover"],
        &["callees", "cover"],
        &["impact", "cover"],
        &["path", "cover", "scale"],
    ];
    for command in commands {
        let answer = repo.json(&[command, &["--rev", "main"]].concat());
        assert_eq!(
            serde_json::json!([
                answer["schema"],
                answer["revision"],
                answer["complete"],
                answer["omitted"]
            ]),
            serde_json::json!([1, head, true, 0])
        );
    }
    assert_eq!(repo.json(&["status"])["revision"], format!("{head}+worktree"));
}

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
fn every_spelling_of_a_symbol_finds_it() {
    let repo = floor();
    let id = repo.json(&["show", "Square.area"])["results"][0]["symbol"]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    for spelling in [
        "Square::area",
        "src/shapes.ts#Square.area",
        "src/shapes.ts#area@5",
        "src/shapes.ts:5",
        "shapes.ts:5",
        &id,
    ] {
        assert_eq!(names(&repo, &["show", spelling]), ["Square.area"], "{spelling}");
    }
    assert_eq!(names(&repo, &["show", "area"]), ["Shape.area", "Square.area"]);
    assert_eq!(names(&repo, &["-C", "src", "show", "./floor.ts"]), ["floor.ts"]);
}

#[test]
fn very_many_matches_are_listed_and_counted() {
    let classes: String =
        (0..20).map(|number| format!("class C{number} {{ run() {{}} }}\n")).collect();
    let answer = Repo::with(&[("a.ts", &classes)]).json(&["callers", "run"]);
    assert_eq!(
        (answer["symbols"].as_array().unwrap().len(), &answer["omitted"], &answer["complete"]),
        (20, &20.into(), &false.into())
    );
}

#[test]
fn queries_follow_dispatch_and_keep_guesses_apart() {
    let repo = floor();
    assert_eq!(names(&repo, &["impact", "scale"]), ["Square.area", "cover", "layFloor"]);
    assert_eq!(names(&repo, &["callers", "Square.constructor"]), ["layFloor"]);
    assert_eq!(column(&repo.json(&["impact", "scale"])["guesses"], "/symbol/name"), ["measure"]);
    assert_eq!(
        column(&repo.json(&["path", "layFloor", "scale"])["steps"], "/symbol/qualified_name"),
        ["layFloor", "cover", "Shape.area", "Square.area", "scale"]
    );
    assert_eq!(repo.json(&["path", "scale", "cover"])["found"], false);
    let near = repo.json(&["impact", "scale", "--depth", "1"]);
    assert_eq!((&near["complete"], &near["omitted"]), (&false.into(), &2.into()));
}

#[test]
fn a_path_goes_through_tests_only_if_it_must() {
    let repo = Repo::with(&[
        (
            "db.py",
            "def save(): pass\ndef write(): save()\nclass Db:\n  def put(self): pass\nclass Real(Db):\n  def put(self): write()\n",
        ),
        (
            "tests/fake.py",
            "from db import Db, save\ndef note(): pass\nclass Fake(Db):\n  def put(self): note(); save()\n",
        ),
    ]);
    let way = |goal| {
        let answer = repo.json(&["path", "Db.put", goal]);
        column(&answer["steps"], "/symbol/qualified_name").join(" ")
    };
    assert_eq!(way("save"), "Db.put Real.put write save");
    assert_eq!(way("note"), "Db.put Fake.put note");
}

#[test]
fn an_implicit_interface_is_followed_both_ways() {
    let repo = Repo::with(&[
        ("go.mod", "module kit\n"),
        ("io/io.go", "package io\ntype Sink interface{ Put() }\nfunc Drain(s Sink) { s.Put() }\n"),
        (
            "disk/disk.go",
            "package disk\ntype File struct{}\nfunc (File) Put() { sync() }\nfunc sync() {}\n",
        ),
    ]);
    assert_eq!(names(&repo, &["impact", "sync"]), ["File.Put", "Drain"]);
    assert_eq!(names(&repo, &["callers", "Sink"]), ["File", "Drain"]);
    assert_eq!(repo.json(&["path", "Drain", "sync"])["steps"].as_array().unwrap().len(), 4);
}

#[test]
fn search_ranks_names_then_parts_and_words() {
    let source =
        "def parse_header(): ...\ndef reparse(): ...\ndef parse(): ...\nclass HeaderParser: ...\n";
    let repo = Repo::with(&[("wire.py", source)]);
    assert_eq!(
        names(&repo, &["search", "parse"]),
        ["parse", "parse_header", "HeaderParser", "reparse"]
    );
    assert_eq!(
        names(&repo, &["search", "header", "parse", "--kind", "function"]),
        ["parse_header"]
    );
    assert_eq!(repo.json(&["search", "parse", "--limit", "1"])["omitted"], 3);
}

#[test]
fn show_gives_the_signature_and_the_doc() {
    let repo = Repo::with(&[
        ("a.rs", "/// Adds one.\n#[inline]\npub fn next(\n    n: u8,\n) -> u8 {\n    n + 1\n}\n"),
        (
            "a.py",
            "@cache\ndef area(r: float) -> float:\n    \"\"\"Of a circle.\"\"\"\n    return r\n",
        ),
        (
            "A.java",
            "class A {\n  /**\n   * Runs.\n   */\n  @Override\n  public void run(int n) {}\n}\n",
        ),
    ]);
    for (name, signature, doc) in [
        ("next", "pub fn next(n: u8) -> u8", "Adds one."),
        ("area", "def area(r: float) -> float", "Of a circle."),
        ("run", "public void run(int n)", "Runs."),
    ] {
        let shown = &repo.json(&["show", name])["results"][0];
        assert_eq!(
            (shown["signature"].as_str().unwrap(), shown["doc"].as_str().unwrap()),
            (signature, doc)
        );
    }
}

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

#[test]
fn errors_name_the_cause_and_the_next_step() {
    let repo = floor();
    let unknown = failure(repo.run(&["callers", "layFlor"]));
    assert!(
        unknown.contains("no symbol `layFlor`")
            && unknown.contains("hint: the nearest names are layFloor"),
        "{unknown}"
    );
    let revision = failure(repo.run(&["status", "--rev", "nope"]));
    assert!(revision.contains("nope") && revision.contains("hint:"), "{revision}");
    let outside = repo.beside("plain");
    std::fs::create_dir(&outside).unwrap();
    let no_repository = failure(repo.run(&["-C", outside.to_str().unwrap(), "status"]));
    assert!(
        no_repository.contains("git repository") && no_repository.contains("hint:"),
        "{no_repository}"
    );
    repo.write(".revgraph.toml", "exclude = []\nexlude = ['x']\n");
    let settings = failure(repo.run(&["status"]));
    assert!(settings.contains(".revgraph.toml:2") && settings.contains("exlude"), "{settings}");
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
fn a_closed_pipe_ends_the_command_quietly() {
    let repo = Repo::with(&[(
        "a.py",
        &(0..3000).map(|number| format!("def f{number}(): ...\n")).collect::<String>(),
    )]);
    let mut child = repo
        .revgraph()
        .arg("export")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}

#[test]
fn many_processes_share_one_store() {
    let repo = floor();
    let commits: Vec<_> = (0..4)
        .map(|number| {
            repo.commit(&[(
                "src/more.ts",
                &format!(
                    "import {{ cover }} from './floor';\nfunction f{number}() {{ cover(); }}\n"
                ),
            )])
        })
        .collect();
    let start = |number: usize| {
        repo.revgraph()
            .args(["callers", "cover", "--rev", &commits[number % 4]])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for (number, child) in (0..12).map(start).collect::<Vec<_>>().into_iter().enumerate() {
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(
            run.status == 0 && run.stdout.contains(&format!(" f{}", number % 4)),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn a_damaged_store_costs_time_and_never_a_wrong_answer() {
    let repo = floor();
    let expected = repo.text(&["export"]);
    for seed in 0..8 {
        repo.text(&["index"]);
        let file = std::fs::read_dir(repo.root().join(".git/revgraph"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .max_by_key(|path| path.metadata().unwrap().len())
            .unwrap();
        let (mut bytes, mut random) =
            (std::fs::read(&file).unwrap(), fastrand::Rng::with_seed(seed));
        let used: Vec<_> = (0..bytes.len()).filter(|&offset| bytes[offset] != 0).collect();
        (0..1 << seed).for_each(|_| bytes[*random.choice(&used).unwrap()] ^= 0x10);
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(repo.text(&["export"]), expected, "seed {seed}");
    }
}
