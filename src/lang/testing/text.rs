//! Searches in text that is not parsed, such as macro bodies and examples.

use rustc_hash::FxHashSet;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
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
