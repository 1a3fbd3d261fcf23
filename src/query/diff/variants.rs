//! What a change to one case of an enum does to the others, and to code that goes through them all.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::changes::Differences;
use super::impact::Dependent;
use crate::base::error::Result;
use crate::facts::{DeclFlags, Expr, Space, SymbolKind};
use crate::graph::{Edges, File, SymbolRef};
use crate::link::EdgeKind;

pub fn dependents<'g>(differences: &Differences<'g>) -> Result<Vec<Dependent<'g>>> {
    let mut dependents = Vec::new();
    let (mut files, mut lists) = (BTreeSet::new(), BTreeSet::new());
    for change in &differences.changes {
        let (symbol, id) = (change.symbol(), change.symbol().id());
        let holder = match change.new {
            Some(new) => differences.predecessor(new.parent())?.map(|_| new.parent()),
            None => differences.successor(symbol.parent())?,
        };
        let Some(holder) = holder else { continue };
        if is_case(symbol)
            && holder.file.language.behaviour.numbers_variants()
            && files.insert(holder)
        {
            let shifted = shifted(differences, holder)?.into_iter();
            dependents.extend(
                shifted.map(|it| (it, id.clone(), EdgeKind::References, it.outline().line)),
            );
        }
        if is_enum(holder) && !symbol.kind().is_callable() && lists.insert(holder) {
            let users = users_of_all(differences, holder)?.into_iter();
            dependents
                .extend(users.map(|(user, line)| (user, id.clone(), EdgeKind::References, line)));
        }
    }
    Ok(dependents)
}

fn is_case(symbol: SymbolRef) -> bool {
    symbol.has(DeclFlags::VARIANT) || symbol.kind() == SymbolKind::Constant
}

/// A class may be one by its base.
fn is_enum(symbol: SymbolRef) -> bool {
    let says_so = |base: &str| ["Enum", "Flag", "Choices"].iter().any(|end| base.ends_with(end));
    symbol.kind() == SymbolKind::Enum || symbol.file.outline.bases(symbol.outline()).any(says_so)
}

/// The members that have no value of their own, and count from another place now.
fn shifted<'g>(differences: &Differences<'g>, holder: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
    let Some(old) = differences.predecessor(holder)? else { return Ok(Vec::new()) };
    let before = positions(old);
    let is_shifted = |(member, position): &(SymbolRef<'g>, _)| {
        let former = differences.pairing.predecessor(*member).and_then(|it| before.get(&it));
        former.is_some_and(|former| former != position)
    };
    Ok(positions(holder).into_iter().filter(is_shifted).map(|it| it.0).collect())
}

/// For each member without a value, the hash of the last value before it and its distance from that.
fn positions(holder: SymbolRef<'_>) -> FxHashMap<SymbolRef<'_>, (u64, usize)> {
    let (mut positions, mut position) = (FxHashMap::default(), (0, 0));
    for member in holder.children() {
        position = match member.outline().body_hash {
            _ if !is_case(member) => (0, 0),
            0 => (position.0, position.1 + 1),
            value => (value, 0),
        };
        positions.extend((position.1 > 0).then_some((member, position)));
    }
    positions
}

/// Those that take the enum as a value or ask it for something that it does not declare, such as
/// its values, each with the line.
fn users_of_all<'g>(
    differences: &Differences<'g>,
    list: SymbolRef<'g>,
) -> Result<Vec<(SymbolRef<'g>, u32)>> {
    let (graph, mut users) = (differences.new, Vec::new());
    let edges = graph
        .incoming_where(list, |kind| matches!(kind, EdgeKind::References | EdgeKind::Calls))?;
    for edges in edges.chunk_by(|a, b| a.path == b.path) {
        let Some(file) = graph.file(edges[0].path)? else { continue };
        let lines = whole_uses(differences, file, list, edges[0].name)?;
        users.extend(
            edges.iter().filter(|it| lines.contains(&it.line)).map(|it| (it.other, it.line)),
        );
    }
    Ok(users)
}

fn whole_uses(
    differences: &Differences,
    file: &File,
    list: SymbolRef,
    name: &str,
) -> Result<Vec<u32>> {
    let (facts, text) = (differences.new.facts(file)?, differences.texts.of(file)?);
    let own = facts.sites.iter().filter(|site| facts.name(site.name) == name);
    let is_whole = |site: &&crate::facts::Site| {
        let rest = text.rest_of_line(site.line, site.column + name.len() as u32);
        let member = rest.strip_prefix('.').or(rest.strip_prefix("::"));
        match member.and_then(|rest| super::texts::words(rest).next()) {
            Some(member) => list.children().all(|own| own.name() != member),
            None => {
                !matches!(
                    facts.expr(site.expr),
                    Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. }
                ) || text.start_of_line(site.line, site.column).trim_end().ends_with("typeof(")
            }
        }
    };
    Ok(own.filter(is_whole).map(|site| site.line).collect())
}
