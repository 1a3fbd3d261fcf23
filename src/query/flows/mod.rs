//! `flows`: what starts at each entry point.
//!
//! [`entries`] tells an entry point from the edges at one symbol, which also serves `impact` and
//! `diff`. [`Weights`] say how much each symbol of the whole graph leads to through its
//! [`successors`], and [`tree`] takes the heaviest steps and folds the helpers away.

pub mod answers;
mod entries;
pub(super) mod successors;
mod tree;
mod weights;

use rustc_hash::FxHashMap;

use self::answers::{EntryKind, Flow, Flows};
use self::successors::entered;
use self::weights::{Entry, Weights};
use super::Answer;
use super::lookup::find::MAX_ANSWERED;
use super::lookup::reach::too_many;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::role::Role;
use crate::graph::{Graph, LastWholeGraph, WholeGraph};
pub(super) use entries::touched_flows;

/// The steps that stand for a flow in the list.
const MAIN_LINE: usize = 4;

pub fn flow(
    graph: &Graph,
    last: &LastWholeGraph,
    name: &str,
    limit: usize,
) -> Result<Answer<Flows>> {
    let mut symbols = graph.find(name)?;
    // `main` means that of the program, and not each of those in its examples.
    if symbols.iter().any(|symbol| symbol.role() == Role::Product) {
        symbols.retain(|symbol| symbol.role() == Role::Product);
    }
    if symbols.len() > MAX_ANSWERED {
        return Err(Error::new(ErrorKind::Symbol, too_many(name, symbols.len()))
            .with_hint("`revgraph search` lists them"));
    }
    let whole = last.of(graph)?;
    let weights = Weights::new(&whole)?;
    let (mut flows, mut omitted) = (Vec::new(), 0);
    for found in symbols {
        // The whole graph may have been kept from an earlier question, and has its own symbols.
        let symbol = whole.symbol(whole.number(found));
        let start = entered(symbol);
        let (flow, left) = weights.flow(weights.place_of(start), limit);
        let kind = entries::entry_kind(graph, &*whole, symbol)?;
        flows.push(Flow { kind, is_example: start.role() == Role::Example, ..flow });
        omitted += left;
    }
    Ok(Answer::of(graph, Flows { is_list: false, flows })
        .omitting(omitted, || format!("{omitted} more steps are folded; `--limit` shows them")))
}

/// The most important first.
pub(super) fn entry_points<'g>(graph: &Graph, whole: &'g WholeGraph) -> Result<Vec<Entry<'g>>> {
    Weights::new(whole)?.entries(graph)
}

pub fn flows(
    graph: &Graph,
    last: &LastWholeGraph,
    kinds: &[EntryKind],
    limit: usize,
) -> Result<Answer<Flows>> {
    let whole = last.of(graph)?;
    let weights = Weights::new(&whole)?;
    let mut entries = weights.entries(graph)?;
    entries.retain(|entry| kinds.is_empty() || kinds.contains(&entry.kind));
    let mut flows: Vec<(f32, Flow)> = Vec::new();
    let mut alike = FxHashMap::<String, f32>::default();
    for Entry { symbol, kind, importance } in entries {
        let is_example = symbol.role() == Role::Example;
        let flow = Flow {
            kind: Some(kind),
            is_example,
            ..weights.main_line(weights.place_of(symbol), MAIN_LINE)
        };
        // Of many that soon take the same way, the first says most.
        let end = flow.steps.last().map_or(&flow.symbol, |step| &step.symbol);
        let before = alike.entry(end.id.clone()).or_default();
        *before += 1.0;
        flows.push((importance / *before, flow));
    }
    flows.sort_by(|a, b| b.0.total_cmp(&a.0));

    // Each kind has a turn, and what matters more gets more of them.
    let group = |flow: &Flow| (flow.is_example, flow.kind.filter(|_| !flow.is_example));
    let mut taken = std::collections::BTreeMap::<_, f32>::new();
    for (importance, flow) in &mut flows {
        let before = taken.entry(group(flow)).or_default();
        *before += if flow.is_example { 3.0 } else { 1.0 };
        *importance = importance.sqrt() / *before;
    }
    flows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let omitted = flows.len().saturating_sub(limit);
    let mut flows: Vec<_> = flows.into_iter().take(limit).map(|(_, flow)| flow).collect();
    flows.sort_by_key(group);
    Ok(Answer::of(graph, Flows { is_list: true, flows })
        .omitting(omitted, || format!("{omitted} more entry points; `--limit` shows them")))
}
