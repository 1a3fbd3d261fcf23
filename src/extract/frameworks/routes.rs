//! Declares routes: their methods, their paths and the handlers that they spell out.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Open;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Options, Part, Role, Wiring};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, Parameter, SiteRole, Space, join_route,
};

const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];

/// Stands for the method of a route that takes all of them.
const ANY_METHOD: &str = "ANY";

impl<'a> Lowering<'a> {
    pub fn declare_route(&mut self, found: &Match<'a>) -> DeclId {
        let mut path = self.own_path(found);
        let method = |word: &str| {
            METHODS.iter().copied().find(|method| word.to_ascii_uppercase().contains(method))
        };
        let listed = found.all(Part::Item).filter_map(|node| method(self.tree.text(node)));
        let mut methods: Vec<_> = listed.collect();
        if let Some((word, rest)) = path.split_once(' ').filter(|(word, _)| METHODS.contains(word))
        {
            methods.extend(method(word));
            path = rest.trim().to_owned();
        }
        if methods.is_empty() {
            let named = found.get(Part::Name).and_then(|node| method(self.tree.text(node)));
            methods.push(named.or_else(|| method(found.rule.via)).unwrap_or(ANY_METHOD));
        }
        self.add_route(found, &methods, &path)
    }

    fn add_route(&mut self, found: &Match<'a>, methods: &[&'static str], path: &str) -> DeclId {
        let keeps_slash = found.rule.flags.contains(DeclFlags::CONSTANT);
        let path = join_route(&self.prefix_at(found.node), path, keeps_slash);
        let name =
            self.names.intern([methods[0], " ", &join_route("/", &path, keeps_slash)].concat());
        let around: Vec<_> =
            self.enclosing().filter(|id| self.decls[id.index()].is_symbol()).collect();
        let id = self.add_decl(DeclId::FILE, DeclKind::Route, name, found.rule.flags);
        let words = [self.names.intern(path)]
            .into_iter()
            .chain(methods.iter().map(|&method| self.names.intern(method)))
            .collect::<Vec<_>>();
        let bases = around.into_iter().map(|symbol| self.push(Expr::Decl(symbol))).collect();
        let decl = &mut self.decls[id.index()];
        (decl.flags, decl.bases) = (found.rule.flags | DeclFlags::SYMBOL, bases);
        decl.parameters =
            words.into_iter().map(|name| Parameter { name, ..Parameter::default() }).collect();

        let handler = found.get(Part::Value);
        let is_in_place = handler.is_some_and(|node| {
            self.rules.role_of(&self.tree, node) == Some(Role::Define(DeclKind::Function))
        });
        let anchor = found.get(Part::Source).or(found.get(Part::Name));
        self.locate(id, found.node, anchor, handler.filter(|_| is_in_place), &Default::default());
        // The tokens stay with the symbol around it, whose code runs them.
        let tokens = handler.into_iter().flat_map(|node| self.tree.descendants(node));
        let tokens = tokens.filter(|&node| self.tree.is_leaf(node) && !self.tree.is_comment(node));
        let decorated = self.names.get(self.decls[self.frame.owner.index()].name);
        let words =
            tokens.map(|node| self.tree.text(node)).chain(handler.is_none().then_some(decorated));
        let hash = words.fold(1, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash));
        let draft = &mut self.drafts[id.index()];
        draft.fixed_hashes = Some((0, hash));
        // In a chain of calls, the node starts with the routes before this one.
        if let Some(start) = found
            .get(Part::Object)
            .and(found.get(Part::Name))
            .map(|name| self.tree.range(name).start)
            && self.tree.position(start).0 > self.tree.position(draft.extent.start).0
        {
            (draft.extent.start, draft.signature.start, draft.first) = (start, start, None);
        }
        if is_in_place {
            let route = self.push(Expr::Decl(id));
            self.add_site(SiteRole::Reference, anchor.unwrap_or(found.node), name, route);
        }
        id
    }

    pub fn finish_route(&mut self, found: &Match, route: DeclId, router: ExprId, handler: ExprId) {
        self.decls[route.index()].annotation = router;
        let node = found
            .get(Part::Value)
            .or(found.get(Part::Source))
            .or(found.get(Part::Name))
            .unwrap_or(found.node);
        let name = match self.exprs[self.named_part(handler).index()] {
            Expr::Name { name, .. } | Expr::Member { name, .. } => name,
            Expr::Decl(id) => self.decls[id.index()].name,
            _ => NameId::EMPTY,
        };
        let expr = self.push(Expr::Keyword { name: NameId::EMPTY, value: handler });
        let owner = std::mem::replace(&mut self.frame.owner, route);
        self.add_site(SiteRole::Handler, node, name, expr);
        self.frame.owner = owner;
    }

    /// A handler that strings name: an `@alias` of a `@type`, or one in the language's own spelling.
    pub fn spelled_handler(&mut self, open: &Open<'a>) -> Option<ExprId> {
        // With no handler named, a route inside a resource goes to the action of its own name.
        let is_bare = open.found.has(Options::NESTED) && open.found.get(Part::Value).is_none();
        let action = self.literal(
            open.found.get(Part::Alias).or(open.found.get(Part::Source).filter(|_| is_bare))?,
        );
        Some(self.action_of(open, action))
    }

    fn action_of(&mut self, open: &Open<'a>, action: &str) -> ExprId {
        let groups: Vec<_> = self.groups(open.found.node).chain([open]).collect();
        let named = groups.iter().rev().find_map(|group| group.found.get(Part::Type));
        // A group's `@path` is a namespace of controllers, and a resource is a controller.
        let folders = groups.iter().filter_map(|group| {
            group.found.get(Part::Path).or(group
                .found
                .get(Part::Source)
                .filter(|_| group.found.rule.flags.contains(DeclFlags::NAMESPACE)))
        });
        let mut spelled: String = folders.flat_map(|folder| [self.literal(folder), "/"]).collect();
        let resource = groups
            .iter()
            .rev()
            .find(|group| group.found.rule.role == Role::Wiring(Wiring::Resource));
        if let Some(resource) = resource.filter(|_| !action.contains('#')) {
            spelled.extend([
                resource.found.get(Part::Source).map_or("", |node| self.literal(node)),
                resource.found.rule.implicit,
                "#",
            ]);
        }
        spelled.push_str(action);
        let (class, action) = match named {
            Some(node) => (self.tree.text(node).replace('\\', "."), action.to_owned()),
            None => {
                let path = (self.conventions.handler_path)(&spelled).unwrap_or_default();
                let (class, action) = path.rsplit_once('.').unwrap_or_default();
                (class.to_owned(), action.to_owned())
            }
        };
        let (of, name) = (self.spelled_path(&class).or(ExprId::UNKNOWN), self.names.intern(action));
        let of = self.push(Expr::Instance { of, arguments: Box::default() });
        self.push(Expr::Member { of, name, space: Space::Callee })
    }

    /// `via` lists the routes, each as `METHOD path action;`.
    pub fn resource(&mut self, open: &Open<'a>, router: ExprId) {
        let found = &open.found;
        let written = found.get(Part::Source).map_or("", |node| self.literal(node));
        for entry in found.rule.via.split(';') {
            let [method, path, action] = entry.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            let lists = |part| {
                found.all(part).any(|node| {
                    self.tree
                        .text(node)
                        .split(|letter: char| !letter.is_alphabetic())
                        .any(|word| word == action)
                })
            };
            if lists(Part::Except) || (found.get(Part::Item).is_some() && !lists(Part::Item)) {
                continue;
            }
            let route = self.add_route(
                found,
                &[method],
                &path.replace('*', written).replace('?', &singular(written)),
            );
            let handler = self.action_of(open, action);
            self.finish_route(found, route, router, handler);
        }
    }
}

pub fn singular(plural: &str) -> String {
    let plural = plural.rsplit('/').next().unwrap_or(plural);
    let endings =
        [("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("uses", "us"), ("s", "")];
    let cut =
        endings.iter().find_map(|(ending, own)| Some([plural.strip_suffix(ending)?, own].concat()));
    cut.unwrap_or_else(|| plural.to_owned())
}
