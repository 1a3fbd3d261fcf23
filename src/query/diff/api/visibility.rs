//! Whether a symbol's own marks make it public, whatever its package's entry points lead to.

use crate::base::role::{Purpose, Role};
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::SymbolRef;

/// By convention, nobody builds on tests, examples or what is marked as internal.
fn is_published(symbol: SymbolRef) -> bool {
    !symbol.is_test_code()
        && Role::of(symbol.path(), Purpose::Review) == Role::Product
        && !symbol.path().split('/').any(|part| part == "internal")
}

pub fn is_public(symbol: SymbolRef) -> bool {
    if symbol.is_file() || symbol.has(DeclFlags::PRIVATE) || !is_published(symbol) {
        return false;
    }
    let (parent, behaviour) = (symbol.parent(), symbol.file.language.behaviour);
    let is_open_member = parent.kind() == SymbolKind::Interface
        || (parent.kind().is_type() && behaviour.is_public_unmarked(symbol.name()));
    let is_in_reach = match parent.kind() {
        // A method with a receiver is as hidden as its type.
        SymbolKind::File => symbol
            .file
            .symbol(symbol.key().owner())
            .is_none_or(|owner| owner.is_file() || owner.has(DeclFlags::EXPORTED)),
        kind => (kind.is_type() || kind == SymbolKind::Module) && is_public(parent),
    };
    is_in_reach && (symbol.has(DeclFlags::EXPORTED | DeclFlags::CONSTRUCTOR) || is_open_member)
}
