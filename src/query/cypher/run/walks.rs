//! The ways to follow a relationship pattern. A trail is a path that takes no edge twice.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Machine, Run};
use crate::query::cypher::memory::Claim;
use crate::query::cypher::plan::Expansion;
use crate::query::cypher::program::{Direction, Relationship, Shortest, Test};
use crate::query::cypher::value::Value;

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub relationship: &'a Relationship,
    pub direction: Direction,
    pub bundles: bool,
    /// The edges in use from here on are closed to it.
    pub first_used: usize,
}

/// One step to a neighbour, by `edge` or by any of `ways` edges like it.
#[derive(Clone, Copy)]
struct Stride {
    node: u32,
    edge: u32,
    ways: u32,
}

/// Takes a trail's end, length and weight, and says whether to go on from it.
type Visit<'s, 'a> = &'s mut dyn FnMut(&mut Machine<'a>, u32, u32, u64) -> Run<bool>;

impl<'a> Machine<'a> {
    /// Depth first, from the empty trail on. The edges of the current one are the last in use.
    pub(super) fn trails(
        &mut self,
        walk: Walk<'a>,
        source: u32,
        max: u32,
        visit: Visit<'_, 'a>,
    ) -> Run {
        if !visit(self, source, 0, 1)? || max == 0 {
            return Ok(());
        }
        let (base, mut strides) = (self.used.len(), Vec::new());
        self.strides(walk, source, &mut strides)?;
        let mut pending: Vec<_> = strides.drain(..).rev().map(|stride| (stride, 1, 1u64)).collect();
        let mut claim = Claim::default();
        while let Some((stride, length, weight)) = pending.pop() {
            claim.set(2 * size_of_val(&pending[..]) as u64);
            let weight = weight.saturating_mul(stride.ways.into());
            self.used.truncate(base + length as usize - 1);
            self.used.push(stride.edge);
            if visit(self, stride.node, length, weight)? && length < max {
                self.strides(walk, stride.node, &mut strides)?;
                pending.extend(strides.drain(..).rev().map(|stride| (stride, length + 1, weight)));
            }
        }
        self.used.truncate(base);
        Ok(())
    }

    /// How many trails end at each node. One that leaves a strongly connected component never meets
    /// its edges again, so those that enter the next at the same node and length go on as one.
    pub(super) fn count(
        &mut self,
        walk: Walk<'a>,
        sources: &[u32],
        min: u32,
        max: u32,
    ) -> Run<Vec<(u32, u64)>> {
        type Tally = FxHashMap<u32, u64>;
        let add = |tally: &mut Tally, node, trails: u64| {
            let sum = tally.entry(node).or_default();
            *sum = sum.saturating_add(trails);
        };
        let components = (walk.direction != Direction::Either)
            .then(|| self.whole.components(walk.relationship.kinds));
        let component = |node: u32| components.as_ref().and_then(|all| all.of(node));
        let mut entering =
            BTreeMap::from([(0, sources.iter().map(|&node| (node, 1)).collect::<Tally>())]);
        let mut ends = Tally::default();
        while let Some((so_far, entries)) = entering.pop_first() {
            for (entry, trails) in entries {
                self.trails(walk, entry, max - so_far, &mut |machine, node, length, weight| {
                    let (length, trails) = (so_far + length, trails.saturating_mul(weight));
                    let goes_on_later = length < max && component(node) != component(entry);
                    if goes_on_later {
                        add(entering.entry(length).or_default(), node, trails);
                    } else if length >= min {
                        add(&mut ends, node, trails);
                    }
                    machine.charge(2).map(|()| !goes_on_later)
                })?;
            }
        }
        let mut ends: Vec<_> = ends.into_iter().collect();
        ends.sort_unstable();
        Ok(ends)
    }

    /// The ends of the trails, breadth first: where any walk leads, a shortest one does, and that
    /// is a trail. Only a least length above 1 calls for listing beginnings.
    pub(super) fn reach(
        &mut self,
        walk: Walk<'a>,
        sources: &[u32],
        min: u32,
        max: u32,
        arrive: &mut dyn FnMut(&mut Self, u32) -> Run,
    ) -> Run {
        if min > 1 {
            let rest = max.saturating_sub(min - 1);
            return sources.iter().try_for_each(|&source| {
                self.trails(walk, source, min - 1, &mut |machine, node, length, _| {
                    if length == min - 1 {
                        machine.reach(walk, &[node], 1, rest, arrive)?;
                    }
                    Ok(true)
                })
            });
        }
        let mut seen = FxHashSet::default();
        for &source in sources.iter().filter(|_| min == 0 || walk.direction == Direction::Either) {
            seen.insert(source);
            if min == 0 || self.lies_on_ring(walk, source, max)? {
                arrive(self, source)?;
            }
        }
        let (mut frontier, mut strides) = (sources.to_vec(), Vec::new());
        for _ in 0..max {
            for node in std::mem::take(&mut frontier) {
                self.strides(walk, node, &mut strides)?;
                for stride in strides.drain(..).filter(|stride| seen.insert(stride.node)) {
                    frontier.push(stride.node);
                    arrive(self, stride.node)?;
                }
            }
            if frontier.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Whether an undirected trail leads back to `source`, which going to and fro does not. It does
    /// if the searches from two of its edges meet.
    fn lies_on_ring(&mut self, walk: Walk<'a>, source: u32, max: u32) -> Run<bool> {
        let (mut strides, mut reached) = (Vec::new(), FxHashMap::default());
        self.strides(walk, source, &mut strides)?;
        let mut queue = std::collections::VecDeque::new();
        for Stride { node, ways, .. } in strides.drain(..) {
            let is_doubled = reached.insert(node, (node, 1)).is_some() || ways > 1;
            if (node == source && max >= 1) || (is_doubled && max >= 2) {
                return Ok(true);
            }
            queue.push_back((node, node, 1));
        }
        while let Some((node, branch, depth)) = queue.pop_front().filter(|it| it.2 <= max / 2) {
            self.strides(walk, node, &mut strides)?;
            for stride in strides.drain(..).filter(|stride| stride.node != source) {
                let &mut (other, its_depth) = reached.entry(stride.node).or_insert_with(|| {
                    queue.push_back((stride.node, branch, depth + 1));
                    (branch, depth + 1)
                });
                if other != branch && depth + its_depth < max {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The edges of one shortest path, or of each, to every node that the expansion admits.
    pub(super) fn shortest(
        &mut self,
        expansion: &Expansion<'a>,
        which: Shortest,
        source: u32,
        found: &mut dyn FnMut(&mut Self, Vec<u32>) -> Run,
    ) -> Run {
        let Expansion { leg, to, direction, .. } = expansion;
        let bundles = which == Shortest::One;
        let walk = Walk {
            relationship: leg.relationship,
            direction: *direction,
            bundles,
            first_used: self.used.len(),
        };
        // For each node, its distance, and the nodes and edges just before it.
        let mut ways_in = FxHashMap::<u32, (u32, Vec<(u32, u32)>)>::default();
        if leg.min == 0 || *direction == Direction::Either {
            ways_in.insert(source, (0, Vec::new()));
        }
        if leg.min == 0 && self.admits(to, source)? {
            found(self, Vec::new())?;
        }
        let (mut frontier, mut strides) = (vec![source], Vec::new());
        for depth in 1..=leg.max {
            for node in std::mem::take(&mut frontier) {
                self.strides(walk, node, &mut strides)?;
                for stride in strides.drain(..) {
                    match ways_in.entry(stride.node) {
                        Entry::Vacant(entry) => {
                            entry.insert((depth, vec![(node, stride.edge)]));
                            frontier.push(stride.node);
                        }
                        Entry::Occupied(mut entry) if !bundles && entry.get().0 == depth => {
                            entry.get_mut().1.push((node, stride.edge));
                        }
                        Entry::Occupied(_) => {}
                    }
                }
            }
            for &end in &frontier {
                if !self.admits(to, end)? {
                    continue;
                }
                let before = |node, left| {
                    ways_in[&node].1.iter().map(move |&(node, edge)| (node, edge, left))
                };
                let (mut edges, mut pending) =
                    (vec![0; depth as usize], Vec::from_iter(before(end, depth - 1)));
                while let Some((node, edge, left)) = pending.pop() {
                    edges[left as usize] = edge;
                    match left {
                        0 => found(self, edges.clone())?,
                        _ => pending.extend(before(node, left - 1)),
                    }
                }
                if to.is_bound {
                    return Ok(());
                }
            }
            if frontier.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Adds the steps that lead on from `node`.
    fn strides(&mut self, walk: Walk<'a>, node: u32, strides: &mut Vec<Stride>) -> Run {
        let (relationship, whole) = (walk.relationship, self.whole);
        let leaving = if walk.direction == Direction::Against { &[] } else { whole.leaving(node) };
        let arriving = if walk.direction == Direction::Along { &[] } else { whole.arriving(node) };
        let in_use = (self.used.len() - walk.first_used) as u64;
        self.charge((1 + leaving.len() + arriving.len()) as u64 * (1 + in_use / 16))?;
        // A loop is in both rows, and is one edge.
        let arriving = arriving.iter().filter(|bundle| leaving.is_empty() || bundle.other != node);
        for bundle in
            leaving.iter().chain(arriving).filter(|bundle| relationship.kinds.has(bundle.kind))
        {
            let (node, sites) = (bundle.other, &bundle.sites);
            if !relationship.node_tests.is_empty()
                && !self.passes(&relationship.node_tests, Value::Node(node))?
            {
                continue;
            }
            let is_whole = !self.used[walk.first_used..].iter().any(|edge| sites.contains(edge));
            if walk.bundles && is_whole && relationship.edge_tests.is_empty() {
                strides.push(Stride { node, edge: sites.start, ways: sites.end - sites.start });
                continue;
            }
            let first = strides.len();
            self.charge(sites.len() as u64)?;
            for edge in sites.clone() {
                let is_free = is_whole || !self.used[walk.first_used..].contains(&edge);
                if is_free && self.passes(&relationship.edge_tests, Value::Edge(edge))? {
                    match strides.get_mut(first).filter(|_| walk.bundles) {
                        Some(stride) => stride.ways += 1,
                        None => strides.push(Stride { node, edge, ways: 1 }),
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn passes(&mut self, tests: &'a [Test], element: Value<'a>) -> Run<bool> {
        for test in tests {
            self.row[test.slot] = element.clone();
            if self.truth(&test.condition)? != Some(test.wanted) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
