//! Walks from the changes to everything that depends on them.

use rustc_hash::FxHashSet;

use super::changes::Differences;
use super::{ChangeKind, Impacted};
use crate::base::error::Result;
use crate::facts::id_of;
use crate::graph::{Edges, Graph, Step, SymbolRef, dispatch, walk, walk_while};
use crate::link::{EdgeKind, Key};
use crate::query::answers::EntryPoint;
use crate::query::flows::touched_flows;

/// A dependent symbol, the id of what it depends on, and the edge between them.
pub(super) type Dependent<'g> = (SymbolRef<'g>, String, EdgeKind, u32);

pub struct Impact {
    pub impacted: Vec<Impacted>,
    /// The entry points among those and the changes.
    pub flows: Vec<EntryPoint>,
    /// The walk ended at its budget, so more may lie further away.
    pub is_cut: bool,
}

/// The users of a removed symbol need no walk of the old graph: they have changed or been retargeted.
pub fn impacted(differences: &Differences) -> Result<Impact> {
    let new = differences.new;
    let changed = || {
        let altered = differences.changes.iter().filter(|change| change.alters_code());
        altered.filter_map(|change| Some((change.new?, &change.kinds)))
    };
    // Other imports do nothing to a file's users, and nothing has used a new file before.
    let starts: Vec<_> = changed()
        .filter(|(symbol, kinds)| !symbol.is_file() || kinds.contains(&ChangeKind::Body))
        .map(|(symbol, _)| symbol)
        .collect();
    let mut seen: FxHashSet<_> = changed().map(|(symbol, _)| symbol).collect();
    let first =
        walk(starts.clone(), seen.clone(), Some(1), |symbol| dispatch::dependents(new, symbol))?;

    let retargeted = differences
        .retargets
        .iter()
        .filter(|site| !site.is_part_of_edit)
        .map(|site| (site.symbol, id_of(site.target.0, site.target.1), site.kind, site.line));
    let mut nearest: Vec<_> = first.steps.iter().map(dependent).chain(retargeted).collect();
    nearest.extend(callers_of_removed_overrides(differences)?);
    nearest.extend(super::variants::dependents(differences)?);
    let lost = differences.lost_implementations()?.into_iter();
    nearest.extend(
        lost.map(|(class, base)| (class, base.id(), EdgeKind::Implements, class.outline().line)),
    );
    nearest.sort_by_key(|&(symbol, ..)| symbol);
    nearest.retain(|&(symbol, ..)| seen.insert(symbol));

    let frontier =
        nearest.iter().map(|&(symbol, ..)| symbol).filter(|symbol| symbol.carries_changes());
    let mut budget =
        Budget { graph: new, entered: FxHashSet::default(), left: new.catalog.walk_memory()? };
    let has_room_for_all = new.snapshot.weight() < budget.left;
    let is_affordable =
        |_, frontier: &[SymbolRef]| Ok(has_room_for_all || budget.covers(frontier)?);
    let walked = walk_while(frontier.collect(), seen, is_affordable, |symbol| {
        dispatch::dependents(new, symbol)
    })?;
    let (mut further, is_cut) = (walked.steps, !walked.frontier.is_empty());
    further.dedup_by_key(|step| step.edge.other);
    let dependents =
        nearest.iter().map(|row| row.0).chain(further.iter().map(|step| step.edge.other));
    let flows = touched_flows(new, starts.into_iter().chain(dependents))?;
    let row = |(symbol, via, kind, line): Dependent, depth| Impacted {
        symbol: symbol.into(),
        depth,
        via,
        kind,
        line,
        is_test: symbol.is_test_code(),
    };
    let further = further.iter().map(|step| row(dependent(step), step.depth + 1));
    let impacted = nearest.into_iter().map(|nearest| row(nearest, 1)).chain(further).collect();
    Ok(Impact { impacted, flows, is_cut })
}

struct Budget<'g> {
    graph: &'g Graph<'g>,
    entered: FxHashSet<String>,
    left: u64,
}

impl Budget<'_> {
    /// Pays for the files that may use the symbols, before any is opened.
    fn covers(&mut self, symbols: &[SymbolRef]) -> Result<bool> {
        for symbol in symbols {
            for entry in
                self.graph.index.readers(Key::name(symbol.path(), symbol.outline().name()))?
            {
                let cost = entry.weight();
                if self.entered.insert(entry.path) {
                    let Some(left) = self.left.checked_sub(cost) else { return Ok(false) };
                    self.left = left;
                }
            }
        }
        Ok(true)
    }
}

fn dependent<'g>(step: &Step<'g>) -> Dependent<'g> {
    (step.edge.other, step.previous.id(), step.edge.kind, step.edge.line)
}

/// Their sites lead where they did, but what runs there is no longer the same.
fn callers_of_removed_overrides<'g>(differences: &Differences<'g>) -> Result<Vec<Dependent<'g>>> {
    let mut callers = Vec::new();
    for &removed in &differences.pairing.removed {
        if differences.pairing.successor(removed.parent()).is_none() {
            continue;
        }
        for overridden in dispatch::overridden(differences.old, removed)? {
            let Some(base) = differences.successor(overridden)? else { continue };
            let uses = differences.new.incoming_where(base, dispatch::is_use)?.into_iter();
            callers.extend(uses.map(|edge| (edge.other, removed.id(), edge.kind, edge.line)));
        }
    }
    Ok(callers)
}
