//! Builds the rows from every file's outline and links.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Bundle, FileRow, Node, Rows, Site, WholeGraph};
use crate::base::error::Result;
use crate::facts::DeclFlags;
use crate::graph::{File, Graph, SymbolRef};
use crate::link::{Confidence, EdgeKind, Links};
use crate::query::diff::is_test_code;

/// Each file by its path, with the number of its own symbol.
type Numbering<'g> = FxHashMap<&'g str, (&'g File, u32)>;

impl WholeGraph {
    pub fn of(graph: &Graph) -> Result<Self> {
        let files = graph.all_files()?;
        let (mut numbering, mut count) = (Numbering::default(), 0);
        for &file in &files {
            numbering.insert(&file.path, (file, count));
            count += file.outline.symbols.len() as u32;
        }
        let parts = files.par_iter().enumerate().map(|(place, file)| {
            let (mut text, nodes) = nodes_of(file, place as u32, numbering[&*file.path].1);
            let links = file.links_hash.map(|hash| graph.catalog.store.get(hash)).transpose()?;
            let sites =
                sites_of(file, place as u32, &links.unwrap_or_default(), &numbering, &mut text);
            let row = FileRow { path: file.path.clone(), language: file.language.name, text };
            Ok((row, nodes, sites))
        });
        let parts: Vec<_> = parts.collect::<Result<_>>()?;

        let (mut rows, mut nodes) = (Vec::new(), Vec::with_capacity(count as usize));
        let mut sites = Vec::with_capacity(parts.iter().map(|part| part.2.len()).sum());
        for (row, own_nodes, own_sites) in parts {
            rows.push(row);
            nodes.extend(own_nodes);
            sites.extend(own_sites);
        }
        let number = |symbol: SymbolRef| numbering[symbol.path()].1 + symbol.index();
        let mut structural = files;
        structural.retain(|file| file.language.behaviour.implements_implicitly());
        for (kind, from, to) in graph.all_implementations(&structural)? {
            let Node { file, line, ref name, .. } = nodes[number(from) as usize];
            sites.push(Site {
                from: number(from),
                to: number(to),
                kind,
                confidence: Confidence::Inferred,
                file,
                line,
                column: from.outline().column,
                name: name.clone(),
            });
        }
        // Nearly all are in order already, which a stable sort makes use of.
        sites.sort_by_key(order);
        let mut census = [0; _];
        nodes.iter().for_each(|node| census[node.kind as usize] += 1);
        Ok(Self {
            census,
            leaving: Rows::new(count, &sites, |site| (site.from, site.to)),
            arriving: Rows::new(count, &sites, |site| (site.to, site.from)),
            files: rows,
            nodes,
            sites,
            components: Default::default(),
            lookups: Default::default(),
        })
    }
}

fn order(site: &Site) -> (u32, u8, u32) {
    (site.from, site.kind as u8, site.to)
}

fn append(text: &mut String, piece: &str) -> Range<u32> {
    let start = text.len() as u32;
    text.push_str(piece);
    start..text.len() as u32
}

fn nodes_of(file: &File, place: u32, first: u32) -> (String, Vec<Node>) {
    let mut text = String::new();
    let nodes = file.symbols().map(|symbol| {
        let outline = symbol.outline();
        // A file has no key, and its name stands in for one.
        let key =
            append(&mut text, if symbol.is_file() { symbol.name() } else { symbol.key().as_str() });
        let name_end = key.start + symbol.qualified_name().len() as u32;
        Node {
            file: place,
            parent: first + outline.parent,
            kind: outline.kind,
            line: outline.line,
            end_line: *outline.lines().end(),
            is_test: is_test_code(symbol),
            is_exported: symbol.has(DeclFlags::EXPORTED),
            name: name_end - symbol.name().len() as u32..name_end,
            key,
        }
    });
    let nodes = nodes.collect();
    (text, nodes)
}

fn sites_of(
    file: &File,
    place: u32,
    links: &Links,
    numbering: &Numbering,
    text: &mut String,
) -> Vec<Site> {
    let ends = links.ends.iter().map(|end| {
        let path = Some(links.names.get(end.path)).filter(|path| !path.is_empty());
        let &(holder, first) = numbering.get(path.unwrap_or(&file.path))?;
        Some(first + holder.symbol(links.names.get(end.key))?.index())
    });
    let ends: Vec<Option<u32>> = ends.collect();
    let mut names = FxHashMap::default();
    let resolved = links.edges.iter().filter(|link| link.outcome.is_resolved());
    let sites = resolved.filter_map(|link| {
        let name =
            names.entry(link.name).or_insert_with(|| append(text, links.names.get(link.name)));
        Some(Site {
            from: (*ends.get(link.from as usize)?)?,
            to: (*ends.get(link.to as usize)?)?,
            kind: link.kind,
            confidence: link.outcome.confidence()?,
            file: place,
            line: link.line,
            column: link.column,
            name: name.clone(),
        })
    });
    let mut sites: Vec<_> = sites.collect();
    sites.sort_by_key(order);
    sites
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
