//! Chooses the steps of one flow.

use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::answers::Flow;
use super::successors::{Successor, code_lines};
use super::weights::Weights;
use crate::link::EdgeKind;

/// A function that runs nothing else is a helper unless it is longer than this.
const HELPER_LINES: usize = 25;
/// So is one with this many callers, unless it weighs as much as a long one for each of them.
const HELPER_CALLERS: u32 = 8;
/// What a step counts for against one that lies a level higher.
const DEEPER: f32 = 0.85;
/// And a function that is passed on, against one that is called.
const PASSED: f32 = 0.5;

impl Weights<'_> {
    /// The `limit` steps from `start` that lead to most, and how many others of note were next.
    pub fn flow(&self, start: usize, limit: usize) -> (Flow, usize) {
        let mut parents = FxHashMap::from_iter([(start, start)]);
        // What lies behind a step that many share says less of this flow. The bits of a positive
        // float are in its order.
        let next = |from: usize, focus: f32| {
            self.steps_from(from).map(move |successor| {
                let worth = focus * self.worth(successor);
                (
                    worth.to_bits(),
                    successor.to,
                    from,
                    (DEEPER * worth / self.nodes[successor.to].weight).to_bits(),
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
            let hidden = self.nodes[from]
                .successors
                .iter()
                .filter(|successor| !parents.contains_key(&successor.to));
            let mut hidden: Vec<_> = hidden.collect();
            hidden.sort_by(|a, b| self.worth(b).total_cmp(&self.worth(a)));
            hidden
                .iter()
                .map(|successor| self.nodes[successor.to].symbol.qualified_name().to_owned())
                .collect()
        };
        let mut flow = Flow {
            folded: folded(start),
            ..Flow::new(self.nodes[start].symbol.into(), Vec::new())
        };
        let mut below = vec![(start, self.nodes[start].successors.iter())];
        let mut unlisted = parents.clone();
        while let Some((from, successors)) = below.last_mut() {
            let from = *from;
            let Some(successor) = successors.find(|successor| {
                successor.to != start && unlisted.get(&successor.to) == Some(&from)
            }) else {
                below.pop();
                continue;
            };
            unlisted.remove(&successor.to);
            let mut step = successor
                .towards(self.nodes[successor.to].symbol)
                .step(self.nodes[from].symbol, below.len());
            step.folded = folded(successor.to);
            flow.steps.push(step);
            below.push((successor.to, self.nodes[successor.to].successors.iter()));
        }
        (flow, left.len())
    }

    /// From `start` to the step that leads to most, and so on.
    pub fn main_line(&self, start: usize, length: usize) -> Flow {
        let (mut line, mut steps) = (vec![start], Vec::new());
        while let Some(&from) = line.last().filter(|_| steps.len() < length) {
            let successors =
                self.steps_from(from).filter(|successor| !line.contains(&successor.to));
            let Some(&successor) =
                successors.min_by(|a, b| self.worth(b).total_cmp(&self.worth(a)))
            else {
                break;
            };
            steps.push(
                successor
                    .towards(self.nodes[successor.to].symbol)
                    .step(self.nodes[from].symbol, line.len()),
            );
            line.push(successor.to);
        }
        Flow::new(self.nodes[start].symbol.into(), steps)
    }

    fn steps_from(&self, from: usize) -> impl Iterator<Item = &Successor<usize>> {
        self.nodes[from].successors.iter().filter(|successor| !self.is_helper(successor))
    }

    fn worth(&self, successor: &Successor<usize>) -> f32 {
        let node = &self.nodes[successor.to];
        let share = if successor.kind == EdgeKind::References { PASSED } else { 1.0 };
        share * node.weight / (node.callers.max(1) as f32).sqrt()
    }

    fn is_helper(&self, successor: &Successor<usize>) -> bool {
        let node = &self.nodes[successor.to];
        let is_small = node.symbol.is_scope() || code_lines(node.symbol) <= HELPER_LINES;
        let is_common = node.callers >= HELPER_CALLERS
            && node.weight < (node.callers as usize * HELPER_LINES) as f32;
        // What a route or an interface stands for is never a detail.
        matches!(successor.kind, EdgeKind::Calls | EdgeKind::References)
            && (is_common || (is_small && node.successors.is_empty()))
    }
}
