//! Code runs only in what is built with it.
//!
//! A library can lead to the code of its users: by the words of its macros, and by what they
//! implement for its types. Only a test that is built with such a user takes that edge.

use super::{Edges, channels};
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node};

impl<'p, 'g> Edges<'p, 'g> {
    /// Puts a gate on the guesses that run against the declared dependencies.
    pub(super) fn keep_to_units(&mut self, node: Node) {
        let (program, Node::Symbol(..)) = (self.program, node) else { return };
        let Some(module) = program.module_at(node) else { return };
        let conventions = program.conventions(module.family);
        let unit = conventions.unit_of(module.path()).and_then(|path| program.id_of(path));
        let Some(unit) = unit else { return };
        for edge in self.found.iter_mut().filter(|edge| edge.gate.is_none()) {
            let is_in_doubt = edge.from.module().is_none_or(|from| {
                from != module.id
                    && matches!(edge.why, Why::MayUse | Why::Holds)
                    && !conventions.may_depend(program.path_of(from), module.path())
            });
            edge.gate = is_in_doubt.then_some(Node::Aspect(unit, Aspect::Unit));
        }
    }

    pub(super) fn lead_to_unit(&mut self, module: &'p Module<'g>) {
        let (program, path) = (self.program, module.path());
        let conventions = program.conventions(module.family);
        // Whoever starts a program or applies a macro may use all of its root.
        self.add(Arrival::new(module.aspect(Aspect::Whole), Why::Same));
        for id in conventions.units_with(path).into_iter().filter_map(|it| program.id_of(it)) {
            self.add(Arrival::new(Node::Aspect(id, Aspect::Unit), Why::Imports));
        }
        let is_built_with = |user: &str| {
            conventions.may_depend(user, path)
                && program.module(user).is_some_and(|user| user.family == module.family)
        };
        let tests = program.dependents().all.iter().filter(|test| is_built_with(test));
        for id in tests.filter_map(|test| program.id_of(test)) {
            self.add(Arrival::new(Node::Aspect(id, Aspect::Setup), Why::Imports));
        }
        // So may whoever sends to another process.
        let path_of = |node: Node| node.module().map_or("", |id| program.path_of(id));
        for (&handler, edges) in channels::all(program) {
            let mut senders = edges.iter().filter(|edge| !is_built_with(path_of(edge.from)));
            if is_built_with(path_of(handler)) {
                self.found.extend(&mut senders);
            }
        }
    }
}
