//! The tokens of a build script with braces and C's comments. No grammar here reads Groovy.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'s> {
    Word(&'s str),
    /// A string, as it is written between its quotes.
    Text(&'s str),
    /// Punctuation, or the end of a line.
    Mark(char),
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[A-Za-z0-9_]+|[!-~\n]"#;
    Regex::new(pattern).expect("it is a valid pattern")
});

pub fn tokens(script: &str) -> Vec<Token<'_>> {
    let found = TOKEN.find_iter(script).map(|found| found.as_str());
    let tokens = found.filter_map(|text| match text.chars().next()? {
        first if first.is_ascii_alphanumeric() || first == '_' => Some(Token::Word(text)),
        mark if text.len() == 1 => Some(Token::Mark(mark)),
        '/' => None,
        quote => Some(Token::Text(text.trim_matches(quote))),
    });
    tokens.collect()
}
