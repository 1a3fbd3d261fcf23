//! Narrows a report to the changes at some paths, and to what those do anywhere.

use std::collections::BTreeSet;

use super::breaks::Fault;
use super::changes::Differences;
use crate::graph::{File, SymbolRef};

/// The changed paths that were asked about.
pub struct Scope(pub BTreeSet<String>);

impl Scope {
    /// Drops what stems from other paths. An effect whose cause is not known stays, as it may
    /// come of a project file or a re-export in scope.
    pub fn narrow<'g>(&self, differences: &mut Differences<'g>, faults: &mut Vec<Fault<'g>>) {
        let has = |path: &str| self.0.contains(path);
        let holds = |symbol: &SymbolRef| has(symbol.path());
        let (inside, outside): (Vec<_>, _) = std::mem::take(&mut differences.changes)
            .into_iter()
            .partition(|change| change.old.iter().chain(&change.new).any(holds));
        let elsewhere = outside.iter().flat_map(|change| change.old.into_iter().chain(change.new));
        let elsewhere: BTreeSet<_> = elsewhere.map(|it| (it.path(), it.key().as_str())).collect();
        let is_kept = |owner: SymbolRef, target: Option<(&str, &str)>| {
            holds(&owner)
                || !(self.0.is_empty() || target.is_some_and(|it| elsewhere.contains(&it)))
        };
        faults.retain(|fault| {
            is_kept(fault.owner, fault.target.map(|it| (it.path(), it.key().as_str())))
        });
        differences.retargets.retain(|site| is_kept(site.symbol, Some(site.target)));
        differences.changes = inside;
        differences.scope = Some(self.0.clone());
        differences.unanalysed.retain(|entry| has(&entry.path));
        differences.pairing.removed.retain(holds);
        let is_inside = |file: &&File| has(&file.path);
        differences.pairing.files.retain(|(old, new)| old.iter().chain(new).any(is_inside));
    }
}
