//! The whole graph as compressed sparse rows, for the questions that look at most of it.
//!
//! Symbols are numbered in the order of `Graph::all_files` and `File::symbols`. Each resolved edge
//! is a [`Site`], and the sites of one kind between two symbols form a [`Bundle`]. Guesses have no
//! target, so they are not here. A [`WholeGraph`] borrows nothing, so that a server can keep it.

mod components;
mod load;
mod properties;

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::facts::SymbolKind;
use crate::graph::Graph;
use crate::link::{Confidence, EdgeKind};
use crate::snapshot::Snapshot;
pub(crate) use properties::{Cell, EDGE_KINDS, Property, label_of, type_of};

pub(crate) struct WholeGraph {
    files: Vec<FileRow>,
    nodes: Vec<Node>,
    /// Sorted by source, kind, target and place.
    sites: Vec<Site>,
    /// How many symbols there are of each kind.
    census: [usize; u32::BITS as usize],
    leaving: Rows,
    arriving: Rows,
    components: Mutex<FxHashMap<EdgeKinds, Arc<[u32]>>>,
    lookups: [OnceLock<Vec<u64>>; Property::INDEXED.len()],
}

struct FileRow {
    path: String,
    language: &'static str,
    /// The keys of its symbols, and the names at its sites.
    text: String,
}

pub(crate) struct Node {
    /// The place of its file in `Graph::all_files`.
    pub file: u32,
    /// The symbol in whose text it stands. A file's is the file.
    pub parent: u32,
    pub kind: SymbolKind,
    pub line: u32,
    pub end_line: u32,
    pub is_test: bool,
    pub is_exported: bool,
    key: Range<u32>,
    name: Range<u32>,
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
    name: Range<u32>,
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

    /// Sorted by kind and target.
    pub fn leaving(&self, node: u32) -> &[Bundle] {
        self.leaving.of(node)
    }

    /// Sorted by source and kind.
    pub fn arriving(&self, node: u32) -> &[Bundle] {
        self.arriving.of(node)
    }
}

impl Rows {
    fn of(&self, node: u32) -> &[Bundle] {
        &self.bundles[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// The whole that was last asked for.
#[derive(Default)]
pub(crate) struct LastWholeGraph(Mutex<Option<(Snapshot, Arc<WholeGraph>)>>);

impl LastWholeGraph {
    pub fn of(&self, graph: &Graph) -> Result<Arc<WholeGraph>> {
        // The lock is not held while loading: a thread that waits for others takes on other work.
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = slot().take().filter(|(snapshot, _)| *snapshot == graph.snapshot);
        let whole = match kept {
            Some((_, whole)) => whole,
            None => Arc::new(WholeGraph::of(graph)?),
        };
        *slot() = Some((graph.snapshot.clone(), whole.clone()));
        Ok(whole)
    }
}
