//! The edges that come from how symbols are declared: what is reached along with its class, its
//! function, its file or its test although no site names it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::answers::Granularity;
use super::network::{Edge, Network, Node, Why};
use super::program::{Aspect, FILES_PER_JOB, Module, Program};
use super::uses::{Uses, uses_of};
use super::{channels, fixtures, left_out, loading, plugins, unread};
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind, is_route_name};
use crate::graph::SymbolRef;

type Nodes = SmallVec<[Node; 2]>;

pub fn network_of(program: &Program, granularity: Granularity) -> Network {
    let modules = || program.modules.par_iter().with_max_len(FILES_PER_JOB);
    let uses: Vec<Uses> = modules().map(|module| uses_of(program, module)).collect();
    let structure = Structure::new(program, &uses);
    let declared: Vec<Vec<Edge>> = modules()
        .map(|module| {
            let mut edges = Vec::new();
            file_edges(program, module, granularity, &mut edges);
            module
                .file
                .symbols()
                .skip(1)
                .for_each(|symbol| structure.symbol(module, symbol, &mut edges));
            edges
        })
        .collect();
    let lists = || uses.iter().map(|uses| &uses.edges).chain(&declared);
    let mut edges = Vec::with_capacity(lists().map(Vec::len).sum::<usize>() * 9 / 8);
    lists().for_each(|list| edges.extend_from_slice(list));
    let annotations = uses.iter().flat_map(|uses| &uses.annotations);
    edges.extend(annotations.map(|annotation| {
        let why = if structure.is_read_at_run_time(annotation) { Why::Uses } else { Why::Unseen };
        Edge::new(annotation.from, annotation.to, why).at(annotation.line)
    }));
    let built = uses.iter().flat_map(|uses| &uses.edges).filter(|edge| edge.why == Why::Builds);
    edges.extend(
        built
            .filter(|edge| structure.may_register_itself(edge.to))
            .map(|edge| Edge::new(edge.from, edge.to, Why::RunsOnImport).at(edge.line)),
    );
    channels::add_edges(program, &mut edges);
    fixtures::add_edges(program, &uses, &mut edges);
    plugins::add_edges(program, &uses, &mut edges);
    left_out::add_edges(program, &mut edges);
    unread::add_edges(program, &mut edges);
    Network::new(program.node_count, edges)
}

fn file_edges(program: &Program, module: &Module, granularity: Granularity, edges: &mut Vec<Edge>) {
    let [whole, script, examples, setup, all] =
        [Aspect::Whole, Aspect::Script, Aspect::Examples, Aspect::Setup, Aspect::Suite]
            .map(|aspect| module.aspect(aspect));
    let mut add = |from, to, why| edges.push(Edge::new(from, to, why));
    add(whole, module.root(), Why::Same);
    add(script, whole, Why::Same);
    if granularity == Granularity::File || module.hints.is_one_unit {
        add(module.root(), whole, Why::Same);
        (1..module.symbols().len() as u32)
            .for_each(|symbol| add(whole, module.node(symbol), Why::Same));
    }
    let Some(suite) = &module.tests else { return };
    add(all, setup, Why::Same);
    add(setup, module.root(), Why::Same);
    for (paths, aspect) in [(&suite.setup, None), (&suite.tools, Some(Aspect::Whole))] {
        for other in paths.iter().filter_map(|path| program.module(path)) {
            add(setup, aspect.map_or(other.root(), |aspect| other.aspect(aspect)), Why::IsSetUpBy);
        }
    }
    if suite.is_open_ended {
        add(all, whole, Why::Same);
        (1..module.symbols().len() as u32)
            .for_each(|symbol| add(all, module.node(symbol), Why::Same));
    }
    let bodies = suite.cases.iter().map(|case| module.node(case.symbol)).chain([examples]);
    for ((case, _), body) in module.cases().zip(bodies) {
        add(all, case, Why::Same);
        add(case, body, Why::Same);
        add(case, setup, Why::Same);
    }
}

struct Structure<'p, 'g> {
    program: &'p Program<'g>,
    bases: FxHashMap<Node, Nodes>,
    /// For each type, those whose being reached may run all its methods: itself or a descendant.
    openers: FxHashMap<Node, Nodes>,
    /// The types with a base from elsewhere, and the files that give a type such a base.
    extensions: FxHashSet<Node>,
    /// The code of a type that looks members up by computed names.
    reflecting: FxHashMap<Node, Nodes>,
    overrides: FxHashSet<Node>,
    is_mentioned: Vec<bool>,
    /// The types, and the other things at the top level of a folder that is a package.
    declared: FxHashMap<(usize, &'g str), Vec<(&'p Module<'g>, SymbolRef<'g>)>>,
    /// The types that have the ecosystem's hook for subclasses, with that method.
    registries: FxHashMap<Node, Node>,
}

impl<'p, 'g> Structure<'p, 'g> {
    fn new(program: &'p Program<'g>, uses: &[Uses]) -> Self {
        let mut this = Self {
            program,
            bases: FxHashMap::default(),
            openers: FxHashMap::default(),
            extensions: uses.iter().flat_map(|uses| uses.extensions.iter().copied()).collect(),
            reflecting: FxHashMap::default(),
            overrides: uses.iter().flat_map(|uses| uses.overrides.iter().copied()).collect(),
            is_mentioned: vec![false; program.node_count],
            declared: FxHashMap::default(),
            registries: FxHashMap::default(),
        };
        for (module, uses) in program.modules.iter().zip(uses) {
            uses.bases
                .iter()
                .for_each(|&(class, base)| this.bases.entry(class).or_default().push(base));
            // What only templates name stays with its class, as their renderers may be unknown.
            let mentions = uses.edges.iter().filter(|_| !module.is_template());
            mentions.for_each(|edge| this.is_mentioned[edge.to as usize] = true);
            for &node in &uses.reflecting {
                let Some(symbol) = module.file.symbols().nth((node - module.root()) as usize)
                else {
                    continue;
                };
                let class = symbol.enclosing().find(|outer| outer.kind().is_type());
                class.into_iter().for_each(|class| {
                    this.reflecting.entry(module.node(class.index())).or_default().push(node)
                });
            }
            let rules = module.ecosystem;
            for symbol in module.file.symbols().skip(1) {
                let is_shared = rules.has_folder_packages
                    && symbol.parent().is_file()
                    && symbol.kind() != SymbolKind::Method;
                if is_shared
                    || (symbol.kind().is_type() && (rules.has_macros || module.goes_by_names))
                {
                    this.declared
                        .entry((module.family, symbol.name()))
                        .or_default()
                        .push((module, symbol));
                }
                if rules.subclass_hook == Some(symbol.name()) {
                    this.registries
                        .insert(module.node(symbol.parent().index()), module.node(symbol.index()));
                }
            }
        }
        // A runner calls every method of a class of tests, the inherited ones too.
        let test_classes: FxHashSet<_> = (program.test_files())
            .flat_map(|(module, suite)| {
                let is_case = move |symbol: &SymbolRef| {
                    suite.is_open_ended
                        || suite.cases.iter().any(|case| case.symbol == symbol.index())
                };
                let classes =
                    module.file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Class);
                classes
                    .filter(move |class| class.enclosing().any(|outer| is_case(&outer)))
                    .filter(|class| !class.enclosing().any(|outer| outer.kind().is_callable()))
                    .map(|class| module.node(class.index()))
            })
            .collect();
        let mut candidates: Vec<_> =
            this.bases.keys().chain(&this.extensions).chain(&test_classes).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        for class in candidates {
            let lineage = this.lineage(class);
            if test_classes.contains(&class)
                || lineage.iter().any(|ancestor| this.extensions.contains(ancestor))
            {
                lineage
                    .into_iter()
                    .for_each(|ancestor| this.openers.entry(ancestor).or_default().push(class));
            }
        }
        // Whatever reaches a descendant reaches the type itself.
        this.openers
            .iter_mut()
            .filter(|(class, openers)| openers.contains(class))
            .for_each(|(&class, openers)| *openers = Nodes::from_elem(class, 1));
        this
    }

    /// Whether a framework may make an instance because of an annotation, as to inject or validate.
    fn is_read_at_run_time(&self, annotation: &Edge) -> bool {
        let Some((module, user)) = self.program.symbol_at(annotation.from) else { return false };
        let is_managed = |node: Node| {
            self.lineage(node).iter().any(|class| self.extensions.contains(class))
                || self
                    .program
                    .symbol_at(node)
                    .is_some_and(|found| found.1.flags.contains(DeclFlags::DECORATED))
        };
        let around = module.node(user.parent);
        is_managed(annotation.from)
            || match user.kind {
                SymbolKind::Function => is_managed(annotation.to),
                SymbolKind::Method => loading::is_constructor(user) && is_managed(around),
                SymbolKind::Field => is_managed(around),
                SymbolKind::File | SymbolKind::Variable | SymbolKind::Constant => false,
                _ => true,
            }
    }

    fn may_register_itself(&self, class: Node) -> bool {
        self.lineage(class).into_iter().any(|class| {
            let Some(module) = self.program.module_at(class) else { return false };
            let mut constructors = module.symbols().iter().filter(|member| {
                module.node(member.parent) == class && loading::is_constructor(member)
            });
            constructors.any(|constructor| {
                loading::hands_itself_on(self.program.text_of(module, constructor))
            })
        })
    }

    /// A type and all its ancestors.
    fn lineage(&self, class: Node) -> Nodes {
        let (mut lineage, mut next) = (Nodes::from_elem(class, 1), 0);
        while let Some(current) = lineage.get(next) {
            for &base in self.bases.get(current).into_iter().flatten() {
                if !lineage.contains(&base) {
                    lineage.push(base);
                }
            }
            next += 1;
        }
        lineage
    }

    fn symbol(&self, module: &Module<'g>, symbol: SymbolRef<'g>, edges: &mut Vec<Edge>) {
        let (rules, parent) = (module.ecosystem, symbol.parent());
        let (node, around) = (module.node(symbol.index()), module.node(parent.index()));
        let Some(name) = self.program.member_name(module, symbol.name()) else { return };
        let any_name = name + 1;
        edges.push(Edge::new(any_name, name, Why::Same));
        // Whoever calls a nested function need not run the function around it.
        let home = parent
            .enclosing()
            .find(|outer| is_scope(*outer) || outer.kind().is_type())
            .unwrap_or(parent);
        let home =
            if is_plain_field(module, symbol) { module.root() } else { module.node(home.index()) };
        edges.push(Edge::new(node, home, Why::IsPartOf));
        let held = Edge::new(around, node, Why::Holds);
        if let Some(first) = symbol.key().first_namesake().and_then(|key| module.file.symbol(key)) {
            // Which of several definitions is the real one may be decided by a condition.
            let first = module.node(first.index());
            edges.extend(
                [Edge::new(first, node, Why::MayUse), Edge::new(node, first, Why::MayUse)]
                    .into_iter()
                    .filter(|_| !is_test(symbol)),
            );
        }
        let (is_method, by_names) = (symbol.kind() == SymbolKind::Method, module.goes_by_names);
        let is_detached = is_detached(module, symbol);
        if by_names && !is_test(symbol) {
            self.namesakes(module, symbol, any_name, edges);
        }
        if symbol.has(DeclFlags::AUTOUSE) && !is_detached {
            edges.push(Edge::new(around, node, Why::IsSetUpBy));
        } else if is_detached || parent.kind().is_type() {
            let owners =
                if is_detached { self.owners(module, symbol) } else { Nodes::from_elem(around, 1) };
            self.member(module, symbol, name, &owners, edges);
        } else if by_names && is_method && is_scope(parent) {
            // Any class may have mixed its module in.
            edges.push(Edge::new(name, node, Why::Same));
            self.top_level(module, symbol, name, edges);
        } else if symbol.kind() == SymbolKind::Route && !is_route_name(symbol.name()) {
            // A script or an entry point runs when it is started, not when its module is loaded.
            edges.push(Edge::new(module.aspect(Aspect::Script), node, Why::Holds));
            edges.push(Edge::new(around, node, Why::Unseen));
        } else if !is_scope(parent)
            || matches!(symbol.kind(), SymbolKind::Method | SymbolKind::Test | SymbolKind::Route)
        {
            edges.push(held);
            edges.extend(rules.has_macros.then(|| Edge::new(name, node, Why::Same).gated(around)));
        } else if (rules.is_hook)(symbol.name()) {
            edges.push(Edge::new(around, node, Why::RunsOnImport));
        } else if !is_test(symbol) {
            self.top_level(module, symbol, name, edges);
        }
        if symbol.kind().is_type() {
            let lineage = self.lineage(node);
            let hooks = lineage[1..].iter().filter_map(|ancestor| self.registries.get(ancestor));
            for &hook in hooks.filter(|_| !module.is_script_line(symbol.outline().line)) {
                // A class inside a function is made when that runs.
                let maker = if parent.enclosing().any(|outer| outer.kind().is_callable()) {
                    around
                } else {
                    module.root()
                };
                edges.extend([
                    Edge::new(maker, node, Why::RunsOnImport),
                    Edge::new(node, hook, Why::Calls),
                ]);
            }
            if rules.has_injection && symbol.has(DeclFlags::DECORATED) && module.tests.is_none() {
                edges.extend(lineage[1..].iter().map(|&base| Edge::new(base, node, Why::MayUse)));
            }
        }
    }

    /// What a word can mean whatever else has been reached, and the other parts of a type.
    fn namesakes(
        &self,
        module: &Module<'g>,
        symbol: SymbolRef<'g>,
        any_name: Node,
        edges: &mut Vec<Edge>,
    ) {
        let (rules, node) = (module.ecosystem, module.node(symbol.index()));
        let is_namespace = symbol.kind() == SymbolKind::Module && !rules.is_duck_typed;
        let is_free = is_scope(symbol.parent())
            && symbol.key().owner_name().is_none_or(|owner| owner == symbol.parent().name());
        if symbol.kind().is_type() || (is_free && !is_namespace) {
            edges.push(Edge::new(any_name, node, Why::Same));
        }
        let mut parts = self.declared.get(&(module.family, symbol.name())).into_iter().flatten();
        let package = |module: &'p Module| module.facts.name(module.facts.package);
        let first = parts.find(|(home, part)| {
            part.qualified_name() == symbol.qualified_name()
                && package(home) == module.facts.name(module.facts.package)
        });
        if let Some((home, first)) = first
            .filter(|first| rules.reopens_types && symbol.kind().is_type() && first.1 != symbol)
        {
            let first = home.node(first.index());
            edges
                .extend([Edge::new(first, node, Why::MayUse), Edge::new(node, first, Why::MayUse)]);
        }
    }

    fn top_level(
        &self,
        module: &Module<'g>,
        symbol: SymbolRef<'g>,
        name: Node,
        edges: &mut Vec<Edge>,
    ) {
        let (rules, node, line) =
            (module.ecosystem, module.node(symbol.index()), symbol.outline().line);
        if module.is_script_line(line) {
            return edges.push(Edge::new(module.aspect(Aspect::Script), node, Why::Same));
        }
        edges.push(Edge::new(module.aspect(Aspect::Whole), node, Why::Same));
        if rules.is_duck_typed || module.goes_by_names {
            let name = if module.goes_by_names { name } else { name + 1 };
            edges.push(Edge::new(name, node, Why::Same).gated(module.root()));
        }
        if module.goes_by_names {
            edges.push(Edge::new(module.root(), node, Why::Unseen));
        } else if !rules.is_duck_typed
            && (symbol.has(DeclFlags::EXPORTED)
                || symbol.kind() == SymbolKind::Macro
                || !rules.has_macros)
        {
            edges.push(Edge::new(name + 1, node, Why::Same));
        }
        if rules.has_folder_packages {
            // Build constraints choose among namesakes.
            let namesakes =
                self.declared.get(&(module.family, symbol.name())).into_iter().flatten();
            let twins = namesakes.filter(|(other, twin)| {
                *twin != symbol && paths::folder(other.path()) == paths::folder(module.path())
            });
            edges.extend(
                twins.map(|(other, twin)| Edge::new(node, other.node(twin.index()), Why::MayUse)),
            );
        }
    }

    fn member(
        &self,
        module: &Module<'g>,
        symbol: SymbolRef<'g>,
        name: Node,
        owners: &[Node],
        edges: &mut Vec<Edge>,
    ) {
        let (rules, node) = (module.ecosystem, module.node(symbol.index()));
        let is_foreign = if module.goes_by_names {
            !symbol.parent().kind().is_type() && self.extensions.contains(&module.root())
        } else {
            symbol.key().implements_trait() && rules.has_macros && !self.overrides.contains(&node)
        };
        if owners.is_empty() {
            // It extends a type from elsewhere, so only its name or its file can stand for it.
            edges.push(Edge::new(name, node, Why::Same));
            edges.extend(is_foreign.then(|| Edge::new(module.root(), node, Why::Holds)));
        }
        let is_with_owner = match symbol.kind() {
            SymbolKind::Method if rules.subclass_hook == Some(symbol.name()) => false,
            SymbolKind::Method => {
                is_foreign
                    || symbol.has(DeclFlags::CONSTRUCTOR | DeclFlags::AUTOUSE)
                    || ((rules.is_special_method)(symbol.outline())
                        && !self.is_own_protocol(module, symbol, name))
            }
            kind if kind.is_type() => rules.is_duck_typed || rules.has_macros,
            SymbolKind::Field => !self.waits_for_its_name(module, symbol, name),
            _ => true,
        };
        let is_orphan = symbol.kind() == SymbolKind::Method
            && !rules.has_macros
            && rules.subclass_hook != Some(symbol.name())
            && (module.goes_by_names || !symbol.has(DeclFlags::PRIVATE))
            && ![node, name, name + 1].iter().any(|&node| self.is_mentioned[node as usize])
            && !self.overrides.contains(&node);
        for &owner in owners {
            let why = if is_plain_field(module, symbol) { Why::Unseen } else { Why::IsPartOf };
            edges.push(Edge::new(node, owner, why));
            let openers = self.openers.get(&owner).into_iter().flatten();
            edges.extend(
                openers
                    .filter(|_| !symbol.has(DeclFlags::PRIVATE))
                    .map(|&opener| Edge::new(opener, node, Why::Holds)),
            );
            // Where words count, a class that inherits tests may not be linked to its base.
            let is_called_unasked = is_test(symbol) || rules.subclass_hook == Some(symbol.name());
            if is_called_unasked && !module.goes_by_names {
                continue;
            } else if is_with_owner
                || (is_test(symbol)
                    && module.tests.as_ref().is_none_or(|suite| suite.is_open_ended))
            {
                edges.push(Edge::new(owner, node, Why::Holds));
                continue;
            }
            edges.push(Edge::new(name, node, Why::Same).gated(owner));
            if is_orphan {
                // Nothing in a library need call its public methods, but others are there for a reason.
                let is_public = module.tests.is_none()
                    && self
                        .program
                        .symbol_at(owner)
                        .is_some_and(|(_, owner)| owner.flags.contains(DeclFlags::EXPORTED));
                edges.push(Edge::new(
                    owner,
                    node,
                    if is_public { Why::Unseen } else { Why::MayUse },
                ));
            } else if module.goes_by_names {
                edges.push(Edge::new(owner, node, Why::Unseen));
            }
            if !self.reflecting.is_empty() {
                let lineage = self.lineage(owner);
                let reflecting =
                    lineage.iter().filter_map(|class| self.reflecting.get(class)).flatten();
                edges.extend(
                    reflecting.map(|&code| Edge::new(code, node, Why::MayUse).gated(owner)),
                );
            }
        }
    }

    /// A special method that is named after its package, as `__shop_total__` in `shop/`, and that
    /// code here asks for. It is the package's protocol, not the language's or another library's.
    fn is_own_protocol(&self, module: &Module, method: SymbolRef, name: Node) -> bool {
        let stem = method.name().strip_prefix("__").and_then(|rest| rest.split('_').next());
        let package = paths::ancestors(module.path())
            .take_while(|folder| self.program.tree.has(&paths::join(folder, "__init__.py")))
            .last();
        stem.is_some()
            && stem == package.map(paths::file_name)
            && (self.is_mentioned[name as usize] || self.is_mentioned[name as usize + 1])
    }

    /// An attribute in the body of a plain class is set on import, and then only read by name.
    fn waits_for_its_name(&self, module: &Module, field: SymbolRef, name: Node) -> bool {
        let is_mentioned = |node: Node| self.is_mentioned[node as usize];
        module.ecosystem.class_bodies_run
            && !module.goes_by_names
            && !field.has(DeclFlags::ASSIGNED)
            && !field.parent().has(DeclFlags::DECORATED)
            && !field.name().starts_with("__")
            && [module.node(field.index()), name, name + 1].into_iter().any(is_mentioned)
    }

    /// The types that a method which is declared apart from its type may belong to.
    fn owners(&self, module: &Module<'g>, method: SymbolRef<'g>) -> Nodes {
        let name = method.key().owner_name().unwrap_or_default();
        let Some(namesakes) = self.declared.get(&(module.family, name)) else {
            let own = module.file.symbols().skip(1).filter(|symbol| symbol.name() == name);
            return own.map(|symbol| module.node(symbol.index())).collect();
        };
        let among = |is_near: &dyn Fn(&Module) -> bool| -> Option<Nodes> {
            let near = namesakes.iter().filter(|(home, _)| is_near(home));
            Some(near.map(|(home, owner)| home.node(owner.index())).collect::<Nodes>())
                .filter(|found| !found.is_empty())
        };
        if module.goes_by_names {
            return among(&|_| true).unwrap_or_default();
        }
        let is_linked = |home: &Module| {
            let names = &module.links.names;
            module
                .links
                .ends
                .iter()
                .any(|end| names.get(end.key) == name && names.get(end.path) == home.path())
        };
        let is_in_package = |home: &Module| {
            module.ecosystem.has_folder_packages
                && paths::folder(home.path()) == paths::folder(module.path())
        };
        // A namesake that the file never links to is not the owner: that is a type from elsewhere.
        among(&|home| home.path() == module.path() || is_in_package(home))
            .or_else(|| among(&is_linked))
            .unwrap_or_default()
    }
}

/// A member that is declared apart from its type.
pub fn is_detached(module: &Module, symbol: SymbolRef) -> bool {
    let is_field = module.goes_by_names && symbol.kind() == SymbolKind::Field;
    (symbol.kind() == SymbolKind::Method || is_field)
        && symbol.key().owner_name().is_some_and(|owner| owner != symbol.parent().name())
}

pub fn is_scope(symbol: SymbolRef) -> bool {
    matches!(symbol.kind(), SymbolKind::File | SymbolKind::Module)
}

/// Reading it runs nothing of its class: whoever made the object has reached that.
pub fn is_plain_field(module: &Module, symbol: SymbolRef) -> bool {
    module.ecosystem.is_duck_typed
        && !module.goes_by_names
        && symbol.kind() == SymbolKind::Field
        && symbol.has(DeclFlags::ASSIGNED)
}

pub fn is_test(symbol: SymbolRef) -> bool {
    symbol.has(DeclFlags::TEST) || symbol.kind() == SymbolKind::Test
}
