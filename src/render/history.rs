//! The text of `history`.

use super::diff::digest;
use super::lines::{CAUTION, FAINT, Lines, PLACE, PLAIN};
use super::symbols::{list_candidates, title};
use super::{Render, count, place};
use crate::query::answers::History;

impl Render for History {
    fn render(&self, revision: &str, out: &mut Lines) {
        if !self.candidates.is_empty() {
            list_candidates(&self.candidates, revision, out);
        }
        for history in &self.results {
            let changes = count(history.commits.len(), "change");
            out.heading(&format!("{}: {changes} up to {revision}", title(&history.symbol)));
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
            out.table_of(usize::MAX, rows);
        }
    }
}
