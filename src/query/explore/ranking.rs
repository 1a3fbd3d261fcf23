//! Spreads the fit of the text along the calls, to the code that does the work.

use std::cmp::Reverse;

use super::neighbourhood::{Neighbourhood, Node};
use crate::query::flows::successors::code_lines;

/// How many calls away a good fit is still felt.
const STEPS: usize = 3;
/// A symbol with fewer lines of code counts for less, so that getters and setters with eloquent
/// documentation do not crowd out the rest.
const SUBSTANTIAL_LINES: f32 = 20.0;
/// The fit of a symbol that the question names. The best text has 1.
const NAMED: f32 = 2.0;

/// Sets the scores, and returns the places of the nodes that have any, best first.
pub fn rank(near: &mut Neighbourhood) -> Vec<usize> {
    let nodes = &mut near.nodes;
    let substance = |node: &Node| match node.symbol.is_scope() {
        true => 1.0,
        false => (code_lines(node.symbol) as f32 / SUBSTANTIAL_LINES).min(1.0).sqrt(),
    };
    let own = |node: &Node| if node.is_named { NAMED } else { node.text * substance(node) };
    // What many use is a helper, and says little of any of them.
    let mut users = vec![0.0f32; nodes.len()];
    nodes.iter().flat_map(|node| &node.successors).for_each(|next| users[next.to] += 1.0);

    let mut scores: Vec<f32> = nodes.iter().map(own).collect();
    for _ in 0..STEPS {
        let mut received = vec![0.0; nodes.len()];
        for (node, score) in nodes.iter().zip(&scores) {
            let calls = || node.successors.iter().filter(|next| next.runs);
            // One that calls many says less of each.
            let share = score / (calls().count() as f32).sqrt();
            calls().for_each(|next| received[next.to] += share / users[next.to].sqrt());
        }
        for ((score, node), received) in scores.iter_mut().zip(&*nodes).zip(received) {
            *score = own(node) + received / (1.0 + received) * substance(node) * node.standing;
        }
    }
    nodes.iter_mut().zip(scores).for_each(|(node, score)| node.score = score);
    let mut order: Vec<usize> =
        (0..nodes.len()).filter(|&place| nodes[place].score > 0.0).collect();
    // The bits of a positive float are in its order.
    order.sort_by_key(|&place| Reverse((nodes[place].is_named, nodes[place].score.to_bits())));
    order
}
