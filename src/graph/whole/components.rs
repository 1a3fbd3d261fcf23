//! Strongly connected components, by Kosaraju's two passes.

use std::sync::{Arc, PoisonError};

use super::{EdgeKinds, WholeGraph};

const UNPLACED: u32 = u32::MAX;

impl WholeGraph {
    /// A number for each symbol. Two share one if each reaches the other by edges of these kinds.
    pub fn components(&self, kinds: EdgeKinds) -> Arc<[u32]> {
        let mut known = self.components.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(kinds).or_insert_with(|| self.find_components(kinds).into()).clone()
    }

    fn find_components(&self, kinds: EdgeKinds) -> Vec<u32> {
        let (mut components, mut pending) = (vec![UNPLACED; self.nodes.len()], Vec::new());
        for root in self.post_order(kinds).into_iter().rev() {
            pending.push(root);
            while let Some(node) = pending.pop() {
                if components[node as usize] == UNPLACED {
                    components[node as usize] = root;
                    let bundles =
                        self.arriving(node).iter().filter(|bundle| kinds.has(bundle.kind));
                    pending.extend(bundles.map(|bundle| bundle.other));
                }
            }
        }
        components
    }

    fn post_order(&self, kinds: EdgeKinds) -> Vec<u32> {
        let (mut order, mut stack) = (Vec::with_capacity(self.nodes.len()), Vec::new());
        let mut is_seen = vec![false; self.nodes.len()];
        let mut is_new = |node: u32| !std::mem::replace(&mut is_seen[node as usize], true);
        for root in 0..self.nodes.len() as u32 {
            stack.extend(is_new(root).then(|| (root, self.leaving(root).iter())));
            while let Some((node, bundles)) = stack.last_mut() {
                match bundles.find(|bundle| kinds.has(bundle.kind) && is_new(bundle.other)) {
                    Some(bundle) => stack.push((bundle.other, self.leaving(bundle.other).iter())),
                    None => {
                        order.push(*node);
                        stack.pop();
                    }
                }
            }
        }
        order
    }
}
