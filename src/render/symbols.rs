//! The text of the answers about symbols.

use super::lines::{FAINT, PLACE, PLAIN, Page, Row, STRONG};
use super::{Render, count, place};
use crate::facts::short_name;
use crate::link::{Confidence, EdgeKind};
use crate::query::Symbol;
use crate::query::answers::{Definitions, Reach, Reached, Route};

/// A type or a file that is longer than this is shown as a list of its members.
const MAX_SHOWN_LINES: usize = 120;

pub fn symbol_row(symbol: &Symbol) -> Row {
    vec![
        (PLACE, place(&symbol.path, symbol.line)),
        (FAINT, symbol.kind.to_string()),
        (PLAIN, symbol.qualified_name.clone()),
    ]
}

fn title(symbol: &Symbol) -> String {
    format!("{} ({}, {})", symbol.qualified_name, symbol.kind, place(&symbol.path, symbol.line))
}

fn list_candidates(symbols: &[Symbol], revision: &str, page: &mut Page) {
    page.line(STRONG, &format!("{} at {revision}", count(symbols.len(), "match")));
    page.table(symbols.iter().map(symbol_row));
}

impl Render for Definitions {
    fn render(&self, revision: &str, page: &mut Page) {
        if self.results.is_empty() {
            return list_candidates(&self.symbols, revision, page);
        }
        for definition in &self.results {
            let symbol = &definition.symbol;
            page.heading(&format!("{} at {revision}", title(symbol)));
            let is_summary = !symbol.kind.is_callable()
                && !definition.members.is_empty()
                && definition.source.lines().count() > MAX_SHOWN_LINES.max(page.max_rows());
            // A docstring is already a part of the source.
            let doc_is_inside =
                definition.doc.lines().next().is_some_and(|line| definition.source.contains(line));
            definition
                .doc
                .lines()
                .filter(|_| is_summary || !doc_is_inside)
                .for_each(|line| page.line(FAINT, format!("  {line}").trim_end()));
            page.blank();
            if is_summary {
                page.line(
                    PLAIN,
                    &format!(
                        "  {} … to line {} (--all shows the source)",
                        definition.signature, symbol.end_line
                    ),
                );
            } else {
                page.source(definition.first_line, &definition.source);
            }
            let is_shown = |member: &&Symbol| {
                !is_summary
                    && member.path == symbol.path
                    && (symbol.line..=symbol.end_line).contains(&member.line)
            };
            let members: Vec<_> =
                definition.members.iter().filter(|member| !is_shown(member)).collect();
            if !members.is_empty() {
                page.heading(&count(members.len(), "member"));
                page.table(members.into_iter().map(symbol_row));
            }
        }
    }
}

impl Render for Reach {
    fn render(&self, revision: &str, page: &mut Page) {
        if self.is_only_a_list() {
            return list_candidates(&self.symbols, revision, page);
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
            page.heading(&format!("{} has {found}{doubt} at {revision}", title(symbol)));
            let mut budget = page.max_rows();
            for level in results.chunk_by(|a, b| a.depth == b.depth) {
                if budget == 0 {
                    page.cut(results.iter().filter(|row| row.depth >= level[0].depth).count());
                    break;
                }
                if results.last().is_some_and(|last| last.depth > 1) {
                    page.heading(&format!("{} away", count(level[0].depth, "step")));
                }
                page.table_of(budget, level.iter().map(|row| reached_row(row)));
                budget = budget.saturating_sub(level.len());
            }
            if !guesses.is_empty() {
                page.heading("Guesses: the name matches, but the receiver's type is unknown");
                page.table_of(page.max_rows() / 4, guesses.into_iter().map(reached_row));
            }
        }
        super::flows::touched_flows(self.flows.as_deref().unwrap_or_default(), page);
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

impl Render for Route {
    fn render(&self, revision: &str, page: &mut Page) {
        if !self.found {
            return page.line(STRONG, &format!("No path in this direction at {revision}; calls on receivers of unknown type are not followed"));
        }
        page.line(
            STRONG,
            &format!("A path of {} at {revision}", count(self.steps.len() - 1, "step")),
        );
        let rows = self.steps.iter().map(|step| {
            let how = match step.kind {
                None => String::new(),
                Some(EdgeKind::Overrides) => "dispatches to".into(),
                Some(kind) => kind.to_string(),
            };
            let site = step
                .kind
                .filter(|&kind| kind != EdgeKind::Overrides)
                .map(|_| format!("from {}", place(&step.path, step.line)));
            vec![
                (FAINT, how),
                (PLAIN, step.symbol.qualified_name.clone()),
                (PLACE, place(&step.symbol.path, step.symbol.line)),
                (FAINT, site.unwrap_or_default()),
            ]
        });
        page.table_of(usize::MAX, rows);
    }
}
