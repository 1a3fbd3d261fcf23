//! One report out of those that were made under different settings.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Broken, ChangeKind, Diff, Problem};
use crate::base::error::Result;
use crate::graph::Graph;
use crate::snapshot::FileKind;

impl Diff {
    /// Adds what was only found under earlier settings.
    pub(super) fn add(&mut self, earlier: Self, sides: &[&Graph]) -> Result<()> {
        add_new(&mut self.changes, earlier.changes, |row| {
            (row.symbol.path.clone(), row.symbol.line, row.symbol.id.clone())
        });
        add_broken(&mut self.broken, earlier.broken);
        add_broken(&mut self.suspected, earlier.suspected);
        let broken =
            BTreeSet::from_iter(self.broken.iter().map(|row| (&row.path, row.line, row.column)));
        self.suspected.retain(|row| !broken.contains(&(&row.path, row.line, row.column)));
        add_new(&mut self.violations, earlier.violations, |row| {
            (row.path.clone(), row.line, row.to.clone())
        });
        // Of two verdicts on a package the graver stays.
        self.versions.extend(earlier.versions);
        self.versions.sort_by_key(|row| (row.path.clone(), row.package.clone(), Reverse(row.bump)));
        self.versions.dedup_by_key(|row| (row.path.clone(), row.package.clone()));
        add_new(&mut self.impacted, earlier.impacted, |row| row.symbol.id.clone());
        self.impacted.sort_by_key(|row| row.depth);
        add_new(&mut self.flows, earlier.flows, |row| (row.kind, row.symbol.id.clone()));
        add_new(&mut self.api, earlier.api, |row| {
            (row.kinds == [ChangeKind::Added], row.symbol.id.clone(), row.name.clone())
        });
        add_new(&mut self.dependencies, earlier.dependencies, |row| {
            (row.from.clone(), row.to.clone())
        });
        add_new(&mut self.cycles, earlier.cycles, |row| (row.path.clone(), row.line));
        add_new(&mut self.untested, earlier.untested, |row| {
            (row.path.clone(), row.line, row.id.clone())
        });
        add_new(&mut self.warnings, earlier.warnings, |row| row.path.clone());
        self.lacks_coverage |= earlier.lacks_coverage;
        self.lacks_far_impact |= earlier.lacks_far_impact;
        add_unanalysed(&mut self.unanalysed, earlier.unanalysed, sides)
    }
}

pub fn add_broken(rows: &mut Vec<Broken>, others: Vec<Broken>) {
    add_new(rows, others, |row| (row.path.clone(), row.line, row.column));
}

/// A file that the last side's settings take in as the same language has been judged under those,
/// as when they raise the limit of size.
pub fn add_unanalysed(
    rows: &mut Vec<Problem>,
    mut earlier: Vec<Problem>,
    sides: &[&Graph],
) -> Result<()> {
    let filters = sides.iter().map(|side| side.filter()).collect::<Result<Vec<_>>>()?;
    let language = |kind| match kind {
        Some(FileKind::Source(language)) => Some(language.name),
        _ => None,
    };
    earlier.retain(|Problem { path, .. }| {
        let latest = filters.last().and_then(|filter| language(filter.indexed_kind(path)));
        latest.is_none()
            || filters.iter().any(|filter| language(filter.settings.kind_of(path)) != latest)
    });
    add_new(rows, earlier, |row| row.path.clone());
    Ok(())
}

/// Leaves the rows sorted by their keys.
pub fn add_new<T, K: Ord>(rows: &mut Vec<T>, others: Vec<T>, key: impl Fn(&T) -> K) {
    let mut known: BTreeSet<_> = rows.iter().map(&key).collect();
    rows.extend(others.into_iter().filter(|row| known.insert(key(row))));
    rows.sort_by_cached_key(key);
}
