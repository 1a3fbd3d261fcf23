//! What code declares to a framework: routes, the routers and mounts above them, and listeners.
//!
//! A [`Route`] has a path of its own. Its [`Placement`] leads to a [`Router`] or a symbol, which a
//! [`Mount`] in any file can put below a prefix and another router. The linker joins these paths.

use serde::{Deserialize, Serialize};

use super::{DeclId, ExprId, NameId};

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Route {
    pub methods: Vec<NameId>,
    /// A text, with the prefixes of the groups that it is written in.
    pub path: ExprId,
    /// A text: the name by which it is found on [`ROUTE_NAMES_CHANNEL`]. Absent if it has none.
    pub alias: ExprId,
    /// The [`super::Expr::Handler`] that may be a class with routes of its own, or else absent.
    pub class: ExprId,
    /// The method of that class for each of its `methods`, if it names them.
    pub actions: Vec<NameId>,
    pub final_slash: FinalSlash,
    /// `None` if its path takes no prefix.
    pub placement: Option<Placement>,
    /// Words that its path or a prefix may hold, each with the text that takes its place.
    pub placeholders: Vec<(NameId, NameId)>,
    /// `None` if it is a route by how it is written.
    pub evidence: Option<Evidence>,
}

/// What can show that a call is one of a framework. Packages have spaces between them.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Evidence {
    pub router: ExprId,
    pub router_packages: NameId,
    pub handler: ExprId,
    /// Those of the types that a handler takes, or that its maker returns.
    pub handler_packages: NameId,
}

/// What a call such as `Router()` makes.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Router {
    /// A text.
    pub prefix: ExprId,
    /// A text that goes before the names of its routes. Absent if it has none.
    pub namespace: ExprId,
    /// How the paths end that it makes for a class.
    pub final_slash: FinalSlash,
    pub call: ExprId,
    pub placement: Placement,
}

/// A method that adds a route to those of its class.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Action {
    pub methods: Vec<NameId>,
    /// Texts, which are absent if its own name serves.
    pub path: ExprId,
    pub alias: ExprId,
    /// It is about one item of a collection.
    pub is_of_item: bool,
}

/// Puts a router, or a symbol with routes in it, below a prefix.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Mount {
    /// A text.
    pub prefix: ExprId,
    /// As that of a [`Router`].
    pub namespace: ExprId,
    pub placement: Placement,
    pub mounted: ExprId,
    pub router_prefix: RouterPrefix,
}

/// What holds a route, a router or a mount.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Placement {
    /// The router that it is added to, if one is written.
    pub router: ExprId,
    /// The symbols around it, innermost first.
    pub symbols: Vec<DeclId>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Listener {
    /// `None` if it takes the events of the type of its handler's first parameter.
    pub event: Option<NameId>,
    /// Absent if it listens to any.
    pub emitter: ExprId,
    pub handler: ExprId,
}

/// What the path `/` makes below the prefix `/a`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FinalSlash {
    /// `/a`
    #[default]
    Dropped,
    /// `/a/`
    Kept,
}

/// What becomes of a router's own prefix below that of a mount.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RouterPrefix {
    #[default]
    Kept,
    Replaced,
    /// A class mounts its base, whose routes it serves in the place of the base's own mounts.
    Inherited,
    /// The mount only gives the router its own prefix, and puts it nowhere.
    Set,
    /// The mount is in a subclass of a router, and makes the prefix of each instance from that.
    OfInstances,
}

/// The edge that leads from a sender to what serves it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Effect {
    #[default]
    Requests,
    Calls,
    References,
    Imports,
    Handles,
}

/// The kind of a mount that gives the routes in a folder the paths of their own folders.
pub const FOLDER_MOUNT: &str = "loaded folder";

/// Stands in a text for a part that is not written there.
pub const HOLE: char = '\0';

/// The channel that routes serve, by method and path.
pub const HTTP_CHANNEL: &str = "http";
/// The channel that routes serve by the names that they are given.
pub const ROUTE_NAMES_CHANNEL: &str = "route name";
/// The channel that every file serves, by its path.
pub const FILES_CHANNEL: &str = "files";

pub const HTTP_METHODS: &[&str] =
    &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];

/// The method that a word such as `PostMapping` or `http.MethodPost` holds.
pub fn http_method(word: &str) -> Option<&'static str> {
    let word = word.to_ascii_uppercase();
    HTTP_METHODS.iter().copied().find(|method| word.contains(method))
}

/// Whether a module's path is that of the package, or of a part of it.
pub fn is_of_package(path: &str, package: &str) -> bool {
    path.strip_prefix(package)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.', ':', '\\']))
}

/// The method of a route that takes all of them.
pub const ANY_METHOD: &str = "ANY";

/// The name of a route's symbol: `GET /users/:id`.
pub fn route_name(method: &str, path: &str, final_slash: FinalSlash) -> String {
    [method, " ", &join_path("/", path, final_slash)].concat()
}

pub fn is_route_name(name: &str) -> bool {
    name.contains(" /")
}

/// One prefix below another.
pub fn join_prefix(outer: &str, inner: &str) -> String {
    join_path(outer, inner, FinalSlash::Dropped)
}

/// A path below a prefix. A leading `..` takes the last segment off the prefix, and the `^` of a
/// regular expression is dropped.
pub fn join_path(prefix: &str, path: &str, final_slash: FinalSlash) -> String {
    if let Some(rest) = path.strip_prefix("..") {
        let outer = prefix.rsplit_once('/').map_or("", |(outer, _)| outer);
        return join_path(outer, rest, final_slash);
    }
    match (prefix, path.trim_start_matches(['/', '^'])) {
        ("", _) => path.to_owned(),
        (_, "") if path.is_empty() || final_slash == FinalSlash::Dropped => prefix.to_owned(),
        (_, rest) => [prefix.trim_end_matches('/'), "/", rest].concat(),
    }
}

/// Whether the address has the constant parts of the template, in their order.
pub fn fits_template(template: &str, address: &str) -> bool {
    if !template.contains(HOLE) {
        return template == address;
    }
    let mut pieces = template.split(HOLE);
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = address.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let skip = |rest: &'_ str, piece: &str| rest.find(piece).map(|start| start + piece.len());
    middle.is_some_and(|middle| {
        pieces.try_fold(0, |start, piece| Some(start + skip(&middle[start..], piece)?)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slash_stands_between_a_prefix_and_a_path() {
        assert_eq!(join_prefix("/api/", "/users"), "/api/users");
        assert_eq!(join_path("/api", "/", FinalSlash::Dropped), "/api");
        assert_eq!(join_path("/api", "/", FinalSlash::Kept), "/api/");
        assert_eq!(join_prefix("/users/:user_id", "../:id"), "/users/:id");
    }

    #[test]
    fn a_template_fits_by_its_constant_parts() {
        assert!(fits_template("mail/\0-body.\0", "mail/alert-body.html"));
        assert!(!fits_template("mail/\0-body.\0", "mail/alert-subject.html"));
        assert!(!fits_template("ab\0ba", "aba"));
    }
}
