//! `merge-check`: what is broken in the merge of two commits, and in neither of them.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::breaks::{describe, faults};
use super::changes::Differences;
use super::union::{add_broken, add_new, add_unanalysed};
use super::unread::unread;
use super::{Broken, Problem, note_unanalysed};
use crate::base::error::Result;
use crate::git::CommitId;
use crate::graph::{Graph, Overlay};
use crate::query::Answer;
use crate::query::answer::Subject;
use crate::query::settings_change::{Judgements, under_each_settings};
use crate::snapshot::{Catalog, SETTINGS_PATH};

/// What merging two commits would break.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MergeCheck {
    /// The files that git cannot merge by itself.
    pub conflicts: Vec<Conflict>,
    /// The references that work on their own side and not in the merge. Lines are the merge's.
    pub broken: Vec<Broken>,
    /// Those that probably do, each with the doubt in its reason.
    pub suspected: Vec<Broken>,
    /// Source files that could not be read or linked, and that differ between the sides or may use
    /// what does.
    pub unanalysed: Vec<Problem>,
    /// Files that decide what counts and differ between the sides. Each side's were applied.
    pub settings: Vec<Problem>,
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
    let (ours, theirs) =
        (Graph::before(catalog, &our_revision)?, Graph::before(catalog, &their_revision)?);
    // How a conflict will be resolved is unknown, so nothing is said of what stands in one.
    let conflicted: FxHashSet<&str> =
        merge.conflicts.iter().map(|(path, _)| path.as_str()).collect();
    let mut changes = merge.changes.clone();
    changes.retain(|change| change.path != SETTINGS_PATH || !conflicted.contains(SETTINGS_PATH));
    let merged = Graph::over(catalog, &our_revision, changes, Overlay::Merge)?;

    let sides = [&ours, &theirs, &merged];
    let Judgements { latest: (mut broken, mut suspected, mut unanalysed), earlier, settings } =
        under_each_settings(sides, |sides| findings(sides, &conflicted))?;
    for (also_broken, also_suspected, also_unanalysed) in earlier {
        add_broken(&mut suspected, also_suspected);
        add_broken(&mut broken, also_broken);
        add_unanalysed(&mut unanalysed, also_unanalysed, &sides)?;
    }

    let conflicts = merge
        .conflicts
        .iter()
        .map(|(path, reason)| Conflict { path: path.clone(), reason: (*reason).to_owned() });
    let body =
        MergeCheck { conflicts: conflicts.collect(), broken, suspected, unanalysed, settings };
    let mut answer = Answer::of(&merged, body);
    answer.set_subject(Subject { old: Some(ours.label), new: theirs.label });
    note_unanalysed(&mut answer, |check| &check.unanalysed);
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

/// What is broken, what is suspected and what could not be analysed, for three graphs under the same rules.
fn findings(
    [ours, theirs, merged]: [&Graph; 3],
    conflicted: &FxHashSet<&str>,
) -> Result<(Vec<Broken>, Vec<Broken>, Vec<Problem>)> {
    let comparisons = [Differences::new(ours, merged)?, Differences::new(theirs, merged)?];
    let found = [faults(&comparisons[0])?, faults(&comparisons[1])?];
    let places = found.each_ref().map(|all| FxHashSet::from_iter(all.iter().map(|it| it.place())));
    let (mut broken, mut suspected, mut unanalysed) = (Vec::new(), Vec::new(), Vec::new());
    for (index, all) in found.into_iter().enumerate() {
        let (side, other) = (&comparisons[index], &comparisons[1 - index]);
        let mut kept = Vec::new();
        for fault in all {
            let mut ends = fault.target.into_iter().chain([fault.owner]);
            // A line that the other side has, and that is no fault from there, failed there too.
            let is_new = places[1 - index].contains(&fault.place())
                || !other.had_line(fault.owner, fault.line, None)?;
            if is_new && !ends.any(|end| conflicted.contains(end.path())) {
                kept.push(fault);
            }
        }
        let (certain, doubtful) = describe(&kept);
        add_broken(&mut broken, certain);
        add_broken(&mut suspected, doubtful);
        let rows = unread(side, &[])?.unanalysed;
        add_new(&mut unanalysed, rows, |row| row.path.clone());
    }
    let place = |row: &Broken| (row.path.clone(), row.line, row.column);
    suspected.retain(|row| broken.iter().all(|other| place(other) != place(row)));
    Ok((broken, suspected, unanalysed))
}
