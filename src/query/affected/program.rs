//! The source files of one revision. Each is opened when a question first leads to it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use elsa::sync::{FrozenMap, FrozenVec};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::edges::Indexes;
use super::inventory::Inventory;
use super::left_out;
use super::module::{Module, Reading, kept};
use super::nodes::{ModuleId, Node};
use super::recognition::Recognition;
use crate::base::error::Result;
use crate::base::paths;
use crate::base::threads::checkpoint;
use crate::graph::{Graph, SymbolRef};
use crate::lang::testing::{Conventions, ECOSYSTEMS, Ecosystem, Tree, files};
use crate::link::Key;
use crate::runners::TestFile;
use crate::snapshot::{FileEntry, Filter};

/// Large files lie side by side, and would leave one thread with a long tail.
pub const FILES_PER_JOB: usize = 8;

/// A symbol with its file.
pub type Found<'p, 'g> = (&'p Module<'g>, SymbolRef<'g>);

pub struct Program<'g> {
    pub tree: &'g dyn Tree,
    /// Says which files the revision's own graph leaves out.
    pub filter: Filter,
    pub reading: Arc<Reading<'g>>,
    pub(super) recognition: Recognition<'g>,
    /// Sorted by path.
    entries: Vec<FileEntry>,
    /// The number by which the index knows each file, sorted.
    numbers: Vec<(u32, ModuleId)>,
    modules: Vec<OnceLock<Option<Box<Module<'g>>>>>,
    conventions: Vec<OnceLock<Box<dyn Conventions + 'g>>>,
    name_numbers: Mutex<FxHashMap<(usize, String), u32>>,
    names: FrozenVec<Box<(usize, String)>>,
    /// By the number of their name.
    namesakes: FrozenMap<u32, Vec<Node>>,
    pub(super) inventory: OnceLock<Inventory>,
    pub(super) indexes: Indexes,
}

impl<'g> Program<'g> {
    pub fn new(graph: &'g Graph, tree: &'g dyn Tree, recognition: Recognition<'g>) -> Result<Self> {
        let (mut entries, filter) = (graph.index.all_files()?, graph.filter()?);
        let idle = left_out::idle_files(graph, &filter, &entries)?;
        let idle: FxHashSet<_> = idle.into_iter().map(str::to_owned).collect();
        entries.retain(|entry| family_of(entry).is_some() && !idle.contains(&entry.path));
        let mut numbers: Vec<_> = entries.iter().map(FileEntry::number).zip(0..).collect();
        numbers.sort_unstable();
        Ok(Self {
            tree,
            filter,
            reading: Arc::new(Reading::new(graph)?),
            recognition,
            modules: entries.iter().map(|_| OnceLock::new()).collect(),
            entries,
            numbers,
            conventions: ECOSYSTEMS.iter().map(|_| OnceLock::new()).collect(),
            name_numbers: Mutex::default(),
            names: FrozenVec::new(),
            namesakes: FrozenMap::new(),
            inventory: OnceLock::new(),
            indexes: Indexes::default(),
        })
    }

    pub fn graph(&self) -> &'g Graph<'g> {
        self.reading.graph
    }

    pub fn module_by_id(&self, id: ModuleId) -> Option<&Module<'g>> {
        checkpoint();
        let open = || Module::open(&self.reading, id, &self.entries[id as usize]).map(Box::new);
        self.modules[id as usize].get_or_init(open).as_deref()
    }

    pub fn id_of(&self, path: &str) -> Option<ModuleId> {
        let place = self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path));
        place.ok().map(|id| id as ModuleId)
    }

    pub fn module(&self, path: &str) -> Option<&Module<'g>> {
        self.module_by_id(self.id_of(path)?)
    }

    pub fn module_at(&self, node: Node) -> Option<&Module<'g>> {
        self.module_by_id(node.module()?)
    }

    pub fn path_of(&self, id: ModuleId) -> &str {
        &self.entries[id as usize].path
    }

    /// The source files below a folder with their ecosystems, without opening any.
    pub fn sources(&self, folder: &str) -> impl Iterator<Item = (ModuleId, &FileEntry, usize)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let first = self.entries.partition_point(|entry| entry.path < prefix);
        let below = (first as ModuleId..).zip(&self.entries[first..]);
        (below.take_while(move |(_, entry)| entry.path.starts_with(&prefix)))
            .filter_map(|(id, entry)| Some((id, entry, family_of(entry)?)))
    }

    /// Opens them all, so it costs the folder.
    pub fn below(&self, folder: &str) -> Vec<&Module<'g>> {
        let ids: Vec<_> = self.sources(folder).map(|source| source.0).collect();
        ids.par_iter().with_min_len(FILES_PER_JOB).filter_map(|&id| self.module_by_id(id)).collect()
    }

    /// Whether there is code below the folder that is not vendored, of one ecosystem or of any.
    pub fn has_own_code(&self, folder: &str, family: Option<usize>) -> bool {
        self.sources(folder).any(|(_, entry, own)| {
            family.is_none_or(|family| own == family)
                && entry.language().is_some_and(|language| !language.is_template())
                && self.filter.origin_of(&entry.path).is_none()
        })
    }

    fn numbered(&self, numbers: Result<Vec<u32>>) -> SmallVec<[ModuleId; 8]> {
        let with_number = |number| {
            let rest = &self.numbers[self.numbers.partition_point(|it| it.0 < number)..];
            rest.iter().take_while(move |it| it.0 == number).map(|it| it.1)
        };
        self.reading.ok(numbers).into_iter().flatten().flat_map(with_number).collect()
    }

    /// The files that are listed under any of the keys, and perhaps a few others. None is opened.
    pub fn reader_ids(&self, keys: impl IntoIterator<Item = Key>) -> SmallVec<[ModuleId; 8]> {
        let numbers = |key| self.numbered(self.graph().index.reader_numbers(key));
        let mut ids: SmallVec<_> = keys.into_iter().flat_map(numbers).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Sorted by path.
    pub fn readers(&self, keys: impl IntoIterator<Item = Key>) -> Vec<&Module<'g>> {
        self.opened(self.reader_ids(keys))
    }

    fn opened(&self, ids: impl IntoIterator<Item = ModuleId>) -> Vec<&Module<'g>> {
        let ids = ids.into_iter().take_while(|_| !self.reading.is_over_budget());
        ids.filter_map(|id| self.module_by_id(id)).inspect(|module| _ = module.links()).collect()
    }

    /// Its own file, and those that may have a link or a mark that leads to it.
    pub fn users<'p>(&'p self, (home, symbol): Found<'p, 'g>) -> Vec<&'p Module<'g>> {
        let mut users = self.readers([Key::name(home.path(), symbol.outline().name())]);
        users.retain(|user| user.id != home.id);
        users.insert(0, home);
        users
    }

    /// The symbols of that name in one ecosystem.
    pub fn named(&self, family: usize, name: &str) -> Vec<Found<'_, 'g>> {
        let number = self.name_number(family, name);
        let nodes = self.namesakes.get(&number).unwrap_or_else(|| {
            let mut ids = self.numbered(self.graph().index.provider_numbers(Key::symbol(name)));
            ids.sort_unstable();
            let homes = self.opened(ids).into_iter().filter(|home| home.family == family);
            let found = homes.flat_map(|home| home.named(name).map(move |it| (home, it)));
            self.namesakes.insert(number, found.map(|(home, it)| home.node(it.index())).collect())
        });
        nodes.iter().filter_map(|&node| self.symbol_at(node)).collect()
    }

    /// As far as the index and its own file tell. No other is opened.
    pub fn may_have_namesakes(&self, (home, symbol): Found<'_, 'g>) -> bool {
        let ids = self.numbered(self.graph().index.provider_numbers(Key::symbol(symbol.name())));
        ids.iter().any(|&id| id != home.id) || home.named(symbol.name()).nth(1).is_some()
    }

    /// The symbol at an end of a file's links.
    pub fn end<'p>(&'p self, module: &'p Module<'g>, end: u32) -> Option<Found<'p, 'g>> {
        if let Some(own) = module.own_end(end) {
            return Some((module, own));
        }
        let (path, key) = module.links().place(end, module.path());
        let home = self.module(path)?;
        Some((home, home.file.symbol(key)?))
    }

    pub fn node(&self, symbol: SymbolRef) -> Option<Node> {
        self.id_of(symbol.path()).map(|id| Node::Symbol(id, symbol.index()))
    }

    pub fn symbol_at(&self, node: Node) -> Option<Found<'_, 'g>> {
        let (Node::Symbol(id, index) | Node::Linked(id, index) | Node::Doc(id, index)) = node
        else {
            return None;
        };
        self.module_by_id(id).map(|module| (module, module.symbol(index)))
    }

    pub fn name_number(&self, family: usize, name: &str) -> u32 {
        let mut numbers = self.name_numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = numbers.entry((family, name.to_owned()));
        *entry.or_insert_with_key(|key| self.names.push_get_index(Box::new(key.clone())) as u32)
    }

    /// With its ecosystem.
    pub fn name_of(&self, number: u32) -> (usize, &str) {
        self.names.get(number as usize).map_or((0, ""), |(family, name)| (*family, name))
    }

    pub fn conventions(&self, family: usize) -> &dyn Conventions {
        kept(&self.conventions[family], || (ECOSYSTEMS[family].open)(self.tree)).as_ref()
    }

    /// The tests in a file, if a runner finds any.
    pub fn tests<'p>(&self, module: &'p Module) -> Option<&'p TestFile> {
        let find = || {
            let conventions = self.conventions(module.family);
            (!module.is_template() && self.may_hold_tests(module.id, module.family))
                .then(|| self.recognition.tests(conventions, module.code()))?
        };
        kept(&module.tests, find).as_ref()
    }

    /// As far as its path and its entry tell.
    pub fn may_hold_tests(&self, id: ModuleId, family: usize) -> bool {
        let (entry, conventions) = (&self.entries[id as usize], self.conventions(family));
        let path = entry.path.as_str();
        let is_candidate = conventions.may_hold_tests(path)
            && (entry.shows_tests()
                || entry.source().is_none()
                || conventions.may_hide_tests(path));
        (is_candidate || self.recognition.may_name(path))
            && left_out::may_hold_tests(&self.filter, path)
    }

    /// The nearest project around a path that has any code. A fixture's own project is none.
    pub fn project_around<'a>(&self, path: &'a str) -> &'a str {
        let is_project = |folder: &&str| {
            (0..ECOSYSTEMS.len()).any(|family| self.is_project(family, folder))
                && self.has_own_code(folder, None)
                && !files::is_fixture(&paths::join(folder, "file"))
        };
        paths::ancestors(path).find(is_project).unwrap_or("")
    }

    pub fn is_project(&self, family: usize, folder: &str) -> bool {
        ECOSYSTEMS[family].markers.iter().any(|marker| self.tree.has(&paths::join(folder, marker)))
    }
}

fn family_of(entry: &FileEntry) -> Option<usize> {
    Ecosystem::index_of(entry.language()?)
}
