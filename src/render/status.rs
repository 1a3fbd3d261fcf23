//! The text of `index`, `status` and `files`.

use super::lines::{CAUTION, FAINT, PLACE, PLAIN, Page, STRONG};
use super::{Render, count, place};
use crate::query::answers::{Files, Indexed, Problem, Status};

fn size(files: usize, symbols: usize, edges: usize) -> String {
    format!("{}, {}, {}", count(files, "file"), count(symbols, "symbol"), count(edges, "edge"))
}

pub fn problems(heading: &str, problems: &[Problem], page: &mut Page) {
    if !problems.is_empty() {
        page.heading(&format!("{heading}: {}", count(problems.len(), "file")));
        let located = |problem: &Problem| {
            problem.line.map_or(problem.path.clone(), |line| place(&problem.path, line))
        };
        page.table_of(
            page.max_rows() / 5,
            problems
                .iter()
                .map(|problem| vec![(PLACE, located(problem)), (CAUTION, problem.reason.clone())]),
        );
    }
}

/// `not_source` is sorted.
fn skipped(all: &[Problem], not_source: &[String], page: &mut Page) {
    let (gaps, rest): (Vec<_>, Vec<_>) =
        all.iter().cloned().partition(|problem| not_source.binary_search(&problem.path).is_err());
    problems("Could not be analysed", &gaps, page);
    problems("Skipped as not source code", &rest, page);
}

pub(super) fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

impl Render for Indexed {
    fn render(&self, revision: &str, page: &mut Page) {
        let which = if self.revisions > 1 {
            format!("{} up to {revision}", count(self.revisions, "revision"))
        } else {
            revision.to_owned()
        };
        page.line(
            STRONG,
            &format!("Indexed {which}: {}", size(self.files, self.symbols, self.edges)),
        );
        page.line(
            FAINT,
            &format!(
                "Parsed {} and linked {}.",
                count(self.parsed, "blob"),
                count(self.linked, "file")
            ),
        );
        skipped(&self.skipped, &self.not_source, page);
    }
}

impl Render for Status {
    fn render(&self, revision: &str, page: &mut Page) {
        page.line(STRONG, &format!("{} at {revision}", size(self.files, self.symbols, self.edges)));
        page.table(self.languages.iter().map(|share| {
            vec![
                (PLAIN, share.language.into()),
                (PLAIN, count(share.files, "file")),
                (FAINT, count(share.symbols, "symbol")),
            ]
        }));
        if !self.uncommitted.is_empty() {
            page.heading(&format!("Uncommitted: {}", count(self.uncommitted.len(), "file")));
            page.table_of(
                page.max_rows() / 5,
                self.uncommitted.iter().map(|path| vec![(PLACE, path.clone())]),
            );
        }
        if !self.excluded.is_empty() {
            page.heading("Left out (`include` in .revgraph.toml takes files in)");
            page.table(self.excluded.iter().map(|group| {
                vec![(PLAIN, count(group.files, "file")), (PLAIN, group.reason.clone())]
            }));
        }
        skipped(&self.skipped, &self.not_source, page);
        problems("Indexed in part", &self.syntax_errors, page);
        page.blank();
        page.line(FAINT, &format!("Store: {} in {}", megabytes(self.store_bytes), self.store));
    }
}

impl Render for Files {
    fn render(&self, revision: &str, page: &mut Page) {
        page.line(STRONG, &format!("{} at {revision}", count(self.files.len(), "file")));
        page.table_of(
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
