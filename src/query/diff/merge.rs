//! `merge-check`: what is broken in the merge of two commits, and in neither of them.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::broken::faults;
use super::changes::Comparison;
use super::{Broken, Problem, unanalysed};
use crate::error::Result;
use crate::git::CommitId;
use crate::query::{Answer, Graph};
use crate::snapshot::Catalog;

/// What merging two commits would break.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MergeCheck {
    /// The files that git cannot merge by itself.
    pub conflicts: Vec<Conflict>,
    /// The references that work on their own side and not in the merge. Lines are the merge's.
    pub broken: Vec<Broken>,
    /// Files that differ between the sides and could not be read.
    pub unanalysed: Vec<Problem>,
}

/// A textual conflict.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// From the root of the repository.
    pub path: String,
    /// What the two sides did, in words.
    pub reason: String,
}

pub fn merge_check(
    catalog: &Catalog,
    ours: CommitId,
    theirs: CommitId,
) -> Result<Answer<MergeCheck>> {
    let merge = catalog.repository.merge(ours, theirs)?;
    let [ours, theirs] = [ours, theirs].map(|side| catalog.repository.revision_of(side));
    let (our_revision, their_revision) = (ours?, theirs?);
    let (ours, theirs) = (Graph::at(catalog, &our_revision)?, Graph::at(catalog, &their_revision)?);
    let merged = Graph::over(catalog, &our_revision, merge.changes.clone(), "merge")?;
    let comparisons = [Comparison::new(&ours, &merged)?, Comparison::new(&theirs, &merged)?];

    // How a conflict will be resolved is unknown, so nothing is said of what stands in one.
    let conflicted: FxHashSet<&str> =
        merge.conflicts.iter().map(|(path, _)| path.as_str()).collect();
    let (mut broken, mut unread) = (Vec::new(), Vec::new());
    for (side, other) in [(&comparisons[0], &comparisons[1]), (&comparisons[1], &comparisons[0])] {
        for fault in faults(side)? {
            let row = fault.describe(side)?;
            let is_undecided = conflicted.contains(row.path.as_str())
                || row
                    .target
                    .as_ref()
                    .is_some_and(|target| conflicted.contains(target.path.as_str()));
            if !is_undecided && !fault.failed_before(other)? {
                broken.push(row);
            }
        }
        unread.extend(unanalysed(side));
    }
    let place = |row: &Broken| (row.path.clone(), row.line, row.column);
    broken.sort_by_key(place);
    broken.dedup_by_key(|row| place(row));
    unread.sort_by(|a, b| a.path.cmp(&b.path));
    unread.dedup_by(|a, b| a.path == b.path);

    let conflicts = merge
        .conflicts
        .iter()
        .map(|(path, reason)| Conflict { path: path.clone(), reason: (*reason).to_owned() });
    let body = MergeCheck { conflicts: conflicts.collect(), broken, unanalysed: unread };
    let mut answer = Answer::of(&merged, body);
    answer.revision = format!("{}..{}", ours.label, theirs.label);
    if !conflicted.is_empty() {
        answer.note("references in and to the files that conflict were not checked".into());
    }
    if !merge.undriven.is_empty() {
        let paths = merge.undriven.join(", ");
        answer
            .note(format!("merge drivers are not run, so git may merge these otherwise: {paths}"));
    }
    Ok(answer)
}
