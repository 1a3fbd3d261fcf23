//! Walks from the changes to everything that depends on them.

use rustc_hash::FxHashSet;

use super::changes::Comparison;
use super::{ChangeKind, Impacted};
use crate::error::Result;
use crate::query::Graph;
use crate::query::graph::id_of;
use crate::query::walk::walk;

/// The users of a removed symbol need no walk of the old graph: they have changed or been retargeted.
pub fn impacted<'g>(new: &'g Graph, comparison: &Comparison<'g>) -> Result<Vec<Impacted>> {
    let changed: Vec<_> =
        comparison.changes.iter().filter_map(|change| Some((change.new?, &change.kinds))).collect();
    // Other imports do nothing to a file's users, and nothing has used a new file before.
    let starts = changed
        .iter()
        .filter(|(symbol, kinds)| !symbol.is_file() || kinds.contains(&ChangeKind::Body))
        .map(|&(symbol, _)| symbol);
    let mut seen: FxHashSet<_> = changed.iter().map(|&(symbol, _)| symbol).collect();
    let first = walk(starts.collect(), seen.clone(), Some(1), |symbol| new.dependents(symbol))?;

    let (mut rows, mut frontier) = (Vec::new(), Vec::new());
    let direct = first
        .steps
        .iter()
        .map(|step| (step.edge.other, step.previous.id(), step.edge.kind, step.edge.line));
    let retargeted = comparison
        .retargets
        .iter()
        .map(|site| (site.symbol, id_of(site.target.0, site.target.1), site.kind, site.line));
    let mut nearest: Vec<_> = direct.chain(retargeted).collect();
    nearest.sort_by_key(|&(symbol, ..)| symbol);
    for (symbol, via, kind, line) in nearest {
        if seen.insert(symbol) {
            rows.push(Impacted { symbol: symbol.into(), depth: 1, via, kind, line });
            frontier.extend((!symbol.is_file()).then_some(symbol));
        }
    }
    let mut further = walk(frontier, seen, None, |symbol| new.dependents(symbol))?.steps;
    further.dedup_by_key(|step| step.edge.other);
    rows.extend(further.iter().map(|step| Impacted {
        symbol: step.edge.other.into(),
        depth: step.depth + 1,
        via: step.previous.id(),
        kind: step.edge.kind,
        line: step.edge.line,
    }));
    Ok(rows)
}
