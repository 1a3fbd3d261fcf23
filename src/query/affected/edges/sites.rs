//! The edges that links make.

use super::{Edges, blocks};
use crate::facts::{DeclFlags, SymbolKind, Usage};
use crate::graph::SymbolRef;
use crate::link::{EdgeKind, Link, Mark, MarkKind};
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node, Timing};
use crate::query::affected::program::Found;

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn links_to(&mut self, found: Found<'p, 'g>) {
        for user in self.program.users(found) {
            for link in user.arriving(found.1) {
                if !matches!(link.kind, EdgeKind::Imports | EdgeKind::Overrides) {
                    self.link(user, link, found.1);
                }
            }
        }
    }

    fn link(&mut self, user: &'p Module<'g>, link: &Link, target: SymbolRef<'g>) {
        let Some((home, owner)) = self.program.end(user, link.from) else { return };
        let why = if link.kind == EdgeKind::Calls { Why::Calls } else { Why::Uses };
        if home.id != user.id {
            let edge = Arrival::new(home.node(owner.index()), why);
            return self.add(edge.timed(Timing::Runs));
        }
        if owner.is_file()
            && let Some(sources) = blocks::sources_of(self.program, user, link)
        {
            let edge = |from| Arrival::new(from, Why::MayUse).at(link.line);
            return self.found.extend(sources.into_iter().map(edge));
        }
        let is_code = target.kind().is_callable() || target.kind() == SymbolKind::Class;
        let from = match link.usage {
            Usage::Inspected if is_code => return,
            Usage::Type
                if target.kind() == SymbolKind::Class
                    && !self.is_read_at_run_time((user, owner), target) =>
            {
                return;
            }
            Usage::Listed if owner.is_file() && target.parent().is_file() => {
                user.aspect(Aspect::Whole)
            }
            _ => user.owner(owner, link.line),
        };
        let timing = match (link.kind, link.usage) {
            (_, Usage::Type | Usage::Listed) => Timing::Never,
            (_, Usage::Returned) => Timing::Holds,
            (_, Usage::Applied) => Timing::Applies,
            (EdgeKind::Calls, _) => Timing::Runs,
            (EdgeKind::Extends | EdgeKind::Implements, _) => {
                return self.add(Arrival::new(from, why).at(link.line).timed(Timing::Runs));
            }
            (EdgeKind::References, _) if target.has(DeclFlags::PROPERTY) => Timing::Runs,
            (EdgeKind::References, _) if !is_code => Timing::Reads,
            // What stands in the header of a class, beside its bases, makes the class.
            (EdgeKind::References, _) if link.is_eager && owner.kind() == SymbolKind::Class => {
                Timing::Runs
            }
            (EdgeKind::References, Usage::Passed) => Timing::Passes,
            _ => Timing::Holds,
        };
        let edge = Arrival::new(from, why).at(link.line).timed(timing);
        let is_in_class_body =
            owner.kind() == SymbolKind::Class && link.line > owner.outline().line;
        let is_outside = |mark: &Mark| mark.from == link.from && mark.is_eager;
        if is_in_class_body && link.is_eager && user.marks(MarkKind::Outside).iter().any(is_outside)
        {
            self.add(Arrival::new(user.root(), Why::RunsOnImport).at(link.line));
        }
        self.found.extend(site_edges(user, owner, link.is_eager, edge));
    }

    /// Whether a framework may make an instance because of an annotation, as to inject or validate.
    fn is_read_at_run_time(&self, (module, user): Found<'p, 'g>, class: SymbolRef<'g>) -> bool {
        // Where types are erased, only a decorator gets to see them.
        if module.ecosystem.erases_types() {
            return user.enclosing().any(|outer| outer.has(DeclFlags::DECORATED));
        }
        let is_managed = |home: &'p Module<'g>, symbol: SymbolRef<'g>| {
            symbol.has(DeclFlags::DECORATED)
                || (symbol.kind().is_type() && self.program.lineage((home, symbol)).is_foreign)
        };
        // The standard library injects nothing.
        let is_injected =
            |symbol| is_managed(module, symbol) && !self.is_only_wrapped((module, symbol));
        is_injected(user)
            || match user.kind() {
                SymbolKind::Function => {
                    self.program.module(class.path()).is_some_and(|home| is_managed(home, class))
                }
                SymbolKind::Method => {
                    super::classes::is_constructor(user) && is_injected(user.parent())
                }
                SymbolKind::Field => is_managed(module, user.parent()),
                SymbolKind::File | SymbolKind::Variable | SymbolKind::Constant => false,
                _ => true,
            }
    }

    /// Whether all its decorators are of the standard library, and it has no base from elsewhere.
    fn is_only_wrapped(&self, found @ (module, symbol): Found<'p, 'g>) -> bool {
        let marks = module.marks(MarkKind::Decorator).iter();
        let mut own = marks.filter(|mark| module.own_end(mark.from) == Some(symbol)).peekable();
        own.peek().is_some()
            && own.all(|mark| (module.ecosystem.is_standard)(module.name(mark.name)))
            && module.leaving(symbol).all(|link| link.line >= symbol.outline().line)
            && !(symbol.kind().is_type() && self.program.lineage(found).is_foreign)
    }

    /// A macro at the top level of a file may implement something for a type that it is given.
    pub(super) fn types_given_to_macros(&mut self, module: &'p Module<'g>) {
        let program = self.program;
        let links = module.leaving(module.file.root());
        let links = links.filter(|link| blocks::sources_of(program, module, link).is_none());
        for link in links.filter(|it| it.outcome.is_resolved() && it.kind != EdgeKind::Imports) {
            let given = self.program.end(module, link.to).filter(|it| it.1.kind().is_type());
            self.found
                .extend(given.map(|(home, it)| Arrival::new(home.node(it.index()), Why::MayUse)));
        }
    }

    /// What a macro declares is no symbol, so its users depend on the calls of macros there.
    pub(super) fn users_of_generated(&mut self, found: Found<'p, 'g>) {
        for user in self.program.users(found) {
            for mark in user.marks_about(MarkKind::Generated, found.1) {
                self.add(Arrival::new(user.marker(mark), Why::MayUse).at(mark.line));
            }
        }
    }

    /// The links that load a file. With `is_whole`, only those that take all that it exports.
    pub(super) fn imports_of(&mut self, module: &'p Module<'g>, is_whole: bool) {
        let root = module.file.root();
        for user in self.program.users((module, root)) {
            for link in user.arriving(root) {
                if link.kind != EdgeKind::Imports {
                    if !is_whole {
                        self.link(user, link, root);
                    }
                } else if user.ecosystem.imports_run_code
                    && link.usage != Usage::Type
                    && !(is_whole && link.is_eager)
                {
                    let from = importer(user, link.line, link.is_eager);
                    self.add(Arrival::new(from, Why::Imports).at(link.line));
                }
            }
        }
    }
}

/// The link of an import starts at its file, but one inside a function runs only when that does.
pub(super) fn importer(module: &Module, line: u32, is_eager: bool) -> Node {
    if is_eager && !module.is_script_line(line) {
        return module.root();
    }
    let is_around = |symbol: &SymbolRef| {
        !is_eager && symbol.outline().lines().contains(&line) && !symbol.has(DeclFlags::ASSIGNED)
    };
    module.owner(module.file.symbols().filter(is_around).last().unwrap_or(module.file.root()), line)
}

/// The edge of a site. If that runs on import with effects that are not known, loading the file
/// also reaches all that it calls.
pub(super) fn site_edges(
    module: &Module,
    owner: SymbolRef,
    is_eager: bool,
    edge: Arrival,
) -> impl Iterator<Item = Arrival> + use<> {
    let is_eager = is_eager && module.runs_on_load(owner, edge.line);
    let is_call =
        edge.why == Why::Calls || (edge.why == Why::MayUse && edge.timing == Timing::Runs);
    let on_load = (is_eager && is_call && !module.has_known_effects()).then(|| Arrival {
        from: module.root(),
        why: Why::RunsOnImport,
        ..edge
    });
    [edge.eager(is_eager)].into_iter().chain(on_load)
}
