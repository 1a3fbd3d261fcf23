//! Puts clusters in layers, and finds the cycles that keep that from being clean.

use std::collections::BTreeMap;

use crate::graph::shortest_way;

/// For each pair of clusters, the number of uses of the second in the first.
pub type Counts = BTreeMap<(usize, usize), usize>;

/// Again and again the cluster that the remaining ones use least, against its own use of them.
pub fn order(count: usize, uses: &Counts) -> Vec<usize> {
    let (mut order, mut rest) = (Vec::new(), Vec::from_iter(0..count));
    let between = |from, to| uses.get(&(from, to)).copied().unwrap_or(0) as f64;
    while !rest.is_empty() {
        let depth = |place: &usize| {
            let used: f64 = rest.iter().map(|&other| between(other, rest[*place])).sum();
            let using: f64 = rest.iter().map(|&other| between(rest[*place], other)).sum();
            (used / (using + 1.0), -using)
        };
        let by_depth = |a: &usize, b: &usize| depth(a).partial_cmp(&depth(b)).unwrap_or(a.cmp(b));
        order.push(rest.remove((0..rest.len()).min_by(by_depth).unwrap_or(0)));
    }
    order
}

/// A shortest way along the uses, with both ends.
pub fn way(from: usize, to: usize, uses: &Counts) -> Option<Vec<usize>> {
    shortest_way(from, to, |user| uses.range((user, 0)..(user + 1, 0)).map(|(pair, _)| pair.1))
}
