//! The text of `verify`, `gc` and `cache`.

use super::lines::{BAD, FAINT, GOOD, PLACE, PLAIN, Page, STRONG};
use super::status::megabytes;
use super::{Render, count};
use crate::graph::abbreviate;
use crate::query::answers::{Collected, Transferred, Verified};

impl Render for Verified {
    fn render(&self, revision: &str, page: &mut Page) {
        if self.ok {
            let (objects, snapshots) =
                (count(self.objects, "object"), count(self.snapshots, "snapshot"));
            page.line(GOOD, &format!("The store is sound at {revision}: {objects} in {snapshots}"));
            return;
        }
        page.line(BAD, &format!("The store failed its check at {revision}"));
        page.table(self.problems.iter().map(|problem| vec![(PLAIN, problem.clone())]));
        if !self.differences.is_empty() {
            page.heading(&format!("Different: {}", count(self.differences.len(), "file")));
            page.table(self.differences.iter().map(|path| vec![(PLACE, path.clone())]));
        }
        page.blank();
        page.line(FAINT, "The next command rebuilds it from git.");
    }
}

impl Render for Collected {
    fn render(&self, _revision: &str, page: &mut Page) {
        let (before, after) = (megabytes(self.bytes_before), megabytes(self.bytes_after));
        let (kept, removed) = (count(self.kept, "snapshot"), self.removed);
        page.line(STRONG, &format!("Kept {kept} and removed {removed}: {before} is now {after}"));
    }
}

impl Render for Transferred {
    fn render(&self, revision: &str, page: &mut Page) {
        let (url, moved) = (&self.url, count(self.packs, "pack") + ", " + &megabytes(self.bytes));
        let tree = self.tree.as_deref().map(abbreviate);
        let summary = match (self.direction == "push", tree, self.packs) {
            (true, None, _) => format!("Did not push {revision} to {url}"),
            (true, Some(_), 0) => format!("{url} already has {revision}"),
            (true, Some(_), _) => format!("Pushed {revision} to {url}: {moved}"),
            (false, None, _) => format!("Found no snapshot for {revision} in {url}"),
            (false, Some(tree), 0) => {
                format!("Nothing to pull for {revision}: the store has the snapshot of tree {tree}")
            }
            (false, Some(tree), _) => {
                format!("Pulled the snapshot of tree {tree} for {revision} from {url}: {moved}")
            }
        };
        page.line(STRONG, &summary);
    }
}
