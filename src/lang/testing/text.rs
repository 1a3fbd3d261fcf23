//! Small scanners for text that is not parsed: macro bodies, examples and runners' settings.

use rustc_hash::FxHashSet;
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The rest of the text from each place where `wanted` stands.
pub fn occurrences<'s>(text: &'s str, wanted: &'static str) -> impl Iterator<Item = &'s str> {
    memchr::memmem::find_iter(text.as_bytes(), wanted).map(|offset| &text[offset..])
}

/// The distinct identifiers, except those that follow one of the `declaring` keywords.
pub fn identifiers<'s>(
    pieces: impl IntoIterator<Item = &'s str>,
    declaring: &[&str],
) -> Vec<String> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for piece in pieces {
        let mut previous = "";
        for word in words(piece) {
            if !declaring.contains(&previous) && seen.insert(word) {
                found.push(word.to_owned());
            }
            previous = word;
        }
    }
    found
}

/// The text up to the bracket that closes the first one to open.
pub fn bracketed(text: &str) -> &str {
    let mut depth = 0usize;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth <= 1 => return &text[..=offset],
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    text
}

/// Whether every call of `function` on the first line has a plain string at that 0-based position.
pub fn has_literal_argument(text: &str, function: &str, position: usize) -> bool {
    let line = text.lines().next().unwrap_or("");
    let mut calls =
        line.match_indices(function).map(|(offset, _)| tokens(bracketed(&text[offset..])));
    calls.all(|call| {
        let mut rest = call.splitn(2, |token| *token == Token::Mark('(')).nth(1).unwrap_or(&[]);
        for _ in 0..position {
            rest = rest.get(value(rest).len() + 1..).unwrap_or(&[]);
        }
        matches!(value(rest), [Token::Text(text)] if !text.contains(['$', '{']))
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'s> {
    Word(&'s str),
    Text(String),
    Pattern(&'s str),
    Mark(char),
}

impl Token<'_> {
    /// A key may be written with or without quotes.
    pub fn as_key(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// The tokens of JSON, or of a script that is mostly an object literal.
pub fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let expects_value = matches!(tokens.last(), Some(Token::Mark(':' | '[' | '(' | ',' | '=')));
        rest = match first {
            '/' if after.starts_with('/') => after.split_once('\n').map_or("", |(_, rest)| rest),
            '/' if after.starts_with('*') => after.split_once("*/").map_or("", |(_, rest)| rest),
            '/' if expects_value => {
                let (pattern, rest) = until_unescaped(after, first);
                tokens.push(Token::Pattern(pattern));
                rest
            }
            '"' | '\'' | '`' => {
                let (text, rest) = until_unescaped(after, first);
                tokens.push(Token::Text(text.replace("\\\\", "\\").replace("\\/", "/")));
                rest
            }
            _ if is_word(first) => {
                let (word, rest) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
                tokens.push(Token::Word(word));
                rest
            }
            _ => {
                tokens.extend((!first.is_whitespace()).then_some(Token::Mark(first)));
                after
            }
        };
    }
    tokens
}

fn until_unescaped(text: &str, end: char) -> (&str, &str) {
    let mut is_escaped = false;
    for (offset, letter) in text.char_indices() {
        if (letter == end && !is_escaped) || (letter == '\n' && end != '`') {
            return (&text[..offset], &text[offset + 1..]);
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    (text, "")
}

/// The tokens up to the comma, semicolon or bracket that ends the value with which they start.
pub fn value<'t, 's>(tokens: &'t [Token<'s>]) -> &'t [Token<'s>] {
    let mut depth = 0usize;
    for (position, token) in tokens.iter().enumerate() {
        match token {
            Token::Mark(',' | ';' | ')' | ']' | '}') if depth == 0 => return &tokens[..position],
            Token::Mark('(' | '[' | '{') => depth += 1,
            Token::Mark(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
    }
    tokens
}

/// Every `key: value` and `key = value`, at any depth.
pub fn entries<'t, 's>(
    tokens: &'t [Token<'s>],
) -> impl Iterator<Item = (&'t str, &'t [Token<'s>])> {
    tokens.windows(2).enumerate().filter_map(|(position, pair)| {
        let key = pair[0].as_key().filter(|_| matches!(pair[1], Token::Mark(':' | '=')))?;
        Some((key, value(&tokens[position + 2..])))
    })
}

pub fn strings<'t>(tokens: &'t [Token]) -> impl Iterator<Item = &'t str> {
    tokens.iter().filter_map(|token| match token {
        Token::Text(text) => Some(text.as_str()),
        _ => None,
    })
}

/// Comments and trailing commas are allowed.
pub fn json(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}

pub fn yaml(text: &str) -> Option<Value> {
    fn convert(node: &Yaml) -> Value {
        match node {
            Yaml::String(text) => text.as_str().into(),
            Yaml::Boolean(truth) => (*truth).into(),
            Yaml::Array(items) => items.iter().map(convert).collect(),
            Yaml::Hash(entries) => entries
                .iter()
                .filter_map(|(key, value)| Some((key.as_str()?, convert(value))))
                .collect(),
            _ => Value::Null,
        }
    }
    // The loader copies what an alias stands for, and nested aliases would fill the memory.
    let has_aliases = text.contains(" &");
    YamlLoader::load_from_str(if has_aliases { "" } else { text }).ok()?.first().map(convert)
}

/// Its sections as objects of strings, as Python's tools read them.
pub fn ini(text: &str) -> Option<Value> {
    let mut parser = configparser::ini::Ini::new_cs();
    parser.set_multiline(true);
    parser.set_inline_comment_symbols(Some(&[]));
    serde_json::to_value(parser.read(text.to_owned()).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_found_past_comments_and_patterns() {
        let tokens =
            tokens("{ // a: 'no'\n find: /^a\\/'b/, /* c: 1 */ 'd': [f('x', \"y\")], e: 'z' }");
        let found: Vec<_> = entries(&tokens)
            .map(|(key, value)| (key, strings(value).collect::<Vec<_>>()))
            .collect();
        assert_eq!(found, [("find", vec![]), ("d", vec!["x", "y"]), ("e", vec!["z"])]);
    }

    #[test]
    fn an_ini_value_goes_on_over_indented_lines_and_past_comments() {
        let text =
            "[other]\r\nkey = no\r\n[tool:pytest]\r\nkey = a\r\n# no\r\n  b: c=d\r\nnext = d\r\n";
        let value = &ini(text).unwrap()["tool:pytest"]["key"];
        assert_eq!(Vec::from_iter(value.as_str().unwrap().split_whitespace()), ["a", "b:", "c=d"]);
    }
}
