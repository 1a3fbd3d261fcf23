//! The whole graph as compressed sparse rows, for the questions that look at most of it.
//!
//! Symbols are numbered in the order of their files' paths and of `File::symbols`. Each resolved
//! edge is a [`Site`], and the sites of one kind between two symbols form a [`Bundle`]. Guesses
//! have no target, so they are not here. A [`WholeGraph`] borrows nothing, so a server can keep it.

mod edges;
mod load;
mod properties;

use std::convert::Infallible;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::{Components, File, Graph, SymbolRef};
use crate::base::error::Result;
use crate::facts::{NameId, Names, SymbolKind};
use crate::link::{Confidence, EdgeKind};
use crate::snapshot::Snapshot;
pub(crate) use properties::{Cell, EDGE_KINDS, Property, label_of, type_of};

pub(crate) struct WholeGraph {
    files: Vec<FileRow>,
    /// For each path, the number of the file's own symbol.
    firsts: FxHashMap<String, u32>,
    nodes: Vec<Node>,
    /// Sorted by source, kind, target and place.
    sites: Vec<Site>,
    /// How many symbols there are of each kind.
    census: [usize; u32::BITS as usize],
    leaving: Rows,
    arriving: Rows,
    components: Mutex<FxHashMap<EdgeKinds, Arc<Components>>>,
    lookups: [OnceLock<Vec<u64>>; Property::INDEXED.len()],
}

struct FileRow {
    file: Arc<File>,
    /// The number of its own symbol.
    first: u32,
    /// The names that are written at its sites.
    names: Names,
}

/// What scans ask of every symbol. The rest is in its outline.
pub(crate) struct Node {
    /// The place of its file.
    pub file: u32,
    pub kind: SymbolKind,
    pub is_test: bool,
}

pub(crate) struct Site {
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    /// The file that holds the site, which need not be that of `from`.
    pub file: u32,
    pub line: u32,
    pub column: u32,
    /// Its place among the edges of that file, which are in the order of the source.
    pub rank: u32,
    /// It joins method sets, and stands at the declaration of `from`.
    pub is_implicit: bool,
    name: NameId,
}

/// The edges of one kind between two symbols, seen from one of them.
pub(crate) struct Bundle {
    pub other: u32,
    pub kind: EdgeKind,
    /// Indexes into [`WholeGraph::sites`].
    pub sites: Range<u32>,
}

struct Rows {
    /// Where each symbol's bundles start, and at the end their number.
    starts: Vec<u32>,
    bundles: Vec<Bundle>,
}

/// A set of edge kinds, with one bit for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct EdgeKinds(pub u32);

impl EdgeKinds {
    pub fn has(self, kind: EdgeKind) -> bool {
        self.0 & (1 << kind as u32) != 0
    }
}

impl WholeGraph {
    /// Sorted by path.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &File> {
        self.files.iter().map(|row| &*row.file)
    }

    pub fn symbol(&self, number: u32) -> SymbolRef<'_> {
        let row = &self.files[self.node(number).file as usize];
        SymbolRef { file: &row.file, index: number - row.first }
    }

    /// The symbol can be one of any graph of the same snapshot.
    pub fn number(&self, symbol: SymbolRef) -> u32 {
        self.firsts[symbol.path()] + symbol.index()
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node(&self, number: u32) -> &Node {
        &self.nodes[number as usize]
    }

    /// How many symbols have one of the kinds whose bits are set.
    pub fn count_of(&self, kinds: u32) -> usize {
        (0..u32::BITS)
            .filter(|kind| kinds & (1 << kind) != 0)
            .map(|it| self.census[it as usize])
            .sum()
    }

    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub fn site(&self, number: u32) -> &Site {
        &self.sites[number as usize]
    }

    /// The name as it is written at the site.
    pub fn written(&self, site: &Site) -> &str {
        match site.is_implicit {
            true => self.symbol(site.from).name(),
            false => self.files[site.file as usize].names.get(site.name),
        }
    }

    /// For each file, the sites that it holds.
    pub fn sites_by_file(&self) -> Vec<Vec<&Site>> {
        let mut by_file = vec![Vec::new(); self.files.len()];
        self.sites.iter().for_each(|site| by_file[site.file as usize].push(site));
        by_file
    }

    /// Sorted by kind and target.
    pub fn leaving(&self, node: u32) -> &[Bundle] {
        self.leaving.of(node)
    }

    /// Sorted by source and kind.
    pub fn arriving(&self, node: u32) -> &[Bundle] {
        self.arriving.of(node)
    }

    /// Those of the edges of these kinds.
    pub fn components(&self, kinds: EdgeKinds) -> Arc<Components> {
        let find = || {
            let mut components = Components::default();
            let Ok(()) = components.search(0..self.nodes.len() as u32, |node| {
                let bundles = self.leaving(node).iter().filter(|bundle| kinds.has(bundle.kind));
                Ok::<_, Infallible>(bundles.map(|bundle| bundle.other))
            });
            Arc::new(components)
        };
        let mut known = self.components.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(kinds).or_insert_with(find).clone()
    }
}

impl Rows {
    fn of(&self, node: u32) -> &[Bundle] {
        &self.bundles[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// The whole graph that was last asked for, so that questions about one revision load it once.
#[derive(Default)]
pub(crate) struct LastWholeGraph(Mutex<Option<(Snapshot, Arc<WholeGraph>)>>);

impl LastWholeGraph {
    pub fn of(&self, graph: &Graph) -> Result<Arc<WholeGraph>> {
        // The lock is not held while loading: a thread that waits for others takes on other work.
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Another revision's goes first, so that two are not in memory at once.
        slot().take_if(|(snapshot, _)| *snapshot != graph.snapshot);
        if let Some((_, whole)) = slot().as_ref().filter(|kept| kept.0 == graph.snapshot) {
            return Ok(whole.clone());
        }
        let whole = Arc::new(WholeGraph::load(graph)?);
        *slot() = Some((graph.snapshot.clone(), whole.clone()));
        Ok(whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::testing::Sandbox;
    use crate::graph::{Edge, Edges, Step, dispatch};
    use crate::snapshot::Catalog;
    use crate::store::Store;

    const FILES: &[(&str, &str)] = &[
        ("base.ts", "export class Base { size = 1; constructor() {} run() {} }"),
        (
            "heir.ts",
            "import { Base } from './base';\nexport class Heir extends Base { run() { super.run(); } }",
        ),
        (
            "use.ts",
            "import { Heir } from './heir';\nfunction b() {}\nfunction a(it: Heir) { it.run(); b(); new Heir(); return { go() { b(); } }; }",
        ),
        ("go.mod", "module m"),
        ("sink.go", "package m\ntype Sink interface{ Put() }\nfunc Drain(s Sink) { s.Put() }"),
        ("disk.go", "package m\ntype Disk struct{}\nfunc (Disk) Put() {}"),
    ];

    fn committed() -> (Sandbox, Catalog) {
        let sandbox = Sandbox::new("");
        for (path, text) in FILES {
            std::fs::write(sandbox.root().join(path), text).unwrap();
        }
        sandbox.run("commit");
        let repository = sandbox.open();
        let store = Store::of(&repository, &sandbox.root().join(".git/revgraph"));
        (sandbox, Catalog::new(Arc::new(repository), store))
    }

    fn head(catalog: &Catalog) -> Graph<'_> {
        Graph::at(catalog, &catalog.repository.head().unwrap()).unwrap()
    }

    /// What runs after the symbol in order, and what depends on it.
    fn around<'g>(graph: &'g impl Edges, symbol: SymbolRef<'g>) -> [Vec<String>; 2] {
        let spell = |Edge { kind, other, path, line, name, confidence }| {
            format!("{} {kind} {name} {path}:{line} {confidence:?}", other.id())
        };
        let onward = dispatch::onward(graph, symbol, |_| true).unwrap().into_iter();
        let dependents = dispatch::dependents(graph, symbol).unwrap().into_iter();
        let mut dependents: Vec<_> = dependents.map(|Step { edge, .. }| spell(edge)).collect();
        dependents.sort();
        [onward.map(spell).collect(), dependents]
    }

    #[test]
    fn both_forms_dispatch_alike() {
        let (_sandbox, catalog) = committed();
        let graph = head(&catalog);
        let whole = WholeGraph::load(&graph).unwrap();
        for symbol in whole.files().flat_map(File::symbols) {
            assert_eq!(around(&whole, symbol), around(&graph, symbol), "{}", symbol.id());
        }
        let symbol = |path, key| graph.file(path).unwrap().unwrap().symbol(key).unwrap();
        assert_eq!(
            around(&whole, symbol("disk.go", "Disk.Put"))[1],
            ["sink.go#Drain calls Put sink.go:3 Inferred"]
        );
        assert_eq!(
            around(&whole, symbol("base.ts", "Base.size"))[1],
            ["use.ts#a calls Heir use.ts:3 Inferred"]
        );
    }

    #[test]
    fn a_snapshot_is_loaded_once_and_let_go_for_the_next() {
        let ((sandbox, catalog), last) = (committed(), LastWholeGraph::default());
        let ask = || Arc::downgrade(&last.of(&head(&catalog)).unwrap());
        let first = ask();
        assert!(first.ptr_eq(&ask()));
        sandbox.run("rm disk.go; commit");
        assert_eq!(ask().upgrade().unwrap().files().len(), 4);
        assert!(first.upgrade().is_none());
    }
}
