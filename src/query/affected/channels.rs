//! The edges that cross a process or follow a name in a string.

use super::network::{Edge, Why};
use super::program::{Aspect, Program};
use crate::graph::{Joined, dispatch};
use crate::link::{Confidence, EdgeKind};

pub fn add_edges(program: &Program, edges: &mut Vec<Edge>) {
    for &Joined { from, edge, .. } in &program.joined {
        let (Some(sender), Some(home)) = (program.node(from), program.module(edge.other.path()))
        else {
            continue;
        };
        let (to, why) = match (edge.kind, edge.confidence) {
            _ if dispatch::is_hyperlink(from, edge.kind, edge.other) => continue,
            (EdgeKind::Imports, _) => (home.aspect(Aspect::Whole), Why::Imports),
            (EdgeKind::Requests, Confidence::Guess) if !from.is_test_code() => {
                // What the product sends to an address that it computes mostly goes to other servers.
                (home.node(edge.other.index()), Why::Unseen)
            }
            (_, Confidence::Guess) => (home.node(edge.other.index()), Why::MayUse),
            (EdgeKind::References, _) => (home.node(edge.other.index()), Why::Uses),
            _ => (home.node(edge.other.index()), Why::Calls),
        };
        edges.push(Edge::new(sender, to, why).at(edge.line));
    }
}
