//! ERB. A template is the Ruby in its tags, one after another.

use super::{BEHAVIOUR, CONVENTIONS, QUERIES, RUBY, SEMANTICS, TYPES};
use crate::extract::{Conventions, Syntax};
use crate::lang::Language;
use crate::lang::templates::code::find_from;
use crate::syntax::{Reading, Translation};

pub static ERB: Language = Language {
    host: Some(&RUBY),
    ..Language::new("erb", &["erb"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_ruby::LANGUAGE.into(),
    QUERIES,
    TYPES,
    Conventions { reading: Reading::Translated(|source| Ok(translate(source))), ..CONVENTIONS },
);

fn translate(source: &str) -> Translation {
    let (mut translation, mut at) = (Translation::default(), 0);
    while let Some(start) = find_from(source, at, "<%").map(|open| open + 2) {
        // `<%%` is text.
        if source[start..].starts_with('%') {
            at = start + 1;
            continue;
        }
        let Some(end) = find_from(source, start, "%>") else { break };
        let tag = &source[start..end];
        let code = tag.strip_prefix('-').unwrap_or_else(|| tag.trim_start_matches('='));
        if !code.starts_with('#') {
            let first = end - code.len();
            let length = code.strip_suffix(['-', '=']).unwrap_or(code).len();
            translation.copy(source, first as u32..(first + length) as u32);
            translation.write("\n");
        }
        at = end + 2;
    }
    translation
}
