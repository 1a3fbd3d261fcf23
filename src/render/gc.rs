//! The text of `gc`.

use super::lines::{Lines, STRONG};
use super::{Render, count, megabytes};
use crate::query::answers::Collected;

impl Render for Collected {
    fn render(&self, _revision: &str, out: &mut Lines) {
        let (before, after) = (megabytes(self.bytes_before), megabytes(self.bytes_after));
        let (kept, removed) = (count(self.kept, "snapshot"), self.removed);
        out.line(STRONG, &format!("Kept {kept} and removed {removed}: {before} is now {after}"));
    }
}
