//! What code means to a framework. Which code that is, a language's `frameworks.scm` says.
//!
//! A node with a [`FrameworkRole`] is lowered as the code that it is. Meanwhile it is an
//! [`OpenNode`], which collects the values of its parts and is a [group](groups) to the nodes
//! inside it. Then [`routes`], [`routers`] or [`events`] declare what it stands for.

mod events;
mod groups;
mod handlers;
mod paths;
mod routers;
mod routes;

use super::lowering::{Lowering, Want};
use super::rules::{FrameworkRole, Match, Part, Role};
use crate::facts::{DeclFlags, DeclId, DeclKind, Detail, Expr, ExprId};
use crate::syntax::NodeId;
pub use handlers::SpelledHandler;

/// A node can be a part of this many of the open nodes around it.
const MAX_SHARERS: usize = 4;
/// How the name of a function starts that a test runner finds by its name.
const TEST_PREFIXES: &[&str] = &["test_", "Test", "Benchmark"];

#[derive(Default)]
pub struct FrameworkState<'a> {
    /// The nodes that the walk is in, outermost first.
    open: Vec<OpenNode<'a>>,
    has_prefixed_routers: bool,
}

impl FrameworkState<'_> {
    pub fn is_idle(&self) -> bool {
        self.open.is_empty()
    }
}

struct OpenNode<'a> {
    found: Match<'a>,
    /// The values of the parts that have been lowered.
    values: Vec<(Part, ExprId)>,
    /// The route that it is, which owns the code of a handler that is written in place.
    route: Option<DeclId>,
}

impl OpenNode<'_> {
    fn value(&self, part: Part) -> ExprId {
        let last = self.values.iter().rev().find(|value| value.0 == part);
        last.map_or(ExprId::ABSENT, |value| value.1)
    }
}

impl<'a> Lowering<'a> {
    /// Lowers a node that means something to a framework, or that stands inside one that does.
    pub fn lower_in_framework(
        &mut self,
        node: NodeId,
        code: Option<Match<'a>>,
        meaning: Option<Match<'a>>,
        want: Want,
    ) -> ExprId {
        let is_lambda =
            code.as_ref().is_some_and(|code| code.rule.role == Role::Define(DeclKind::Function));
        let innermost = self.frameworks.open.last();
        let handled =
            innermost.filter(|open| is_lambda && open.found.get(Part::Value) == Some(node));
        let owner = handled.and_then(|open| open.route).unwrap_or(self.frame.owner);
        let outer_owner = std::mem::replace(&mut self.frame.owner, owner);

        let meaning = meaning.filter(|found| self.counts_here(found));
        let is_open = meaning.is_some();
        if let Some(found) = meaning {
            let is_route = found.rule.role == Role::Framework(FrameworkRole::Route);
            let route = is_route.then(|| self.declare_route(&found));
            self.frameworks.open.push(OpenNode { found, values: Vec::new(), route });
        }
        let mut value = self.lower_code(node, code, want);
        if let Some(open) = self.frameworks.open.pop_if(|_| is_open) {
            value = self.close(&open, value);
        }
        self.frame.owner = outer_owner;
        for open in self.frameworks.open.iter_mut().rev().take(MAX_SHARERS) {
            let parts = open.found.captures.iter().filter(|capture| capture.1 == node);
            open.values.extend(parts.map(|capture| (capture.0, value)));
        }
        value
    }

    /// A route that a test sets up is no part of the program.
    fn counts_here(&self, found: &Match) -> bool {
        let is_test = |id: DeclId| {
            let decl = &self.decls[id.index()];
            let name = self.names.get(decl.name);
            decl.kind == DeclKind::Test
                || decl.flags.intersects(DeclFlags::TEST | DeclFlags::FIXTURE)
                || (decl.kind == DeclKind::Function
                    && TEST_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
        };
        let is_event = matches!(
            found.rule.role,
            Role::Framework(FrameworkRole::Listener | FrameworkRole::Emit)
        );
        (is_event || !self.enclosing().any(is_test))
            && (!found.rule.framework.grouped || self.groups(found.node).next().is_some())
    }

    /// Declares what the node stands for, given its value as code, and returns what it is worth.
    fn close(&mut self, open: &OpenNode<'a>, value: ExprId) -> ExprId {
        let found = &open.found;
        let Role::Framework(role) = found.rule.role else { return value };
        let object = self.object_of(open);
        // With no part for it, it is the declaration that the node is or decorates.
        let subject = match found.get(Part::Value) {
            Some(_) => open.value(Part::Value),
            None if matches!(self.exprs[value.index()], Expr::Decl(_)) => value,
            None => self.push(Expr::Decl(self.frame.decl)),
        };
        match role {
            FrameworkRole::Route => self.close_route(open, object, subject),
            FrameworkRole::Resource => self.resource(open, object),
            FrameworkRole::Group => {}
            FrameworkRole::Router => return self.router(found, object, value),
            FrameworkRole::Mount => self.mount(found, object, subject),
            FrameworkRole::Listener => self.listener(found, object, subject),
            FrameworkRole::Emit => self.emit(found, object, subject),
        }
        value
    }

    /// Adds a declaration that only the linker sees, at the top of the file.
    fn add_hidden(&mut self, kind: DeclKind, name: &'static str, detail: Detail) -> DeclId {
        let name = self.names.intern(name);
        let id = self.add_decl(DeclId::FILE, kind, name, DeclFlags::empty());
        // Neither its name nor a section around it makes it public.
        self.decls[id.index()].flags = DeclFlags::empty();
        self.details.insert(id, detail);
        id
    }
}
