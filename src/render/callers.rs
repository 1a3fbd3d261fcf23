//! The text of `callers`, and of `callees` and `impact`, which have the same answer.

use super::lines::{FAINT, Lines, PLACE, PLAIN, Row};
use super::symbols::{list_candidates, title};
use super::{Render, count, place};
use crate::facts::short_name;
use crate::link::{Confidence, EdgeKind};
use crate::query::answers::{Reach, Reached};

impl Render for Reach {
    fn render(&self, revision: &str, out: &mut Lines) {
        if self.is_only_a_list() {
            return list_candidates(&self.symbols, revision, out);
        }
        for symbol in &self.symbols {
            let [results, guesses] = [&self.results, &self.guesses]
                .map(|rows| rows.iter().filter(|row| row.of == symbol.id).collect::<Vec<_>>());
            let distinct = |key: fn(&Reached) -> &str| {
                results.iter().map(|row| key(row)).collect::<std::collections::BTreeSet<_>>().len()
            };
            let found = match distinct(|row| &row.symbol.id) {
                0 => format!("no {}s", self.direction.noun()),
                symbols => format!(
                    "{} in {}",
                    count(symbols, self.direction.noun()),
                    count(distinct(|row| &row.symbol.path), "file")
                ),
            };
            let doubt = if guesses.is_empty() {
                String::new()
            } else {
                format!(", and {}", count(guesses.len(), "guess"))
            };
            out.heading(&format!("{} has {found}{doubt} at {revision}", title(symbol)));
            let mut budget = out.max_rows();
            for level in results.chunk_by(|a, b| a.depth == b.depth) {
                if budget == 0 {
                    out.cut(results.iter().filter(|row| row.depth >= level[0].depth).count());
                    break;
                }
                if results.last().is_some_and(|last| last.depth > 1) {
                    out.heading(&format!("{} away", count(level[0].depth, "step")));
                }
                out.table_of(budget, level.iter().map(|row| reached_row(row)));
                budget = budget.saturating_sub(level.len());
            }
            if !guesses.is_empty() {
                out.heading("Guesses: the name matches, but the receiver's type is unknown");
                out.table_of(out.max_rows() / 4, guesses.into_iter().map(reached_row));
            }
        }
        super::flows::touched_flows(self.flows.as_deref().unwrap_or_default(), out);
    }
}

fn reached_row(row: &Reached) -> Row {
    let target =
        row.through.as_ref().or((row.via != row.of).then_some(&row.via)).map(|id| short_name(id));
    let mut remarks = Vec::new();
    remarks.extend((row.kind != EdgeKind::Calls).then(|| row.kind.to_string()));
    remarks.extend(target.map(|name| format!("via {name}")));
    remarks.extend((row.confidence == Confidence::Inferred).then(|| "inferred".into()));
    let declared = if row.symbol.path == row.path {
        String::new()
    } else {
        place(&row.symbol.path, row.symbol.line)
    };
    vec![
        (PLACE, place(&row.path, row.line)),
        (PLAIN, row.symbol.qualified_name.clone()),
        (PLACE, declared),
        (FAINT, remarks.join(", ")),
    ]
}
