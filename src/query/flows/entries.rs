//! Tells the symbols at which control enters the program.

use rayon::prelude::*;

use super::answers::{EntryKind, EntryPoint};
use super::successors::successors;
use crate::base::error::Result;
use crate::base::role::Role;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edges, Graph, SymbolRef, dispatch};
use crate::link::EdgeKind;
use crate::query::diff::is_public;
use crate::text::words;

/// The routes and flows that a change touches: the entry points among `reached`, which is the
/// changed symbols and everything that depends on them. Sorted by kind, then by place.
pub fn touched_flows<'g>(
    graph: &'g Graph,
    reached: impl IntoIterator<Item = SymbolRef<'g>>,
) -> Result<Vec<EntryPoint>> {
    let mut symbols = Vec::from_iter(reached);
    symbols.sort_unstable();
    symbols.dedup();
    let entry = |symbol| -> Result<_> {
        Ok(entry_kind(graph, graph, symbol)?.map(|kind| EntryPoint { symbol: symbol.into(), kind }))
    };
    let mut entries: Vec<_> = symbols
        .into_par_iter()
        .filter_map(|symbol| entry(symbol).transpose())
        .collect::<Result<_>>()?;
    entries.sort_by_key(|entry| entry.kind);
    Ok(entries)
}

/// A use by a test or an example leaves a function of the program an entry point.
pub fn counts_as_use(user: Role, used: Role) -> bool {
    user == used || !matches!(user, Role::Test | Role::Example)
}

pub fn is_main(symbol: SymbolRef) -> bool {
    symbol.kind().is_callable()
        && symbol.name().eq_ignore_ascii_case("main")
        && (symbol.kind() == SymbolKind::Function || symbol.has(DeclFlags::STATIC))
}

/// `edges` is either form of the graph. The source is read through the lazy one.
pub fn entry_kind<'g>(
    graph: &Graph,
    edges: &'g impl Edges,
    symbol: SymbolRef<'g>,
) -> Result<Option<EntryKind>> {
    let role = symbol.role();
    if !matches!(role, Role::Product | Role::Example) || symbol.file.language.is_template() {
        return Ok(None);
    } else if symbol.kind() == SymbolKind::Route {
        return Ok(Some(EntryKind::Route));
    } else if is_main(symbol) {
        return Ok(Some(EntryKind::Main));
    }
    let is_value = matches!(symbol.kind(), SymbolKind::Constant | SymbolKind::Variable);
    let may_run =
        symbol.kind().is_callable() || symbol.is_file() || (is_value && is_command(symbol));
    if !may_run || symbol.has(DeclFlags::PROPERTY | DeclFlags::SETTER) {
        return Ok(None);
    }
    let mut uses = dispatch::uses(edges, symbol)?;
    uses.retain(|step| step.edge.other != symbol && counts_as_use(step.edge.other.role(), role));
    let is_passed = uses.iter().any(|step| step.edge.kind == EdgeKind::References);
    let is_handler = symbol.kind().is_callable() && handles(&words(symbol.name()));
    if uses.iter().any(|step| step.edge.kind != EdgeKind::References) && !(is_handler && is_passed)
    {
        return Ok(None);
    }
    let onward = successors(edges, symbol)?;
    let mut onward = onward.iter().filter(|next| next.runs).map(|next| next.to);
    if symbol.is_file() {
        let callees: Vec<_> = onward.filter(|callee| callee.kind() != SymbolKind::Macro).collect();
        let is_script = uses.is_empty() && !callees.is_empty() && !callees.into_iter().any(is_main);
        return Ok(is_script.then_some(EntryKind::Main));
    } else if onward.next().is_none() {
        return Ok(None);
    }
    let holder = symbol.parent();
    let is_registered = symbol.has(DeclFlags::DECORATED) && holder.is_file() && uses.is_empty();
    let is_in_literal = dispatch::holder(symbol).is_some() && !holder.kind().is_callable();
    let decorators = if is_registered { decorator_words(graph, symbol) } else { Vec::new() };
    let is_call = symbol.file.language.is_call_operator(symbol.name());
    let is_open = is_public(if is_call { holder } else { symbol });
    Ok(match () {
        () if is_command(symbol) || decorators.iter().any(|word| word == "command") => {
            Some(EntryKind::Command)
        }
        () if is_in_literal || (is_handler && (is_passed || !is_open)) || handles(&decorators) => {
            Some(EntryKind::Handler)
        }
        () => (uses.is_empty() && is_open).then_some(EntryKind::Api),
    })
}

/// It is named as one and takes no part in an object, or it is what runs an object that is.
fn is_command(symbol: SymbolRef) -> bool {
    let is_named =
        |word: Option<&String>| word.is_some_and(|word| word == "command" || word == "cmd");
    let own = words(symbol.name());
    match symbol.key().owner_name() {
        None => own.len() > 1 && (is_named(own.last()) || own[0] == "cmd"),
        Some(owner) => {
            matches!(own.concat().as_str(), "run" | "execute" | "handle" | "call" | "invoke")
                && is_named(words(owner).last())
        }
    }
}

fn handles(words: &[String]) -> bool {
    let is_verb = |word: &String| matches!(word.as_str(), "on" | "handle");
    let is_noun = |word: &String| {
        matches!(word.as_str(), "handler" | "listener" | "callback" | "receiver" | "task")
    };
    words.first().is_some_and(is_verb) || words.last().is_some_and(is_noun)
}

/// The words of the last name of the first decorator: those of `on_event` in `@app.on_event("a")`.
fn decorator_words(graph: &Graph, symbol: SymbolRef) -> Vec<String> {
    let source = graph.source(symbol.file).unwrap_or_default();
    let head = source.get(symbol.outline().signature.start as usize..).unwrap_or("");
    let name = head.split(['(', '\n']).next().filter(|_| symbol.outline().lines_above > 0);
    words(name.and_then(|name| name.rsplit(['.', ':']).next()).unwrap_or(""))
}
