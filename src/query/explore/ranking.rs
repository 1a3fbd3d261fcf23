//! Spreads the scores of the text along the edges, to the code that does the work.

use super::neighbourhood::{Neighbourhood, Node};
use crate::query::flows::hops::code_lines;
use crate::query::graph::SymbolRef;

/// The best files have a symbol shown even if it is not among the best.
pub const FILES_SHOWN: usize = 3;

/// A good match counts for more than two that are half as good.
const SHARPNESS: f32 = 2.0;
const STEPS: usize = 3;
/// What a symbol gains from its callers, from its callees, and from standing between the two.
const FROM_CALLERS: f32 = 0.5;
const FROM_CALLEES: f32 = 0.25;
const FROM_BOTH: f32 = 0.5;
/// The share of that gain which does not depend on its own words.
const WORDLESS: f32 = 0.4;
/// An edge to a type or a value, against one along which control passes.
const MENTION: f32 = 0.25;
const OUT_POWER: f32 = 0.5;
const IN_POWER: f32 = 0.5;
const BACK_OUT_POWER: f32 = 0.25;
/// A symbol with fewer lines of code counts for less.
const SUBSTANTIAL_LINES: f32 = 20.0;
const SUBSTANCE_POWER: f32 = 0.5;
const OWN_SUBSTANCE: f32 = 0.5;
const NAMED: f32 = 1.0;

/// Sets the scores, and returns the places of the nodes that have any, best first.
pub fn rank(near: &mut Neighbourhood) -> Vec<usize> {
    let nodes = &mut near.nodes;
    let substance: Vec<f32> = nodes.iter().map(|node| substance(node.symbol)).collect();
    let own = |(node, substance): (&Node, &f32)| {
        if node.is_named {
            1.0 + NAMED
        } else {
            node.text.powf(SHARPNESS) * substance.powf(OWN_SUBSTANCE)
        }
    };
    let own: Vec<f32> = nodes.iter().zip(&substance).map(own).collect();
    let mut users = vec![0.0f32; nodes.len()];
    nodes.iter().flat_map(|node| &node.hops).for_each(|hop| users[hop.to] += 1.0);
    // What many use is a helper, and says little of any of them.
    let users: Vec<f32> = users.iter().map(|users| users.max(1.0).powf(IN_POWER)).collect();

    let mut scores = own.clone();
    for _ in 0..STEPS {
        let (mut from_callers, mut from_callees) = (vec![0.0; nodes.len()], vec![0.0; nodes.len()]);
        for (from, node) in nodes.iter().enumerate().filter(|(_, node)| !node.hops.is_empty()) {
            let fan = node.hops.iter().filter(|hop| hop.runs).count().max(1) as f32;
            let (forward, back) = (fan.powf(OUT_POWER), fan.powf(BACK_OUT_POWER));
            for hop in &node.hops {
                let strength = if hop.runs { 1.0 } else { MENTION } / users[hop.to];
                from_callers[hop.to] += strength * scores[from] / forward;
                from_callees[from] += strength * scores[hop.to] / back;
            }
        }
        for (place, node) in nodes.iter().enumerate() {
            let [callers, callees] =
                [from_callers[place], from_callees[place]].map(|sum: f32| sum / (1.0 + sum));
            let gain = FROM_CALLERS * callers
                + FROM_CALLEES * callees
                + FROM_BOTH * (callers * callees).sqrt();
            let affinity = WORDLESS + (1.0 - WORDLESS) * node.text;
            scores[place] = own[place] + gain * affinity * substance[place] * node.standing;
        }
    }
    nodes.iter_mut().zip(scores).for_each(|(node, score)| node.score = score);
    let mut order: Vec<usize> =
        (0..nodes.len()).filter(|&place| nodes[place].score > 0.0).collect();
    order.sort_by(|&a, &b| nodes[b].score.total_cmp(&nodes[a].score));
    order
}

/// From near 0 for a getter to 1 for something that does work.
fn substance(symbol: SymbolRef) -> f32 {
    (code_lines(symbol) as f32 / SUBSTANTIAL_LINES).min(1.0).powf(SUBSTANCE_POWER)
}
