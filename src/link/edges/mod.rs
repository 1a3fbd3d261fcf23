//! Turns each site of a file into edges.

mod implicit;
pub mod imports;
mod keywords;
pub mod signatures;
pub mod targets;

use std::cell::RefCell;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::runtime::Marked;
use super::trace::{Finding, Question, Trace, TracedEdge, TracedSite};
use super::types::calls::Arguments;
use super::{
    DeclRef, EdgeKind, End, Key, Link, Linker, Links, Lookup, MethodSet, Outcome, SourceFile,
    Sources, Ty,
};
use crate::facts::{Case, DeclId, DeclKind, Expr, ExprId, NamesBuilder, Site, SiteRole, Space};
use crate::link::policy::Members;

pub struct Linked {
    pub links: Links,
    /// Every look-up that the links rest on, sorted.
    pub reads: Vec<Key>,
    /// A hash of each import specifier, and of where it leads.
    pub imports: Vec<(u64, u64)>,
    /// It ran out of work, so the links are empty.
    pub is_too_costly: bool,
}

pub fn link_file<'a>(sources: &'a dyn Sources, file: &'a SourceFile) -> Linked {
    let arena = Bump::new();
    let mut writer = Writer::new(Linker::new(sources, file, &arena));
    let imports = writer.prepare();
    for site in file.facts.all_sites() {
        if !writer.linker.start_site() {
            break;
        }
        let first = writer.links.edges.len();
        writer.site(site);
        writer.mark_site(site, first);
    }
    writer.finish_marks();
    writer.link_contracts();
    writer.repeat_route_edges();
    if file.semantics.members == Members::Receivers {
        writer.method_sets();
    }
    let is_too_costly = writer.linker.is_out_of_work();
    let links = Links { names: writer.names.finish(), ..writer.links };
    Linked {
        is_too_costly,
        links: if is_too_costly { Links::default() } else { links },
        reads: writer.linker.reader.into_keys(),
        imports,
    }
}

/// Links a file as far as one line, and keeps the steps of that line's sites.
pub fn trace_line<'a>(
    sources: &'a dyn Sources,
    file: &'a SourceFile,
    line: u32,
    arena: &'a Bump,
    trace: &'a RefCell<Trace<'a>>,
) {
    let mut writer = Writer::new(Linker::new(sources, file, arena));
    writer.linker.reader.tracer = Some(trace);
    writer.prepare();
    for site in file.facts.all_sites().take_while(|site| site.line <= line) {
        let earlier = writer.links.edges.len();
        trace.borrow_mut().begin(Question::Site);
        if writer.linker.start_site() {
            writer.site(site);
        }
        let step = trace.borrow_mut().end();
        if let Some(step) = step.filter(|_| site.line == line) {
            let edges = writer.links.edges[earlier..].iter().map(|link| writer.traced(link));
            let traced = TracedSite { site: *site, step, edges: edges.collect(), is_misfit: false };
            trace.borrow_mut().sites.push(traced);
        }
    }
    // This comes last, since what it works out would lack its steps in a later site.
    writer.linker.reader.tracer = None;
    for traced in &mut trace.borrow_mut().sites {
        traced.is_misfit = writer.is_misfit(&traced.site);
    }
}

pub(super) struct Writer<'a> {
    pub linker: Linker<'a>,
    pub file: &'a SourceFile,
    pub names: NamesBuilder<'a>,
    ends: FxHashMap<End, u32>,
    pub links: Links,
    /// The first full name of each route.
    pub route_keys: FxHashMap<DeclId, &'a str>,
    /// What is written like a route, and is none.
    pub dropped_routes: FxHashSet<DeclId>,
    /// What tells each mark from the others.
    pub marked: FxHashSet<Marked>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(linker: Linker<'a>) -> Self {
        Self {
            file: linker.file,
            linker,
            names: NamesBuilder::default(),
            ends: FxHashMap::default(),
            links: Links::default(),
            route_keys: FxHashMap::default(),
            dropped_routes: FxHashSet::default(),
            marked: FxHashSet::default(),
        }
    }

    /// Works out what the sites rest on. Returns [`Linked::imports`].
    pub(super) fn prepare(&mut self) -> Vec<(u64, u64)> {
        let specifiers = 0..self.file.facts.specifiers.len();
        let imports = specifiers.map(|index| self.import_hashes(index)).collect();
        self.note_packages();
        self.name_routes();
        self.serve_by_path();
        self.serve_entries();
        imports
    }

    pub(super) fn traced(&self, link: &Link) -> TracedEdge {
        let target = link.outcome.is_resolved().then(|| {
            let end = self.links.ends[link.to as usize];
            let path = Some(self.names.get(end.path)).filter(|path| !path.is_empty());
            (path.unwrap_or(&self.file.path).to_owned(), self.names.get(end.key).to_owned())
        });
        TracedEdge { kind: link.kind, outcome: link.outcome, target }
    }

    pub(super) fn site(&mut self, site: &Site) {
        let file = self.file;
        self.send_implied(site);
        let kind = match site.role {
            _ if self.is_of_dropped_route(site) => return,
            SiteRole::Call => {
                self.call(site);
                return self.proxy_call(site);
            }
            SiteRole::Import => return self.import(site),
            SiteRole::Require => return,
            SiteRole::ImportedName => return self.imported_name(site),
            SiteRole::Method => return self.overrides(site),
            SiteRole::Keyword => return self.keyword(site),
            SiteRole::Operator => return self.operator(site),
            SiteRole::Store => return self.store(site),
            SiteRole::Text => return self.unresolved(site, EdgeKind::References, Outcome::Text),
            SiteRole::Handler | SiteRole::Emit | SiteRole::Channel => {
                return self.framework_site(site);
            }
            SiteRole::Reference => EdgeKind::References,
            SiteRole::Extends => EdgeKind::Extends,
            SiteRole::Implements => EdgeKind::Implements,
        };
        let lookup = self.linker.lookup(file, site.expr);
        self.linker.reader.trace(|trace| trace.find(Finding::Lookup(lookup)));
        let is_value = matches!(
            file.facts.expr(site.expr),
            Expr::Name { space: Space::Value, .. }
                | Expr::Member { space: Space::Value, .. }
                | Expr::Decl(_)
        );
        // An instance variable leads to its property, but does not run the getter.
        let property = file.facts.name(site.name).strip_prefix('_');
        if is_value
            && kind == EdgeKind::References
            && self.linker.is_called_by_name(lookup.decls())
            && property != lookup.decls().first().map(|decl| decl.name())
        {
            return self.report(
                site,
                site.expr,
                EdgeKind::Calls,
                lookup,
                Some(Arguments { file, exprs: &[] }),
            );
        }
        let kind = if is_value && self.is_invoked(site, lookup) { EdgeKind::Calls } else { kind };
        self.report(site, site.expr, kind, lookup, None);
    }

    fn call(&mut self, site: &Site) {
        let (callee, lookup, arguments) = self.callee(site);
        self.linker.reader.trace(|trace| trace.find(Finding::Lookup(lookup)));
        self.report(site, callee, EdgeKind::Calls, lookup, arguments);
    }

    /// What a call names, what that leads to, and what it is given.
    pub(super) fn callee(&mut self, site: &Site) -> (ExprId, Lookup<'a>, Option<Arguments<'a>>) {
        let facts = &*self.file.facts;
        let (mut callee, arguments) = match facts.expr(site.expr) {
            Expr::Call { callee, arguments } => {
                (*callee, Some(Arguments { file: self.file, exprs: arguments }))
            }
            _ => (site.expr, None),
        };
        let is_construction = |expr| matches!(facts.expr(expr), Expr::ClassOf(_));
        let (mut in_class, mut type_arguments) = (false, 0);
        loop {
            in_class |= is_construction(callee);
            callee = match *facts.expr(callee) {
                Expr::Applied { of, ref arguments } => {
                    type_arguments = arguments.len();
                    of
                }
                Expr::ClassOf(of) => of,
                // Otherwise it is a variable of that type that is called, not the type.
                Expr::Instance { of, .. } if in_class => of,
                _ => break,
            };
        }
        let lookup = match *facts.expr(callee) {
            // `cls()` or `new this()`
            Expr::This(class) if in_class => {
                self.linker.found(&[self.file.root().with_id(class)]).inferred()
            }
            // What is called is the fixture's result.
            Expr::Injected { .. } => Lookup::Value(self.linker.type_of(self.file, callee)),
            Expr::Argument { .. }
            | Expr::FirstKnown(_)
            | Expr::Member { space: Space::Value, .. }
                if in_class =>
            {
                let instance = self.linker.type_of(self.file, callee);
                Lookup::Value(self.linker.class(instance))
            }
            _ => self.linker.lookup(self.file, callee),
        };
        let lookup = arguments
            .and_then(|arguments| {
                let implementation = self.linker.implementation_for(callee, arguments);
                implementation.or_else(|| self.linker.beside_arguments(callee, lookup, arguments))
            })
            .unwrap_or(lookup);
        let lookup = match lookup {
            Lookup::Found(found) => {
                let caller = self.file.root().with_id(site.owner);
                Lookup::Found(self.linker.for_receiver(found, facts.receiver_of(callee), caller))
            }
            other => other,
        };
        (callee, self.linker.with_type_arguments(lookup, type_arguments), arguments)
    }

    fn report(
        &mut self,
        site: &Site,
        named: ExprId,
        kind: EdgeKind,
        lookup: Lookup<'a>,
        arguments: Option<Arguments<'a>>,
    ) {
        let (is_name, is_member) = match *self.file.facts.expr(named) {
            Expr::Name { .. } | Expr::Decl(_) => (true, false),
            Expr::Member { name, .. } => (false, name == site.name),
            _ => (false, false),
        };
        match lookup {
            Lookup::Missing if self.linker.is_exhausted() => {
                self.report(site, named, kind, Lookup::Unknown, arguments)
            }
            Lookup::Found(found) => self.found(site, kind, found, arguments),
            Lookup::Several(lookups) => lookups
                .iter()
                .for_each(|&lookup| self.report(site, named, kind, lookup.inferred(), arguments)),
            Lookup::Value(value) if kind == EdgeKind::Calls => {
                self.called_value(site, value, arguments)
            }
            Lookup::Value(Ty::Module(module)) if self.is_component(module) => {
                self.edge(site, kind, Outcome::Exact, module)
            }
            // A module that is one function or class stands for that.
            Lookup::Value(Ty::Module(module))
                if matches!(kind, EdgeKind::References | EdgeKind::Extends) =>
            {
                let whole = self.linker.whole_module(module, true);
                // The namespace that an import gives is not its default export.
                let sites = &self.file.facts.sites;
                let requires = || sites.iter().any(|site| site.role == SiteRole::Require);
                for &target in whole.decls().iter().filter(|decl| decl.is_in_graph() && requires())
                {
                    self.edge(site, kind, Outcome::Inferred, target);
                }
            }
            Lookup::Value(_) => {}
            Lookup::Unknown if is_member || (is_name && kind == EdgeKind::Calls) => {
                self.unresolved(site, kind, Outcome::Guess)
            }
            // A method that a class lacks may be one of whatever includes it.
            Lookup::Missing | Lookup::Unknown
                if is_name
                    && self.file.semantics.scope.is_message(self.file.facts.name(site.name)) =>
            {
                self.unresolved(site, kind, Outcome::MissingMember)
            }
            Lookup::Missing if is_member => self.unresolved(site, kind, Outcome::MissingMember),
            Lookup::Missing if is_name => self.unresolved(site, kind, Outcome::Missing),
            Lookup::Unknown | Lookup::Missing => {}
        }
    }

    fn overrides(&mut self, site: &Site) {
        let Expr::Decl(method) = *self.file.facts.expr(site.expr) else { return };
        for target in self.linker.overridden(self.file.root().with_id(method)) {
            if !target.file.is_prelude() {
                self.edge(site, EdgeKind::Overrides, Outcome::Exact, target);
            }
        }
    }

    pub fn edge(&mut self, site: &Site, kind: EdgeKind, outcome: Outcome, target: DeclRef<'a>) {
        let owner = self.file.root().with_id(site.owner);
        if owner.kind() != DeclKind::Impl {
            let (from, to) = (self.end(owner), self.end(target));
            return self.push(site, kind, outcome, from, to);
        }
        // The edge of `impl Trait for Type` starts at the type, wherever that is declared.
        let (from, kind) =
            match self.linker.type_of(self.file, owner.decl().annotation).alternatives()[0] {
                Ty::Instance(class, _) if class.is_in_graph() => (class, kind),
                _ => (self.file.root(), EdgeKind::References),
            };
        let (from, to) = (self.end(from), self.end(target));
        self.push(site, kind, outcome, from, to);
    }

    pub(super) fn unresolved(&mut self, site: &Site, kind: EdgeKind, outcome: Outcome) {
        if outcome.is_guess() {
            self.linker.reader.note(Key::guess(self.file.facts.name(site.name)));
        }
        let owner = self.file.root().with_id(site.owner);
        let from = self.end(if owner.decl().is_symbol() && kind != EdgeKind::Imports {
            owner
        } else {
            self.file.root()
        });
        self.push(site, kind, outcome, from, 0);
    }

    pub fn push(&mut self, site: &Site, kind: EdgeKind, outcome: Outcome, from: u32, to: u32) {
        let name = self.names.intern(self.file.facts.name(site.name));
        let link = Link {
            kind,
            outcome,
            from,
            to,
            line: site.line,
            column: site.column,
            name,
            is_eager: site.is_eager,
            usage: self.usage_of(site),
        };
        let mut same_site = self
            .links
            .edges
            .iter()
            .rev()
            .take_while(|edge| (edge.line, edge.column) == (site.line, site.column));
        if kind == EdgeKind::Imports || !same_site.any(|edge| *edge == link) {
            self.links.edges.push(link);
        }
    }

    pub fn end(&mut self, symbol: DeclRef<'a>) -> u32 {
        // Queries find the users of a symbol among the readers of its name.
        self.linker.reader.decl(symbol.file, symbol.id);
        if std::ptr::eq(symbol.file, self.file) {
            return self.end_at(
                "",
                self.route_keys.get(&symbol.id).copied().unwrap_or(symbol.key().as_str()),
            );
        }
        if symbol.kind() == DeclKind::File || symbol.file.semantics.case == Case::Ignored {
            self.linker.reader.note(Key::name(&symbol.file.path, symbol.name()));
        }
        self.end_at(&symbol.file.path, symbol.key().as_str())
    }

    pub fn end_at(&mut self, path: &'a str, key: &'a str) -> u32 {
        let end = End { path: self.names.intern(path), key: self.names.intern(key) };
        *self.ends.entry(end).or_insert_with(|| {
            self.links.ends.push(end);
            self.links.ends.len() as u32 - 1
        })
    }

    fn method_sets(&mut self) {
        for class in
            self.file.decls().filter(|decl| decl.decl().is_symbol() && decl.kind().is_class())
        {
            if !self.linker.start_site() {
                return;
            }
            let mut methods = Vec::new();
            for (method, bindings) in self.linker.method_set(class) {
                let signature = self.linker.signature_hash(method, bindings);
                self.linker.reader.note(Key::method_set(method.name()));
                let end = (!method.file.is_prelude()).then(|| self.end(method));
                methods.push((self.names.intern(method.name()), signature, end));
            }
            if !methods.is_empty() {
                let owner = self.end(class);
                self.links.method_sets.push(MethodSet {
                    owner,
                    is_interface: class.kind() == DeclKind::Interface,
                    methods,
                });
            }
        }
    }
}
