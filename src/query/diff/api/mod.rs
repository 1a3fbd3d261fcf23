//! The changes that code outside the repository could notice.

pub mod answers;

use std::collections::BTreeSet;

use super::changes::Differences;
use super::{ApiChange, Bump, ChangeKind, Version};
use crate::base::error::Result;
use crate::base::role::{Purpose, Role};
use crate::facts::{Decl, DeclFlags, DeclId, DeclKind, Expr, STAR, SymbolKind};
use crate::graph::{File, Graph, SymbolRef, dispatch};

pub fn changes(differences: &Differences) -> Result<Vec<ApiChange>> {
    let pairing = &differences.pairing;
    let mut rows = Vec::new();
    for change in &differences.changes {
        let (old, new) =
            (change.old.filter(|&old| is_public(old)), change.new.filter(|&new| is_public(new)));
        // A method that was only an override is still there, inherited.
        if let (Some(old), None) = (old, change.new) {
            let bases = dispatch::overridden(differences.old, old)?;
            if bases.iter().any(|base| base.has(DeclFlags::HAS_BODY)) {
                continue;
            }
        }
        // The row of a type that comes, goes or moves stands for its members.
        let (kinds, symbol) = match (old, new) {
            (Some(old), Some(new)) => {
                let is_visible = |kind: &ChangeKind| match kind {
                    ChangeKind::Body => new.kind() == SymbolKind::Type,
                    ChangeKind::Moved => changes_address(old, new),
                    _ => true,
                };
                (change.kinds.iter().copied().filter(is_visible).collect(), new)
            }
            (Some(old), None)
                if old.parent().is_file() || pairing.successor(old.parent()).is_some() =>
            {
                (vec![ChangeKind::Removed], old)
            }
            (None, Some(new))
                if new.parent().is_file() || pairing.predecessor(new.parent()).is_some() =>
            {
                (vec![ChangeKind::Added], new)
            }
            _ => continue,
        };
        if !kinds.is_empty() {
            let name = old.unwrap_or(symbol).qualified_name().to_owned();
            rows.push(row(kinds, name, symbol));
        }
    }
    for change in differences.changes.iter().filter(|change| change.symbol().is_file()) {
        if let (Some(old), Some(new)) = (change.old, change.new)
            && is_published(new)
        {
            let (before, after) =
                (exports(differences.old, old.file)?, exports(differences.new, new.file)?);
            let sides = [
                (ChangeKind::Removed, &before, &after, old),
                (ChangeKind::Added, &after, &before, new),
            ];
            for (kind, own, other, file) in sides {
                let names = own.passed_on.iter().filter(|&name| {
                    !other.passed_on.contains(name) && !other.declared.contains(name)
                });
                rows.extend(names.map(|name| row(vec![kind], name.clone(), file)));
            }
        }
    }
    rows.sort_by_key(|row| row.kinds == [ChangeKind::Added]);
    Ok(rows)
}

fn row(kinds: Vec<ChangeKind>, name: String, symbol: SymbolRef) -> ApiChange {
    let bump = if kinds == [ChangeKind::Added] { Bump::Minor } else { Bump::Major };
    ApiChange { kinds, name, symbol: symbol.into(), bump, old_signature: None, new_signature: None }
}

pub fn versions(_: &Differences, rows: &[ApiChange]) -> Result<Vec<Version>> {
    let bump = rows.iter().map(|row| row.bump).max();
    Ok(Vec::from_iter(bump.map(|bump| Version { package: ".".into(), path: ".".into(), bump })))
}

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

/// Whether its users must name another place now.
fn changes_address(old: SymbolRef, new: SymbolRef) -> bool {
    use crate::base::paths::folder;
    let stays_in_package = old.file.language.behaviour.addresses_by_folder()
        && folder(old.path()) == folder(new.path());
    old.key().owner() != new.key().owner() || (new.key().owner().is_empty() && !stays_in_package)
}

/// The names that a file exports.
#[derive(Default)]
struct Exports {
    declared: BTreeSet<String>,
    /// Those that it takes from other files.
    passed_on: BTreeSet<String>,
}

fn exports(graph: &Graph, file: &File) -> Result<Exports> {
    let (facts, mut exports) = (graph.facts(file)?, Exports::default());
    let is_passed_on = |import: &Decl| {
        let Expr::Member { of, .. } = *facts.expr(import.value) else { return false };
        let Expr::Module(index) = *facts.expr(of) else { return false };
        facts.specifiers.get(index as usize).is_some_and(|&specifier| {
            file.language.behaviour.passes_on(&file.path, facts.name(specifier))
        })
    };
    for decl in facts.decls.iter().filter(|decl| decl.parent == DeclId::FILE) {
        let name = facts.name(decl.name);
        if decl.flags.contains(DeclFlags::EXPORTED)
            && !decl.flags.contains(DeclFlags::PRIVATE)
            && name != STAR
            && (!decl.flags.contains(DeclFlags::PLAIN_IMPORT) || is_passed_on(decl))
        {
            let names = if decl.kind == DeclKind::Alias {
                &mut exports.passed_on
            } else {
                &mut exports.declared
            };
            names.insert(name.to_owned());
        }
    }
    Ok(exports)
}
