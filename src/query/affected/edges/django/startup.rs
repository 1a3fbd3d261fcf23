//! What Django loads for every test: settings, applications, the admin, migrations and commands.
//!
//! Any application may go looking for modules in the others, so all in a package count as loaded.

use rustc_hash::FxHashMap;

use super::{Edges, is_named, python, stem};
use crate::base::paths;
use crate::facts::{Expr, SiteRole, SymbolKind, is_of_package};
use crate::graph::SymbolRef;
use crate::lang::testing::HasFacts;
use crate::lang::testing::django::{
    ADMIN, DATABASE_WORDS, DISCOVERED, DISCOVERED_BY_OTHERS, DISCOVERY_WORDS, FOUND_CLASSES,
    KNOWN_PACKAGES, RUNNER_COMMANDS, SETTINGS, STARTERS, is_among,
};
use crate::link::{EdgeKind, Key, MarkKind, Outcome};
use crate::query::affected::module::{Module, kept};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node, Stage};
use crate::query::affected::program::{Found, Program};
use crate::runners::Runner;

/// The stage before which nothing runs that a setting names.
pub fn late_stage(setting: &str) -> Option<Stage> {
    match setting {
        "MIDDLEWARE" => Some(Stage::Request),
        "TEMPLATES" => Some(Stage::Render),
        _ => None,
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn tests_of_site(&mut self, site: u32, stage: Stage) {
        let program = self.program;
        let tests = program.sites()[site as usize].tests.iter();
        for test in tests.filter_map(|&id| program.module_by_id(id)) {
            if stage == Stage::Start(site) || program.may_use_database(test) {
                self.add(Arrival::new(test.aspect(Aspect::Setup), Why::IsSetUpBy));
            }
        }
    }

    pub(super) fn at_startup(&mut self, module: &'p Module<'g>, node: Node) {
        let (program, path) = (self.program, module.path());
        let is_command = paths::folder(path).ends_with("management/commands");
        let is_migration = program.is_migration(module);
        match node {
            Node::Aspect(_, Aspect::Whole) if is_migration => {
                // The settings and other migrations only list it.
                let is_test = |it: &Module| it.file.is_test_code();
                self.found.retain(|edge| {
                    edge.why != Why::Imports || program.module_at(edge.from).is_some_and(is_test)
                });
            }
            Node::Symbol(_, index)
                if is_migration && (index == 0 || module.symbol(index).name() == "Migration") =>
            {
                self.add_sites(Stage::Database, module);
            }
            Node::Aspect(_, Aspect::Whole) if is_command => self.lead_to_command(module),
            Node::Aspect(_, Aspect::Whole) => {
                let may_look = |it: &String| it == "allauth" || !is_among(KNOWN_PACKAGES, it);
                let is_sought = is_among(DISCOVERED, stem(path))
                    || (is_among(DISCOVERED_BY_OTHERS, stem(path))
                        && program.installed().iter().any(may_look));
                let is_found = is_sought && !program.has_cases(module);
                if is_found || program.part(module).is_settings {
                    self.add_sites(Stage::Start, module);
                }
            }
            Node::Statement(..) if is_among(STARTERS, stem(path)) => {
                self.add_sites(Stage::Start, module);
            }
            Node::Statement(_, index) if program.registers_with_admin(module, index) => {
                self.for_the_admin(module);
            }
            Node::Symbol(_, 0) if !is_command && program.is_in_app(module) => {
                self.add_sites(Stage::Start, module);
            }
            Node::Symbol(_, index @ 1..) => {
                self.declared_at_startup((module, module.symbol(index)))
            }
            // A test may put a class into the settings.
            Node::Open(_, index) => {
                let class = module.symbol(index);
                let strings = program.strings_about(module).into_iter();
                let naming = strings.filter(|it| it.0.as_deref() == Some(class.name()));
                self.found.extend(naming.map(|it| it.1).filter(|edge| {
                    program.module_at(edge.from).is_some_and(|user| user.file.is_test_code())
                }));
            }
            _ => {}
        }
    }

    fn declared_at_startup(&mut self, found @ (module, symbol): Found<'p, 'g>) {
        let (program, name) = (self.program, symbol.name());
        if !symbol.parent().is_file() {
            return;
        }
        if is_among(FOUND_CLASSES, name) || is_among(STARTERS, stem(module.path())) {
            self.add_sites(Stage::Start, module);
        } else if symbol.kind() == SymbolKind::Class && has_only_admin_decorators(found) {
            self.for_the_admin(module);
        } else if symbol.kind() == SymbolKind::Constant && program.part(module).is_settings {
            let stage = late_stage(name);
            if stage.is_some() || program.is_own_setting(name) {
                self.found.retain(|edge| edge.from != module.aspect(Aspect::Whole));
                stage.into_iter().for_each(|stage| self.add_stage(stage, module));
                self.found.extend(program.readers_of_setting(name));
            }
        }
    }

    fn for_the_admin(&mut self, module: &Module) {
        self.found.retain(|edge| (edge.from, edge.why) != (module.root(), Why::RunsOnImport));
        self.add_stage(Stage::ForeignView, module);
    }

    fn lead_to_command(&mut self, module: &'p Module<'g>) {
        let (program, name) = (self.program, stem(module.path()));
        if is_among(RUNNER_COMMANDS, name) {
            self.add_sites(Stage::Start, module);
        }
        // Whoever starts `manage.py` may ask for any, and a wrapper may be handed the name.
        let starter = program.tree.above(module.path(), &["manage.py"]);
        for id in starter.iter().filter_map(|path| program.id_of(path)) {
            self.add(Arrival::new(Node::Aspect(id, Aspect::Script), Why::MayUse));
        }
        self.found.extend(program.spelling(&[name]));
    }
}

/// Whether registering it with the admin is all that its declaration does.
fn has_only_admin_decorators((module, class): Found) -> bool {
    let own =
        |kind| module.marks(kind).iter().filter(move |it| module.own_end(it.from) == Some(class));
    let mut decorators = own(MarkKind::Decorator).map(|mark| module.name(mark.name)).peekable();
    decorators.peek().is_some()
        && decorators.all(|path| is_of_package(path, ADMIN))
        && own(MarkKind::Outside).next().is_none()
        && !module.leaving(class).any(|it| it.kind == EdgeKind::Calls && it.outcome.is_resolved())
}

impl<'g> Program<'g> {
    pub(super) fn is_migration(&self, module: &Module<'g>) -> bool {
        let path = module.path();
        module.file.symbol("Migration").is_some()
            && (is_named(path, "migrations")
                || self.part(module).imports_any(&["django.db.migrations"]))
    }

    /// Whether the settings name a runner of the project's own that looks for tests in its own way.
    pub(in crate::query::affected) fn hides_tests(&self) -> bool {
        self.named(python(), "TEST_RUNNER").into_iter().any(|(settings, setting)| {
            let texts = settings.leaving(setting).filter(|link| link.outcome == Outcome::Text);
            let conventions = self.conventions(settings.family);
            let named = texts
                .flat_map(|it| conventions.modules_named(settings.path(), settings.name(it.name)));
            named.filter_map(|found| self.module(&found.0)).any(|runner| {
                DISCOVERY_WORDS.split(' ').any(|word| runner.facts().names.find(word).is_some())
            })
        })
    }

    fn is_in_app(&self, module: &Module<'g>) -> bool {
        let (path, part) = (module.path(), self.part(module));
        let has = |name| self.tree.has(&paths::join(paths::folder(path), name));
        let is_app = ["__init__.py", "apps.py", "models.py"].into_iter().any(has)
            || ["models", "admin", "templatetags"].iter().any(|name| is_named(path, name));
        let is_for_runner = ["conftest", "__main__", "setup"].contains(&stem(path));
        part.is_urlconf || is_app && !is_for_runner && !self.has_cases(module)
    }

    fn registers_with_admin(&self, module: &Module<'g>, statement: u32) -> bool {
        let Some(statement) = module.statements().get(statement as usize) else { return false };
        let facts = module.facts();
        let is_in = |site: &&crate::facts::Site| statement.lines.contains(&site.line);
        let calls = facts.sites.iter().filter(is_in).filter(|site| site.role == SiteRole::Call);
        let mut callees = calls.map(|site| match *facts.expr(site.expr) {
            Expr::Call { callee, .. } => facts.dotted_path(callee).unwrap_or_default(),
            _ => String::new(),
        });
        let registers = |path: String| is_among("admin.site.register admin.site.unregister", &path);
        self.part(module).is_admin()
            && callees.next().is_some_and(registers)
            && callees.all(registers)
    }

    /// Django and pytest-django refuse queries from the others.
    fn may_use_database(&self, test: &Module<'g>) -> bool {
        let Some(tests) = self.tests(test) else { return true };
        let is_refused = |case: SymbolRef<'g>| {
            let bases = self.foreign_bases((test, case));
            bases.iter().all(|base| base.1 == "SimpleTestCase")
                && (!bases.is_empty() || tests.runner() == Runner::Pytest)
        };
        let lets_in = |module: &Module| {
            let mut words = DATABASE_WORDS.split_ascii_whitespace();
            words.any(|word| module.facts().names.find(word).is_some())
        };
        let near = test.links().links.files().chain(tests.setup.iter().map(String::as_str));
        tests.is_open_ended
            || !tests.fixtures.is_empty()
            || !tests.cases.iter().all(|case| is_refused(test.symbol(case.symbol)))
            || near.filter_map(|path| self.module(path)).chain([test]).any(lets_in)
    }

    /// Whether only the project's code can read it: it is none of Django's, no package is called
    /// like it, and all that the settings bring in is known.
    fn is_own_setting(&self, name: &str) -> bool {
        if is_among(SETTINGS, name) {
            return false;
        }
        let word = name.split('_').next().unwrap_or(name).to_lowercase();
        let packages =
            [word.clone(), format!("django_{word}"), format!("dj{word}"), format!("django{word}")];
        let keys = packages.iter().flat_map(|package| Key::imported_prefixes(package));
        let is_imported = self.readers(keys).into_iter().any(|user| {
            let foreign = user.marks(MarkKind::Import).iter().map(|mark| user.name(mark.name));
            foreign.into_iter().any(|path| packages.iter().any(|it| is_of_package(path, it)))
        });
        !is_imported && self.installed().iter().all(|it| is_among(KNOWN_PACKAGES, it))
    }

    /// The packages from elsewhere that the settings list as applications, middleware or backends.
    pub(super) fn installed(&self) -> &Vec<String> {
        kept(&self.indexes.django.installed, || {
            self.find_installed().into_iter().map(str::to_owned).collect()
        })
    }

    fn find_installed(&self) -> Vec<&'g str> {
        let mut packages = Vec::new();
        let declarers = ["INSTALLED_APPS", "MIDDLEWARE"].map(|name| self.named(python(), name));
        let folders = declarers.iter().flatten().map(|found| paths::folder(found.0.path()));
        let mut near: Vec<_> = folders.flat_map(|folder| self.tree.below(folder)).collect();
        near.retain(|path| stem(path).contains("settings") || is_named(path, "settings"));
        let near = near.into_iter().filter_map(|path| self.module(path));
        for module in declarers.iter().flatten().map(|found| found.0).chain(near) {
            for link in module.links().links.edges.iter().filter(|it| it.outcome == Outcome::Text) {
                let (text, owner) = (module.name(link.name), module.own_end(link.from));
                let is_listed = owner.is_some_and(|owner| match owner.is_file() {
                    true => module.leaving(owner).any(|other| {
                        module.owner(owner, other.line) == module.owner(owner, link.line)
                            && is_among(LISTS, module.name(other.name))
                    }),
                    false => is_among(LISTS, owner.name()),
                });
                let top = text.split('.').next().unwrap_or(text);
                let is_own = || {
                    let conventions = self.conventions(module.family);
                    !conventions.modules_meant(module.path(), top).is_empty()
                        || !conventions.modules_named(module.path(), text).is_empty()
                };
                // A condition around a list has strings of its own.
                let is_name = top.contains(char::is_lowercase) && !is_among("True False", top);
                if is_listed && is_name && !packages.contains(&top) && !is_own() {
                    packages.push(top);
                }
            }
        }
        packages
    }

    /// By name, since the tests may run with other settings than those that links lead to.
    fn readers_of_setting(&self, name: &str) -> Vec<Arrival> {
        let all = kept(&self.indexes.django.readers, || {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for module in self.importers(&["django.conf"]) {
                let facts = module.facts();
                for site in &facts.sites {
                    let name = facts.name(site.name);
                    if site.role == SiteRole::Reference && !name.contains(char::is_lowercase) {
                        let from = module.owner(module.symbol_of(site.owner), site.line);
                        let edge = Arrival::new(from, Why::Uses).at(site.line);
                        all.entry(name.to_owned()).or_default().push(edge);
                    }
                }
            }
            all
        });
        all.get(name).cloned().unwrap_or_default()
    }
}

/// The settings that bring in the code of other packages.
const LISTS: &str = "*_APPS MIDDLEWARE *_BACKEND *_BACKENDS";
