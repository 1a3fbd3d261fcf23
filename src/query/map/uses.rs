//! Which files use which, and which symbols most files use.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::base::role::Role;
use crate::facts::SymbolKind;
use crate::graph::{File, SymbolRef, WholeGraph};
use crate::link::EdgeKind;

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

pub fn among<'g>(whole: &'g WholeGraph, files: &[&'g File]) -> Vec<Uses<'g>> {
    let in_whole = |file: &File| whole.node(whole.number(file.root())).file as usize;
    let (mut places, sites) = (vec![None; whole.files().len()], whole.sites_by_file());
    files.iter().zip(0..).for_each(|(file, place)| places[in_whole(file)] = Some(place));
    let of_file = |file: &&File| {
        // An import may only pass through a file that gathers others.
        let mut sites: Vec<_> = (sites[in_whole(file)].iter())
            .filter(|site| !site.is_implicit && site.kind != EdgeKind::Imports)
            .filter(|site| whole.node(site.to).file != site.file)
            .collect();
        sites.sort_unstable_by_key(|site| site.rank);
        let mut uses = Uses::default();
        for site in sites {
            let used = whole.symbol(site.to);
            if let Some(place) = places[whole.node(site.to).file as usize]
                && whole.symbol(site.from).role() != Role::Test
                && (!used.is_file() || site.kind == EdgeKind::Calls)
            {
                uses.files
                    .entry(place)
                    .or_insert(Sites { count: 0, first_line: site.line })
                    .count += 1;
                uses.symbols.insert(outermost(used));
            }
        }
        uses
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
