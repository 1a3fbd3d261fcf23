//! Follows steps outwards from some symbols, a level at a time.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Step, SymbolRef};
use crate::base::error::Result;

pub struct Walk<'g> {
    /// Nearest first. A symbol has one step for each of its sites at the least depth.
    pub steps: Vec<Step<'g>>,
    /// The symbols at the last depth, whose own edges were not looked at.
    pub frontier: Vec<SymbolRef<'g>>,
}

/// Breadth first. `seen` holds what must not be listed, and no file but a template is walked
/// through.
pub fn walk<'g>(
    start: Vec<SymbolRef<'g>>,
    seen: FxHashSet<SymbolRef<'g>>,
    max_depth: Option<usize>,
    neighbours: impl Fn(SymbolRef<'g>) -> Result<Vec<Step<'g>>> + Sync,
) -> Result<Walk<'g>> {
    walk_while(start, seen, |depth, _| Ok(max_depth.is_none_or(|most| depth <= most)), neighbours)
}

/// `goes_on` is asked before each level, with its depth and the symbols that it would start from.
pub fn walk_while<'g>(
    start: Vec<SymbolRef<'g>>,
    mut seen: FxHashSet<SymbolRef<'g>>,
    mut goes_on: impl FnMut(usize, &[SymbolRef<'g>]) -> Result<bool>,
    neighbours: impl Fn(SymbolRef<'g>) -> Result<Vec<Step<'g>>> + Sync,
) -> Result<Walk<'g>> {
    let (mut steps, mut frontier) = (Vec::new(), start);
    let mut expanded: FxHashSet<_> = frontier.iter().copied().collect();
    for depth in 1.. {
        if !goes_on(depth, &frontier)? {
            break;
        }
        let found: Vec<Vec<Step>> =
            frontier.par_iter().map(|&symbol| neighbours(symbol)).collect::<Result<_>>()?;
        let mut level: Vec<Step> = found
            .into_iter()
            .flatten()
            .filter(|step| !seen.contains(&step.edge.other))
            .map(|step| Step { depth, ..step })
            .collect();
        level.sort_by_key(|step| {
            (step.edge.other, step.edge.line, step.edge.confidence, step.edge.kind)
        });
        level.dedup_by_key(|step| (step.edge.other, step.edge.line));
        seen.extend(level.iter().map(|step| step.edge.other));
        frontier = level
            .iter()
            .map(|step| step.edge.other)
            .filter(|&symbol| symbol.carries_changes() && expanded.insert(symbol))
            .collect();
        steps.extend(level);
        if frontier.is_empty() {
            break;
        }
    }
    Ok(Walk { steps, frontier })
}
