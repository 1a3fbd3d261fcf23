//! The text of flows.

use super::lines::{FAINT, Lines, PLACE, PLAIN, Row, STRONG};
use super::{Render, count, place};
use crate::link::EdgeKind;
use crate::query::Symbol;
use crate::query::answers::{EntryKind, EntryPoint, Flow, Flows};

const FOLDED_NAMES: usize = 3;
/// Deeper steps are indented no further, and say their depth.
const MAX_INDENT: usize = 24;

impl Render for Flows {
    fn render(&self, revision: &str, out: &mut Lines) {
        if !self.is_list {
            for flow in &self.flows {
                let kind = flow.kind.map_or(String::new(), |kind| format!(" ({kind})"));
                let (name, steps) = (&flow.symbol.qualified_name, count(flow.steps.len(), "step"));
                out.heading(&format!("{name}{kind} takes {steps} at {revision}"));
                out.table_of(usize::MAX, flow_rows(flow));
            }
            return;
        }
        out.line(STRONG, &format!("{} at {revision}", count(self.flows.len(), "flow")));
        for group in self.flows.chunk_by(|a, b| title(a) == title(b)) {
            out.heading(title(&group[0]));
            for Flow { symbol, steps, .. } in group {
                out.table([vec![
                    (STRONG, symbol.qualified_name.clone()),
                    (PLACE, place(&symbol.path, symbol.line)),
                ]]);
                let names: Vec<_> = steps.iter().map(|step| &*step.symbol.qualified_name).collect();
                if !names.is_empty() {
                    out.line(PLAIN, &format!("    → {}", names.join(" → ")));
                }
            }
        }
    }
}

fn title(flow: &Flow) -> &'static str {
    match flow.kind {
        _ if flow.is_example => "In examples and scripts",
        Some(EntryKind::Main) => "Programs",
        Some(EntryKind::Route) => "Routes",
        Some(EntryKind::Command) => "Commands",
        Some(EntryKind::Handler) => "Handlers",
        Some(EntryKind::Api) | None => "Public API",
    }
}

/// The start of a flow, then its steps as an indented tree.
pub fn flow_rows(flow: &Flow) -> impl Iterator<Item = Row> {
    let steps = flow.steps.iter().map(|step| {
        let how = match step.kind {
            EdgeKind::References => "passed on",
            EdgeKind::Overrides => "by dispatch",
            _ => "",
        };
        row(&step.symbol, step.depth, how, &step.folded)
    });
    [row(&flow.symbol, 0, "", &flow.folded)].into_iter().chain(steps)
}

fn row(symbol: &Symbol, depth: usize, how: &str, folded: &[String]) -> Row {
    let level = if depth > MAX_INDENT { format!("{depth}: ") } else { String::new() };
    let name = format!("{}{level}{}", "  ".repeat(depth.min(MAX_INDENT)), symbol.qualified_name);
    let mut remarks = Vec::from_iter((!how.is_empty()).then(|| how.to_owned()));
    if !folded.is_empty() {
        let (named, rest) = folded.split_at(folded.len().min(FOLDED_NAMES));
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        remarks.push(format!("+ {}{more}", named.join(", ")));
    }
    vec![(PLAIN, name), (PLACE, place(&symbol.path, symbol.line)), (FAINT, remarks.join("; "))]
}

/// The section of a report that names the routes and flows which a change touches.
pub fn touched_flows(entries: &[EntryPoint], out: &mut Lines) {
    if !entries.is_empty() {
        out.heading(&format!("Touches {}", count(entries.len(), "flow")));
        let row = |EntryPoint { symbol, kind }: &EntryPoint| {
            vec![
                (PLACE, place(&symbol.path, symbol.line)),
                (FAINT, kind.to_string()),
                (PLAIN, symbol.qualified_name.clone()),
            ]
        };
        out.table_of(out.max_rows().div_ceil(4), entries.iter().map(row));
    }
}
