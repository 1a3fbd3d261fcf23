//! The macros that declare tests. They are found among the tokens, since a grammar often fails on
//! them, and sees only one branch of some conditions.

use super::macros::tokens;
use crate::extract::Spotted;
use crate::facts::{ClueKind, identifier_words};

/// The macros of GoogleTest, which take the name of a suite first.
const GOOGLE_TEST: &[&str] = &["TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"];
const OTHERS: &[&str] = &[
    "TEST_CASE",
    "TEST_CASE_METHOD",
    "SCENARIO",
    "BOOST_AUTO_TEST_CASE",
    "BOOST_FIXTURE_TEST_CASE",
];

pub fn clues(source: &str) -> Vec<Spotted<'_>> {
    // Most files are spared the work.
    if !source.contains("TEST") && !source.contains("SCENARIO") {
        return Vec::new();
    }
    let mut found = Vec::new();
    scan(source, 0, &mut found);
    found
}

/// `text` is the file, or a directive that follows its `#` at the offset `start`.
fn scan<'s>(text: &'s str, start: usize, found: &mut Vec<Spotted<'s>>) {
    let (tokens, is_directive) = (tokens(text), start > 0);
    let word = |index: usize| tokens.get(index).map_or("", |token| &text[token.clone()]);
    for (index, token) in tokens.iter().enumerate() {
        let (own, offset) = (word(index), start + token.start);
        let mut add = |kind, text| found.push((kind, offset as u32, text));
        let is_google = GOOGLE_TEST.contains(&own);
        if own.starts_with('#') && !is_directive {
            scan(&own[1..], offset + 1, found);
        } else if own.starts_with("INSTANTIATE_TYPED") || (is_directive && own.contains("##")) {
            // What is instantiated here, or pasted together, has other names.
            add(ClueKind::RunsWhole, "");
        } else if (is_google || OTHERS.contains(&own)) && word(index + 1) == "(" {
            if text[..token.start]
                .trim_end_matches([' ', '\t'])
                .bytes()
                .next_back()
                .is_none_or(|last| last == b'\n')
            {
                let suite = identifier_words(word(index + 2)).next();
                add(ClueKind::Tests, suite.filter(|_| is_google && !is_directive).unwrap_or(""));
            } else if is_directive {
                add(ClueKind::RunsWhole, "");
            }
        }
    }
}
