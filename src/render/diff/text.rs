//! The text of `diff`.

use super::digest::{self, Row, Section, Tone};
use crate::query::answers::{Diff, RiskLevel};
use crate::render::Render;
use crate::render::lines::{BAD, CAUTION, FAINT, GOOD, Lines, PLACE, PLAIN, STRONG};

/// Where a list may have more rows than this, each section grows in proportion.
const USUAL_MAX_ROWS: usize = 100;
/// A row names this many more places.
const MAX_PLACES: usize = 5;

impl Render for Diff {
    fn render(&self, revision: &str, out: &mut Lines) {
        out.line(STRONG, &format!("{revision}: {}", digest::summary(self)));
        let style = match self.risk.level {
            RiskLevel::Low => GOOD,
            RiskLevel::Medium => CAUTION,
            RiskLevel::High => BAD,
        };
        out.line(style, &format!("Risk {}: {}", self.risk.level, self.risk.reasons.join("; ")));
        let shows_all = out.max_rows() == usize::MAX;
        digest::sections(self, shows_all).iter().for_each(|section| lay_out(section, out));
    }
}

pub fn lay_out(section: &Section, out: &mut Lines) {
    if section.rows.is_empty() {
        return;
    }
    let cells = |row: &Row| {
        let style = match row.tone {
            Tone::Good => GOOD,
            Tone::Caution => CAUTION,
            Tone::Bad => BAD,
            Tone::Plain => PLAIN,
        };
        vec![
            (style, row.label.clone()),
            (PLACE, row.place()),
            (if row.label.is_empty() { style } else { PLAIN }, row.name.clone()),
            (FAINT, row.detail.clone()),
        ]
    };
    let limit = match out.max_rows() {
        usize::MAX => usize::MAX,
        most => section
            .usual_rows
            .min(most)
            .max(section.usual_rows.saturating_mul(most) / USUAL_MAX_ROWS),
    };
    if limit == 0 {
        return out.heading(&format!("{} (--all shows them)", section.title));
    }
    out.heading(&section.title);
    let most_places = if out.shows_all() { usize::MAX } else { MAX_PLACES };
    let mut table = Vec::new();
    for row in section.rows.iter().take(limit) {
        table.push(cells(row));
        let others = row.others.iter().take(most_places);
        table.extend(others.map(|(path, line)| cells(&Row::at(path, *line, ""))));
        let more = row.others.len().saturating_sub(most_places);
        table.extend(
            (more > 0).then(|| vec![(PLAIN, String::new()), (FAINT, format!("and {more} more"))]),
        );
    }
    out.table_of(usize::MAX, table);
    out.cut(section.rows.len().saturating_sub(limit));
}
