//! The text of a search.

use super::lines::{FAINT, Lines, PLAIN, STRONG};
use super::symbols::symbol_row;
use super::{Render, count};
use crate::query::answers::Matches;

const MAX_DETAIL: usize = 100;

impl Render for Matches {
    fn render(&self, revision: &str, out: &mut Lines) {
        out.line(STRONG, &format!("{} at {revision}", count(self.results.len(), "match")));
        if !self.suggestions.is_empty() {
            out.line(PLAIN, &format!("Did you mean {}?", self.suggestions.join(", ")));
        }
        let rows = self.results.iter().map(|found| {
            let detail = match &found.excerpt {
                Some(excerpt) => format!("{}: {}", excerpt.line, excerpt.text),
                None => found.signature.clone(),
            };
            let mut row = symbol_row(&found.symbol);
            row.push((FAINT, detail.chars().take(MAX_DETAIL).collect()));
            row
        });
        out.table_of(usize::MAX, rows);
    }
}
