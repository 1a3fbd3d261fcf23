//! Valid code that the grammars misread, respelled byte for byte.

use std::ops::Range;

use super::macros::is_shouted;
use crate::lang::conditionals::erase;

/// The arguments of a macro are searched for their end this far.
const MAX_ARGUMENT_TOKENS: usize = 200;

/// The tokens of a text.
#[derive(Clone, Copy)]
pub(super) struct Words<'s, 't> {
    pub source: &'s str,
    pub tokens: &'t [Range<usize>],
}

impl<'s> Words<'s, '_> {
    pub fn get(self, index: usize) -> &'s str {
        self.tokens.get(index).map_or("", |token| &self.source[token.clone()])
    }

    /// The parenthesis that closes the one at `open`.
    pub fn closing(self, open: usize) -> Option<usize> {
        if self.get(open) != "(" {
            return None;
        }
        let mut depth = 0;
        let is_last = |&index: &usize| {
            depth += i32::from(self.get(index) == "(") - i32::from(self.get(index) == ")");
            depth == 0
        };
        (open..open + MAX_ARGUMENT_TOKENS).find(is_last)
    }
}

pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

pub(super) fn apply(source: &str, tokens: &[Range<usize>], text: &mut [u8]) {
    let words = Words { source, tokens };
    // For each open brace, whether it holds statements.
    let mut blocks: Vec<bool> = Vec::new();
    // The last token that is not a directive, and the last that ends a statement with no semicolon.
    let (mut before, mut ended) = (";", usize::MAX);
    for (index, token) in tokens.iter().enumerate() {
        let (word, in_code) = (words.get(index), blocks.last() == Some(&true));
        let starts_statement = matches!(before, ";" | "{" | "}") || (in_code && before == ":");
        match word {
            _ if text[token.start] == b' ' => continue,
            _ if word.starts_with('#') => {
                hide_comments(&mut text[token.clone()]);
                continue;
            }
            "{" => blocks.push(
                matches!(before, ")" | "else" | "do" | "try" | "const" | "override" | "noexcept")
                    || (in_code && starts_statement),
            ),
            "}" => drop(blocks.pop()),
            // The grammar does not know `->*`.
            "-" if source[token.start..].starts_with("->*") && before != "operator" => {
                text[token.start..token.start + 2].copy_from_slice(b" +");
            }
            "operator" if matches!(before, "." | ">") && in_code => {
                name_operator(words, index, text)
            }
            _ if !starts_statement
                && blocks.last() == Some(&false)
                && wraps_field(words, index) =>
            {
                erase(text, token.clone());
                (text[token.start], text[tokens[index + 1].start]) = (b'(', b'*');
            }
            _ if starts_statement && is_shouted(word) => match words.closing(index + 1) {
                Some(close) if in_code && ends_unmarked(words, close) => {
                    (text[tokens[close].end], ended) = (b';', close);
                }
                Some(close) if !in_code && wraps_declaration(words, index + 1, close) => {
                    erase(text, token.start..tokens[index + 1].end);
                    erase(text, tokens[close].clone());
                }
                Some(close) if ends_unmarked(words, close) => ended = close,
                _ => {}
            },
            _ => {}
        }
        before = if index == ended { ";" } else { word };
    }
}

/// The grammar ends a macro at a comment, although a backslash continues it.
fn hide_comments(directive: &mut [u8]) {
    let continued = memchr::memrchr(b'\n', directive).unwrap_or(0);
    while let Some(start) = memchr::memmem::find(&directive[..continued], b"/*") {
        directive[start + 1] = b'+';
    }
}

/// `a.operator+(b)`, whose sign becomes a part of the name.
fn name_operator(words: Words, index: usize, text: &mut [u8]) {
    let start = words.tokens[index].end;
    let rest = &words.source[start..];
    let length = match rest.starts_with("()") {
        true => 2,
        false => rest.bytes().take_while(|byte| b"+-*/%^&|~!=<>[]".contains(byte)).count(),
    };
    if rest[length..].starts_with('(') {
        text[start..start + length].fill(b'_');
    }
}

/// A macro that stands for whole statements needs no semicolon.
fn ends_unmarked(words: Words, close: usize) -> bool {
    let next = words.get(close + 1);
    (is_name(next) || next.starts_with(['}', '#'])) && {
        let gap = &words.source[words.tokens[close].end..words.tokens[close + 1].start];
        gap.starts_with(char::is_whitespace) && gap.is_ascii() && gap.contains('\n')
    }
}

/// `UNUSED(static int count(void)) {`
fn wraps_declaration(words: Words, open: usize, close: usize) -> bool {
    let Some(inner) = (open + 1..close).find(|&index| words.get(index) == "(") else {
        return false;
    };
    inner > open + 2
        && (open + 1..inner).all(|index| is_name(words.get(index)) || words.get(index) == "*")
        && words.get(open + 1) != "new"
        && words.closing(inner) == Some(close - 1)
        && matches!(words.get(close + 1), "{" | ";")
}

/// `int CALLBACK(read)(void *self);`, where the macro stands for `(*read)`.
fn wraps_field(words: Words, index: usize) -> bool {
    [(1, "("), (3, ")"), (4, "(")].iter().all(|&(offset, mark)| words.get(index + offset) == mark)
        && is_shouted(words.get(index))
        && (is_name(words.get(index - 1)) || words.get(index - 1) == "*")
        && is_name(words.get(index + 2))
        && words.closing(index + 4).is_some_and(|close| words.get(close + 1) == ";")
}
