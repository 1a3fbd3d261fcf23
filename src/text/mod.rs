//! Turns source files into an inverted index of their words. It knows nothing of the store, of
//! revisions or of ranking.
//!
//! [`words`] splits names and prose alike. A [`Builder`] credits each word to the innermost symbol
//! around it, and gives a list of [`Hit`]s for each term. There are three sorts of term: the
//! [`stem`] of a word, the stem of neighbouring words of a name written as one, and the
//! [`spelling`] of a word that is a part of a declared name.

mod builder;
mod postings;
mod words;

pub use crate::base::words::words;
pub use builder::{Builder, SymbolText};
pub use postings::{Hit, decode_postings};
pub use words::{SPELLINGS, identifiers, spelling, stem, terms_of};
