//! A diff as the comment on a pull request.
//!
//! The repository's text only ever stands in code spans, where GitHub and GitLab read no markup,
//! mention or reference. Rows are list items, because a table gives `|` a meaning even there.

use std::fmt::Write;

use super::digest::{self, Row, Section};
use super::{mermaid, percent_encode};
use crate::graph::Label;
use crate::query::Answer;
use crate::query::answers::Diff;
use crate::render::plain;

/// The first line, by which a job finds the comment that it posted before.
const MARKER: &str = "<!-- revgraph -->";
/// GitHub's limit is 65,536 characters. This counts bytes, and leaves a job room for a footer.
const MAX_BYTES: usize = 64_000;
/// Details are folded, so they can list more than a terminal should.
const MOST_ROWS: usize = 64;
/// A row names this many more places.
const MAX_PLACES: usize = 5;
const MAX_SPAN: usize = 300;

/// Places link to `web_address`, such as `https://example.com/team/app`, where they are in a commit.
pub fn markdown(answer: &Answer<Diff>, web_address: Option<&str>) -> String {
    let base = |Label { revision: commit, overlay }| {
        let address = web_address.filter(|_| overlay.is_none())?;
        let (scheme, rest) = address.trim_end_matches('/').split_once("://")?;
        Some(format!(
            "{}://{}/blob/{commit}",
            percent_encode(scheme),
            percent_encode(rest).replace("%3A", ":")
        ))
    };
    let report = Report {
        answer,
        sections: digest::sections(&answer.body, false),
        old: answer.subject.old.and_then(base),
        new: base(answer.subject.new),
    };
    let mut most_rows = MOST_ROWS;
    loop {
        let text = report.write(most_rows);
        if text.len() <= MAX_BYTES || most_rows == 0 {
            return text;
        }
        most_rows /= 2;
    }
}

struct Report<'a> {
    answer: &'a Answer<Diff>,
    sections: Vec<Section>,
    /// The addresses of the two revisions' files.
    old: Option<String>,
    new: Option<String>,
}

impl Report<'_> {
    fn write(&self, most_rows: usize) -> String {
        let diff = &self.answer.body;
        let mut text = format!("{MARKER}\n### revgraph: {} risk\n\n", diff.risk.level);
        for reason in &diff.risk.reasons {
            let _ = writeln!(text, "- {reason}");
        }
        let _ =
            writeln!(text, "\n`{}`: {}.", self.answer.subject.abbreviated(), digest::summary(diff));
        for note in &self.answer.notes {
            let _ = writeln!(text, "\nIncomplete: {note}.");
        }
        for section in self.sections.iter().filter(|section| section.is_urgent) {
            let _ = write!(text, "\n#### {}\n\n{}", section.title, self.list(section, most_rows));
        }
        if let Some(graph) = mermaid::graph(diff) {
            let _ = write!(text, "\n```mermaid\n{graph}```\n");
        }
        for section in self.sections.iter().filter(|it| !it.is_urgent && it.folded_rows > 0) {
            let (title, list) = (&section.title, self.list(section, most_rows));
            let _ = write!(text, "\n<details><summary>{title}</summary>\n\n{list}\n</details>\n");
        }
        text
    }

    fn list(&self, section: &Section, most_rows: usize) -> String {
        let shown = section.rows.len().min(most_rows).min(section.folded_rows);
        let mut list: String = section.rows[..shown].iter().map(|row| self.item(row)).collect();
        if shown < section.rows.len() {
            let _ = writeln!(
                list,
                "- … and {} more (`revgraph diff --all` lists them)",
                section.rows.len() - shown
            );
        }
        list
    }

    fn item(&self, row: &Row) -> String {
        let base = if row.is_old { &self.old } else { &self.new };
        let link = |path: &str, line: u32| {
            let at = code(&Row::at(path, line, "").place());
            let anchor = if line == 0 { String::new() } else { format!("#L{line}") };
            match base.as_ref().filter(|_| !at.is_empty()) {
                Some(base) => format!("[{at}]({base}/{}{anchor})", percent_encode(path)),
                None => at,
            }
        };
        let others = row.others.iter().take(MAX_PLACES).map(|(path, line)| link(path, *line));
        let more = row.others.len().checked_sub(MAX_PLACES).filter(|&more| more > 0);
        let others: Vec<_> = others.chain(more.map(|more| format!("and {more} more"))).collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!("\n  - also {}", others.join(", "))
        };
        let at = link(&row.path, row.line);
        let label = if row.label.is_empty() { String::new() } else { format!("**{}**", row.label) };
        let parts = [label, at, code(&row.name), code(&row.detail)];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        format!("- {}{others}\n", parts.join(" "))
    }
}

/// A code span whose fence is longer than any run of backticks in it.
fn code(text: &str) -> String {
    let whole = plain(text);
    let mut text: String = whole.chars().take(MAX_SPAN).collect();
    if text.is_empty() {
        return text;
    } else if text.len() < whole.len() {
        text.push('…');
    }
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}
