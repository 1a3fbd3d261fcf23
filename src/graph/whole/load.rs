//! Builds the rows from every file's outline and links.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Bundle, FileRow, Node, Rows, Site, WholeGraph};
use crate::base::error::Result;
use crate::facts::{NameId, Names, NamesBuilder};
use crate::graph::link_index::place;
use crate::graph::{File, Graph, Joined, SymbolRef};
use crate::link::{Confidence, EdgeKind, Links};

/// Each file by its path, with the number of its own symbol.
type Numbering<'g> = FxHashMap<&'g str, (&'g File, u32)>;

/// What one file adds.
struct Part {
    nodes: Vec<Node>,
    sites: Vec<Site>,
    names: Names,
    /// Its links without their edges, if it has method sets.
    method_sets: Option<Links>,
}

impl WholeGraph {
    pub(super) fn load(graph: &Graph) -> Result<Self> {
        let entries = graph.index.all_files()?;
        let files =
            entries.par_iter().with_min_len(8).filter_map(|it| graph.shared(it).transpose());
        let files: Vec<&Arc<File>> = files.collect::<Result<_>>()?;
        let (mut numbering, mut count) = (Numbering::default(), 0);
        for &file in &files {
            numbering.insert(&file.path, (file, count));
            count += file.outline.symbols.len() as u32;
        }
        let number = |symbol: SymbolRef| numbering[symbol.path()].1 + symbol.index();
        let mut joined = FxHashMap::<&str, Vec<Joined>>::default();
        for it in
            graph.all_joined()?.into_iter().filter(|it| it.edge.confidence != Confidence::Guess)
        {
            joined.entry(it.edge.path).or_default().push(it);
        }
        let parts = files.par_iter().enumerate().map(|(place, file)| {
            // The lazy graph would index them and keep them with the file.
            let links = file.links_hash.map(|hash| graph.catalog.store.get(hash)).transpose()?;
            let joined = joined.get(&*file.path).map_or(&[][..], Vec::as_slice);
            Ok(Part::new(file, place as u32, links.unwrap_or_default(), joined, &numbering))
        });
        let parts: Vec<_> = parts.collect::<Result<_>>()?;

        let (mut rows, mut method_sets) = (Vec::new(), Vec::new());
        let mut nodes = Vec::with_capacity(count as usize);
        let mut sites = Vec::with_capacity(parts.iter().map(|part| part.sites.len()).sum());
        for (file, part) in files.into_iter().zip(parts) {
            rows.push(FileRow { file: file.clone(), first: nodes.len() as u32, names: part.names });
            nodes.extend(part.nodes);
            sites.extend(part.sites);
            method_sets.extend(part.method_sets.map(|links| (&**file, links)));
        }
        let implicit =
            graph.all_implementations(method_sets.iter().map(|(file, links)| (*file, links)))?;
        sites.extend(implicit.into_iter().zip(0..).map(|((kind, from, to), rank)| Site {
            from: number(from),
            to: number(to),
            kind,
            confidence: Confidence::Inferred,
            file: nodes[number(from) as usize].file,
            line: from.outline().line,
            column: from.outline().column,
            rank,
            is_implicit: true,
            name: NameId::EMPTY,
        }));
        // Nearly all are in order already, which a stable sort makes use of.
        sites.sort_by_key(order);
        let mut census = [0; _];
        nodes.iter().for_each(|node| census[node.kind as usize] += 1);
        let (leaving, arriving) = rayon::join(
            || Rows::new(count, &sites, |site| (site.from, site.to)),
            || Rows::new(count, &sites, |site| (site.to, site.from)),
        );
        Ok(Self {
            firsts: rows.iter().map(|row| (row.file.path.clone(), row.first)).collect(),
            files: rows,
            nodes,
            sites,
            census,
            leaving,
            arriving,
            components: Default::default(),
            lookups: Default::default(),
        })
    }
}

fn order(site: &Site) -> (u32, u8, u32) {
    (site.from, site.kind as u8, site.to)
}

impl Part {
    fn new(
        file: &File,
        place: u32,
        links: Links,
        joined: &[Joined],
        numbering: &Numbering,
    ) -> Self {
        let node =
            |it: SymbolRef| Node { file: place, kind: it.kind(), is_test: it.is_test_code() };
        let (sites, names) = sites_of(file, place, &links, joined, numbering);
        let has_sets = !links.method_sets.is_empty();
        let method_sets = has_sets.then(|| Links { edges: Vec::new(), ..links });
        Self { nodes: file.symbols().map(node).collect(), sites, names, method_sets }
    }
}

fn sites_of(
    file: &File,
    own: u32,
    links: &Links,
    joined: &[Joined],
    numbering: &Numbering,
) -> (Vec<Site>, Names) {
    let ends = (0..links.ends.len() as u32).map(|end| {
        let (path, key) = place(links, end, &file.path);
        let &(holder, first) = numbering.get(path)?;
        Some(first + holder.symbol(key)?.index())
    });
    let ends: Vec<Option<u32>> = ends.collect();
    let (mut names, mut kept) = (NamesBuilder::default(), vec![None; links.names.len()]);
    let resolved = links.edges.iter().zip(0..).filter(|(link, _)| link.outcome.is_resolved());
    let sites = resolved.filter_map(|(link, rank)| {
        let name = kept.get_mut(link.name.index())?;
        Some(Site {
            from: (*ends.get(link.from as usize)?)?,
            to: (*ends.get(link.to as usize)?)?,
            kind: link.kind,
            confidence: link.outcome.confidence()?,
            file: own,
            line: link.line,
            column: link.column,
            rank,
            is_implicit: false,
            name: *name.get_or_insert_with(|| names.intern(links.names.get(link.name))),
        })
    });
    let mut sites: Vec<_> = sites.collect();
    let number = |symbol: SymbolRef| numbering[symbol.path()].1 + symbol.index();
    sites.extend(joined.iter().zip(links.edges.len() as u32..).map(|(it, rank)| Site {
        from: number(it.from),
        to: number(it.edge.other),
        kind: it.edge.kind,
        confidence: it.edge.confidence,
        file: own,
        line: it.edge.line,
        column: it.sent.column,
        rank,
        is_implicit: false,
        name: names.intern(it.edge.name),
    }));
    sites.sort_by_key(order);
    (sites, names.finish())
}

impl Rows {
    /// A counting sort. `ends` gives the symbol whose row a site belongs in, and the other one.
    fn new(nodes: u32, sites: &[Site], ends: fn(&Site) -> (u32, u32)) -> Self {
        let groups = || sites.chunk_by(|a, b| order(a) == order(b));
        let mut starts = vec![0; nodes as usize + 1];
        groups().for_each(|group| starts[ends(&group[0]).0 as usize + 1] += 1);
        for node in 0..nodes as usize {
            starts[node + 1] += starts[node];
        }
        let blank = |_| Bundle { other: 0, kind: EdgeKind::Calls, sites: 0..0 };
        let mut bundles: Vec<_> = (0..starts[nodes as usize]).map(blank).collect();
        let (mut next, mut first) = (starts.clone(), 0);
        for group in groups() {
            let ((own, other), end) = (ends(&group[0]), first + group.len() as u32);
            bundles[next[own as usize] as usize] =
                Bundle { other, kind: group[0].kind, sites: first..end };
            next[own as usize] += 1;
            first = end;
        }
        Self { starts, bundles }
    }
}
