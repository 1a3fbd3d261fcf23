//! The edges that come from the words of a file, in a language where links alone cannot be trusted
//! to be complete: macros, implicit conversions, symbols passed as names, code that did not parse.

use rustc_hash::FxHashSet;

use super::network::{Edge, Why};
use super::program::{Module, Program};
use super::structure::{is_scope, owner_name};
use super::uses::Uses;
use crate::facts::{SiteRole, SymbolKind};
use crate::lang::testing::words;
use crate::link::{Confidence, EdgeKind, Link};
use crate::query::graph::SymbolRef;

/// What is declared with one of these is called without being named.
const IMPLICIT_KEYWORDS: &[&str] = &["operator", "implicit", "given"];

/// Each word in a symbol's own lines may mean anything of that name. Where scope rules have said
/// what it means, only members and overloads are left in doubt, which need their type or file too.
pub fn add_edges(program: &Program, module: &Module, uses: &mut Uses) {
    let (rules, links) = (module.ecosystem, &module.links);
    let lines: Vec<_> = program.tree.read(module.path()).unwrap_or("").lines().collect();
    let line_at = |number: u32| {
        lines.get((number as usize).wrapping_sub(1)).map_or("", |line| line.trim_start())
    };
    // What is imported by name is named again where it is used.
    let imports = module
        .facts
        .sites
        .iter()
        .filter(|site| matches!(site.role, SiteRole::Import | SiteRole::ImportedName));
    let is_narrow =
        |&number: &u32| !["._", ".*", "given"].iter().any(|all| line_at(number).contains(all));
    let imports: Vec<_> = imports.map(|site| site.line).filter(is_narrow).collect();
    let is_exact = |link: &&Link| {
        link.outcome.confidence() == Some(Confidence::Exact) && link.kind != EdgeKind::Imports
    };
    let settled: FxHashSet<_> = links
        .edges
        .iter()
        .filter(is_exact)
        .map(|link| (link.line, links.names.get(link.name)))
        .collect();
    let mut children = vec![Vec::new(); module.symbols().len()];
    module
        .symbols()
        .iter()
        .skip(1)
        .for_each(|symbol| children[symbol.parent as usize].push(symbol.lines()));

    let mut seen = FxHashSet::default();
    for (symbol, children) in module.file.symbols().zip(children) {
        if module.wiring.only_declares && is_scope(symbol) {
            continue;
        }
        let (from, outline) = (module.node(symbol.index()), symbol.outline());
        let mut foreign: FxHashSet<_> = children.into_iter().flatten().collect();
        let (span, own_name) = if symbol.is_file() {
            foreign.extend(&imports);
            (1..=lines.len() as u32, None)
        } else {
            foreign.remove(&outline.line);
            add_implicit_callers(program, module, symbol, line_at(outline.line), uses);
            (
                outline.lines(),
                program
                    .member_name(module, symbol.name())
                    .filter(|_| symbol.kind() != SymbolKind::Test),
            )
        };
        let is_code = |&number: &u32| {
            !rules.line_comments.iter().any(|mark| line_at(number).starts_with(mark))
        };
        for number in span.filter(|number| !foreign.contains(number)).filter(is_code) {
            for word in words(line_at(number)) {
                if word.starts_with(char::is_uppercase) && rules.loaders.contains(&word) {
                    uses.loading.push(from);
                }
                let member = program
                    .member_name(module, word)
                    .filter(|&member| number != outline.line || Some(member) != own_name);
                let to = member.and_then(|member| {
                    if settled.contains(&(number, word)) {
                        Some(member)
                    } else {
                        program.any_name(module, word)
                    }
                });
                uses.edges.extend(
                    to.filter(|&to| seen.insert((from, to)))
                        .map(|to| Edge::new(from, to, Why::MayUse).at(number)),
                );
            }
        }
    }
    uses.loading.sort_unstable();
    uses.loading.dedup();
}

/// An operator or a conversion comes with its type or, outside one, with those that it mentions.
fn add_implicit_callers(
    program: &Program,
    module: &Module,
    symbol: SymbolRef,
    declaration: &str,
    uses: &mut Uses,
) {
    let name = symbol.name();
    let is_implicit = !name
        .starts_with(|first: char| first.is_alphabetic() || "_$@`".contains(first))
        || module.ecosystem.implicit_methods.contains(&name)
        || words(declaration).any(|word| IMPLICIT_KEYWORDS.contains(&word));
    if !is_implicit || symbol.kind() == SymbolKind::Test {
        return;
    }
    let node = module.node(symbol.index());
    let names = match owner_name(symbol) {
        Some(owner) if owner == symbol.parent().name() => {
            return uses.edges.push(Edge::new(
                module.node(symbol.parent().index()),
                node,
                Why::Holds,
            ));
        }
        Some(owner) => vec![owner],
        None => words(declaration.split('{').next().unwrap_or(declaration)).collect(),
    };
    let callers = names.into_iter().filter_map(|name| program.member_name(module, name));
    uses.edges.extend(callers.map(|caller| Edge::new(caller, node, Why::MayUse)));
}
