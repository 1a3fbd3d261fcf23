//! Gets the most out of a file that has a syntax error, or bytes that are not UTF-8.

use crate::facts::{Facts, Outline};
use crate::lang::Language;
use crate::syntax::{Mending, ParseFailure, with_malformed_bytes};

/// The hashes also cover the bytes that `text` has lost, so that an edit to them is a change.
pub(super) fn extract_file(
    language: &Language,
    bytes: &[u8],
    text: &str,
) -> Result<(Facts, Outline), ParseFailure> {
    let (facts, mut outline) = extract_mended(language, text)?;
    let Some(whole) = with_malformed_bytes(bytes, text) else { return Ok((facts, outline)) };
    let exact = extract_mended(language, &whole)?.1.symbols;
    let is_aligned = exact.iter().map(|it| it.line).eq(outline.symbols.iter().map(|it| it.line));
    let of_file = xxhash_rust::xxh3::xxh3_64(bytes);
    for (index, symbol) in outline.symbols.iter_mut().enumerate() {
        match exact.get(index).filter(|_| is_aligned) {
            Some(exact) => {
                (symbol.signature_hash, symbol.body_hash) = (exact.signature_hash, exact.body_hash)
            }
            None => symbol.body_hash ^= of_file,
        }
    }
    Ok((facts, outline))
}

/// After a syntax error, a mended text is taken if it shows more, or as much and no error.
fn extract_mended(language: &Language, text: &str) -> Result<(Facts, Outline), ParseFailure> {
    let mut best = language.syntax.extract(text)?;
    let Some(mending) = best.1.syntax_error.and_then(|_| Mending::of(text)) else {
        return Ok(best);
    };
    let worth = |(facts, outline): &(Facts, Outline)| {
        let is_sound = outline.syntax_error.is_none();
        // A comment that has lost its bracket has many sites.
        let sites = is_sound.then_some(facts.sites.len());
        (is_sound && mending.is_certain, outline.symbols.len(), sites)
    };
    for text in &mending.texts {
        match language.syntax.extract(text) {
            Ok(mended) if worth(&mended) > worth(&best) => best = mended,
            Err(ParseFailure::TimedOut) => return Err(ParseFailure::TimedOut),
            _ => {}
        }
    }
    best.1.syntax_error.get_or_insert(mending.line);
    Ok(best)
}
