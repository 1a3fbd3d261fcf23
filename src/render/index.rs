//! The text of `index`.

use super::lines::{FAINT, Lines, STRONG};
use super::problems::skipped;
use super::status::size;
use super::{Render, count};
use crate::query::answers::Indexed;

impl Render for Indexed {
    fn render(&self, revision: &str, out: &mut Lines) {
        let which = if self.revisions > 1 {
            format!("{} up to {revision}", count(self.revisions, "revision"))
        } else {
            revision.to_owned()
        };
        out.line(
            STRONG,
            &format!("Indexed {which}: {}", size(self.files, self.symbols, self.edges)),
        );
        out.line(
            FAINT,
            &format!(
                "Parsed {} and linked {}.",
                count(self.parsed, "blob"),
                count(self.linked, "file")
            ),
        );
        skipped(&self.skipped, &self.not_source, out);
    }
}
