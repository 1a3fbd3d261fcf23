//! The text of a search.

use super::lines::{FAINT, PLAIN, Page, STRONG};
use super::symbols::symbol_row;
use super::{Render, count};
use crate::query::answers::Matches;

const MAX_DETAIL: usize = 100;

impl Render for Matches {
    fn render(&self, revision: &str, page: &mut Page) {
        page.line(STRONG, &format!("{} at {revision}", count(self.results.len(), "match")));
        if !self.suggestions.is_empty() {
            page.line(PLAIN, &format!("Did you mean {}?", self.suggestions.join(", ")));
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
        page.table_of(usize::MAX, rows);
    }
}
