//! From the files and lines of a trace to the symbols of a recording.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::is_traced;
use crate::facts::{DeclFlags, OutlineSymbol, SymbolKind, Usage};
use crate::graph::SymbolRef;
use crate::lang::testing::files;
use crate::query::affected::edges::is_test;
use crate::query::affected::module::Module;
use crate::query::affected::program::Program;
use crate::runners::recording::{Deed, DeedKind, Part, Trace};
use crate::snapshot::recordings::{Item, ItemKind, Items, Recording};

/// In the header of a function that a compiler may run, or that runs as other code than its own.
static COMPILED: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"\bconst\s+(unsafe\s+)?fn\b|\b(constexpr|consteval)\b";
    let decorators = r"@.*\b(n?jit|(gu)?vectorize|cfunc|script|compile|kernel|tf\.function)\b";
    Regex::new(&format!("{words}|{decorators}")).expect("the pattern is valid")
});

/// It stands for its namesakes too, as an edit can pass the key of one to another.
pub fn name_of<'g>(symbol: SymbolRef<'g>) -> &'g str {
    Some(symbol.qualified_name()).filter(|it| !it.is_empty()).unwrap_or(symbol.key().as_str())
}

pub fn hash_of(symbol: SymbolRef) -> u64 {
    symbol.outline().signature_hash.rotate_left(1) ^ symbol.outline().body_hash
}

/// Of all in a file that decides what loading it runs.
pub fn hash_of_top_level(module: &Module) -> u64 {
    let mut hasher = Xxh3::new();
    for symbol in module.file.symbols() {
        let OutlineSymbol { signature_hash, body_hash, .. } = *symbol.outline();
        hasher.update(&signature_hash.to_le_bytes());
        hasher.update(&if is_traced(symbol) { 0 } else { body_hash }.to_le_bytes());
    }
    hasher.digest()
}

fn of_file(kind: ItemKind, path: &str) -> Item {
    Item { path: path.to_owned(), kind, name: String::new(), hash: 0, module: String::new() }
}

fn of_symbol(kind: ItemKind, symbol: SymbolRef) -> Item {
    Item { name: name_of(symbol).to_owned(), hash: hash_of(symbol), ..of_file(kind, symbol.path()) }
}

fn set_of(items: BTreeSet<Item>) -> Items {
    items.into_iter().map(Arc::new).collect()
}

pub struct Converter<'p, 'g> {
    program: &'p Program<'g>,
    /// By the address of the part.
    done: FxHashMap<*const Part, Items>,
    /// By the files that were seen: those, and the functions that hide in them.
    seen: BTreeMap<BTreeSet<&'p str>, [Items; 2]>,
    hidden: FxHashMap<&'g str, Vec<Item>>,
    /// For each line of a file, the symbols that run if it does.
    around: FxHashMap<&'g str, Vec<Vec<SymbolRef<'g>>>>,
}

impl<'p, 'g> Converter<'p, 'g> {
    pub fn new(program: &'p Program<'g>) -> Self {
        let (done, seen, hidden, around) = Default::default();
        Self { program, done, seen, hidden, around }
    }

    pub fn recording(&mut self, test: &'p Module<'g>, trace: &'p Trace) -> Recording {
        let program = self.program;
        let seen = trace.parts.iter().flat_map(|part| &part.seen).map(String::as_str);
        let seen: BTreeSet<_> = seen.collect();
        let mut done = Vec::new();
        for part in &trace.parts {
            let known = self.done.get(&Arc::as_ptr(part)).cloned();
            let items = known.unwrap_or_else(|| self.deeds(part));
            self.done.insert(Arc::as_ptr(part), items.clone());
            done.push(items);
        }
        done.push(skipped(test, trace, &done, seen.contains(test.path())));
        if !self.seen.contains_key(&seen) {
            let modules: Vec<_> = seen.iter().filter_map(|path| program.module(path)).collect();
            let version = |it: &&Module| Item {
                hash: hash_of_top_level(it),
                ..of_file(ItemKind::Seen, it.path())
            };
            let hidden = modules.iter().flat_map(|module| {
                self.hidden
                    .entry(module.path())
                    .or_insert_with(|| compiled(program, module))
                    .clone()
            });
            let sets = [modules.iter().map(version).collect(), hidden.collect()].map(set_of);
            self.seen.insert(seen.clone(), sets);
        }
        let [seen, hidden] = self.seen[&seen].clone();
        done.push(hidden);
        done.retain(|items| !items.is_empty());
        Recording { done, seen: vec![seen], suites: trace.suites.clone(), millis: trace.millis }
    }

    fn deeds(&mut self, part: &Part) -> Items {
        let (program, mut items) = (self.program, BTreeSet::new());
        let (mut measured, mut by_lines) = (BTreeSet::new(), BTreeSet::new());
        for Deed { path, kind, module } in &part.deeds {
            let mut add = |item| items.insert(Item { module: module.clone(), ..item });
            let (line, has_run) = match *kind {
                DeedKind::Ran(line) => (line, true),
                DeedKind::Idle(line) => (line, false),
                DeedKind::Line { line, has_run } => (line, has_run),
                // A runner loads those of all its tests, and the graph knows whose they are.
                DeedKind::Loaded if module.is_empty() && self.is_runners(path) => continue,
                // Selection compares their fields.
                DeedKind::Opened if files::is_project_file(path) && !files::is_fixture(path) => {
                    continue;
                }
                DeedKind::Loaded | DeedKind::Opened | DeedKind::Listed => {
                    let kind = match kind {
                        DeedKind::Loaded => ItemKind::Loaded,
                        DeedKind::Opened => ItemKind::Opened,
                        _ => ItemKind::Listed,
                    };
                    add(of_file(kind, path));
                    continue;
                }
            };
            let Some(home) = program.module(path) else { continue };
            let is_line = matches!(kind, DeedKind::Line { .. });
            by_lines.extend((is_line || !has_run).then_some(home.id));
            for &symbol in self.symbols_around(home, line) {
                // A value is worked out on import whether or not anything uses it.
                let is_value = !is_traced(symbol) && (is_line || !module.is_empty());
                if !is_value && (!is_line || line > symbol.outline().line) {
                    measured.insert(symbol);
                    let inner = handed_over(home, symbol).filter(|_| module.is_empty());
                    for ran in inner.chain([symbol]).filter(|_| has_run) {
                        add(of_symbol(ItemKind::Ran, ran));
                    }
                }
            }
        }
        let modules = by_lines.into_iter().filter_map(|id| program.module_by_id(id));
        let functions = modules.flat_map(|it| it.file.symbols()).filter(|&it| is_traced(it));
        let unmeasured = functions.filter(|it| !measured.contains(it));
        items.extend(unmeasured.map(|it| of_symbol(ItemKind::Hidden, it)));
        set_of(items)
    }

    fn is_runners(&self, path: &str) -> bool {
        let program = self.program;
        program.dependents().of_setup.contains_key(path)
            || program
                .module(path)
                .is_some_and(|module| module.file.is_test_code() && program.tests(module).is_some())
    }

    /// A closure has the values of the functions around it, so those count too.
    fn symbols_around(&mut self, module: &Module<'g>, line: u32) -> &[SymbolRef<'g>] {
        let lines = self.around.entry(module.path()).or_insert_with(|| {
            let mut lines = Vec::<Vec<_>>::new();
            for symbol in module.file.symbols().filter(|it| !it.is_scope() && !it.kind().is_type())
            {
                let own = symbol.outline().lines();
                lines.resize(lines.len().max(*own.end() as usize + 1), Vec::new());
                own.for_each(|line| lines[line as usize].push(symbol));
            }
            lines
        });
        lines.get(line as usize).map_or(&[], Vec::as_slice)
    }
}

/// The inner functions that it passes to a call. Python can pickle such a function for a worker, or
/// compile it, and it then runs as code that no tracer knows.
fn handed_over<'g>(
    module: &Module<'g>,
    outer: SymbolRef<'g>,
) -> impl Iterator<Item = SymbolRef<'g>> {
    let can_pickle = module.ecosystem.languages.contains(&"python");
    let passed = module.leaving(outer).filter(move |it| can_pickle && it.usage == Usage::Passed);
    let passed =
        passed.filter(|it| it.outcome.is_resolved()).filter_map(|it| module.own_end(it.to));
    passed.filter(move |inner| inner.parent() == outer)
}

fn compiled(program: &Program, module: &Module) -> Vec<Item> {
    let Some(source) = program.tree.read(module.path()).filter(|it| COMPILED.is_match(it)) else {
        return Vec::new();
    };
    let lines: Vec<_> = source.lines().collect();
    let is_compiled = |symbol: &SymbolRef| {
        let (first, name) = (*symbol.outline().lines().start(), symbol.outline().line);
        let header = lines.get(first as usize - 1..name as usize).unwrap_or_default();
        is_traced(*symbol) && header.iter().any(|line| COMPILED.is_match(line))
    };
    module.file.symbols().filter(is_compiled).map(|it| of_symbol(ItemKind::Hidden, it)).collect()
}

/// The tests of a file that the runner has named, and those whose bodies have not run.
fn skipped(test: &Module, trace: &Trace, done: &[Items], is_seen: bool) -> Items {
    let ran = done.iter().flat_map(|set| set.iter()).filter(|item| item.kind == ItemKind::Ran);
    let ran: BTreeSet<_> =
        ran.filter(|it| it.path == test.path()).map(|it| (&*it.name, it.hash)).collect();
    let is_idle = |it: &SymbolRef| {
        let is_named_so = it.name().starts_with("test") && !it.parent().kind().is_callable();
        is_seen
            && (is_test(*it) || is_named_so && !it.has(DeclFlags::FIXTURE))
            && (is_traced(*it) || it.kind() == SymbolKind::Test)
            && !ran.contains(&(name_of(*it), hash_of(*it)))
    };
    let mut items: BTreeSet<_> =
        test.file.symbols().filter(is_idle).map(|it| of_symbol(ItemKind::Skipped, it)).collect();
    for name in &trace.skipped {
        let mut own = test.named(name).map(|it| of_symbol(ItemKind::Skipped, it)).peekable();
        // It is inherited or generated, so any part of the file may lead to it.
        items.extend(own.peek().is_none().then(|| of_file(ItemKind::Skipped, test.path())));
        items.extend(own);
    }
    set_of(items)
}
