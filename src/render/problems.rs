//! The files that could not be analysed, as `index` and `status` list them.

use super::lines::{CAUTION, Lines, PLACE};
use super::{count, place};
use crate::query::answers::Problem;

pub fn problems(heading: &str, problems: &[Problem], out: &mut Lines) {
    if !problems.is_empty() {
        out.heading(&format!("{heading}: {}", count(problems.len(), "file")));
        let located = |problem: &Problem| {
            problem.line.map_or(problem.path.clone(), |line| place(&problem.path, line))
        };
        out.table_of(
            out.max_rows() / 5,
            problems
                .iter()
                .map(|problem| vec![(PLACE, located(problem)), (CAUTION, problem.reason.clone())]),
        );
    }
}

/// `not_source` is sorted.
pub fn skipped(all: &[Problem], not_source: &[String], out: &mut Lines) {
    let (gaps, rest): (Vec<_>, Vec<_>) =
        all.iter().cloned().partition(|problem| not_source.binary_search(&problem.path).is_err());
    problems("Could not be analysed", &gaps, out);
    problems("Skipped as not source code", &rest, out);
}
