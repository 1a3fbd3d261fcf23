//! What a case can expect, and how its items are spelt.

use std::collections::BTreeMap;

use revgraph::{EdgeKind, SymbolKind};
use serde::Deserialize;
use serde_json::Value;

use super::answers::{Answers, spellings, text};
use crate::support::column;

pub struct Subject {
    /// The key of the items that must be found.
    pub present: &'static str,
    /// The key of those that must not. Without one, `present` lists all that may be found.
    pub absent: Option<&'static str>,
    pub find: fn(&Answers) -> Vec<Finding>,
    /// Whether the item means anything. One that is misspelt would be absent whatever happens.
    pub could_find: fn(&Answers, &str) -> bool,
}

pub struct Finding {
    /// How a failure prints it.
    pub shown: String,
    spellings: Vec<String>,
}

pub const SUBJECTS: &[Subject] = &[
    Subject {
        present: "symbols",
        absent: Some("no_symbols"),
        find: symbols,
        could_find: is_in_a_file,
    },
    Subject { present: "edges", absent: Some("no_edges"), find: edges, could_find: is_edge },
    Subject { present: "guesses", absent: Some("no_guesses"), find: guesses, could_find: is_guess },
    Subject {
        present: "changes",
        absent: Some("no_changes"),
        find: changes,
        could_find: is_change,
    },
    Subject { present: "api", absent: Some("no_api"), find: api, could_find: |_, _| true },
    Subject {
        present: "impacted",
        absent: Some("not_impacted"),
        find: |answers| listed(answers, "impacted"),
        could_find: Answers::was_ever_there,
    },
    Subject {
        present: "broken",
        absent: None,
        find: |answers| listed(answers, "broken"),
        could_find: Answers::was_ever_there,
    },
    Subject {
        present: "suspected",
        absent: None,
        find: |answers| listed(answers, "suspected"),
        could_find: Answers::was_ever_there,
    },
    Subject {
        present: "flagged",
        absent: Some("not_flagged"),
        find: |answers| ["broken", "suspected"].iter().flat_map(|it| listed(answers, it)).collect(),
        could_find: Answers::was_ever_there,
    },
    Subject {
        present: "tests",
        absent: Some("no_tests"),
        find: tests,
        could_find: Answers::was_ever_there,
    },
    Subject { present: "cases", absent: Some("no_cases"), find: cases, could_find: is_there_now },
];

const CHANGES: &[&str] = &["added", "removed", "renamed", "moved", "signature", "body"];

impl Finding {
    fn new(spellings: Vec<String>) -> Self {
        Self { shown: spellings[0].clone(), spellings }
    }

    /// Each name may stand by itself, or after one of the labels.
    fn labelled(labels: &[&str], names: Vec<String>) -> Self {
        let labelled =
            labels.iter().flat_map(|label| names.iter().map(move |name| format!("{label} {name}")));
        Self {
            shown: format!("{} {}", labels.join(", "), names[0]),
            spellings: labelled.chain(names.clone()).collect(),
        }
    }

    pub fn is_spelt(&self, item: &str) -> bool {
        self.spellings.iter().any(|spelling| spelling == item)
    }
}

fn symbols(answers: &Answers) -> Vec<Finding> {
    let finding = |symbol: &Value| Finding::labelled(&[text(&symbol["kind"])], spellings(symbol));
    answers.symbols().map(finding).collect()
}

/// A guess fits no item, but is shown, as it is what a missing edge often is.
fn edges(answers: &Answers) -> Vec<Finding> {
    let by_id = spellings_by_id(answers);
    let finding = |edge: &Value| {
        let (from, kind) = (&by_id[text(&edge["from"])], text(&edge["kind"]));
        if edge["confidence"] == "guess" {
            let shown = format!("{} {kind} {} (only a guess)", from[0], text(&edge["name"]));
            return Finding { shown, spellings: Vec::new() };
        }
        let to = &by_id[text(&edge["to"])];
        let pairs = from.iter().flat_map(|from| to.iter().map(move |to| (from, to)));
        Finding::new(pairs.map(|(from, to)| format!("{from} {kind} {to}")).collect())
    };
    answers.edges().map(finding).collect()
}

fn guesses(answers: &Answers) -> Vec<Finding> {
    let by_id = spellings_by_id(answers);
    let finding = |edge: &Value| {
        let from = by_id[text(&edge["from"])].iter();
        Finding::new(from.map(|from| format!("{from} {}", text(&edge["name"]))).collect())
    };
    answers.edges().filter(|edge| edge["confidence"] == "guess").map(finding).collect()
}

fn changes(answers: &Answers) -> Vec<Finding> {
    let finding =
        |row: &Value| Finding::labelled(&column(&row["kinds"], ""), spellings(&row["symbol"]));
    answers.diff("changes").iter().map(finding).collect()
}

fn api(answers: &Answers) -> Vec<Finding> {
    let finding = |row: &Value| {
        Finding::labelled(&column(&row["kinds"], ""), vec![text(&row["name"]).into()])
    };
    answers.diff("api").iter().map(finding).collect()
}

fn listed(answers: &Answers, section: &str) -> Vec<Finding> {
    answers.diff(section).iter().map(|row| Finding::new(spellings(&row["symbol"]))).collect()
}

fn tests(answers: &Answers) -> Vec<Finding> {
    let finding = |test: &Value| Finding::new(vec![text(&test["path"]).to_owned()]);
    answers.selected_tests().iter().map(finding).collect()
}

/// The symbols that run. A runner is given a test's name, its path, or the class or module around.
fn cases(answers: &Answers) -> Vec<Finding> {
    let is_named = |symbol: &Value, case: &str| {
        let path = format!("{}.", text(&symbol["qualified_name"]));
        symbol["name"] == case || path.starts_with(&format!("{}.", case.replace("::", ".")))
    };
    let is_run_by = |symbol: &Value, test: &Value| {
        let cases = test["cases"].as_array();
        test["path"] == symbol["path"]
            && cases.is_none_or(|cases| cases.iter().any(|case| is_named(symbol, text(case))))
    };
    let runs =
        |symbol: &&Value| answers.selected_tests().iter().any(|test| is_run_by(symbol, test));
    let symbols = answers.symbols().filter(|symbol| symbol["kind"] != "file");
    symbols.filter(runs).map(|symbol| Finding::new(spellings(symbol))).collect()
}

fn spellings_by_id(answers: &Answers) -> BTreeMap<&str, Vec<String>> {
    answers.symbols().map(|symbol| (text(&symbol["id"]), spellings(symbol))).collect()
}

fn is_in_a_file(answers: &Answers, item: &str) -> bool {
    let symbol = without_label(item, |word| SymbolKind::deserialize(Value::from(word)).is_ok());
    answers.was_ever_there(symbol.split_once('#').map_or(symbol, |(path, _)| path))
}

/// Names may hold spaces, so any word may be the kind.
fn is_edge(answers: &Answers, item: &str) -> bool {
    item.match_indices(' ').any(|(space, _)| {
        item[space + 1..].split_once(' ').is_some_and(|(kind, to)| {
            EdgeKind::deserialize(Value::from(kind)).is_ok()
                && answers.was_ever_there(&item[..space])
                && answers.was_ever_there(to)
        })
    })
}

fn is_guess(answers: &Answers, item: &str) -> bool {
    item.rsplit_once(' ').is_some_and(|(from, _)| answers.was_ever_there(from))
}

fn is_change(answers: &Answers, item: &str) -> bool {
    answers.was_ever_there(without_label(item, |word| CHANGES.contains(&word)))
}

fn is_there_now(answers: &Answers, item: &str) -> bool {
    item.contains('#') && answers.symbols().flat_map(spellings).any(|spelling| spelling == item)
}

fn without_label(item: &str, is_label: impl Fn(&str) -> bool) -> &str {
    item.split_once(' ').filter(|(word, _)| is_label(word)).map_or(item, |(_, rest)| rest)
}
