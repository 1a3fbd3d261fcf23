//! The network of a walk, with what each test ran in the place of what it may call.
//!
//! A function becomes two nodes. Its own number says that something refers to it, which is enough
//! to meet its header. The sites of its body start at a second, which says that it runs. A test
//! gets there by its recording, or from the first if that has not seen the function's file. So
//! constants, types, templates and code out of a tracer's sight are followed as they always are.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::is_traced;
use super::items::hash_of_top_level;
use super::placed::{Index, Placed};
use crate::facts::DeclFlags;
use crate::graph::SymbolRef;
use crate::query::affected::answers::{AffectedOptions, AffectedTest, ChainStep, Evidence};
use crate::query::affected::network::{Edge, Network, Node as Number, Why};
use crate::query::affected::nodes::{Arrival, Aspect, ModuleId, Node, Timing};
use crate::query::affected::seeds::Seeds;
use crate::query::affected::select::chain;
use crate::query::affected::walk::{Walk, any_of};
use crate::runners::Runner;
use crate::snapshot::recordings::{Item, ItemKind, Items, Recording};

const DISMISSED: &str =
    "its recording shows that it runs nothing which leads to a change, though the graph has a way";

pub struct Judge<'a, 'p, 'g> {
    walk: &'a Walk<'p, 'g>,
    seeds: &'a Seeds,
    network: Network,
    /// For each number, the node of the slice that it stands for.
    meanings: Vec<Option<Number>>,
    running: FxHashMap<Number, Number>,
    /// Where the change of a seed is met, if not at the seed itself.
    targets: FxHashMap<Number, Number>,
    /// For each test, what it ran, and the part of it that was out of sight or did not run.
    starts: BTreeMap<ModuleId, [Number; 2]>,
}

struct Builder<'a, 'p, 'g> {
    walk: &'a Walk<'p, 'g>,
    index: Index<'p>,
    meanings: Vec<Option<Number>>,
    edges: Vec<Edge>,
    running: FxHashMap<Number, Number>,
    /// By file, the gate that a test passes unless its recording has seen that.
    unseen: BTreeMap<ModuleId, Number>,
    /// By file, what says that its loading may run other code than it did for the recording.
    drifted: BTreeMap<ModuleId, Number>,
    /// By address, since tests share them.
    sets: FxHashMap<*const (), Number>,
}

impl<'a, 'p, 'g> Judge<'a, 'p, 'g> {
    pub fn new(walk: &'a Walk<'p, 'g>, seeds: &'a Seeds, recorded: &Placed) -> Self {
        let slice = &walk.slice;
        let (edges, running, unseen, drifted, sets) = Default::default();
        let meanings = slice.nodes().map(|it| Some(it.0)).collect();
        let mut builder = Builder {
            walk,
            index: Index::new(slice),
            meanings,
            edges,
            running,
            unseen,
            drifted,
            sets,
        };
        builder.split_functions();
        let targets = builder.targets(seeds);
        for &(module, item) in &recorded.on_import {
            let root = slice.entered(Node::Symbol(module, 0));
            root.into_iter().for_each(|root| builder.lead_to(root, item, Why::RunsOnImport));
        }
        let blind = builder.add_node(None);
        let doubts = builder.unseen.values().map(|&gate| Edge::new(blind, gate, Why::Same));
        builder.edges.extend(doubts);
        let mut setups = FxHashMap::<_, Vec<_>>::default();
        for (to, arrival) in slice.arrivals().filter(|it| it.1.why == Why::IsSetUpBy) {
            if let Node::Aspect(test, Aspect::Setup) = arrival.from {
                setups.entry(test).or_default().push(to);
            }
        }
        let start = |(&test, recording): (&ModuleId, &&Recording)| {
            let setup = setups.get(&test).map_or(&[][..], Vec::as_slice);
            (test, builder.add_test(test, recording, setup, blind))
        };
        let starts = recorded.tests.iter().map(start).collect();
        let Builder { meanings, edges, running, .. } = builder;
        let network = Network::new(meanings.len(), edges);
        Self { walk, seeds, network, meanings, running, targets, starts }
    }

    fn all_starts(&self) -> impl Iterator<Item = Number> {
        self.starts.values().flatten().copied()
    }

    fn met_at(&self, seeds: &[Number]) -> Vec<Number> {
        seeds.iter().map(|seed| *self.targets.get(seed).unwrap_or(seed)).collect()
    }

    /// Puts its own verdicts in the place of the graph's. Returns what rules out the test that was
    /// asked about, if the graph would have selected that.
    pub fn revise(
        &self,
        tests: &mut Vec<AffectedTest>,
        options: &AffectedOptions,
    ) -> Option<(String, Vec<ChainStep>)> {
        let (slice, program) = (&self.walk.slice, self.walk.slice.program);
        let is_recorded = |test: &mut AffectedTest| {
            program.id_of(&test.path).is_some_and(|id| self.starts.contains_key(&id))
        };
        let by_graph = tests.extract_if(.., is_recorded).map(|test| (test.path.clone(), test));
        let mut by_graph: BTreeMap<_, _> = by_graph.collect();
        let outcome = self.network.reach(self.all_starts(), &self.met_at(&self.walk.changes));
        // A recording is of a whole file, but the graph can tell which cases an edit of a test is to.
        let mut outside = self.walk.changes.clone();
        outside.retain(|&seed| {
            program.module_at(slice.node(seed)).is_none_or(|it| program.tests(it).is_none())
        });
        let outside = self.network.reach(self.all_starts(), &self.met_at(&outside));
        for (&id, starts @ &[ran, _]) in &self.starts {
            let Some(&start) = starts.iter().find(|&&it| outcome.distance(it).is_some()) else {
                continue;
            };
            let Some(module) = program.module_by_id(id) else { continue };
            let Some(file) = program.tests(module) else { continue };
            let earlier = by_graph.remove(module.path());
            let distance = earlier.as_ref().map_or(usize::MAX, |test| test.distance);
            let evidence = if start == ran { Evidence::Recording } else { Evidence::Graph };
            let cases =
                earlier.and_then(|test| test.cases).filter(|_| outside.distance(ran).is_none());
            let because = self.chain(module.path(), &outcome.chain(start));
            let test = AffectedTest::new(module.path(), file, cases, because);
            tests.push(AffectedTest { evidence, distance, ..test });
        }
        by_graph.remove(options.why.as_ref()?).map(|test| (DISMISSED.to_owned(), test.because))
    }

    fn chain(&self, test: &str, way: &[Edge]) -> Vec<ChainStep> {
        let meaning = |number: Number| self.meanings[number as usize];
        let Some(first) = way.iter().position(|edge| meaning(edge.to).is_some()) else {
            return Vec::new();
        };
        let inside = way[first + 1..].iter().filter_map(|edge| {
            let (from, to) = meaning(edge.from).zip(meaning(edge.to))?;
            (from != to).then(|| Edge::new(from, to, edge.why).at(edge.line))
        });
        let start = meaning(way[first].to).unwrap_or_default();
        let mut steps = chain(self.walk, &Vec::from_iter(inside), self.seeds, start);
        if steps.first().is_none_or(|step| step.path != test) {
            let relation = match way[first].why {
                Why::Ran => "ran",
                Why::IsSetUpBy => "is set up by",
                _ => "loaded",
            };
            steps.insert(0, ChainStep::of_file(test, relation));
        }
        steps
    }

    /// For each group of seeds, whether it selects a test.
    pub fn selects_for(&self, groups: &[Vec<Number>]) -> Vec<bool> {
        any_of(groups, |seeds| self.network.covers_apart(self.all_starts(), &self.met_at(seeds)))
    }

    /// For each function, whether a test runs it.
    pub fn runs(&self, functions: &[Node]) -> Vec<bool> {
        let numbers = functions.iter().filter_map(|&node| self.walk.slice.number(node));
        let running: Vec<_> = numbers.map(|it| *self.running.get(&it).unwrap_or(&it)).collect();
        self.network.covers_apart(self.all_starts(), &running)
    }
}

impl Builder<'_, '_, '_> {
    fn add_node(&mut self, meaning: Option<Number>) -> Number {
        self.meanings.push(meaning);
        self.meanings.len() as Number - 1
    }

    fn unseen(&mut self, module: ModuleId) -> Number {
        self.unseen.get(&module).copied().unwrap_or_else(|| {
            let gate = self.add_node(None);
            *self.unseen.entry(module).or_insert(gate)
        })
    }

    /// An edit of top-level code that selects no test can still make a file run more on import, or
    /// load another that does.
    fn drifted(
        &mut self,
        module: ModuleId,
        importers: &FxHashMap<ModuleId, Vec<ModuleId>>,
    ) -> Number {
        let mut pending = vec![module];
        let mut added = Vec::new();
        while let Some(next) = pending.pop() {
            if !self.drifted.contains_key(&next) {
                let node = self.add_node(None);
                self.drifted.insert(next, node);
                added.push(next);
                pending.extend(importers.get(&next).into_iter().flatten());
            }
        }
        for own in added {
            let gate = self.unseen(own);
            for importer in importers.get(&own).into_iter().flatten() {
                let edge = Edge::new(self.drifted[importer], self.drifted[&own], Why::Same);
                self.edges.push(edge.gated(gate));
            }
        }
        self.drifted[&module]
    }

    fn split_functions(&mut self) {
        let slice = &self.walk.slice;
        let mut functions = FxHashMap::default();
        for (number, node) in slice.nodes() {
            let Node::Symbol(module, 1..) = node else { continue };
            let Some((_, symbol)) = slice.program.symbol_at(node).filter(|it| is_traced(it.1))
            else {
                continue;
            };
            let gate = self.unseen(module);
            let running = self.add_node(Some(number));
            self.edges.push(Edge::new(running, number, Why::Same));
            self.edges.push(Edge::new(number, running, Why::Same).gated(gate));
            self.running.insert(number, running);
            functions.insert(number, symbol);
        }
        for (to, arrival) in slice.arrivals() {
            let Some(from) = slice.number(arrival.from) else { continue };
            let is_inside = functions.get(&from).is_some_and(|&it| is_in_body(arrival, it));
            let from = if is_inside { self.running[&from] } else { from };
            let edge = Edge::new(from, to, arrival.why).at(arrival.line);
            let gate = arrival.gate.and_then(|gate| slice.number(gate));
            self.edges.push(gate.map_or(edge, |gate| edge.gated(gate)));
        }
    }

    fn targets(&mut self, seeds: &Seeds) -> FxHashMap<Number, Number> {
        let (slice, mut targets) = (&self.walk.slice, FxHashMap::default());
        let mut importers = FxHashMap::<_, Vec<_>>::default();
        for (to, arrival) in slice.arrivals().filter(|it| it.1.why == Why::Imports) {
            if let (Node::Symbol(from, 0), Node::Symbol(to, 0)) = (arrival.from, slice.node(to)) {
                importers.entry(to).or_default().push(from);
            }
        }
        for &seed in &self.walk.changes {
            let node = slice.node(seed);
            if let Some(files) = seeds.presumed.get(&node) {
                let target = self.add_node(Some(seed));
                let mut gates: Vec<_> = files.iter().map(|&file| self.unseen(file)).collect();
                if let Node::Symbol(module, 0) = node {
                    gates.push(self.drifted(module, &importers));
                }
                let edge = Edge::new(seed, target, Why::Same);
                self.edges.extend(gates.into_iter().map(|gate| edge.gated(gate)));
                targets.insert(seed, target);
            } else if seeds.bodies.contains(&node) {
                targets.extend(self.running.get(&seed).map(|&running| (seed, running)));
            }
        }
        targets
    }

    fn lead_to(&mut self, from: Number, item: &Item, why: Why) {
        for &node in self.index.nodes_of(item) {
            let running = self.running.get(&node).copied().unwrap_or(node);
            self.edges.push(match item.kind {
                ItemKind::Ran => Edge::new(from, running, why),
                ItemKind::Hidden => Edge::new(node, running, Why::Same).gated(from),
                ItemKind::Loaded => Edge::new(from, node, Why::Imports),
                _ => continue,
            });
        }
    }

    /// `setup` is what its runner loads for it. `blind` has seen no file.
    fn add_test(
        &mut self,
        test: ModuleId,
        recording: &Recording,
        setup: &[Number],
        blind: Number,
    ) -> [Number; 2] {
        let (slice, program) = (&self.walk.slice, self.walk.slice.program);
        let [ran, idle] = [(); 2].map(|()| self.add_node(None));
        let [suite, own_setup] =
            [Aspect::Suite, Aspect::Setup].map(|it| slice.entered(Node::Aspect(test, it)));
        let mut next = Vec::from_iter(suite);
        next.extend(recording.done.iter().map(|set| self.of_set(set, Self::add_deeds)));
        next.extend(recording.seen.iter().map(|set| self.of_set(set, Self::add_doubts)));
        self.edges.extend(next.into_iter().map(|to| Edge::new(ran, to, Why::Same)));

        // What a runner loads in another process, such as a server that it starts for all.
        let runner = program.module_by_id(test).and_then(|it| Some(program.tests(it)?.runner()));
        let runs_elsewhere = runner.is_some_and(Runner::is_npm_package);
        let is_unseen = |&&node: &&Number| {
            let path = slice.node(node).module().map(|id| program.path_of(id));
            let has = |set: &Items| set.iter().any(|item| Some(&*item.path) == path);
            runs_elsewhere && path.is_some() && !recording.seen.iter().any(has)
        };
        let unseen = setup.iter().filter(is_unseen).map(|&to| Edge::new(idle, to, Why::IsSetUpBy));
        self.edges.extend(unseen.chain([Edge::new(idle, blind, Why::Same)]));
        let items = recording.done.iter().flat_map(|set| set.iter());
        for skipped in items.filter(|item| item.kind == ItemKind::Skipped) {
            let own = self.index.nodes_of(skipped).iter().copied();
            let parts = own.chain(own_setup).chain(suite.filter(|_| skipped.name.is_empty()));
            self.edges.extend(parts.map(|to| Edge::new(idle, to, Why::Same)));
        }
        [ran, idle]
    }

    fn of_set(&mut self, set: &Items, fill: fn(&mut Self, Number, &Items)) -> Number {
        let address = set.as_ptr().cast();
        self.sets.get(&address).copied().unwrap_or_else(|| {
            let number = self.add_node(None);
            self.sets.insert(address, number);
            fill(self, number, set);
            number
        })
    }

    fn add_deeds(&mut self, from: Number, done: &Items) {
        let own = done.iter().filter(|item| item.module.is_empty());
        own.for_each(|item| self.lead_to(from, item, Why::Ran));
    }

    fn add_doubts(&mut self, from: Number, seen: &Items) {
        let program = self.walk.slice.program;
        let seen: FxHashMap<_, _> = seen.iter().map(|item| (&*item.path, item.hash)).collect();
        let unseen = self.unseen.iter().filter(|it| !seen.contains_key(program.path_of(*it.0)));
        let drifted = self.drifted.iter().filter(|&(&id, _)| {
            let was = seen.get(program.path_of(id));
            was.is_some_and(|&was| program.module_by_id(id).map(hash_of_top_level) != Some(was))
        });
        self.edges.extend(unseen.chain(drifted).map(|(_, &to)| Edge::new(from, to, Why::Same)));
    }
}

/// Whether the function must run for the edge to be taken. A framework reads its annotations before.
fn is_in_body(edge: &Arrival, function: SymbolRef) -> bool {
    let is_type = edge.why == Why::Uses && edge.timing == Timing::Never;
    let is_read_by_others = is_type && function.has(DeclFlags::DECORATED);
    matches!(edge.why, Why::IsPartOf | Why::Holds) && edge.line == 0
        || edge.line >= function.outline().line && !edge.is_eager && !is_read_by_others
}
