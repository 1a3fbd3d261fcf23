//! What differs between two graphs, and what depends on it: `diff`, `merge-check` and `history`.
//!
//! Only the files whose entries differ are looked at. That takes in a file whose text is the same
//! but whose links are not, because a project file or a new namesake has retargeted it. A
//! [`Comparison`] pairs their symbols, and each section of the report is worked out from it.

mod api;
mod broken;
pub(super) mod changes;
mod doubts;
mod history;
mod impact;
mod imports;
mod merge;
mod misparsed;
mod orphans;
mod pairing;
mod patches;
mod renames;
mod report;
mod risk;
mod scope;
mod texts;

use rustc_hash::FxHashSet;

use super::affected::{Analysis, changed_at, with_coverage, without_tests};
use super::graph::SymbolRef;
use super::inventory::{Problem, problem};
use super::{Answer, Graph, Symbol};
use crate::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::lang::testing::files;
use crate::snapshot::{Content, FileEntry};
use answers::*;
pub(super) use api::is_public;
use changes::{Comparison, SymbolChange};
pub use history::history;
pub use merge::merge_check;
pub(crate) use patches::{Patch, patches};
use scope::Scope;

pub mod answers {
    pub use super::history::{History, HistoryEntry, SymbolHistory};
    pub use super::merge::{Conflict, MergeCheck};
    pub use super::report::*;
}

/// With `paths`, only the changes there are reported.
pub fn diff(old: &Graph, new: &Graph, paths: &[String]) -> Result<Answer<Diff>> {
    let lacks_tests = new.snapshot.counts.symbols as u64 > new.catalog.max_report_symbols()?;
    let Analysis { mut comparison, selection, mut untested, .. } =
        if lacks_tests { without_tests(old, new) } else { with_coverage(old, new, paths) }?;
    comparison.discount_misparsed()?;
    let mut faults = broken::faults(&comparison)?;
    if !paths.is_empty() {
        Scope(changed_at(old, new, paths)?).narrow(&mut comparison, &mut faults);
    }
    let changed: FxHashSet<_> = comparison.changes.iter().filter_map(|change| change.new).collect();
    untested.retain(|symbol| changed.contains(symbol));
    let added_imports = imports::added(&comparison)?;
    let (impacted, flows) = impact::impacted(&comparison)?;
    let describe = |change: &SymbolChange| Change {
        kinds: change.kinds.clone(),
        symbol: change.symbol().into(),
        before: change.old.filter(|_| change.new.is_some()).map(Symbol::from),
        is_test: is_test_code(change.symbol()),
    };
    let mut diff = Diff {
        risk: Risk::default(),
        changes: comparison.changes.iter().map(describe).collect(),
        broken: faults.iter().map(|fault| fault.describe(&comparison)).collect::<Result<_>>()?,
        impacted,
        flows,
        api: api::changes(&comparison)?,
        dependencies: imports::dependencies(&comparison, &added_imports)?,
        cycles: imports::cycles(&comparison, &added_imports)?,
        affected: selection,
        untested: untested.into_iter().map(Symbol::from).collect(),
        unanalysed: unanalysed(&comparison),
        warnings: warnings(&comparison),
        lacks_tests,
    };
    diff.risk = risk::assess(&diff);
    let mut answer = Answer::comparing(old, new, diff);
    if lacks_tests {
        answer.note("the tests are left out, as the graph has more symbols than `revgraph.maxReportSymbols`; `revgraph affected` selects them".into());
    }
    Ok(answer)
}

/// Whether source code is missing from the graph because this file was skipped.
fn is_gap(entry: &FileEntry) -> bool {
    matches!(&entry.content, Content::Skipped { language: Some(_), reason, .. } if reason.is_gap())
}

fn unanalysed(comparison: &Comparison) -> Vec<Problem> {
    let unreadable = comparison.new.unreadable.iter().cloned();
    let unreadable = unreadable.map(|(path, reason)| Problem { path, line: None, reason });
    comparison
        .unanalysed
        .iter()
        .filter(|entry| is_gap(entry))
        .filter_map(problem)
        .chain(unreadable)
        .collect()
}

fn warnings(comparison: &Comparison) -> Vec<Problem> {
    let edited = comparison
        .pairing
        .files
        .iter()
        .filter_map(|&(old, new)| new.filter(|new| old.is_none_or(|old| old.blob != new.blob)));
    let misparsed = edited.filter(|file| file.outline.syntax_error.is_some()).map(|file| Problem {
        path: file.path.clone(),
        line: file.outline.syntax_error,
        reason: "syntax error; the code around it was read".into(),
    });
    comparison
        .unanalysed
        .iter()
        .filter(|entry| !is_gap(entry))
        .filter_map(problem)
        .chain(misparsed)
        .collect()
}

/// Whether it is a test, or by the usual conventions only serves tests.
pub(super) fn is_test_code(symbol: SymbolRef) -> bool {
    let mut enclosing =
        std::iter::successors(Some(symbol), |inner| (!inner.is_file()).then(|| inner.parent()));
    files::is_in_test_folder(symbol.path())
        || files::has_test_name(symbol.path())
        || files::test_data_owner(symbol.path()).is_some()
        || enclosing.any(|outer| {
            outer.kind() == SymbolKind::Test
                || outer.has(DeclFlags::TEST)
                || (outer.kind() == SymbolKind::Module && matches!(outer.name(), "test" | "tests"))
        })
}
