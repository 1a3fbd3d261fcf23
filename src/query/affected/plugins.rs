//! Code that loads modules by computed names may load those that nothing else uses.

use rustc_hash::FxHashSet;

use super::network::{Edge, Node, Why};
use super::program::{Aspect, Module, Program};
use super::uses::Uses;
use crate::base::paths;
use crate::facts::{DeclFlags, Site, SiteRole};
use crate::lang::testing::files;

pub fn add_edges(program: &Program, uses: &[Uses], edges: &mut Vec<Edge>) {
    if uses.iter().all(|uses| uses.loading.is_empty()) {
        return;
    }
    let mut used = FxHashSet::default();
    for module in program.modules.iter().filter(|module| module.tests.is_none()) {
        used.extend(module.links.files());
    }
    used.extend(program.test_files().flat_map(|(_, suite)| &suite.setup).map(String::as_str));
    for (loader, uses) in program.modules.iter().zip(uses) {
        let is_component = |module: &Module| {
            module.ecosystem.has_injection
                && module
                    .symbols()
                    .iter()
                    .any(|class| class.kind.is_type() && class.flags.contains(DeclFlags::DECORATED))
        };
        for &code in &uses.loading {
            let named = named_folders(program, loader, code);
            let is_likely = |plugin: &Module| match named.as_slice() {
                [] => {
                    is_test_code(loader)
                        || paths::is_inside(plugin.path(), paths::folder(loader.path()))
                }
                folders => folders.iter().any(|folder| paths::is_inside(plugin.path(), folder)),
            };
            let folders = named.iter().map(String::as_str).chain([home_of(program, loader)]);
            let plugins = folders.flat_map(|folder| program.below(folder)).filter(|module| {
                module.family == loader.family
                    && module.tests.is_none()
                    && !module.path().ends_with("__main__.py")
                    && (!used.contains(module.path())
                        || is_component(module)
                        || (!named.is_empty() && is_likely(module)))
            });
            edges.extend(plugins.map(|plugin| {
                Edge::new(
                    code,
                    plugin.aspect(Aspect::Whole),
                    if is_likely(plugin) { Why::MayUse } else { Why::Unseen },
                )
            }));
        }
    }
}

/// The folders of the packages that strings in the loading code name.
fn named_folders(program: &Program, loader: &Module, code: Node) -> Vec<String> {
    let is_own = |site: &&Site| {
        site.role == SiteRole::Text && loader.node(loader.symbol_of(site.owner)) == code
    };
    let texts = loader.facts.sites.iter().filter(is_own).map(|site| loader.facts.name(site.name));
    let modules = texts
        .filter_map(|text| Some(program.conventions(loader)?.modules_named(loader.path(), text)));
    modules.flatten().map(|(path, _)| paths::folder(&path).to_owned()).collect()
}

/// A test may load anything in its project, and other code what is in its own top folder there.
fn home_of<'g>(program: &Program, loader: &Module<'g>) -> &'g str {
    let project = program.tree.nearest(loader.path(), loader.ecosystem.markers).unwrap_or("");
    let top = paths::ancestors(loader.path()).take_while(|&folder| folder != project).last();
    top.filter(|_| !is_test_code(loader)).unwrap_or(project)
}

/// A base class of tests may be what starts the application.
fn is_test_code(module: &Module) -> bool {
    module.tests.is_some()
        || (module.ecosystem.has_injection && files::is_in_test_folder(module.path()))
}
