//! The text of `record`.

use std::collections::BTreeMap;

use super::lines::{FAINT, Lines, PLACE, STRONG};
use super::{Render, count};
use crate::query::answers::{Recorded, RecordedShare};

impl Render for Recorded {
    fn render(&self, revision: &str, out: &mut Lines) {
        out.line(STRONG, &format!("{revision}: {}", summary(self)));
        if !self.not_recorded.is_empty() {
            out.heading("Not recorded, and so left to the graph");
            let rows = self.not_recorded.iter();
            out.table(rows.map(|it| vec![(PLACE, it.path.clone()), (FAINT, it.reason.clone())]));
        }
    }
}

pub fn summary(recorded: &Recorded) -> String {
    let files = count(recorded.recorded.len(), "test file");
    format!("Recorded {files}. {}", share(&recorded.recordings))
}

pub fn share(&RecordedShare { valid, total }: &RecordedShare) -> String {
    let percent = 100 * valid / total.max(1);
    format!("Valid recordings: {valid} of {} ({percent}%)", count(total, "test file"))
}

/// One line for each reason.
pub fn not_recorded(recorded: &Recorded) -> impl Iterator<Item = String> {
    let files = recorded.not_recorded.iter();
    by_reason(files.map(|file| (&*file.path, &*file.reason)), "is not recorded")
}

/// `files` are paths with their reasons.
pub(super) fn by_reason<'a>(
    files: impl Iterator<Item = (&'a str, &'a str)>,
    verdict: &str,
) -> impl Iterator<Item = String> {
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    files.for_each(|(path, reason)| by_reason.entry(reason).or_default().push(path));
    by_reason.into_iter().map(move |(reason, paths)| {
        let others = match paths.len() - 1 {
            0 => String::new(),
            others => format!(" So for {}.", count(others, "more file")),
        };
        format!("{} {verdict}: {reason}.{others}", paths[0])
    })
}
