//! What only a few kinds of declaration have, kept beside them so that the rest do not pay for it.

use serde::{Deserialize, Serialize};

use super::{Action, DeclId, Evidence, ExprId, Listener, Mount, NameId, Placement, Route, Router};

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub enum Detail {
    Route(Route),
    Router(Router),
    Mount(Mount),
    Listener(Listener),
    Action(Action),
    /// The names that a star import leaves out.
    Excluded(Vec<NameId>),
    /// How an import starts, and the path that a bundler puts in the place of that.
    PathAlias([NameId; 2]),
    /// The text of a constant, or of the path that a function returns. It counts as its value.
    Text(ExprId),
    /// The symbol that generates it.
    Source(DeclId),
    /// The sends to which a function may hand the address that it is given.
    Relay(Vec<ExprId>),
}

/// A reference into one of the tables of [`super::Facts`].
pub enum IdMut<'a> {
    Name(&'a mut NameId),
    Expr(&'a mut ExprId),
    Decl(&'a mut DeclId),
}

impl Detail {
    /// Visits all that it refers to, for whoever renumbers or hashes that.
    pub fn for_each_id(&mut self, mut visit: impl FnMut(IdMut)) {
        use IdMut::{Expr, Name};
        match self {
            Self::Route(Route {
                methods,
                path,
                alias,
                class,
                actions,
                final_slash: _,
                placement,
                placeholders,
                evidence,
            }) => {
                if let Some(Evidence { router, router_packages, handler, handler_packages }) =
                    evidence
                {
                    [router, handler].into_iter().map(Expr).for_each(&mut visit);
                    [router_packages, handler_packages].into_iter().map(Name).for_each(&mut visit);
                }
                let words = placeholders.iter_mut().flat_map(|(word, text)| [word, text]);
                methods.iter_mut().chain(actions).chain(words).map(Name).for_each(&mut visit);
                [path, alias, class].into_iter().map(Expr).for_each(&mut visit);
                placement.iter_mut().flat_map(Placement::ids).for_each(visit);
            }
            Self::Router(Router { prefix, namespace, final_slash: _, call, placement }) => {
                placement.ids().chain([prefix, namespace, call].map(Expr)).for_each(visit);
            }
            Self::Mount(Mount { prefix, namespace, placement, mounted, router_prefix: _ }) => {
                placement.ids().chain([prefix, namespace, mounted].map(Expr)).for_each(visit);
            }
            Self::Listener(Listener { event, emitter, handler }) => {
                event.iter_mut().map(Name).chain([Expr(emitter), Expr(handler)]).for_each(visit);
            }
            Self::Action(Action { methods, path, alias, is_of_item: _ }) => {
                methods.iter_mut().map(Name).chain([Expr(path), Expr(alias)]).for_each(visit);
            }
            Self::Text(text) => visit(Expr(text)),
            Self::Relay(sends) => sends.iter_mut().map(Expr).for_each(visit),
            Self::Source(source) => visit(IdMut::Decl(source)),
            Self::PathAlias(names) => names.iter_mut().map(Name).for_each(visit),
            Self::Excluded(names) => names.iter_mut().map(Name).for_each(visit),
        }
    }
}

impl Placement {
    fn ids(&mut self) -> impl Iterator<Item = IdMut<'_>> {
        self.symbols.iter_mut().map(IdMut::Decl).chain([IdMut::Expr(&mut self.router)])
    }
}
