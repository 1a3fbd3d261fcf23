//! What recordings name, as nodes of one revision. No file is opened that a walk has not come to.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::items::name_of;
use crate::query::affected::network;
use crate::query::affected::nodes::{ModuleId, Node};
use crate::query::affected::program::Program;
use crate::query::affected::slice::Slice;
use crate::snapshot::recordings::{Item, ItemKind, Recording, Recordings, distinct_deeds};

pub struct Placed<'r> {
    pub tests: BTreeMap<ModuleId, &'r Recording>,
    /// What ran or was loaded as a file was loaded, each with that file.
    pub on_import: Vec<(ModuleId, &'r Item)>,
}

impl<'r> Placed<'r> {
    /// `None` if no test of the revision has a recording.
    pub fn new(program: &Program, recordings: &'r Recordings) -> Option<Self> {
        let tests = recordings.iter().filter_map(|(path, it)| Some((program.id_of(path)?, it)));
        let tests: BTreeMap<_, _> = tests.collect();
        let mut on_import: Vec<_> = distinct_deeds(tests.values().copied())
            .filter(|it| {
                !it.module.is_empty() && matches!(it.kind, ItemKind::Ran | ItemKind::Loaded)
            })
            .filter_map(|item| Some((program.id_of(&item.module)?, item)))
            .collect();
        on_import.sort_unstable();
        on_import.dedup();
        (!tests.is_empty()).then_some(Self { tests, on_import })
    }

    pub fn has(&self, test: ModuleId) -> bool {
        self.tests.contains_key(&test)
    }

    /// The files whose loading has run something in the slice, and that it lacks.
    pub fn loaders(&self, slice: &Slice) -> Vec<Node> {
        let index = Index::new(slice);
        let inside = self.on_import.iter().filter(|it| !index.nodes_of(it.1).is_empty());
        let roots = inside.map(|&(module, _)| Node::Symbol(module, 0));
        roots.filter(|&root| slice.entered(root).is_none()).collect()
    }
}

/// The symbols of a slice by their files and names.
pub struct Index<'p>(FxHashMap<(&'p str, &'p str), Vec<network::Node>>);

impl<'p> Index<'p> {
    pub fn new(slice: &Slice<'p, '_>) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for (number, node) in slice.nodes().filter(|it| slice.entered(it.1).is_some()) {
            let Node::Symbol(id, index) = node else { continue };
            let symbol = (index > 0).then(|| slice.program.symbol_at(node)).flatten();
            let name = symbol.map_or("", |(_, symbol)| name_of(symbol));
            all.entry((slice.program.path_of(id), name)).or_default().push(number);
        }
        Self(all)
    }

    pub fn nodes_of<'a>(&'a self, item: &'a Item) -> &'a [network::Node] {
        let all: &FxHashMap<(&'a str, &'a str), _> = &self.0;
        all.get(&(&*item.path, &*item.name)).map_or(&[], Vec::as_slice)
    }
}
