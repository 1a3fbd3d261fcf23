//! Fixtures that reach a test other than as the nearest one of a parameter's name, which is a link.

use rustc_hash::{FxHashMap, FxHashSet};

use super::network::{Edge, Node, Why};
use super::program::{Aspect, Module, Program};
use super::uses::Uses;
use crate::base::paths;
use crate::facts::{DeclFlags, SiteRole};

struct Fixture<'p, 'g> {
    module: &'p Module<'g>,
    node: Node,
    /// The class or the file that a test must have reached to see it.
    scope: Node,
}

pub fn add_edges(program: &Program, uses: &[Uses], edges: &mut Vec<Edge>) {
    let mut fixtures = FxHashMap::<&str, Vec<Fixture>>::default();
    for module in &program.modules {
        for symbol in module.file.symbols().filter(|symbol| symbol.has(DeclFlags::FIXTURE)) {
            // Its decorator can give it another name.
            let above = *symbol.outline().lines().start()..symbol.outline().line;
            let texts = module
                .facts
                .sites
                .iter()
                .filter(|site| site.role == SiteRole::Text && above.contains(&site.line));
            for name in texts.map(|site| module.facts.name(site.name)).chain([symbol.name()]) {
                let (node, scope) =
                    (module.node(symbol.index()), module.node(symbol.parent().index()));
                fixtures.entry(name).or_default().push(Fixture { module, node, scope });
            }
        }
    }
    if fixtures.is_empty() {
        return;
    }
    let mut requested = FxHashSet::default();
    for (module, uses) in program.modules.iter().zip(uses) {
        let names = module.tests.iter().flat_map(|tests| &tests.fixtures);
        for fixture in names.filter_map(|name| fixtures.get(name.as_str())).flatten() {
            let setup = module.aspect(Aspect::Setup);
            edges.push(Edge::new(setup, fixture.node, Why::IsSetUpBy).gated(fixture.scope));
        }
        // A mark can ask for a fixture with a string.
        let texts = module.facts.sites.iter().filter(|site| site.role == SiteRole::Text);
        let texts = texts.filter(|site| fixtures.contains_key(module.facts.name(site.name)));
        let texts = texts.map(|site| {
            (module.node(module.symbol_of(site.owner)), module.facts.name(site.name), false)
        });
        for (from, name, is_found) in uses.requests.iter().copied().chain(texts) {
            // A fixture or an inherited test gets what is nearest to the running test, not to itself.
            let is_shared = program.symbol_at(from).is_some_and(|(_, symbol)| {
                symbol.flags.contains(DeclFlags::FIXTURE) || symbol.parent != 0
            });
            for fixture in fixtures.get(name).into_iter().flatten() {
                requested.insert(fixture.node);
                // Whatever its folder, a plugin comes after all the set-up files.
                let is_in_order = module.tests.is_some()
                    || paths::file_name(module.path()) == paths::file_name(fixture.module.path());
                let is_above = is_in_order
                    && fixture.module.tests.is_none()
                    && paths::is_inside(module.path(), paths::folder(fixture.module.path()));
                let is_beside = fixture.scope == module.root();
                if !is_found || (is_shared && !is_above && !is_beside) {
                    edges.push(Edge::new(from, fixture.node, Why::IsSetUpBy).gated(fixture.scope));
                }
            }
        }
    }
    // One that nothing asks for overrides a plugin's.
    let mut unasked: Vec<_> =
        fixtures.values().flatten().filter(|fixture| !requested.contains(&fixture.node)).collect();
    unasked.sort_unstable_by_key(|fixture| fixture.node);
    edges.extend(
        unasked.iter().map(|fixture| Edge::new(fixture.scope, fixture.node, Why::IsSetUpBy)),
    );
}
