//! Declarations as tokens. Facts keep too little of a type to tell whether two are the same.

use std::cell::OnceCell;
use std::ops::Range;

use super::alias::Alias;
use crate::link::DeclRef;

const LONG_MARKS: &[&str] = &["...", "::", "->", "=>", "**"];
/// The characters of a signature that are shown.
const MAX_SHOWN: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Lexicon {
    Slashes,
    /// As with slashes, but an apostrophe may start a name, comments nest and strings may be raw.
    Lifetimes,
    Hashes,
}

/// The source of one file.
pub struct Code<'s> {
    pub source: &'s str,
    lexicon: Lexicon,
    tokens: OnceCell<Vec<&'s str>>,
    line_starts: OnceCell<Vec<usize>>,
}

/// A symbol in its source.
pub struct Declared<'c, 's> {
    pub code: &'c Code<'s>,
    pub decl: DeclRef<'s>,
    pub signature: Range<usize>,
    pub name_offset: usize,
    /// Those that are to be written out in its types.
    pub aliases: &'c [Alias<'s>],
}

impl<'s> Code<'s> {
    pub fn new(source: &'s str, lexicon: Lexicon) -> Self {
        Self { source, lexicon, tokens: OnceCell::new(), line_starts: OnceCell::new() }
    }

    pub fn tokens(&self) -> &[&'s str] {
        self.tokens.get_or_init(|| tokens(self.source, self.lexicon).collect())
    }

    /// For a part of the source.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr().saturating_sub(self.source.as_ptr().addr()).min(self.source.len())
    }

    /// For a line and a column in bytes, both counted from one.
    pub fn offset_at(&self, line: u32, column: u32) -> usize {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(self.source.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let start = starts.get(line.saturating_sub(1) as usize);
        let offset = start.map(|start| start + column.saturating_sub(1) as usize);
        offset.unwrap_or(usize::MAX).min(self.source.len())
    }

    /// The place among some of its tokens of the one at an offset.
    pub fn index_at(&self, tokens: &[&str], offset: usize) -> usize {
        tokens.partition_point(|token| self.offset_of(token) + token.len() <= offset)
    }

    /// The source from the first of some tokens to the last.
    pub fn span(&self, tokens: &[&str]) -> &'s str {
        let Some((first, last)) = tokens.first().zip(tokens.last()) else { return "" };
        &self.source[self.offset_of(first)..self.offset_of(last) + last.len()]
    }

    pub fn before(&self, offset: usize) -> &'s str {
        self.source.get(..offset).unwrap_or_default()
    }

    /// Some of its tokens on one line, spaced as they are written.
    pub fn one_line(&self, tokens: &[&str]) -> String {
        let count =
            tokens.iter().rposition(|it| !matches!(*it, ":" | "=" | "=>" | "{" | ";" | ","));
        let (mut line, mut end) = (String::new(), 0);
        for token in &tokens[..count.map_or(0, |last| last + 1)] {
            let closes = matches!(*token, ")" | "]" | ">");
            if closes && line.ends_with(',') {
                line.pop();
            }
            let is_tight = closes || line.is_empty() || line.ends_with(['(', '[', '<']);
            line.extend((self.offset_of(token) != end && !is_tight).then_some(' '));
            line.push_str(&token.split_whitespace().collect::<Vec<_>>().join(" "));
            end = self.offset_of(token) + token.len();
        }
        match line.char_indices().nth(MAX_SHOWN) {
            Some((cut, _)) => format!("{}…", &line[..cut]),
            None => line,
        }
    }
}

impl<'s> Declared<'_, 's> {
    /// Those of its signature, without the decorators and attributes that lead it.
    pub fn tokens(&self) -> Vec<&'s str> {
        let text = self.code.source.get(self.signature.clone()).unwrap_or_default();
        let all: Vec<_> = tokens(text, self.code.lexicon).collect();
        let name = self.code.index_at(&all, self.name_offset).min(all.len());
        let mut kept = without_decorators(&all[..name]);
        kept.extend(&all[name..]);
        kept
    }
}

pub fn tokens(mut text: &str, lexicon: Lexicon) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            text = text.trim_start();
            let comment = comment_length(text, lexicon);
            let (token, rest) = text.split_at(comment.or_else(|| token_length(text, lexicon))?);
            text = rest;
            if comment.is_none() {
                return Some(token);
            }
        }
    })
}

fn comment_length(text: &str, lexicon: Lexicon) -> Option<usize> {
    if text.starts_with(if lexicon == Lexicon::Hashes { "#" } else { "//" }) {
        return Some(text.find('\n').unwrap_or(text.len()));
    } else if lexicon == Lexicon::Hashes || !text.starts_with("/*") {
        return None;
    }
    let (bytes, mut depth, mut at) = (text.as_bytes(), 1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match &bytes[at..] {
            [b'*', b'/', ..] => (depth - 1, at + 2),
            [b'/', b'*', ..] if lexicon == Lexicon::Lifetimes => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

fn token_length(text: &str, lexicon: Lexicon) -> Option<usize> {
    let word = |text: &str| text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
    let (first, length) = (text.chars().next()?, word(text));
    let has_lifetimes = lexicon == Lexicon::Lifetimes;
    let fenced = text[length..].trim_start_matches('#');
    Some(match first {
        _ if has_lifetimes && matches!(&text[..length], "r" | "br") && fenced.starts_with('"') => {
            let start = text.len() - fenced.len();
            let end = ["\"", &text[length..start]].concat();
            fenced[1..].find(&end).map_or(text.len(), |at| start + 1 + at + end.len())
        }
        _ if length > 0 => length,
        '\'' if has_lifetimes && word(&text[1..]) > 0 => {
            let end = 1 + word(&text[1..]);
            end + usize::from(text[end..].starts_with('\''))
        }
        '"' | '\'' | '`' => string_length(text, !has_lifetimes),
        _ => LONG_MARKS
            .iter()
            .find(|it| text.starts_with(**it))
            .map_or(first.len_utf8(), |it| it.len()),
    })
}

fn string_length(text: &str, may_be_triple: bool) -> usize {
    let bytes = text.as_bytes();
    let quote = &bytes[..if may_be_triple && bytes.starts_with(&[bytes[0]; 3]) { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() && !bytes[at..].starts_with(quote) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + quote.len()).min(bytes.len())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

pub fn is_lifetime(token: &str) -> bool {
    token.starts_with('\'') && !token.ends_with('\'')
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

/// The places of the tokens that no bracket holds, with the outermost brackets themselves. It ends
/// before a bracket that closes what did not open here.
pub fn outermost<'t>(tokens: &'t [&str]) -> impl Iterator<Item = usize> + 't {
    let (mut brackets, mut angles) = (0_usize, 0_usize);
    let depths = tokens.iter().map_while(move |token| {
        let before = brackets + angles;
        match *token {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets = brackets.checked_sub(1)?,
            // In a value it may be a shift or a comparison, which nothing closes.
            "<" if brackets == 0 => angles += 1,
            ">" if brackets == 0 => angles = angles.saturating_sub(1),
            _ => {}
        }
        Some(before.min(brackets + angles))
    });
    depths.enumerate().filter(|&(_, depth)| depth == 0).map(|(index, _)| index)
}

/// The place of the first of these marks that no bracket holds.
pub fn find(tokens: &[&str], marks: &[&str]) -> Option<usize> {
    outermost(tokens).find(|&index| marks.contains(&tokens[index]))
}

/// What stands before the first of these marks, and after it.
pub fn cut<'t, 's>(tokens: &'t [&'s str], marks: &[&str]) -> (&'t [&'s str], &'t [&'s str]) {
    find(tokens, marks).map_or((tokens, &[]), |at| (&tokens[..at], &tokens[at + 1..]))
}

/// The parts between marks, but for empty ones.
pub fn split<'t, 's>(mut tokens: &'t [&'s str], marks: &[&str]) -> Vec<&'t [&'s str]> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let (part, rest) = cut(tokens, marks);
        parts.extend((!part.is_empty()).then_some(part));
        tokens = rest;
    }
    parts
}

/// If they start with that bracket, what it holds and what follows it. Else nothing, and all.
pub fn group<'t, 's>(tokens: &'t [&'s str], open: &str) -> (&'t [&'s str], &'t [&'s str]) {
    if tokens.first() != Some(&open) {
        return (&[], tokens);
    }
    outermost(tokens)
        .nth(1)
        .map_or((&tokens[1..], &[]), |end| (&tokens[1..end], &tokens[end + 1..]))
}

/// A text to compare, blind to the kind of quotes and to commas before a closing bracket.
pub fn spell(tokens: &[&str]) -> String {
    let is_trailing = |index: usize| {
        matches!(tokens[index], "," | ";")
            && tokens.get(index + 1).is_none_or(|next| matches!(*next, ")" | "]" | "}" | ">"))
    };
    let kept = (0..tokens.len()).filter(|&index| !is_trailing(index));
    kept.map(|index| tokens[index].replace('\'', "\"")).collect::<Vec<_>>().join(" ")
}

/// Without `@name(…)` anywhere, and without `[…]` at the start.
pub fn without_decorators<'s>(mut tokens: &[&'s str]) -> Vec<&'s str> {
    let mut kept = Vec::new();
    loop {
        tokens = match tokens {
            [] => return kept,
            ["[", ..] if kept.is_empty() => group(tokens, "[").1,
            ["@", _, rest @ ..] => {
                let dotted = rest.chunks(2).take_while(|pair| pair.len() == 2 && pair[0] == ".");
                group(&rest[2 * dotted.count()..], "(").1
            }
            [first, rest @ ..] => {
                kept.push(*first);
                rest
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_hide_their_brackets() {
        let text = "f<'a>(/* ( /* ) */ */ '(', r#\"\")\"#, \"é\\\"\") // )\n-> 'b'";
        let all: Vec<_> = tokens(text, Lexicon::Lifetimes).collect();
        let (inside, rest) = group(&all[4..], "(");
        assert_eq!(split(inside, &[","]), [["'('"], ["r#\"\")\"#"], ["\"é\\\"\""]]);
        assert_eq!((all[2], rest), ("'a", &["->", "'b'"][..]));
    }

    #[test]
    fn text_that_ends_too_early_is_read_to_its_end() {
        for text in ["\"é\\", "/* é", "r#\"é", "'''é'", "(é<"] {
            for lexicon in [Lexicon::Slashes, Lexicon::Lifetimes, Lexicon::Hashes] {
                let all: Vec<_> = tokens(text, lexicon).collect();
                assert!(all.concat().len() <= text.len() && group(&all, "(").0.len() <= all.len());
            }
        }
    }
}
