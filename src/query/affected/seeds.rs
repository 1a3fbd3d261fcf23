//! The nodes that count as changed, each with the words that say why.

use rustc_hash::{FxHashMap, FxHashSet};

use super::module::Module;
use super::nodes::{Aspect, ModuleId, Node};
use super::program::Program;
use super::recorded::{Sight, is_traced};
use crate::base::paths;

/// A change, as the last step of a chain tells it.
#[derive(Clone)]
pub struct Cause {
    /// The changed file, if it is not the one that the node is in.
    pub path: Option<String>,
    pub words: String,
    /// What loading the file runs on the way to the change, each with the line that leads on.
    pub way: Vec<(Node, u32)>,
}

impl Cause {
    pub fn own(words: &str) -> Self {
        Self { path: None, words: words.to_owned(), way: Vec::new() }
    }

    pub fn at(path: &str, words: &str) -> Self {
        Self { path: Some(path.to_owned()), words: words.to_owned(), way: Vec::new() }
    }
}

#[derive(Default)]
pub struct Seeds {
    /// In the order in which they were found, which is the order of preference for chains.
    pub nodes: Vec<Node>,
    pub causes: FxHashMap<Node, Cause>,
    /// Those of the nodes that differ only when they run.
    pub bodies: FxHashSet<Node>,
    /// Those that count only for what some files may do, and so not where those were traced.
    pub presumed: FxHashMap<Node, Vec<ModuleId>>,
    /// The changed files of which recordings can tell who reads them.
    pub sight: Sight,
    /// Each changed file that has been gone through, with the nodes that it has made count.
    pub origins: Vec<(String, Vec<Node>)>,
    /// Why whole projects run.
    pub reasons: Vec<String>,
    /// Why everything does. No nodes are needed then.
    pub all: Option<Cause>,
    /// The folders of the changed projects in which no test was recognised.
    pub without_tests: Vec<String>,
}

impl Seeds {
    /// What is added from now on is due to the change at that path.
    pub fn blame(&mut self, path: &str) {
        if self.origins.last().is_none_or(|last| last.0 != path) {
            self.origins.push((path.to_owned(), Vec::new()));
        }
    }

    pub fn add(&mut self, node: Node, cause: &Cause) {
        self.bodies.remove(&node);
        self.presumed.remove(&node);
        self.list(node, cause);
    }

    pub fn add_body(&mut self, node: Node, cause: &Cause) {
        if !self.causes.contains_key(&node) || self.presumed.remove(&node).is_some() {
            self.bodies.insert(node);
        }
        self.list(node, cause);
    }

    /// Without `files`, it counts whatever was traced.
    pub fn presume(&mut self, node: Node, cause: &Cause, files: Option<Vec<ModuleId>>) {
        let Some(files) = files else { return self.add(node, cause) };
        if self.presumed.contains_key(&node) || !self.causes.contains_key(&node) {
            self.presumed.entry(node).or_default().extend(files);
        }
        self.list(node, cause);
    }

    /// Whether the change at that path is to the bodies of functions alone.
    pub fn are_bodies(&self, program: &Program, path: &str) -> bool {
        let mut nodes = self.origins.iter().filter(|it| it.0 == path).flat_map(|it| &it.1);
        nodes.clone().next().is_some()
            && nodes.all(|it| self.is_body(program, *it) || self.presumed.contains_key(it))
    }

    pub fn is_body(&self, program: &Program, node: Node) -> bool {
        self.bodies.contains(&node) && program.symbol_at(node).is_some_and(|it| is_traced(it.1))
    }

    fn list(&mut self, node: Node, cause: &Cause) {
        self.origins.last_mut().into_iter().for_each(|origin| origin.1.push(node));
        self.causes.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            cause.clone()
        });
    }

    /// For a node whose change has been told more closely.
    pub fn withdraw(&mut self, node: Node) {
        self.causes.remove(&node);
        self.nodes.retain(|&it| it != node);
        self.origins.iter_mut().for_each(|origin| origin.1.retain(|&it| it != node));
    }

    /// Everything in a file, and loading it.
    pub fn add_file(&mut self, module: &Module, cause: &Cause) {
        self.add(module.root(), cause);
        self.add_symbols(module, cause);
    }

    /// Everything in a file, without loading it.
    pub fn add_symbols(&mut self, module: &Module, cause: &Cause) {
        (1..module.symbols().len() as u32).for_each(|symbol| self.add(module.node(symbol), cause));
    }

    /// The tests of a file, without whatever else uses it.
    pub fn add_tests(&mut self, module: &Module, cause: &Cause) {
        self.add(module.aspect(Aspect::Setup), cause);
    }

    /// `what` completes "`path` ...".
    pub fn add_everything(&mut self, path: &str, what: &str) {
        if self.all.is_none() {
            self.all = Some(Cause::at(path, what));
            self.reasons.insert(0, format!("{path} {what}"));
        }
    }

    /// Whatever loads a file below `folder`, of one ecosystem or of any. `what` completes "`path` ...".
    pub fn add_project(
        &mut self,
        program: &Program,
        folder: &str,
        family: Option<usize>,
        path: &str,
        what: &str,
    ) {
        let is_meant = |own: usize| family.is_none_or(|family| own == family);
        let mut tests = program.test_files().peekable();
        if folder.is_empty()
            && (tests.peek().is_some() || family.is_none())
            && tests.all(|(test, _)| is_meant(test.family))
        {
            return self.add_everything(path, what);
        }
        let ids = program.sources(folder).filter(|it| is_meant(it.2)).map(|source| source.0);
        let (ids, cause) = (Vec::from_iter(ids), Cause::at(path, what));
        let place = if folder.is_empty() { String::new() } else { format!(" in {folder}/") };
        let reason = format!("{path} {what}, so its project{place} runs whole");
        if !ids.is_empty() && self.reasons.last() != Some(&reason) {
            self.reasons.push(reason);
        }
        let is_inside =
            |test: &&Module| is_meant(test.family) && paths::is_inside(test.path(), folder);
        let tests = program.test_files().map(|(test, _)| test);
        tests.filter(is_inside).for_each(|test| self.add_tests(test, &cause));
        ids.into_iter().for_each(|id| self.add(Node::Symbol(id, 0), &cause));
    }
}
