//! The new and changed functions, of which a report asks whether any test reaches them.

use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::SymbolRef;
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
