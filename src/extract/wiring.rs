//! What code means to a framework: routes, routers and their mounts, events and their listeners.
//!
//! Such a node is lowered as the code that it is, while the values of its parts are noted.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lowering::{Lowering, Want};
use super::rules::{Match, Options, Part, Role, Wiring};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, ExprId, LISTENER, MOUNT, NameId, Parameter, SiteRole, Space,
    join_route,
};
use crate::syntax::NodeId;

const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];
/// Stands for the method of a route that takes all of them.
const ANY_METHOD: &str = "ANY";

#[derive(Default)]
pub struct Wirings<'a> {
    /// The nodes that the walk is in, outermost first.
    open: Vec<Open<'a>>,
    has_prefixed_routers: bool,
}

struct Open<'a> {
    found: Match<'a>,
    /// The values of the parts that have been lowered.
    values: Vec<(Part, ExprId)>,
    /// The route that owns the code of a handler which is written in place.
    route: Option<DeclId>,
}

impl Wirings<'_> {
    pub fn is_idle(&self) -> bool {
        self.open.is_empty()
    }
}

impl Open<'_> {
    fn value(&self, part: Part) -> ExprId {
        self.values
            .iter()
            .rev()
            .find(|value| value.0 == part)
            .map_or(ExprId::ABSENT, |value| value.1)
    }
}

impl<'a> Lowering<'a> {
    pub fn lower_wired(
        &mut self,
        node: NodeId,
        code: Option<Match<'a>>,
        wiring: Option<Match<'a>>,
        want: Want,
    ) -> ExprId {
        let is_lambda =
            code.as_ref().is_some_and(|code| code.rule.role == Role::Define(DeclKind::Function));
        let handled = self
            .wirings
            .open
            .last()
            .filter(|open| is_lambda && open.found.get(Part::Value) == Some(node));
        let owner = handled.and_then(|open| open.route).unwrap_or(self.frame.owner);
        let outer_owner = std::mem::replace(&mut self.frame.owner, owner);

        let wiring = wiring.filter(|found| {
            !self.is_in_test(found)
                && (!found.has(Options::NESTED) || self.groups(node).next().is_some())
        });
        let is_wired = wiring.is_some();
        if let Some(found) = wiring {
            let route = (found.rule.role == Role::Wiring(Wiring::Route))
                .then(|| self.declare_route(&found));
            self.wirings.open.push(Open { found, values: Vec::new(), route });
        }
        let mut value = self.lower_code(node, code, want);
        if let Some(open) = self.wirings.open.pop_if(|_| is_wired) {
            value = self.wire(&open, value);
        }
        self.frame.owner = outer_owner;
        for open in self.wirings.open.iter_mut().rev().take(4) {
            let parts = open.found.captures.iter().filter(|capture| capture.1 == node);
            open.values.extend(parts.map(|capture| (capture.0, value)));
        }
        value
    }

    /// A route that a test sets up is no part of the program.
    fn is_in_test(&self, found: &Match) -> bool {
        let is_test = |id: DeclId| {
            let decl = &self.decls[id.index()];
            let name = self.names.get(decl.name);
            let is_named_so =
                ["test_", "Test", "Benchmark"].iter().any(|prefix| name.starts_with(prefix));
            decl.kind == DeclKind::Test
                || decl.flags.intersects(DeclFlags::TEST | DeclFlags::FIXTURE)
                || (decl.kind == DeclKind::Function && is_named_so)
        };
        !matches!(found.rule.role, Role::Wiring(Wiring::Listener | Wiring::Emit))
            && self.enclosing().any(is_test)
    }

    fn enclosing(&self) -> impl Iterator<Item = DeclId> {
        let parent = |id: &DeclId| (*id != DeclId::FILE).then(|| self.decls[id.index()].parent);
        std::iter::successors(Some(self.frame.decl), parent)
    }

    /// The groups whose body holds `node`, outermost first.
    fn groups(&self, node: NodeId) -> impl DoubleEndedIterator<Item = &Open<'a>> {
        self.wirings.open.iter().filter(move |open| {
            open.found.all(Part::Body).any(|body| self.tree.contains(body, node))
        })
    }

    fn literal(&self, node: NodeId) -> &'a str {
        let text = self.name_text(node);
        let quoted = text.find(['"', '\'']).filter(|&start| start < 3).map(|start| &text[start..]);
        quoted.map_or(text, |quoted| quoted.trim_matches(['"', '\'', '#']))
    }

    /// A rule's name spells the path, with `*` for the source and `?` for its singular.
    fn own_path(&self, found: &Match) -> String {
        let written = found.get(Part::Source).map_or("", |node| self.literal(node));
        match found.rule.name {
            template if template.contains(['/', '*', '.']) => {
                template.replace('*', written).replace('?', &singular(written))
            }
            _ => written.to_owned(),
        }
    }

    fn prefix_at(&self, node: NodeId) -> String {
        self.groups(node).fold(String::new(), |prefix, group| {
            join_route(&prefix, &self.own_path(&group.found), false)
        })
    }

    fn declare_route(&mut self, found: &Match<'a>) -> DeclId {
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

    fn wire(&mut self, open: &Open<'a>, value: ExprId) -> ExprId {
        let found = &open.found;
        let Role::Wiring(role) = found.rule.role else { return value };
        let inherited = self
            .groups(found.node)
            .rev()
            .map(|group| group.value(Part::Object))
            .find(|object| object.is_present());
        let object = inherited.unwrap_or(open.value(Part::Object));
        // With no part for it, it is the declaration that the node is or decorates.
        let subject = match found.get(Part::Value) {
            Some(_) => open.value(Part::Value),
            None if matches!(self.exprs[value.index()], Expr::Decl(_)) => value,
            None => self.push(Expr::Decl(self.frame.decl)),
        };
        match role {
            Wiring::Route => {
                let handler = self.spelled_handler(open).unwrap_or(subject);
                open.route
                    .into_iter()
                    .for_each(|route| self.finish_route(found, route, object, handler));
            }
            Wiring::Resource => self.resource(open, object),
            Wiring::Group => {}
            Wiring::Router => {
                let prefix = join_route(&self.prefix_at(found.node), &self.own_path(found), false);
                self.wirings.has_prefixed_routers |= !prefix.is_empty();
                let decl = self.add_wiring(DeclKind::Router, "", prefix, object, ExprId::ABSENT);
                return self.push(Expr::Router { of: value.or(ExprId::UNKNOWN), decl });
            }
            Wiring::Mount => {
                let child = found.get(Part::Path).map_or(subject, |node| {
                    let specifier = self.intern(node);
                    self.module(specifier)
                });
                let prefix = join_route(&self.prefix_at(found.node), &self.own_path(found), false);
                let id = self.add_wiring(DeclKind::Mount, MOUNT, prefix, object, child);
                self.decls[id.index()].flags |= found.rule.flags;
            }
            Wiring::Listener => {
                let is_named = !matches!(self.exprs[subject.index()], Expr::Decl(id) if !self.decls[id.index()].is_symbol());
                let handler =
                    if is_named { subject } else { self.push(Expr::Decl(self.frame.owner)) };
                self.add_wiring(
                    DeclKind::Listener,
                    LISTENER,
                    self.own_path(found),
                    object,
                    handler,
                );
            }
            Wiring::Emit => {
                let Some(node) = found.get(Part::Name) else { return value };
                let (event, name) = (self.names.intern(self.own_path(found)), self.intern(node));
                let expr = self.push(Expr::Keyword {
                    name: event,
                    value: if event == NameId::EMPTY { subject } else { object },
                });
                self.add_site(SiteRole::Emit, node, name, expr);
            }
        }
        value
    }

    fn add_wiring(
        &mut self,
        kind: DeclKind,
        name: &'static str,
        text: String,
        object: ExprId,
        value: ExprId,
    ) -> DeclId {
        let (name, text) = (self.names.intern(name), self.names.intern(text));
        let around: Vec<_> =
            self.enclosing().filter(|id| self.decls[id.index()].is_symbol()).collect();
        let id = self.add_decl(DeclId::FILE, kind, name, DeclFlags::empty());
        let bases = around.into_iter().map(|symbol| self.push(Expr::Decl(symbol))).collect();
        let decl = &mut self.decls[id.index()];
        decl.parameters.push(Parameter { name: text, ..Parameter::default() });
        (decl.flags, decl.annotation, decl.value, decl.bases) =
            (DeclFlags::empty(), object, value, bases);
        id
    }

    fn finish_route(&mut self, found: &Match, route: DeclId, router: ExprId, handler: ExprId) {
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
    fn spelled_handler(&mut self, open: &Open<'a>) -> Option<ExprId> {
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
    fn resource(&mut self, open: &Open<'a>, router: ExprId) {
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

    fn is_router(&self, expr: ExprId, depth: u32) -> bool {
        match self.exprs[expr.index()] {
            Expr::Router { .. } => true,
            _ if depth == 0 => false,
            Expr::FirstKnown(ref values) | Expr::Tuple(ref values) => {
                values.first().is_some_and(|&first| self.is_router(first, depth - 1))
            }
            Expr::Element { of, index: 0 } => self.is_router(of, depth - 1),
            _ => false,
        }
    }

    /// A function that is given a router with a prefix adds its routes below that prefix.
    pub fn mount_passed_routers(&mut self) {
        if !self.wirings.has_prefixed_routers {
            return;
        }
        for index in 0..self.exprs.len() {
            let Expr::Call { callee, ref arguments } = self.exprs[index] else { continue };
            if let Some(router) =
                arguments.iter().copied().find(|&argument| self.is_router(argument, 4))
            {
                self.add_wiring(DeclKind::Mount, MOUNT, String::new(), router, callee);
            }
        }
    }
}

fn singular(plural: &str) -> String {
    let plural = plural.rsplit('/').next().unwrap_or(plural);
    let endings =
        [("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("uses", "us"), ("s", "")];
    let cut =
        endings.iter().find_map(|(ending, own)| Some([plural.strip_suffix(ending)?, own].concat()));
    cut.unwrap_or_else(|| plural.to_owned())
}
