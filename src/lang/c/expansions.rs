//! The functions that a file defines by using a macro of its own, which names them by its arguments.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::macros::tokens;
use super::patches::{Words, is_name};
use crate::extract::Expansion;

/// A file that makes more is a table, which no call is likely to name.
const MAX_FUNCTIONS: usize = 2_000;

/// A function in a macro.
struct Template<'s> {
    name: Vec<Piece<'s>>,
    is_static: bool,
}

enum Piece<'s> {
    Text(&'s str),
    Argument(usize),
}

pub(super) fn functions(source: &str) -> Vec<Expansion> {
    if !may_define_a_block(source) {
        return Vec::new();
    }
    let tokens = tokens(source);
    let words = Words { source, tokens: &tokens };
    let (mut macros, mut found) = (FxHashMap::default(), Vec::new());
    // For each open brace, whether it is that of a namespace.
    let mut blocks = Vec::new();
    for index in 0..tokens.len() {
        match words.get(index) {
            "{" => blocks.push(
                (index.saturating_sub(2)..index)
                    .any(|it| matches!(words.get(it), "extern" | "namespace")),
            ),
            "}" => drop(blocks.pop()),
            word if word.starts_with('#') => macros.extend(templates(word)),
            word if blocks.last() != Some(&false) && found.len() < MAX_FUNCTIONS => {
                let templates: &[Template] = macros.get(word).map_or(&[], Vec::as_slice);
                found.extend(templates.iter().filter_map(|it| expand(it, words, index)));
            }
            _ => {}
        }
    }
    found
}

/// Spares most files a pass over their tokens.
fn may_define_a_block(source: &str) -> bool {
    let mut is_continued = false;
    source.lines().any(|line| {
        let is_directive = is_continued || line.trim_start().starts_with('#');
        is_continued = is_directive && line.ends_with('\\');
        is_directive && line.contains('{')
    })
}

/// The name of the macro that a directive defines, and the functions in it.
fn templates(directive: &str) -> Option<(&str, Vec<Template<'_>>)> {
    let text = directive[1..].trim_start().strip_prefix("define").filter(|it| it.contains('{'))?;
    // A `#` starts no directive here, and a backslash is no token.
    let tokens = tokens(&text.replace('\\', " ").replace('#', "^"));
    let words = Words { source: text, tokens: &tokens };
    let close = words.closing(1).filter(|_| tokens[0].end == tokens[1].start)?;
    let parameters: Vec<_> = (2..close).step_by(2).map(|index| words.get(index)).collect();
    let (mut found, mut depth, mut is_static) = (Vec::new(), 0, false);
    for index in close + 1..tokens.len() {
        match words.get(index) {
            "{" => depth += 1,
            "}" | ";" => (depth, is_static) = (depth - i32::from(words.get(index) == "}"), false),
            "static" => is_static = true,
            "(" if depth == 0
                && words.closing(index).is_some_and(|end| words.get(end + 1) == "{") =>
            {
                let mut first = index - 1;
                while first > close + 3
                    && words.get(first - 1) == "#"
                    && words.get(first - 2) == "#"
                {
                    first -= 3;
                }
                let piece = |word| {
                    parameters
                        .iter()
                        .position(|&it| it == word)
                        .map_or(Piece::Text(word), Piece::Argument)
                };
                let name: Vec<_> =
                    (first..index).step_by(3).map(|it| piece(words.get(it))).collect();
                let has_type = first > close + 1;
                if has_type && name.iter().any(|piece| matches!(piece, Piece::Argument(_))) {
                    found.push(Template { name, is_static });
                }
            }
            _ => {}
        }
    }
    Some((words.get(0), found))
}

fn expand(template: &Template, words: Words, index: usize) -> Option<Expansion> {
    let close = words.closing(index + 1)?;
    let inside = &words.source[words.tokens[index + 1].end..words.tokens[close].start];
    let spell = |piece: &Piece| match *piece {
        Piece::Text(text) => Some(text.to_owned()),
        Piece::Argument(position) => Some(inside.split(',').nth(position)?.trim().to_owned()),
    };
    let function: String = template.name.iter().map(spell).collect::<Option<_>>()?;
    let is_word = function.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let narrow = |range: Range<usize>| range.start as u32..range.end as u32;
    (is_name(&function) && is_word).then(|| Expansion {
        function,
        is_private: template.is_static,
        name: narrow(words.tokens[index].clone()),
        extent: narrow(words.tokens[index].start..words.tokens[close].end),
    })
}
