//! The text of `cache`.

use super::lines::{Lines, PLAIN, STRONG};
use super::{Render, count, megabytes};
use crate::graph::abbreviate;
use crate::query::answers::Transferred;

impl Render for Transferred {
    fn render(&self, revision: &str, out: &mut Lines) {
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
        out.line(STRONG, &summary);
        if self.recordings > 0 {
            let verb = if self.direction == "push" { "Pushed" } else { "Pulled" };
            out.line(PLAIN, &format!("{verb} {} of recordings", count(self.recordings, "file")));
        }
    }
}
