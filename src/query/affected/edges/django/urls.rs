//! Which requests reach which views.
//!
//! A URLconf runs no view when it is loaded. What one of its entries names counts for the requests
//! that may fit the entry, and the rest of it for all. Django takes the first entry that fits and
//! not the best, so every one counts. A request that fits none for sure may reach any.

use rustc_hash::FxHashMap;

use super::{Edges, is_named, python};
use crate::facts::{HOLE, HTTP_CHANNEL, ROUTE_NAMES_CHANNEL, SymbolKind, fits_template};
use crate::graph::{self, RoutePath, SymbolRef};
use crate::lang::testing::HasFacts;
use crate::lang::testing::django::{
    ADMIN, ANY_ROUTE, OTHER_CLIENT_FIXTURES, OTHER_CLIENTS, RESOLVE, SCHEMA_COMMANDS,
    SCHEMA_MAKERS, TEST_BASES, TEST_CLIENTS, URL_MAKERS, VISIT, is_among,
};
use crate::link::{EdgeKind, Key, Link, MarkKind, Sent};
use crate::query::affected::module::{Module, kept};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node, Stage, Timing};
use crate::query::affected::program::{Found, Program};

/// The variable in which Django looks for the entries.
pub const TABLE: &str = "urlpatterns";

/// Those with one address.
pub struct Request {
    address: Address,
    /// How much it may reach besides the routes that it fits.
    stage: Stage,
    edges: Vec<Arrival>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Address {
    Path(String),
    Name(String),
    /// A test asks for the URL of that name, and may send it in a way that is not seen.
    Reversed(String),
    Unknown,
}

impl Address {
    fn of_path(text: &str) -> Self {
        // A test client takes any host for the site's own.
        let path = match text.split_once("://") {
            Some((_, rest)) if !rest.split('/').next().is_some_and(|host| host.contains(HOLE)) => {
                rest.find('/').map_or("/", |start| &rest[start..])
            }
            _ => text,
        };
        Self::Path(path.to_owned())
    }

    fn fits(&self, path: &RoutePath, names: &[&str]) -> bool {
        match self {
            // What is not known at its end may be a query.
            Self::Path(text) => [text, text.trim_end_matches(HOLE)].iter().any(|text| {
                graph::Request::new(text).is_some_and(|it| it.fit(path, true).is_some())
            }),
            Self::Name(name) | Self::Reversed(name) => names.iter().any(|it| may_name(name, it)),
            Self::Unknown => false,
        }
    }
}

/// Namespaces can be set in more ways than are read, so they do not count.
fn may_name(asked: &str, name: &str) -> bool {
    let last = |text: &'_ str| text.rsplit(':').next().unwrap_or_default().to_owned();
    fits_template(&last(asked), &last(name))
}

fn path_of(route: SymbolRef<'_>) -> &str {
    route.name().split_once(' ').map_or("", |parts| parts.1)
}

fn names_of<'g>((module, route): Found<'_, 'g>) -> Vec<&'g str> {
    let served = module.links().links.channels.served.iter();
    let own = served.filter(|it| {
        module.name(it.channel) == ROUTE_NAMES_CHANNEL && module.own_end(it.end) == Some(route)
    });
    own.map(|served| module.name(served.address)).collect()
}

/// A regular expression with choices or groups of groups is not understood.
fn is_obscure(path: &str) -> bool {
    ["|", "(?:", "(?!", "(?i", ")?"].iter().any(|sign| path.contains(sign))
}

impl<'g> Program<'g> {
    /// Whether its clients talk to the site, and not to other servers.
    fn is_client_code(&self, module: &Module<'g>) -> bool {
        !module.is_template()
            && (module.file.is_test_code()
                || super::stem(module.path()).contains("test")
                || self.tests(module).is_some()
                || self.part(module).imports_any(TEST_CLIENTS))
    }

    fn all_routes(&self) -> Vec<Found<'_, 'g>> {
        let modules = self.importers(URL_MAKERS).into_iter();
        let own = |module| {
            self.part(module).routes.iter().map(move |&it| (module, Module::symbol(module, it)))
        };
        modules.flat_map(own).collect()
    }

    fn requests(&self) -> &[Request] {
        kept::<Vec<_>>(&self.indexes.django.requests, || {
            let (mut all, mut places) = (Vec::<Request>::new(), FxHashMap::default());
            for (address, edge) in self.sent_requests() {
                let place = *places.entry(address.clone()).or_insert_with(|| {
                    all.push(Request { address, stage: Stage::AnyRoute, edges: Vec::new() });
                    all.len() - 1
                });
                all[place].edges.push(edge);
            }
            let routes = self.all_routes();
            let paths: Vec<_> = routes.iter().map(|it| RoutePath::new(path_of(it.1))).collect();
            let names: Vec<_> = routes.into_iter().flat_map(names_of).collect();
            for request in &mut all {
                request.stage = match &request.address {
                    Address::Path(text) => {
                        let Some(sent) = graph::Request::new(text) else { continue };
                        let fits: Vec<_> =
                            paths.iter().filter_map(|it| sent.fit(it, true)).collect();
                        match (
                            fits.iter().any(|it| it.is_sure()),
                            fits.iter().any(|it| it.is_spelled()),
                        ) {
                            (_, true) => Stage::Request,
                            (true, _) => Stage::ForeignView,
                            _ => continue,
                        }
                    }
                    Address::Name(name) if names.contains(&name.as_str()) => Stage::Request,
                    Address::Name(name) if name.starts_with("admin:") => Stage::ForeignView,
                    Address::Reversed(_) => Stage::Request,
                    Address::Name(_) | Address::Unknown => continue,
                };
            }
            all
        })
    }

    fn sent_requests(&self) -> Vec<(Address, Arrival)> {
        let of_clients = |channel| {
            self.senders(channel).into_iter().filter(|sender| self.is_client_code(sender.0))
        };
        let mut all = Vec::new();
        for channel in [HTTP_CHANNEL, ROUTE_NAMES_CHANNEL, VISIT] {
            for (module, sent, edge) in of_clients(channel) {
                let text = module.name(sent.address);
                let is_read = |other: &Sent| {
                    (other.line, other.column) == (sent.line, sent.column)
                        && module.name(other.channel) != VISIT
                };
                let address = match channel {
                    VISIT if module.links().links.channels.sent.iter().any(is_read) => continue,
                    _ if sent.kind != EdgeKind::Requests => Address::Reversed(text.to_owned()),
                    _ if self.has_other_values(module, sent) => Address::Unknown,
                    ROUTE_NAMES_CHANNEL => Address::Name(text.to_owned()),
                    VISIT if text == "any" => Address::Unknown,
                    _ => Address::of_path(text),
                };
                all.push((address, edge));
            }
        }
        let unknown = [ANY_ROUTE, RESOLVE].into_iter().flat_map(of_clients);
        all.extend(unknown.map(|sender| (Address::Unknown, sender.2)));
        all
    }

    /// Whether the address may come from an attribute that an heir of the class sets otherwise.
    fn has_other_values(&self, module: &Module<'g>, sent: &Sent) -> bool {
        let Some(sender) = module.own_end(sent.from) else { return false };
        let links = module
            .leaving(sender)
            .filter(|it| it.outcome.is_resolved() && it.line <= sent.line + 1);
        let mut used = links.filter_map(|link| self.end(module, link.to));
        used.any(|(home, member)| {
            let name = member.name().to_lowercase();
            member.parent().kind().is_type()
                && is_among("*url* *uri* *path* *endpoint* *route* *view*", &name)
                && self.family((home, member.parent()))[1..].iter().any(|&(home, heir)| {
                    home.children(heir).any(|other| other.name() == member.name())
                })
        })
    }

    /// The code that sends a request which may fit a route, of this revision or another.
    pub(in crate::query::affected) fn requesters(&self, route: Found<'_, 'g>) -> Vec<Arrival> {
        let (path, names) = (RoutePath::new(path_of(route.1)), names_of(route));
        let fitting = self.requests().iter().filter(|it| it.address.fits(&path, &names));
        let mut edges: Vec<_> = fitting.flat_map(|request| request.edges.iter().copied()).collect();
        let stage = if is_obscure(path_of(route.1)) { Stage::Request } else { Stage::AnyRoute };
        edges.push(Arrival::new(Node::Stage(stage), Why::MayUse));
        edges
    }

    /// The code that depends on the address of such a route, without running it.
    pub(in crate::query::affected) fn reversers_of(&self, route: Found<'_, 'g>) -> Vec<Arrival> {
        let names = names_of(route);
        let is_named = |text: &str| names.iter().any(|name| may_name(text, name));
        let senders = self.senders(ROUTE_NAMES_CHANNEL).into_iter();
        let asking = senders.filter(|(module, sent, _)| is_named(module.name(sent.address)));
        // Settings and serialisers hand a name to a dependency, which asks for it.
        let strings = self.strings_with(names.iter().copied()).into_iter();
        let strings = strings.filter(|it| is_named(it.1) && !self.part(it.0).is_urlconf);
        let edges = asking.chain(self.senders(RESOLVE)).map(|sender| sender.2);
        edges.chain(strings.map(|string| string.2)).collect()
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    /// Each stage lets through those that reach more.
    pub(super) fn requests_at(&mut self, stage: Stage) {
        let program = self.program;
        let requests = program.requests().iter().filter(|request| request.stage == stage);
        self.found.extend(requests.flat_map(|request| &request.edges));
        let clients = |packages| {
            let found =
                program.importers(packages).into_iter().filter(|it| program.is_client_code(it));
            found.map(|module| Arrival::new(module.root(), Why::MayUse))
        };
        match stage {
            Stage::Request => self.pass_on(Stage::ForeignView),
            Stage::ForeignView => {
                self.pass_on(Stage::AnyRoute);
                self.found.extend(clients(&[ADMIN]));
            }
            _ => {
                self.found.extend(clients(OTHER_CLIENTS).chain(clients(SCHEMA_MAKERS)));
                self.found.extend(program.spelling(SCHEMA_COMMANDS));
                self.foreign_clients();
                self.readers_of_tables();
            }
        }
    }

    /// The fixtures and the bases of tests that come with a client of their own.
    fn foreign_clients(&mut self) {
        let program = self.program;
        for user in program.readers(OTHER_CLIENT_FIXTURES.iter().map(|name| Key::mention(name))) {
            for mark in user.marks(MarkKind::Request) {
                if mark.target.is_none() && OTHER_CLIENT_FIXTURES.contains(&user.name(mark.name)) {
                    self.add(Arrival::new(user.marker(mark), Why::MayUse).at(mark.line));
                }
            }
        }
        let tests = program.sites().iter().flat_map(|site| &site.tests);
        for test in tests.filter_map(|&id| program.module_by_id(id)) {
            for case in program.tests(test).into_iter().flat_map(|tests| &tests.cases) {
                let mut bases = program.foreign_bases((test, test.symbol(case.symbol))).into_iter();
                if bases.any(|base| base.1.contains("Test") && !is_among(TEST_BASES, base.1)) {
                    self.add(Arrival::new(test.node(case.symbol), Why::MayUse));
                }
            }
        }
    }

    /// A test that has the entries in hand, and the views that describe them all.
    fn readers_of_tables(&mut self) {
        let program = self.program;
        let tables = program.named(python(), TABLE).into_iter().map(|found| found.0);
        for module in tables.chain(program.importers(URL_MAKERS)) {
            let part = program.part(module);
            if !part.is_urlconf {
                continue;
            }
            let top = module.children(module.file.root());
            for table in top.filter(|it| it.kind() == SymbolKind::Variable) {
                for user in program.users((module, table)) {
                    let is_test = program.is_client_code(user) && !program.part(user).is_urlconf;
                    for link in user.arriving(table).filter(|_| is_test) {
                        let owner = user.own_end(link.from).unwrap_or(user.file.root());
                        self.add(Arrival::new(user.owner(owner, link.line), Why::Uses));
                    }
                }
            }
        }
        for module in program.importers(SCHEMA_MAKERS) {
            let is_own = |it: &Link| it.kind == EdgeKind::Handles && it.outcome.is_resolved();
            for symbol in module.file.symbols() {
                let describes = match symbol.kind() {
                    SymbolKind::Route => !module.leaving(symbol).any(|link| {
                        is_own(link)
                            && program
                                .end(module, link.to)
                                .is_some_and(|it| it.1.kind() != SymbolKind::Variable)
                    }),
                    SymbolKind::Class => {
                        let mut bases = program.foreign_bases((module, symbol)).into_iter();
                        bases.any(|base| is_among("Spectacular*View SchemaView", base.1))
                    }
                    _ => false,
                };
                self.found.extend(
                    describes.then(|| Arrival::new(module.node(symbol.index()), Why::MayUse)),
                );
            }
        }
    }

    pub(super) fn reversers(&mut self) {
        let senders = [ROUTE_NAMES_CHANNEL, RESOLVE].map(|channel| self.program.senders(channel));
        self.found.extend(senders.into_iter().flatten().map(|sender| sender.2));
        // A dependency may ask for a name wherever there is a request.
        self.pass_on(Stage::Render);
    }

    pub(super) fn behind_urls(&mut self, module: &'p Module<'g>, node: Node) {
        let (program, part) = (self.program, self.program.part(module));
        let symbol = match node {
            Node::Symbol(_, index @ 1..) => module.symbol(index),
            // Naming a URLconf only loads it, which the start does anyway.
            Node::Aspect(_, Aspect::Script | Aspect::Whole)
                if module.file.symbol(TABLE).is_some() =>
            {
                return self.found.retain(|edge| !matches!(edge.why, Why::Names | Why::Imports));
            }
            _ => return,
        };
        if part.routes.contains(&symbol.index()) {
            let is_kept = |edge: &Arrival| match edge.why {
                Why::Holds => edge.from != module.root(),
                Why::Uses | Why::MayUse => {
                    program.module_at(edge.from).is_none_or(|it| it.family != module.family)
                }
                _ => true,
            };
            self.found.retain(is_kept);
            // The routes of a file that a test has not loaded are those of another site.
            let edges = program.requesters((module, symbol)).into_iter();
            self.found.extend(edges.map(|edge| edge.gated(module.root())));
        } else if symbol.key().as_str() == TABLE {
            self.found.retain(|edge| (edge.from, edge.why) != (module.root(), Why::RunsOnImport));
            self.add_stage(Stage::Reverse, module);
        } else if is_among("handler4* handler5*", symbol.name()) {
            self.add_stage(Stage::Request, module);
        } else if symbol.parent().is_file() && is_named(module.path(), "views") {
            self.as_view((module, symbol));
        }
    }

    /// Views have everyday names, and a word that is one of those does not mean the view.
    fn as_view(&mut self, (module, view): Found<'p, 'g>) {
        let facts = module.facts();
        let decl = facts.decls.iter().find(|decl| facts.key(decl).as_str() == view.key().as_str());
        let first = decl.and_then(|decl| decl.parameters.first());
        if first.is_some_and(|parameter| facts.name(parameter.name) == "request") {
            self.found.retain(|edge| !matches!(edge.from, Node::Name(..)));
            let strings = self.program.strings_about(module).into_iter();
            self.found
                .extend(strings.filter(|it| it.0.as_deref() == Some(view.name())).map(|it| it.1));
        }
    }

    /// Gives the edges that start on the lines of an entry to its routes.
    pub(super) fn move_to_routes(&mut self, target: Node) {
        let program = self.program;
        for edge in std::mem::take(&mut self.found) {
            let has_routes = |it: &&Module| edge.line > 0 && !it.links().links.routes.is_empty();
            let home = program.module_at(edge.from).filter(has_routes);
            let Some(home) = home.filter(|it| !program.part(it).routes.is_empty()) else {
                self.found.push(edge);
                continue;
            };
            let all = program.part(home).routes.iter().map(|&index| home.symbol(index));
            let routes: Vec<_> =
                all.filter(|it| it.outline().lines().contains(&edge.line)).collect();
            let start = match edge.from {
                Node::Symbol(_, index) if home.symbol(index).kind() == SymbolKind::Route => {
                    self.found.push(edge.timed(Timing::Never));
                    continue;
                }
                Node::Symbol(_, index) if home.symbol(index).kind() == SymbolKind::Variable => {
                    Some(home.symbol(index).outline().line)
                }
                Node::Statement(_, index) => Some(*home.statements()[index as usize].lines.start()),
                _ => None,
            };
            // A line that the table starts on may have more on it than entries.
            let is_handled = |route: &SymbolRef<'g>| {
                let handled = home.leaving(*route).filter(|it| it.outcome.is_resolved());
                let mut handled = handled.filter_map(|link| program.end(home, link.to));
                handled.any(|(home, it)| target.module() == Some(home.id) && matches!(target, Node::Symbol(_, own) | Node::Open(_, own) if own == it.index()))
            };
            let is_word = edge.why == Why::Names && matches!(target, Node::Name(..));
            let is_of_entry = start.is_some_and(|start| {
                start != edge.line || is_word || routes.iter().any(is_handled)
            });
            // What is called there runs on import.
            let is_for_all = edge.is_eager && matches!(edge.timing, Timing::Runs | Timing::Applies);
            if routes.is_empty() || !is_of_entry || is_for_all {
                self.found.push(edge);
                continue;
            }
            let moved = |route: SymbolRef| Arrival {
                from: home.node(route.index()),
                ..edge.timed(Timing::Never)
            };
            self.found.extend(routes.into_iter().map(moved));
        }
    }
}
