//! How much each symbol of the whole graph leads to.

use rayon::prelude::*;

use super::answers::EntryKind;
use super::entries::{counts_as_use, entry_kind, is_main};
use super::successors::{MAX_OVERRIDES, Successor, code_lines, entered, successors};
use crate::base::error::Result;
use crate::base::role::Role;
use crate::facts::DeclFlags;
use crate::graph::{Graph, SymbolRef, WholeGraph, dispatch};
use crate::link::EdgeKind;

/// The share of a callee's weight that its callers get between them.
const PASSED_UP: f32 = 0.9;
/// What a constructor counts for as an entry point: using an object teaches more.
const SET_UP: f32 = 0.25;
const ROUNDS: usize = 20;
/// A longer function is a table or a template, and does no more for that.
const MAX_LINES: usize = 100;

pub struct Weights<'g> {
    whole: &'g WholeGraph,
    /// By the numbers of the whole graph.
    pub nodes: Vec<Node<'g>>,
}

pub struct Node<'g> {
    pub symbol: SymbolRef<'g>,
    role: Role,
    /// Those along which control passes.
    pub successors: Vec<Successor<usize>>,
    /// The symbols of the program that run it, and those of tests and examples.
    pub callers: u32,
    outside_callers: u32,
    is_called: bool,
    is_passed: bool,
    /// Its own size, and its share of the weight of what it runs.
    pub weight: f32,
}

#[derive(Clone, Copy)]
pub struct Entry<'g> {
    pub symbol: SymbolRef<'g>,
    pub kind: EntryKind,
    pub importance: f32,
}

impl<'g> Weights<'g> {
    pub fn new(whole: &'g WholeGraph) -> Result<Self> {
        let mut weights = Self { whole, nodes: Vec::new() };
        let numbers = (0..whole.nodes().len() as u32).into_par_iter().with_min_len(256);
        weights.nodes =
            numbers.map(|number| weights.node(whole.symbol(number))).collect::<Result<_>>()?;
        weights.count_callers();
        weights.add_life_cycles();
        weights.weigh();
        Ok(weights)
    }

    pub fn place_of(&self, symbol: SymbolRef) -> usize {
        self.whole.number(symbol) as usize
    }

    /// The most important first: those that lead to much, and that tests and examples call often.
    pub fn entries(&self, graph: &Graph) -> Result<Vec<Entry<'g>>> {
        let entry = |node: &Node<'g>| {
            let may_be = (!node.is_called || node.is_passed || is_main(node.symbol))
                && node.role != Role::Test;
            let kind =
                may_be.then(|| entry_kind(graph, self.whole, node.symbol).transpose()).flatten()?;
            let share = if node.symbol.has(DeclFlags::CONSTRUCTOR) { SET_UP } else { 1.0 };
            let importance =
                share * node.weight * (1.0 + (node.outside_callers as f32).ln_1p()).sqrt();
            Some(kind.map(|kind| Entry { symbol: node.symbol, kind, importance }))
        };
        let mut entries: Vec<_> = self.nodes.par_iter().filter_map(entry).collect::<Result<_>>()?;
        entries.sort_by(|a, b| b.importance.total_cmp(&a.importance));
        Ok(entries)
    }

    fn node(&self, symbol: SymbolRef<'g>) -> Result<Node<'g>> {
        let own = successors(self.whole, symbol)?.into_iter().filter(|next| next.runs);
        let mut successors: Vec<_> = own.map(|next| next.towards(self.place_of(next.to))).collect();
        let role = symbol.role();
        let overrides = dispatch::overrides(self.whole, symbol)?.into_iter();
        let overrides = overrides.filter(|edge| counts_as_use(edge.other.role(), role));
        let mut overrides: Vec<_> = overrides.map(|edge| self.place_of(edge.other)).collect();
        overrides.sort_unstable();
        overrides.dedup();
        if overrides.len() <= MAX_OVERRIDES {
            successors.extend(overrides.into_iter().map(|own| Successor::in_place_of(symbol, own)));
        }
        Ok(Node {
            symbol,
            role,
            successors,
            callers: 0,
            outside_callers: 0,
            is_called: false,
            is_passed: false,
            weight: 0.0,
        })
    }

    fn count_callers(&mut self) {
        for from in 0..self.nodes.len() {
            let (role, successors) =
                (self.nodes[from].role, std::mem::take(&mut self.nodes[from].successors));
            for next in &successors {
                let callee = &mut self.nodes[next.to];
                if counts_as_use(role, callee.role) {
                    callee.callers += 1;
                    callee.is_passed |= next.kind == EdgeKind::References;
                    callee.is_called |=
                        !matches!(next.kind, EdgeKind::References | EdgeKind::Overrides);
                } else {
                    callee.outside_callers += 1;
                }
            }
            self.nodes[from].successors = successors;
        }
    }

    /// Leads from the construction of an object to such of its methods as nothing is seen to call.
    fn add_life_cycles(&mut self) {
        for class in 0..self.nodes.len() {
            let class = self.nodes[class].symbol;
            if !class.kind().is_type() {
                continue;
            }
            let built = self.place_of(entered(class));
            let behaviour = class.file.language.behaviour;
            for method in class.members().filter(|member| behaviour.is_life_cycle(member.name())) {
                let place = self.place_of(method);
                let Node { callers, outside_callers, .. } = self.nodes[place];
                if callers + outside_callers == 0 && self.nodes[built].callers > 0 {
                    (self.nodes[place].callers, self.nodes[place].is_called) = (1, true);
                    self.nodes[built].successors.push(Successor::in_place_of(method, place));
                }
            }
        }
    }

    /// A helper's weight is spread thin over its many callers, so the way to the heaviest callee
    /// follows the work and does not end in trivia.
    fn weigh(&mut self) {
        let size = |node: &Node| {
            if node.symbol.is_scope() { 1 } else { code_lines(node.symbol).min(MAX_LINES) }
        };
        let sizes: Vec<f32> = self.nodes.iter().map(|node| size(node) as f32).collect();
        let mut weights = sizes.clone();
        for _ in 0..ROUNDS {
            let share = |next: &Successor<usize>| {
                weights[next.to] / self.nodes[next.to].callers.max(1) as f32
            };
            let weight = |(node, size): (&Node, &f32)| {
                size + PASSED_UP * node.successors.iter().map(share).sum::<f32>()
            };
            weights = self.nodes.par_iter().zip(&sizes).with_min_len(4096).map(weight).collect();
        }
        self.nodes.iter_mut().zip(weights).for_each(|(node, weight)| node.weight = weight);
    }
}
