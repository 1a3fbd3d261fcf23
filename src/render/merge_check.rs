//! The text of `merge-check`.

use super::diff::{digest, findings, lay_out};
use super::lines::{CAUTION, Lines, PLACE, STRONG};
use super::{Render, count};
use crate::query::answers::MergeCheck;

impl Render for MergeCheck {
    fn render(&self, revision: &str, out: &mut Lines) {
        let sides = revision.replace("..", " and ");
        let (conflicts, broken) = (
            count(self.conflicts.len(), "textual conflict"),
            count(self.broken.len(), "broken reference"),
        );
        out.line(STRONG, &format!("Merging {sides}: {conflicts}, {broken}"));
        if !self.conflicts.is_empty() {
            out.heading(&format!("Textual conflicts: {}", self.conflicts.len()));
            out.table(
                self.conflicts
                    .iter()
                    .map(|row| vec![(PLACE, row.path.clone()), (CAUTION, row.reason.clone())]),
            );
        }
        lay_out(&findings::broken(&self.broken), out);
        lay_out(&findings::suspected(&self.suspected), out);
        lay_out(&digest::problems("Not analysed", &self.unanalysed), out);
        lay_out(&digest::problems("Changed settings", &self.settings), out);
    }
}
