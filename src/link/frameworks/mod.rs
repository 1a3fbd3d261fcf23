//! Writes the edges of routes and events, and the full names of routes.

pub mod events;
pub mod routes;

use rustc_hash::FxHashMap;

use super::edges::Writer;
use super::{EdgeKind, Link, Outcome};
use crate::facts::{DeclKind, Expr, KeyParts, Ordinals, Site, SiteRole};

impl Writer<'_> {
    pub fn name_routes(&mut self) {
        let mut ordinals = Ordinals::default();
        let mut key_of = |name: String| {
            ordinals.make_unique(KeyParts { name: &name, ..Default::default() }.spell())
        };
        for route in self.file.decls().filter(|decl| decl.kind() == DeclKind::Route) {
            self.linker.start_site();
            let keys: Vec<_> =
                self.linker.route_names(route).into_iter().map(&mut key_of).collect();
            self.route_keys.extend(
                keys.first().map(|key| (route.id, self.linker.text(key.as_key().as_str()))),
            );
            self.links.routes.declared.push((route.key().as_str().to_owned(), keys));
        }
        for (name, handler) in self.file.semantics.modules.routes_by_path(self.file) {
            let key = key_of(name);
            let (from, to) =
                (self.end_at("", self.linker.text(key.as_key().as_str())), self.end(handler));
            let name = self.names.intern(handler.name());
            // What makes it a route is the file's path, which has no line.
            let link = Link {
                kind: EdgeKind::Handles,
                outcome: Outcome::Inferred,
                from,
                to,
                line: 1,
                column: 1,
                name,
                is_eager: false,
            };
            self.links.edges.push(link);
            self.links.routes.by_path.push((handler.key().as_str().to_owned(), key));
        }
    }

    pub fn hop(&mut self, site: &Site) {
        let Expr::Keyword { name, value } = *self.file.facts.expr(site.expr) else { return };
        let (kind, targets) = match site.role {
            SiteRole::Emit => (
                EdgeKind::Calls,
                self.linker.listeners(self.file, self.file.facts.name(name), value),
            ),
            _ => (EdgeKind::Handles, self.linker.handlers(self.file, value)),
        };
        for target in targets {
            if target != self.file.root().with_id(site.owner) {
                self.edge(site, kind, Outcome::Inferred, target);
            }
        }
    }

    /// A route's further names get the edges of its first.
    pub fn repeat_route_edges(&mut self) {
        let mut others = FxHashMap::<u32, Vec<u32>>::default();
        for (_, keys) in
            self.links.routes.declared.clone().iter().filter(|(_, keys)| keys.len() > 1)
        {
            let ends: Vec<_> = keys
                .iter()
                .map(|key| self.end_at("", self.linker.text(key.as_key().as_str())))
                .collect();
            others.insert(ends[0], ends[1..].to_vec());
        }
        if others.is_empty() {
            return;
        }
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
