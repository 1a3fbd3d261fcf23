//! The edges at one symbol. Those that lead to it are found among the files that read its name.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::facts::SymbolKind;
use crate::graph::{File, Graph, SymbolRef};
use crate::link::{Confidence, EdgeKind, Key, Link, Links};

/// An edge seen from one of its ends.
#[derive(Clone, Copy)]
pub struct Edge<'g> {
    pub kind: EdgeKind,
    /// The symbol at the far end. For a guess that leads out, the symbol that holds it.
    pub other: SymbolRef<'g>,
    /// The file that holds the site.
    pub path: &'g str,
    pub line: u32,
    /// The name as it is written at the site.
    pub name: &'g str,
    pub confidence: Confidence,
}

/// A file's links, sorted for search from either end.
#[derive(Default)]
pub struct LinkIndex {
    pub links: Links,
    ends_by_key: Vec<u32>,
    by_source: Vec<u32>,
    /// Resolved edges by their target, then guesses by their name.
    by_target: Vec<u32>,
}

impl LinkIndex {
    fn new(links: Links) -> Self {
        let mut ends_by_key: Vec<u32> = (0..links.ends.len() as u32).collect();
        ends_by_key.sort_unstable_by_key(|&end| links.names.get(links.ends[end as usize].key));
        let mut by_source: Vec<u32> = (0..links.edges.len() as u32).collect();
        let mut by_target = by_source.clone();
        by_source.sort_by_key(|&edge| links.edges[edge as usize].from);
        by_target.sort_by_key(|&edge| target_order(&links.edges[edge as usize]));
        Self { links, ends_by_key, by_source, by_target }
    }

    /// The path and the key of an end. `own` is the path of the file that these links belong to.
    pub fn place<'a>(&'a self, end: u32, own: &'a str) -> (&'a str, &'a str) {
        let end = self.links.ends[end as usize];
        (
            Some(self.links.names.get(end.path)).filter(|path| !path.is_empty()).unwrap_or(own),
            self.links.names.get(end.key),
        )
    }

    pub fn end_of(&self, symbol: SymbolRef, own: &str) -> Option<u32> {
        let first =
            self.ends_by_key.partition_point(|&end| self.place(end, own).1 < symbol.key().as_str());
        let namesakes = self.ends_by_key[first..]
            .iter()
            .take_while(|&&end| self.place(end, own).1 == symbol.key().as_str());
        namesakes.copied().find(|&end| self.place(end, own).0 == symbol.path())
    }

    pub fn leaving(&self, end: u32) -> impl Iterator<Item = &Link> {
        self.equal_range(&self.by_source, end, |link| link.from)
    }

    fn arriving(&self, wanted: (u8, u32)) -> impl Iterator<Item = &Link> {
        self.equal_range(&self.by_target, wanted, target_order)
    }

    fn equal_range<'a, K: Ord + Copy + 'a>(
        &'a self,
        order: &'a [u32],
        wanted: K,
        key: fn(&Link) -> K,
    ) -> impl Iterator<Item = &'a Link> {
        let first = order.partition_point(|&edge| key(&self.links.edges[edge as usize]) < wanted);
        order[first..]
            .iter()
            .map(|&edge| &self.links.edges[edge as usize])
            .take_while(move |link| key(link) == wanted)
    }
}

fn target_order(link: &Link) -> (u8, u32) {
    match link.outcome {
        outcome if outcome.is_resolved() => (0, link.to),
        outcome if outcome.is_guess() => (1, link.name.index() as u32),
        _ => (2, 0),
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
        let (path, key) = self.links(file)?.place(end, &file.path);
        Ok(if path == file.path { Some(file) } else { self.file(path)? }
            .and_then(|file| file.symbol(key)))
    }

    pub fn incoming<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
        let mut edges = Vec::new();
        for file in self.users(symbol)? {
            let links = self.links(file)?;
            for link in links
                .end_of(symbol, &file.path)
                .into_iter()
                .flat_map(|end| links.arriving((0, end)))
            {
                edges.extend(self.edge(file, link, link.from)?);
            }
        }
        edges.extend(self.implicit_edges(symbol, false)?);
        Ok(edges)
    }

    /// With the guesses.
    pub fn outgoing<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
        self.outgoing_where(symbol, |_| true)
    }

    /// Reads only the files that edges of the wanted kinds lead to.
    pub fn outgoing_where<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>> {
        let files =
            if symbol.kind().is_type() && symbol.file.language.behaviour.adds_bases_elsewhere() {
                self.users(symbol)?
            } else {
                vec![symbol.file]
            };
        let mut edges = Vec::new();
        for file in files {
            let links = self.links(file)?;
            for link in links
                .end_of(symbol, &file.path)
                .into_iter()
                .flat_map(|end| links.leaving(end))
                .filter(|link| is_wanted(link.kind))
            {
                edges.extend(self.edge(
                    file,
                    link,
                    if link.outcome.is_resolved() { link.to } else { link.from },
                )?);
            }
        }
        edges.extend(
            self.implicit_edges(symbol, true)?.into_iter().filter(|edge| is_wanted(edge.kind)),
        );
        Ok(edges)
    }

    /// The sites that use the name of `symbol` on something of unknown type, and so may mean it.
    pub fn guesses_at<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
        let mut edges = Vec::new();
        if !may_be_guessed(symbol) {
            return Ok(edges);
        }
        for file in self
            .readers(Key::guess(symbol.name()))?
            .into_iter()
            .filter(|file| file.language.links_with(symbol.file.language))
        {
            let links = self.links(file)?;
            for link in links
                .links
                .names
                .find(symbol.name())
                .into_iter()
                .flat_map(|name| links.arriving((1, name.index() as u32)))
            {
                edges.extend(self.edge(file, link, link.from)?);
            }
        }
        Ok(edges)
    }

    /// The symbols of that name, sorted.
    pub fn named(&self, name: &str) -> Result<Vec<SymbolRef<'_>>> {
        let files = self.open_all(&self.index.providers(Key::symbol(name))?)?;
        Ok(files
            .into_iter()
            .flat_map(|file| file.symbols().skip(1).filter(|symbol| symbol.name() == name))
            .collect())
    }

    fn users<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<&'g File>> {
        let mut files = self.readers(Key::name(symbol.path(), symbol.outline().name()))?;
        files.retain(|file| file.path != symbol.path());
        files.insert(files.partition_point(|file| file.path.as_str() < symbol.path()), symbol.file);
        Ok(files)
    }

    fn edge<'g>(&'g self, file: &'g File, link: &Link, far_end: u32) -> Result<Option<Edge<'g>>> {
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

/// Whether `something.name` could mean it: a member, or what a module exports in a language that
/// passes modules around as values.
pub fn may_be_guessed(symbol: SymbolRef) -> bool {
    match symbol.kind() {
        SymbolKind::Method | SymbolKind::Field => true,
        SymbolKind::Function if symbol.has(crate::facts::DeclFlags::EXTENSION) => true,
        SymbolKind::File
        | SymbolKind::Test
        | SymbolKind::Macro
        | SymbolKind::Module
        | SymbolKind::Route => false,
        _ => {
            symbol.parent().kind().is_type()
                || (symbol.file.language.behaviour.binds_members_late()
                    && symbol.parent().is_file()
                    && symbol.has(crate::facts::DeclFlags::EXPORTED))
        }
    }
}
