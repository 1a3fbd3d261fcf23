//! Joins HTTP requests with the routes that may serve them.

use rustc_hash::FxHashMap;

use super::paths::{Fit, Request, RoutePath};
use super::{Place, Sender, Targets};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::threads::checkpoint;
use crate::facts::{ANY_METHOD, SymbolKind, is_route_name};
use crate::graph::Graph;
use crate::link::{Confidence, EdgeKind, Key};

struct Route<'s> {
    method: &'s str,
    path: RoutePath<'s>,
}

impl Route<'_> {
    /// An empty method is not known.
    fn takes(&self, method: &str) -> bool {
        method.is_empty()
            || [method, ANY_METHOD].contains(&self.method)
            || (method, self.method) == ("HEAD", "GET")
    }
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
        let mut known = FxHashMap::<(&str, &str), Vec<(usize, Fit)>>::default();
        let mut all = Vec::new();
        for sender in senders {
            checkpoint();
            let fits = known.entry((&sender.method, &sender.address)).or_insert_with(|| {
                let Some(request) = Request::new(&sender.address) else { return Vec::new() };
                let taking = routes.iter().enumerate().filter(|it| it.1.takes(&sender.method));
                let fit = |route: &Route| request.fit(&route.path, route.method == sender.method);
                taking.filter_map(|(index, route)| Some((index, fit(route)?))).collect()
            });
            all.push(self.choose(sender, fits.clone(), &servers)?);
        }
        Ok((servers, all))
    }

    /// The best routes of the sender's application, and as guesses those that it may reach too.
    fn choose(
        &self,
        sender: &Sender,
        mut fits: Vec<(usize, Fit)>,
        servers: &[Place],
    ) -> Result<Targets> {
        let path = |fit: &(usize, Fit)| servers[fit.0].file.path.as_str();
        // What a route hands its requests on to is no route of its own file, or of a copy of that.
        if sender.sent.kind == EdgeKind::Handles {
            fits.retain(|fit| path(fit) != sender.from.file.path && fit.1.is_same());
            fits.retain(|fit| !servers[fit.0].file.language.only_describes_routes());
        }
        let is_telling = fits.iter().any(|fit| fit.1.is_telling());
        if fits.len() > 1 {
            let held = fits.iter().filter(|fit| fit.1.is_telling() || !is_telling).map(path);
            let own = self.applications()?.around(&sender.from.file.path, held);
            fits.retain(|fit| paths::is_inside(path(fit), own));
        }
        let Some(best) = fits.iter().map(|fit| fit.1).max() else { return Ok(Vec::new()) };
        let confidence = |&(server, fit): &(usize, Fit)| match fit == best {
            true if fit.is_firm() => Some((server, Confidence::Inferred)),
            _ => (fit == best || fit.rivals(best)).then_some((server, Confidence::Guess)),
        };
        let mut targets: Targets = fits.iter().filter_map(confidence).collect();
        // A server that another test sets up only stands in for the real one.
        let is_stand_in = |server: usize| {
            servers[server].symbol().is_test_code()
                && servers[server].file.path != sender.from.file.path
        };
        if targets.iter().any(|it| it.1 != Confidence::Guess && !is_stand_in(it.0)) {
            targets
                .iter_mut()
                .filter(|it| is_stand_in(it.0))
                .for_each(|it| it.1 = Confidence::Guess);
        }
        // A test client runs the application that its test belongs to.
        if sender.from.symbol().is_test_code() {
            let language = sender.from.file.language;
            let is_kin = |it: &(usize, _)| servers[it.0].file.language.links_with(language);
            let all: &Targets = &targets;
            if all.iter().all(is_kin) {
                sender.prefer_nearest(&mut targets, servers);
            }
        }
        Ok(targets)
    }
}
