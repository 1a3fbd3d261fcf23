//! The files whose language only their text tells.

use super::{LANGUAGES, Language};
use crate::base::paths;

/// An extension of one language that others use too.
pub(super) struct SharedExtension {
    pub extension: &'static str,
    /// The language of a file that its name gives to this one, if it is in any.
    pub language_of: fn(path: &str, text: &str) -> Option<&'static Language>,
}

/// How a language tells its files among those that are mostly data or prose, such as `.xml`.
pub(super) struct Claim {
    /// Asked of every path that has no language by its extension.
    pub by_path: fn(path: &str) -> Odds,
    /// Asked unless the odds are none. Of the languages that say yes, the first in the list wins.
    pub by_text: fn(text: &str, odds: Odds) -> bool,
}

/// What a path says for a language.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Odds {
    None,
    Possible,
    Likely,
    Certain,
}

/// The [`Odds`] of one path for each language with a [`Claim`]. With the text, they decide.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Claims(u32);

impl Claims {
    pub fn on(path: &str) -> Self {
        let odds = claimants().map(|(shift, _, claim)| ((claim.by_path)(path) as u32) << shift);
        Self(odds.sum())
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn to_bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    pub fn language_of(self, text: &str) -> Option<&'static Language> {
        const ODDS: [Odds; 4] = [Odds::None, Odds::Possible, Odds::Likely, Odds::Certain];
        claimants().find_map(|(shift, language, claim)| {
            let odds = ODDS[(self.0 >> shift) as usize % ODDS.len()];
            (odds != Odds::None && (claim.by_text)(text, odds)).then_some(language)
        })
    }
}

/// Each with the place of its two bits in [`Claims`].
fn claimants() -> impl Iterator<Item = (u32, &'static Language, &'static Claim)> {
    let all = LANGUAGES.iter().filter_map(|&language| Some((language, language.claim.as_ref()?)));
    (0..).step_by(2).zip(all).map(|(shift, (language, claim))| (shift, language, claim))
}

/// Whether the file may be in another language than its name suggests, or in none.
pub fn is_told_by_content(path: &str) -> bool {
    let mut shared = LANGUAGES.iter().filter_map(|language| language.shared_extension.as_ref());
    paths::file_name(path).rsplit_once('.').is_none_or(|(_, ending)| {
        shared.any(|shared| shared.extension.eq_ignore_ascii_case(ending))
    })
}

/// `named` is the language by its name, if it has one.
pub fn by_content(
    path: &str,
    text: &str,
    named: Option<&'static Language>,
) -> Option<&'static Language> {
    match named.map(|language| &language.shared_extension) {
        None => interpreted_by(text),
        Some(Some(shared)) => (shared.language_of)(path, text),
        Some(None) => named,
    }
}

/// The language of the program that a `#!` line names.
fn interpreted_by(text: &str) -> Option<&'static Language> {
    let mut words =
        text.strip_prefix("#!")?.lines().next()?.split_whitespace().map(paths::file_name);
    let program =
        words.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    let program = program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    LANGUAGES.iter().copied().find(|language| language.interpreters.contains(&program))
}
