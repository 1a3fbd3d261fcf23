//! The edges that come from how a symbol is declared: it is reached along with its class, its
//! function, its file or its test although no site names it.

use super::Edges;
use super::classes::{is_constructor, is_detached};
use super::names::is_stand_in;
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind, identifier_words, is_route_name};
use crate::graph::SymbolRef;
use crate::link::MarkKind;
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Breadth, Node, Timing};
use crate::query::affected::program::Found;

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn lead_to_symbol(&mut self, found @ (module, symbol): Found<'p, 'g>) {
        let (rules, parent, kind) = (module.ecosystem, symbol.parent(), symbol.kind());
        let (around, by_words) = (module.node(parent.index()), module.goes_by_words());
        match is_stand_in(module, symbol) {
            true => self.add(Arrival::same(Node::Linked(module.id, symbol.index()))),
            false => self.links_to(found),
        }
        self.tests_with(found);
        self.reexports_of(found);
        self.escapes_of(module, module.node(symbol.index()));
        if is_scope(symbol) || kind.is_type() {
            self.parts_of(found);
        }
        if kind.is_type() || module.file.language.has_detached_members() || rules.is_duck_typed {
            self.detached_members_of_any(found);
        }
        if kind == SymbolKind::Module && rules.has_macros {
            self.users_of_generated(found);
        }
        if !is_test(symbol) {
            self.namesakes_of(found);
        }
        if symbol.has(DeclFlags::FIXTURE) {
            self.requests_for(found);
        }
        let is_detached = is_detached(module, symbol);
        if symbol.has(DeclFlags::AUTOUSE) && !is_detached {
            self.add(Arrival::new(around, Why::IsSetUpBy));
        } else if is_detached {
            self.lead_to_member(found, &self.program.owners(found));
        } else if parent.kind().is_type() {
            self.lead_to_member(found, &[(module, parent)]);
        } else if by_words && kind == SymbolKind::Method && is_scope(parent) {
            // Any class may have mixed its module in.
            self.by_member_name(found, None);
            self.lead_to_top_level(found);
        } else if kind == SymbolKind::Route && !is_route_name(symbol.name()) {
            // A script or an entry point runs when it is started, not when its module is loaded.
            self.add(Arrival::new(module.aspect(Aspect::Script), Why::Holds));
        } else if !is_scope(parent)
            || matches!(kind, SymbolKind::Method | SymbolKind::Test | SymbolKind::Route)
        {
            self.add(Arrival::new(around, Why::Holds));
        } else if rules.module_fallback == Some(symbol.name()) {
            self.marked_by(module, MarkKind::Lacks);
            self.add(Arrival::new(module.aspect(Aspect::Value), Why::MayUse));
            self.lead_to_top_level(found);
        } else if (rules.is_hook)(symbol.name()) {
            self.add(Arrival::new(around, Why::RunsOnImport));
        } else if !is_test(symbol) {
            self.lead_to_top_level(found);
        }
        if kind.is_type() {
            self.lead_to_type(found);
        }
    }

    fn detached_members_of_any(&mut self, found @ (_, symbol): Found<'p, 'g>) {
        // A function or a table can be given methods too.
        if symbol.kind().is_type() || (found.0.ecosystem.is_duck_typed && symbol.parent().is_file())
        {
            self.detached_members_of(found);
        }
    }

    /// Whoever runs something has reached the type or the file around it, but need not run a
    /// function around it.
    pub(super) fn parts_of(&mut self, (module, whole): Found<'p, 'g>) {
        let mut pending: Vec<_> = module.children(whole).collect();
        while let Some(part) = pending.pop() {
            if !stands_alone(module, part) {
                self.add(Arrival::new(module.node(part.index()), Why::IsPartOf));
            }
            if !is_scope(part) && !part.kind().is_type() {
                pending.extend(module.children(part));
            }
        }
        let symbols = module.file.symbols().filter(|_| whole.is_file());
        let is_erased = |part: SymbolRef| {
            module.ecosystem.erases_types()
                && part
                    .enclosing()
                    .any(|it| matches!(it.kind(), SymbolKind::Interface | SymbolKind::Type))
        };
        for part in symbols.filter(|&it| stands_alone(module, it) && !is_erased(it)) {
            self.add(Arrival::new(module.node(part.index()), Why::IsPartOf));
        }
    }

    /// Conditions choose among several definitions, and some types are declared in parts.
    fn namesakes_of(&mut self, found @ (module, symbol): Found<'p, 'g>) {
        let (rules, program) = (module.ecosystem, self.program);
        let first = |it: SymbolRef<'g>| it.key().first_namesake().unwrap_or(it.key().as_str());
        let siblings = module.named(symbol.name()).filter(|it| it.parent() == symbol.parent());
        let mut others: Vec<_> =
            siblings.filter(|&it| first(it) == first(symbol)).map(|it| (module, it)).collect();
        if symbol.key().first_namesake().is_some() {
            others.extend(module.file.symbol(first(symbol)).map(|it| (module, it)));
        }
        if symbol.kind().is_type() && rules.reopens_types {
            let package = |home: &'p Module<'g>| &home.file.outline.package;
            let parts = program.named(module.family, symbol.name()).into_iter();
            others.extend(parts.filter(|&(home, part)| {
                part != symbol
                    && part.qualified_name() == symbol.qualified_name()
                    && package(home) == package(module)
            }));
        }
        if rules.has_folder_packages && symbol.parent().is_file() && !is_detached(module, symbol) {
            let twins = program.named(module.family, symbol.name()).into_iter();
            others.extend(twins.filter(|&(home, twin)| {
                twin.parent().is_file()
                    && twin.kind() != SymbolKind::Method
                    && paths::folder(home.path()) == paths::folder(module.path())
                    && !(rules.is_hook)(twin.name())
            }));
        }
        for (home, other) in others {
            self.add(Arrival::new(home.node(other.index()), Why::MayUse).timed(Timing::Runs));
        }
        let is_namespace = symbol.kind() == SymbolKind::Module && !rules.is_duck_typed;
        let is_free = is_scope(symbol.parent())
            && symbol.key().owner_name().is_none_or(|owner| owner == symbol.parent().name());
        if rules.compares_words && (symbol.kind().is_type() || (is_free && !is_namespace)) {
            // A file without words can name what a file with them declares in ways that no link shows.
            let least = if module.goes_by_words() { Breadth::Any } else { Breadth::Word };
            if !symbol.has(DeclFlags::PRIVATE) || symbol.kind().is_type() {
                self.by_name_alone(found, least);
            }
        }
    }

    fn lead_to_type(&mut self, found @ (module, class): Found<'p, 'g>) {
        let program = self.program;
        let is_local = class.parent().enclosing().any(|outer| outer.kind().is_callable());
        if !is_local && !module.has_known_effects() && !program.subclass_hooks(found).is_empty() {
            self.add(Arrival::new(module.root(), Why::RunsOnImport));
        }
        let is_component = module.ecosystem.has_injection && class.has(DeclFlags::DECORATED);
        if is_component && program.tests(module).is_none() {
            let bases = &program.lineage(found).classes[1..];
            self.found.extend(bases.iter().map(|&base| Arrival::new(base, Why::MayUse)));
        }
        self.heir_seekers(found);
    }

    fn lead_to_top_level(&mut self, found @ (module, symbol): Found<'p, 'g>) {
        let rules = module.ecosystem;
        if module.is_script_line(symbol.outline().line) {
            return self.add(Arrival::same(module.aspect(Aspect::Script)));
        }
        self.add(Arrival::new(module.aspect(Aspect::Whole), Why::Same));
        // Only the runner may call it, so it is the member of nothing.
        if symbol.has(DeclFlags::FIXTURE) && !module.goes_by_words() {
            return;
        }
        self.computed_names_of(found, None);
        if module.goes_by_words() {
            self.by_name_behind(found, Breadth::Member, module.root());
            let namesake = Node::Namesake(self.program.name_number(module.family, symbol.name()));
            if !symbol.has(DeclFlags::PRIVATE) && symbol.kind().is_callable() {
                self.add(Arrival::same(namesake).gated(module.root()));
            }
            // An operator or a conversion comes with the types that it is declared for.
            if is_implicit(module, symbol) {
                self.implicit_callers(found);
            }
        } else if rules.is_duck_typed {
            self.by_name_behind(found, Breadth::Any, module.root());
            self.by_name_behind(found, Breadth::Text, module.aspect(Aspect::Value));
        } else if symbol.has(DeclFlags::EXPORTED)
            || symbol.kind() == SymbolKind::Macro
            || !rules.has_macros
        {
            self.by_name_alone(found, Breadth::Any);
        } else {
            self.by_name_at_home(found);
        }
        let is_value = matches!(symbol.kind(), SymbolKind::Constant | SymbolKind::Variable);
        // `const command = register({ ... })` is in use although nothing names it.
        if is_value && !module.has_known_effects() && self.calls_a_function_on_load(found) {
            self.add(Arrival::new(module.root(), Why::RunsOnImport));
        }
    }

    fn calls_a_function_on_load(&self, (module, value): Found<'p, 'g>) -> bool {
        let is_call =
            |it: &&crate::link::Link| it.is_eager && it.kind == crate::link::EdgeKind::Calls;
        module.runs_on_load(value, value.outline().line)
            && module.leaving(value).filter(is_call).any(|link| {
                let callee = || self.program.end(module, link.to);
                link.outcome.is_guess()
                    || (link.outcome.is_resolved()
                        && callee().is_some_and(|it| it.1.kind().is_callable()))
            })
    }

    fn implicit_callers(&mut self, (module, symbol): Found<'p, 'g>) {
        let in_header = module.leaving(symbol).filter(|it| it.line <= symbol.outline().line);
        let types = in_header.filter(|link| link.outcome.is_resolved());
        let types = types.filter_map(|link| self.program.end(module, link.to));
        let types: Vec<_> = types.filter(|(_, it)| it.kind().is_type()).collect();
        let callers = types.iter().map(|(home, it)| home.node(it.index()));
        for from in callers.chain(types.is_empty().then(|| module.node(symbol.parent().index()))) {
            self.add(Arrival::new(from, Why::MayUse));
        }
    }

    fn lead_to_member(
        &mut self,
        found @ (module, symbol): Found<'p, 'g>,
        owners: &[Found<'p, 'g>],
    ) {
        let (rules, by_words) = (module.ecosystem, module.goes_by_words());
        let is_override = self.overridden_by(found);
        let is_foreign = if by_words {
            let is_of_file = |mark: &crate::link::Mark| {
                module.own_end(mark.from).is_some_and(SymbolRef::is_file)
                    && !rules.passive_bases.contains(&module.name(mark.name))
            };
            !symbol.parent().kind().is_type()
                && module.marks(MarkKind::ForeignBase).iter().any(is_of_file)
        } else {
            symbol.key().implements_trait() && rules.has_macros && !is_override
        };
        if owners.is_empty() {
            // It extends a type from elsewhere, so only its name or its file can stand for it.
            let is_made_on_load = rules.is_duck_typed && !by_words;
            self.by_member_name(found, is_made_on_load.then(|| module.root()));
            if is_foreign || (by_words && is_implicit(module, symbol)) {
                self.add(Arrival::new(module.root(), Why::Holds));
            }
        }
        let is_hook = rules.subclass_hook == Some(symbol.name());
        if is_hook {
            self.lead_to_subclass_hook(found);
        }
        // A test's own class stands in for something, whose user is seldom in sight.
        let is_of_double = symbol.is_test_code()
            && !is_test(symbol)
            && !symbol.has(DeclFlags::PRIVATE | DeclFlags::INJECTED)
            && (rules.is_duck_typed || rules.has_folder_packages || by_words);
        let is_with_owner = match symbol.kind() {
            _ if by_words && is_implicit(module, symbol) => true,
            SymbolKind::Method if is_hook => false,
            SymbolKind::Method => {
                is_foreign
                    || is_of_double
                    || symbol.has(DeclFlags::CONSTRUCTOR | DeclFlags::AUTOUSE)
                    || (rules.is_special_method)(symbol.outline())
            }
            kind if kind.is_type() => rules.is_duck_typed || rules.has_macros,
            SymbolKind::Field => !self.waits_for_its_name(found),
            _ => true,
        };
        // Where words count, a class that inherits tests may not be linked to its base.
        let is_called_unasked = (is_test(symbol) || is_hook) && !by_words;
        let is_inherited_test =
            is_test(symbol) && self.program.tests(module).is_none_or(|tests| tests.is_open_ended);
        for &(home, class) in owners {
            let owner = home.node(class.index());
            if !symbol.has(DeclFlags::PRIVATE) && !is_with_owner {
                self.add(Arrival::new(Node::Open(home.id, class.index()), Why::Holds));
            }
            if is_called_unasked {
                continue;
            } else if is_with_owner || is_inherited_test {
                let makes = is_constructor(symbol) || symbol.kind() == SymbolKind::Field;
                let timing = match symbol.name() {
                    _ if makes => Timing::Runs,
                    "__call__" => Timing::Holds,
                    _ => Timing::Never,
                };
                self.add(Arrival::new(owner, Why::Holds).timed(timing));
            } else {
                self.by_member_name(found, Some(owner));
                self.computed_names_of(found, Some((home, class)));
            }
        }
    }

    /// An attribute in the body of a plain class is set on import, and then only read by name.
    fn waits_for_its_name(&self, (module, field): Found<'p, 'g>) -> bool {
        module.ecosystem.class_bodies_run
            && !module.goes_by_words()
            && !field.has(DeclFlags::ASSIGNED)
            && !field.parent().has(DeclFlags::DECORATED)
            && !field.name().starts_with("__")
            && !self.program.lineage((module, field.parent())).is_derived
            && !self.program.has_own_metaclass((module, field.parent()))
    }
}

/// Where words count: whether the language calls it although no word names it.
fn is_implicit(module: &Module, symbol: SymbolRef) -> bool {
    let name = symbol.name();
    let is_operator = !name
        .starts_with(|first: char| first.is_alphabetic() || "_$@`".contains(first))
        || identifier_words(name).next() == Some("operator");
    symbol.kind() != SymbolKind::Test
        && (is_operator
            || symbol.has(DeclFlags::IMPLICIT)
            || module.ecosystem.implicit_methods.contains(&name))
}

fn is_scope(symbol: SymbolRef) -> bool {
    matches!(symbol.kind(), SymbolKind::File | SymbolKind::Module)
}

/// Using it runs nothing of the class around it: whoever made the object has reached that.
fn stands_alone(module: &Module, symbol: SymbolRef) -> bool {
    let is_plain_field = symbol.kind() == SymbolKind::Field && symbol.has(DeclFlags::ASSIGNED);
    (is_plain_field || symbol.kind().is_type())
        && module.ecosystem.is_duck_typed
        && !module.goes_by_words()
}

pub fn is_test(symbol: SymbolRef) -> bool {
    symbol.has(DeclFlags::TEST) || symbol.kind() == SymbolKind::Test
}
