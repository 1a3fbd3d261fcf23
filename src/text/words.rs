//! Splits and stems text as code needs.

use rust_stemmers::{Algorithm, Stemmer};

/// The mark with which every [`spelling`] starts, so that they are neighbours among sorted terms.
pub const SPELLINGS: &str = "=";
/// A longer word is a hash or encoded data.
const MAX_WORD: usize = 40;

/// The runs of letters, digits and underscores.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let ends = |letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric() && letter != '_';
    text.split(ends).filter(|run| !run.is_empty())
}

/// Splits at punctuation and where the case changes: `parseHTTPHeader2` is parse, http, header2.
pub fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.chars().collect();
    let is_lowercase = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for (at, &letter) in letters.iter().enumerate() {
        let is_plural = letters.get(at + 1) == Some(&'s') && !is_lowercase(at + 2);
        let ends_acronym = is_lowercase(at + 1) && !is_plural;
        let starts_word = !previous.is_alphanumeric()
            || is_unspaced(previous)
            || is_unspaced(letter)
            || (letter.is_uppercase() && (!previous.is_uppercase() || ends_acronym));
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !starts_word => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}

/// Kana and ideographs, which are written without spaces. Their pairs stand in for words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// The term that a lower-case word shares with its other forms.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The term under which the symbols are listed whose name holds this very word.
pub fn spelling(word: &str) -> String {
    [SPELLINGS, word].concat()
}

/// The stems of a name's words, then those of each two neighbours written as one. So `file_name`
/// is found by `filename`, and the order of words counts.
pub fn terms_of(words: &[String]) -> impl Iterator<Item = String> {
    let pairs = words.windows(2).map(<[String]>::concat);
    let all = words.iter().cloned().chain(pairs);
    all.filter(|word| (2..=MAX_WORD).contains(&word.len())).map(|word| stem(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_names_of_every_style() {
        assert_eq!(words("parseHTTPHeader2"), ["parse", "http", "header2"]);
        assert_eq!(words("MAX_SIZE::to_u8"), ["max", "size", "to", "u8"]);
        assert_eq!(words("loadURLsFromIDs"), ["load", "urls", "from", "ids"]);
        assert_eq!(words("größeÄndern 注文id"), ["größe", "ändern", "注", "文", "id"]);
    }

    #[test]
    fn a_compound_meets_its_parts() {
        let terms: Vec<_> = terms_of(&words("file_names")).collect();
        assert_eq!(terms, [stem("file"), stem("name"), stem("filename")]);
    }
}
