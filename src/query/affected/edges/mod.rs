//! What leads to each node, worked out when the walk comes to it. It over-approximates: every
//! guess is an edge. No edge depends on the absence of another, which keeps selection monotone.
//!
//! [`sites`] has the links and [`names`] the guesses. [`declarations`] and [`classes`] add what is
//! reached along with a class or a function, and [`files`] what is with a file or a test.
//! [`effects`] tells where top-level code puts things, and [`computed`] what reflection and loaders
//! may find. [`strings`], [`channels`], [`fixtures`] and [`unread`] are what their names say.
//! [`blocks`] has the heads of `impl` blocks, and [`units`] keeps guesses to what is built together.
//! [`django`] comes last, and adapts them to what that framework runs.

pub mod blocks;
mod channels;
mod classes;
mod computed;
mod declarations;
pub mod django;
pub mod effects;
mod files;
mod fixtures;
mod names;
mod sites;
mod strings;
mod units;
mod unread;

use std::sync::OnceLock;

use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;

use super::answers::Granularity;
use super::nodes::{Arrival, Aspect, ModuleId, Node};
use super::program::Program;
use crate::base::threads::checkpoint;
pub use declarations::is_test;
pub use names::Mentions;
pub use strings::Strings;

/// What is looked up once for a revision.
#[derive(Default)]
pub struct Indexes {
    channels: OnceLock<FxHashMap<Node, Vec<Arrival>>>,
    /// The files with each kind of mark that can be about anything.
    computed: [OnceLock<Vec<computed::Reach>>; 4],
    django: django::Index,
    lineages: FrozenMap<Node, Box<classes::Lineage>>,
    /// By folder.
    mapped: FrozenMap<String, Box<files::MappedImports>>,
    mentions: FrozenMap<u32, Vec<names::Mention>>,
    by_file_name: OnceLock<FxHashMap<String, Vec<ModuleId>>>,
}

/// Gathers the edges to one node.
struct Edges<'p, 'g> {
    program: &'p Program<'g>,
    granularity: Granularity,
    found: Vec<Arrival>,
}

pub fn arriving(program: &Program, node: Node, granularity: Granularity) -> Vec<Arrival> {
    checkpoint();
    let mut edges = Edges { program, granularity, found: Vec::new() };
    match (node, program.module_at(node)) {
        (Node::Name(name, breadth), _) => edges.lead_to_name(name, breadth),
        (Node::Namesake(name), _) => edges.lead_to_namesake(name),
        (Node::Stage(stage), _) => edges.lead_to_stage(stage),
        (_, None) => {}
        (Node::Symbol(_, 0), Some(module)) => edges.lead_to_root(module),
        (Node::Symbol(_, index), Some(module)) => {
            edges.lead_to_symbol((module, module.symbol(index)))
        }
        (Node::Linked(_, index), Some(module)) => edges.links_to((module, module.symbol(index))),
        (Node::Open(_, index), Some(module)) => edges.lead_to_open((module, module.symbol(index))),
        (Node::Doc(_, index), Some(module)) => edges.lead_to_doc((module, module.symbol(index))),
        (Node::Statement(_, index), Some(module)) => edges.lead_to_statement(module, index),
        (Node::Case(..), Some(module)) => edges.add(Arrival::same(module.aspect(Aspect::Suite))),
        (Node::Aspect(_, aspect), Some(module)) => edges.lead_to_aspect(module, aspect),
    }
    edges.keep_to_units(node);
    edges.found.extend(channels::arriving(program, node));
    edges.adapt_to_sites(node);
    edges.found.retain(|edge| edge.from != node);
    edges.found
}

impl Edges<'_, '_> {
    fn add(&mut self, edge: Arrival) {
        let is_repeated = self.found.last().is_some_and(|last| {
            (last.from, last.gate, last.timing, last.is_eager)
                == (edge.from, edge.gate, edge.timing, edge.is_eager)
        });
        if !is_repeated {
            self.found.push(edge);
        }
    }
}
