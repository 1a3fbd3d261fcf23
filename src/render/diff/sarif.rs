//! A diff's findings as SARIF 2.1.0, for code scanning.

use serde_json::{Value, json};

use super::percent_encode;
use crate::query::Answer;
use crate::query::answers::{Broken, Bump, ChangeKind, Diff, Evidence, FileRole, Problem};
use crate::render::plain;

#[derive(Clone, Copy)]
enum Rule {
    Broken,
    Cycle,
    Api,
    Untested,
    Settings,
    Suspected,
    Violation,
    Data,
}

/// The id, level and description of each [`Rule`], in its order.
const RULES: [(&str, &str, &str); 8] = [
    (
        "broken-reference",
        "error",
        "A reference no longer resolves, or its arguments no longer fit.",
    ),
    ("import-cycle", "warning", "An import closes a new cycle."),
    ("public-api", "note", "An exported name is removed or changed."),
    ("untested-change", "note", "No test reaches a changed function."),
    ("settings-change", "warning", "A file that decides what is checked has changed."),
    ("suspected-reference", "warning", "A reference is probably broken."),
    ("architecture-rule", "error", "A new edge is one that a rule of the project denies."),
    ("schema-change", "note", "A migration or a schema has changed."),
];

pub fn sarif(answer: &Answer<Diff>) -> String {
    let diff = &answer.body;
    let mut results = Vec::new();
    for (rule, rows) in [(Rule::Broken, &diff.broken), (Rule::Suspected, &diff.suspected)] {
        let text = |row: &Broken| format!("{}: {}.", row.name, row.reason);
        results.extend(rows.iter().map(|row| result(rule, &text(row), &row.path, row.line)));
    }
    for row in &diff.violations {
        let text = format!("This {} {}: {}", row.kind, row.to, row.reason);
        results.push(result(Rule::Violation, &text, &row.path, row.line));
    }
    for cycle in &diff.cycles {
        let text =
            format!("This import closes a cycle: {} → {}.", cycle.files.join(" → "), cycle.path);
        results.push(result(Rule::Cycle, &text, &cycle.path, cycle.line));
    }
    for row in diff.api.iter().filter(|row| row.bump == Bump::Major) {
        let kinds: Vec<_> = row.kinds.iter().map(ToString::to_string).collect();
        // The line of what was removed is one of the old revision.
        let line = if row.kinds == [ChangeKind::Removed] { 1 } else { row.symbol.line };
        let mut text = format!("The public name {} has changed: {}.", row.name, kinds.join(", "));
        if let Some((old, new)) = row.old_signature.as_ref().zip(row.new_signature.as_ref()) {
            text += &format!(" It was {old}, and is {new}.");
        }
        results.push(result(Rule::Api, &text, &row.symbol.path, line));
    }
    for file in diff.other_files.iter().filter(|file| file.role <= FileRole::Schema) {
        results.push(result(
            Rule::Data,
            &format!("This {} is {}.", file.role, file.status),
            &file.path,
            1,
        ));
    }
    let verb = if diff.untested_evidence == Evidence::Recording { "runs" } else { "reaches" };
    for symbol in &diff.untested {
        let text = format!("No test {verb} {}.", symbol.qualified_name);
        results.push(result(Rule::Untested, &text, &symbol.path, symbol.line));
    }
    for file in &diff.settings {
        results.push(result(
            Rule::Settings,
            &format!("{} {}.", file.path, file.reason),
            &file.path,
            1,
        ));
    }
    let notification = |problem: &Problem, level| {
        let locations = locations(&problem.path, problem.line.unwrap_or(1));
        json!({ "level": level, "message": message(&problem.reason), "locations": locations })
    };
    let errors = diff.unanalysed.iter().map(|problem| notification(problem, "error"));
    let notifications: Vec<_> = errors
        .chain(diff.warnings.iter().map(|problem| notification(problem, "warning")))
        .collect();
    let rules = RULES.map(|(id, level, text)| {
        json!({ "id": id, "shortDescription": { "text": text }, "defaultConfiguration": { "level": level } })
    });
    let run = json!({
        "tool": { "driver": { "name": "revgraph", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{
            "executionSuccessful": diff.unanalysed.is_empty(),
            "toolExecutionNotifications": notifications,
        }],
        "results": results,
        "properties": {
            "revision": answer.revision,
            "complete": answer.complete,
            "risk": diff.risk,
            "versions": diff.versions,
            "otherFiles": diff.other_files,
        },
    });
    let log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
    format!("{log:#}\n")
}

fn result(rule: Rule, text: &str, path: &str, line: u32) -> Value {
    let (id, level, _) = RULES[rule as usize];
    json!({
        "ruleId": id,
        "ruleIndex": rule as usize,
        "level": level,
        "message": message(text),
        "locations": locations(path, line),
    })
}

fn locations(path: &str, line: u32) -> Value {
    json!([{ "physicalLocation": {
        "artifactLocation": { "uri": percent_encode(path), "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": line.max(1) },
    } }])
}

/// Even in plain text, SARIF reads brackets as a link and braces as a placeholder.
fn message(text: &str) -> Value {
    let escape = |letter: char| match letter {
        '[' | ']' | '\\' => format!("\\{letter}"),
        '{' | '}' => format!("{letter}{letter}"),
        _ => letter.to_string(),
    };
    json!({ "text": plain(text).chars().map(escape).collect::<String>() })
}
