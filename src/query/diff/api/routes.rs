//! The routes, operations and procedures that a change adds, removes or alters.

use std::collections::BTreeMap;

use super::entries::is_product;
use super::packages::Packages;
use super::rows::Finding;
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edges, File, Graph, SymbolRef};
use crate::lang::api::Api;
use crate::lang::api::shape::{Fit, Shape};
use crate::query::diff::Bump;
use crate::query::diff::changes::Differences;

pub fn findings<'d>(differences: &'d Differences, packages: &Packages) -> Result<Vec<Finding<'d>>> {
    let mut served = BTreeMap::<_, [Option<SymbolRef>; 2]>::new();
    for change in &differences.changes {
        for (side, symbol) in [change.old, change.new].into_iter().enumerate() {
            if let Some(symbol) = symbol.filter(|&symbol| is_served(symbol)) {
                let package = packages.home(side, Api::of(symbol.file.language), symbol.path());
                served.entry((package.folder, address(symbol))).or_default()[side] = Some(symbol);
            }
        }
    }
    let mut findings = Vec::new();
    for ((package, _), symbols) in served {
        let (symbol, other, mut bump) = match symbols {
            [Some(old), None] => (old, differences.new, Bump::Major),
            [_, Some(new)] => (new, differences.old, Bump::Minor),
            [None, None] => continue,
        };
        let name = name_of(symbol).to_owned();
        let mut signatures = symbols.map(|symbol| symbol.map(|_| name.clone()));
        if let [Some(old), Some(new)] = symbols {
            let Some((old, new)) = shape(differences, old)?.zip(shape(differences, new)?) else {
                continue;
            };
            match old.fit(&new) {
                Fit::Same => continue,
                Fit::Wider => {}
                Fit::Breaking => bump = Bump::Major,
            }
            signatures = [Some(old.text), Some(new.text)];
        } else if has_same(other, symbol, &package)? || is_of_another(differences.old, symbol)? {
            continue;
        }
        findings.push(Finding {
            path: name.clone(),
            name,
            package,
            sides: symbols.map(|symbol| symbol.is_some()),
            symbols,
            holder: symbol.file.root(),
            signatures,
            bump,
            is_reexport: false,
            is_inherited: false,
            is_implementation: false,
        });
    }
    Ok(findings)
}

pub fn is_served(symbol: SymbolRef) -> bool {
    let is_operation =
        symbol.file.language.only_describes_routes() && symbol.kind() == SymbolKind::Function;
    (symbol.kind() == SymbolKind::Route || is_operation || is_procedure(symbol))
        && is_product(symbol.path())
        && !symbol.enclosing().any(|outer| outer.outline().is_test())
}

/// As opposed to the handler of an event, which may be the program's own affair.
fn is_procedure(symbol: SymbolRef) -> bool {
    symbol.has(DeclFlags::ENDPOINT) && symbol.has(DeclFlags::DECORATED)
}

fn shape(differences: &Differences, symbol: SymbolRef) -> Result<Option<Shape>> {
    let read = Api::of(symbol.file.language).procedure.filter(|_| is_procedure(symbol));
    let Some(read) = read else { return Ok(None) };
    let lines = differences.texts.of_symbol(symbol)?;
    Ok(lines.get((symbol.outline().column as usize).saturating_sub(1)..).map(read))
}

/// Whether the other graph serves that address in the package, from wherever.
fn has_same(other: &Graph, symbol: SymbolRef, package: &str) -> Result<bool> {
    let mut near: Vec<_> = other.file(symbol.path())?.into_iter().flat_map(File::symbols).collect();
    near.extend(if is_procedure(symbol) { Vec::new() } else { other.named(symbol.name())? });
    Ok(near.into_iter().any(|it| {
        is_served(it)
            && address(it) == address(symbol)
            && paths::is_inside(it.path(), package)
            && it.file.language.links_with(symbol.file.language)
    }))
}

/// Whether it is of a contract that the repository does not serve, and is a client of.
fn is_of_another(old: &Graph, operation: SymbolRef) -> Result<bool> {
    let is_unserved = operation.kind() == SymbolKind::Function && !is_procedure(operation);
    let contract = old.file(operation.path())?.filter(|_| is_unserved);
    for operation in contract.into_iter().flat_map(File::symbols) {
        if old.incoming(operation)?.iter().any(|edge| edge.path != operation.path()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn name_of(symbol: SymbolRef<'_>) -> &str {
    if is_procedure(symbol) { symbol.qualified_name() } else { symbol.name() }
}

/// Without the names of its placeholders, which no client sees.
fn address(symbol: SymbolRef) -> String {
    let is_placeholder = |segment: &str| {
        segment.starts_with(':')
            || (segment.starts_with(['{', '<', '[']) && segment.ends_with(['}', '>', ']']))
    };
    let segments = name_of(symbol).split('/').map(|it| if is_placeholder(it) { "*" } else { it });
    segments.collect::<Vec<_>>().join("/")
}
