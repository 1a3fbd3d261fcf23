//! Runs every file under `fixtures/cases`. Its README gives the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Commit, Repo, column, export, fixtures};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    commit: Vec<Commit>,
    expect: BTreeMap<String, Vec<String>>,
}

type Found = BTreeSet<String>;

#[test]
fn every_case_holds() {
    let files = fixtures("cases");
    let failures: Vec<String> = files.par_iter().filter_map(|file| failure_of(file)).collect();
    assert!(
        failures.is_empty(),
        "{} of {} cases fail:\n{}",
        failures.len(),
        files.len(),
        failures.join("\n")
    );
}

fn failure_of(file: &Path) -> Option<String> {
    let case: Case = toml::from_str(&fs::read_to_string(file).unwrap())
        .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    assert!(
        case.expect.values().any(|items| !items.is_empty()),
        "{} expects nothing",
        file.display()
    );
    let faults = faults_of(&case);
    (!faults.is_empty())
        .then(|| format!("{}: {}\n    {}", file.display(), case.about, faults.join("\n    ")))
}

fn faults_of(case: &Case) -> Vec<String> {
    let repo = Repo::new();
    let project = repo.project("store");
    for commit in &case.commit {
        project.index(&[&commit.make(&repo)]).unwrap();
    }
    let graph = export(&project, Some("HEAD"));
    let mut faults = Vec::new();
    if case.commit.len() > 1 && graph != export(&repo.project("fresh"), Some("HEAD")) {
        faults.push("the incremental graph differs from a fresh one".to_owned());
    }
    let records: Vec<Value> =
        graph.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (key, items) in &case.expect {
        let subject = key.trim_start_matches("no_").trim_start_matches("not_");
        let found = observe(subject, &records, &repo);
        let wrong = items.iter().filter(|&item| found.contains(item) != (subject == key));
        faults.extend(wrong.map(|item| {
            format!("{key}: {} {item}", if subject == key { "missing" } else { "found" })
        }));
    }
    // This one list is the exact set.
    if let Some(expected) = case.expect.get("broken") {
        let rows = repo.json(&["diff", "HEAD~1..HEAD"])["broken"].as_array().unwrap().clone();
        let extra = rows
            .iter()
            .map(|row| spellings(&row["symbol"]))
            .filter(|names| !names.iter().any(|name| expected.contains(name)));
        faults.extend(extra.map(|names| format!("broken: also {}", names[0])));
    }
    faults
}

/// Every way in which a case may spell what the product says about a subject.
fn observe(subject: &str, records: &[Value], repo: &Repo) -> Found {
    let symbols = || records.iter().filter(|record| record["type"] == "symbol");
    let edges = || records.iter().filter(|record| record["type"] == "edge");
    let by_id: BTreeMap<_, _> =
        symbols().map(|symbol| (text(&symbol["id"]), spellings(symbol))).collect();
    let rows = |command: &str, field: &str| {
        repo.json(&[command, "HEAD~1..HEAD"])[field].as_array().unwrap().clone()
    };
    let mut found = Found::new();
    match subject {
        "symbols" => {
            symbols().for_each(|symbol| found.extend(with_labels(&[text(&symbol["kind"])], symbol)))
        }
        "edges" => edges().filter(|edge| edge["confidence"] != "guess").for_each(|edge| {
            for from in &by_id[text(&edge["from"])] {
                found.extend(
                    by_id[text(&edge["to"])]
                        .iter()
                        .map(|to| format!("{from} {} {to}", text(&edge["kind"]))),
                );
            }
        }),
        "guesses" => edges().filter(|edge| edge["confidence"] == "guess").for_each(|edge| {
            found.extend(
                by_id[text(&edge["from"])]
                    .iter()
                    .map(|from| format!("{from} {}", text(&edge["name"]))),
            );
        }),
        "changes" => rows("diff", "changes").iter().for_each(|change| {
            found.extend(with_labels(&column(&change["kinds"], ""), &change["symbol"]))
        }),
        "impacted" => {
            rows("diff", "impacted").iter().for_each(|row| found.extend(spellings(&row["symbol"])))
        }
        "broken" => {
            rows("diff", "broken").iter().for_each(|row| found.extend(spellings(&row["symbol"])))
        }
        "tests" => found
            .extend(rows("affected", "tests").iter().map(|test| text(&test["path"]).to_owned())),
        _ => panic!("a case cannot expect `{subject}`"),
    }
    found
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn spellings(symbol: &Value) -> Vec<String> {
    if symbol["kind"] == "file" {
        return vec![text(&symbol["path"]).to_owned()];
    }
    let name = format!("{}#{}", text(&symbol["path"]), text(&symbol["qualified_name"]));
    vec![format!("{name}@{}", symbol["line"]), name]
}

/// Each spelling on its own, and after each of the labels.
fn with_labels(labels: &[&str], symbol: &Value) -> Vec<String> {
    let plain = spellings(symbol);
    labels
        .iter()
        .flat_map(|label| plain.iter().map(move |name| format!("{label} {name}")))
        .chain(plain.clone())
        .collect()
}
