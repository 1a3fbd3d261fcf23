//! What runs when a symbol is used. The rules are stated here alone, for both forms of the graph.
//!
//! | Rule | Forwards | Backwards |
//! |---|---|---|
//! | A site runs what it calls or hands a request to, and a function that it passes on | [`runs`] | Any use of it counts |
//! | An override may run in the place of a method, and a stored function in that of its field | [`overrides`] | [`overridden`] |
//! | Calling a class runs its constructor | [`constructors`] | [`constructions`] |
//! | A function or a value hands out the methods in it, which no site need name | [`held`] | [`holder`] |
//!
//! [`callees`] and [`onward`] put the rules together forwards, and [`uses`] and [`dependents`]
//! backwards.

use super::{Edge, Edges, Step, SymbolRef};
use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::link::{Confidence, EdgeKind};

/// What the sites in `symbol` run, as they name it.
pub fn callees<'g>(graph: &'g impl Edges, symbol: SymbolRef<'g>) -> Result<Vec<Step<'g>>> {
    let edges = graph.outgoing_where(symbol, is_in_code)?.into_iter();
    Ok(edges.filter(runs).map(|edge| Step::new(symbol, edge)).collect())
}

/// The edges that `is_followed` among those that leave `symbol`, and then one to each symbol that
/// may run although no site in it says so.
pub fn onward<'g>(
    graph: &'g impl Edges,
    symbol: SymbolRef<'g>,
    is_followed: fn(&Edge) -> bool,
) -> Result<Vec<Edge<'g>>> {
    let mut edges = graph.outgoing_where(symbol, is_use)?;
    edges.retain(is_followed);
    edges.extend(overrides(graph, symbol)?);
    // A function in a function is reached by its name.
    let is_value = matches!(symbol.kind(), SymbolKind::Constant | SymbolKind::Variable);
    edges.extend(held(symbol).filter(|edge| is_value || holder(edge.other).is_some()));
    edges.extend(constructors(symbol).map(|other| Edge::at_declaration(EdgeKind::Calls, other)));
    Ok(edges)
}

/// The sites at which `symbol` may run or is used.
pub fn uses<'g>(graph: &'g impl Edges, symbol: SymbolRef<'g>) -> Result<Vec<Step<'g>>> {
    let direct = graph.incoming_where(symbol, is_use)?.into_iter();
    let mut steps: Vec<_> = direct.map(|edge| Step::new(symbol, edge)).collect();
    // `super.run()` in another override reaches the base method, and never this one.
    let is_super_call =
        |edge: &Edge| edge.confidence == Confidence::Exact && edge.other.name() == symbol.name();
    for base in overridden(graph, symbol)? {
        let edges = graph.incoming_where(base, is_use)?.into_iter();
        // Whoever only names a field may put another function there.
        let runs_it = |edge: &Edge| is_member(symbol) || edge.kind == EdgeKind::Calls;
        let edges = edges.filter(|edge| !is_super_call(edge) && runs_it(edge));
        steps.extend(edges.map(|edge| step_through(base, symbol, edge, Confidence::Inferred)));
    }
    if symbol.has(DeclFlags::CONSTRUCTOR) {
        steps.extend(constructions(graph, symbol)?);
    }
    Ok(steps)
}

/// What a change to `symbol` reaches in one step: its uses, and whatever runs it or hands it out
/// unnamed. An endpoint reaches only those that run it.
pub fn dependents<'g>(graph: &'g impl Edges, symbol: SymbolRef<'g>) -> Result<Vec<Step<'g>>> {
    let mut steps = uses(graph, symbol)?;
    steps.retain(|step| !is_hyperlink(step.edge.other, step.edge.kind, symbol));
    if symbol.has(DeclFlags::ENDPOINT) {
        steps.retain(|step| step.edge.kind != EdgeKind::References);
        return Ok(steps);
    }
    if is_initialised_by_construction(symbol) {
        steps.extend(constructions(graph, symbol)?);
    }
    steps.extend(holder(symbol).map(|edge| Step::new(symbol, edge)));
    Ok(steps)
}

/// A page that links to a route depends on its address, and not on what it runs.
pub fn is_hyperlink(from: SymbolRef, kind: EdgeKind, to: SymbolRef) -> bool {
    kind == EdgeKind::References
        && to.kind() == SymbolKind::Route
        && from.file.language.is_template()
}

/// Whether control passes along an edge that leaves a symbol, now or later.
pub fn runs(edge: &Edge) -> bool {
    match edge.kind {
        EdgeKind::References => edge.other.kind().is_callable(),
        kind => is_in_code(kind),
    }
}

/// Whether such an edge is written in code that runs, and not in a declaration or an import.
pub fn is_in_code(kind: EdgeKind) -> bool {
    matches!(kind, EdgeKind::Calls | EdgeKind::References | EdgeKind::Handles | EdgeKind::Requests)
}

/// Overriding a method does not use it.
pub fn is_use(kind: EdgeKind) -> bool {
    kind != EdgeKind::Overrides
}

/// An edge to each method that directly overrides `method`.
pub fn overrides<'g>(graph: &'g impl Edges, method: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
    if !is_member(method) {
        return Ok(Vec::new());
    }
    graph.incoming_where(method, |kind| kind == EdgeKind::Overrides)
}

/// Every method that `method` overrides, directly or not.
pub fn overridden<'g>(graph: &'g impl Edges, method: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
    if !is_member(method) && !may_fill_field(method) {
        return Ok(Vec::new());
    }
    let bases = |own| graph.outgoing_where(own, |kind| kind == EdgeKind::Overrides);
    Ok(closure(method, bases)?.split_off(1))
}

/// Those that a class declares itself.
pub fn constructors(class: SymbolRef<'_>) -> impl Iterator<Item = SymbolRef<'_>> {
    class.members().filter(|member| member.has(DeclFlags::CONSTRUCTOR))
}

/// The sites that construct the class of `member`, or a subclass that runs it too.
fn constructions<'g>(graph: &'g impl Edges, member: SymbolRef<'g>) -> Result<Vec<Step<'g>>> {
    let always_runs =
        member.file.language.always_runs_base_constructor() || !member.has(DeclFlags::CONSTRUCTOR);
    let heirs = |class| {
        let mut edges = graph.incoming_where(class, |kind| kind == EdgeKind::Extends)?;
        edges.retain(|edge| always_runs || constructors(edge.other).next().is_none());
        Ok(edges)
    };
    let mut steps = Vec::new();
    for class in closure(member.parent(), heirs)? {
        let firmest =
            if class == member.parent() { Confidence::Exact } else { Confidence::Inferred };
        let calls = graph.incoming_where(class, |kind| kind == EdgeKind::Calls)?.into_iter();
        steps.extend(calls.map(|edge| step_through(class, member, edge, firmest)));
    }
    Ok(steps)
}

/// An edge to each function that stands in a function or a value.
pub fn held(holder: SymbolRef<'_>) -> impl Iterator<Item = Edge<'_>> {
    let members = (!holder.is_scope()).then(|| holder.members()).into_iter().flatten();
    let functions = members.filter(|member| member.kind().is_callable());
    functions.map(|function| Edge::at_declaration(EdgeKind::References, function))
}

/// The edge from the function or the value that hands a method out, such as an object literal.
pub fn holder(method: SymbolRef<'_>) -> Option<Edge<'_>> {
    let other = method.parent();
    (method.kind() == SymbolKind::Method && !other.is_scope())
        .then(|| Edge { other, ..Edge::at_declaration(EdgeKind::References, method) })
}

/// Whether any file may put it into a field, which it then overrides.
pub(super) fn may_fill_field(symbol: SymbolRef) -> bool {
    symbol.kind() == SymbolKind::Function && symbol.file.language.behaviour.dispatches_by_fields()
}

fn is_member(symbol: SymbolRef) -> bool {
    matches!(symbol.kind(), SymbolKind::Method | SymbolKind::Field)
}

fn is_initialised_by_construction(field: SymbolRef) -> bool {
    let has_value = field.parent().kind() == SymbolKind::Class && field.outline().body_hash != 0;
    field.kind() == SymbolKind::Field
        && (has_value || field.has(DeclFlags::CONSTRUCTED))
        && !field.has(DeclFlags::STATIC)
        && field.file.language.behaviour.initialises_fields_per_instance()
}

/// A site that names `named` and so runs `symbol`, which is known no better than `firmest`.
fn step_through<'g>(
    named: SymbolRef<'g>,
    symbol: SymbolRef<'g>,
    edge: Edge<'g>,
    firmest: Confidence,
) -> Step<'g> {
    let edge = Edge { confidence: edge.confidence.max(firmest), ..edge };
    Step { through: Some(named), ..Step::new(symbol, edge) }
}

/// `start`, and then all that the edges lead to, nearest first.
fn closure<'g>(
    start: SymbolRef<'g>,
    edges_at: impl Fn(SymbolRef<'g>) -> Result<Vec<Edge<'g>>>,
) -> Result<Vec<SymbolRef<'g>>> {
    let (mut found, mut next) = (vec![start], 0);
    while let Some(&current) = found.get(next) {
        for edge in edges_at(current)? {
            if !found.contains(&edge.other) {
                found.push(edge.other);
            }
        }
        next += 1;
    }
    Ok(found)
}
