//! Chooses the steps of one flow.

use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::answers::Flow;
use super::successors::{Hop, code_lines, is_scope};
use super::weights::Network;
use crate::link::EdgeKind;

/// A function that runs nothing else is a helper unless it is longer than this.
const HELPER_LINES: usize = 25;
/// So is one with this many callers, unless it weighs as much as a long one for each of them.
const HELPER_CALLERS: u32 = 8;
/// What a step counts for against one that lies a level higher.
const DEEPER: f32 = 0.85;
/// And a function that is passed on, against one that is called.
const PASSED: f32 = 0.5;

impl Network<'_> {
    /// The `limit` steps from `start` that lead to most, and how many others of note were next.
    pub fn flow(&self, start: usize, limit: usize) -> (Flow, usize) {
        let mut parents = FxHashMap::from_iter([(start, start)]);
        // What lies behind a step that many share says less of this flow. The bits of a positive
        // float are in its order.
        let next = |from: usize, focus: f32| {
            self.steps_from(from).map(move |hop| {
                let worth = focus * self.worth(hop);
                (
                    worth.to_bits(),
                    hop.to,
                    from,
                    (DEEPER * worth / self.nodes[hop.to].weight).to_bits(),
                )
            })
        };
        let mut waiting = BinaryHeap::from_iter(next(start, 1.0));
        while parents.len() <= limit
            && let Some((_, to, from, focus)) = waiting.pop()
        {
            if let Entry::Vacant(parent) = parents.entry(to) {
                parent.insert(from);
                waiting.extend(next(to, f32::from_bits(focus)));
            }
        }
        let mut left: Vec<_> =
            waiting.into_iter().map(|step| step.1).filter(|to| !parents.contains_key(to)).collect();
        left.sort_unstable();
        left.dedup();

        let folded = |from: usize| {
            let hidden = self.nodes[from].hops.iter().filter(|hop| !parents.contains_key(&hop.to));
            let mut hidden: Vec<_> = hidden.collect();
            hidden.sort_by(|a, b| self.worth(b).total_cmp(&self.worth(a)));
            hidden.iter().map(|hop| self.nodes[hop.to].symbol.qualified_name().to_owned()).collect()
        };
        let mut flow = Flow {
            folded: folded(start),
            ..Flow::new(self.nodes[start].symbol.into(), Vec::new())
        };
        let mut below = vec![(start, self.nodes[start].hops.iter())];
        let mut unlisted = parents.clone();
        while let Some((from, hops)) = below.last_mut() {
            let from = *from;
            let Some(hop) =
                hops.find(|hop| hop.to != start && unlisted.get(&hop.to) == Some(&from))
            else {
                below.pop();
                continue;
            };
            unlisted.remove(&hop.to);
            let mut step =
                hop.towards(self.nodes[hop.to].symbol).step(self.nodes[from].symbol, below.len());
            step.folded = folded(hop.to);
            flow.steps.push(step);
            below.push((hop.to, self.nodes[hop.to].hops.iter()));
        }
        (flow, left.len())
    }

    /// From `start` to the step that leads to most, and so on.
    pub fn main_line(&self, start: usize, length: usize) -> Flow {
        let (mut line, mut steps) = (vec![start], Vec::new());
        while let Some(&from) = line.last().filter(|_| steps.len() < length) {
            let hops = self.steps_from(from).filter(|hop| !line.contains(&hop.to));
            let Some(&hop) = hops.min_by(|a, b| self.worth(b).total_cmp(&self.worth(a))) else {
                break;
            };
            steps.push(
                hop.towards(self.nodes[hop.to].symbol).step(self.nodes[from].symbol, line.len()),
            );
            line.push(hop.to);
        }
        Flow::new(self.nodes[start].symbol.into(), steps)
    }

    fn steps_from(&self, from: usize) -> impl Iterator<Item = &Hop<usize>> {
        self.nodes[from].hops.iter().filter(|hop| !self.is_helper(hop))
    }

    fn worth(&self, hop: &Hop<usize>) -> f32 {
        let node = &self.nodes[hop.to];
        let share = if hop.kind == EdgeKind::References { PASSED } else { 1.0 };
        share * node.weight / (node.callers.max(1) as f32).sqrt()
    }

    fn is_helper(&self, hop: &Hop<usize>) -> bool {
        let node = &self.nodes[hop.to];
        let is_small = is_scope(node.symbol) || code_lines(node.symbol) <= HELPER_LINES;
        let is_common = node.callers >= HELPER_CALLERS
            && node.weight < (node.callers as usize * HELPER_LINES) as f32;
        // What a route or an interface stands for is never a detail.
        matches!(hop.kind, EdgeKind::Calls | EdgeKind::References)
            && (is_common || (is_small && node.hops.is_empty()))
    }
}
