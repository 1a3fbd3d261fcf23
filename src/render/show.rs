//! The text of `show`.

use super::lines::{FAINT, Lines, PLAIN};
use super::symbols::{list_candidates, symbol_row, title};
use super::{Render, count};
use crate::query::Symbol;
use crate::query::answers::{Definition, Definitions};

/// A type or a file that is longer than this is shown as a list of its members.
const MAX_SHOWN_LINES: usize = 120;

impl Render for Definitions {
    fn render(&self, revision: &str, out: &mut Lines) {
        if self.results.is_empty() {
            return list_candidates(&self.symbols, revision, out);
        }
        for definition in &self.results {
            let symbol = &definition.symbol;
            out.heading(&format!("{} at {revision}", title(symbol)));
            let is_summary = !symbol.kind.is_callable()
                && !definition.members.is_empty()
                && definition.source.lines().count() > MAX_SHOWN_LINES.max(out.max_rows());
            // A docstring is already a part of the source.
            let doc_is_inside =
                definition.doc.lines().next().is_some_and(|line| definition.source.contains(line));
            definition
                .doc
                .lines()
                .filter(|_| is_summary || !doc_is_inside)
                .for_each(|line| out.line(FAINT, format!("  {line}").trim_end()));
            out.blank();
            if is_summary {
                out.line(
                    PLAIN,
                    &format!(
                        "  {} … to line {} (--all shows the source)",
                        definition.signature, symbol.end_line
                    ),
                );
            } else {
                sources(definition, out);
            }
            let is_shown = |member: &&Symbol| {
                !is_summary
                    && member.path == symbol.path
                    && (symbol.line..=symbol.end_line).contains(&member.line)
            };
            let members: Vec<_> =
                definition.members.iter().filter(|member| !is_shown(member)).collect();
            if !members.is_empty() {
                out.heading(&count(members.len(), "member"));
                out.table(members.into_iter().map(symbol_row));
            }
        }
    }
}

fn sources(definition: &Definition, out: &mut Lines) {
    let others = definition.other_sources.iter().map(|range| (range.line, &range.text));
    let mut runs: Vec<_> = others.chain([(definition.first_line, &definition.source)]).collect();
    runs.sort_unstable();
    for (place, (line, text)) in runs.into_iter().enumerate() {
        if place > 0 {
            out.line(FAINT, "  …");
        }
        out.source(line, text);
    }
}
