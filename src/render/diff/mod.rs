//! The text of `diff`.

use super::inventory::problems;
use super::page::{BAD, CAUTION, FAINT, GOOD, PLACE, PLAIN, Page, STRONG};
use super::symbols::symbol_row;
use super::{Render, count, place, short_name};
use crate::query::answers::{ChangeKind, Diff};

impl Render for Diff {
    fn render(&self, revision: &str, page: &mut Page) {
        page.line(
            STRONG,
            &format!(
                "{revision}: {} changed, {} impacted",
                count(self.changes.len(), "symbol"),
                self.impacted.len()
            ),
        );
        if !self.changes.is_empty() {
            page.heading("Changed");
            page.table(self.changes.iter().map(|change| {
                let style = match change.kinds[0] {
                    ChangeKind::Added => GOOD,
                    ChangeKind::Removed => BAD,
                    _ => CAUTION,
                };
                let kinds: Vec<_> =
                    change.kinds.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect();
                [vec![(style, kinds.join(", "))], symbol_row(&change.symbol)].concat()
            }));
        }
        let mut budget = page.max_rows();
        for level in self.impacted.chunk_by(|a, b| a.depth == b.depth) {
            if budget == 0 {
                page.cut(self.impacted.iter().filter(|row| row.depth >= level[0].depth).count());
                break;
            }
            page.heading(&format!("Impacted, {} away", count(level[0].depth, "step")));
            page.table_of(
                budget,
                level.iter().map(|row| {
                    vec![
                        (PLACE, place(&row.symbol.path, row.line)),
                        (PLAIN, row.symbol.qualified_name.clone()),
                        (FAINT, format!("{} {}", row.kind, short_name(&row.via))),
                    ]
                }),
            );
            budget = budget.saturating_sub(level.len());
        }
        problems("Not analysed", &self.unanalysed, page);
    }
}
