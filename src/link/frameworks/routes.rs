//! Names a file's routes in full: `GET /a/b` for each method, and each place of its router.

use rustc_hash::FxHashMap;

use super::Server;
use super::texts::Folded;
use crate::facts::{
    DeclId, Detail, Expr, FinalSlash, HTTP_METHODS, KeyParts, Ordinals, Route, Site, SymbolKeyBuf,
    join_path, route_name,
};
use crate::link::edges::Writer;
use crate::link::trace::{Finding, Question};
use crate::link::{DeclRef, EdgeKind, Link, Linker, Outcome, Sent};

impl<'a> Writer<'a> {
    /// Comes before the sites, whose edges start and end at these names.
    pub fn name_routes(&mut self) {
        let mut ordinals = Ordinals::default();
        let mut key_of = |name: String| {
            ordinals.make_unique(KeyParts { name: &name, ..Default::default() }.spell())
        };
        let server = (self.file.semantics.frameworks.server_of)(&mut self.linker, self.file);
        self.links.routes.are_foreign = server == Server::Foreign;
        for (id, detail) in &self.file.facts.details {
            let Detail::Route(route) = detail else { continue };
            let decl = self.file.root().with_id(*id);
            self.linker.start_site();
            let names = match server != Server::Test && self.linker.is_evident(self.file, route) {
                true if !self.expand_class(decl, route, &mut key_of) => {
                    self.linker.route_names(decl, route)
                }
                _ => Vec::new(),
            };
            let keys: Vec<_> = names.into_iter().map(&mut key_of).collect();
            match keys.first() {
                Some(first) => {
                    self.route_keys.insert(*id, self.linker.text(first.as_key().as_str()));
                }
                None => self.drop_route(*id, route),
            }
            self.serve_alias(decl, route, &keys);
            self.links.routes.declared.push((decl.key().as_str().to_owned(), keys));
        }
        let frameworks = &self.file.semantics.frameworks;
        let mut by_path = (frameworks.routes_by_path)(self.file);
        if let Some(confirmed) = frameworks.confirmed_routes.filter(|_| !by_path.is_empty()) {
            by_path = confirmed(&mut self.linker.reader, self.file);
        }
        for route in by_path {
            let key = key_of(route_name(route.method, &route.path, FinalSlash::Dropped));
            self.add_route_by_path(key, route.handler, route.handler);
        }
    }

    /// The code of a handler that is written in place goes back to the symbol around it.
    fn drop_route(&mut self, id: DeclId, route: &Route) {
        let around = route.placement.as_ref().and_then(|placement| placement.symbols.first());
        let around = self.file.root().with_id(around.copied().unwrap_or(DeclId::FILE));
        self.route_keys.insert(id, around.key().as_str());
        self.dropped_routes.insert(id);
    }

    /// Whether the site is only there for what has turned out to be no route.
    #[inline]
    pub fn is_of_dropped_route(&self, site: &Site) -> bool {
        !self.dropped_routes.is_empty()
            && match *self.file.facts.expr(site.expr) {
                Expr::Handler { .. } => self.dropped_routes.contains(&site.owner),
                Expr::Decl(id) => self.dropped_routes.contains(&id),
                _ => false,
            }
    }

    /// The route stands where `place` does. Returns its end.
    pub(super) fn add_route_by_path(
        &mut self,
        key: SymbolKeyBuf,
        handler: DeclRef<'a>,
        place: DeclRef,
    ) -> u32 {
        let (from, to) = (self.route_end(&key), self.end(handler));
        // What makes it a route is the file's path, which has no line.
        self.links.edges.push(Link {
            kind: EdgeKind::Handles,
            outcome: Outcome::Inferred,
            from,
            to,
            line: 1,
            column: 1,
            name: self.names.intern(handler.name()),
            is_eager: false,
            usage: crate::facts::Usage::Plain,
        });
        self.links.routes.by_path.push((place.key().as_str().to_owned(), key));
        from
    }

    pub(super) fn route_end(&mut self, key: &SymbolKeyBuf) -> u32 {
        self.end_at("", self.linker.text(key.as_key().as_str()))
    }

    /// A route's further names get the edges of its first.
    pub fn repeat_route_edges(&mut self) {
        let mut others = FxHashMap::<u32, Vec<u32>>::default();
        for (_, keys) in
            self.links.routes.declared.clone().iter().filter(|(_, keys)| keys.len() > 1)
        {
            let ends: Vec<_> = keys.iter().map(|key| self.route_end(key)).collect();
            others.insert(ends[0], ends[1..].to_vec());
        }
        if others.is_empty() {
            return;
        }
        let sent = std::mem::take(&mut self.links.channels.sent).into_iter().flat_map(|sent| {
            let further = others.get(&sent.from).into_iter().flatten();
            [sent].into_iter().chain(further.map(move |&from| Sent { from, ..sent }))
        });
        self.links.channels.sent = sent.collect();
        let with_repeats = |link: Link| {
            let from = others
                .get(&link.from)
                .into_iter()
                .flatten()
                .map(move |&from| Link { from, ..link });
            let to = others
                .get(&link.to)
                .filter(|_| link.outcome.is_resolved())
                .into_iter()
                .flatten()
                .map(move |&to| Link { to, ..link });
            [link].into_iter().chain(from).chain(to)
        };
        self.links.edges =
            std::mem::take(&mut self.links.edges).into_iter().flat_map(with_repeats).collect();
    }
}

impl<'a> Linker<'a> {
    fn route_names(&mut self, decl: DeclRef<'a>, route: &'a Route) -> Vec<String> {
        let text = |name| decl.file.facts.name(name);
        self.reader.begin_step(|| Question::Route(decl));
        let mut prefixes = self.prefixes_of_route(decl, route);
        prefixes.dedup_by(|one, other| one.path == other.path);
        let mut names = Vec::new();
        let mut texts = self.texts(decl.file, route.path);
        // As with a prefix, a base of which nothing is known counts as none.
        texts.iter_mut().for_each(Folded::drop_unknown_base);
        let paths = route_paths(&texts);
        for (prefix, path) in
            prefixes.iter().flat_map(|it| paths.iter().map(move |path| (it, path)))
        {
            // A constant may hold the method too.
            let spelled = path.split_once(' ').filter(|(word, _)| HTTP_METHODS.contains(word));
            let mut path = join_path(
                &prefix.path,
                spelled.map_or(path.as_str(), |it| it.1),
                route.final_slash,
            );
            // Where nothing gives it a path, it goes by the names of its class and its method.
            if let ("", &[(class, _), (method, _)]) = (&*path, &route.placeholders[..]) {
                path = [text(class), "/", text(method)].concat();
            }
            let name_for = |&method| {
                let method = spelled.map_or(text(method), |it| it.0);
                let name = route_name(method, &path, route.final_slash);
                let fill = |name: String, &(word, own)| name.replace(text(word), text(own));
                route.placeholders.iter().fold(name, fill)
            };
            names.extend(route.methods.iter().map(name_for));
        }
        self.reader.end_step(|| Finding::Names(names.clone()));
        names
    }
}

/// The texts that are wholly known. If none is, all of them, with `{name}` for what is not.
pub(super) fn route_paths(texts: &[Folded]) -> Vec<String> {
    let has_known = texts.iter().any(|text| text.known().is_some());
    let kept = texts.iter().filter(|text| !has_known || text.known().is_some());
    // A slash may stand on both sides of a constant's edge.
    kept.map(|text| text.spelled(|name| format!("{{{name}}}")).replace("//", "/")).collect()
}
