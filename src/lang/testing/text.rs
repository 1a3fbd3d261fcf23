//! Searches in text that is not parsed, such as macro bodies and examples.

use std::sync::LazyLock;

use regex::Regex;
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

/// Whether every call of `function` on the first line has a plain string at that 0-based position.
/// It is asked of a few lines in any language, for which no grammar fits.
pub fn has_literal_argument(text: &str, function: &str, position: usize) -> bool {
    let line = text.lines().next().unwrap_or("");
    line.match_indices(function).all(|(offset, _)| {
        let arguments = bracketed(&text[offset..]).split_once('(').map_or("", |call| call.1);
        matches!(argument(arguments, position)[..], [only]
            if only.starts_with(['"', '\'', '`']) && !only.contains(['$', '{']))
    })
}

/// Its strings, and each of its other characters.
fn argument(arguments: &str, position: usize) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let texts = r#""(\\[^\n]|[^"\n])*"?|'(\\[^\n]|[^'\n])*'?|`(\\.|[^`])*`?"#;
        Regex::new(&format!(r"(?s)//[^\n]*|/\*.*?\*/|{texts}|[^ \t\r\n]")).expect("it is valid")
    });
    let (mut found, mut index, mut depth) = (Vec::new(), 0, 0usize);
    for token in TOKEN.find_iter(arguments).map(|token| token.as_str()) {
        match token {
            "," if depth == 0 && index < position => index += 1,
            "," | ";" | ")" | "]" | "}" if depth == 0 => break,
            _ if token.starts_with("//") || token.starts_with("/*") => {}
            _ => {
                depth += usize::from(matches!(token, "(" | "[" | "{"));
                depth -= usize::from(matches!(token, ")" | "]" | "}"));
                found.extend((index == position).then_some(token));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::has_literal_argument;

    #[test]
    fn an_argument_is_literal_if_it_is_one_plain_string() {
        for call in [r#"get(f(a, "b,"), 'it\'s')"#, "get(\n a, // one\n /* two */ `b`,\n)"] {
            assert!(has_literal_argument(call, "get", 1), "{call}");
        }
        for call in [
            "get(a, 'b' + c)",
            "get(a, f'b')",
            "get(a, `${b}`)",
            "get('a')",
            "get(a, 'b') + get(a, b)",
        ] {
            assert!(!has_literal_argument(call, "get", 1), "{call}");
        }
    }
}
