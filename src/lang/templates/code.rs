//! Splits the expressions of a template into tokens, and writes chosen ones as TypeScript.
//!
//! The grammar sees a blank name or string in the place of each, so that what is written is valid
//! whatever the template says. Its nodes still have the text of the template.

use std::ops::Range;

use crate::syntax::Translation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// With its quotes.
    String,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    /// Its offset in the file.
    pub start: usize,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_string(self) -> bool {
        self.kind == Kind::String
    }

    /// What is between the quotes of a string.
    pub fn content(self) -> Self {
        let text = self.text.get(1..self.text.len().saturating_sub(1)).unwrap_or_default();
        Self { text, start: self.start + 1, ..self }
    }
}

/// A string that is not closed ends them.
pub fn tokens(source: &str, piece: Range<usize>) -> Vec<Token<'_>> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
    let (mut found, mut rest) = (Vec::new(), source[piece.clone()].trim_start());
    while let Some(first) = rest.chars().next() {
        let word_length = || rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '"' | '\'' | '`' => match string_length(rest) {
                Some(length) => (Kind::String, length),
                None => break,
            },
            '0'..='9' => (Kind::Number, word_length()),
            _ if is_letter(first) => (Kind::Word, word_length()),
            _ if rest.starts_with("||") || rest.starts_with("??") => (Kind::Sign, 2),
            _ => (Kind::Sign, first.len_utf8()),
        };
        found.push(Token { kind, text: &rest[..length], start: piece.end - rest.len() });
        rest = rest[length..].trim_start();
    }
    found
}

fn string_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The text of the token at an index, or none.
pub fn text_at<'s>(tokens: &[Token<'s>], index: usize) -> &'s str {
    tokens.get(index).map_or("", |token| token.text)
}

/// Where `wanted` next stands, from an offset on.
pub fn find_from(source: &str, start: usize, wanted: &str) -> Option<usize> {
    Some(start + memchr::memmem::find(source.as_bytes().get(start..)?, wanted.as_bytes())?)
}

#[derive(Default)]
pub struct Code(Translation);

impl Code {
    pub fn write(&mut self, code: &str) {
        self.0.write(code);
    }

    /// Writes a piece of the file as a name, between two bits of code.
    pub fn name(&mut self, before: &str, piece: Range<usize>, after: &str) {
        self.put(before, &"_".repeat(piece.len()), piece, after);
    }

    pub fn string(&mut self, before: &str, string: Token, after: &str) {
        self.put(
            before,
            &format!("'{}'", "_".repeat(string.text.len() - 2)),
            string.range(),
            after,
        );
    }

    /// Opens a function that starts with the tag whose `header` follows its name.
    pub fn open_function(&mut self, name: Range<usize>, header: Range<usize>) {
        let closer = header.end..header.end + 1;
        self.name("function ", name, "(");
        self.name("", header, "){");
        self.name("", closer, ";");
    }

    /// `end` is a piece of its last tag.
    pub fn close_function(&mut self, end: Range<usize>) {
        self.name("", end, "}");
    }

    pub fn finish(self) -> Translation {
        self.0
    }

    fn put(&mut self, before: &str, blank: &str, piece: Range<usize>, after: &str) {
        self.0.write(before);
        self.0.stand_in(blank, piece.start as u32..piece.end as u32);
        self.0.write(after);
    }
}

#[cfg(test)]
mod tests {
    use super::tokens;

    #[test]
    fn tokens_keep_their_places_and_end_at_an_open_string() {
        let source = "{{ größe.0||'a\\'b' → \"c }}";
        let found = tokens(source, 2..source.len() - 2);
        let texts: Vec<_> = found.iter().map(|token| &source[token.range()]).collect();
        assert_eq!(texts, ["größe", ".", "0", "||", "'a\\'b'", "→"]);
    }
}
