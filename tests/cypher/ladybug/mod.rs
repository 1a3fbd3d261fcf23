//! Asks Ladybug, loaded from our CSV, what we ask ourselves. `benches/cypher.rs` shares it.

use std::path::Path;
use std::process::Command;

use revgraph::Project;
use revgraph::answers::CypherOptions;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Outcome {
    pub rows: Vec<Value>,
    /// The time of the fastest run.
    #[allow(dead_code, reason = "the benchmark reads it")]
    pub seconds: f64,
}

pub struct Report {
    pub queries: usize,
    pub with_rows: usize,
    pub disagreements: Vec<String>,
}

pub fn ladybug(python: &Path, csv: &Path, queries: &[String], runs: usize) -> Vec<Outcome> {
    let mut command = Command::new(python);
    command.current_dir(csv).args(["-c", include_str!("ask.py")]);
    let output = command.arg(json!(queries).to_string()).arg(runs.to_string()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn ours(project: &Project, rev: &str, query: &str) -> Vec<Value> {
    let answer = project.cypher(query, &CypherOptions::default(), Some(rev));
    answer
        .unwrap_or_else(|error| panic!("{query}: {error}"))
        .body
        .rows
        .into_iter()
        .map(Value::from)
        .collect()
}

pub fn compare(project: &Project, rev: &str, python: &Path, csv: &Path) -> Report {
    let busiest = |pattern| {
        let query = format!(
            "MATCH {pattern} RETURN s.id, count(DISTINCT far) AS n ORDER BY n DESC, s.id LIMIT 1"
        );
        ours(project, rev, &query)[0][0].to_string()
    };
    let hub = busiest("(far)-[:CALLS]->()-[:CALLS]->(s)");
    let root = busiest("(s)-[:CALLS]->()-[:CALLS]->(far)");
    let text = include_str!("queries.cypher").replace("$hub", &hub).replace("$root", &root);
    let mut queries: Vec<[String; 2]> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match (line.strip_prefix("  ladybug: "), queries.last_mut()) {
            (Some(theirs), Some(last)) => last[1] = theirs.to_owned(),
            _ => queries.push([
                line.to_owned(),
                line.replace("*1..", "* TRAIL 1..").replace("*2..", "* TRAIL 2.."),
            ]),
        }
    }
    let theirs = ladybug(python, csv, &Vec::from_iter(queries.iter().map(|it| it[1].clone())), 1);
    let mut report = Report { queries: queries.len(), with_rows: 0, disagreements: Vec::new() };
    for ([query, _], theirs) in queries.iter().zip(theirs) {
        let [ours, theirs] = [ours(project, rev, query), theirs.rows].map(|mut rows| {
            if !query.rsplit("RETURN").next().unwrap().contains("ORDER BY") {
                rows.sort_by_cached_key(Value::to_string);
            }
            rows
        });
        report.with_rows += usize::from(!ours.is_empty() && ours != [json!([0])]);
        if let Some(row) =
            (0..ours.len().max(theirs.len())).find(|&row| ours.get(row) != theirs.get(row))
        {
            let [ours, theirs] = [&ours, &theirs].map(|rows| json!(rows.get(row)));
            report
                .disagreements
                .push(format!("{query}: row {row} is {ours}, and for Ladybug {theirs}"));
        }
    }
    report
}
