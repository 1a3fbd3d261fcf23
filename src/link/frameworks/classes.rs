//! A class as the handler of a route: the methods that then run, and the routes that it adds.

use super::routes::route_paths;
use crate::facts::{
    ANY_METHOD, DeclKind, Detail, Expr, ExprId, FinalSlash, Route, Site, Space, SymbolKeyBuf,
    join_path, route_name,
};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Decls, EdgeKind, Linker, Outcome, SourceFile, Ty};

/// How a language's frameworks name routes, and run a class for one.
pub struct Routing {
    /// The constant by which a module names the namespace of its routes, and the sign after that.
    pub namespace_constant: Option<(&'static str, &'static str)>,
    /// A route's name that starts with this sign is in the namespace of the code around it.
    pub relative_sign: Option<&'static str>,
    /// The routes that stand for one whose handler is a class. With none, that one stays.
    pub routes_of_class: for<'a> fn(&mut Linker<'a>, DeclRef<'a>, &Given) -> Vec<ClassRoute<'a>>,
    /// The methods that handle the requests of a class, each with the HTTP method or the action
    /// that it runs for, unless it runs for all.
    pub handlers: &'static [(&'static str, &'static str)],
    /// The same for the methods that the framework calls on the way.
    pub hooks: &'static [(&'static str, &'static str)],
}

impl Routing {
    pub const NONE: Self = Self {
        namespace_constant: None,
        relative_sign: None,
        routes_of_class: |_, _, _| Vec::new(),
        handlers: &[],
        hooks: &[],
    };
}

/// What a route that is given a class says itself.
pub struct Given {
    /// Its name, with the namespaces of the groups that it is written in.
    pub alias: Option<String>,
    /// That of its router.
    pub final_slash: FinalSlash,
}

pub struct ClassRoute<'a> {
    pub method: &'a str,
    /// What follows the path of the route that is given the class.
    pub path: String,
    pub alias: Option<String>,
    /// The name of the method that handles it, which a dependency may declare.
    pub action: &'a str,
}

/// A method that has said which route it adds.
pub struct MarkedAction<'a> {
    pub name: &'a str,
    pub methods: Vec<&'a str>,
    pub path: Option<String>,
    pub alias: Option<String>,
    pub is_of_item: bool,
}

impl<'a> Writer<'a> {
    /// Returns whether the class has routes, which then take the place of this one.
    pub(super) fn expand_class(
        &mut self,
        decl: DeclRef<'a>,
        route: &'a Route,
        key_of: &mut dyn FnMut(String) -> SymbolKeyBuf,
    ) -> bool {
        let (file, facts) = (self.file, &self.file.facts);
        let Expr::Handler { of, adapter } = *facts.expr(route.class) else { return false };
        let handlers = self.linker.handlers(file, of, facts.name(adapter));
        let Some(&class) = handlers.first().filter(|it| it.kind().is_class()) else { return false };
        let router = route.placement.as_ref().and_then(|it| self.linker.origin(file, it.router));
        let final_slash = match router.and_then(DeclRef::detail) {
            Some(Detail::Router(router)) => router.final_slash,
            _ => FinalSlash::Kept,
        };
        let given = Given { alias: self.linker.known_text(file, route.alias), final_slash };
        let routing = &file.semantics.frameworks.routing;
        let listed = |(&method, &action)| ClassRoute {
            method: facts.name(method),
            path: String::new(),
            alias: given.alias.clone(),
            action: facts.name(action),
        };
        let inner = match route.actions.len() == route.methods.len() {
            true => route.methods.iter().zip(&route.actions).map(listed).collect(),
            false => (routing.routes_of_class)(&mut self.linker, class, &given),
        };
        let is_own = |site: &&Site| site.owner == decl.id && site.expr == route.class;
        self.linker.spend(facts.sites.len());
        let Some(site) = facts.sites.iter().find(is_own).filter(|_| !inner.is_empty()) else {
            return false;
        };
        let paths = route_paths(&self.linker.texts(file, route.path));
        let prefixes = self.linker.prefixes_of_route(decl, route);
        for same_path in prefixes.chunk_by(|one, other| one.path == other.path) {
            for (path, own) in paths.iter().flat_map(|it| inner.iter().map(move |own| (it, own))) {
                let path = join_path(&same_path[0].path, path, FinalSlash::Kept);
                let path = join_path(&path, &own.path, FinalSlash::Kept);
                let key = key_of(route_name(own.method, &path, FinalSlash::Kept));
                let from = self.route_end(&key);
                for prefix in same_path {
                    own.alias.iter().for_each(|alias| self.serve_below(prefix, alias, from));
                }
                let action = self.linker.own_methods(class, own.action);
                self.link_all(site, EdgeKind::Handles, from, &[class]);
                self.link_all(site, EdgeKind::Handles, from, &action);
                self.link_methods(
                    site,
                    EdgeKind::Calls,
                    from,
                    class,
                    [own.method, own.action],
                    routing.hooks,
                );
                self.links.routes.by_path.push((decl.key().as_str().to_owned(), key));
            }
        }
        true
    }

    /// The edges from a route to the methods of the class that is its handler.
    pub(super) fn run_class(&mut self, site: &Site, class: DeclRef<'a>) {
        let (route, routing) =
            (self.file.root().with_id(site.owner), &self.file.semantics.frameworks.routing);
        let method = match route.detail() {
            Some(Detail::Route(Route { methods, .. })) if let [only] = methods[..] => {
                self.file.facts.name(only)
            }
            _ => ANY_METHOD,
        };
        let from = self.end(route);
        self.link_methods(site, EdgeKind::Handles, from, class, [method, ""], routing.handlers);
        self.link_methods(site, EdgeKind::Calls, from, class, [method, ""], routing.hooks);
    }

    fn link_methods(
        &mut self,
        site: &Site,
        kind: EdgeKind,
        from: u32,
        class: DeclRef<'a>,
        [method, action]: [&str; 2],
        names: &'static [(&'static str, &'static str)],
    ) {
        let runs = |own: &str| ["", method, action].contains(&own) || method == ANY_METHOD;
        for (name, _) in names.iter().filter(|entry| runs(entry.1)) {
            let targets = self.linker.own_methods(class, name);
            self.link_all(site, kind, from, &targets);
        }
    }

    fn link_all(&mut self, site: &Site, kind: EdgeKind, from: u32, targets: &[DeclRef<'a>]) {
        for &target in targets {
            let to = self.end(target);
            self.push(site, kind, Outcome::Inferred, from, to);
        }
    }
}

impl<'a> Linker<'a> {
    /// The methods of that name that the repository gives to instances of the class.
    pub fn own_methods(&mut self, class: DeclRef<'a>, name: &'a str) -> Decls<'a> {
        let mut methods = self.own_members(class, name);
        methods.retain(|decl| decl.kind() == DeclKind::Function);
        methods
    }

    /// The first in the repository, even if a foreign base before it may have one too.
    pub fn own_members(&mut self, class: DeclRef<'a>, name: &'a str) -> Decls<'a> {
        for owner in self.own_classes(class) {
            let mut members = self.reader.children_named(owner, name);
            members.retain(|decl| decl.decl().is_symbol());
            if !members.is_empty() {
                return members;
            }
        }
        Decls::new()
    }

    /// The class, and those of its ancestors that the repository declares.
    pub(super) fn own_classes(&mut self, class: DeclRef<'a>) -> Decls<'a> {
        let bases = self.lineage(class).iter().filter_map(|base| match base.ty {
            Ty::Instance(base, _) if !base.file.is_prelude() => Some(base),
            _ => None,
        });
        [class].into_iter().chain(bases).collect()
    }

    /// The names of the other ancestors.
    pub fn foreign_bases(&mut self, class: DeclRef<'a>) -> Vec<&'a str> {
        let is_own = |ty: &Ty| matches!(ty, Ty::Instance(base, _) if !base.file.is_prelude());
        self.lineage(class).iter().map(|it| it.ty).filter(|ty| !is_own(ty)).map(Ty::name).collect()
    }

    /// Those of the class and those that it inherits.
    pub fn marked_actions(&mut self, class: DeclRef<'a>) -> Vec<MarkedAction<'a>> {
        let mut actions: Vec<MarkedAction> = Vec::new();
        for owner in self.own_classes(class) {
            for method in self.reader.members(owner.file, owner.name()) {
                let Some(Detail::Action(action)) = method.detail() else { continue };
                if !method.is_child_of(owner) || actions.iter().any(|it| it.name == method.name()) {
                    continue;
                }
                actions.push(MarkedAction {
                    name: method.name(),
                    methods: action.methods.iter().map(|&it| owner.file.facts.name(it)).collect(),
                    path: self.known_text(owner.file, action.path),
                    alias: self.known_text(owner.file, action.alias),
                    is_of_item: action.is_of_item,
                });
            }
        }
        actions
    }

    /// The names in the chain of members and calls that a variable is set to, from its end.
    pub fn names_in_value(&mut self, variable: DeclRef<'a>) -> Vec<&'a str> {
        let (facts, mut names) = (&variable.file.facts, Vec::new());
        let mut expr = self.reader.value(variable);
        loop {
            expr = match *facts.expr(expr) {
                Expr::Call { callee, .. } => callee,
                Expr::Member { of, name, space: Space::Value | Space::Callee, .. } => {
                    names.push(facts.name(name));
                    of
                }
                Expr::Name { name, .. } => break names.push(facts.name(name)),
                _ => break,
            };
        }
        names
    }

    fn known_text(&mut self, file: &'a SourceFile, text: ExprId) -> Option<String> {
        self.texts(file, text).first()?.known().map(str::to_owned)
    }
}
