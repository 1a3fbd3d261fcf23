//! Finds the cycles among numbered nodes, whose edges are asked for only when they are reached.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

const UNSEEN: u32 = u32::MAX;

/// Strongly connected components, by Gabow's path-based search.
#[derive(Default)]
pub(crate) struct Components {
    /// For each node, how many were entered before it.
    orders: Vec<u32>,
    /// For each node, the first of its component that was entered.
    components: Vec<u32>,
    entered: u32,
}

impl Components {
    /// Two nodes share a number if each reaches the other. `None` if no search has reached it.
    pub fn of(&self, node: u32) -> Option<u32> {
        self.components.get(node as usize).copied().filter(|&component| component != UNSEEN)
    }

    /// Adds all that the starts reach. `successors` is asked once for each node.
    pub fn search<I: Iterator<Item = u32>, E>(
        &mut self,
        starts: impl IntoIterator<Item = u32>,
        mut successors: impl FnMut(u32) -> Result<I, E>,
    ) -> Result<(), E> {
        // The way from the start, the nodes that have no component yet, and the orders of those on
        // the way that may each be the first of one.
        let (mut way, mut open, mut firsts) = (Vec::<(u32, I)>::new(), Vec::new(), Vec::new());
        let mut starts = starts.into_iter();
        loop {
            let next = way.last_mut().map_or_else(|| starts.next(), |(_, rest)| rest.next());
            let Some(next) = next else {
                let Some((node, _)) = way.pop() else { return Ok(()) };
                let order = self.order(node);
                if firsts.pop_if(|first| *first == order).is_some() {
                    while let Some(member) = open.pop_if(|last| self.order(*last) >= order) {
                        self.components[member as usize] = node;
                    }
                }
                continue;
            };
            if self.order(next) == UNSEEN {
                way.push((next, successors(next)?));
                open.push(next);
                firsts.push(self.enter(next));
            } else if self.of(next).is_none() {
                while firsts.pop_if(|first| *first > self.order(next)).is_some() {}
            }
        }
    }

    fn order(&self, node: u32) -> u32 {
        self.orders.get(node as usize).copied().unwrap_or(UNSEEN)
    }

    fn enter(&mut self, node: u32) -> u32 {
        let length = self.orders.len().max(node as usize + 1);
        self.orders.resize(length, UNSEEN);
        self.components.resize(length, UNSEEN);
        self.orders[node as usize] = self.entered;
        self.entered += 1;
        self.entered - 1
    }
}

/// With both ends. Of equally short ways it takes the earliest successors.
pub(crate) fn shortest_way<N: Copy + Eq + Hash, I: Iterator<Item = N>>(
    from: N,
    to: N,
    successors: impl Fn(N) -> I,
) -> Option<Vec<N>> {
    let (mut previous, mut queue) = (FxHashMap::from_iter([(from, None)]), VecDeque::from([from]));
    while !previous.contains_key(&to) {
        let node = queue.pop_front()?;
        for next in successors(node) {
            previous.entry(next).or_insert_with(|| {
                queue.push_back(next);
                Some(node)
            });
        }
    }
    let mut way: Vec<_> = std::iter::successors(Some(to), |node| previous[node]).collect();
    way.reverse();
    Some(way)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    #[test]
    fn nodes_share_a_component_if_each_reaches_the_other() {
        const NODES: u32 = 4;
        // Every graph of that size, with one bit for each edge.
        for edges in 0..1u32 << (NODES * NODES) {
            let successors =
                |from| (0..NODES).filter(move |to| edges >> (from * NODES + to) & 1 == 1);
            if (0..NODES).any(|node| successors(node).any(|to| to == node)) {
                continue;
            }
            let (mut components, mut asked) = (Components::default(), 0);
            for starts in [2..3, 0..NODES] {
                let Ok(()) = components.search(starts, |node| {
                    asked += 1;
                    Ok::<_, Infallible>(successors(node))
                });
            }
            assert_eq!(asked, NODES);
            let reaches = |from, to| shortest_way(from, to, successors).is_some();
            for (one, other) in (0..NODES).flat_map(|one| (0..one).map(move |other| (one, other))) {
                let are_tied = reaches(one, other) && reaches(other, one);
                assert_eq!(components.of(one) == components.of(other), are_tied, "{edges:b}");
            }
        }
    }
}
