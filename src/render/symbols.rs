//! How a symbol is named in a heading or a list.

use super::lines::{FAINT, Lines, PLACE, PLAIN, Row, STRONG};
use super::{count, place};
use crate::query::Symbol;

pub fn symbol_row(symbol: &Symbol) -> Row {
    vec![
        (PLACE, place(&symbol.path, symbol.line)),
        (FAINT, symbol.kind.to_string()),
        (PLAIN, symbol.qualified_name.clone()),
    ]
}

pub fn title(symbol: &Symbol) -> String {
    format!("{} ({}, {})", symbol.qualified_name, symbol.kind, place(&symbol.path, symbol.line))
}

pub fn list_candidates(symbols: &[Symbol], revision: &str, out: &mut Lines) {
    out.line(STRONG, &format!("{} at {revision}", count(symbols.len(), "match")));
    out.table(symbols.iter().map(symbol_row));
}
