//! One source file, whose records are read when they are first needed.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use super::edges::{Mentions, Strings};
use super::nodes::{Aspect, ModuleId, Node};
use crate::base::error::{Error, Result};
use crate::base::threads::checkpoint;
use crate::facts::{
    DeclFlags, DeclId, Facts, NameId, OutlineSymbol, Statement, StatementKind, SymbolKind,
};
use crate::graph::{File, Graph, HashIndex, LinkIndex, SymbolRef};
use crate::lang::testing::{Code, ECOSYSTEMS, Ecosystem, HasFacts};
use crate::link::{Link, Mark, MarkKind};
use crate::runners::TestFile;
use crate::snapshot::FileEntry;

/// What the files of one revision are read from, and how much of that may be held.
pub struct Reading<'g> {
    pub graph: &'g Graph<'g>,
    budget: u64,
    spent: AtomicU64,
    /// A record that could not be read may hide a dependency, so the answer must not be given.
    failure: OnceLock<Error>,
}

impl<'g> Reading<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Result<Self> {
        let budget = graph.catalog.walk_memory()?;
        Ok(Self { graph, budget, spent: AtomicU64::new(0), failure: OnceLock::new() })
    }

    /// Past the budget, a file that has not been entered seems to have no links.
    pub fn is_over_budget(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > self.budget
    }

    pub fn ok<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.failure.get_or_init(|| error)).ok()
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}

/// Unlike `get_or_init` it never waits, which a thread that takes up other jobs meanwhile must not.
pub fn kept<T>(slot: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    slot.get().unwrap_or_else(|| {
        let value = make();
        slot.get_or_init(|| value)
    })
}

pub struct Module<'g> {
    pub id: ModuleId,
    pub file: &'g File,
    pub ecosystem: &'static Ecosystem,
    /// The place of that in the list of ecosystems.
    pub family: usize,
    /// It should have been analysed and was not.
    pub is_opaque: bool,
    pub is_minified: bool,
    weight: u64,
    reading: Arc<Reading<'g>>,
    links: OnceLock<&'g LinkIndex>,
    facts: OnceLock<Facts>,
    /// For each end of its links, the symbol of this file that it is.
    own_ends: OnceLock<Vec<Option<u32>>>,
    children: OnceLock<Vec<Vec<u32>>>,
    by_name: OnceLock<HashIndex>,
    /// The members that are declared apart from their types.
    pub(super) detached: OnceLock<Vec<u32>>,
    pub(super) tests: OnceLock<Option<TestFile>>,
    pub(super) mentions: OnceLock<Mentions>,
    pub(super) strings: OnceLock<Strings>,
}

impl HasFacts for Module<'_> {
    fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| {
            tracing::debug!(path = ?self.path(), "reading the facts");
            self.reading.ok(self.reading.graph.facts(self.file)).unwrap_or_default()
        })
    }
}

impl<'g> Module<'g> {
    /// `None` for what is in no ecosystem.
    pub fn open(reading: &Arc<Reading<'g>>, id: ModuleId, entry: &FileEntry) -> Option<Self> {
        let family = Ecosystem::index_of(entry.language()?)?;
        tracing::debug!(path = ?entry.path, "reading the outline");
        let (file, source) = (reading.ok(reading.graph.open(entry))??, entry.source());
        Some(Self {
            id,
            file,
            ecosystem: ECOSYSTEMS[family],
            family,
            is_opaque: !file.language.is_template() && entry.is_skipped(),
            is_minified: source.is_some_and(|source| source.is_minified),
            weight: entry.weight(),
            reading: reading.clone(),
            links: OnceLock::new(),
            facts: OnceLock::new(),
            own_ends: OnceLock::new(),
            children: OnceLock::new(),
            by_name: OnceLock::new(),
            detached: OnceLock::new(),
            tests: OnceLock::new(),
            mentions: OnceLock::new(),
            strings: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &'g str {
        &self.file.path
    }

    pub fn symbols(&self) -> &'g [OutlineSymbol] {
        checkpoint();
        &self.file.outline.symbols
    }

    pub fn symbol(&self, index: u32) -> SymbolRef<'g> {
        self.file.symbol_by_index(index as usize).unwrap_or(self.file.root())
    }

    /// It carries a change from what it names to what renders it. In all else it is a data file,
    /// since more code may render it than is seen to.
    pub fn is_template(&self) -> bool {
        self.file.language.is_template()
    }

    /// Whether its words count as well as its links.
    pub fn goes_by_words(&self) -> bool {
        self.file.language.goes_by_words()
    }

    /// Whether it is known what its top-level code changes. Otherwise all that counts on import.
    pub fn has_known_effects(&self) -> bool {
        self.links().links.marks.statements.is_some()
    }

    pub fn code(&self) -> Code<'_> {
        Code::new(self.path(), &self.file.outline, self)
    }

    pub fn root(&self) -> Node {
        self.node(0)
    }

    pub fn node(&self, symbol: u32) -> Node {
        Node::Symbol(self.id, symbol)
    }

    pub fn aspect(&self, aspect: Aspect) -> Node {
        Node::Aspect(self.id, aspect)
    }

    pub fn links(&self) -> &'g LinkIndex {
        static NONE: LazyLock<LinkIndex> = LazyLock::new(LinkIndex::default);
        self.links.get_or_init(|| {
            tracing::debug!(path = ?self.path(), "reading the links");
            let reading = &self.reading;
            reading.spent.fetch_add(self.weight, Ordering::Relaxed);
            let links = (!reading.is_over_budget()).then(|| reading.graph.links(self.file));
            links.and_then(|links| reading.ok(links)).unwrap_or(&NONE)
        })
    }

    pub fn name(&self, name: NameId) -> &'g str {
        self.links().links.names.get(name)
    }

    pub fn marks(&self, kind: MarkKind) -> &'g [Mark] {
        self.links().links.marks.of_kind(kind)
    }

    pub fn statements(&self) -> &'g [Statement] {
        self.links().links.marks.statements.as_deref().unwrap_or_default()
    }

    /// The links that start at one of its symbols.
    pub fn leaving(&self, symbol: SymbolRef<'g>) -> impl Iterator<Item = &'g Link> + use<'g> {
        let links = self.links();
        links.end_of(symbol, self.path()).into_iter().flat_map(move |end| links.leaving(end))
    }

    /// Whether declaring it uses anything, as a decorator or a default value does.
    pub fn has_header_links(&self, symbol: SymbolRef<'g>) -> bool {
        self.leaving(symbol).any(|link| link.is_eager || link.line < symbol.outline().line)
    }

    /// Its links to a symbol of any file.
    pub fn arriving(&self, symbol: SymbolRef<'g>) -> impl Iterator<Item = &'g Link> + use<'g> {
        let links = self.links();
        links.end_of(symbol, self.path()).into_iter().flat_map(move |end| links.arriving(end))
    }

    /// Its marks of one kind that are about a symbol of any file.
    pub fn marks_about(&self, kind: MarkKind, target: SymbolRef<'g>) -> Vec<&'g Mark> {
        let marks = self.marks(kind);
        let end = marks.first().and_then(|_| self.links().end_of(target, self.path()));
        marks.iter().filter(|mark| end.is_some() && mark.target == end).collect()
    }

    /// The symbol at an end of its links, if that is in this file.
    pub fn own_end(&self, end: u32) -> Option<SymbolRef<'g>> {
        let own = self.own_ends.get_or_init(|| {
            let links = self.links();
            let own = |end| {
                let (path, key) = links.place(end, self.path());
                (path == self.path()).then(|| self.file.symbol(key)).flatten().map(SymbolRef::index)
            };
            (0..links.links.ends.len() as u32).map(own).collect()
        });
        own[end as usize].map(|index| self.symbol(index))
    }

    pub fn children(&self, parent: SymbolRef<'g>) -> impl Iterator<Item = SymbolRef<'g>> {
        let children = self.children.get_or_init(|| {
            let mut children = vec![Vec::new(); self.symbols().len()];
            for (index, symbol) in (0..).zip(self.symbols()).skip(1) {
                children[symbol.parent as usize].push(index);
            }
            children
        });
        children[parent.index() as usize].iter().map(|&index| self.symbol(index))
    }

    pub fn named<'m>(&'m self, name: &'m str) -> impl Iterator<Item = SymbolRef<'g>> + use<'m, 'g> {
        let names = || HashIndex::new(self.file.symbols().map(SymbolRef::name));
        let candidates = self.by_name.get_or_init(names).candidates(name).map(|it| self.symbol(it));
        candidates.filter(move |symbol| !symbol.is_file() && symbol.name() == name)
    }

    /// The symbol that a declaration is, or else the file.
    pub fn symbol_of(&self, decl: DeclId) -> SymbolRef<'g> {
        let facts = self.facts();
        self.file.symbol(facts.key(facts.decl(decl)).as_str()).unwrap_or(self.file.root())
    }

    fn statement_at(&self, line: u32) -> Option<(u32, &'g Statement)> {
        let statements = self.statements();
        let index = statements.partition_point(|statement| *statement.lines.end() < line);
        let found = statements.get(index).filter(|statement| statement.lines.contains(&line));
        found.map(|statement| (index as u32, statement))
    }

    pub fn is_script_line(&self, line: u32) -> bool {
        self.statement_at(line)
            .is_some_and(|(_, statement)| statement.kind == StatementKind::Script)
    }

    /// The node whose code a site of that symbol is.
    pub fn owner(&self, symbol: SymbolRef, line: u32) -> Node {
        match symbol.is_file().then(|| self.statement_at(line)).flatten() {
            Some((index, _)) => Node::Statement(self.id, index),
            None => self.node(symbol.index()),
        }
    }

    pub fn marker(&self, mark: &Mark) -> Node {
        self.owner(self.own_end(mark.from).unwrap_or(self.file.root()), mark.line)
    }

    /// Whether a site of that symbol which is in no function's body runs when the file is loaded.
    pub fn runs_on_load(&self, symbol: SymbolRef, line: u32) -> bool {
        let (rules, kind) = (self.ecosystem, symbol.kind());
        let waits_for_instance = kind == SymbolKind::Field && !symbol.has(DeclFlags::STATIC);
        let is_deferred =
            (waits_for_instance || kind.is_callable()) && !symbol.has(DeclFlags::DECORATED);
        rules.initialises_on_load
            && (rules.class_bodies_run || !is_deferred)
            && !self.is_script_line(line)
    }
}
