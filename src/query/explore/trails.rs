//! The flows through the best symbols: who calls whom, in the order of the source.

use rustc_hash::FxHashSet;

use super::neighbourhood::Neighbourhood;
use super::order::Order;
use crate::query::flows::answers::Flow;
use crate::query::flows::successors::Successor;

const MAX_FLOWS: usize = 3;
const MAIN_PER_CONNECTOR: usize = 6;

/// A step of a tree: where it comes from, how, and how deep it lies.
type Branch = (usize, Successor<usize>, usize);

/// The trees that take in the most of the main symbols. One that joins two of these becomes one.
pub fn trails(near: &Neighbourhood, order: &mut Order) -> Vec<Flow> {
    let main = |order: &Order| FxHashSet::from_iter(order.nodes[..order.main].iter().copied());
    order.promote(&connectors(near, &order.nodes, &main(order), order.main / MAIN_PER_CONNECTOR));
    let mut open = main(order);
    let mut flows = Vec::new();
    while flows.len() < MAX_FLOWS {
        let roots = order.nodes[..order.main].iter().filter(|root| open.contains(root));
        let trees = roots.map(|&root| (root, tree(near, root, &open)));
        let weight = |(root, tree): &(usize, Vec<Branch>)| {
            near.nodes[*root].score
                + tree.iter().map(|(_, successor, _)| near.nodes[successor.to].score).sum::<f32>()
        };
        let trees = trees.filter(|(_, tree)| !tree.is_empty());
        let Some((root, tree)) = trees.min_by(|a, b| weight(b).total_cmp(&weight(a))) else {
            break;
        };
        open.remove(&root);
        let step = |(from, successor, depth): Branch| {
            open.remove(&successor.to);
            successor.towards(near.nodes[successor.to].symbol).step(near.nodes[from].symbol, depth)
        };
        let steps = tree.into_iter().map(step).collect();
        flows.push(Flow::new(near.nodes[root].symbol.into(), steps));
    }
    flows
}

/// The best other symbols through which one of the `chosen` reaches one that none of them calls.
fn connectors(
    near: &Neighbourhood,
    order: &[usize],
    chosen: &FxHashSet<usize>,
    most: usize,
) -> Vec<usize> {
    let onward = |place: usize| {
        near.nodes[place]
            .successors
            .iter()
            .filter(|successor| successor.runs)
            .map(|successor| successor.to)
    };
    let mut reached: FxHashSet<usize> = chosen.iter().flat_map(|&place| onward(place)).collect();
    let mut found = Vec::new();
    for &place in order.iter().filter(|place| !chosen.contains(place)) {
        let joins = |to| chosen.contains(&to) && !reached.contains(&to);
        if found.len() < most && reached.contains(&place) && onward(place).any(joins) {
            reached.extend(onward(place).filter(|to| chosen.contains(to)));
            found.push(place);
        }
    }
    found
}

/// What `root` reaches among the `open` nodes, each at its least depth, depth first.
fn tree(near: &Neighbourhood, root: usize, open: &FxHashSet<usize>) -> Vec<Branch> {
    let (mut branches, mut seen) = (Vec::<Branch>::new(), FxHashSet::from_iter([root]));
    let (mut from, mut depth, mut next) = (root, 1, 0);
    loop {
        let successors = near.nodes[from]
            .successors
            .iter()
            .filter(|successor| successor.runs && open.contains(&successor.to));
        branches.extend(
            successors
                .filter(|successor| seen.insert(successor.to))
                .map(|&successor| (from, successor, depth)),
        );
        let Some(&(_, successor, above)) = branches.get(next) else { break };
        (from, depth, next) = (successor.to, above + 1, next + 1);
    }
    let below = |from: usize| branches.iter().rev().filter(move |branch| branch.0 == from).copied();
    let mut waiting: Vec<Branch> = below(root).collect();
    std::iter::from_fn(|| waiting.pop().inspect(|branch| waiting.extend(below(branch.1.to))))
        .collect()
}
