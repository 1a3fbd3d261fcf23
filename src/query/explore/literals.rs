//! The names and paths in a question, which are taken as they are written.

use crate::base::error::Result;
use crate::base::paths;
use crate::graph::{Graph, SymbolRef};
use crate::query::lookup::find::last_name;
use crate::query::search::is_filler;
use crate::snapshot::text::TextIndex;
use crate::text::{stem, terms_of, words};

/// A pasted trace may hold hundreds.
const MAX_LITERALS: usize = 24;

#[derive(Default)]
pub struct Literals<'g> {
    /// For each name, the symbols that have it.
    pub names: Vec<Vec<SymbolRef<'g>>>,
    /// The files that are named or lie in a folder that is, by their place in the index.
    pub files: Vec<u32>,
    /// Names that the code does not even mention.
    pub unknown: Vec<String>,
}

impl<'g> Literals<'g> {
    pub fn find(graph: &'g Graph, index: &TextIndex, question: &str) -> Result<Self> {
        let mut literals = Self::default();
        // A route and the title of a test hold spaces.
        let mut phrases: Vec<_> =
            question.split('`').skip(1).step_by(2).map(str::to_owned).collect();
        let parts: Vec<_> = question.split_whitespace().collect();
        let routes = parts.windows(2).filter(|pair| pair[1].starts_with('/'));
        phrases.extend(
            routes.map(|pair| format!("{} {}", pair[0], pair[1].trim_end_matches(['?', ',', '.']))),
        );
        for phrase in phrases.iter().filter(|phrase| phrase.contains(' ')).take(MAX_LITERALS) {
            literals.names.extend(Some(graph.named(phrase)?).filter(|found| !found.is_empty()));
        }

        let tokens: Vec<_> = parts.iter().filter_map(|part| Token::new(part)).collect();
        let code = tokens.iter().filter(|token| token.is_code).count();
        // In a list of names, or alone, a plain word is a name too.
        let is_list = tokens.len() == 1 || 2 * code > tokens.len();
        for token in tokens.iter().filter(|token| token.is_code || is_list).take(MAX_LITERALS) {
            literals.add(graph, index, token)?;
        }
        literals.files.sort_unstable();
        Ok(literals)
    }

    fn add(&mut self, graph: &'g Graph, index: &TextIndex, token: &Token) -> Result<()> {
        let files = files_named(graph, index, token.text);
        if !files.is_empty() {
            self.files.extend(files);
            return Ok(());
        }
        let found = graph.look_up(token.text)?;
        if !found.is_empty() {
            self.names.push(found);
        } else if token.is_code && !token.text.contains('/') {
            let member = last_name(token.text);
            let mut is_mentioned = true;
            for term in terms_of(&words(member)) {
                is_mentioned &= !index.postings(&term)?.is_empty();
            }
            let is_mentioned =
                is_mentioned || !index.postings(&stem(&member.to_lowercase()))?.is_empty();
            self.unknown.extend((!is_mentioned).then(|| token.text.to_owned()));
        }
        Ok(())
    }
}

/// The files at or below a path, or else those whose path ends with it.
fn files_named(graph: &Graph, index: &TextIndex, path: &str) -> Vec<u32> {
    if !path.contains(['/', '.']) {
        return Vec::new();
    }
    let having = |test: &dyn Fn(&str) -> bool| -> Vec<u32> {
        (0..).zip(index.files()).filter(|(_, file)| test(&file.path)).map(|(at, _)| at).collect()
    };
    let readings = graph.readings_of(path).into_iter().filter(|reading| !reading.is_empty());
    let mut below = readings.map(|at| having(&|own| paths::is_within(own, &at)));
    below.find(|files| !files.is_empty()).unwrap_or_else(|| {
        having(&|own| own.strip_suffix(path).is_some_and(|head| head.ends_with('/')))
    })
}

struct Token<'q> {
    text: &'q str,
    /// It is written as no word of prose is.
    is_code: bool,
}

impl<'q> Token<'q> {
    /// `None` for a filler.
    fn new(part: &'q str) -> Option<Self> {
        let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
        let text =
            part.trim_start_matches(|letter| !is_name(letter) && !matches!(letter, '.' | '/'));
        let (text, is_called) =
            text.split_once('(').map_or((text, false), |(name, _)| (name, true));
        let text = text.trim_end_matches(|letter| !is_name(letter) && letter != '/');
        let text = text.strip_suffix("'s").unwrap_or(text).trim_end_matches('`');
        let is_code = is_called
            || part.contains('`')
            || text.contains(['_', '.', ':', '/', '#'])
            || (!text.contains('-') && words(text).len() > 1 && text.contains(char::is_lowercase));
        (text.contains(is_name) && (is_code || !is_filler(text))).then_some(Self { text, is_code })
    }
}

#[cfg(test)]
mod tests {
    use super::Token;

    #[test]
    fn names_are_told_from_prose() {
        let question = "Does `run` in src/a.x:12, (or Cart::total) call save(item) on HTTP read-only userId's?";
        let tokens = question.split(' ').filter_map(Token::new);
        let names: Vec<_> = tokens.filter(|token| token.is_code).map(|token| token.text).collect();
        assert_eq!(names, ["run", "src/a.x:12", "Cart::total", "save", "userId"]);
    }
}
