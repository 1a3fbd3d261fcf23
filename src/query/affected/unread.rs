//! The edges to files that could not be parsed. The linker knows none of their names, so it finds
//! only the imports that spell their paths.

use rustc_hash::FxHashSet;

use super::network::{Edge, Why};
use super::program::{Module, Program};
use crate::base::paths;
use crate::lang::testing::words;
use crate::link::{EdgeKind, Outcome};

/// In any language, the word after one of these is a type that the file declares or adds to.
const TYPE_KEYWORDS: &[&str] = &[
    "class",
    "interface",
    "enum",
    "struct",
    "trait",
    "object",
    "record",
    "protocol",
    "module",
    "extension",
    "implementation",
    "impl",
];

pub fn add_edges(program: &Program, edges: &mut Vec<Edge>) {
    let is_unread = |module: &&Module| module.is_opaque && module.symbols().len() == 1;
    for unread in program.modules.iter().filter(is_unread) {
        let rules = unread.ecosystem;
        if rules.is_duck_typed && !unread.goes_by_names {
            continue;
        }
        let text = program.tree.read(unread.path()).unwrap_or("");
        let stem = paths::file_name(unread.path()).split('.').next();
        let names = text.lines().flat_map(declared_names).chain(stem);
        let names: FxHashSet<_> = names.map(|name| rules.word_of(name)).collect();
        let may_use = |module: &&Module| match rules.has_folder_packages {
            // A package is not found if none of its files could be read.
            true => (module.links.edges.iter())
                .any(|link| link.kind == EdgeKind::Imports && link.outcome == Outcome::Missing),
            false => (module.links.names.iter().chain(module.facts.names.iter()))
                .any(|name| names.contains(&rules.word_of(name))),
        };
        let peers = program.modules.iter().filter(|module| module.family == unread.family);
        edges.extend(
            peers.filter(may_use).map(|user| Edge::new(user.root(), unread.root(), Why::MayUse)),
        );
    }
}

/// The types on a line, and the function or the value that starts there if it is not indented.
fn declared_names(line: &str) -> impl Iterator<Item = &str> {
    let is_code =
        line.trim_start().starts_with(|first: char| first.is_alphabetic() || first == '@');
    let code = if is_code { line } else { "" };
    let pairs = words(code).zip(words(code).skip(1));
    let types = pairs.filter(|pair| TYPE_KEYWORDS.contains(&pair.0)).map(|pair| pair.1);
    let head = code.split_once(['(', '=', ':']).filter(|_| !code.starts_with([' ', '\t']));
    types.chain(head.and_then(|(head, _)| words(head).last()))
}
