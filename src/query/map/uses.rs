//! Which files use which, and which symbols most files use.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::Result;
use crate::facts::SymbolKind;
use crate::graph::{File, Graph, SymbolRef};
use crate::link::EdgeKind;
use crate::query::flows::Network;
use crate::text::Role;

/// The sites in one file that name something of another.
#[derive(Clone, Copy)]
pub struct Sites {
    pub count: usize,
    pub first_line: u32,
}

/// What one file uses of the others.
#[derive(Default)]
pub struct Uses<'g> {
    /// By the place of the other file.
    pub files: BTreeMap<usize, Sites>,
    /// A member stands for its type.
    pub symbols: FxHashSet<SymbolRef<'g>>,
}

pub fn among<'g>(graph: &'g Graph, network: &Network, files: &[&'g File]) -> Result<Vec<Uses<'g>>> {
    let places: FxHashMap<&str, usize> =
        files.iter().zip(0..).map(|(file, place)| (&*file.path, place)).collect();
    let of_file = |&file: &&'g File| {
        let (mut uses, index) = (Uses::default(), graph.links(file)?);
        // An import may only pass through a file that gathers others.
        let links = index
            .links
            .edges
            .iter()
            .filter(|link| link.outcome.is_resolved() && link.kind != EdgeKind::Imports);
        for link in links {
            let (path, _) = index.place(link.to, &file.path);
            if let Some(&place) = places.get(path).filter(|_| path != file.path)
                && let Some(user) = graph.symbol_at(file, link.from)?
                && network.nodes[network.place_of(user)].role != Role::Test
                && let Some(used) = graph.symbol_at(file, link.to)?
                && (!used.is_file() || link.kind == EdgeKind::Calls)
            {
                uses.files
                    .entry(place)
                    .or_insert(Sites { count: 0, first_line: link.line })
                    .count += 1;
                uses.symbols.insert(outermost(used));
            }
        }
        Ok(uses)
    };
    files.par_iter().map(of_file).collect()
}

fn outermost(symbol: SymbolRef) -> SymbolRef {
    let is_top = matches!(symbol.parent().kind(), SymbolKind::File | SymbolKind::Module);
    // A method may stand beside its type.
    let owner = || symbol.key().owner_name().and_then(|_| symbol.file.symbol(symbol.key().owner()));
    if is_top {
        owner().filter(|owner| owner.kind().is_type()).unwrap_or(symbol)
    } else {
        outermost(symbol.parent())
    }
}
