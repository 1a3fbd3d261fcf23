//! The text of `explain`.

use super::lines::{CAUTION, FAINT, GOOD, Lines, PLAIN, STRONG};
use super::{Render, count, place};
use crate::query::answers::{Cause, ExplainedEdge, ExplainedSite, Explanation};

/// Deeper steps are shown if they are decisive, or if all is asked for.
const MAX_DEPTH: usize = 3;

impl Render for Explanation {
    fn render(&self, revision: &str, out: &mut Lines) {
        let (place, sites) = (place(&self.path, self.line), count(self.sites.len(), "site"));
        out.line(STRONG, &format!("{place} has {sites} at {revision}"));
        out.source(self.line, &self.source);
        self.causes.iter().for_each(|cause| out.warning(&spell(cause)));
        self.sites.iter().for_each(|site| render_site(site, out));
        if !self.other_edges.is_empty() {
            out.heading("Implied by method sets or by the file's path");
            self.other_edges.iter().for_each(|edge| out.line(GOOD, &format!("  {}", target(edge))));
        }
        if self.syntax.is_empty() {
            return;
        }
        if !out.shows_all() && !self.sites.is_empty() {
            out.blank();
            let hint = "A name that is not listed is a local, a declaration, or matched by no pattern; --all shows the syntax.";
            return out.line(FAINT, hint);
        }
        out.heading("Syntax, as the patterns see it");
        for node in &self.syntax {
            let field = node.field.as_ref().map_or(String::new(), |field| format!("{field}: "));
            let text = node.text.as_ref().map_or(String::new(), |text| format!("  {text}"));
            let kind =
                if node.named { format!("({})", node.kind) } else { format!("{:?}", node.kind) };
            out.line(PLAIN, &format!("{}{field}{kind}{text}", indent(node.depth)));
        }
    }
}

fn render_site(site: &ExplainedSite, out: &mut Lines) {
    out.heading(&format!("Column {}, {} `{}`", site.column, site.role, site.name));
    if site.edges.is_empty() {
        out.line(CAUTION, "  no edge");
    }
    for edge in &site.edges {
        out.line(if edge.to.is_some() { GOOD } else { CAUTION }, &format!("  {}", target(edge)));
    }
    site.cause.iter().for_each(|cause| out.warning(&spell(cause)));
    for limit in &site.limits {
        out.warning(&format!("  a look-up was cut short at {limit}"));
    }
    let shows_all = out.shows_all();
    let shown = site.steps.iter().filter(|it| shows_all || it.decisive || it.depth < MAX_DEPTH);
    for step in shown.clone() {
        let mark = if step.decisive { "  ✗" } else { "   " };
        let margin = indent(step.depth);
        let style = if step.decisive || site.cause.is_none() { PLAIN } else { FAINT };
        out.line(style, &format!("{mark}{margin}{} → {}", step.question, step.finding));
        step.notes.iter().for_each(|note| out.line(FAINT, &format!("     {margin}[{note}]")));
    }
    out.cut(site.steps.len() - shown.count());
    for symbol in &site.namesakes {
        let place = place(&symbol.path, symbol.line);
        out.line(
            FAINT,
            &format!("  same name: {} ({}, {place})", symbol.qualified_name, symbol.kind),
        );
    }
}

fn target(edge: &ExplainedEdge) -> String {
    let Some(to) = &edge.to else { return format!("{} by name alone: a guess", edge.kind) };
    let misfit = if edge.misfit { ", which does not take these arguments" } else { "" };
    let (name, place) = (&to.qualified_name, place(&to.path, to.line));
    let confidence = format!("{:?}", edge.confidence).to_lowercase();
    format!("{} {name} ({}, {place}), {confidence}{misfit}", edge.kind, to.kind)
}

fn spell(cause: &Cause) -> String {
    format!("  cause ({}): {}", cause.kind, cause.text)
}

fn indent(depth: usize) -> String {
    "  ".repeat(depth + 1)
}
