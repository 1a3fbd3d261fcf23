//! Holds the queries to tree-sitter's own engine: each pattern must compile there, and match at
//! the same nodes of the code in `fixtures/` and the preludes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

use super::Rules;
use crate::lang::{LANGUAGES, Language};
use crate::syntax::{NodeId, Reading, SourceTree};

#[test]
fn patterns_match_where_tree_sitter_says_they_do() {
    let mut samples = Vec::new();
    for folder in ["fixtures/cases", "queries"] {
        collect(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut samples);
    }
    let mut faults = BTreeSet::new();
    for &language in LANGUAGES.iter().filter(|language| language.name != "tsx") {
        let rules = language.syntax.rules();
        let all: Vec<_> = rules.rules.iter().map(|rule| rule.pattern.text).collect();
        let query = Query::new(&rules.grammar.language, &all.join("\n"))
            .unwrap_or_else(|error| panic!("{}: {error}", language.name));
        assert_eq!(query.pattern_count(), all.len());
        for (_, source) in
            samples.iter().filter(|(kind, _)| std::ptr::eq(kind.behaviour, language.behaviour))
        {
            compare(rules, &query, source, &mut faults);
        }
    }
    assert!(faults.is_empty(), "{}", Vec::from_iter(faults).join("\n\n"));
}

#[test]
fn preludes_have_no_syntax_error() {
    let mut preludes = Vec::new();
    collect(&Path::new(env!("CARGO_MANIFEST_DIR")).join("queries"), &mut preludes);
    assert!(preludes.len() >= 5);
    for (language, text) in preludes {
        assert_eq!(
            language.syntax.extract(&text).unwrap().1.syntax_error,
            None,
            "{}",
            language.name
        );
    }
}

fn collect(folder: &Path, samples: &mut Vec<(&'static Language, String)>) {
    let language_of = |path: &Path| Language::for_path(path.to_str()?);
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            collect(&path, samples);
        } else if let Some(language) = language_of(&path) {
            samples.push((language, fs::read_to_string(path).unwrap()));
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            let case: serde_json::Value =
                toml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
            let files = case["commit"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|commit| commit["files"].as_object())
                .flatten();
            samples.extend(files.filter_map(|(name, text)| {
                Some((language_of(Path::new(name))?, text.as_str()?.to_owned()))
            }));
        }
    }
}

/// No rule is sifted out at a node where it matches.
fn check_sieves(rules: &Rules, tree: &SourceTree, faults: &mut BTreeSet<String>) {
    for node in tree.descendants(NodeId::ROOT) {
        let tables = rules.by_kind.get(usize::from(tree.kind(node))).into_iter().flatten();
        for all in tables.flatten() {
            let kept: Vec<_> = rules.sifted(all, tree, node).collect();
            let dropped = all.indexes.iter().filter(|index| !kept.contains(index));
            faults.extend(dropped.filter_map(|&index| rules.try_at(index, tree, node)).map(
                |found| {
                    format!(
                        "`{}` is sifted out for {}",
                        tree.text(node),
                        found.rule.pattern.text.trim()
                    )
                },
            ));
        }
    }
}

fn compare(rules: &Rules, query: &Query, source: &str, faults: &mut BTreeSet<String>) {
    let mut parser = Parser::new();
    parser.set_language(&rules.grammar.language).unwrap();
    let (theirs, ours) = (
        parser.parse(source, None).unwrap(),
        SourceTree::parse(&rules.grammar, source, Reading::Plain, None).unwrap(),
    );
    if ours.first_error_line().is_some() {
        return;
    }
    check_sieves(rules, &ours, faults);
    let mut expected = vec![BTreeSet::new(); rules.rules.len()];
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, theirs.root_node(), source.as_bytes());
    while let Some(found) = matches.next() {
        let root =
            query.capture_index_for_name(rules.rules[found.pattern_index].pattern.label).unwrap();
        let nodes = found.nodes_for_capture_index(root).take(1);
        expected[found.pattern_index]
            .extend(nodes.map(|node| (node.start_byte() as u32, node.end_byte() as u32)));
    }
    for (index, (rule, expected)) in rules.rules.iter().zip(expected).enumerate() {
        let matched = ours
            .descendants(NodeId::ROOT)
            .filter(|&node| rules.try_at(index as u16, &ours, node).is_some());
        let actual: BTreeSet<_> =
            matched.map(|node| (ours.range(node).start, ours.range(node).end)).collect();
        // tree-sitter leaves predicates that it does not know to its caller, so it matches more.
        let may_match_more = !query.general_predicates(index).is_empty();
        let only_theirs = expected
            .difference(&actual)
            .filter(|_| !may_match_more)
            .map(|range| ("tree-sitter", range));
        let odd =
            actual.difference(&expected).map(|range| ("ours", range)).chain(only_theirs).next();
        faults.extend(odd.map(|(who, &(start, end))| {
            format!(
                "only {who} matches `{}` with {}",
                ours.slice(start..end),
                rule.pattern.text.trim()
            )
        }));
    }
}
