//! The edges that come from the words of a file, in a language where links alone cannot be trusted
//! to be complete: macros, implicit conversions, symbols passed as names, code that did not parse.

use rustc_hash::FxHashSet;

use super::network::{Edge, Why};
use super::program::{Module, Program};
use super::structure::is_scope;
use super::uses::Uses;
use crate::facts::{SiteRole, SymbolKind};
use crate::graph::SymbolRef;
use crate::lang::testing::words;
use crate::link::{Confidence, EdgeKind, Link};

/// What is declared with one of these is called without being named.
const IMPLICIT_KEYWORDS: &[&str] = &["operator", "implicit", "given"];

/// Each word in a symbol's own lines may mean anything of that name. Where scope rules have said
/// what it means, only members and overloads are left in doubt, which need their type or file too.
pub fn add_edges(program: &Program, module: &Module, uses: &mut Uses) {
    let (rules, links) = (module.ecosystem, &module.links);
    let lines: Vec<_> =
        program.tree.read(module.path()).unwrap_or("").lines().map(str::trim_ascii_start).collect();
    let line_at = |number: u32| lines.get((number as usize).wrapping_sub(1)).copied().unwrap_or("");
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
    let settled: FxHashSet<_> = (links.edges.iter().filter(is_exact))
        .filter_map(|link| Some((link.line, program.word(module, links.names.get(link.name))?)))
        .collect();
    let mut children = vec![Vec::new(); module.symbols().len()];
    module
        .symbols()
        .iter()
        .skip(1)
        .for_each(|symbol| children[symbol.parent as usize].push(symbol.lines()));

    // For each line, the last symbol that has left it to a child or to an import.
    let mut left_by = vec![None; lines.len() + 1];
    let mut seen = FxHashSet::default();
    for (symbol, children) in module.file.symbols().zip(children) {
        if module.hints.only_declares && is_scope(symbol) {
            continue;
        }
        let (from, outline) = (module.node(symbol.index()), symbol.outline());
        let mut leave = |number: u32| {
            left_by.get_mut(number as usize).into_iter().for_each(|last| *last = Some(from))
        };
        let inner = children.into_iter().flatten();
        let (span, own_name) = if symbol.is_file() {
            inner.chain(imports.iter().copied()).for_each(leave);
            (1..=lines.len() as u32, None)
        } else {
            inner.filter(|&number| number != outline.line).for_each(&mut leave);
            add_implicit_callers(program, module, symbol, line_at(outline.line), uses);
            let own_name = program.member_name(module, symbol.name());
            (outline.lines(), own_name.filter(|_| symbol.kind() != SymbolKind::Test))
        };
        seen.clear();
        for number in span.filter(|&number| left_by.get(number as usize) != Some(&Some(from))) {
            let line = line_at(number);
            if rules.line_comments.iter().any(|mark| line.starts_with(mark)) {
                continue;
            }
            for word in words(line) {
                if word.starts_with(char::is_uppercase) && rules.loaders.contains(&word) {
                    uses.loading.push(from);
                }
                let member = program.word(module, word);
                let Some(member) = member.filter(|_| number != outline.line || member != own_name)
                else {
                    continue;
                };
                let any_name = member + 1;
                let to = if settled.contains(&(number, member)) { member } else { any_name };
                if seen.insert(to) {
                    uses.edges.push(Edge::new(from, to, Why::MayUse).at(number));
                }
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
    let names = match symbol.key().owner_name() {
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
