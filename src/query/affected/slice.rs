//! The part of a revision that leads to some nodes, found by walking back from them.
//!
//! An edge with a gate is taken only by a test that reaches both its source and its gate. The first
//! pass follows just the gates, which are classes and files, and bounds the selection from both
//! sides. The sources, which are names, lead to much more code, and are followed only if the
//! bounds differ.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::answers::Granularity;
use super::edges;
use super::network::{self, Edge, Network};
use super::nodes::{Arrival, Aspect, Node};
use super::program::Program;

pub struct Slice<'p, 'g> {
    pub program: &'p Program<'g>,
    granularity: Granularity,
    is_settled: Settled<'p>,
    numbers: FxHashMap<Node, network::Node>,
    nodes: Vec<Node>,
    /// For each node, once they have been asked for.
    arrivals: Vec<Option<Vec<Arrival>>>,
    /// The nodes that the walk has come to, in order, with their edges as the solver takes them.
    is_entered: Vec<bool>,
    edges: Vec<Edge>,
}

/// Whether all the tests that reach a node are selected already, so that the walk can end there.
pub type Settled<'a> = &'a (dyn Fn(Node) -> bool + Sync);

/// Which tests a network lets through an edge with a gate.
#[derive(Clone, Copy, PartialEq)]
pub enum Gates {
    /// None.
    Closed,
    /// All that reach the gate.
    Open,
    /// Those that also reach its source. It needs [`Slice::complete`].
    Exact,
}

impl<'p, 'g> Slice<'p, 'g> {
    pub fn new(
        program: &'p Program<'g>,
        granularity: Granularity,
        is_settled: Settled<'p>,
    ) -> Self {
        let (numbers, nodes, arrivals, is_entered, edges) = Default::default();
        Self { program, granularity, is_settled, numbers, nodes, arrivals, is_entered, edges }
    }

    pub fn number(&self, node: Node) -> Option<network::Node> {
        self.numbers.get(&node).copied()
    }

    pub fn node(&self, number: network::Node) -> Node {
        self.nodes[number as usize]
    }

    pub fn nodes(&self) -> impl Iterator<Item = (network::Node, Node)> + Clone {
        (0..).zip(self.nodes.iter().copied())
    }

    /// The nodes in it that a runner can be asked for.
    pub fn tests(&self) -> impl Iterator<Item = network::Node> + Clone {
        self.nodes().filter(|(_, node)| node.is_test()).map(|(number, _)| number)
    }

    /// The test files in it, and the nodes that are known to be reached from one.
    pub fn starts(&self) -> impl Iterator<Item = network::Node> {
        let is_start = |it| matches!(it, Node::Aspect(_, Aspect::Suite)) || (self.is_settled)(it);
        self.nodes().filter(move |it| is_start(it.1)).map(|(number, _)| number)
    }

    /// The edges of the nodes that the walk has come to, each with its target.
    pub fn arrivals(&self) -> impl Iterator<Item = (network::Node, &Arrival)> {
        let entered = (0..).zip(&self.arrivals).filter(|it| self.is_entered[it.0 as usize]);
        entered.flat_map(|(to, all)| all.iter().flatten().map(move |arrival| (to, arrival)))
    }

    /// The number of a node that the walk has come to.
    pub fn entered(&self, node: Node) -> Option<network::Node> {
        self.number(node).filter(|&number| self.is_entered[number as usize])
    }

    fn intern(&mut self, node: Node) -> network::Node {
        *self.numbers.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.arrivals.push(None);
            self.is_entered.push(false);
            self.nodes.len() as network::Node - 1
        })
    }

    pub fn arriving(&mut self, node: Node) -> &[Arrival] {
        let (number, program, granularity) = (self.intern(node), self.program, self.granularity);
        self.arrivals[number as usize]
            .get_or_insert_with(|| edges::arriving(program, node, granularity))
    }

    /// The first pass, from these nodes. Returns their numbers.
    pub fn extend(&mut self, targets: &[Node]) -> Vec<network::Node> {
        let numbers: Vec<_> = targets.iter().map(|&target| self.intern(target)).collect();
        self.walk(numbers.clone(), Gates::Open);
        numbers
    }

    /// The second pass.
    pub fn complete(&mut self) {
        let sources = self.edges.iter().filter(|edge| edge.gate().is_some()).map(|edge| edge.from);
        self.walk(sources.collect(), Gates::Exact);
    }

    fn walk(&mut self, mut next: Vec<network::Node>, gates: Gates) {
        let (program, granularity) = (self.program, self.granularity);
        while !next.is_empty() && !program.reading.is_over_budget() {
            next.retain(|&it| !std::mem::replace(&mut self.is_entered[it as usize], true));
            next.retain(|&it| !(self.is_settled)(self.node(it)));
            let expand = |&number: &network::Node| {
                let is_new = self.arrivals[number as usize].is_none();
                is_new.then(|| edges::arriving(program, self.node(number), granularity))
            };
            let found: Vec<_> = next.par_iter().with_min_len(4).map(expand).collect();
            for (to, found) in std::mem::take(&mut next).into_iter().zip(found) {
                let arrivals =
                    found.or_else(|| self.arrivals[to as usize].take()).unwrap_or_default();
                for arrival in &arrivals {
                    let from = self.intern(arrival.from);
                    let edge = Edge::new(from, to, arrival.why).at(arrival.line);
                    let gate = arrival.gate.map(|gate| self.intern(gate));
                    self.edges.push(gate.map_or(edge, |gate| edge.gated(gate)));
                    let source = (gate.is_none() || gates == Gates::Exact).then_some(from);
                    let onward = gate.into_iter().chain(source);
                    next.extend(onward.filter(|&it| !self.is_entered[it as usize]));
                }
                self.arrivals[to as usize] = Some(arrivals);
            }
        }
    }

    pub fn network(&self, gates: Gates) -> Network {
        let taken = self.edges.iter().filter_map(|&edge| match (edge.gate(), gates) {
            (None, _) | (_, Gates::Exact) => Some(edge),
            (Some(gate), Gates::Open) => Some(Edge::new(gate, edge.to, network::Why::MayUse)),
            (Some(_), Gates::Closed) => None,
        });
        Network::new(self.nodes.len(), taken.collect())
    }
}
