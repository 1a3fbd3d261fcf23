//! Turns each site of a file into edges.

use std::hash::{Hash, Hasher};

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::calls::Arguments;
use super::overloads::takes;
use super::reader::Decls;
use super::ty::Found;
use super::{
    DeclRef, EdgeKind, End, Key, Link, Linker, Links, Lookup, MethodSet, Outcome, Resolution,
    SourceFile, Sources, Ty,
};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, ExprId, NamesBuilder, Site, SiteRole, Space,
};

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
    let mut writer = Writer {
        linker: Linker::new(sources, file, &arena),
        file,
        names: NamesBuilder::default(),
        ends: FxHashMap::default(),
        links: Links::default(),
        route_keys: FxHashMap::default(),
    };
    let imports =
        (0..file.facts.specifiers.len()).map(|index| writer.import_hashes(index)).collect();
    writer.name_routes();
    for site in &file.facts.sites {
        if !writer.linker.start_site() {
            break;
        }
        writer.site(site);
    }
    writer.repeat_route_edges();
    if file.semantics.has_implicit_interfaces {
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

pub(super) struct Writer<'a> {
    pub linker: Linker<'a>,
    pub file: &'a SourceFile,
    pub names: NamesBuilder<'a>,
    ends: FxHashMap<End, u32>,
    pub links: Links,
    /// The first full name of each route.
    pub route_keys: FxHashMap<DeclId, &'a str>,
}

impl<'a> Writer<'a> {
    fn import_hashes(&mut self, index: usize) -> (u64, u64) {
        let mut hasher = Xxh3::new();
        match self.linker.reader.resolution(self.file, index) {
            // Only this file's own edges depend on the list of a package's files.
            Resolution::Package { name, .. } => name.hash(&mut hasher),
            Resolution::Module { path, decl } => (
                path,
                self.linker.reader.provider(path).map(|file| file.root().with_id(*decl).key()),
            )
                .hash(&mut hasher),
            other => other.hash(&mut hasher),
        }
        (
            xxh3_64(self.file.facts.name(self.file.facts.specifiers[index]).as_bytes()),
            hasher.finish(),
        )
    }

    fn site(&mut self, site: &Site) {
        let file = self.file;
        let kind = match site.role {
            SiteRole::Call => return self.call(site),
            SiteRole::Import => return self.import(site),
            SiteRole::ImportedName => return self.imported_name(site),
            SiteRole::Method => return self.overrides(site),
            SiteRole::Text => return self.unresolved(site, EdgeKind::References, Outcome::Text),
            SiteRole::Handler | SiteRole::Emit => return self.hop(site),
            SiteRole::Reference => EdgeKind::References,
            SiteRole::Extends => EdgeKind::Extends,
            SiteRole::Implements => EdgeKind::Implements,
        };
        let lookup = self.linker.lookup(file, site.expr);
        let is_value = matches!(
            file.facts.expr(site.expr),
            Expr::Name { space: Space::Value, .. }
                | Expr::Member { space: Space::Value, .. }
                | Expr::Decl(_)
        );
        if is_value && kind == EdgeKind::References && self.linker.is_called_by_name(lookup.decls())
        {
            return self.report(
                site,
                site.expr,
                EdgeKind::Calls,
                lookup,
                Some(Arguments { file, exprs: &[] }),
            );
        }
        self.report(site, site.expr, kind, lookup, None);
    }

    fn call(&mut self, site: &Site) {
        let facts = &*self.file.facts;
        let (mut callee, arguments) = match facts.expr(site.expr) {
            Expr::Call { callee, arguments } => {
                (*callee, Some(Arguments { file: self.file, exprs: arguments }))
            }
            _ => (site.expr, None),
        };
        let is_construction = |expr| matches!(facts.expr(expr), Expr::ClassOf(_));
        let mut in_class = false;
        loop {
            in_class |= is_construction(callee);
            callee = match *facts.expr(callee) {
                Expr::Applied { of, .. } | Expr::ClassOf(of) => of,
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
            .and_then(|arguments| self.linker.implementation_for(callee, arguments))
            .unwrap_or(lookup);
        self.report(site, callee, EdgeKind::Calls, lookup, arguments);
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
            Lookup::Value(_) => {}
            Lookup::Unknown if is_member || (is_name && kind == EdgeKind::Calls) => {
                self.unresolved(site, kind, Outcome::Guess)
            }
            // A method that a class lacks may be one of whatever includes it.
            Lookup::Missing | Lookup::Unknown
                if is_name
                    && self.file.semantics.has_class_objects
                    && !self.file.facts.name(site.name).starts_with(char::is_uppercase) =>
            {
                self.unresolved(site, kind, Outcome::MissingMember)
            }
            Lookup::Missing if is_member => self.unresolved(site, kind, Outcome::MissingMember),
            Lookup::Missing if is_name => self.unresolved(site, kind, Outcome::Missing),
            Lookup::Unknown | Lookup::Missing => {}
        }
    }

    fn found(
        &mut self,
        site: &Site,
        mut kind: EdgeKind,
        found: Found<'a>,
        arguments: Option<Arguments<'a>>,
    ) {
        let mut targets = Decls::from_slice(found.decls);
        let semantics = self.file.semantics;
        if let Some(arguments) = arguments.filter(|_| {
            (semantics.has_overloads || semantics.has_traits)
                && targets[0].kind() == DeclKind::Function
        }) {
            let chosen = self.linker.choose(found, arguments);
            let is_standard = chosen
                .decls
                .iter()
                .all(|decl| decl.file.is_prelude() && !decl.has(DeclFlags::CONSTRUCTOR));
            if is_standard
                || self.is_inherited_from_elsewhere(found, arguments)
                || self.is_conversion_from_elsewhere(found, arguments)
            {
                return;
            }
            if chosen.is_ambiguous {
                return self.unresolved(site, kind, Outcome::Guess);
            }
            targets = chosen.decls;
        }
        if kind == EdgeKind::Calls && semantics.has_soft_namespaces() {
            self.add_constructed(&mut targets, found, arguments);
        }
        targets = self.linker.definitions(&targets);
        if targets.is_empty() {
            return;
        }
        let owner = self.file.facts.decl(site.owner);
        if kind == EdgeKind::Extends
            && semantics.has_soft_namespaces()
            && targets[0].kind() == DeclKind::Interface
            && owner.kind != DeclKind::Interface
        {
            kind = EdgeKind::Implements;
        }
        // A module, a setter or a type of the same name is not what a use of the value means.
        let is_weak = |decl: &DeclRef| {
            decl.has(DeclFlags::SETTER)
                || (kind == EdgeKind::Calls
                    && matches!(decl.kind(), DeclKind::Module | DeclKind::Interface))
        };
        if !targets.iter().all(is_weak)
            && (kind == EdgeKind::Calls || !targets[0].has(DeclFlags::PROPERTY))
        {
            targets.retain(|decl| !is_weak(decl));
        }
        targets.retain(|decl| {
            decl.decl().is_symbol() && !decl.file.is_prelude() && decl.kind() != DeclKind::File
        });
        let Some(&first) = targets.first() else {
            if kind == EdgeKind::Calls && found.decls[0].kind() == DeclKind::Variable {
                let value = self.linker.value_of(Lookup::Found(found), Space::Callee);
                self.called_value(site, value, arguments);
            }
            return;
        };
        if first.kind() == DeclKind::Variable && arguments.is_some() && semantics.has_free_generics
        {
            self.note_callable_instance(site, found);
        }
        let is_conversion = semantics.converts_by_call
            && arguments.is_some()
            && first.kind().names_a_type()
            && !found.decls[0].has(DeclFlags::CONSTRUCTOR);
        if is_conversion {
            kind = EdgeKind::References;
        }
        let outcome = match (
            arguments.is_some_and(|arguments| !is_conversion && self.is_misfit(found, arguments)),
            found.is_exact,
        ) {
            (true, is_exact) => Outcome::Misfit { is_exact },
            (false, true) => Outcome::Exact,
            (false, false) => Outcome::Inferred,
        };
        for target in targets {
            self.edge(site, kind, outcome, target);
        }
    }

    /// What else a construction runs, where a class is not all that its name says.
    fn add_constructed(
        &mut self,
        targets: &mut Decls<'a>,
        found: Found<'a>,
        arguments: Option<Arguments<'a>>,
    ) {
        let (first, semantics) = (targets[0], self.file.semantics);
        let Some(arguments) = arguments else { return };
        if first.has(DeclFlags::CONSTRUCTOR) && first.file.is_prelude() {
            // A constructor that every class inherits stands for the class.
            let receivers = found
                .bindings
                .iter()
                .filter(|binding| binding.0 == first.parent() && found.is_unbound);
            targets.extend(receivers.filter_map(|binding| {
                if let Ty::Instance(class, _) | Ty::Generic(class) = binding.1 {
                    Some(class)
                } else {
                    None
                }
            }));
        } else if first.has(DeclFlags::SINGLETON) {
            if let Some(function) = self.linker.as_function(Ty::Instance(first, &[])) {
                let chosen = self.linker.choose(function, arguments);
                let class = |decl: DeclRef<'a>| {
                    if decl.has(DeclFlags::CONSTRUCTOR) { decl.parent() } else { decl }
                };
                if !chosen.is_ambiguous {
                    *targets = chosen.decls.into_iter().map(class).collect();
                }
            }
        } else if first.kind().is_class()
            && semantics.has_open_types
            && let Lookup::Found(constructors) = self.linker.constructors(first, &[])
        {
            // A class leads to the constructors in its body, but not to those outside it.
            let chosen = self.linker.choose(constructors, arguments);
            let defined = self.linker.definitions(&chosen.decls);
            let is_sure =
                !chosen.is_ambiguous && chosen.decls.iter().any(|&decl| takes(decl, arguments));
            let is_detached = |decl: &DeclRef| is_sure && decl.parent().kind() == DeclKind::Impl;
            targets.extend(defined.into_iter().filter(is_detached));
        }
    }

    fn is_component(&self, module: DeclRef) -> bool {
        module.kind() == DeclKind::File && module.file.semantics.modules.is_component(module.file)
    }

    /// The call of a variable is an edge to the variable, and it also uses its class's `__call__`.
    fn note_callable_instance(&mut self, site: &Site, variable: Found<'a>) {
        let value @ Ty::Instance(..) = self.linker.value_of(Lookup::Found(variable), Space::Callee)
        else {
            return;
        };
        let methods = self.linker.as_function(value).map_or(&[][..], |found| found.decls);
        for &method in
            methods.iter().filter(|method| method.decl().is_symbol() && !method.file.is_prelude())
        {
            self.edge(site, EdgeKind::References, Outcome::Inferred, method);
        }
    }

    /// A call that no overload here takes goes to one in a base class from outside.
    fn is_inherited_from_elsewhere(&mut self, found: Found<'a>, arguments: Arguments<'a>) -> bool {
        let is_foreign = |ty: Ty| !matches!(ty, Ty::Instance(class, _) if !class.file.is_prelude());
        self.file.semantics.has_overloads
            && !found
                .decls
                .iter()
                .any(|&decl| takes(decl, arguments.for_callee(decl, found.is_unbound)))
            && (found.decls[0].has(DeclFlags::EXTENSION)
                || match self.linker.owner_of(found.decls[0]) {
                    Ty::Generic(class) => {
                        class.file.is_prelude()
                            || self
                                .linker
                                .lineage(class)
                                .iter()
                                .any(|ancestor| is_foreign(ancestor.ty))
                    }
                    _ => true,
                })
    }

    /// `Type::from(x)` and the like also have implementations that the repository does not hold.
    fn is_conversion_from_elsewhere(&mut self, found: Found<'a>, arguments: Arguments<'a>) -> bool {
        let block = found.decls[0].parent();
        if block.kind() != DeclKind::Impl
            || block.decl().bases.is_empty()
            || !self.file.semantics.has_traits
        {
            return false;
        }
        let is_foreign = |ty: Ty| !matches!(ty.alternatives()[0], Ty::Instance(class, _) if !class.file.is_prelude());
        let (owner, implemented) = (
            self.linker.type_of(block.file, block.decl().annotation),
            self.linker.type_of(block.file, block.decl().bases[0]),
        );
        is_foreign(owner)
            && is_foreign(implemented)
            && !found.decls.iter().any(|&decl| {
                self.linker.rate(decl, found, arguments).is_some_and(|(_, is_sure)| is_sure)
            })
    }

    /// Whether the call certainly passes arguments that its callee does not take.
    fn is_misfit(&mut self, found: Found<'a>, arguments: Arguments<'a>) -> bool {
        if !self.file.semantics.modules.checks_arity(self.file) {
            return false;
        }
        let first = found.decls[0];
        let callees = match first.kind() {
            DeclKind::Function if !first.has(DeclFlags::PROPERTY) => found,
            kind if kind.is_class() && !first.has(DeclFlags::DECORATED) => {
                match self.linker.constructors(first, &[]) {
                    Lookup::Found(constructors)
                        if constructors.decls[0].parent() == first
                            || constructors.decls[0] == first =>
                    {
                        constructors
                    }
                    _ => return false,
                }
            }
            _ => return false,
        };
        // In Go one argument can be a call with several results.
        let may_expand = self.file.semantics.has_implicit_interfaces
            && arguments.exprs.len() == 1
            && first.decl().parameters.len() > 1;
        let is_decorated = |callee: DeclRef| {
            callee.has(DeclFlags::DECORATED) && !callee.file.semantics.has_overloads
        };
        let is_sure = |callee: DeclRef| {
            !is_decorated(callee)
                && callee.file.semantics.modules.checks_arity(callee.file)
                && !callee.file.is_prelude()
        };
        !may_expand
            && callees.decls.iter().all(|&callee| {
                is_sure(callee) && !takes(callee, arguments.for_callee(callee, callees.is_unbound))
            })
    }

    /// A call of a local or of a field of a literal goes to the function that it holds.
    fn called_value(&mut self, site: &Site, value: Ty<'a>, arguments: Option<Arguments<'a>>) {
        for &value in value.alternatives() {
            let decls = match value {
                Ty::Function(found) => found.decls,
                Ty::Class(Ty::Instance(class, _) | Ty::Generic(class)) => {
                    std::slice::from_ref(class)
                }
                Ty::Module(module) if self.is_component(module) => {
                    self.edge(site, EdgeKind::Calls, Outcome::Exact, module);
                    continue;
                }
                Ty::Module(module) => self.linker.whole_module(module, true).decls(),
                Ty::Instance(..) | Ty::Generic(_)
                    if arguments.is_some() && !self.file.semantics.has_functional_interfaces =>
                {
                    self.linker.as_function(value).map_or(&[][..], |found| found.decls)
                }
                _ => &[],
            };
            for &target in decls.iter().filter(|decl| {
                decl.decl().is_symbol() && !decl.file.is_prelude() && !decl.has(DeclFlags::DELEGATE)
            }) {
                self.edge(site, EdgeKind::Calls, Outcome::Inferred, target);
            }
        }
    }

    fn import(&mut self, site: &Site) {
        let Expr::Module(index) = *self.file.facts.expr(site.expr) else { return };
        match self.linker.reader.resolution(self.file, index as usize) {
            Resolution::Module { path, .. } => self.import_edge(site, path),
            Resolution::Package { files, .. } => {
                files.iter().for_each(|path| self.import_edge(site, path))
            }
            Resolution::External(_) => {}
            Resolution::Missing => self.unresolved(site, EdgeKind::Imports, Outcome::Missing),
        }
    }

    fn imported_name(&mut self, site: &Site) {
        let file = self.file;
        let source = match *file.facts.expr(site.expr) {
            Expr::Member { of, .. } => self.linker.type_of(file, of),
            _ => Ty::Unknown,
        };
        match (self.linker.lookup(file, site.expr), source) {
            (Lookup::Missing, _) => self.unresolved(site, EdgeKind::Imports, Outcome::Missing),
            (Lookup::Value(Ty::Module(module)), _) => self.import_edge(site, &module.file.path),
            (Lookup::Found(_), Ty::Module(module)) if file.semantics.imports_by_name => {
                self.import_edge(site, &module.file.path)
            }
            (Lookup::Found(found), _) if file.semantics.imports_by_name => {
                self.import_edge(site, &found.decls[0].file.path)
            }
            _ => {}
        }
    }

    fn import_edge(&mut self, site: &Site, path: &'a str) {
        if !path.is_empty() && path != self.file.path {
            self.linker.reader.note(Key::name(path, ""));
            let (from, to) = (self.end(self.file.root()), self.end_at(path, ""));
            self.push(site, EdgeKind::Imports, Outcome::Exact, from, to);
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
                Ty::Instance(class, _) if class.decl().is_symbol() && !class.file.is_prelude() => {
                    (class, kind)
                }
                _ => (self.file.root(), EdgeKind::References),
            };
        let (from, to) = (self.end(from), self.end(target));
        self.push(site, kind, outcome, from, to);
    }

    fn unresolved(&mut self, site: &Site, kind: EdgeKind, outcome: Outcome) {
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
            return self
                .end_at("", self.route_keys.get(&symbol.id).copied().unwrap_or(symbol.key()));
        }
        if symbol.kind() == DeclKind::File || symbol.file.semantics.ignores_case {
            self.linker.reader.note(Key::name(&symbol.file.path, symbol.name()));
        }
        self.end_at(&symbol.file.path, symbol.key())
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
