//! The edges at one symbol. Those that lead to it are found among the files that read its name.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::graph::dispatch::may_fill_field;
use crate::graph::implicit::Side;
use crate::graph::link_index::{LinkIndex, place};
use crate::graph::{Edge, Edges, File, Graph, SymbolRef};
use crate::link::{Confidence, EdgeKind, Key, Link, Links};

/// The edges that a channel can make.
const JOINED_KINDS: [EdgeKind; 5] = [
    EdgeKind::Requests,
    EdgeKind::Calls,
    EdgeKind::References,
    EdgeKind::Imports,
    EdgeKind::Handles,
];

fn is_firm(is_wanted: impl Fn(EdgeKind) -> bool) -> impl Fn(&Edge) -> bool {
    move |edge| edge.confidence != Confidence::Guess && is_wanted(edge.kind)
}

/// They read only the files that edges of the wanted kinds come from or lead to.
impl Edges for Graph<'_> {
    fn incoming_where<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>> {
        let mut edges = Vec::new();
        let users = self.users(symbol)?;
        for &file in &users {
            let links = self.links(file)?;
            let end = links.end_of(symbol, &file.path).into_iter();
            for link in end.flat_map(|end| links.arriving(end)).filter(|link| is_wanted(link.kind))
            {
                edges.extend(self.edge(file, link, link.from)?);
            }
        }
        if JOINED_KINDS.into_iter().any(&is_wanted) {
            edges.extend(self.sent_to(symbol, &users)?.into_iter().filter(is_firm(&is_wanted)));
        }
        edges.extend(self.implicit_edges(symbol, Side::Interface, is_wanted)?);
        Ok(edges)
    }

    fn outgoing_where<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>> {
        let may_get_bases = symbol.kind().is_type()
            && symbol.file.language.adds_bases_elsewhere()
            && (is_wanted(EdgeKind::Extends) || is_wanted(EdgeKind::Implements));
        let may_be_elsewhere =
            may_get_bases || (may_fill_field(symbol) && is_wanted(EdgeKind::Overrides));
        let mut edges = Vec::new();
        for file in if may_be_elsewhere { self.users(symbol)? } else { vec![symbol.file] } {
            let links = self.links(file)?;
            let leaving =
                links.end_of(symbol, &file.path).into_iter().flat_map(|end| links.leaving(end));
            for link in leaving.filter(|link| link.outcome.is_resolved() && is_wanted(link.kind)) {
                edges.extend(self.edge(file, link, link.to)?);
            }
        }
        if JOINED_KINDS.into_iter().any(&is_wanted) {
            edges.extend(self.sent_by(symbol)?.into_iter().filter(is_firm(&is_wanted)));
        }
        edges.extend(self.implicit_edges(symbol, Side::Concrete, is_wanted)?);
        Ok(edges)
    }
}

impl Graph<'_> {
    pub fn links<'g>(&'g self, file: &'g File) -> Result<&'g LinkIndex> {
        checkpoint();
        if let Some(known) = file.links.get() {
            return Ok(known);
        }
        let links =
            file.links_hash.map_or(Ok(Links::default()), |hash| self.catalog.store.get(hash))?;
        Ok(file.links.get_or_init(|| LinkIndex::new(links)))
    }

    /// The files that have read a key, with their links loaded.
    pub fn readers(&self, key: Key) -> Result<Vec<&File>> {
        let files = self.open_all(&self.index.readers(key)?)?;
        files.par_iter().with_min_len(4).try_for_each(|file| self.links(file).map(drop))?;
        Ok(files)
    }

    /// The symbol at one end of a link of `file`.
    pub fn symbol_at<'g>(&'g self, file: &'g File, end: u32) -> Result<Option<SymbolRef<'g>>> {
        self.resolve(file, &self.links(file)?.links, end)
    }

    /// Like [`Self::symbol_at`], for one who has the file's links already.
    pub(in crate::graph) fn resolve<'g>(
        &'g self,
        file: &'g File,
        links: &Links,
        end: u32,
    ) -> Result<Option<SymbolRef<'g>>> {
        let (path, key) = place(links, end, &file.path);
        let holder = if path == file.path { Some(file) } else { self.file(path)? };
        Ok(holder.and_then(|file| file.symbol(key)))
    }

    /// The symbols of that name, sorted.
    pub fn named(&self, name: &str) -> Result<Vec<SymbolRef<'_>>> {
        let files = self.open_all(&self.index.providers(Key::symbol(name))?)?;
        Ok(files
            .into_iter()
            .flat_map(|file| file.symbols().skip(1).filter(|symbol| symbol.name() == name))
            .collect())
    }

    /// Its own file and those that have read its name.
    pub(super) fn users<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<&'g File>> {
        let mut files = self.readers(Key::name(symbol.path(), symbol.outline().name()))?;
        files.retain(|file| file.path != symbol.path());
        files.insert(files.partition_point(|file| file.path.as_str() < symbol.path()), symbol.file);
        Ok(files)
    }

    pub(super) fn edge<'g>(
        &'g self,
        file: &'g File,
        link: &Link,
        far_end: u32,
    ) -> Result<Option<Edge<'g>>> {
        let name = self.links(file)?.links.names.get(link.name);
        let Some(confidence) = link.outcome.confidence() else { return Ok(None) };
        Ok(self.symbol_at(file, far_end)?.map(|other| Edge {
            kind: link.kind,
            other,
            path: &file.path,
            line: link.line,
            name,
            confidence,
        }))
    }
}
