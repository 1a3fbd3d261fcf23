//! The text of `diff`, `merge-check` and `history`.

use super::digest::{self, Row, Section, Tone};
use crate::query::answers::{Diff, History, MergeCheck, RiskLevel};
use crate::render::lines::{BAD, CAUTION, FAINT, GOOD, PLACE, PLAIN, Page, STRONG};
use crate::render::symbols::symbol_row;
use crate::render::{Render, count, place};

/// On a page that allows more rows than this, each section grows in proportion.
const USUAL_PAGE: usize = 100;

impl Render for Diff {
    fn render(&self, revision: &str, page: &mut Page) {
        page.line(STRONG, &format!("{revision}: {}", digest::summary(self)));
        let style = match self.risk.level {
            RiskLevel::Low => GOOD,
            RiskLevel::Medium => CAUTION,
            RiskLevel::High => BAD,
        };
        page.line(style, &format!("Risk {}: {}", self.risk.level, self.risk.reasons.join("; ")));
        let shows_all = page.max_rows() == usize::MAX;
        digest::sections(self, shows_all).iter().for_each(|section| lay_out(section, page));
    }
}

fn lay_out(section: &Section, page: &mut Page) {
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
    let limit = match page.max_rows() {
        usize::MAX => usize::MAX,
        most => {
            section.usual_rows.min(most).max(section.usual_rows.saturating_mul(most) / USUAL_PAGE)
        }
    };
    if limit == 0 {
        return page.heading(&format!("{} (--all shows them)", section.title));
    }
    page.heading(&section.title);
    page.table_of(limit, section.rows.iter().map(cells));
}

impl Render for MergeCheck {
    fn render(&self, revision: &str, page: &mut Page) {
        let sides = revision.replace("..", " and ");
        let (conflicts, broken) = (
            count(self.conflicts.len(), "textual conflict"),
            count(self.broken.len(), "broken reference"),
        );
        page.line(STRONG, &format!("Merging {sides}: {conflicts}, {broken}"));
        if !self.conflicts.is_empty() {
            page.heading(&format!("Textual conflicts: {}", self.conflicts.len()));
            page.table(
                self.conflicts
                    .iter()
                    .map(|row| vec![(PLACE, row.path.clone()), (CAUTION, row.reason.clone())]),
            );
        }
        lay_out(&digest::broken(&self.broken), page);
        lay_out(&digest::problems("Not analysed", &self.unanalysed), page);
        lay_out(&digest::problems("Changed settings", &self.settings), page);
    }
}

impl Render for History {
    fn render(&self, revision: &str, page: &mut Page) {
        if !self.candidates.is_empty() {
            page.line(STRONG, &format!("{} at {revision}", count(self.candidates.len(), "match")));
            page.table(self.candidates.iter().map(symbol_row));
        }
        for history in &self.results {
            let (symbol, changes) = (&history.symbol, count(history.commits.len(), "change"));
            let at = place(&symbol.path, symbol.line);
            page.heading(&format!(
                "{} ({}, {at}): {changes} up to {revision}",
                symbol.qualified_name, symbol.kind
            ));
            let rows = history.commits.iter().map(|entry| {
                let cut = |text: &str| text.chars().take(10).collect::<String>();
                let provenance = digest::provenance(&entry.symbol, entry.before.as_ref());
                let story = match &entry.commit {
                    Some(_) => format!("{} ({})", entry.subject, entry.author),
                    None => "not committed".into(),
                };
                vec![
                    (FAINT, entry.commit.as_deref().map(cut).unwrap_or_default()),
                    (FAINT, cut(&entry.date)),
                    (CAUTION, digest::label(&entry.kinds, &entry.symbol)),
                    (PLACE, place(&entry.symbol.path, entry.symbol.line)),
                    (
                        PLAIN,
                        if provenance.is_empty() {
                            story
                        } else {
                            format!("{story}; {provenance}")
                        },
                    ),
                ]
            });
            page.table_of(usize::MAX, rows);
        }
    }
}
