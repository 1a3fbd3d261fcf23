//! What code means to a framework: routes, routers and their mounts, events and their listeners.
//!
//! Such a node is lowered as the code that it is, while the values of its parts are noted.

pub mod routes;

use super::lowering::{Lowering, Want};
use super::rules::{Match, Options, Part, Role, Wiring};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, ExprId, LISTENER, MOUNT, NameId, Parameter, SiteRole,
    join_route,
};
use crate::syntax::NodeId;
use routes::singular;

#[derive(Default)]
pub struct Wirings<'a> {
    /// The nodes that the walk is in, outermost first.
    open: Vec<Open<'a>>,
    has_prefixed_routers: bool,
}

pub(super) struct Open<'a> {
    pub found: Match<'a>,
    /// The values of the parts that have been lowered.
    values: Vec<(Part, ExprId)>,
    /// The route that owns the code of a handler which is written in place.
    pub route: Option<DeclId>,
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

    pub(super) fn enclosing(&self) -> impl Iterator<Item = DeclId> {
        let parent = |id: &DeclId| (*id != DeclId::FILE).then(|| self.decls[id.index()].parent);
        std::iter::successors(Some(self.frame.decl), parent)
    }

    /// The groups whose body holds `node`, outermost first.
    pub(super) fn groups(&self, node: NodeId) -> impl DoubleEndedIterator<Item = &Open<'a>> {
        self.wirings.open.iter().filter(move |open| {
            open.found.all(Part::Body).any(|body| self.tree.contains(body, node))
        })
    }

    pub(super) fn literal(&self, node: NodeId) -> &'a str {
        let text = self.name_text(node);
        let quoted = text.find(['"', '\'']).filter(|&start| start < 3).map(|start| &text[start..]);
        quoted.map_or(text, |quoted| quoted.trim_matches(['"', '\'', '#']))
    }

    /// A rule's name spells the path, with `*` for the source and `?` for its singular.
    pub(super) fn own_path(&self, found: &Match) -> String {
        let written = found.get(Part::Source).map_or("", |node| self.literal(node));
        match found.rule.name {
            template if template.contains(['/', '*', '.']) => {
                template.replace('*', written).replace('?', &singular(written))
            }
            _ => written.to_owned(),
        }
    }

    pub(super) fn prefix_at(&self, node: NodeId) -> String {
        self.groups(node).fold(String::new(), |prefix, group| {
            join_route(&prefix, &self.own_path(&group.found), false)
        })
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
