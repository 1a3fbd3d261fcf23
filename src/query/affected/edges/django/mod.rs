//! What Django runs for a test although no link leads there, and what it leaves alone.
//!
//! A test goes through [`Stage`]s. [`startup`] has what all the tests of a site load, [`urls`] what
//! requests reach, [`templates`] what is rendered, and [`models`] what is called on a model. They
//! see a node's edges last, and may take back those that only hold for code of unknown kind.

mod models;
mod startup;
mod templates;
mod urls;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;

use super::Edges;
use crate::base::paths;
use crate::facts::{SymbolKind, is_of_package, is_route_name};
use crate::graph::SymbolRef;
use crate::lang::testing::django::{
    ADMIN, CORE_SETTINGS, IMPORTS, OTHER_SERVERS, URL_MAKERS, is_among,
};
use crate::lang::testing::{ECOSYSTEMS, HasFacts};
use crate::link::{Key, MarkKind, Outcome, Sent};
use crate::query::affected::module::{Module, kept};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, ModuleId, Node, Stage};
use crate::query::affected::program::{Found, Program};
use crate::query::affected::projects::{Projects, project_of};
pub use startup::late_stage;
pub use templates::template_name;

#[derive(Default)]
pub struct Index {
    sites: OnceLock<Vec<Site>>,
    parts: FrozenMap<ModuleId, Box<Part>>,
    requests: OnceLock<Vec<urls::Request>>,
    installed: OnceLock<Vec<String>>,
    /// The code that reads each setting.
    readers: OnceLock<FxHashMap<String, Vec<Arrival>>>,
}

/// A project whose tests start Django.
struct Site {
    folder: String,
    tests: Vec<ModuleId>,
    /// The folders of the projects that it uses.
    used: OnceLock<BTreeSet<String>>,
}

/// What a file is to the sites that hold it.
#[derive(Default)]
pub struct Part {
    pub sites: Vec<u32>,
    imports: Vec<String>,
    pub is_settings: bool,
    pub is_urlconf: bool,
    /// The routes that run only when they are requested.
    pub routes: Vec<u32>,
}

impl Part {
    fn imports_any(&self, packages: &[&str]) -> bool {
        self.imports.iter().any(|path| packages.iter().any(|it| is_of_package(path, it)))
    }

    pub fn is_admin(&self) -> bool {
        !self.is_urlconf && self.imports_any(&[ADMIN])
    }
}

fn python() -> usize {
    ECOSYSTEMS.iter().position(|it| it.languages.contains(&"python")).unwrap_or_default()
}

fn stem(path: &str) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
}

/// Whether it is the module of that name, or one in the package.
fn is_named(path: &str, name: &str) -> bool {
    stem(path) == name || paths::ancestors(path).any(|folder| paths::file_name(folder) == name)
}

fn holds_settings(module: &Module) -> bool {
    let (path, mut top) = (module.path(), module.children(module.file.root()));
    let is_called_so = stem(path).contains("settings") || is_named(path, "settings");
    is_called_so && top.any(|it| it.kind() == SymbolKind::Constant)
        || module.file.symbols().any(|it| is_among(CORE_SETTINGS, it.name()))
}

impl<'g> Program<'g> {
    fn sites(&self) -> &[Site] {
        kept::<Vec<_>>(&self.indexes.django.sites, || {
            let family = python();
            let keys = IMPORTS.iter().filter_map(|path| Key::imported_prefixes(path).last());
            let (mut by_folder, importers) = (BTreeMap::new(), self.reader_ids(keys));
            for module in importers.iter().filter_map(|&id| self.module_by_id(id)) {
                let folder = project_of(self, family, module.path()).1;
                let is_own = |path: String| IMPORTS.iter().any(|it| is_of_package(&path, it));
                if !by_folder.contains_key(folder)
                    && self.filter.origin_of(module.path()).is_none()
                    && module.facts().imported_paths().any(is_own)
                {
                    by_folder.insert(folder, Vec::new());
                }
            }
            if by_folder.is_empty() {
                return Vec::new();
            }
            let candidates =
                (self.sources("")).filter(|it| it.2 == family && self.may_hold_tests(it.0, family));
            for module in candidates.filter_map(|source| self.module_by_id(source.0)) {
                let Some(tests) = self.tests(module) else { continue };
                let starts = |path: &&String| {
                    self.id_of(path).is_some_and(|id| importers.binary_search(&id).is_ok())
                };
                let starters = tests.tools.iter().chain(tests.setup.iter().filter(starts));
                let paths = starters.map(String::as_str).chain([module.path()]);
                for folder in BTreeSet::from_iter(paths.map(|it| project_of(self, family, it).1)) {
                    let site = by_folder.iter_mut().find(|site| *site.0 == folder);
                    site.into_iter().for_each(|site| site.1.push(module.id));
                }
            }
            let tested = by_folder.into_iter().filter(|site| !site.1.is_empty());
            let site = |(folder, tests): (&str, _)| Site {
                folder: folder.to_owned(),
                tests,
                used: OnceLock::new(),
            };
            tested.map(site).collect()
        })
    }

    /// The sites that have the file in their folder, or use its project.
    pub(in crate::query::affected) fn sites_of(&self, path: &str) -> Vec<u32> {
        let holds = |site: &Site| {
            let used = || {
                let used = Projects::new(self).used_by([(python(), project_of_site(self, site))]);
                used.into_iter().map(|project| project.1.to_owned()).collect()
            };
            paths::is_inside(path, &site.folder)
                || kept(&site.used, used).contains(project_of(self, python(), path).1)
        };
        (0..).zip(self.sites()).filter(|site| holds(site.1)).map(|site| site.0).collect()
    }

    pub(in crate::query::affected) fn part(&self, module: &Module<'g>) -> &Part {
        let parts = &self.indexes.django.parts;
        parts.get(&module.id).unwrap_or_else(|| {
            let mut part = Part::default();
            if module.family == python() {
                part.sites = self.sites_of(module.path());
            }
            if !part.sites.is_empty() && !module.is_template() {
                part.imports = module.facts().imported_paths().collect();
                let is_route =
                    |it: &SymbolRef| it.kind() == SymbolKind::Route && is_route_name(it.name());
                if part.imports_any(URL_MAKERS) && !part.imports_any(OTHER_SERVERS) {
                    let routes = module.file.symbols().filter(is_route);
                    part.routes = routes.map(SymbolRef::index).collect();
                }
                part.is_urlconf =
                    !part.routes.is_empty() || module.file.symbol(urls::TABLE).is_some();
                part.is_settings = !self.has_cases(module) && holds_settings(module);
            }
            parts.insert(module.id, Box::new(part))
        })
    }

    fn has_cases(&self, module: &Module<'g>) -> bool {
        self.tests(module).is_some_and(|tests| !tests.cases.is_empty())
    }

    /// What Python and its templates send on a channel, each with the edge that starts there.
    pub(in crate::query::affected) fn senders(
        &self,
        channel: &str,
    ) -> Vec<(&Module<'g>, &'g Sent, Arrival)> {
        let mut all = Vec::new();
        let modules = self.readers([Key::channel(channel)]).into_iter();
        for module in modules.filter(|module| module.family == python()) {
            let sent = module.links().links.channels.sent.iter();
            for sent in sent.filter(|sent| module.name(sent.channel) == channel) {
                let owner = module.own_end(sent.from).unwrap_or(module.file.root());
                let edge = Arrival::new(module.owner(owner, sent.line), Why::Calls).at(sent.line);
                all.push((module, sent, edge));
            }
        }
        all
    }

    /// The strings in Python that have any of the words, and others of their files.
    pub(in crate::query::affected) fn strings_with<'w>(
        &self,
        words: impl IntoIterator<Item = &'w str>,
    ) -> Vec<(&Module<'g>, &'g str, Arrival)> {
        let mut all = Vec::new();
        let modules = self.readers(words.into_iter().filter_map(|word| Key::texts(word).last()));
        for module in modules.into_iter().filter(|module| module.family == python()) {
            let links = module.links().links.edges.iter();
            for link in links.filter(|link| link.outcome == Outcome::Text) {
                let owner = module.own_end(link.from).unwrap_or(module.file.root());
                let edge = Arrival::new(module.owner(owner, link.line), Why::Names).at(link.line);
                all.push((module, module.name(link.name), edge));
            }
        }
        all
    }

    /// The code that has one of the strings.
    pub(in crate::query::affected) fn spelling(&self, texts: &[&str]) -> Vec<Arrival> {
        let strings = self.strings_with(texts.iter().copied()).into_iter();
        strings.filter(|string| texts.contains(&string.1)).map(|string| string.2).collect()
    }

    fn importers(&self, packages: &[&str]) -> Vec<&Module<'g>> {
        let keys = packages.iter().filter_map(|path| Key::imported_prefixes(path).last());
        let mut found = self.readers(keys);
        found.retain(|module| self.part(module).imports_any(packages));
        found
    }

    /// The names of the bases from elsewhere that a class and its ancestors have, with their files.
    fn foreign_bases<'p>(&'p self, found: Found<'p, 'g>) -> Vec<(&'p Module<'g>, &'g str)> {
        let classes = self.lineage(found).classes.iter().filter_map(|&it| self.symbol_at(it));
        let own = |(home, class): Found<'p, 'g>| {
            let marks = home.marks(MarkKind::ForeignBase).iter();
            let marks = marks.filter(move |mark| home.own_end(mark.from) == Some(class));
            marks.map(move |mark| (home, home.name(mark.name)))
        };
        classes.flat_map(own).collect()
    }
}

/// Its folder, as a part of a path that lives as long as the revision.
fn project_of_site<'g>(program: &Program<'g>, site: &Site) -> &'g str {
    let first = program.tree.below(&site.folder).first();
    first.map_or("", |path| &path[..site.folder.len()])
}

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn lead_to_stage(&mut self, stage: Stage) {
        match stage {
            Stage::Start(site) | Stage::Database(site) => self.tests_of_site(site, stage),
            Stage::Request | Stage::ForeignView | Stage::AnyRoute => self.requests_at(stage),
            Stage::Reverse => self.reversers(),
            Stage::Render => self.renderers(),
            Stage::AnyTemplate => self.renderers_of_anything(),
        }
    }

    pub(super) fn adapt_to_sites(&mut self, node: Node) {
        let program = self.program;
        if program.sites().is_empty() {
            return;
        }
        let home = program.module_at(node).filter(|it| !program.part(it).sites.is_empty());
        match home {
            Some(module) if module.is_template() => self.as_template(module, node),
            Some(module) => {
                self.at_startup(module, node);
                self.behind_urls(module, node);
                self.in_tag_library(module, node);
                self.of_model(module, node);
            }
            None => {}
        }
        if let Node::Name(..) = node {
            // The strings of a migration are the names of tables and columns.
            let is_in_migration = |edge: &Arrival| {
                program.module_at(edge.from).is_some_and(|it| program.is_migration(it))
            };
            self.found.retain(|edge| edge.why != Why::Names || !is_in_migration(edge));
        }
        self.move_to_routes(node);
    }

    /// From a stage, for the tests that have loaded the file.
    fn add_stage(&mut self, stage: Stage, module: &Module) {
        self.add(Arrival::new(Node::Stage(stage), Why::MayUse).gated(module.root()));
    }

    /// From a stage of each site that holds the file.
    fn add_sites(&mut self, stage: fn(u32) -> Stage, module: &Module<'g>) {
        for &site in &self.program.part(module).sites {
            self.add(Arrival::new(Node::Stage(stage(site)), Why::IsSetUpBy));
        }
    }

    fn pass_on(&mut self, stage: Stage) {
        self.add(Arrival::new(Node::Stage(stage), Why::Same));
    }
}
