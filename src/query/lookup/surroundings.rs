//! One symbol between its callers and callees, with the names in its source that lead elsewhere.

use serde::Serialize;

use crate::base::error::Result;
use crate::facts::id_of;
use crate::graph::{Edges, Graph, dispatch};
use crate::link::EdgeKind;
use crate::query::answers::{Definition, Reach};
use crate::query::reach;
use crate::query::{Answer, Direction, Symbol};

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Surroundings {
    Of(Box<Neighbourhood>),
    /// The question names several symbols.
    Unclear {
        choices: Vec<Symbol>,
    },
}

#[derive(Serialize)]
pub(crate) struct Neighbourhood {
    definition: Definition,
    /// From its file inwards.
    enclosing: Vec<Symbol>,
    callers: Reach,
    callees: Reach,
    /// The methods that override it.
    overrides: Vec<Symbol>,
    /// What it extends, implements or overrides, and for a file what it imports.
    bases: Vec<(EdgeKind, Symbol)>,
    /// The line, the column in UTF-8 bytes, the name as it is written, and the id that it leads to.
    links: Vec<(u32, u32, String, String)>,
}

pub(crate) fn surroundings(graph: &Graph, spec: &str) -> Result<Answer<Surroundings>> {
    let found = graph.find(spec)?;
    let [symbol] = found[..] else {
        let choices = found.into_iter().map(Symbol::from).collect();
        return Ok(Answer::of(graph, Surroundings::Unclear { choices }));
    };
    let mut enclosing: Vec<_> = symbol.enclosing().skip(1).map(Symbol::from).collect();
    enclosing.reverse();
    let index = graph.links(symbol.file)?;
    let inside = index.links.edges.iter().filter(|link| {
        link.outcome.is_resolved()
            && link.kind != EdgeKind::Overrides
            && symbol.outline().is_declared_on(link.line)
    });
    let links = inside.map(|link| {
        let (path, key) = index.place(link.to, symbol.path());
        (link.line, link.column, index.links.names.get(link.name).to_owned(), id_of(path, key))
    });
    let bases = graph.outgoing_where(symbol, |kind| !dispatch::is_in_code(kind))?;
    let bases = bases.into_iter().filter(|edge| edge.other != symbol);
    let overrides = dispatch::overrides(graph, symbol)?.into_iter();
    let neighbourhood = Neighbourhood {
        definition: super::show::definition(graph, symbol)?,
        enclosing,
        callers: reach(graph, spec, Direction::Callers, Some(1))?.body,
        callees: reach(graph, spec, Direction::Callees, Some(1))?.body,
        overrides: overrides.map(|edge| edge.other.into()).collect(),
        bases: bases.map(|edge| (edge.kind, edge.other.into())).collect(),
        links: links.collect(),
    };
    Ok(Answer::of(graph, Surroundings::Of(Box::new(neighbourhood))))
}
