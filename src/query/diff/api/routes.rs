//! The routes and procedures that come and go. Clients know them by name alone.

use std::collections::BTreeMap;

use super::entries::is_product;
use super::packages::Packages;
use super::rows::Finding;
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::SymbolRef;
use crate::lang::api::Api;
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
    for ((package, address_here), symbols) in served {
        let (symbol, other, bump) = match symbols {
            [Some(old), None] => (old, differences.new, Bump::Major),
            [None, Some(new)] => (new, differences.old, Bump::Minor),
            _ => continue,
        };
        let is_same = |&other: &SymbolRef| {
            is_served(other)
                && address(other) == address_here
                && other.file.language.links_with(symbol.file.language)
                && (symbol.kind() == SymbolKind::Route || other.path() == symbol.path())
        };
        let same_file = other.file(symbol.path())?.into_iter().flat_map(|file| file.symbols());
        let in_package = |it: &SymbolRef| paths::is_inside(it.path(), &package);
        if same_file
            .chain(other.named(symbol.name())?.into_iter().filter(in_package))
            .any(|it| is_same(&it))
        {
            continue;
        }
        let name = name_of(symbol).to_owned();
        findings.push(Finding {
            path: name.clone(),
            package,
            sides: symbols.map(|symbol| symbol.is_some()),
            symbols,
            holder: symbol.file.root(),
            signatures: symbols.map(|symbol| symbol.map(|_| name.clone())),
            name,
            bump,
            is_reexport: false,
            is_inherited: false,
            is_implementation: false,
        });
    }
    Ok(findings)
}

fn is_served(symbol: SymbolRef) -> bool {
    (symbol.kind() == SymbolKind::Route || symbol.has(DeclFlags::ENDPOINT))
        && is_product(symbol.path())
        && !symbol.enclosing().any(|outer| outer.outline().is_test())
}

fn name_of(symbol: SymbolRef<'_>) -> &str {
    if symbol.kind() == SymbolKind::Route { symbol.name() } else { symbol.qualified_name() }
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
