//! The text of `status`.

use super::lines::{FAINT, Lines, PLACE, PLAIN, STRONG};
use super::problems::{problems, skipped};
use super::{Render, count, megabytes};
use crate::query::answers::Status;

impl Render for Status {
    fn render(&self, revision: &str, out: &mut Lines) {
        out.line(STRONG, &format!("{} at {revision}", size(self.files, self.symbols, self.edges)));
        out.table(self.languages.iter().map(|share| {
            vec![
                (PLAIN, share.language.into()),
                (PLAIN, count(share.files, "file")),
                (FAINT, count(share.symbols, "symbol")),
            ]
        }));
        if !self.uncommitted.is_empty() {
            out.heading(&format!("Uncommitted: {}", count(self.uncommitted.len(), "file")));
            out.table_of(
                out.max_rows() / 5,
                self.uncommitted.iter().map(|path| vec![(PLACE, path.clone())]),
            );
        }
        if !self.excluded.is_empty() {
            out.heading("Left out (`include` in .revgraph.toml takes files in)");
            out.table(self.excluded.iter().map(|group| {
                vec![(PLAIN, count(group.files, "file")), (PLAIN, group.reason.clone())]
            }));
        }
        skipped(&self.skipped, &self.not_source, out);
        problems("Indexed in part", &self.syntax_errors, out);
        out.blank();
        self.recordings.iter().for_each(|share| out.line(PLAIN, &super::record::share(share)));
        out.line(FAINT, &format!("Store: {} in {}", megabytes(self.store_bytes), self.store));
    }
}

pub fn size(files: usize, symbols: usize, edges: usize) -> String {
    format!("{}, {}, {}", count(files, "file"), count(symbols, "symbol"), count(edges, "edge"))
}
