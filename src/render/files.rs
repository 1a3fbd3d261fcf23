//! The text of `files`.

use super::lines::{CAUTION, FAINT, Lines, PLACE, STRONG};
use super::{Render, count};
use crate::query::answers::Files;

impl Render for Files {
    fn render(&self, revision: &str, out: &mut Lines) {
        out.line(STRONG, &format!("{} at {revision}", count(self.files.len(), "file")));
        out.table_of(
            usize::MAX,
            self.files.iter().map(|file| {
                let content = file
                    .skipped
                    .clone()
                    .map_or((FAINT, count(file.symbols as usize, "symbol")), |reason| {
                        (CAUTION, reason)
                    });
                vec![(PLACE, file.path.clone()), (FAINT, file.language.into()), content]
            }),
        );
    }
}
