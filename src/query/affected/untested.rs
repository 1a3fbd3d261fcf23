//! The new and changed functions that no test reaches.

use super::network::Network;
use super::program::{Aspect, Program};
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::SymbolRef;
use crate::query::Symbol;
use crate::query::diff::changes::Differences;

pub fn edited_functions<'g>(differences: &Differences<'g>) -> Vec<SymbolRef<'g>> {
    let is_code = |symbol: &SymbolRef| {
        let is_nested = symbol
            .parent()
            .enclosing()
            .any(|outer| outer.kind().is_callable() || outer.kind() == SymbolKind::Test);
        let is_test_code = symbol.is_test_code() || symbol.has(DeclFlags::FIXTURE);
        symbol.kind().is_callable()
            && symbol.has(DeclFlags::HAS_BODY)
            && !is_nested
            && !is_test_code
    };
    let changes = differences.changes.iter().filter(|change| change.alters_code());
    changes.filter_map(|change| change.new).filter(is_code).collect()
}

pub fn unreached(program: &Program, network: &Network, symbols: Vec<SymbolRef>) -> Vec<Symbol> {
    let numbered = symbols.into_iter().filter_map(|symbol| Some((symbol, program.node(symbol)?)));
    let (symbols, nodes): (Vec<_>, Vec<_>) = numbered.unzip();
    let is_covered = network
        .covers(program.test_files().map(|(module, _)| module.aspect(Aspect::Suite)), &nodes);
    symbols
        .into_iter()
        .zip(is_covered)
        .filter(|&(_, is_covered)| !is_covered)
        .map(|(symbol, _)| symbol.into())
        .collect()
}
