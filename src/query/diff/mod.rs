//! What differs between two graphs, and what depends on it: `diff`, `merge-check` and `history`.
//!
//! Only the files whose entries differ are looked at. That takes in a file whose text is the same
//! but whose links are not, because a project file or a new namesake has retargeted it. A
//! [`Differences`] pairs their symbols, and each section of the report is worked out from it.

mod api;
mod breaks;
pub(super) mod changes;
mod generated;
mod history;
mod impact;
mod imports;
mod merge;
mod misparsed;
mod other_files;
mod pairing;
mod patches;
mod renames;
mod report;
mod risk;
mod scope;
mod texts;
mod union;
mod unread;
mod variants;
mod violations;

use rustc_hash::FxHashSet;

use super::affected::recorded::Known;
use super::affected::{Analysis, Selection, changed_at, with_coverage};
use super::lookup::inventory::Problem;
use super::settings_change::{Judgements, under_each_settings};
use super::{Answer, Symbol};
use crate::base::error::Result;
use crate::graph::Graph;
use answers::*;
pub(super) use api::is_public;
use changes::SymbolChange;
pub use history::history;
pub use merge::merge_check;
pub(crate) use patches::{Patch, patches};
use scope::Scope;
use unread::Unread;

pub mod answers {
    pub use super::api::answers::*;
    pub use super::history::{History, HistoryEntry, SymbolHistory};
    pub use super::merge::{Conflict, MergeCheck};
    pub use super::report::*;
}

/// With `paths`, only the changes there are reported.
pub fn diff(old: &Graph, new: &Graph, paths: &[String]) -> Result<Answer<Diff>> {
    let known = Known::for_report(old, new, paths)?;
    let Judgements { latest: (mut diff, selection), earlier, settings } =
        under_each_settings([old, new], |[old, new]| report(old, new, paths, &known))?;
    let (reports, selections): (Vec<_>, _) = earlier.into_iter().unzip();
    for report in reports {
        diff.add(report, &[old, new])?;
    }
    diff.affected = selection.union(selections, &settings).into_affected();
    diff.settings = settings;
    diff.other_files = other_files::list(old, new, paths, &diff.changes)?;
    diff.risk = risk::assess(&diff);
    let mut answer = Answer::comparing(old, new, diff);
    note_unanalysed(&mut answer, |diff| &diff.unanalysed);
    if answer.body.lacks_far_impact {
        let steps = answer.body.impacted.last().map_or(1, |row| row.depth);
        answer.note(format!("more may be impacted beyond step {steps}, where the walk has read all that `revgraph.walkMemory` allows"));
    }
    if answer.body.lacks_coverage {
        answer.note("what is untested is not known, as the change leads to more code than `revgraph.walkMemory` allows to be read".into());
    }
    Ok(answer)
}

/// A file may have been left unread by the old side or the old settings alone.
fn note_unanalysed<T>(answer: &mut Answer<T>, rows: impl Fn(&T) -> &[Problem]) {
    if answer.complete && !rows(&answer.body).is_empty() {
        answer.note("some files of the change could not be analysed".into());
    }
}

/// For two graphs under the same rules. The tests, the settings, the other files and the risk are
/// left to fill in.
fn report(old: &Graph, new: &Graph, paths: &[String], known: &Known) -> Result<(Diff, Selection)> {
    let Analysis { mut differences, selection, untested, evidence } =
        with_coverage(old, new, paths, known)?;
    let (lacks_coverage, mut untested) = (untested.is_none(), untested.unwrap_or_default());
    differences.discount_misparsed()?;
    let mut faults = breaks::faults(&differences)?;
    if !paths.is_empty() {
        Scope(changed_at(old, new, paths)?).narrow(&mut differences, &mut faults);
    }
    let mut written = FxHashSet::default();
    for symbol in differences.changes.iter().filter_map(|change| change.new) {
        written.extend((!differences.is_generated(symbol.file)?).then(|| symbol.id()));
    }
    untested.retain(|symbol| written.contains(&symbol.id));
    let added_imports = imports::added(&differences)?;
    let impact::Impact { impacted, flows, is_cut } = impact::impacted(&differences)?;
    let describe = |change: &SymbolChange| {
        Ok(Change {
            kinds: change.kinds.clone(),
            symbol: change.symbol().into(),
            before: change.old.filter(|_| change.new.is_some()).map(Symbol::from),
            is_test: change.symbol().is_test_code(),
            is_generated: differences.is_generated(change.symbol().file)?,
        })
    };
    let api = api::changes(&differences)?;
    let Unread { unanalysed, warnings } = unread::unread(&differences, &added_imports)?;
    let (broken, suspected) = breaks::describe(&faults);
    let diff = Diff {
        risk: Risk::default(),
        changes: differences.changes.iter().map(describe).collect::<Result<_>>()?,
        suspected,
        violations: violations::added(&differences)?,
        other_files: Vec::new(),
        versions: api::versions(&differences, &api)?,
        broken,
        impacted,
        flows,
        api,
        dependencies: imports::dependencies(&differences, &added_imports)?,
        cycles: imports::cycles(&differences, &added_imports)?,
        affected: Default::default(),
        untested,
        untested_evidence: evidence,
        unanalysed,
        warnings,
        settings: Vec::new(),
        lacks_coverage,
        lacks_far_impact: is_cut,
    };
    Ok((diff, selection))
}
