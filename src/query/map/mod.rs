//! `map`: the program on one screen.
//!
//! The [`uses`] between its files, and its folders, make [`clusters`]. These get [`names`] from
//! their paths, and are put in [`layers`].

pub mod answers;
mod clusters;
mod layers;
mod names;
mod uses;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use self::answers::{Cluster, ClusterCycle, ClusterDependency, Map};
use self::uses::Uses;
use super::flows::answers::{EntryKind, EntryPoint};
use super::flows::entry_points;
use super::{Answer, Symbol};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::paths;
use crate::base::role::Role;
use crate::facts::SymbolKind;
use crate::graph::{File, Graph, LastWholeGraph, SymbolRef, WholeGraph};

const ENTRY_POINTS: usize = 3;
const KEY_SYMBOLS: usize = 6;

/// Of the files at or below `path`, or of all.
pub fn map(graph: &Graph, last: &LastWholeGraph, path: Option<&str>) -> Result<Answer<Map>> {
    let whole = last.of(graph)?;
    let mut files = below(graph, &whole, path)?;
    let all = files.len();
    // A folder of tests or examples is mapped if it is all that was asked for.
    if files.iter().any(|file| file.role() == Role::Product) {
        files.retain(|file| file.role() == Role::Product);
    }
    let sized: Vec<_> =
        files.iter().map(|file| (&*file.path, file.root().outline().lines().count())).collect();
    let uses = uses::among(&whole, &files);
    let mut members = clusters::cluster(&sized, &uses);
    let order = layers::order(members.len(), &counts(&ties(&members, &files, &uses)));
    members = order.into_iter().map(|cluster| std::mem::take(&mut members[cluster])).collect();

    let anchors: Vec<_> = members.iter().map(|own| names::anchors(&sized, own)).collect();
    let names = names::names(&anchors);
    let (dependencies, cycles) = dependencies(&ties(&members, &files, &uses), &names);
    let (mut entries, key_symbols) = (entry_points(graph, &whole)?, key_symbols(&uses));
    entries.sort_by_key(|entry| entry.kind > EntryKind::Route);
    let describe = |((members, anchors), name): ((&Vec<usize>, Vec<&str>), String)| {
        let files: Vec<String> = members.iter().map(|&file| sized[file].0.to_owned()).collect();
        let is_own = |symbol: SymbolRef| {
            files.binary_search_by(|own| own.as_str().cmp(symbol.path())).is_ok()
        };
        let entries = entries.iter().map(|entry| (entry.symbol, entry.kind));
        // A name that stands twice in one list tells nothing new.
        let mut listed = FxHashSet::default();
        let entries = entries.filter(|&(symbol, _)| {
            is_own(symbol) && listed.insert(symbol.qualified_name().to_owned())
        });
        let entries = entries.take(ENTRY_POINTS);
        let mut listed = FxHashSet::default();
        let keys = key_symbols
            .iter()
            .copied()
            .filter(|&symbol| is_own(symbol) && listed.insert(symbol.name().to_owned()));
        let keys = keys.take(KEY_SYMBOLS);
        Cluster {
            name,
            paths: anchors.into_iter().map(str::to_owned).collect(),
            lines: members.iter().map(|&file| sized[file].1).sum(),
            entry_points: entries
                .map(|(symbol, kind)| EntryPoint { symbol: symbol.into(), kind })
                .collect(),
            key_symbols: keys.map(Symbol::from).collect(),
            files,
        }
    };
    let clusters = members.iter().zip(anchors).zip(names).map(describe).collect();
    Ok(Answer::of(graph, Map { clusters, dependencies, cycles, other_files: all - files.len() }))
}

fn below<'g>(graph: &Graph, whole: &'g WholeGraph, path: Option<&str>) -> Result<Vec<&'g File>> {
    let Some(path) = path else { return Ok(whole.files().collect()) };
    let below = |folder: String| {
        let inside = whole.files().filter(|file| paths::is_within(&file.path, &folder));
        Some(Vec::from_iter(inside)).filter(|files| !files.is_empty())
    };
    graph.readings_of(path).into_iter().find_map(below).ok_or_else(|| {
        Error::new(ErrorKind::Usage, format!("no indexed file is at or below `{path}`"))
            .with_hint("`revgraph files` lists them")
    })
}

/// For each pair of clusters: the uses of the second in the first, and the first of those sites.
type Ties<'g> = BTreeMap<(usize, usize), (usize, &'g str, u32)>;

fn ties<'g>(clusters: &[Vec<usize>], files: &[&'g File], uses: &[Uses]) -> Ties<'g> {
    let mut homes = vec![0; files.len()];
    for (cluster, members) in clusters.iter().enumerate() {
        members.iter().for_each(|&file| homes[file] = cluster);
    }
    let mut ties = Ties::new();
    for ((file, uses), &from) in files.iter().zip(uses).zip(&homes) {
        for (&other, sites) in uses.files.iter().filter(|&(&other, _)| homes[other] != from) {
            ties.entry((from, homes[other])).or_insert((0, &file.path, sites.first_line)).0 +=
                sites.count;
        }
    }
    ties
}

fn counts(ties: &Ties) -> layers::Counts {
    ties.iter().map(|(&pair, tie)| (pair, tie.0)).collect()
}

fn dependencies(ties: &Ties, names: &[String]) -> (Vec<ClusterDependency>, Vec<ClusterCycle>) {
    let (mut dependencies, mut cycles, counts) = (Vec::new(), Vec::new(), counts(ties));
    let mut ties = Vec::from_iter(ties);
    ties.sort_by_key(|&(&(from, _), tie)| (from, Reverse(tie.0)));
    for (&(from, to), &(uses, path, line)) in ties {
        let dependency = ClusterDependency {
            from: names[from].clone(),
            to: names[to].clone(),
            uses,
            path: path.to_owned(),
            line,
        };
        if let Some(way) = (to < from).then(|| layers::way(to, from, &counts)).flatten() {
            let clusters = way.into_iter().map(|cluster| names[cluster].clone()).collect();
            cycles.push(ClusterCycle { clusters, closed_by: dependency.clone() });
        }
        dependencies.push(dependency);
    }
    cycles.sort_by_key(|cycle| Reverse(cycle.closed_by.uses));
    (dependencies, cycles)
}

/// Those that many files use and that have something to them, best first.
fn key_symbols<'g>(uses: &[Uses<'g>]) -> Vec<SymbolRef<'g>> {
    let mut users = BTreeMap::<SymbolRef, f64>::new();
    uses.iter()
        .flat_map(|uses| &uses.symbols)
        .for_each(|&symbol| *users.entry(symbol).or_default() += 1.0);
    users.retain(|symbol, _| !matches!(symbol.kind(), SymbolKind::Module | SymbolKind::Macro));
    let worth = |&(symbol, users): &(SymbolRef, f64)| {
        let is_code = symbol.kind().is_callable()
            || matches!(
                symbol.kind(),
                SymbolKind::Class | SymbolKind::Struct | SymbolKind::Interface
            );
        (if is_code { 1.0 } else { 0.5 })
            * users.sqrt()
            * (symbol.outline().lines().count() as f64).ln_1p()
    };
    let mut users = Vec::from_iter(users);
    users.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    users.into_iter().map(|(symbol, _)| symbol).collect()
}
