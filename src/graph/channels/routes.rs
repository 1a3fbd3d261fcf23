//! Joins HTTP requests with the routes that may serve them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bases::{Bases, Open};
use super::paths::{Fit, Request, RoutePath};
use super::{Place, Sender, Targets};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::role::{Purpose, Role};
use crate::base::threads::checkpoint;
use crate::facts::{SymbolKind, is_route_name};
use crate::graph::{File, Graph};
use crate::link::{Confidence, EdgeKind, Key};

/// An open part of a request that could spell more routes than these tells none of them.
const MAX_ASSUMED: usize = 3;

/// The routes that a request fits, by their indexes.
type Fits = Vec<(usize, Fit)>;

struct Route<'s> {
    method: &'s str,
    path: RoutePath<'s>,
}

impl Graph<'_> {
    pub(super) fn join_routes(&self, senders: &[Sender]) -> Result<(Vec<Place>, Vec<Targets>)> {
        let mut servers = Vec::new();
        for entry in self.index.providers(Key::routes())? {
            let Some(file) = self.shared(&entry)? else { continue };
            let routes = file.symbols().filter(|symbol| {
                symbol.kind() == SymbolKind::Route && is_route_name(symbol.name())
            });
            servers.extend(routes.map(|route| Place { file: file.clone(), index: route.index }));
        }
        let routes: Vec<_> = (servers.iter())
            .map(|server| server.symbol().name().split_once(' ').unwrap_or_default())
            .map(|(method, path)| Route { method, path: RoutePath::new(path) })
            .collect();
        // Tests ask for the same few addresses again and again.
        let mut known = FxHashMap::<(&str, &str), Fits>::default();
        let mut asked = Vec::new();
        for sender in senders {
            checkpoint();
            let request = Request::new(&sender.address);
            let fits = known.entry((&sender.method, &sender.address)).or_insert_with(|| {
                let taking = routes.iter().enumerate().filter(|it| sender.fits_method(it.1.method));
                let fit = |route: &Route| {
                    request.as_ref()?.fit(&route.path, route.method == sender.method)
                };
                taking.filter_map(|(index, route)| Some((index, fit(route)?))).collect()
            });
            let fits = self.in_application(sender, fits.clone(), &servers)?;
            let request = request.filter(Request::lacks_base);
            let open = request.map(|it| self.open_request(sender, &it, &fits, &routes));
            asked.push((fits, open.transpose()?));
        }
        let bases = Bases::new(asked.iter().filter_map(|it| Some(&it.1.as_ref()?.0)));
        let all = senders.iter().zip(&asked).map(|(sender, (fits, open))| {
            let mut targets = best_of(fits);
            if let Some((open, fitting)) = open.as_ref().filter(|it| !it.1.is_empty()) {
                let base = bases.of(open);
                targets.retain(|target| !fitting.contains(&target.0));
                targets.iter_mut().for_each(|target| target.1 = Confidence::Guess);
                targets.extend(fitting.iter().zip(&open.bases).map(|(&server, own)| {
                    (
                        server,
                        if base == Some(own) { Confidence::Inferred } else { Confidence::Guess },
                    )
                }));
            }
            doubt_assumptions(&mut targets, fits, &servers);
            prefer_real_servers(sender, &mut targets, &servers);
            targets
        });
        let all = all.collect();
        Ok((servers, all))
    }

    /// The request with the bases that it may have, and the route that each of those leads to.
    fn open_request<'s>(
        &self,
        sender: &'s Sender,
        request: &Request,
        fits: &Fits,
        routes: &[Route],
    ) -> Result<(Open<'s>, Vec<usize>)> {
        let file = sender.from.file.path.as_str();
        let firm = fits.iter().filter(|fit| fit.1.is_firm());
        let best = firm.clone().map(|fit| fit.1.with_base()).max();
        let (fitting, bases) = (firm.filter(|fit| Some(fit.1.with_base()) == best))
            .map(|&(route, fit)| (route, request.base_in(&routes[route].path, fit)))
            .unzip();
        let project = self.applications()?.around(file, [file].into_iter());
        Ok((Open { project, file, address: &sender.address, bases }, fitting))
    }

    /// Those of the routes that belong to the sender's application, if it has any.
    fn in_application(&self, sender: &Sender, mut fits: Fits, servers: &[Place]) -> Result<Fits> {
        let path = |fit: &(usize, Fit)| servers[fit.0].file.path.as_str();
        // What a route hands its requests on to is no route of its own file, or of a copy of that.
        if sender.sent.kind == EdgeKind::Handles {
            fits.retain(|fit| path(fit) != sender.from.file.path && fit.1.is_same());
            fits.retain(|fit| !servers[fit.0].file.language.only_describes_routes());
        }
        let (from, mut known) = (&*sender.from.file, FxHashMap::default());
        let links = &self.links(from)?.links;
        fits.retain(|fit| {
            let server = &*servers[fit.0].file;
            *known.entry(&server.path).or_insert_with(|| {
                is_in_reach(from, server) || links.files().any(|used| used == server.path)
            })
        });
        let is_telling = fits.iter().any(|fit| fit.1.is_telling());
        if fits.len() > 1 {
            let held = fits.iter().filter(|fit| fit.1.is_telling() || !is_telling).map(path);
            let own = self.applications()?.around(&sender.from.file.path, held);
            fits.retain(|fit| paths::is_inside(path(fit), own));
        }
        Ok(fits)
    }
}

/// The server of an example, a benchmark or a test is a program apart, which only what lies beside
/// it sends to. That in a file of tests is that file's own.
fn is_in_reach(from: &File, server: &File) -> bool {
    let is_apart = |role| matches!(role, Role::Example | Role::Test);
    if !is_apart(server.role()) || from.path == server.path {
        return true;
    }
    let shared = paths::ancestors(&server.path).find(|it| paths::is_inside(&from.path, it));
    is_apart(Role::of(&format!("{}/", shared.unwrap_or_default()), Purpose::Ranking))
        && Role::of(paths::file_name(&server.path), Purpose::Ranking) != Role::Test
}

/// The best routes, and as guesses those that the request may reach too.
fn best_of(fits: &Fits) -> Targets {
    let Some(best) = fits.iter().map(|fit| fit.1).max() else { return Vec::new() };
    let confidence = |&(server, fit): &(usize, Fit)| match fit == best {
        true if fit.is_firm() => Some((server, Confidence::Inferred)),
        _ => (fit == best || fit.rivals(best)).then_some((server, Confidence::Guess)),
    };
    fits.iter().filter_map(confidence).collect()
}

fn doubt_assumptions(targets: &mut Targets, fits: &Fits, servers: &[Place]) {
    let is_assumed = |server: usize| {
        fits.binary_search_by_key(&server, |fit| fit.0).is_ok_and(|at| fits[at].1.assumes())
    };
    let firm = targets.iter().filter(|it| it.1 != Confidence::Guess && is_assumed(it.0));
    let paths: FxHashSet<_> =
        firm.map(|it| servers[it.0].symbol().name().split_once(' ').map(|name| name.1)).collect();
    if paths.len() > MAX_ASSUMED {
        targets.iter_mut().filter(|it| is_assumed(it.0)).for_each(|it| it.1 = Confidence::Guess);
    }
}

fn prefer_real_servers(sender: &Sender, targets: &mut Targets, servers: &[Place]) {
    // A server that another test sets up only stands in for the real one.
    let is_stand_in = |server: usize| {
        servers[server].symbol().is_test_code()
            && servers[server].file.path != sender.from.file.path
    };
    if targets.iter().any(|it| it.1 != Confidence::Guess && !is_stand_in(it.0)) {
        targets.iter_mut().filter(|it| is_stand_in(it.0)).for_each(|it| it.1 = Confidence::Guess);
    }
    // A test client runs the application that its test belongs to.
    if sender.from.symbol().is_test_code() {
        let language = sender.from.file.language;
        let is_kin = |it: &(usize, _)| servers[it.0].file.language.links_with(language);
        if targets.iter().all(is_kin) {
            sender.prefer_nearest(targets, servers);
        }
    }
}
