//! The nodes that count as changed, each with the words that say why.

use rustc_hash::FxHashMap;

use super::network::Node;
use super::program::{Aspect, Module, Program};

/// A change, as the last step of a chain tells it.
#[derive(Clone)]
pub struct Cause {
    /// The changed file, if it is not the one that the node is in.
    pub path: Option<String>,
    pub words: String,
}

impl Cause {
    pub fn own(words: &str) -> Self {
        Self { path: None, words: words.to_owned() }
    }

    pub fn at(path: &str, words: &str) -> Self {
        Self { path: Some(path.to_owned()), words: words.to_owned() }
    }
}

#[derive(Default)]
pub struct Seeds {
    /// In the order in which they were found, which is the order of preference for chains.
    pub nodes: Vec<Node>,
    pub causes: FxHashMap<Node, Cause>,
    /// Why whole projects run.
    pub reasons: Vec<String>,
    pub all: bool,
    /// The folders of the changed projects in which no test was recognised.
    pub without_tests: Vec<String>,
}

impl Seeds {
    pub fn add(&mut self, node: Node, cause: &Cause) {
        self.causes.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            cause.clone()
        });
    }

    /// Everything in a file, and loading it.
    pub fn add_file(&mut self, module: &Module, cause: &Cause) {
        (0..module.symbols().len() as u32).for_each(|symbol| self.add(module.node(symbol), cause));
    }

    /// The tests of a file, without whatever else uses it.
    pub fn add_tests(&mut self, module: &Module, cause: &Cause) {
        self.add(module.aspect(Aspect::Setup), cause);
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
        let is_meant = |module: &&Module| family.is_none_or(|family| module.family == family);
        let modules: Vec<_> = program.below(folder).filter(is_meant).collect();
        let suites = modules.iter().filter(|module| module.tests.is_some()).count();
        let is_everything = folder.is_empty()
            && suites == program.test_files().count()
            && (suites > 0 || family.is_none());
        if is_everything && !std::mem::replace(&mut self.all, true) {
            self.reasons.insert(0, format!("{path} {what}"));
        } else if !modules.is_empty() {
            let place = if folder.is_empty() { String::new() } else { format!(" in {folder}/") };
            let reason = format!("{path} {what}, so its project{place} runs whole");
            if self.reasons.last() != Some(&reason) {
                self.reasons.push(reason);
            }
        }
        let cause = Cause::at(path, what);
        for module in modules {
            self.add_tests(module, &cause);
            self.add(module.root(), &cause);
        }
    }
}
