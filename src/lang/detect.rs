//! The files whose language only their text tells.

use super::{LANGUAGES, Language};
use crate::base::paths;

/// An extension of one language that others use too.
pub(super) struct SharedExtension {
    pub extension: &'static str,
    /// The language of a file that its name gives to this one, if it is in any.
    pub language_of: fn(path: &str, text: &str) -> Option<&'static Language>,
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
