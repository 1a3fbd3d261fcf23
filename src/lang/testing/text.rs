//! Searches in text that is not parsed, such as macro bodies and examples.

use rustc_hash::FxHashSet;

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
