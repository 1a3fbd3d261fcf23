//! Valid code that the grammar rejects or misreads, written so that it is read right.
//!
//! Only a parser can tell JSX text and templates from the code around them. So the places are
//! first guessed from the text, and then checked in a tree: that of a trial text in which they are
//! all out of the way, if the real one has an error.

mod tags;
mod types;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::syntax::{ParseFailure, Translation, TrialParse};

/// An ampersand, with the character reference that it starts if the grammar takes it for one.
static AMPERSAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("&(?:(?:#[xX][0-9a-fA-F]{1,6}|#[0-9]{1,5}|[A-Za-z]{1,30});)?").expect("it is valid")
});

static LET_AT_LINE_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"let[ \t]*(?://.*)?\r?\n").expect("it is valid"));

pub fn repair(
    source: &str,
    root: Node,
    parse: TrialParse,
) -> Result<Option<Translation>, ParseFailure> {
    let tags = tags::type_arguments(source, root);
    let text = respell_lone_lets(source, root);
    let translation = |text: &str, templates: &[_]| {
        (text != source || !templates.is_empty()).then(|| tags::as_calls(text, templates))
    };
    if !root.has_error() {
        return Ok(translation(&text, &tags::templates(&tags, root)));
    }
    let (mut text, mut templates) = (types::respell(&text), Vec::new());
    let bare = AMPERSAND.find_iter(&text).filter(|found| found.len() == 1);
    let bare: Vec<_> = bare.map(|found| found.range()).collect();
    if !bare.is_empty() || !tags.is_empty() {
        // `|` may stand wherever `&` does, and in JSX too.
        let mut trial = text.clone();
        bare.iter().for_each(|place| trial.replace_range(place.clone(), "|"));
        for tag in &tags {
            trial.replace_range(tag.clone(), &" ".repeat(tag.len()));
        }
        let trial = parse(&trial)?;
        let root = trial.root_node();
        for place in bare {
            let token = root.descendant_for_byte_range(place.start, place.end);
            if token.is_some_and(|token| matches!(token.kind(), "jsx_text" | "string_fragment")) {
                text.replace_range(place, "|");
            }
        }
        templates = tags::templates(&tags, root);
    }
    Ok(translation(&text, &templates))
}

/// The grammar takes a `let` that ends its line for a name, which `var` can never be.
fn respell_lone_lets<'s>(source: &'s str, root: Node) -> Cow<'s, str> {
    let mut text = Cow::Borrowed(source);
    for found in LET_AT_LINE_END.find_iter(source) {
        let word = found.start()..found.start() + "let".len();
        let token = root.descendant_for_byte_range(word.start, word.end);
        if token.is_some_and(|token| token.kind() == "identifier" && token.byte_range() == word) {
            text.to_mut().replace_range(word, "var");
        }
    }
    text
}
