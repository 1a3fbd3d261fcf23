//! Where top-level code puts things, in a language where loading a file runs it.
//!
//! Most such code only builds something and names it, so it counts for the users of that name.
//! What it stores escapes to whoever reads the place, and what it hands to a dependency for an
//! effect counts for every importer. The places are those of all the functions that it runs.

use rustc_hash::FxHashSet;

use super::Edges;
use super::classes::is_constructor;
use crate::facts::{DeclFlags, Expr, SiteRole, SymbolKind, Usage};
use crate::graph::SymbolRef;
use crate::lang::testing::HasFacts;
use crate::link::{EdgeKind, Link, Mark, MarkKind};
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Node};
use crate::query::affected::program::{Found, Program};

/// Code that runs more functions than this may do anything.
const MAX_FUNCTIONS: usize = 200;
const PLAIN_TYPES: &[&str] = &["str", "number", "String", "primitive"];

/// Those of one statement or one declaration.
#[derive(Default)]
pub struct Effects {
    /// The symbols whose values it changes.
    pub places: Vec<Node>,
    /// It changes something outside the repository.
    pub is_outside: bool,
    /// It may call the functions that it is given.
    pub calls_values: bool,
}

impl Effects {
    pub fn change_anything(&self) -> bool {
        self.is_outside || !self.places.is_empty()
    }
}

/// Follows what some top-level code calls.
struct Run<'p, 'g> {
    program: &'p Program<'g>,
    effects: Effects,
    /// Each with whether its result is called too.
    pending: Vec<(Found<'p, 'g>, bool)>,
    seen: FxHashSet<(Node, bool)>,
    /// The functions that it hands to calls, which run if any of those calls a value.
    passed: Vec<Found<'p, 'g>>,
    /// It changes an object that it was given, which may be any of the `variables`.
    writes_given: bool,
    variables: Vec<Node>,
    /// The functions whose results it changes.
    makers: Vec<Node>,
}

impl<'g> Program<'g> {
    /// Of a statement, or of the part of a declaration that runs on import.
    pub(in crate::query::affected) fn effects(&self, module: &Module<'g>, node: Node) -> Effects {
        let (owner, lines) = match node {
            Node::Symbol(_, index @ 1..) => (module.symbol(index), 0..=u32::MAX),
            Node::Statement(_, index) if let Some(it) = module.statements().get(index as usize) => {
                (module.file.root(), it.lines.clone())
            }
            _ => return Effects::default(),
        };
        let line = if owner.is_file() { *lines.start() } else { owner.outline().line };
        let is_nested = || owner.parent().enclosing().any(|outer| outer.kind().is_callable());
        if !module.has_known_effects() || !module.runs_on_load(owner, line) || is_nested() {
            return Effects::default();
        }
        let mut run = Run::new(self);
        let is_own = |is_eager: bool, line: u32| is_eager && lines.contains(&line);
        let links: Vec<_> =
            module.leaving(owner).filter(|it| is_own(it.is_eager, it.line)).collect();
        links.iter().for_each(|link| run.link(module, owner, link, false));
        // What a statement in the body of a class uses has an edge from the file.
        let is_in_body = |line| owner.kind() == SymbolKind::Class && line > owner.outline().line;
        run.marks((module, owner), |mark| {
            is_own(mark.is_eager, mark.line) && !is_in_body(mark.line)
        });
        if owner.kind() == SymbolKind::Class {
            self.subclass_hooks((module, owner)).into_iter().for_each(|hook| run.call(hook, false));
            // A metaclass keeps its classes in the one that brings it in.
            let bases = self.lineage((module, owner)).classes[1..].iter();
            let has_metaclass = |base: &&Node| {
                self.symbol_at(**base).is_some_and(|it| self.metaclass(it).is_some())
            };
            for &base in bases.filter(has_metaclass) {
                run.effects.places.push(base);
                let metaclass = self.symbol_at(base).and_then(|base| self.metaclass(base));
                metaclass.into_iter().for_each(|metaclass| run.call(metaclass, false));
            }
        }
        run.finish();
        if run.writes_given {
            let named =
                links.iter().filter(|it| it.kind == EdgeKind::References && owner.is_file());
            let named = named.filter(|link| link.outcome.is_resolved());
            let named = named.filter_map(|link| self.end(module, link.to));
            let classes = named.filter(|it| it.1.kind().is_type() && run.variables.is_empty());
            let classes: Vec<_> = classes.map(|(home, it)| home.node(it.index())).collect();
            let variables = run.variables.into_iter().filter(|&it| !self.is_plain_value(it));
            run.effects.places.extend(variables.chain(classes));
        }
        let mut seen = FxHashSet::from_iter([node]);
        run.effects.places.retain(|&place| seen.insert(place));
        run.effects
    }

    /// Whether a variable is set to a string or a number, which no code can put anything in.
    fn is_plain_value(&self, variable: Node) -> bool {
        self.symbol_at(variable).is_some_and(|(module, symbol)| {
            let facts = module.facts();
            let mut own = facts.decls.iter().filter(|it| facts.key(it) == symbol.key()).peekable();
            own.peek().is_some()
                && own.all(|decl| match *facts.expr(decl.value) {
                    Expr::Builtin { name, .. } => PLAIN_TYPES.contains(&facts.name(name)),
                    ref value => matches!(value, Expr::Text { .. }),
                })
        })
    }

    fn metaclass<'p>(&'p self, (module, class): Found<'p, 'g>) -> Option<Found<'p, 'g>> {
        let is_in_header = |link: &&Link| {
            link.kind == EdgeKind::References
                && link.usage == Usage::Passed
                && link.outcome.is_resolved()
                && link.line >= class.outline().line
        };
        let named = module.leaving(class).filter(is_in_header);
        named.filter_map(|link| self.end(module, link.to)).find(|it| it.1.kind().is_type())
    }

    pub(super) fn has_own_metaclass(&self, found: Found<'_, 'g>) -> bool {
        let mut classes = self.lineage(found).classes.iter().filter_map(|&it| self.symbol_at(it));
        classes.any(|class| self.metaclass(class).is_some())
    }

    /// Whether the calls in a node may run the functions that they are given. With `is_eager`,
    /// those that run on import.
    pub(in crate::query::affected) fn runs_arguments(&self, node: Node, is_eager: bool) -> bool {
        match self.symbol_at(node).filter(|_| !is_eager) {
            Some(function) => {
                let mut run = Run::new(self);
                run.call(function, false);
                run.finish();
                run.effects.calls_values
            }
            None => self.module_at(node).is_some_and(|it| self.effects(it, node).calls_values),
        }
    }

    /// Whether the code of a node calls a parameter, a local or an item of a table.
    pub(in crate::query::affected) fn calls_values(&self, node: Node) -> bool {
        self.module_at(node).is_some_and(|module| {
            module.marks(MarkKind::CallValue).iter().any(|mark| module.marker(mark) == node)
        })
    }
}

impl<'p, 'g> Run<'p, 'g> {
    fn new(program: &'p Program<'g>) -> Self {
        let (effects, pending, seen, passed, variables, makers) = Default::default();
        Self { program, effects, pending, seen, passed, writes_given: false, variables, makers }
    }

    fn call(&mut self, found @ (home, callee): Found<'p, 'g>, is_applied: bool) {
        if self.seen.insert((home.node(callee.index()), is_applied)) {
            self.pending.push((found, is_applied));
        }
    }

    fn finish(&mut self) {
        loop {
            if self.effects.calls_values {
                std::mem::take(&mut self.passed).into_iter().for_each(|it| self.call(it, false));
            }
            let Some((found @ (module, symbol), is_applied)) = self.pending.pop() else { return };
            if self.seen.len() > MAX_FUNCTIONS {
                (self.effects.is_outside, self.effects.calls_values) = (true, true);
                return;
            }
            if symbol.kind().is_type() {
                let classes = self.program.lineage(found).classes.iter();
                for (home, class) in classes.filter_map(|&it| self.program.symbol_at(it)) {
                    let runs = |it: &SymbolRef| {
                        is_constructor(*it) || (is_applied && it.name() == "__call__")
                    };
                    home.children(class).filter(runs).for_each(|it| self.call((home, it), false));
                }
                continue;
            }
            // What a variable is set to, and a function's decorators, have run before. What they
            // have made of it runs now.
            let is_function = symbol.kind().is_callable();
            for link in module.leaving(symbol) {
                self.link(module, symbol, link, is_applied || link.is_eager || !is_function);
            }
            self.marks(found, |mark| !mark.is_eager);
            for inner in module.children(symbol).filter(|inner| inner.has(DeclFlags::DECORATED)) {
                let is_above = |line| line < inner.outline().line;
                let links = module.leaving(inner).filter(|link| is_above(link.line));
                links.for_each(|link| self.link(module, inner, link, false));
                self.marks((module, inner), |mark| is_above(mark.line));
            }
        }
    }

    /// With `is_applied`, what the owner returns is called.
    fn link(
        &mut self,
        module: &'p Module<'g>,
        owner: SymbolRef<'g>,
        link: &Link,
        is_applied: bool,
    ) {
        if link.usage == Usage::Returned && !is_applied {
            return;
        }
        if link.outcome.is_guess() && link.is_eager && link.kind == EdgeKind::Calls {
            self.writes_given = true;
        }
        let is_use = matches!(link.kind, EdgeKind::Calls | EdgeKind::References)
            && link.outcome.is_resolved()
            && !matches!(link.usage, Usage::Type | Usage::Inspected);
        let Some(found @ (home, target)) =
            is_use.then(|| self.program.end(module, link.to)).flatten()
        else {
            return;
        };
        let is_variable = match target.kind() {
            SymbolKind::Variable | SymbolKind::Constant => true,
            SymbolKind::Field => {
                target.outline().body_hash != 0
                    && (home.ecosystem.class_bodies_run || target.has(DeclFlags::STATIC))
            }
            _ => false,
        };
        // Only so can other code get at it, but for a function that returns it.
        let is_receiver = || {
            let mut later =
                module.leaving(owner).filter(|it| it.line == link.line && it.column > link.column);
            later.any(|it| it.kind == EdgeKind::Calls)
        };
        let is_returned = self.makers.contains(&module.node(owner.index()));
        let is_written = || {
            let mut writes = module.marks(MarkKind::Write).iter();
            writes.any(|mark| mark.from == link.from && mark.name == link.name)
        };
        let is_exposed = || match target.kind() {
            SymbolKind::Field => is_written() || is_returned,
            _ => link.usage == Usage::Passed || link.is_eager || is_returned || is_receiver(),
        };
        if is_variable && is_exposed() {
            self.variables.push(home.node(target.index()));
        }
        let is_result = is_applied && target.kind().is_callable() && target.parent() == owner;
        let is_run = link.kind == EdgeKind::Calls
            || target.has(DeclFlags::PROPERTY)
            || (link.is_eager && owner.kind() == SymbolKind::Class && target.kind().is_type());
        if is_result {
            self.call(found, false);
        } else if is_run {
            self.call(found, is_applied || link.usage == Usage::Applied);
        } else if link.usage == Usage::Passed && !is_variable {
            self.passed.push(found);
        }
    }

    fn marks(&mut self, (module, owner): Found<'p, 'g>, counts: impl Fn(&Mark) -> bool) {
        let of_kind = |kind| {
            let marks = module.marks(kind).iter();
            marks.filter(|mark| counts(mark) && module.own_end(mark.from) == Some(owner))
        };
        for mark in of_kind(MarkKind::Write) {
            match mark.target.and_then(|end| self.program.end(module, end)) {
                // An inner function is made anew by each call, for the caller alone.
                Some((_, place))
                    if place.kind().is_callable() && place.parent().kind().is_callable() => {}
                Some((home, place)) => self.effects.places.push(home.node(place.index())),
                None => {
                    self.writes_given = true;
                    let is_of_class = owner.has(DeclFlags::CLASS_METHOD) && !is_constructor(owner)
                        || owner.has(DeclFlags::STATIC) && !module.ecosystem.class_bodies_run;
                    self.effects
                        .places
                        .extend(is_of_class.then(|| module.node(owner.parent().index())));
                }
            }
        }
        for mark in of_kind(MarkKind::WriteToResult) {
            let maker = mark.target.and_then(|end| self.program.end(module, end));
            self.makers.extend(maker.map(|(home, maker)| home.node(maker.index())));
            self.writes_given = true;
        }
        let registers = |mark: &Mark| !(module.ecosystem.is_inert)(module.name(mark.name));
        let mut outside = of_kind(MarkKind::Outside)
            .chain(of_kind(MarkKind::Decorator).filter(|it| registers(it)));
        if let Some(mark) = outside.next() {
            tracing::debug!(path = ?module.path(), mark.line, "acts outside the repository on import");
            self.effects.is_outside = true;
        }
        self.effects.calls_values |= of_kind(MarkKind::CallValue).next().is_some();
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn escapes_of(&mut self, module: &'p Module<'g>, node: Node) {
        let symbol = self.program.symbol_at(node).map(|found| found.1);
        let is_test_code =
            |it: SymbolRef| it.has(DeclFlags::FIXTURE | DeclFlags::INJECTED | DeclFlags::TEST);
        if symbol.is_some_and(is_test_code) {
            return;
        }
        let effects = self.program.effects(module, node);
        // A statement that changes nothing in sight is there for some other reason.
        let chosen =
            if effects.change_anything() { Vec::new() } else { values_chosen_by(module, node) };
        self.found.extend(chosen.iter().map(|&value| Arrival::new(value, Why::IsSetBy)));
        if effects.is_outside
            || (symbol.is_none() && effects.places.is_empty() && chosen.is_empty())
        {
            let class = symbol.map(SymbolRef::parent).filter(|parent| parent.kind().is_type());
            let from = class.map_or(module.root(), |class| module.node(class.index()));
            self.add(Arrival::new(from, Why::RunsOnImport));
        }
        for place in effects.places {
            let gate = (place.module() != Some(module.id)).then(|| module.root());
            self.add(Arrival { gate, ..Arrival::new(place, Why::IsSetBy) });
        }
    }
}

/// The variables that a condition or a `try` declares, if it calls and loads nothing.
fn values_chosen_by(module: &Module, node: Node) -> Vec<Node> {
    let Node::Statement(_, index) = node else { return Vec::new() };
    let Some(lines) = module.statements().get(index as usize).map(|it| &it.lines) else {
        return Vec::new();
    };
    let inside = module.file.symbols().skip(1).filter(|it| lines.contains(&it.outline().line));
    let inside: Vec<_> = inside.collect();
    let is_value =
        |it: &SymbolRef| matches!(it.kind(), SymbolKind::Variable | SymbolKind::Constant);
    let only_chooses = !inside.is_empty() && inside.iter().all(is_value) && {
        let mut sites = module.facts().sites.iter().filter(|site| lines.contains(&site.line));
        sites.all(|site| matches!(site.role, SiteRole::Reference | SiteRole::Text))
    };
    inside.iter().filter(|_| only_chooses).map(|it| module.node(it.index())).collect()
}
