//! Two starts of a line that Kotlin's grammar takes for the rest of the line before.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::syntax::{ParseFailure, Translation, TrialParse};

/// A parenthesis, or a variable that is called `where`.
static LINE_START: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\n[ \t]+(?:\(|where(?:[?.!]| =))").expect("it is valid"));

pub fn repair(
    source: &str,
    root: Node,
    _: TrialParse,
) -> Result<Option<Translation>, ParseFailure> {
    let mut text = None;
    for found in LINE_START.find_iter(source) {
        let start = found.end() - found.as_str().trim_start().len();
        let (place, patch) = match &source[start..=start] {
            "(" if continues_call(root, start) => (start - 1, ";"),
            "w" if root.has_error() => (start, "_"),
            _ => continue,
        };
        text.get_or_insert_with(|| source.to_owned()).replace_range(place..=place, patch);
    }
    Ok(text.as_deref().map(Translation::in_place))
}

fn continues_call(root: Node, offset: usize) -> bool {
    let list = root.descendant_for_byte_range(offset, offset + 1).and_then(|open| open.parent());
    list.and_then(|list| list.parent()).is_some_and(|suffix| suffix.kind() == "call_suffix")
}
