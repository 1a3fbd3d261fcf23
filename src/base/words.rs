//! The words of a name, in whatever style it is written.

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
}
