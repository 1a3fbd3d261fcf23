//! CSV, GraphML and SCIP, each read back by someone else's reader.

use std::collections::BTreeSet;
use std::fs;

use protobuf::Message;
use revgraph::answers::CypherOptions;
use scip::types::{Index, SymbolRole};
use serde_json::{Value, json};

use crate::cypher::{ask, ladybug};
use crate::support::samples::web_shop::SHOP;
use crate::support::{Repo, Run, export, installed};

const AWKWARD: &[(&str, &str)] = &[
    (
        "web/<b>&amp;, 'x'.test.ts",
        "import { größe } from \"./größe\";\r\nit('says \"<i>\", `\\\\\" and ]]>', () => { /* é */ größe(); });\r\nit(`two\nlines`, () => größe());\n",
    ),
    ("web/größe.ts", "\u{feff}export function größe() {}\nexport default () => größe();\n"),
    (
        "go/a.go",
        "package a\n\ntype Runner interface{ Run() }\ntype Job struct{}\n\nfunc (Job) Run() {}\n",
    ),
    (
        "=1+1.test.ts",
        "import { größe } from './web/größe';\nit('@SUM(A1)', () => größe());\nit(`'quoted;'`, () => {});\nit(`a;=1,+2\n-3`, () => größe());\nit(' ＝4', () => {});\n",
    ),
    ("-a;\"+b\t@c\n'd.py", "def f():\n    f()\n"),
    ("A.java", "class A {\n  void f(int a) {}\n  void f(String a) { f(1); }\n}\n"),
];

fn awkward() -> Repo {
    Repo::with(&[SHOP, AWKWARD].concat())
}

/// The records of one type in the JSON lines, without the guesses, reduced to some fields.
fn records(repo: &Repo, kind: &str, fields: &[&str]) -> Vec<String> {
    let lines = export(&repo.project("store"), None);
    let all = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let all = all.filter(|it| it["type"] == kind && it["confidence"] != "guess");
    sorted(all.map(|it| fields.iter().map(|&field| it[field].clone()).collect()))
}

fn sorted(rows: impl IntoIterator<Item = Value>) -> Vec<String> {
    let mut rows: Vec<_> = rows.into_iter().map(|row| row.to_string()).collect();
    rows.sort();
    rows
}

const SYMBOL_FIELDS: &[&str] =
    &["id", "path", "name", "qualified_name", "kind", "line", "end_line"];
const EDGE_FIELDS: &[&str] =
    &["from", "to", "kind", "path", "line", "column", "name", "confidence"];
const SYMBOLS: &str =
    "MATCH (s:Symbol) RETURN s.id, s.path, s.name, s.qualified_name, s.kind, s.line, s.end_line";
const EDGES: &str = "MATCH (a)-[r]->(b) RETURN a.id, b.id, r.kind, r.path, r.line, r.`column`, r.name, r.confidence";

#[test]
fn cypher_sees_the_graph_of_the_json_lines() {
    let repo = awkward();
    let rows = |query| sorted(ask(&repo.project("store"), query).rows.into_iter().map(Value::from));
    assert_eq!(rows(SYMBOLS), records(&repo, "symbol", SYMBOL_FIELDS));
    assert_eq!(rows(EDGES), records(&repo, "edge", EDGE_FIELDS));
}

#[test]
fn ladybug_loads_the_csv_without_loss() {
    let Some(python) = installed("graph-readers/bin/python") else { return };
    let repo = awkward();
    repo.text(&["export", "--format", "csv", "--output", "../new/csv"]);
    let queries = [SYMBOLS, EDGES].map(String::from);
    let answers = ladybug::ladybug(&python, &repo.beside("new/csv"), &queries, 1);
    assert_eq!(sorted(answers[0].rows.clone()), records(&repo, "symbol", SYMBOL_FIELDS));
    assert_eq!(sorted(answers[1].rows.clone()), records(&repo, "edge", EDGE_FIELDS));
}

/// Whichever of the usual separators a spreadsheet splits the lines at.
#[test]
fn no_cell_starts_a_formula_and_the_script_for_neo4j_restores_each() {
    let repo = awkward();
    repo.text(&["export", "--format", "csv", "--output", "../csv"]);
    let cells = |name: &str, separator: u8| -> Vec<Vec<String>> {
        let mut reader = csv::ReaderBuilder::new();
        let reader =
            reader.delimiter(separator).flexible(true).from_path(repo.beside("csv").join(name));
        reader.unwrap().into_deserialize().map(Result::unwrap).collect()
    };
    for name in ["symbols.csv", "calls.csv", "imports.csv"] {
        for cell in b",;\t".iter().flat_map(|&separator| cells(name, separator)).flatten() {
            assert!(!cell.trim_start().starts_with(['=', '+', '-', '@', '＝']), "{name}: {cell:?}");
        }
    }

    // Its expressions are plain openCypher, so ours can evaluate them.
    let script = fs::read_to_string(repo.beside("csv/neo4j.cypher")).unwrap();
    let properties =
        script.split_once("CREATE (:Symbol ").unwrap().1.split_once(") } IN").unwrap().0;
    let names = fs::read_to_string(repo.beside("csv/symbols.csv")).unwrap();
    let names = names.lines().next().unwrap().split(',').map(String::from);
    let rows =
        cells("symbols.csv", b',').into_iter().map(|row| names.clone().zip(row).collect::<Value>());
    let mut options = CypherOptions::default();
    options.parameters.insert("rows".into(), rows.collect());
    let query =
        SYMBOLS.replace("MATCH (s:Symbol)", &format!("UNWIND $rows AS row WITH {properties} AS s"));
    let loaded = repo.project("store").cypher(&query, &options, None).unwrap().body.rows;
    assert_eq!(
        sorted(loaded.into_iter().map(Value::from)),
        records(&repo, "symbol", SYMBOL_FIELDS)
    );
}

#[test]
fn ladybug_gives_the_same_answers_on_real_code() {
    let Some(python) = installed("graph-readers/bin/python") else { return };
    let (repo, source) = (Repo::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")));
    let mut pending = Vec::from(
        ["src/lib.rs", "src/base", "src/store", "src/git", "src/syntax", "src/facts"]
            .map(|it| source.join(it)),
    );
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => repo.write(
                path.strip_prefix(source).unwrap().to_str().unwrap(),
                fs::read(&path).unwrap(),
            ),
        }
    }
    repo.commit(&[SHOP, &[("Cargo.toml", "[package]\nname = \"sample\"\n")]].concat());
    let project = repo.project("store");
    project.export_csv(Some("HEAD"), repo.beside("csv")).unwrap();
    let report = ladybug::compare(&project, "HEAD", &python, &repo.beside("csv"));
    assert_eq!(report.disagreements, Vec::<String>::new());
    assert!(
        report.with_rows >= 60,
        "only {} of {} queries had rows",
        report.with_rows,
        report.queries
    );
}

#[test]
fn networkx_reads_the_graphml_without_loss() {
    let Some(python) = installed("graph-readers/bin/python") else { return };
    let repo = awkward();
    repo.text(&["export", "--format", "graphml", "-o", "../graph.xml"]);
    let script = "import json, networkx\n\
        g = networkx.read_graphml('../graph.xml', force_multigraph=True)\n\
        edges = [{'from': g.nodes[a]['id'], 'to': g.nodes[b]['id'], **d} for a, b, d in g.edges(data=True)]\n\
        print(json.dumps([list(g.nodes.values()), edges]))";
    let run = Run::from(repo.command(python).args(["-c", script]).output().unwrap());
    let read: [Vec<Value>; 2] = serde_json::from_str(&run.stdout).expect(&run.stderr);
    for (read, (kind, fields)) in
        read.iter().zip([("symbol", SYMBOL_FIELDS), ("edge", EDGE_FIELDS)])
    {
        let rows = read.iter().map(|it| fields.iter().map(|&field| it[field].clone()).collect());
        assert_eq!(sorted(rows), records(&repo, kind, fields));
    }
}

#[test]
fn scip_reads_back_with_the_right_ranges() {
    let repo = awkward();
    repo.text(&["export", "--format", "scip", "--output", "../index.scip"]);
    let index = Index::parse_from_bytes(&fs::read(repo.beside("index.scip")).unwrap()).unwrap();
    assert!(index.metadata.project_root.starts_with("file:///"));
    let (mut seen, mut defined) = (Vec::new(), BTreeSet::new());
    for document in &index.documents {
        let text = fs::read_to_string(repo.root().join(&document.relative_path)).unwrap();
        let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
        for occurrence in &document.occurrences {
            let [line, start, end] = occurrence.range[..] else { panic!("{occurrence}") };
            let written = &lines[line as usize][start as usize..end as usize];
            let is_definition = occurrence.symbol_roles & SymbolRole::Definition as i32 != 0;
            let parsed = scip::symbol::parse_symbol(&occurrence.symbol).unwrap();
            assert_eq!(scip::symbol::format_symbol(parsed), occurrence.symbol);
            assert!(!is_definition || defined.insert(occurrence.symbol.clone()), "{occurrence}");
            let name = occurrence.symbol.strip_prefix("revgraph . . . ").unwrap();
            seen.push((line + 1, written.to_owned(), is_definition, name.to_owned()));
        }
    }
    for (line, written, is_definition, name) in [
        (4, "total", true, "shop/`cart.py`/Cart#total()."),
        (16, "total", false, "shop/`cart.py`/Cart#total()."),
        (8, "Cart", false, "shop/`cart.py`/Cart#"),
        (1, "größe", true, "web/`größe.ts`/`größe`()."),
        (2, "größe", false, "web/`größe.ts`/`größe`()."),
        (1, "\"./größe\"", false, "web/`größe.ts`/"),
        (6, "Run", true, "go/`a.go`/Job#Run()."),
    ] {
        assert!(
            seen.contains(&(line, written.into(), is_definition, name.into())),
            "{line} {name}: {seen:#?}"
        );
    }
    assert!(seen.iter().all(|it| defined.contains(&format!("revgraph . . . {}", it.3))));
    assert!(seen.iter().filter(|it| it.3.contains("größe`()")).all(|it| it.1 == "größe"));
    assert_eq!(defined.len(), records(&repo, "symbol", &[]).len());

    let symbols = || index.documents.iter().flat_map(|document| &document.symbols);
    let about = |end: &str| symbols().find(|it| it.symbol.ends_with(end)).unwrap();
    assert_eq!(json!(about("Cart#total().").documentation), json!(["What it all costs."]));
    assert_eq!(about("Gift#total().").relationships[0].symbol, about("Cart#total().").symbol);
    assert_eq!(about("/Job#").relationships[0].symbol, about("/Runner#").symbol);
}

#[test]
fn a_failed_export_leaves_the_old_file_alone() {
    let repo = Repo::with(SHOP);
    fs::write(repo.beside("old"), "kept").unwrap();
    for (arguments, cause) in [
        (&["export", "--rev", "nowhere", "-o", "../old"][..], "nowhere"),
        (&["export", "--format", "csv", "-o", "../old"], "cannot write ../old"),
        (&["export", "--format", "csv"], "--output"),
        (&["export", "-o", "../no/such"], "../no/such"),
    ] {
        let run = repo.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(cause), "{arguments:?}: {}", run.stderr);
    }
    assert_eq!(fs::read_to_string(repo.beside("old")).unwrap(), "kept");
}
