//! The edges that frameworks make, by mechanisms that know no framework's name.
//!
//! [`routes`] gives each route its full names, with the prefixes that [`routers`] finds above it.
//! A route has an edge to what [`handlers`] makes of its handler, and a sent event one to each
//! listener that [`events`] finds. Routers and emitters are told apart by their [`origins`].
//! [`channels`] only writes down senders and handlers, with addresses that [`texts`] folds from
//! constants, and where a client is one of the right [`packages`].
//! [`contracts`] does so for generated clients and servers, whose [`services`] their names tell.
//! A route goes by its [`aliases`], and [`classes`] may expand it. [`names`] follows a string to a
//! symbol, and [`entries`] serves what only a file's place or a project file names.
//!
//! A framework is patterns in `queries/<language>/frameworks.scm`. What no pattern can say, its
//! language puts in [`Frameworks`].

mod aliases;
mod applications;
mod channels;
mod classes;
mod contracts;
mod customs;
mod definitions;
mod entries;
mod events;
mod evidence;
mod handlers;
mod jobs;
mod names;
mod origins;
mod packages;
mod proxies;
mod relays;
mod routers;
mod routes;
mod services;
mod stubs;
mod texts;

use super::edges::Writer;
use super::trace::Question;
use super::{DeclRef, EdgeKind, Key, Linker, Outcome, Reader, SourceFile};
use crate::facts::{Expr, Site};
pub use classes::{ClassRoute, Given, Routing};
pub use contracts::Sign;
pub use customs::{Customs, Implied, Meant};
pub use entries::Entry;
pub use names::NamesInStrings;
pub use proxies::Proxies;
pub use stubs::Stubs;

/// What a language tells the linker about its frameworks.
pub struct Frameworks {
    pub names_in_strings: NamesInStrings,
    pub routing: Routing,
    /// The ways into a file that its place or a project file tells of.
    pub entries: for<'a> fn(&mut Linker<'a>, &'a SourceFile) -> Vec<Entry<'a>>,
    /// The members of a client that lead to something else, such as a response.
    pub client_results: &'static [&'static str],
    /// The routes that a file has by where it stands.
    pub routes_by_path: for<'a> fn(&'a SourceFile) -> Vec<RouteByPath<'a>>,
    /// Where project files have a say, the routes that such a file really has.
    pub confirmed_routes: Option<ConfirmedRoutes>,
    pub proxies: Option<&'static Proxies>,
    /// The channels that a file serves by where it stands, each with its address there.
    pub served_by_path: fn(&SourceFile) -> Vec<(&'static str, String)>,
    /// Who serves the routes that a file declares.
    pub server_of: for<'a> fn(&mut Linker<'a>, &'a SourceFile) -> Server,
    /// Its routes describe those of a program, and are no sign that one serves them.
    pub only_describes: bool,
    /// How the code is named that is generated from a contract.
    pub stubs: Option<&'static Stubs>,
    /// What its frameworks call nearly every router, which tells nothing of where one comes from.
    pub router_names: &'static [&'static str],
    /// The extensions that an import may spell out, which tell as little.
    pub import_extensions: &'static [&'static str],
    pub customs: Option<&'static dyn Customs>,
    /// A string with the values of the settings that it names, if it names any. One that has no
    /// value is its name between two [`crate::facts::HOLE`]s.
    pub with_settings: fn(&mut Reader, &SourceFile, &str) -> Option<String>,
}

impl Frameworks {
    pub const NONE: Self = Self {
        names_in_strings: NamesInStrings::AS_CODE,
        routing: Routing::NONE,
        entries: |_, _| Vec::new(),
        client_results: &[],
        routes_by_path: |_| Vec::new(),
        confirmed_routes: None,
        proxies: None,
        served_by_path: |_| Vec::new(),
        server_of: |_, _| Server::Own,
        only_describes: false,
        stubs: None,
        router_names: &[],
        import_extensions: &[],
        customs: None,
        with_settings: |_, _, _| None,
    };
}

type ConfirmedRoutes = for<'a> fn(&mut Reader<'a>, &'a SourceFile) -> Vec<RouteByPath<'a>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Server {
    /// A program of the repository.
    Own,
    /// One that the repository only sends requests to.
    Foreign,
    /// A stand-in that a test sets up, whose routes are left out.
    Test,
}

pub struct RouteByPath<'a> {
    pub method: &'static str,
    pub path: String,
    pub handler: DeclRef<'a>,
}

/// The keys by which others find the file's mounts, listeners and routes.
pub(super) fn provide_frameworks(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    routers::provide_mounts(file, add);
    events::provide_listeners(file, add);
    let by_path = (file.semantics.frameworks.routes_by_path)(file);
    contracts::provide_signs(file, &by_path, add);
    if !by_path.is_empty() {
        add(Key::routes());
    }
}

impl Writer<'_> {
    /// Writes the edges of a route's handler or of a sent event, or one side of a channel.
    pub fn framework_site(&mut self, site: &Site) {
        let (file, linker) = (self.file, &mut self.linker);
        let (kind, targets) = match *file.facts.expr(site.expr) {
            Expr::Handler { of, adapter } => {
                linker
                    .reader
                    .trace(|trace| trace.recall(Question::Route(file.root().with_id(site.owner))));
                (EdgeKind::Handles, linker.handlers(file, of, file.facts.name(adapter)))
            }
            Expr::NamedEvent { name, emitter } => {
                (EdgeKind::Calls, linker.listeners_by_name(file, file.facts.name(name), emitter))
            }
            Expr::TypedEvent(event) => (EdgeKind::Calls, linker.listeners_by_type(file, event)),
            Expr::Named { text, scope, effect } => {
                return self.named_site(site, text, scope, effect);
            }
            _ => return self.channel_site(site, site.expr),
        };
        for target in targets {
            if target != file.root().with_id(site.owner) {
                self.edge(site, kind, Outcome::Inferred, target);
            }
            if kind == EdgeKind::Handles && target.kind().is_class() {
                self.run_class(site, target);
            }
        }
    }
}
