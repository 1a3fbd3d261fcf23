//! Who runs whom in the whole graph, and how much each symbol leads to.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::answers::EntryKind;
use super::entries::{counts_as_use, entry_kind, is_main};
use super::successors::{Hop, MAX_OVERRIDES, code_lines, hops, is_scope, members, what_runs};
use crate::base::error::Result;
use crate::facts::DeclFlags;
use crate::graph::{File, Graph, SymbolRef};
use crate::link::EdgeKind;
use crate::text::Role;

/// The share of a callee's weight that its callers get between them.
const PASSED_UP: f32 = 0.9;
/// The methods that frameworks run on an object that they are given, such as a component.
const LIFE_CYCLE: &[&str] = &["render", "build", "body", "run", "createState"];
/// What a constructor counts for as an entry point: using an object teaches more.
const SET_UP: f32 = 0.25;
const ROUNDS: usize = 20;
/// A longer function is a table or a template, and does no more for that.
const MAX_LINES: usize = 100;

pub struct Network<'g> {
    pub files: Vec<&'g File>,
    /// The symbols of the files in turn.
    pub nodes: Vec<Node<'g>>,
    firsts: FxHashMap<&'g str, usize>,
}

pub struct Node<'g> {
    pub symbol: SymbolRef<'g>,
    pub role: Role,
    /// Those along which control passes.
    pub hops: Vec<Hop<usize>>,
    /// The symbols of the program that run it, and those of tests and examples.
    pub callers: u32,
    outside_callers: u32,
    is_called: bool,
    is_passed: bool,
    /// Its own size, and its share of the weight of what it runs.
    pub weight: f32,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub node: usize,
    pub kind: EntryKind,
    pub importance: f32,
}

impl<'g> Network<'g> {
    pub fn new(graph: &'g Graph) -> Result<Self> {
        let files = graph.all_files()?;
        let starts = files.iter().scan(0, |next, file| {
            Some((file.path.as_str(), std::mem::replace(next, *next + file.outline.symbols.len())))
        });
        let mut network = Self { firsts: starts.collect(), files, nodes: Vec::new() };
        let nodes = network.files.par_iter().map(|file| network.nodes_of(graph, file));
        network.nodes = nodes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        network.add_dispatch(graph)?;
        network.count_callers();
        network.add_life_cycles();
        network.weigh();
        Ok(network)
    }

    pub fn place_of(&self, symbol: SymbolRef) -> usize {
        self.firsts[symbol.path()] + symbol.index() as usize
    }

    /// The most important first: those that lead to much, and that tests and examples call often.
    pub fn entries(&self, graph: &'g Graph) -> Result<Vec<Entry>> {
        let entry = |(place, node): (usize, &Node<'g>)| {
            let may_be = (!node.is_called || node.is_passed || is_main(node.symbol))
                && node.role != Role::Test;
            let kind = may_be.then(|| entry_kind(graph, node.symbol).transpose()).flatten()?;
            let share = if node.symbol.has(DeclFlags::CONSTRUCTOR) { SET_UP } else { 1.0 };
            let importance =
                share * node.weight * (1.0 + (node.outside_callers as f32).ln_1p()).sqrt();
            Some(kind.map(|kind| Entry { node: place, kind, importance }))
        };
        let mut entries: Vec<_> =
            self.nodes.par_iter().enumerate().filter_map(entry).collect::<Result<_>>()?;
        entries.sort_by(|a, b| b.importance.total_cmp(&a.importance));
        Ok(entries)
    }

    fn nodes_of(&self, graph: &'g Graph, file: &'g File) -> Result<Vec<Node<'g>>> {
        let mut nodes: Vec<Node> = Vec::new();
        for symbol in file.symbols() {
            let role = match nodes.get(symbol.outline().parent as usize) {
                Some(outer) => outer.role.of_member(symbol.outline()),
                None => Role::of_path(&file.path),
            };
            let hops = hops(graph, symbol)?.into_iter().filter(|hop| hop.runs);
            let hops = hops.map(|hop| hop.towards(self.place_of(hop.to))).collect();
            nodes.push(Node {
                symbol,
                role,
                hops,
                callers: 0,
                outside_callers: 0,
                is_called: false,
                is_passed: false,
                weight: 0.0,
            });
        }
        Ok(nodes)
    }

    fn add_dispatch(&mut self, graph: &'g Graph) -> Result<()> {
        let mut pairs = Vec::new();
        for &file in &self.files {
            let links = graph.links(file)?.links.edges.iter();
            for link in
                links.filter(|link| link.kind == EdgeKind::Overrides && link.outcome.is_resolved())
            {
                pairs
                    .extend(graph.symbol_at(file, link.to)?.zip(graph.symbol_at(file, link.from)?));
            }
        }
        let implicit = graph.all_implementations(&self.files)?.into_iter();
        pairs.extend(
            implicit.filter(|edge| edge.0 == EdgeKind::Overrides).map(|(_, from, to)| (to, from)),
        );
        let places = pairs.into_iter().map(|(base, own)| (self.place_of(base), self.place_of(own)));
        let mut places: Vec<_> = places
            .filter(|&(base, own)| counts_as_use(self.nodes[own].role, self.nodes[base].role))
            .collect();
        places.sort_unstable();
        places.dedup();
        for overrides in places.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() <= MAX_OVERRIDES)
        {
            let base = &mut self.nodes[overrides[0].0];
            base.hops.extend(overrides.iter().map(|&(_, own)| Hop::dispatch(base.symbol, own)));
        }
        Ok(())
    }

    fn count_callers(&mut self) {
        for from in 0..self.nodes.len() {
            let (role, hops) = (self.nodes[from].role, std::mem::take(&mut self.nodes[from].hops));
            for hop in &hops {
                let callee = &mut self.nodes[hop.to];
                if counts_as_use(role, callee.role) {
                    callee.callers += 1;
                    callee.is_passed |= hop.kind == EdgeKind::References;
                    callee.is_called |=
                        !matches!(hop.kind, EdgeKind::References | EdgeKind::Overrides);
                } else {
                    callee.outside_callers += 1;
                }
            }
            self.nodes[from].hops = hops;
        }
    }

    /// Leads from the construction of an object to such of its methods as nothing is seen to call.
    fn add_life_cycles(&mut self) {
        for class in 0..self.nodes.len() {
            let class = self.nodes[class].symbol;
            if !class.kind().is_type() {
                continue;
            }
            let built = self.place_of(what_runs(class));
            for method in members(class).filter(|member| LIFE_CYCLE.contains(&member.name())) {
                let place = self.place_of(method);
                let Node { callers, outside_callers, .. } = self.nodes[place];
                if callers + outside_callers == 0 && self.nodes[built].callers > 0 {
                    (self.nodes[place].callers, self.nodes[place].is_called) = (1, true);
                    self.nodes[built].hops.push(Hop::dispatch(method, place));
                }
            }
        }
    }

    /// A helper's weight is spread thin over its many callers, so the way to the heaviest callee
    /// follows the work and does not end in trivia.
    fn weigh(&mut self) {
        let size = |node: &Node| {
            if is_scope(node.symbol) { 1 } else { code_lines(node.symbol).min(MAX_LINES) }
        };
        let sizes: Vec<f32> = self.nodes.iter().map(|node| size(node) as f32).collect();
        let mut weights = sizes.clone();
        for _ in 0..ROUNDS {
            let share =
                |hop: &Hop<usize>| weights[hop.to] / self.nodes[hop.to].callers.max(1) as f32;
            let weight = |(node, size): (&Node, &f32)| {
                size + PASSED_UP * node.hops.iter().map(share).sum::<f32>()
            };
            weights = self.nodes.par_iter().zip(&sizes).with_min_len(4096).map(weight).collect();
        }
        self.nodes.iter_mut().zip(weights).for_each(|(node, weight)| node.weight = weight);
    }
}
