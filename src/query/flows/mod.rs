//! `flows`: what starts at each entry point.
//!
//! [`entries`] tells an entry point from the edges at one symbol, which also serves `impact` and
//! `diff`. The [`Network`] weighs every symbol by how much it leads to, and [`tree`] takes the
//! heaviest steps and folds the helpers away.

pub mod answers;
mod entries;
pub(super) mod successors;
mod tree;
mod weights;

use rustc_hash::FxHashMap;

use self::answers::{EntryKind, Flow, Flows};
use super::Answer;
use super::lookup::find::MAX_ANSWERED;
use super::lookup::reach::too_many;
use crate::base::error::{Error, ErrorKind, Result};
use crate::graph::Graph;
use crate::text::Role;
pub(super) use entries::{role_of, touched_flows};
pub(super) use weights::{Entry, Network};

/// The steps that stand for a flow in the list.
const MAIN_LINE: usize = 4;

pub fn flow(graph: &Graph, name: &str, limit: usize) -> Result<Answer<Flows>> {
    let mut symbols = graph.find(name)?;
    // `main` means that of the program, and not each of those in its examples.
    if symbols.iter().any(|&symbol| role_of(symbol) == Role::Product) {
        symbols.retain(|&symbol| role_of(symbol) == Role::Product);
    }
    if symbols.len() > MAX_ANSWERED {
        return Err(Error::new(ErrorKind::Symbol, too_many(name, symbols.len()))
            .with_hint("`revgraph search` lists them"));
    }
    let network = Network::new(graph)?;
    let (mut flows, mut omitted) = (Vec::new(), 0);
    for symbol in symbols {
        let place = network.place_of(successors::what_runs(symbol));
        let (flow, left) = network.flow(place, limit);
        let kind = entries::entry_kind(graph, symbol)?;
        flows.push(Flow { kind, is_example: network.nodes[place].role == Role::Example, ..flow });
        omitted += left;
    }
    Ok(Answer::of(graph, Flows { is_list: false, flows })
        .omitting(omitted, || format!("{omitted} more steps are folded; `--limit` shows them")))
}

pub fn flows(graph: &Graph, kinds: &[EntryKind], limit: usize) -> Result<Answer<Flows>> {
    let network = Network::new(graph)?;
    let mut entries = network.entries(graph)?;
    entries.retain(|entry| kinds.is_empty() || kinds.contains(&entry.kind));
    let mut flows: Vec<(f32, Flow)> = Vec::new();
    let mut alike = FxHashMap::<String, f32>::default();
    for Entry { node, kind, importance } in entries {
        let is_example = network.nodes[node].role == Role::Example;
        let flow = Flow { kind: Some(kind), is_example, ..network.main_line(node, MAIN_LINE) };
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
