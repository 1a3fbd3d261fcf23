//! `search`: symbols by their name, a part of it, or its words.

use rayon::prelude::*;
use serde::Serialize;

use super::graph::SymbolRef;
use super::show::signature_text;
use super::{Answer, Graph, Symbol};
use crate::error::{Error, ErrorKind, Result};
use crate::facts::{DeclFlags, SymbolKind};

/// The symbols that a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matches {
    /// Best first.
    pub results: Vec<Match>,
}

/// One symbol that a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The symbol.
    pub symbol: Symbol,
    /// Its declaration without the body, on one line.
    pub signature: String,
}

/// From the best kind of match to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    SameWords,
    Prefix,
    WordsInName,
    Part,
    WordsInQualifiedName,
}

struct Wanted<'q> {
    text: &'q str,
    words: Vec<String>,
    joined: String,
}

pub fn search(
    graph: &Graph,
    query: &str,
    kinds: &[SymbolKind],
    limit: usize,
) -> Result<Answer<Matches>> {
    let words = words_of(query);
    let wanted = Wanted { text: query.trim(), joined: words.concat(), words };
    if wanted.text.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "there is nothing to search for")
            .with_hint("give a name, a part of one, or some of its words"));
    }
    let files = graph.all_files()?;
    let symbols = files
        .par_iter()
        .flat_map_iter(|file| file.symbols())
        .filter(|symbol| kinds.is_empty() || kinds.contains(&symbol.kind()));
    let mut found: Vec<_> = symbols
        .filter_map(|symbol| {
            Some((wanted.fit(symbol)?, obscurity(symbol), symbol.name().len(), symbol))
        })
        .collect();
    found.sort_unstable();
    let omitted = found.len().saturating_sub(limit);
    let describe = |&(.., symbol): &(_, _, _, SymbolRef)| {
        Ok(Match {
            symbol: symbol.into(),
            signature: signature_text(symbol, &graph.source(symbol.file).unwrap_or_default()),
        })
    };
    let results = found.par_iter().take(limit).map(describe).collect::<Result<_>>()?;
    Ok(Answer::of(graph, Matches { results })
        .omitting(omitted, || format!("{omitted} more match; `--limit` shows them")))
}

impl Wanted<'_> {
    fn fit(&self, symbol: SymbolRef) -> Option<Fit> {
        let (name, qualified) = (symbol.name(), symbol.qualified_name());
        if name == self.text || qualified == self.text {
            return Some(Fit::Exact);
        }
        let letters = |text: &str| {
            text.chars()
                .filter(|letter| letter.is_alphanumeric())
                .flat_map(char::to_lowercase)
                .collect::<String>()
        };
        let qualified_letters = letters(qualified);
        if self.words.is_empty() || !self.words.iter().all(|word| qualified_letters.contains(word))
        {
            return None;
        }
        let has_words = |own: &[String]| {
            self.words.iter().all(|word| own.iter().any(|own| own.starts_with(word)))
        };
        let (name_letters, name_words) = (letters(name), words_of(name));
        match () {
            () if name_letters == self.joined || qualified_letters == self.joined => {
                Some(Fit::SameWords)
            }
            () if name_letters.starts_with(&self.joined) => Some(Fit::Prefix),
            () if has_words(&name_words) => Some(Fit::WordsInName),
            () if name_letters.contains(&self.joined) => Some(Fit::Part),
            // A class's name alone should not list each of its members.
            () => (has_words(&words_of(qualified))
                && self.words.iter().any(|word| name_letters.contains(word)))
            .then_some(Fit::WordsInQualifiedName),
        }
    }
}

/// Lower for what people more often look for: types and public functions outside of tests.
fn obscurity(symbol: SymbolRef) -> u8 {
    let in_tests = words_of(symbol.path())
        .iter()
        .any(|word| matches!(word.as_str(), "test" | "tests" | "spec" | "fixtures" | "testdata"));
    let by_kind = match symbol.kind() {
        kind if kind.is_type() => 0,
        kind if kind.is_callable() && !symbol.has(DeclFlags::CONSTRUCTOR) => 2,
        SymbolKind::Test | SymbolKind::Field => 6,
        _ => 4,
    };
    8 * u8::from(in_tests) + by_kind + u8::from(!symbol.has(DeclFlags::EXPORTED))
}

/// Splits at punctuation and where the case changes: `parseHTTPHeader2` is parse, http, header2.
fn words_of(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let (mut letters, mut previous) = (text.chars().peekable(), ' ');
    while let Some(letter) = letters.next() {
        let ends_acronym =
            previous.is_uppercase() && letters.peek().is_some_and(|next| next.is_lowercase());
        let starts_word = !previous.is_alphanumeric()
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

#[cfg(test)]
mod tests {
    #[test]
    fn splits_names_of_every_style() {
        assert_eq!(super::words_of("parseHTTPHeader2"), ["parse", "http", "header2"]);
        assert_eq!(super::words_of("MAX_SIZE::to_u8"), ["max", "size", "to", "u8"]);
    }
}
