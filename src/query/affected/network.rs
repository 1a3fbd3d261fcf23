//! What reaches what, and which tests reach a change. It knows nothing of code.
//!
//! An edge may have a gate: it is taken only by a test that also reaches that node. So a method
//! hangs on its name, gated by its class. Tests that reach a change by no gate need no more
//! thought. For the others, sets of tests are spread over the part that leads to a change.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, VecDeque};

use crate::base::threads::checkpoint;
use rustc_hash::FxHashMap;

pub type Node = u32;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Node,
    pub to: Node,
    gate: Node,
    /// The line of the site, or zero.
    pub line: u32,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Why {
    Calls,
    Uses,
    Imports,
    RunsOnImport,
    MayUse,
    Names,
    Holds,
    IsPartOf,
    IsSetUpBy,
    HandsOver,
    IsSetBy,
    /// A recording says so.
    Ran,
    /// A step between two nodes that stand for one thing.
    Same,
}

impl Edge {
    pub fn new(from: Node, to: Node, why: Why) -> Self {
        checkpoint();
        Self { from, to, gate: NONE, line: 0, why }
    }

    pub fn at(self, line: u32) -> Self {
        Self { line, ..self }
    }

    pub fn gated(self, gate: Node) -> Self {
        Self { gate, ..self }
    }

    pub fn gate(&self) -> Option<Node> {
        (self.gate != NONE).then_some(self.gate)
    }

    fn cost(&self) -> u32 {
        u32::from(self.why != Why::Same)
    }
}

/// Lists of numbers, one for each node, in one allocation.
struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    fn new(nodes: usize, pairs: impl Iterator<Item = (Node, u32)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 2];
        pairs.clone().for_each(|(node, _)| starts[node as usize + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut items = vec![0; starts[nodes + 1] as usize];
        for (node, item) in pairs {
            items[starts[node as usize + 1] as usize] = item;
            starts[node as usize + 1] += 1;
        }
        Self { starts, items }
    }

    fn of(&self, node: Node) -> &[u32] {
        checkpoint();
        &self.items[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

pub struct Network {
    nodes: usize,
    edges: Vec<Edge>,
    arriving: Lists,
}

/// For each node, the length of a shortest way to a change and the first edge of that way.
struct Ways {
    distance: Vec<u32>,
    next: Vec<u32>,
}

/// One bit for each test, for each node that has a row.
struct Sets {
    width: usize,
    rows: Vec<u32>,
    words: Vec<u64>,
    /// The edges that a node is the start or the gate of.
    leaving: Lists,
}

impl Sets {
    fn has(&self, node: Node, bit: usize) -> bool {
        let row = self.rows[node as usize];
        row != NONE && self.words[row as usize * self.width + bit / 64] >> (bit % 64) & 1 == 1
    }

    fn row(&self, node: Node) -> &[u64] {
        &self.words[self.rows[node as usize] as usize * self.width..][..self.width]
    }
}

pub struct Outcome<'n> {
    network: &'n Network,
    certain: Ways,
    possible: Ways,
    bits: FxHashMap<Node, usize>,
    sets: Sets,
    /// The tests that reach some change.
    reaching: Vec<u64>,
}

impl Network {
    pub fn new(nodes: usize, edges: Vec<Edge>) -> Self {
        let arriving =
            Lists::new(nodes, edges.iter().zip(0..).map(|(edge, index)| (edge.to, index)));
        Self { nodes, edges, arriving }
    }

    pub fn has(&self, node: Node) -> bool {
        (node as usize) < self.nodes
    }

    /// `tests` are the nodes of which it can then be asked whether they pass the gates.
    pub fn reach(&self, tests: impl Iterator<Item = Node>, changes: &[Node]) -> Outcome<'_> {
        let (certain, possible) = rayon::join(
            || self.ways(changes, |edge| edge.gate().is_none()),
            || self.ways(changes, |_| true),
        );
        let is_open = |&test: &Node| {
            certain.distance[test as usize] == NONE && possible.distance[test as usize] != NONE
        };
        let undecided: Vec<_> = tests.filter(is_open).collect();
        let starts: Vec<_> = undecided.iter().copied().zip(0..).collect();
        let sets = self.spread(&starts, if undecided.is_empty() { &[] } else { changes });
        let mut reaching = vec![0; sets.width];
        for &change in changes.iter().filter(|&&change| sets.rows[change as usize] != NONE) {
            reaching.iter_mut().zip(sets.row(change)).for_each(|(all, word)| *all |= word);
        }
        Outcome {
            network: self,
            certain,
            possible,
            bits: starts.into_iter().collect(),
            sets,
            reaching,
        }
    }

    fn arriving(&self, node: Node) -> impl Iterator<Item = &Edge> {
        self.arriving.of(node).iter().map(|&index| &self.edges[index as usize])
    }

    /// For each target, whether the tests together reach it.
    pub fn covers(&self, tests: impl Iterator<Item = Node>, targets: &[Node]) -> Vec<bool> {
        let starts: Vec<_> = tests.map(|test| (test, 0)).collect();
        let sets = self.spread(&starts, targets);
        targets.iter().map(|&target| sets.has(target, 0)).collect()
    }

    /// For each target, whether one of the tests reaches it by itself.
    pub fn covers_apart(&self, tests: impl Iterator<Item = Node>, targets: &[Node]) -> Vec<bool> {
        let sets = self.spread(&Vec::from_iter(tests.zip(0..)), targets);
        targets.iter().map(|&target| sets.row(target).iter().any(|&word| word != 0)).collect()
    }

    /// The edges from a test to a change, on which nothing rests on what follows it. Where a gate is
    /// reached later than the source of its edge, the way leads through the gate. It costs the whole
    /// network.
    pub fn derivation(&self, test: Node, changes: &[Node]) -> Vec<Edge> {
        let ends = self.edges.iter().zip(0..).flat_map(|(edge, index)| {
            edge.gate().into_iter().chain([edge.from]).map(move |end| (end, index))
        });
        let leaving = Lists::new(self.nodes, ends);
        let (mut came_by, mut queue) = (FxHashMap::default(), VecDeque::from([(test, None)]));
        while let Some((node, by)) = queue.pop_front() {
            let Entry::Vacant(unseen) = came_by.entry(node) else { continue };
            unseen.insert(by);
            if changes.contains(&node) {
                let back = std::iter::successors(by, |edge: &Edge| came_by[&edge.from]);
                return Vec::from_iter(back).into_iter().rev().collect();
            }
            for edge in leaving.of(node).iter().map(|&index| self.edges[index as usize]) {
                if edge.gate().into_iter().chain([edge.from]).all(|it| came_by.contains_key(&it)) {
                    let through_gate = Edge::new(node, edge.to, Why::MayUse);
                    let taken = if edge.from == node { edge } else { through_gate };
                    match taken.cost() {
                        0 => queue.push_front((edge.to, Some(taken))),
                        _ => queue.push_back((edge.to, Some(taken))),
                    }
                }
            }
        }
        Vec::new()
    }

    fn ways(&self, changes: &[Node], is_taken: impl Fn(&Edge) -> bool) -> Ways {
        let mut ways = Ways { distance: vec![NONE; self.nodes], next: vec![NONE; self.nodes] };
        changes.iter().for_each(|&change| ways.distance[change as usize] = 0);
        let mut queue: VecDeque<_> = changes.iter().copied().collect();
        while let Some(node) = queue.pop_front() {
            for &index in self.arriving.of(node) {
                let edge = &self.edges[index as usize];
                let distance = ways.distance[node as usize] + edge.cost();
                if distance < ways.distance[edge.from as usize] && is_taken(edge) {
                    ways.distance[edge.from as usize] = distance;
                    ways.next[edge.from as usize] = index;
                    if edge.cost() == 0 {
                        queue.push_front(edge.from)
                    } else {
                        queue.push_back(edge.from)
                    }
                }
            }
        }
        ways
    }

    /// What the targets depend on, each node after those it depends on unless they form a cycle.
    fn slice(&self, targets: &[Node]) -> Vec<Node> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.nodes]);
        let mut stack: Vec<_> = targets.iter().map(|&target| (target, false)).collect();
        while let Some((node, is_done)) = stack.pop() {
            if is_done {
                order.push(node);
            } else if !std::mem::replace(&mut is_seen[node as usize], true) {
                stack.push((node, true));
                let sources =
                    self.arriving(node).flat_map(|edge| edge.gate().into_iter().chain([edge.from]));
                stack.extend(
                    sources
                        .filter(|&source| !is_seen[source as usize])
                        .map(|source| (source, false)),
                );
            }
        }
        order
    }

    fn spread(&self, starts: &[(Node, usize)], targets: &[Node]) -> Sets {
        let order = self.slice(targets);
        let width = starts.iter().map(|start| start.1 / 64 + 1).max().unwrap_or(1);
        let mut rows = vec![NONE; self.nodes];
        order.iter().zip(0..).for_each(|(&node, row)| rows[node as usize] = row);
        let inside = order.iter().flat_map(|&node| self.arriving.of(node)).copied();
        let pairs = inside.flat_map(|index| {
            let edge = &self.edges[index as usize];
            edge.gate().into_iter().chain([edge.from]).map(move |source| (source, index))
        });
        let pairs: Vec<_> = pairs.collect();
        let leaving = Lists::new(self.nodes, pairs.iter().copied());
        let mut sets = Sets { width, rows, words: vec![0; order.len() * width], leaving };
        let mut is_fresh = vec![false; order.len()];
        for &(node, bit) in starts.iter().filter(|start| sets.rows[start.0 as usize] != NONE) {
            let row = sets.rows[node as usize] as usize;
            sets.words[row * width + bit / 64] |= 1 << (bit % 64);
            is_fresh[row] = true;
        }
        let mut passing = vec![0; width];
        while is_fresh.contains(&true) {
            for (row, &node) in order.iter().enumerate() {
                if !std::mem::take(&mut is_fresh[row]) {
                    continue;
                }
                for &index in sets.leaving.of(node) {
                    let edge = &self.edges[index as usize];
                    passing.copy_from_slice(sets.row(edge.from));
                    if let Some(gate) = edge.gate() {
                        passing
                            .iter_mut()
                            .zip(sets.row(gate))
                            .for_each(|(word, open)| *word &= open);
                    }
                    let (target, mut gained) = (sets.rows[edge.to as usize] as usize, 0);
                    for (word, new) in
                        sets.words[target * width..][..width].iter_mut().zip(&passing)
                    {
                        gained |= new & !*word;
                        *word |= new;
                    }
                    is_fresh[target] |= gained != 0;
                }
            }
        }
        sets
    }
}

impl Outcome<'_> {
    /// The least number of steps that the test can be from a change, if it reaches one.
    pub fn distance(&self, test: Node) -> Option<u32> {
        let is_reaching = self.certain.distance[test as usize] != NONE
            || self
                .bits
                .get(&test)
                .is_some_and(|bit| self.reaching[bit / 64] >> (bit % 64) & 1 == 1);
        is_reaching.then(|| self.possible.distance[test as usize])
    }

    /// The edges from a test to a change that it reaches. A way without gates is preferred.
    pub fn chain(&self, test: Node) -> Vec<Edge> {
        let edges = &self.network.edges;
        let Some(&bit) = self.bits.get(&test) else {
            let next = |node: Node| edges.get(self.certain.next[node as usize] as usize).copied();
            return std::iter::successors(next(test), |edge| next(edge.to)).collect();
        };
        // Best first: the distances that ignore gates are a bound that is seldom far off.
        let mut came_by = FxHashMap::from_iter([(test, NONE)]);
        let mut queue = BinaryHeap::from([(Reverse(0), 0, test)]);
        while let Some((_, walked, node)) = queue.pop() {
            let distance = |node: Node| self.possible.distance[node as usize];
            if distance(node) == 0 && self.possible.next[node as usize] == NONE {
                let previous = |node: Node| edges.get(came_by[&node] as usize).copied();
                let mut chain: Vec<_> =
                    std::iter::successors(previous(node), |edge| previous(edge.from)).collect();
                chain.reverse();
                return chain;
            }
            for &index in self.sets.leaving.of(node) {
                let edge = &edges[index as usize];
                let is_open = edge.gate().is_none_or(|gate| self.sets.has(gate, bit));
                if edge.from == node
                    && is_open
                    && distance(edge.to) != NONE
                    && !came_by.contains_key(&edge.to)
                {
                    came_by.insert(edge.to, index);
                    let walked = walked + edge.cost();
                    queue.push((Reverse(walked + distance(edge.to)), walked, edge.to));
                }
            }
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches_slowly(edges: &[Edge], test: Node, change: Node) -> bool {
        let mut reached = vec![test];
        let is_next = |edge: &&Edge, reached: &[Node]| {
            !reached.contains(&edge.to)
                && edge.gate().into_iter().chain([edge.from]).all(|node| reached.contains(&node))
        };
        while let Some(edge) = edges.iter().find(|edge| is_next(edge, &reached)) {
            reached.push(edge.to);
        }
        reached.contains(&change)
    }

    #[test]
    fn spreading_agrees_with_a_walk_from_each_test() {
        let (mut random, mut selected) = (fastrand::Rng::with_seed(5), 0);
        for _ in 0..40 {
            let edges: Vec<_> = (0..420)
                .map(|index| {
                    let edge = Edge::new(
                        random.u32(..130),
                        random.u32(100..130),
                        [Why::Calls, Why::Same][index % 2],
                    );
                    if edge.from >= 100 && index % 5 > 0 {
                        edge.gated(random.u32(100..130))
                    } else {
                        edge
                    }
                })
                .collect();
            let network = Network::new(130, edges.clone());
            let outcome = network.reach(0..100, &[129]);
            for test in 0..100 {
                assert_eq!(outcome.distance(test).is_some(), reaches_slowly(&edges, test, 129));
                if outcome.distance(test).is_some() {
                    let chain = outcome.chain(test);
                    assert_eq!((chain[0].from, chain[chain.len() - 1].to), (test, 129));
                    assert!(chain.windows(2).all(|pair| pair[0].to == pair[1].from));
                    selected += 1;
                }
            }
        }
        assert!((400..3600).contains(&selected), "{selected}");
    }
}
