//! From the differences between two versions of source files to seeds, in either version's graph.

use std::collections::BTreeSet;

use super::import_changes::{self, Versions};
use super::item_changes;
use super::load_failures::{self, is_in_annotation};
use super::module::Module;
use super::nodes::{Aspect, Node};
use super::program::Program;
use super::seeds::{Cause, Seeds};
use crate::base::paths;
use crate::facts::{
    DeclFlags, SiteRole, Statement, StatementKind, SymbolKind, Usage, identifier_words,
};
use crate::graph::SymbolRef;
use crate::lang::testing::HasFacts;
use crate::link::{EdgeKind, Key, Outcome};
use crate::query::diff::changes::{Differences, SymbolChange};

pub struct CodeChanges<'a, 'g> {
    pub old: &'a Program<'g>,
    pub new: &'a Program<'g>,
    pub differences: &'a Differences<'a>,
    /// Whether a change at this path counts.
    pub counts: &'a (dyn Fn(&str) -> bool + Sync),
}

/// The two sides of a change. A symbol that has moved or has a new name is gone and is new.
fn sides<'g>(change: &SymbolChange<'g>) -> (Option<SymbolRef<'g>>, Option<SymbolRef<'g>>, bool) {
    let is_same = change.old.zip(change.new).is_some_and(|(old, new)| {
        old.path() == new.path() && old.qualified_name() == new.qualified_name()
    });
    (change.old, change.new, is_same)
}

impl<'a, 'g> CodeChanges<'a, 'g> {
    /// The symbols that only the old revision has.
    pub fn removed(&self) -> impl Iterator<Item = SymbolRef<'a>> {
        let changes = self.differences.changes.iter().map(sides);
        let gone = changes.filter_map(|(old, _, is_same)| old.filter(|_| !is_same));
        gone.filter(|symbol| (self.counts)(symbol.path()))
    }

    fn versions(&self, path: &str) -> Option<Versions<'a, 'g>> {
        Some([(self.old, self.old.module(path)?), (self.new, self.new.module(path)?)])
    }

    fn was_test(&self, symbol: SymbolRef) -> bool {
        let tests = self.old.module(symbol.path()).and_then(|home| self.old.tests(home));
        super::edges::is_test(symbol)
            || tests.is_some_and(|tests| tests.cases.iter().any(|it| it.symbol == symbol.index()))
    }

    /// The old side of the changed symbols that code may have reached without naming them: through
    /// a decorator, a base or a table.
    pub fn detached(&self) -> impl Iterator<Item = SymbolRef<'a>> {
        let pairs = self.differences.changes.iter().map(sides).filter(|it| it.2);
        let pairs = pairs.filter_map(|(old, new, _)| old.zip(new));
        let was_attached = |&(old, new): &(SymbolRef, SymbolRef)| {
            let is_put_somewhere = || {
                let module = self.old.module(old.path());
                let effects = module.map(|it| self.old.effects(it, it.node(old.index())));
                effects.is_some_and(|it| it.change_anything())
            };
            let marked = DeclFlags::DECORATED | DeclFlags::FIXTURE | DeclFlags::AUTOUSE;
            match old.outline().signature_hash != new.outline().signature_hash {
                _ if old.is_file() || self.was_test(old) => false,
                true if old.has(marked) || old.kind().is_type() => true,
                _ => !old.kind().is_callable() && !old.kind().is_type() && is_put_somewhere(),
            }
        };
        pairs.filter(|it| (self.counts)(it.0.path())).filter(was_attached).map(|it| it.0)
    }

    /// A class that lacks an abstract method of its base has no instances.
    fn seed_class_without(&self, method: SymbolRef, seeds: &mut Seeds) {
        let Some((old, new)) = self.old.module(method.path()).zip(self.new.module(method.path()))
        else {
            return;
        };
        let links =
            old.leaving(old.symbol(method.index())).filter(|it| it.kind == EdgeKind::Overrides);
        let mut bases = links.filter_map(|link| self.old.end(old, link.to));
        let class = new.file.symbol(method.parent().key().as_str());
        if let Some(class) = class.filter(|_| bases.any(|(home, base)| is_abstract(home, base))) {
            let words = format!("has lost `{}`, which its base requires", method.name());
            seeds.add(new.node(class.index()), &Cause::own(&words));
        }
    }

    /// What is gone, as far as a test can have depended on it in a way that left no link to lose.
    pub fn seed_old(&self, seeds: &mut Seeds) {
        let cause = Cause::own("was removed");
        let is_local = |symbol: SymbolRef| {
            let mut around = symbol.parent().enclosing();
            around.any(|outer| outer.kind().is_callable() || outer.kind() == SymbolKind::Test)
        };
        for symbol in self.removed().filter(|&it| !super::edges::is_test(it) && !is_local(it)) {
            seeds.blame(symbol.path());
            seed_whole([self.old, self.new], symbol, &cause, seeds);
        }
        for symbol in self.detached() {
            seeds.blame(symbol.path());
            self.old.node(symbol).into_iter().for_each(|it| seeds.add(it, &Cause::own("changed")));
        }
        let files = self.differences.changes.iter().filter_map(|change| change.old);
        for file in files.filter(|file| file.is_file() && (self.counts)(file.path())) {
            let Some([(program, old), (_, new)]) = self.versions(file.path()) else { continue };
            seeds.blame(file.path());
            let gone = only_in(old, new).filter(|&it| !only_chooses_imports(program, old, it));
            gone.for_each(|statement| seeds.add(statement, &cause));
        }
    }

    pub fn seed_new(&self, seeds: &mut Seeds) {
        let program = self.new;
        for (old, new, is_same) in self.differences.changes.iter().map(sides) {
            let Some(new) = new.filter(|new| (self.counts)(new.path())) else { continue };
            seeds.blame(new.path());
            let Some(old) = old.filter(|_| is_same) else {
                seed_whole([program, self.old], new, &Cause::own("was added"), seeds);
                continue;
            };
            let has_new_header = old.outline().signature_hash != new.outline().signature_hash;
            if !new.is_file() {
                let is_header = has_new_header || !new.kind().is_callable();
                seed_symbol(program, new, is_header, &Cause::own("changed"), seeds);
            } else if let Some(versions) = self.versions(new.path()) {
                if has_new_header {
                    import_changes::seed(versions, seeds);
                }
                let is_explained = item_changes::seed(versions, seeds);
                if old.outline().body_hash != new.outline().body_hash && !is_explained {
                    seed_statements(versions, seeds);
                }
            }
        }
        self.seed_own_tests(seeds);
        for site in &self.differences.retargets {
            let Some(module) = program.module(site.symbol.path()) else { continue };
            let rules = module.ecosystem;
            // A package gains and loses files without its importers loading anything else.
            let is_idle = site.kind == EdgeKind::Imports
                && (!rules.imports_run_code || rules.has_folder_packages);
            if !is_idle && (self.counts)(site.target.0) {
                seeds.blame(site.target.0);
                let cause = Cause::own("now refers to something else");
                match self
                    .versions(module.path())
                    .filter(|_| site.symbol.is_file() && module.has_known_effects())
                {
                    Some(versions) => seed_retargeted_file(versions, &cause, seeds),
                    None => seed_symbol(program, site.symbol, false, &cause, seeds),
                }
                let user = module.symbol(site.symbol.index());
                if user.kind().is_callable() && module.has_header_links(user) {
                    seeds.add(module.node(site.symbol.index()), &cause);
                }
            }
        }
        for symbol in self.removed() {
            seeds.blame(symbol.path());
            for user in program.readers([Key::mention(symbol.name())]) {
                let mut links = user.links().links.edges.iter();
                if links.any(|it| {
                    it.outcome == Outcome::Missing
                        && it.is_eager
                        && user.name(it.name) == symbol.name()
                }) {
                    seeds.add(user.root(), &Cause::own("needs a name that was removed"));
                }
            }
            load_failures::seed_users([self.old, program], symbol, seeds);
            self.seed_class_without(symbol, seeds);
            // The others may have relied on what a test left behind.
            let home = program.module(symbol.path());
            if let Some(home) = home.filter(|_| self.was_test(symbol)) {
                seeds.add_tests(home, &Cause::own("has lost a test"));
            }
            // What a function held is gone with no trace in the function's own tokens.
            let home = home.filter(|_| !symbol.parent().is_scope());
            let holder = home.and_then(|home| home.file.symbol(symbol.parent().key().as_str()));
            let holder = holder.and_then(|holder| program.node(holder));
            holder.into_iter().for_each(|node| seeds.add_body(node, &Cause::own("changed")));
        }
    }

    /// Once for each file that evaluates something else on import, or has lost a public name.
    fn seed_own_tests(&self, seeds: &mut Seeds) {
        let mut done = BTreeSet::new();
        for (old, new, is_same) in self.differences.changes.iter().map(sides) {
            let Some(new) = new.filter(|it| (self.counts)(it.path())) else { continue };
            let module = self.new.module(new.path()).filter(|it| it.has_known_effects());
            let Some(module) = module.filter(|it| !done.contains(&it.id)) else { continue };
            let has_new_header = (old.filter(|_| is_same))
                .is_none_or(|old| old.outline().signature_hash != new.outline().signature_hash);
            let counts = match new.kind() {
                SymbolKind::File => has_new_header,
                kind => {
                    (has_new_header || !kind.is_callable())
                        && load_failures::is_evaluated(module, new)
                }
            };
            if counts {
                done.insert(module.id);
                seeds.blame(new.path());
                load_failures::seed_own_tests(self.new, module, seeds);
            }
        }
        for symbol in self.removed() {
            if let Some([(_, old), (_, module)]) = self.versions(symbol.path())
                && old.has_known_effects()
                && module.has_known_effects()
                && load_failures::may_be_listed(old, symbol)
                && done.insert(module.id)
            {
                seeds.blame(symbol.path());
                load_failures::seed_own_tests(self.new, module, seeds);
            }
        }
    }

    /// What token hashes are blind to: directives, examples, documentation, and order.
    pub fn seed_text(&self, path: &str, seeds: &mut Seeds) {
        let Some(versions @ [(_, old), (program, module)]) = self.versions(path) else { return };
        if old.file.blob == module.file.blob {
            return;
        }
        let before = program.reading.ok(self.old.graph().source(old.file)).unwrap_or_default();
        let (rules, after) = (module.ecosystem, program.tree.read(path).unwrap_or(""));
        if rules.directives_in(&before) != rules.directives_in(after) {
            let cause = Cause::own("has a changed directive");
            match program.tests(module) {
                Some(_) => seeds.add_tests(module, &cause),
                None => seeds.add_file(module, &cause),
            }
        }
        let examples = |source| program.conventions(module.family).examples(path, source);
        if examples(&before) != examples(after) || item_changes::have_other_examples(versions) {
            seeds.add(module.aspect(Aspect::Examples), &Cause::own("has a changed example"));
        }
        for symbol in module.file.symbols().filter(|_| rules.keeps_documentation) {
            let Some(was) = old.file.symbol(symbol.key().as_str()) else { continue };
            if !documentation(&before, was).eq(documentation(after, symbol)) {
                let cause = Cause::own("has changed documentation");
                seeds.add(Node::Doc(module.id, symbol.index()), &cause);
            }
        }
        // Calling a generator runs nothing of it, so no recording says who does.
        for symbol in module.file.symbols().filter(|it| it.kind().is_callable()) {
            let was = old.file.symbol(symbol.key().as_str());
            let was = was.filter(|it| it.outline().body_hash != symbol.outline().body_hash);
            if was.is_some_and(|was| may_yield(&before, was) != may_yield(after, symbol)) {
                seeds.add(module.node(symbol.index()), &Cause::own("changed"));
            }
        }
        seed_order(versions, seeds);
        load_failures::seed_file(versions, seeds);
    }
}

/// Whether that word stands in its own code, as opposed to its documentation and inner functions.
fn may_yield(source: &str, function: SymbolRef) -> bool {
    let (own, doc) = (function.outline().lines(), documentation(source, function));
    let inner = function.children().filter(|it| it.kind().is_callable());
    let inner: Vec<_> = inner.map(|it| it.outline().lines()).collect();
    let lines = (1..).zip(source.lines()).skip(*own.start() as usize - 1);
    let lines = lines.take_while(|it| own.contains(&it.0));
    let mut lines = lines.filter(|it| !inner.iter().any(|range| range.contains(&it.0)));
    lines.any(|(_, line)| {
        identifier_words(line.split('#').next().unwrap_or(line)).any(|word| word == "yield")
            && doc.clone().all(|text| text.trim() != line.trim())
    })
}

/// Its lines, whatever they end with.
fn documentation<'s>(source: &'s str, symbol: SymbolRef) -> std::str::Lines<'s> {
    let doc = &symbol.outline().doc;
    let text = source.get(doc.start as usize..doc.end as usize);
    text.filter(|text| !text.starts_with('#')).unwrap_or("").lines()
}

/// The statements of one version that the other lacks.
fn only_in<'m>(one: &'m Module, other: &Module) -> impl Iterator<Item = Node> + use<'m> {
    let mut others: Vec<_> = other.statements().iter().map(|statement| statement.hash).collect();
    let mut is_new = move |statement: &Statement| {
        let place = others.iter().position(|&hash| hash == statement.hash);
        place.map(|place| others.swap_remove(place)).is_none()
    };
    let (id, statements) = (one.id, (0..).zip(one.statements().to_vec()));
    statements.filter(move |(_, it)| is_new(it)).map(move |(index, _)| Node::Statement(id, index))
}

fn seed_statements([(_, old), (_, module)]: Versions, seeds: &mut Seeds) {
    let cause = Cause::own("has changed top-level code");
    let added: Vec<_> = only_in(module, old).collect();
    let is_explained = !added.is_empty() || only_in(old, module).next().is_some();
    if !is_explained || !module.has_known_effects() {
        seeds.add(module.root(), &cause);
    }
    for statement in added {
        let Node::Statement(_, index) = statement else { continue };
        match module.statements()[index as usize].kind {
            StatementKind::Directive => seeds.add_symbols(module, &cause),
            StatementKind::TypeDirective => {
                let types = module
                    .facts()
                    .sites
                    .iter()
                    .filter(|site| is_in_annotation(module.facts(), site));
                let owners = types.map(|site| module.symbol_of(site.owner));
                let around = owners.flat_map(SymbolRef::enclosing).filter(|it| !it.is_file());
                around.for_each(|symbol| seeds.add(module.node(symbol.index()), &cause));
            }
            StatementKind::Code | StatementKind::Script => seeds.add(statement, &cause),
        }
    }
}

/// Whether it is a condition or a `try` around imports, whose loss is an edit to those.
fn only_chooses_imports<'g>(program: &Program<'g>, module: &Module<'g>, node: Node) -> bool {
    let Node::Statement(_, index) = node else { return false };
    let (lines, effects) =
        (&module.statements()[index as usize].lines, program.effects(module, node));
    let sites = module.facts().sites.iter().filter(|site| lines.contains(&site.line));
    sites.clone().any(|site| site.role == SiteRole::Import)
        && sites.clone().all(|site| site.role != SiteRole::Call)
        && module.symbols()[1..].iter().all(|symbol| !lines.contains(&symbol.line))
        && !effects.change_anything()
}

/// For a file whose top-level code is the same, but leads somewhere else.
fn seed_retargeted_file(
    versions @ [(_, old), (_, module)]: Versions,
    cause: &Cause,
    seeds: &mut Seeds,
) {
    let targets = |module: &Module, statement: &Statement| -> Vec<(String, String)> {
        let links = module.leaving(module.file.root()).filter(|it| it.outcome.is_resolved());
        let places = links.filter(|link| statement.lines.contains(&link.line));
        let places = places.map(|link| module.links().place(link.to, module.path()));
        places.map(|(path, key)| (path.to_owned(), key.to_owned())).collect()
    };
    for (index, (was, is)) in (0..).zip(old.statements().iter().zip(module.statements())) {
        if targets(old, was) != targets(module, is) {
            seeds.add(Node::Statement(module.id, index), cause);
        }
    }
    seeds.add(module.aspect(Aspect::Whole), cause);
    if let Some(words) = import_changes::loading_change(versions) {
        seeds.add(module.root(), &Cause::own(&words));
    }
}

/// A value may rest on those before it, and what registers itself does so in order.
fn seed_order<'g>(versions: Versions<'_, 'g>, seeds: &mut Seeds) {
    let in_order = |side: usize| {
        let ((program, module), other) = (versions[side], versions[1 - side].1);
        let is_counted = |symbol: &SymbolRef<'g>| {
            let is_value = matches!(
                symbol.kind(),
                SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Field
            );
            let registers =
                || program.effects(module, module.node(symbol.index())).change_anything();
            // Only a constant's place can be its value, so only there does a newcomer displace others.
            let is_placed =
                module.ecosystem.has_folder_packages && symbol.kind() == SymbolKind::Constant;
            (is_placed || other.file.symbol(symbol.key().as_str()).is_some())
                && !symbol.has(DeclFlags::ASSIGNED)
                && ((is_value && !(module.has_known_effects() && symbol.parent().is_file()))
                    || registers())
        };
        let symbols = module.file.symbols().skip(1).filter(is_counted);
        let symbols =
            symbols.map(|it| (it.outline().line, it.key().as_str(), 0, module.node(it.index())));
        let hashes: BTreeSet<_> =
            other.statements().iter().map(|statement| statement.hash).collect();
        let statements = (0..).zip(module.statements()).filter(|(_, it)| hashes.contains(&it.hash));
        let statements = statements
            .map(|(index, it)| (*it.lines.start(), "", it.hash, Node::Statement(module.id, index)));
        let mut all: Vec<_> = symbols.chain(statements).collect();
        all.sort_by_key(|item| item.0);
        all
    };
    let (mut were, mut are) = (in_order(0), in_order(1));
    // What has begun or ceased to register itself has changed, and displaces nothing.
    if !versions[1].1.ecosystem.has_folder_packages {
        let [old, new] =
            [&were, &are].map(|all| BTreeSet::from_iter(all.iter().map(|it| (it.1, it.2))));
        were.retain(|it| new.contains(&(it.1, it.2)));
        are.retain(|it| old.contains(&(it.1, it.2)));
        // Nor does one more statement that is like another.
        let (few, many) = if were.len() < are.len() { (&were, &are) } else { (&are, &were) };
        let mut rest = many.iter();
        if few.iter().all(|one| rest.any(|other| (one.1, one.2) == (other.1, other.2))) {
            return;
        }
    }
    for (position, &(_, key, hash, node)) in are.iter().enumerate() {
        if were.get(position).is_none_or(|was| (was.1, was.2) != (key, hash)) {
            seeds.add(node, &Cause::own("changed its place"));
        }
    }
}

/// For what only one revision has. That a file is loaded at all matters only if that does
/// something, or if no import says so: those that do have changed themselves.
fn seed_whole<'g>(
    [program, other]: [&Program<'g>; 2],
    symbol: SymbolRef,
    cause: &Cause,
    seeds: &mut Seeds,
) {
    let is_plain = |module: &&Module| {
        program.tests(module).is_none()
            && !program.dependents().of_setup.contains_key(module.path())
            && program
                .conventions(module.family)
                .loaded_by(module.path())
                .iter()
                .all(|it| other.id_of(it).is_none())
    };
    let is_idle = |module: &&Module<'g>| match module.ecosystem.has_folder_packages {
        // What it runs on import has seeds of its own.
        true => {
            module.ecosystem.imports_run_code
                && other.sources(paths::folder(module.path())).next().is_some()
                && import_changes::own_imports([program, other], module).is_empty()
        }
        false => is_plain(module) && !import_changes::acts_on_import(program, module),
    };
    let file = program.module(symbol.path()).filter(|_| symbol.is_file());
    match file.filter(is_idle) {
        Some(module) => {
            let statements =
                (0..module.statements().len() as u32).map(|it| Node::Statement(module.id, it));
            statements.chain([module.aspect(Aspect::Whole)]).for_each(|node| seeds.add(node, cause))
        }
        None => seed_symbol(program, symbol, true, cause, seeds),
    }
}

/// With `is_header`, the change may be in a part that runs when the file is loaded.
fn seed_symbol(
    program: &Program,
    symbol: SymbolRef,
    is_header: bool,
    cause: &Cause,
    seeds: &mut Seeds,
) {
    let Some(module) = program.module(symbol.path()) else { return };
    match is_header {
        true => seeds.add(module.node(symbol.index()), cause),
        false => seeds.add_body(module.node(symbol.index()), cause),
    }
    if symbol.is_file() {
        let statements = 0..module.statements().len() as u32;
        return statements.for_each(|index| seeds.add(Node::Statement(module.id, index), cause));
    }
    if is_header && is_abstract(module, symbol) {
        let words = format!("requires `{}`, which {}", symbol.name(), cause.words);
        seeds.add(module.node(symbol.parent().index()), &Cause::own(&words));
    }
    let is_test_code = symbol.has(DeclFlags::FIXTURE | DeclFlags::INJECTED | DeclFlags::TEST);
    if !is_header || is_test_code || !module.runs_on_load(symbol, *symbol.outline().lines().start())
    {
        return;
    }
    if may_fail_on_import(module, symbol) {
        let words = format!("runs `{}` on import, which {}", symbol.name(), cause.words);
        seeds.add(module.root(), &Cause::own(&words));
    }
}

/// Whether its heirs must have it when they are instantiated. Elsewhere a compiler sees to that.
fn is_abstract(module: &Module, method: SymbolRef) -> bool {
    module.ecosystem.class_bodies_run
        && method.kind().is_callable()
        && method.has(DeclFlags::ABSTRACT)
}

/// Whether a new header or value can break the loading of its file. Where effects are known they
/// have edges of their own, and so only a call of the project's own code with plain values counts.
fn may_fail_on_import(module: &Module, symbol: SymbolRef) -> bool {
    let Some(symbol) = module.file.symbol_by_index(symbol.index() as usize) else { return false };
    if !module.has_known_effects() {
        let calls =
            module.facts().sites.iter().filter(|it| it.is_eager && it.role == SiteRole::Call);
        let mut near = calls.filter(|site| symbol.outline().lines().contains(&site.line));
        return near.any(|site| module.symbol_of(site.owner) == symbol);
    }
    let links = || module.leaving(symbol);
    !symbol.kind().is_callable()
        && !symbol.kind().is_type()
        && module.children(symbol).next().is_none()
        && links().all(|link| link.is_eager && link.usage != Usage::Applied)
        && links().any(|link| link.kind == EdgeKind::Calls && link.outcome.is_resolved())
}
