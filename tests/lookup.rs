//! The commands that look things up and follow edges, through the binary.

use crate::support::samples::shapes::floor;
use crate::support::{Repo, column, names};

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
fn callees_and_path_lead_where_callers_and_impact_come_from() {
    let routed =
        "from flask import Flask\napp = Flask(__name__)\n@app.get('/pots')\ndef pots(): ...\n";
    let made = "function save() {}\nfunction make() {\n  return { flush() { save(); } };\n}\n";
    let repo = Repo::with(&[("app.py", routed), ("make.js", made)]);
    assert_eq!(names(&repo, &["callers", "pots"]), ["GET /pots"]);
    assert_eq!(names(&repo, &["callees", "GET /pots"]), ["pots"]);
    assert_eq!(names(&repo, &["impact", "save"]), ["make.flush", "make"]);
    let way = repo.json(&["path", "make", "save"]);
    assert_eq!(column(&way["steps"], "/symbol/name"), ["make", "flush", "save"]);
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
fn a_title_that_starts_with_a_class_is_no_member_of_it() {
    let repo = Repo::with(&[
        ("cart.rb", "class Cart\n  def total; end\nend\n"),
        ("spec/cart_spec.rb", "it \"Cart.total is zero\" do\n  Cart.new\nend\n"),
    ]);
    let answer = |question| repo.json(&[question, "Cart"]).to_string();
    assert!(answer("impact").contains("spec/cart_spec.rb#Cart.total is zero"));
    assert!(!answer("callees").contains("spec/cart_spec.rb"));
}

#[test]
fn a_symbol_is_shown_with_all_of_its_declarations() {
    let python = "@overload\ndef pad(x: int) -> int: ...\n\n@overload\ndef pad(x: str) -> str: ...\ndef pad(x):\n    return x";
    let typescript = "/** Of a number. */\nexport function wide(x: number): number;\n/** Of a text. */\nexport function wide(x: string): string;\n/** Of either. */\nexport function wide(x: any) { return x; }";
    let repo = Repo::with(&[
        ("a.py", &format!("LIMIT = 1\nfrom typing import overload\n{python}\nLIMIT = 2\n")),
        ("b.ts", typescript),
    ]);
    for (name, source) in [("pad", python), ("wide", typescript)] {
        assert_eq!(repo.json(&["show", name])["results"][0]["source"], source);
    }
    let shown = repo.text(&["show", "LIMIT"]);
    assert!(shown.contains("1  LIMIT = 1\n  …\n  10  LIMIT = 2\n"), "{shown}");
    assert!(repo.text(&["explore", "pad"]).contains("def pad(x: str) -> str"));
    for (place, name) in [("a.py:4", "pad"), ("a.py#pad@4", "pad"), ("b.ts:2", "wide")] {
        assert_eq!(names(&repo, &["show", place]), [name], "{place}");
    }
}
