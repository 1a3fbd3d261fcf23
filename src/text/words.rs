//! Finds the identifiers in code, and turns their words into terms.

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
    use crate::base::words::words;

    #[test]
    fn a_compound_meets_its_parts() {
        let terms: Vec<_> = terms_of(&words("file_names")).collect();
        assert_eq!(terms, [stem("file"), stem("name"), stem("filename")]);
    }
}
