//! Who else uses the best symbols.

use rayon::prelude::*;

use super::answers::Dependents;
use super::neighbourhood::{Neighbourhood, is_everywhere};
use crate::base::error::Result;
use crate::graph::{Graph, SymbolRef, dispatch};
use crate::query::flows::answers::Flow;

const SYMBOLS: usize = 3;
const LISTED: usize = 4;

/// For the first of the nodes at `places`. What the flows already show is listed last.
pub fn of_first(
    graph: &Graph,
    near: &Neighbourhood,
    places: &[usize],
    flows: &[Flow],
) -> Result<Vec<Dependents>> {
    let symbols = places.iter().map(|&place| near.nodes[place].symbol);
    let symbols: Vec<_> = symbols.filter(|symbol| !symbol.is_file()).take(SYMBOLS).collect();
    let rows = symbols.par_iter().map(|&symbol| of(graph, symbol, flows));
    let mut rows: Vec<_> = rows.collect::<Result<_>>()?;
    rows.retain(|row| row.total != Some(0));
    Ok(rows)
}

fn of(graph: &Graph, symbol: SymbolRef, flows: &[Flow]) -> Result<Dependents> {
    if is_everywhere(graph, symbol)? {
        return Ok(Dependents { symbol: symbol.into(), results: Vec::new(), total: None });
    }
    let mut users: Vec<_> =
        dispatch::uses(graph, symbol)?.iter().map(|step| step.edge.other).collect();
    users.retain(|&user| user != symbol);
    users.sort_unstable();
    users.dedup();
    let steps = || flows.iter().flat_map(|flow| &flow.steps);
    users.sort_by_cached_key(|&user| {
        let id = user.id();
        (user.role(), user.is_file(), steps().any(|step| step.via == id))
    });
    let results = users.iter().take(LISTED).map(|&user| user.into()).collect();
    Ok(Dependents { symbol: symbol.into(), results, total: Some(users.len()) })
}
