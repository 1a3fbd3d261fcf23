//! YAML or JSON as a tree whose scalars are slices of the text, and so know their places.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use xxhash_rust::xxh3::xxh3_64_with_seed;
use yaml_rust2::parser::{Event, Parser};

use crate::syntax::ParseFailure;

const MAX_DEPTH: usize = 200;

pub struct Document<'s> {
    pub root: Value<'s>,
    /// Of all its scalars and their nesting.
    pub hash: u64,
    /// It holds only what comes before a syntax error.
    pub is_broken: bool,
}

pub enum Value<'s> {
    /// As it is written, without its quotes. Of a YAML scalar that is not its value so, one line.
    Scalar(&'s str),
    List(Vec<Value<'s>>),
    /// Keys and values in turn.
    Map(Vec<Value<'s>>),
}

impl<'s> Value<'s> {
    pub fn text(&self) -> Option<&'s str> {
        match *self {
            Self::Scalar(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'s str, &Self)> {
        let items = if let Self::Map(items) = self { &items[..] } else { &[] };
        items.as_chunks().0.iter().filter_map(|[key, value]| Some((key.text()?, value)))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn text_of(&self, key: &str) -> Option<&'s str> {
        self.get(key)?.text()
    }

    pub fn for_each_scalar(&self, visit: &mut impl FnMut(&'s str)) {
        match self {
            Self::Scalar(text) => visit(text),
            Self::List(items) | Self::Map(items) => {
                items.iter().for_each(|item| item.for_each_scalar(visit))
            }
        }
    }
}

impl<'s> Document<'s> {
    pub fn read(source: &'s str) -> Result<Self, ParseFailure> {
        let mut builder = Builder { open: vec![Value::List(Vec::new())], hash: 0 };
        let is_sound = match source.trim_start().starts_with('{') {
            true => read_json(source, &mut builder)?,
            false => read_yaml(source, &mut builder)?,
        };
        let is_broken = !is_sound || builder.open.len() > 1;
        while builder.open.len() > 1 {
            builder.close();
        }
        let first = match builder.open.pop() {
            Some(Value::List(documents)) => documents.into_iter().next(),
            _ => None,
        };
        Ok(Self { root: first.unwrap_or(Value::Scalar("")), hash: builder.hash, is_broken })
    }
}

struct Builder<'s> {
    /// The list of documents, and the collections that have not ended.
    open: Vec<Value<'s>>,
    hash: u64,
}

impl<'s> Builder<'s> {
    fn open(&mut self, collection: Value<'s>) -> Result<(), ParseFailure> {
        self.open.push(collection);
        if self.open.len() > MAX_DEPTH { Err(ParseFailure::TooDeep) } else { Ok(()) }
    }

    fn close(&mut self) {
        if self.open.len() > 1
            && let Some(collection) = self.open.pop()
        {
            self.add(collection, "");
        }
    }

    fn add(&mut self, value: Value<'s>, meaning: &str) {
        self.hash = xxh3_64_with_seed(meaning.as_bytes(), self.hash ^ self.open.len() as u64);
        if let Some(Value::List(items) | Value::Map(items)) = self.open.last_mut() {
            items.push(value);
        }
    }
}

/// Returns whether it got to the end.
fn read_json<'s>(source: &'s str, builder: &mut Builder<'s>) -> Result<bool, ParseFailure> {
    let mut scanner = Scanner::new(source, &ScannerOptions::default());
    loop {
        let token = match scanner.scan() {
            Ok(Some(token)) => token,
            end => return Ok(end.is_ok()),
        };
        let written = source.get(scanner.token_start()..scanner.token_end()).unwrap_or_default();
        match token {
            Token::OpenBrace => builder.open(Value::Map(Vec::new()))?,
            Token::OpenBracket => builder.open(Value::List(Vec::new()))?,
            Token::CloseBrace | Token::CloseBracket => builder.close(),
            Token::Comma | Token::Colon | Token::CommentLine(_) | Token::CommentBlock(_) => {}
            Token::String(value) => {
                let inner = written.get(1..written.len().saturating_sub(1)).unwrap_or_default();
                builder.add(Value::Scalar(inner), &value);
            }
            _ => builder.add(Value::Scalar(written), written),
        }
    }
}

/// Returns whether it got to the end.
fn read_yaml<'s>(source: &'s str, builder: &mut Builder<'s>) -> Result<bool, ParseFailure> {
    let mut parser = Parser::new_from_str(source);
    let mut cursor = Cursor { rest: source, line: 1, column: 0 };
    while let Ok((event, marker)) = parser.next_token() {
        match event {
            Event::StreamEnd => return Ok(true),
            Event::MappingStart(..) => builder.open(Value::Map(Vec::new()))?,
            Event::SequenceStart(..) => builder.open(Value::List(Vec::new()))?,
            Event::MappingEnd | Event::SequenceEnd => builder.close(),
            Event::Alias(anchor) => builder.add(Value::Scalar(""), &anchor.to_string()),
            Event::Scalar(value, ..) if value.is_empty() => builder.add(Value::Scalar(""), ""),
            Event::Scalar(value, ..) => {
                let rest = cursor.move_to(marker.line(), marker.col());
                builder.add(Value::Scalar(as_written(rest, &value)), &value);
            }
            _ => {}
        }
    }
    Ok(false)
}

/// The text at the start of `rest` that stands for the value.
fn as_written<'s>(rest: &'s str, value: &str) -> &'s str {
    let rest = rest.strip_prefix(['"', '\'']).unwrap_or(rest);
    let start = &rest[..rest.floor_char_boundary(value.len())];
    start.split(['\r', '\n']).next().unwrap_or_default()
}

/// The parser's own offsets count neither bytes nor letters throughout, but its lines and columns hold.
struct Cursor<'s> {
    rest: &'s str,
    line: usize,
    column: usize,
}

impl<'s> Cursor<'s> {
    /// It only goes forwards. Returns the text from there on.
    fn move_to(&mut self, line: usize, column: usize) -> &'s str {
        while (self.line, self.column) < (line, column)
            && let Some(letter) = self.rest.chars().next()
        {
            self.rest = &self.rest[letter.len_utf8()..];
            self.column += 1;
            if letter == '\n' || (letter == '\r' && !self.rest.starts_with('\n')) {
                (self.line, self.column) = (self.line + 1, 0);
            }
        }
        self.rest
    }
}

#[cfg(test)]
mod tests {
    use super::Document;

    #[test]
    fn scalars_are_found_after_any_text() {
        let source = "about: |\r\n  größer\r\n  ünd\r\nä: {ö: 'x', id: \"listPets\"}\r\n";
        let document = Document::read(source).unwrap();
        assert_eq!(document.root.get("ä").unwrap().text_of("id"), Some("listPets"));
        assert!(!document.is_broken && Document::read("{\"a\": [1").unwrap().is_broken);
    }
}
