//! The text of `check`.

use super::diff::{digest, findings, lay_out};
use super::lines::{Lines, STRONG};
use super::{Render, count};
use crate::query::answers::Check;

impl Render for Check {
    fn render(&self, revision: &str, out: &mut Lines) {
        let summary = match self.rules {
            0 => "there is no [[rule]] in .revgraph.toml, so nothing was checked".to_owned(),
            rules => {
                format!("{} of {}", count(self.violations.len(), "violation"), count(rules, "rule"))
            }
        };
        out.line(STRONG, &format!("{revision}: {summary}"));
        lay_out(&findings::violations(&self.violations, out.shows_all()), out);
        lay_out(&digest::problems("Not analysed", &self.unanalysed), out);
    }
}
