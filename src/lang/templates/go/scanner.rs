//! Finds the actions of a template, and writes what each names as `queries/go_template/code.scm`
//! expects it.

use std::ops::Range;

use crate::lang::templates::code::{Code, Token, find_from, text_at, tokens};
use crate::syntax::Translation;

/// Templates inside more than these are a part of the one around them.
const MAX_NESTING: usize = 16;
/// The keywords, and the functions that every template has.
const PREDEFINED: &[&str] = &[
    "if", "else", "end", "range", "with", "define", "template", "block", "break", "continue",
    "nil", "true", "false", "and", "or", "not", "len", "index", "slice", "call", "print", "printf",
    "println", "eq", "ne", "lt", "le", "gt", "ge",
];

pub fn translate(source: &str) -> Translation {
    let (mut writer, mut at) = (Writer::default(), 0);
    while let Some(open) = find_from(source, at, "{{") {
        let is_comment = source[open + 2..].trim_start_matches(['-', ' ']).starts_with("/*");
        let last = if is_comment { find_from(source, open, "*/") } else { Some(open + 2) };
        let Some(close) = last.and_then(|last| find_from(source, last, "}}")) else { break };
        at = close + 2;
        if !is_comment {
            let tokens = tokens(source, open + 2..close);
            writer.action(&tokens[usize::from(text_at(&tokens, 0) == "-")..], close);
        }
    }
    while !writer.open.is_empty() {
        writer.end(source.len()..source.len());
    }
    writer.code.finish()
}

#[derive(Default)]
struct Writer<'s> {
    code: Code,
    /// The actions that await their `end`. One that defines a template has its name and its keyword.
    open: Vec<Option<(Token<'s>, &'s str)>>,
    /// How many of them do.
    depth: usize,
}

impl<'s> Writer<'s> {
    fn action(&mut self, tokens: &[Token<'s>], close: usize) {
        let name = tokens.get(1).filter(|name| name.is_string() && name.text.len() > 2);
        match (text_at(tokens, 0), name) {
            (keyword @ ("define" | "block"), Some(&name)) if self.depth < MAX_NESTING => {
                self.pipeline(tokens);
                self.code.open_function(name.content().range(), name.end()..close);
                self.open.push(Some((name.content(), keyword)));
                self.depth += 1;
                return;
            }
            ("define" | "block" | "if" | "range" | "with", _) => self.open.push(None),
            ("end", _) => self.end(tokens[0].range()),
            ("template", Some(&name)) => self.code.string("throw ", name, ";"),
            _ => {}
        }
        self.pipeline(tokens);
    }

    fn end(&mut self, word: Range<usize>) {
        let Some((name, keyword)) = self.open.pop().flatten() else { return };
        self.depth -= 1;
        self.code.close_function(word);
        // Whoever parses the file gets what it defines. A block also runs whatever replaces it.
        match keyword {
            "block" => self.code.name("throw ", name.range(), ";"),
            _ => self.code.name("(", name.range(), ");"),
        }
    }

    fn pipeline(&mut self, tokens: &[Token]) {
        for (index, word) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
            let dot = tokens.get(index.wrapping_sub(1)).filter(|it| it.text == ".");
            if dot.is_some_and(|dot| dot.end() == word.start) {
                // Any other is the key of a map.
                if word.text.starts_with(char::is_uppercase) {
                    self.code.name("null.", word.range(), ";");
                }
            } else if !word.text.starts_with('$') && !PREDEFINED.contains(&word.text) {
                self.code.name("+", word.range(), ";");
            }
        }
    }
}
