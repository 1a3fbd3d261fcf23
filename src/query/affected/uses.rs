//! The edges that come from one file's code: its links, and the sites that left none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::loading;
use super::network::{Edge, Node, Why};
use super::program::{Aspect, Module, Program};
use crate::base::paths;
use crate::facts::{
    DEFAULT_EXPORT, DeclFlags, DeclKind, Expr, ExprId, STAR, Site, SiteRole, Space, SymbolKind,
};
use crate::graph::SymbolRef;
use crate::lang::testing::has_literal_argument;
use crate::link::{EdgeKind, Link, Outcome};

/// What one file's code says. The parts other than `edges` need the other files to become edges.
#[derive(Default)]
pub struct Uses<'p> {
    pub edges: Vec<Edge>,
    /// Uses of a class as a type. They make no instance, unless a framework reads them.
    pub annotations: Vec<Edge>,
    /// A type and one of its bases.
    pub bases: Vec<(Node, Node)>,
    /// Types with a base from outside the repository, which may call any of their methods.
    pub extensions: Vec<Node>,
    /// Methods that override one of the repository's.
    pub overrides: Vec<Node>,
    /// Code that looks members up by computed names.
    pub reflecting: Vec<Node>,
    /// Code that loads modules by computed names.
    pub loading: Vec<Node>,
    /// Code that asks for a fixture by name, and whether the nearest one was found.
    pub requests: Vec<(Node, &'p str, bool)>,
}

pub fn uses_of<'p>(program: &'p Program, module: &'p Module) -> Uses<'p> {
    let names = &module.links.names;
    let ends = module.links.ends.iter().map(|end| {
        let home = Some(names.get(end.path)).filter(|path| !path.is_empty());
        let home = home.map_or(Some(module), |path| program.module(path))?;
        Some((home, home.file.symbol(names.get(end.key))?))
    });
    let mut reader = Reader {
        program,
        module,
        is_project_file: (module.ecosystem.is_project_file)(paths::file_name(module.path())),
        ends: ends.collect(),
        seen: FxHashSet::with_capacity_and_hasher(module.links.edges.len(), Default::default()),
        uses: Uses::default(),
    };
    module.links.edges.iter().for_each(|link| reader.link(link));
    reader.sites();
    reader.exports();
    reader.follow_hints();
    if module.goes_by_names {
        super::words::add_edges(program, module, &mut reader.uses);
    }
    reader.uses
}

struct Reader<'p, 'g> {
    program: &'p Program<'g>,
    module: &'p Module<'g>,
    is_project_file: bool,
    ends: Vec<Option<(&'p Module<'g>, SymbolRef<'g>)>>,
    seen: FxHashSet<(Node, Node, Why)>,
    uses: Uses<'p>,
}

impl<'p> Reader<'p, '_> {
    fn add(&mut self, from: Node, to: impl Into<Option<Node>>, why: Why, line: u32) {
        if let Some(to) = to.into().filter(|&to| from != to && self.seen.insert((from, to, why))) {
            self.uses.edges.push(Edge::new(from, to, why).at(line));
        }
    }

    /// The node whose code a site of the symbol with this index is.
    fn owner(&self, symbol: u32, line: u32) -> Node {
        let is_script = symbol == 0 && self.module.is_script_line(line);
        if is_script { self.module.aspect(Aspect::Script) } else { self.module.node(symbol) }
    }

    fn link(&mut self, link: &Link) {
        let (program, module) = (self.program, self.module);
        let Some((home, owner)) = self.ends[link.from as usize] else { return };
        let (rules, name) = (module.ecosystem, module.links.names.get(link.name));
        let is_own = std::ptr::eq(home, module);
        let from =
            if is_own { self.owner(owner.index(), link.line) } else { home.node(owner.index()) };
        let line = if is_own { link.line } else { 0 };
        let mut targets = [None; 2];
        match (link.outcome, self.ends.get(link.to as usize).copied().flatten()) {
            // A runner's settings hold strings for many reasons. Its conventions know which count.
            (Outcome::Text, _) if self.is_project_file => return,
            (Outcome::Text, _) => return self.text(from, name, line),
            (Outcome::Missing, _) if link.kind == EdgeKind::Imports => return,
            (Outcome::Missing, _) => {
                targets[0] = program.any_name(module, name).map(|node| (node, Why::MayUse))
            }
            (outcome, _) if outcome.is_guess() => {
                // The receiver may be a module, or something that a macro declares.
                let node = if rules.has_macros || rules.is_duck_typed {
                    program.any_name(module, name)
                } else {
                    program.member_name(module, name)
                };
                targets[0] = node.map(|node| (node, Why::MayUse));
            }
            (_, None) => return,
            (_, Some((there, target))) => {
                let to = there.node(target.index());
                match link.kind {
                    EdgeKind::Imports => return self.import(link, to),
                    EdgeKind::Overrides => {
                        let class = home.node(owner.parent().index());
                        self.uses.overrides.push(from);
                        if owner.parent().kind().is_type() && !rules.has_macros {
                            self.uses.edges.push(Edge::new(to, from, Why::MayUse).gated(class));
                        }
                        return;
                    }
                    EdgeKind::Extends | EdgeKind::Implements => self.uses.bases.push((from, to)),
                    EdgeKind::References
                        if is_own && rules.is_duck_typed && !module.goes_by_names =>
                    {
                        if target.kind() == SymbolKind::Class && self.is_annotation(link) {
                            return self
                                .uses
                                .annotations
                                .push(Edge::new(from, to, Why::Uses).at(line));
                        } else if owner.is_file()
                            && module.hints.export_lines.contains(&line)
                            && self.is_listed(link, target)
                        {
                            return self.add(module.aspect(Aspect::Whole), to, Why::Uses, line);
                        } else if owner.is_file()
                            && target.kind() == SymbolKind::Function
                            && self.is_inspected(link)
                        {
                            return self.add(from, to, Why::Unseen, line);
                        }
                    }
                    _ => {}
                }
                if rules.has_macros && owner.is_file() && target.kind().is_type() {
                    // A macro at the top level may implement something for the type.
                    self.add(to, from, Why::MayUse, 0);
                }
                targets[0] =
                    Some((to, if link.kind == EdgeKind::Calls { Why::Calls } else { Why::Uses }));
                let is_member = matches!(target.kind(), SymbolKind::Method | SymbolKind::Field);
                let is_stand_in = target.parent().kind() == SymbolKind::Interface
                    || (rules.is_duck_typed
                        && !target.has(DeclFlags::CONSTRUCTOR | DeclFlags::STATIC))
                    || (rules.has_macros && target.key().implements_trait());
                if is_member && is_stand_in {
                    targets[1] =
                        program.member_name(module, target.name()).map(|node| (node, Why::MayUse));
                }
            }
        }
        let runs_on_load = link.is_eager
            && link.kind == EdgeKind::Calls
            && !module.is_script_line(line)
            && runs_on_load(module, owner);
        let only_builds = runs_on_load && !owner.is_file() && self.only_builds(link);
        for (to, why) in targets.into_iter().flatten() {
            self.add(from, to, why, line);
            if runs_on_load {
                self.add(
                    module.root(),
                    to,
                    if only_builds { Why::Builds } else { Why::RunsOnImport },
                    line,
                );
            }
        }
        // `const command = register({ ... })` is in use although nothing names it.
        let calls_function = link.outcome.is_guess()
            || targets[0]
                .and_then(|(to, _)| program.symbol_at(to))
                .is_some_and(|(_, callee)| callee.kind.is_callable());
        if runs_on_load
            && calls_function
            && matches!(owner.kind(), SymbolKind::Constant | SymbolKind::Variable)
        {
            self.add(module.root(), from, Why::RunsOnImport, line);
        }
    }

    fn only_builds(&self, link: &Link) -> bool {
        let callee = self
            .ends
            .get(link.to as usize)
            .copied()
            .flatten()
            .filter(|_| link.outcome.is_resolved());
        callee.is_some_and(|(home, callee)| loading::only_builds(self.program, home, callee))
    }

    fn sites_from(&self, link: &Link) -> &'p [Site] {
        let sites = &self.module.facts.sites;
        &sites[sites.partition_point(|site| (site.line, site.column) < (link.line, link.column))..]
    }

    fn is_annotation(&self, link: &Link) -> bool {
        let site = self
            .sites_from(link)
            .first()
            .filter(|site| (site.line, site.column) == (link.line, link.column));
        site.is_some_and(|site| {
            let is_tested_for = || {
                let text = self.program.text_from(self.module, site.line);
                let (before, rest) =
                    text.split_at_checked(site.column as usize - 1).unwrap_or_default();
                let arguments = before.rsplit_once("isinstance(").map(|(_, arguments)| arguments);
                arguments
                    .is_some_and(|arguments| arguments.contains(',') && !arguments.contains(')'))
                    && rest.trim_start_matches(char::is_alphanumeric).starts_with([')', ','])
            };
            (self.module.ecosystem.class_bodies_run && is_tested_for())
                || matches!(
                    self.module.facts.expr(site.expr),
                    Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. }
                )
        })
    }

    /// Whether it is exported under its own name, by which any user will then ask for it.
    fn is_listed(&self, link: &Link, target: SymbolRef) -> bool {
        let text = self.program.text_from(self.module, link.line);
        let (before, rest) = text.split_at_checked(link.column as usize - 1).unwrap_or_default();
        let after = rest.strip_prefix(target.name()).map_or("", str::trim_start);
        target.parent().is_file()
            && after.starts_with([',', '}'])
            && !before.contains([':', '(', '[', '.'])
    }

    /// Whether only an attribute of the function is read or set.
    fn is_inspected(&self, link: &Link) -> bool {
        let after = link.column + self.module.links.names.get(link.name).len() as u32 + 1;
        let next = self
            .sites_from(link)
            .get(1)
            .filter(|next| (next.line, next.column) == (link.line, after));
        next.is_some_and(|next| next.role == SiteRole::Reference)
    }

    /// Whether it is the source in `import { a } from 'source'`, which spares reading the text.
    fn lists_names(&self, link: &Link) -> bool {
        let (facts, rest) = (&self.module.facts, self.sites_from(link));
        let previous = facts.sites[..facts.sites.len() - rest.len()].last();
        previous.zip(rest.first()).is_some_and(|(name, source)| {
            self.module.ecosystem.has_type_imports
                && (name.role, source.role) == (SiteRole::ImportedName, SiteRole::Import)
                && matches!(*facts.expr(name.expr), Expr::Member { of, .. } if of == source.expr)
        })
    }

    fn import(&mut self, link: &Link, to: Node) {
        if !self.module.ecosystem.imports_run_code {
            return;
        }
        // A declaration that does not run with its file imports only types.
        let is_declaration = || {
            let line = self.program.text_from(self.module, link.line);
            let (before, rest) =
                line.split_at_checked(link.column as usize - 1).unwrap_or_default();
            before.trim_end().ends_with("from") && rest.starts_with(['\'', '"'])
        };
        if !link.is_eager && (self.lists_names(link) || is_declaration()) {
            return;
        }
        // Whoever loads it on demand takes the exported object whole.
        let exporter = self
            .program
            .module_at(to)
            .filter(|there| !link.is_eager && !there.hints.export_lines.is_empty());
        let to = exporter.map_or(to, |there| there.aspect(Aspect::Whole));
        // The link of an import starts at the file, also if the import is inside a function.
        let is_around = |symbol: &SymbolRef| {
            symbol.outline().lines().contains(&link.line) && !symbol.has(DeclFlags::ASSIGNED)
        };
        let around =
            (!link.is_eager).then(|| self.module.file.symbols().filter(is_around).last()).flatten();
        self.add(
            self.owner(around.map_or(0, SymbolRef::index), link.line),
            to,
            Why::Imports,
            link.line,
        );
    }

    fn text(&mut self, from: Node, text: &str, line: u32) {
        let (program, module) = (self.program, self.module);
        let conventions = program.conventions(module);
        let modules = conventions.map_or(Vec::new(), |own| own.modules_named(module.path(), text));
        if !module.ecosystem.has_macros {
            // A dotted string leads through its parts only if it starts at a module.
            let parts = if modules.is_empty() && !module.goes_by_names { 1 } else { usize::MAX };
            for part in text.rsplit(['.', ':']).take(parts) {
                self.add(from, self.loose_name(part), Why::Names, line);
            }
        }
        if module.hints.loads.iter().any(|path| paths::file_name(path) == text) {
            return;
        }
        for file in program.files_named(module.path(), text) {
            // A bare name that happens to be that of a library's module is seldom meant for it.
            let is_chance = !text.contains('/') && file.hints.needs_package;
            let why = if is_chance { Why::Unseen } else { Why::Names };
            self.add(from, file.aspect(Aspect::Script), why, line);
        }
        for (path, member) in modules {
            let Some(named) = program.module(&path) else { continue };
            let to = if member.is_some() { named.root() } else { named.aspect(Aspect::Script) };
            self.add(from, to, Why::Names, line);
        }
    }

    /// The node for a name on a value that may also be a module.
    fn loose_name(&self, name: &str) -> Option<Node> {
        match self.module.ecosystem.is_duck_typed {
            true => self.program.any_name(self.module, name),
            false => self.program.member_name(self.module, name),
        }
    }

    /// The links that start at a place.
    fn links_at(&self, line: u32, column: u32) -> impl Iterator<Item = &'p Link> + use<'p> {
        let links = &self.module.links.edges;
        let first = links.partition_point(|link| (link.line, link.column) < (line, column));
        links[first..].iter().take_while(move |link| (link.line, link.column) == (line, column))
    }

    fn sites(&mut self) {
        let (program, module) = (self.program, self.module);
        let (facts, rules) = (&module.facts, module.ecosystem);
        let namespaces = self.namespaces();
        let packages = facts.specifiers.iter().map(|&name| paths::file_name(facts.name(name)));
        let packages: FxHashSet<_> = packages.collect();
        for (index, site) in facts.sites.iter().enumerate() {
            let name = facts.name(site.name);
            let from = |this: &Self| this.owner(module.symbol_of(site.owner), site.line);
            let is_linked = |this: &Self| {
                this.links_at(site.line, site.column).any(|link| link.outcome.is_resolved())
            };
            let later =
                || facts.sites[index + 1..].iter().take_while(|next| next.line == site.line);
            let follows = |next: &&Site| next.column == site.column + name.len() as u32 + 1;
            let is_literal = |next: &Site| {
                next.role == SiteRole::Text && !facts.name(next.name).ends_with(['.', '_', '/'])
            };
            if site.role == SiteRole::Call
                && rules.follows_external_calls
                && self.is_method_call(site, &packages)
                && !is_linked(self)
            {
                // The receiver's type is from elsewhere, but a type here may stand in for it.
                self.add(from(self), program.member_name(module, name), Why::MayUse, site.line);
            }
            match site.role {
                SiteRole::Extends | SiteRole::Implements
                    if !is_linked(self) && !rules.passive_bases.contains(&name) =>
                {
                    self.uses.extensions.push(from(self))
                }
                SiteRole::Call
                    if rules.reflection.contains(&name)
                        && !later().any(is_literal)
                        && !has_literal_argument(program.text_from(module, site.line), name, 1) =>
                {
                    self.uses.reflecting.push(from(self))
                }
                SiteRole::Call | SiteRole::Reference if rules.loaders.contains(&name) => {
                    let is_next = |next: &&Site| next.column <= site.column + name.len() as u32 + 3;
                    let is_named = later().take_while(is_next).any(is_literal)
                        || (site.role == SiteRole::Reference && !rules.has_injection)
                        // A symbol has one site for a string, however often it stands there.
                        || (site.role == SiteRole::Call
                            && has_literal_argument(program.text_from(module, site.line), name, 0));
                    if !is_named {
                        self.uses.loading.push(from(self));
                    }
                }
                SiteRole::Call if site.is_eager && !rules.has_injection => {
                    let index = module.symbol_of(site.owner);
                    let symbol = &module.symbols()[index as usize];
                    let is_decorator = site.line < symbol.line
                        && symbol.parent == 0
                        && symbol.flags.contains(DeclFlags::DECORATED);
                    let is_test_code =
                        symbol.flags.intersects(DeclFlags::FIXTURE | DeclFlags::INJECTED)
                            || module
                                .tests
                                .iter()
                                .flat_map(|suite| &suite.cases)
                                .any(|case| case.symbol == index);
                    let is_plain = || {
                        let line = program.text_from(module, site.line);
                        let before =
                            line.get(..site.column as usize - 1).unwrap_or("@").trim_start();
                        let (line, is_argument) =
                            (line.trim_start(), !before.starts_with('@') || before.contains('('));
                        is_argument
                            || rules.plain_decorators.iter().any(|&plain| {
                                plain == name || (plain.starts_with('@') && line.starts_with(plain))
                            })
                            || self.links_at(site.line, site.column).any(|link| {
                                self.only_builds(link) && !name.starts_with(char::is_uppercase)
                            })
                    };
                    if is_decorator && !is_test_code && !is_plain() {
                        self.add(
                            self.owner(0, site.line),
                            module.node(index),
                            Why::RunsOnImport,
                            site.line,
                        );
                    }
                }
                SiteRole::Reference if matches!(facts.expr(site.expr), Expr::Injected { .. }) => {
                    self.uses.requests.push((from(self), name, is_linked(self)))
                }
                SiteRole::Reference
                    if namespaces.contains_key(name)
                        && !matches!(facts.expr(site.expr), Expr::Member { .. })
                        && !later().any(|next| follows(&next)) =>
                {
                    // A module that is passed around, rather than asked for one member.
                    self.add(from(self), namespaces.get(name).copied(), Why::Uses, site.line)
                }
                _ => {}
            }
        }
    }

    /// Whether a call is made on a value, rather than on an imported module.
    fn is_method_call(&self, site: &Site, packages: &FxHashSet<&str>) -> bool {
        let facts = &self.module.facts;
        let Expr::Call { callee, .. } = *facts.expr(site.expr) else { return false };
        let Expr::Member { of: mut receiver, .. } = *facts.expr(callee) else { return false };
        while let Expr::Member { of, .. } = *facts.expr(receiver) {
            receiver = of;
        }
        let is_direct = matches!(*facts.expr(callee), Expr::Member { of, .. } if of == receiver);
        match *facts.expr(receiver) {
            Expr::Module(_) | Expr::Builtin { .. } => !is_direct,
            Expr::Decl(decl) => facts.decl(decl).kind != DeclKind::Alias,
            Expr::Name { name, .. } => !packages.contains(facts.name(name)),
            _ => true,
        }
    }

    /// The names that imports give to whole modules.
    fn namespaces(&self) -> FxHashMap<&'p str, Node> {
        let facts = &self.module.facts;
        let mut found = FxHashMap::default();
        let aliases: Vec<_> =
            facts.decls.iter().filter(|decl| decl.kind == DeclKind::Alias).collect();
        let imports = facts
            .sites
            .iter()
            .filter(|site| matches!(site.role, SiteRole::Import | SiteRole::ImportedName));
        for site in imports.filter(|_| self.module.ecosystem.is_duck_typed) {
            let link = self
                .links_at(site.line, site.column)
                .find(|link| link.kind == EdgeKind::Imports && link.outcome.is_resolved());
            let Some((target, _)) = link.and_then(|link| self.ends[link.to as usize]) else {
                continue;
            };
            let exports_object =
                !target.hints.export_lines.is_empty() || target.symbols().len() == 1;
            let is_whole = |value| match *facts.expr(value) {
                Expr::Member { of, name, .. }
                    if exports_object && facts.name(name) == DEFAULT_EXPORT =>
                {
                    of == site.expr
                }
                _ => value == site.expr,
            };
            let aliases = aliases.iter().filter(|alias| is_whole(alias.value));
            found.extend(
                aliases.map(|alias| (facts.name(alias.name), target.aspect(Aspect::Whole))),
            );
        }
        found
    }

    /// Whoever may use anything in the file may use what it hands on from others.
    fn exports(&mut self) {
        let module = self.module;
        let (facts, whole) = (&module.facts, module.aspect(Aspect::Whole));
        let is_exported = |flags: DeclFlags| flags.contains(DeclFlags::EXPORTED);
        for alias in facts
            .decls
            .iter()
            .filter(|decl| decl.kind == DeclKind::Alias && is_exported(decl.flags))
        {
            match *facts.expr(alias.value) {
                Expr::Member { name, .. } | Expr::Name { name, .. }
                    if facts.name(name) != DEFAULT_EXPORT && facts.name(alias.name) != STAR =>
                {
                    self.add(whole, self.loose_name(facts.name(name)), Why::Same, 0)
                }
                Expr::Member { of: source, .. } => self.reexport(source),
                _ => self.reexport(alias.value),
            }
        }
    }

    fn reexport(&mut self, source: ExprId) {
        let sites = self.module.facts.sites.iter();
        for site in sites.filter(|site| site.role == SiteRole::Import && site.expr == source) {
            for link in
                self.links_at(site.line, site.column).filter(|link| link.outcome.is_resolved())
            {
                let target =
                    self.ends[link.to as usize].map(|(target, _)| target.aspect(Aspect::Whole));
                self.add(self.module.aspect(Aspect::Whole), target, Why::Same, 0);
            }
        }
    }

    fn follow_hints(&mut self) {
        let (program, module) = (self.program, self.module);
        let (hints, root) = (&module.hints, module.root());
        let modules =
            |paths: &'p [String]| paths.iter().filter_map(move |path| program.module(path));
        let files = self.ends.iter().flatten().filter(|(_, symbol)| symbol.is_file());
        let linked: Vec<_> = files.map(|(known, _)| known.root()).collect();
        for target in modules(&hints.mapped) {
            if !linked.contains(&target.root()) {
                self.add(root, target.aspect(Aspect::Whole), Why::Imports, 0);
            }
        }
        modules(&hints.loads).for_each(|target| self.add(root, target.root(), Why::Imports, 0));
        modules(&hints.uses)
            .for_each(|target| self.add(root, target.aspect(Aspect::Whole), Why::MayUse, 0));
        if hints.mentions.is_empty() && hints.example_mentions.is_empty() {
            return;
        }
        let examples =
            hints.example_mentions.iter().map(|name| (module.aspect(Aspect::Examples), name));
        let own: FxHashMap<_, _> = module
            .file
            .symbols()
            .skip(1)
            .filter(|symbol| symbol.kind() != SymbolKind::Method)
            .map(|symbol| (symbol.name(), symbol.index()))
            .collect();
        for (from, name) in
            hints.mentions.iter().map(|(symbol, name)| (module.node(*symbol), name)).chain(examples)
        {
            self.add(from, program.any_name(module, name), Why::MayUse, 0);
            self.add(
                from,
                own.get(name.as_str()).map(|&symbol| module.node(symbol)),
                Why::MayUse,
                0,
            );
        }
    }
}

/// Whether the sites of a symbol that are outside function bodies run when its file is loaded.
pub fn runs_on_load(module: &Module, symbol: SymbolRef) -> bool {
    let rules = module.ecosystem;
    let waits_for_instance = symbol.kind() == SymbolKind::Field && !symbol.has(DeclFlags::STATIC);
    let is_deferred =
        (waits_for_instance || symbol.kind().is_callable()) && !symbol.has(DeclFlags::DECORATED);
    rules.initialises_on_load && (rules.class_bodies_run || !is_deferred)
}
