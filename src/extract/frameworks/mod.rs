//! What code means to a framework. Which code that is, a language's `frameworks.scm` says.
//!
//! A node with a [`FrameworkRole`] is lowered as the code that it is. Meanwhile it is an
//! [`OpenNode`], which is a [group](groups) to the nodes inside it. Then [`routes`], [`routers`],
//! [`events`] or [`channels`] declare what it stands for. Its paths and addresses are [`texts`].

mod aliases;
mod channels;
mod classes;
mod endpoints;
mod events;
mod generated;
mod groups;
mod handlers;
mod jobs;
mod names;
mod namespaces;
mod paths;
mod relays;
mod resources;
mod routers;
mod routes;
mod texts;

use super::lowering::{Lowering, Want};
use super::rules::{FrameworkRole, Match, Part, Role, Table};
use crate::facts::{DeclFlags, DeclId, DeclKind, Detail, Expr, ExprId, NameId, is_of_package};
use crate::syntax::NodeId;
pub use aliases::{RouteNaming, SpelledRoute};
pub use handlers::SpelledHandler;
pub use paths::singular;
pub use texts::{Texts, fill_format, mark, pieces};

/// How the name of a function starts that a test runner finds by its name.
const TEST_PREFIXES: &[&str] = &["test_", "Test", "Benchmark"];

#[derive(Default)]
pub struct FrameworkState<'a> {
    /// The nodes that the walk is in, outermost first.
    open: Vec<OpenNode<'a>>,
    has_prefixed_routers: bool,
    /// For each rule that asks for an import: whether the file has it, among how many imports.
    imported: Vec<(bool, usize)>,
    /// What the file has imported so far: specifiers, and paths from the root of all packages.
    pub imports: Vec<NameId>,
    generators: generated::Generators<'a>,
}

impl FrameworkState<'_> {
    pub fn is_idle(&self) -> bool {
        self.open.is_empty()
    }
}

struct OpenNode<'a> {
    found: Match<'a>,
    /// The route or the endpoint that it is, which owns the code of a handler that is written in place.
    route: Option<DeclId>,
    /// The index of the first declaration that it may make.
    first_decl: usize,
}

impl<'a> Lowering<'a> {
    /// Lowers a node that may mean something to a framework, or that stands inside one that does.
    pub fn lower_in_framework(
        &mut self,
        node: NodeId,
        code: Option<Match<'a>>,
        want: Want,
    ) -> ExprId {
        let is_lambda =
            code.as_ref().is_some_and(|code| code.rule.role == Role::Define(DeclKind::Function));
        let innermost = self.frameworks.open.last().map(|open| open.found.node);
        let mut around = self
            .frameworks
            .open
            .iter()
            .rev()
            .take_while(|open| is_lambda && Some(open.found.node) == innermost);
        let handled = around
            .find_map(|open| open.route.filter(|_| open.found.get(Part::Value) == Some(node)));
        let owner = handled.unwrap_or(self.frame.owner);
        let outer_owner = std::mem::replace(&mut self.frame.owner, owner);

        let outer = self.frameworks.open.len();
        self.open_meanings(node);
        let mut value = self.lower_code(node, code, want);
        while self.frameworks.open.len() > outer
            && let Some(open) = self.frameworks.open.pop()
        {
            value = self.close(&open, value);
        }
        self.frame.owner = outer_owner;
        value
    }

    /// Opens the first rule that fits, and the next as long as one says `also`.
    fn open_meanings(&mut self, node: NodeId) {
        let rules = self.rules;
        let Some(candidates) = rules.candidates(Table::Framework, &self.tree, node) else { return };
        // An annotation that is written with its package needs no import.
        if let Some(annotation) = self.tree.text(node).strip_prefix('@') {
            let name = annotation.split(|it: char| !it.is_alphanumeric() && it != '.').next();
            self.frameworks
                .imports
                .extend(name.filter(|it| it.contains('.')).map(|it| self.names.intern(it)));
        }
        for index in candidates {
            if !self.has_imports_of(usize::from(index)) {
                continue;
            }
            let Some(found) = rules.try_at(index, &self.tree, node) else { continue };
            if !self.counts_here(&found) {
                continue;
            }
            let goes_on = found.rule.framework.also
                || found.rule.role == Role::Framework(FrameworkRole::Generate);
            let is_route = found.rule.role == Role::Framework(FrameworkRole::Route);
            let route = match found.rule.framework.declares_handler {
                true => self.declare_endpoint(&found),
                false => is_route.then(|| self.declare_route(&found)),
            };
            self.frameworks.open.push(OpenNode { found, route, first_decl: self.decls.len() });
            if !goes_on {
                return;
            }
        }
    }

    #[inline]
    fn has_imports_of(&mut self, rule: usize) -> bool {
        let packages = &self.rules.rules[rule].framework.imports;
        if packages.is_empty() {
            return true;
        }
        self.frameworks.imported.resize(self.rules.rules.len(), (false, 0));
        let (is_imported, seen) = &mut self.frameworks.imported[rule];
        if !*is_imported && *seen != self.frameworks.imports.len() {
            let mut paths = self.frameworks.imports[*seen..].iter().map(|&it| self.names.get(it));
            *is_imported = paths.any(|path| packages.iter().any(|it| is_of_package(path, it)));
            *seen = self.frameworks.imports.len();
        }
        *is_imported
    }

    /// What a part is worth once it is lowered.
    fn value_of(&self, open: &OpenNode, part: Part) -> ExprId {
        let values = open.found.all(part).map(|node| self.texts.lowered(node));
        values.filter(|value| value.is_present()).last().unwrap_or(ExprId::ABSENT)
    }

    /// A route or a listener that a test sets up is no part of the program.
    fn counts_here(&self, found: &Match) -> bool {
        let is_test = |id: DeclId| {
            let decl = &self.decls[id.index()];
            let name = self.names.get(decl.name);
            decl.kind == DeclKind::Test
                || decl.flags.intersects(DeclFlags::TEST | DeclFlags::FIXTURE)
                || (decl.kind == DeclKind::Function
                    && self.decls[decl.parent.index()].kind != DeclKind::Interface
                    && TEST_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
        };
        use FrameworkRole::{Emit, Generate, HandOver, Named, Send, Serve};
        let counts_anywhere = matches!(
            found.rule.role,
            Role::Framework(Emit | Generate | HandOver | Named | Send | Serve)
        );
        // A handler that a route decorates may be called `test_connection`.
        let mut around = self.enclosing().skip(usize::from(self.frame.in_header));
        (counts_anywhere || !around.any(is_test))
            && (!found.rule.framework.grouped || self.groups(found.node).next().is_some())
    }

    /// Declares what the node stands for, given its value as code, and returns what it is worth.
    fn close(&mut self, open: &OpenNode<'a>, value: ExprId) -> ExprId {
        let found = &open.found;
        let Role::Framework(role) = found.rule.role else { return value };
        if self.close_for_each_string(open, value) || self.close_each(open, value) {
            return value;
        }
        let object = self.object_of(open);
        // With no part for it, it is the declaration that the node is or decorates.
        let subject = match found.get(Part::Value) {
            Some(_) => self.value_of(open, Part::Value),
            None if matches!(self.exprs[value.index()], Expr::Decl(_)) => value,
            None => self.push(Expr::Decl(self.frame.decl)),
        };
        match role {
            FrameworkRole::Route => {
                self.alias_route(open, subject);
                self.close_route(open, object, subject);
                self.note_route_class(open, subject);
            }
            FrameworkRole::Action => self.action(found, subject),
            FrameworkRole::Resource => self.resource(open, object),
            FrameworkRole::Group => {}
            FrameworkRole::Router => return self.router(found, object, value),
            FrameworkRole::Mount => self.mount(found, object, subject),
            FrameworkRole::Listener => self.listener(found, object, subject),
            FrameworkRole::Emit => self.emit(found, object, subject),
            FrameworkRole::HandOver => self.hand_over(open),
            FrameworkRole::Send => self.send(open, subject),
            FrameworkRole::Serve => self.serve(open, subject),
            FrameworkRole::Implementation => self.implementation(open, subject),
            FrameworkRole::Generate => self.note_generator(open),
            FrameworkRole::Named => self.named(open, subject),
        }
        value
    }

    /// Returns whether the rule says `each` and has several entries, as a table of functions does.
    fn close_each(&mut self, open: &OpenNode<'a>, value: ExprId) -> bool {
        let found = &open.found;
        let last = if found.get(Part::Value).is_some() { Part::Value } else { Part::Path };
        if !found.rule.framework.each || found.all(last).nth(1).is_none() {
            return false;
        }
        for entry in found.captures.split_inclusive(|capture| capture.0 == last) {
            let found = Match { rule: found.rule, node: found.node, captures: entry.into() };
            if found.get(last).is_some() {
                self.close(&OpenNode { found, ..*open }, value);
            }
        }
        true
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
