//! `flows`: the entry points, and what runs from each.

use serde_json::json;

use crate::support::samples::orders::shop;
use crate::support::{Repo, fields};

fn entries(repo: &Repo) -> Vec<String> {
    let [kinds, names] =
        ["/kind", "/symbol/qualified_name"].map(|field| fields(repo, &["flows"], "/flows", field));
    let mut rows: Vec<_> =
        kinds.iter().zip(names).map(|(kind, name)| format!("{kind} {name}")).collect();
    rows.sort();
    rows
}

#[test]
fn a_flow_follows_the_work_and_folds_helpers_away() {
    let answer = shop().json(&["flows", "main"]);
    let steps = answer["flows"][0]["steps"].as_array().unwrap().iter();
    let steps: Vec<_> =
        steps.map(|step| json!([step["depth"], step["symbol"]["name"], step["folded"]])).collect();
    assert_eq!(
        json!(steps),
        json!([
            [1, "serve", []],
            [2, "place_order", ["clamp", "Storage"]],
            [3, "write_row", ["Storage._open_cursor", "clamp"]]
        ])
    );
}

#[test]
fn a_limit_counts_what_it_leaves_out() {
    let answer = shop().json(&["flows", "main", "--limit", "1"]);
    assert_eq!(answer["flows"][0]["steps"][0]["folded"], json!(["place_order"]));
    assert_eq!(json!([answer["omitted"], answer["complete"]]), json!([1, false]));
}

#[test]
fn each_kind_of_entry_point_is_listed_and_nothing_else() {
    let tool = "import click\nfrom lib import work\n\n@click.command()\ndef sync():\n    work()\n";
    let library = "def work():\n    _step()\n\ndef _step(): ...\n\ndef _unused():\n    _step()\n\ndef export():\n    work()\n";
    let page = "function save() {}\nfunction onClick() { save(); }\nfunction mount() { addEventListener('click', onClick); }\nmount();\n";
    let repo = Repo::with(&[
        ("tool.py", tool),
        ("lib.py", library),
        ("page.js", page),
        ("test_lib.py", "from lib import export\n\ndef test_it():\n    export()\n"),
    ]);
    assert_eq!(entries(&repo), ["api export", "command sync", "handler onClick", "main page.js"]);
    assert_eq!(fields(&repo, &["flows", "--kind", "command"], "/flows", "/symbol/name"), ["sync"]);
}

#[test]
fn a_flow_steps_through_an_interface_and_survives_recursion() {
    let source = "package main\n\ntype Sink interface {\n\tPut()\n}\n\ntype Disk struct{}\n\nfunc (d Disk) Put() { drain(d) }\n\nfunc drain(s Sink) { s.Put() }\n\nfunc main() { drain(Disk{}) }\n";
    let repo = Repo::with(&[("go.mod", "module m\n"), ("main.go", source)]);
    let steps = fields(&repo, &["flows", "main"], "/flows/0/steps", "/symbol/qualified_name");
    assert_eq!(steps, ["drain", "Sink.Put", "Disk.Put"]);
    assert_eq!(entries(&repo), ["main main"]);
}

#[test]
fn a_route_leads_to_its_handler_and_is_touched_by_it() {
    let source = "from flask import Flask\n\napp = Flask(__name__)\n\ndef load(): ...\n\n@app.get('/pots')\ndef pots():\n    return load()\n";
    let repo = Repo::with(&[("app.py", source)]);
    assert_eq!(entries(&repo), ["route GET /pots"]);
    assert_eq!(fields(&repo, &["flows", "GET /pots"], "/flows/0/steps", "/symbol/name"), ["pots"]);
    assert_eq!(fields(&repo, &["impact", "load"], "/flows", "/symbol/name"), ["GET /pots"]);
    let shown = fields(&repo, &["explore", "what does GET /pots do?"], "/symbols", "/name");
    assert_eq!(shown[..2], ["GET /pots", "pots"]);
}

#[test]
fn impact_names_the_flows_at_any_depth() {
    let repo = shop();
    let impact = ["impact", "Storage.write_row", "--depth", "1"];
    assert_eq!(fields(&repo, &impact, "/flows", "/symbol/name"), ["main"]);
    assert!(repo.text(&impact).contains("Touches 1 flow\n  shop/server.py:12  main  main\n"));
    assert_eq!(repo.json(&["impact", "blend"])["flows"], json!([]));
}
