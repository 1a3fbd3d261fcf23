//! Runs every file under `fixtures/cases`. Its README gives the format.
//!
//! A [`Case`] becomes a repository, of which `Answers` asks what it needs. Each list under `expect`
//! is about one `Subject`, which turns the answers into the `Finding`s that its items are held to.

mod answers;
mod mistakes;
mod subjects;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::support::{Commit, fixtures};
use answers::Answers;
use subjects::{Finding, SUBJECTS, Subject};

/// How many findings a failure shows in place of the one that is missing.
const SHOWN: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    commit: Vec<Commit>,
    expect: Expected,
}

#[derive(Deserialize)]
struct Expected {
    cycles: Option<usize>,
    #[serde(flatten)]
    lists: BTreeMap<String, Vec<String>>,
}

#[test]
fn every_case_holds() {
    let files = fixtures("cases");
    // A worker of rayon would start the next case on its stack whenever one waits for the library.
    let count = std::thread::available_parallelism().map_or(1, usize::from);
    let mut failures: Vec<String> = std::thread::scope(|scope| {
        let check = |first| {
            let own = files.iter().skip(first).step_by(count);
            scope.spawn(|| own.filter_map(|file| failure_of(file)).collect::<Vec<_>>())
        };
        let threads: Vec<_> = (0..count).map(check).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    failures.sort();
    assert!(
        failures.is_empty(),
        "{} of {} cases fail. To run one alone: CASE=name cargo test every_case\n\n{}\n",
        failures.len(),
        files.len(),
        failures.join("\n\n")
    );
}

fn failure_of(file: &Path) -> Option<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let faults = std::panic::catch_unwind(|| faults_of(&text))
        .unwrap_or_else(|_| vec!["it panics, as printed above".into()]);
    let name = file.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().display();
    (!faults.is_empty()).then(|| format!("{name}\n  {}", faults.join("\n  ")))
}

fn faults_of(text: &str) -> Vec<String> {
    let Case { about, commit, expect } = match toml::from_str(text) {
        Ok(case) => case,
        Err(error) => return vec![error.to_string()],
    };
    let answers = Answers::about(&commit);
    let mut faults = Vec::new();
    let is_exact = |key: &str| SUBJECTS.iter().any(|it| it.present == key && it.absent.is_none());
    let says_nothing = |(key, items): (&String, &Vec<_>)| items.is_empty() && !is_exact(key);
    if expect.cycles.is_none() && expect.lists.iter().all(says_nothing) {
        faults.push("it expects nothing".to_owned());
    }
    if commit.len() > 1 {
        faults.extend(answers.difference_from_fresh());
    }
    for (key, items) in &expect.lists {
        faults.extend(faults_in_list(key, items, &answers));
    }
    if let Some(expected) = expect.cycles {
        let found = answers.diff("cycles").len();
        faults.extend((found != expected).then(|| format!("cycles: found {found}")));
    }
    if !faults.is_empty() {
        faults.insert(0, about);
    }
    faults
}

fn faults_in_list(key: &str, items: &[String], answers: &Answers) -> Vec<String> {
    let is_about = |subject: &&Subject| subject.present == key || subject.absent == Some(key);
    let Some(subject) = SUBJECTS.iter().find(is_about) else {
        return vec![format!("{key}: there is no such list; see fixtures/README.md")];
    };
    let found = (subject.find)(answers);
    let is_found = |item: &str| found.iter().any(|finding| finding.is_spelt(item));
    let mut faults = Vec::new();
    for item in items {
        if key == subject.present {
            faults.extend((!is_found(item)).then(|| missing(key, item, &found)));
        } else if is_found(item) {
            faults.push(format!("{key}: found {item}"));
        } else if !(subject.could_find)(answers, item) {
            faults.push(format!("{key}: {item} is misspelt, or names nothing in the case"));
        }
    }
    if subject.absent.is_none() {
        let extra = found.iter().filter(|finding| !items.iter().any(|item| finding.is_spelt(item)));
        faults.extend(extra.map(|finding| format!("{key}: also {}", finding.shown)));
    }
    faults
}

/// With the findings that have the most words in common with the item.
fn missing(key: &str, item: &str, found: &[Finding]) -> String {
    let words = |text| str::split(text, [' ', '#', '@']).collect::<Vec<_>>();
    let mut lines: Vec<_> = found.iter().map(|finding| finding.shown.as_str()).collect();
    lines.dedup();
    lines.sort_by_cached_key(|line| {
        Reverse(words(item).iter().filter(|word| words(line).contains(word)).count())
    });
    let instead = match lines.len() {
        0 => "nothing was found".to_owned(),
        1..=SHOWN => "found instead:".to_owned(),
        count => format!("the nearest of the {count} found:"),
    };
    let lines: String = lines.iter().take(SHOWN).map(|line| format!("\n      {line}")).collect();
    format!("{key}: missing {item}\n    {instead}{lines}")
}
