//! From what was typed to the terms that are looked up.

use crate::base::role::Role;
use crate::text::{stem, words};

/// One bit for each word tells which of them a symbol has.
const MAX_WORDS: usize = 64;
/// What two neighbouring words count for when they are neighbours in a name too.
const PAIR: f32 = 0.5;

/// English function words, and those that say what is wanted rather than what it is about.
const FILLERS: &str = "a about an and any are as at be been being both but by can could did do does \
    doesn doing don each for from had has have how i if in into is isn it its may me might must my \
    no not of on or our s should so some such t than that the their them then there these they \
    this those through to too us very via was we were what when where whether which while who why \
    will with would you your explain happen happens work works fix fixes fixed bug please";

pub struct Question {
    /// In lower case, each once, and without fillers unless there is nothing else.
    pub words: Vec<String>,
    /// First one for each of the words, then those for neighbouring words.
    pub terms: Vec<Term>,
    roles: Vec<Role>,
}

pub struct Term {
    pub stem: String,
    pub weight: f32,
}

pub fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler.eq_ignore_ascii_case(word))
}

impl Question {
    pub fn new(text: &str) -> Self {
        let mut all = Vec::new();
        for name in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            let words = words(name);
            let is_filler = matches!(&words[..], [only] if is_filler(only));
            all.extend(words.into_iter().map(|word| (word, is_filler)));
        }
        let only_fillers = all.iter().all(|&(_, is_filler)| is_filler);
        let roles = text.split_whitespace().filter_map(|word| {
            let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
            role_asked_for_by(&word.to_lowercase())
        });
        let mut question = Self { words: Vec::new(), terms: Vec::new(), roles: roles.collect() };
        for (word, is_filler) in &all {
            if (only_fillers || !is_filler) && question.words.len() < MAX_WORDS {
                question.words.extend(
                    question.terms.iter().all(|term| term.stem != stem(word)).then(|| word.clone()),
                );
                question.add(word, 1.0);
            }
        }
        for pair in all.windows(2).filter(|pair| !pair[0].1 || !pair[1].1).take(MAX_WORDS) {
            question.add(&[&*pair[0].0, &pair[1].0].concat(), PAIR);
        }
        question
    }

    /// Whether code of this role counts in full.
    pub fn wants(&self, role: Role) -> bool {
        role == Role::Product || self.roles.contains(&role)
    }

    fn add(&mut self, word: &str, weight: f32) {
        let stem = stem(word);
        if self.terms.iter().all(|term| term.stem != stem) {
            self.terms.push(Term { stem, weight });
        }
    }
}

/// The role that a word of a question asks for.
fn role_asked_for_by(word: &str) -> Option<Role> {
    match word {
        "test" | "tests" | "tested" | "testing" | "fixture" | "fixtures" => Some(Role::Test),
        "example" | "examples" | "benchmark" | "benchmarks" | "demo" | "script" | "scripts" => {
            Some(Role::Example)
        }
        "generated" => Some(Role::Generated),
        "vendor" | "vendored" => Some(Role::Vendored),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fillers_count_only_inside_names_or_alone() {
        assert_eq!(
            Question::new("How does isEmpty work in a list?").words,
            ["is", "empty", "list"]
        );
        assert_eq!(Question::new("work").words, ["work"]);
        assert_eq!(Question::new("parse the parsed text").words, ["parse", "text"]);
    }
}
