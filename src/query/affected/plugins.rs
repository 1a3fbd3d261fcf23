//! Code that loads modules by computed names may load those that nothing else uses.

use rustc_hash::FxHashSet;

use super::network::{Edge, Why};
use super::program::{Aspect, Module, Program};
use super::uses::Uses;
use crate::facts::DeclFlags;
use crate::lang::paths;

pub fn add_edges(program: &Program, uses: &[Uses], edges: &mut Vec<Edge>) {
    if uses.iter().all(|uses| uses.loading.is_empty()) {
        return;
    }
    let mut used = FxHashSet::default();
    for module in program.modules.iter().filter(|module| module.suite.is_none()) {
        used.extend(module.links.ends.iter().map(|end| module.links.names.get(end.path)));
    }
    used.extend(program.suites().flat_map(|(_, suite)| &suite.setup).map(String::as_str));
    for (loader, uses) in program.modules.iter().zip(uses) {
        let Some((&first, others)) = uses.loading.split_first() else { continue };
        edges.extend(others.iter().map(|&other| Edge::new(other, first, Why::MayUse)));
        let is_component = |module: &Module| {
            module.ecosystem.has_injection
                && module
                    .symbols()
                    .iter()
                    .any(|class| class.kind.is_type() && class.flags.contains(DeclFlags::DECORATED))
        };
        let plugins = program.below(home_of(program, loader)).filter(|module| {
            module.family == loader.family
                && module.suite.is_none()
                && (!used.contains(module.path()) || is_component(module))
        });
        edges.extend(
            plugins.map(|plugin| Edge::new(first, plugin.aspect(Aspect::Whole), Why::MayUse)),
        );
    }
}

/// A test may load anything in its project, and other code what is in its own top folder there.
fn home_of<'g>(program: &Program, loader: &Module<'g>) -> &'g str {
    let project = program.tree.nearest(loader.path(), loader.ecosystem.markers).unwrap_or("");
    let top = paths::ancestors(loader.path()).take_while(|&folder| folder != project).last();
    top.filter(|_| loader.suite.is_none()).unwrap_or(project)
}
