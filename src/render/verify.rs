//! The text of `verify`.

use super::lines::{BAD, FAINT, GOOD, Lines, PLACE, PLAIN};
use super::{Render, count};
use crate::query::answers::Verified;

impl Render for Verified {
    fn render(&self, revision: &str, out: &mut Lines) {
        if self.ok {
            let (objects, snapshots) =
                (count(self.objects, "object"), count(self.snapshots, "snapshot"));
            out.line(GOOD, &format!("The store is sound at {revision}: {objects} in {snapshots}"));
            return;
        }
        out.line(BAD, &format!("The store failed its check at {revision}"));
        out.table(self.problems.iter().map(|problem| vec![(PLAIN, problem.clone())]));
        if !self.differences.is_empty() {
            out.heading(&format!("Different: {}", count(self.differences.len(), "file")));
            out.table(self.differences.iter().map(|path| vec![(PLACE, path.clone())]));
        }
        out.blank();
        out.line(FAINT, "The next command rebuilds it from git.");
    }
}
