//! The source files of one revision with their tests, and a number for everything that a test can
//! reach: each symbol, a few aspects of each file, and each declared name.

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::left_out;
use super::network::Node;
use super::recognition::Recognition;
use crate::base::error::Result;
use crate::base::paths;
use crate::base::threads::checkpoint;
use crate::facts::{DeclId, Facts, OutlineSymbol, SiteRole};
use crate::graph::{File, Graph, Joined, SymbolRef};
use crate::lang::testing::{Code, Conventions, ECOSYSTEMS, Ecosystem, RuntimeHints, Tree, files};
use crate::link::{EdgeKind, Links};
use crate::runners::{EXAMPLES_CASE, TestFile};
use crate::snapshot::{FileEntry, Filter};

/// Large files lie side by side, and would leave one thread with a long tail.
pub const FILES_PER_JOB: usize = 8;

/// The nodes that a file has besides its symbols. Its own symbol stands for loading it.
#[derive(Clone, Copy)]
pub enum Aspect {
    /// Anything that it declares.
    Whole,
    /// What runs only when it is started as a program.
    Script,
    /// The examples in its documentation.
    Examples,
    /// What all its tests depend on.
    Setup,
    /// All its tests together. One node for each case follows.
    Suite,
}

pub struct Module<'g> {
    pub file: &'g File,
    pub ecosystem: &'static Ecosystem,
    /// The place of that in the list of ecosystems.
    pub family: usize,
    /// Its words count as well as its links.
    pub goes_by_names: bool,
    pub facts: Facts,
    pub links: Links,
    pub tests: Option<TestFile>,
    pub hints: RuntimeHints,
    /// It should have been analysed and was not.
    pub is_opaque: bool,
    pub is_minified: bool,
    first: Node,
    line_starts: OnceLock<Vec<usize>>,
}

impl<'g> Module<'g> {
    pub fn path(&self) -> &'g str {
        &self.file.path
    }

    pub fn symbols(&self) -> &'g [OutlineSymbol] {
        checkpoint();
        &self.file.outline.symbols
    }

    /// It carries a change from what it names to what renders it. In all else it is a data file,
    /// since more code may render it than is seen to.
    pub fn is_template(&self) -> bool {
        self.file.language.is_template()
    }

    pub fn code(&self) -> Code<'_> {
        Code { path: self.path(), outline: &self.file.outline, facts: &self.facts }
    }

    pub fn root(&self) -> Node {
        self.first
    }

    pub fn node(&self, symbol: u32) -> Node {
        self.first + symbol
    }

    pub fn aspect(&self, aspect: Aspect) -> Node {
        self.first + self.symbols().len() as u32 + aspect as u32
    }

    /// The node of each case, with its name. The examples come last.
    pub fn cases(&self) -> impl Iterator<Item = (Node, &str)> {
        let names = self.tests.iter().flat_map(|suite| {
            let examples = suite.has_examples.then_some(EXAMPLES_CASE);
            suite.cases.iter().map(|case| case.name.as_str()).chain(examples)
        });
        (self.aspect(Aspect::Suite) + 1..).zip(names)
    }

    /// Whether its cases cannot be told apart safely.
    pub fn runs_whole(&self) -> bool {
        self.goes_by_names || self.tests.as_ref().is_some_and(|suite| suite.is_open_ended)
    }

    /// The index of the symbol that a declaration is, or else that of the file.
    pub fn symbol_of(&self, decl: DeclId) -> u32 {
        self.file.symbol(self.facts.key(self.facts.decl(decl)).as_str()).map_or(0, SymbolRef::index)
    }

    pub fn is_script_line(&self, line: u32) -> bool {
        self.hints.script_lines.iter().any(|lines| lines.contains(&line))
    }
}

pub struct Program<'g> {
    pub tree: &'g dyn Tree,
    /// Says which files the revision's own graph leaves out.
    pub filter: Filter,
    /// Sorted by path.
    pub modules: Vec<Module<'g>>,
    /// The tests that are not code, sorted by path.
    pub documents: Vec<(String, TestFile)>,
    conventions: Vec<Option<Box<dyn Conventions + 'g>>>,
    by_path: FxHashMap<&'g str, usize>,
    by_file_name: FxHashMap<&'g str, Vec<usize>>,
    /// The edges that channels make, guesses too.
    pub joined: Vec<Joined<'g>>,
    /// For each ecosystem.
    names: Vec<FxHashMap<Cow<'g, str>, Node>>,
    first_name: Node,
    pub node_count: usize,
}

fn unresolved_imports<'f>(facts: &'f Facts, links: &Links) -> impl Iterator<Item = &'f str> {
    let resolved = links
        .edges
        .iter()
        .filter(|link| link.outcome.is_resolved() && link.kind == EdgeKind::Imports);
    let places: FxHashSet<_> = resolved.map(|link| (link.line, link.column)).collect();
    let imports = facts.sites.iter().filter(move |site| {
        site.role == SiteRole::Import && !places.contains(&(site.line, site.column))
    });
    imports.map(|site| facts.name(site.name))
}

impl<'g> Program<'g> {
    pub fn load(graph: &'g Graph, tree: &'g dyn Tree, recognition: Recognition) -> Result<Self> {
        let (entries, filter) = (graph.index.all_files()?, graph.filter()?);
        let idle = left_out::idle_files(graph, &filter, &entries)?;
        let family_of = |entry: &FileEntry| Ecosystem::index_of(entry.language()?);
        let needed = entries.iter().filter(|entry| !idle.contains(entry.path.as_str()));
        let sources: Vec<_> = needed.filter_map(|entry| Some((entry, family_of(entry)?))).collect();
        let conventions: Vec<_> = (0..ECOSYSTEMS.len())
            .map(|family| {
                sources
                    .iter()
                    .any(|source| source.1 == family)
                    .then(|| (ECOSYSTEMS[family].open)(tree))
            })
            .collect();
        let mut by_name = vec![false; ECOSYSTEMS.len()];
        for &(entry, family) in &sources {
            let rules = ECOSYSTEMS[family];
            by_name[family] |= entry
                .language()
                .is_some_and(|it| !it.is_template() && rules.by_name.contains(&it.name))
                && !(rules.is_project_file)(paths::file_name(&entry.path))
                && files::built_project(&entry.path, tree).is_none();
        }
        let load = |&(entry, family): &(&FileEntry, usize)| -> Result<Option<Module<'g>>> {
            let (Some(file), Some(conventions)) = (graph.open(entry)?, &conventions[family]) else {
                return Ok(None);
            };
            let (ecosystem, store) = (ECOSYSTEMS[family], &graph.catalog.store);
            let source = entry.source().filter(|_| !ecosystem.has_macros);
            let facts = source.map_or(Ok(Facts::default()), |source| store.get(source.facts))?;
            let code = Code { path: &file.path, outline: &file.outline, facts: &facts };
            let mut links = file.links_hash.map_or(Ok(Links::default()), |hash| store.get(hash))?;
            left_out::unlink(&mut links, &idle);
            let is_code = !file.language.is_template();
            let mut hints = match is_code {
                true => conventions.runtime_hints(code),
                false => RuntimeHints { is_one_unit: true, ..RuntimeHints::default() },
            };
            for specifier in unresolved_imports(&facts, &links).filter(|_| is_code) {
                hints.mapped.extend(conventions.modules_meant(&file.path, specifier));
            }
            Ok(Some(Module {
                file,
                ecosystem,
                family,
                goes_by_names: by_name[family],
                links,
                tests: (is_code && left_out::may_hold_tests(&filter, &file.path))
                    .then(|| recognition.tests(conventions.as_ref(), code))
                    .flatten(),
                hints,
                is_opaque: is_code && entry.is_skipped(),
                is_minified: entry.source().is_some_and(|source| source.is_minified),
                facts,
                first: 0,
                line_starts: OnceLock::new(),
            }))
        };
        let mut modules: Vec<_> = sources
            .par_iter()
            .with_max_len(FILES_PER_JOB)
            .filter_map(|source| load(source).transpose())
            .collect::<Result<_>>()?;

        let (mut next, mut by_file_name) = (0, FxHashMap::<_, Vec<_>>::default());
        for (index, module) in modules.iter_mut().enumerate() {
            module.first = next;
            next = module.aspect(Aspect::Suite) + 1 + module.cases().count() as u32;
            by_file_name.entry(paths::file_name(module.path())).or_default().push(index);
        }
        let (first_name, mut names) = (next, vec![FxHashMap::default(); ECOSYSTEMS.len()]);
        for module in &modules {
            for symbol in &module.symbols()[1..] {
                names[module.family].entry(module.ecosystem.word_of(symbol.name())).or_insert_with(
                    || {
                        next += 2;
                        next - 2
                    },
                );
            }
        }
        let documents = conventions.iter().flatten().flat_map(|own| own.documents());
        let documents = documents
            .filter_map(|(path, file)| Some((path.clone(), recognition.document(&path, file)?)))
            .collect();
        let by_path =
            modules.iter().enumerate().map(|(index, module)| (module.path(), index)).collect();
        Ok(Self {
            tree,
            filter,
            modules,
            documents,
            conventions,
            by_path,
            by_file_name,
            joined: super::channels::joined(graph)?,
            names,
            first_name,
            node_count: next as usize,
        })
    }

    pub fn module(&self, path: &str) -> Option<&Module<'g>> {
        checkpoint();
        self.by_path.get(path).map(|&index| &self.modules[index])
    }

    pub fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a Module<'g>> {
        self.tree.below(folder).iter().filter_map(|path| self.module(path))
    }

    /// Whether there is code below the folder that is not vendored, of one ecosystem or of any.
    pub fn has_own_code(&self, folder: &str, family: Option<usize>) -> bool {
        self.below(folder).any(|module| {
            family.is_none_or(|family| module.family == family)
                && !module.is_template()
                && self.filter.origin_of(module.path()).is_none()
        })
    }

    pub fn test_files(&self) -> impl Iterator<Item = (&Module<'g>, &TestFile)> {
        self.modules.iter().filter_map(|module| Some((module, module.tests.as_ref()?)))
    }

    pub fn conventions(&self, module: &Module) -> Option<&dyn Conventions> {
        self.conventions_of(module.family)
    }

    pub fn conventions_of(&self, family: usize) -> Option<&dyn Conventions> {
        self.conventions[family].as_deref()
    }

    pub fn is_project(&self, family: usize, folder: &str) -> bool {
        ECOSYSTEMS[family].markers.iter().any(|marker| self.tree.has(&paths::join(folder, marker)))
    }

    /// The source from a 1-based line to the end of the file.
    pub fn text_from(&self, module: &Module, line: u32) -> &'g str {
        let source = self.tree.read(module.path()).unwrap_or("");
        let starts = module.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', source.as_bytes());
            [0].into_iter().chain(breaks.map(|offset| offset + 1)).collect()
        });
        starts.get((line as usize).wrapping_sub(1)).map_or("", |&start| &source[start..])
    }

    /// The whole lines that a symbol stands on.
    pub fn text_of(&self, module: &Module, symbol: &OutlineSymbol) -> &'g str {
        let text = self.text_from(module, *symbol.lines().start());
        &text[..text.len().saturating_sub(self.text_from(module, symbol.lines().end() + 1).len())]
    }

    pub fn node(&self, symbol: SymbolRef) -> Option<Node> {
        self.module(symbol.path()).map(|module| module.node(symbol.index()))
    }

    /// Reached when the name is used on something that could be any object.
    pub fn member_name(&self, module: &Module, name: &str) -> Option<Node> {
        self.names[module.family].get(&*module.ecosystem.word_of(name)).copied()
    }

    /// As `member_name`, for what is known to be a single word.
    pub fn word(&self, module: &Module, word: &str) -> Option<Node> {
        match module.ecosystem.ignores_case {
            true => self.member_name(module, word),
            false => self.names[module.family].get(word).copied(),
        }
    }

    /// Reached when the name is used in a way that could mean anything of that name.
    pub fn any_name(&self, module: &Module, name: &str) -> Option<Node> {
        self.member_name(module, name).map(|node| node + 1)
    }

    /// Those of the names that a link, a macro or an example has.
    pub fn mentioned<'n>(&self, names: &FxHashSet<&'n str>) -> FxHashSet<&'n str> {
        let modules = self.modules.par_iter().filter(|_| !names.is_empty());
        modules
            .flat_map_iter(|Module { links, hints, .. }| {
                let in_macros = hints.mentions.iter().map(|mention| &mention.1);
                let in_text = in_macros.chain(&hints.example_mentions).map(String::as_str);
                links.names.iter().chain(in_text).filter_map(|name| names.get(name).copied())
            })
            .collect()
    }

    pub fn module_at(&self, node: Node) -> Option<&Module<'g>> {
        let after = self.modules.partition_point(|module| module.first <= node);
        self.modules[..after].last().filter(|_| node < self.first_name)
    }

    pub fn symbol_at(&self, node: Node) -> Option<(&Module<'g>, &'g OutlineSymbol)> {
        let module = self.module_at(node)?;
        Some((module, module.symbols().get((node - module.first) as usize)?))
    }

    /// The source files that a string in `from` may be the path of: the closest that end so.
    pub fn files_named(&self, from: &str, text: &str) -> Vec<&Module<'g>> {
        let tail = text.trim_start_matches(['.', '/']);
        let namesakes = self.by_file_name.get(paths::file_name(text)).into_iter().flatten();
        let mut found: Vec<_> = namesakes
            .map(|&index| &self.modules[index])
            .filter(|module| module.path().ends_with(tail))
            .collect();
        let closest = found.iter().map(|module| paths::closeness(from, module.path())).max();
        found.retain(|module| Some(paths::closeness(from, module.path())) == closest);
        found
    }
}
