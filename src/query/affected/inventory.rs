//! The test files of a revision, and what they depend on that no link leads to.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::module::{Module, kept};
use super::nodes::{ModuleId, Node};
use super::program::{FILES_PER_JOB, Program};
use crate::facts::DeclFlags;
use crate::link::{Mark, MarkKind};
use crate::runners::{EXAMPLES_CASE, TestFile};

pub struct Inventory {
    /// Sorted by path.
    files: Vec<ModuleId>,
    /// The tests that are not code, sorted by path.
    pub documents: Vec<(String, TestFile)>,
    dependents: OnceLock<Arc<Dependents>>,
}

/// The paths of test files, by what they need. Those of one revision serve another as long as it
/// has the same files and settings.
#[derive(Default)]
pub struct Dependents {
    pub all: Vec<Arc<str>>,
    /// By a file that the runner loads first.
    pub of_setup: FxHashMap<String, Vec<Arc<str>>>,
    /// By a file of which they may use anything.
    pub of_tools: FxHashMap<String, Vec<Arc<str>>>,
    /// By a name in their examples.
    pub of_names: FxHashMap<String, Vec<Arc<str>>>,
    /// By a fixture that the settings ask for.
    pub of_fixtures: FxHashMap<String, Vec<Arc<str>>>,
}

impl<'g> Program<'g> {
    pub fn inventory(&self) -> &Inventory {
        kept(&self.inventory, || {
            let sources: Vec<_> = self.sources("").collect();
            let families: BTreeSet<_> = sources.iter().map(|source| source.2).collect();
            families.par_iter().for_each(|&family| _ = self.conventions(family));
            let candidates = sources.par_iter().filter(|it| self.may_hold_tests(it.0, it.2));
            let candidates: Vec<_> = candidates.map(|source| source.0).collect();
            let files = candidates
                .into_par_iter()
                .with_max_len(FILES_PER_JOB)
                .filter(|&id| self.module_by_id(id).is_some_and(|it| self.tests(it).is_some()));
            let documents = families.iter().flat_map(|&it| self.conventions(it).documents());
            let documents = documents.filter_map(|(path, file)| {
                Some((path.clone(), self.recognition.document(&path, file)?))
            });
            let (files, documents) = (files.collect(), documents.collect());
            Inventory { files, documents, dependents: OnceLock::new() }
        })
    }

    /// Sorted by path.
    pub fn test_files(&self) -> impl Iterator<Item = (&Module<'g>, &TestFile)> + Clone {
        let modules = self.inventory().files.iter().filter_map(|&id| self.module_by_id(id));
        modules.filter_map(|module| Some((module, self.tests(module)?)))
    }

    pub fn test_files_below(
        &self,
        folder: &str,
    ) -> impl Iterator<Item = &Module<'g>> + use<'_, 'g> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let all = &self.inventory().files;
        let rest = &all[all.partition_point(|&id| self.path_of(id) < prefix.as_str())..];
        let below = &rest[..rest.partition_point(|&id| self.path_of(id).starts_with(&prefix))];
        below.iter().filter_map(|&id| self.module_by_id(id))
    }

    pub fn dependents(&self) -> &Arc<Dependents> {
        kept(&self.inventory().dependents, || {
            let files: Vec<_> = self.test_files().collect();
            let names = |&(module, tests): &(&Module, &TestFile)| match tests.has_examples {
                true => self.conventions(module.family).example_names(module.path()),
                false => Vec::new(),
            };
            let names: Vec<_> = files.par_iter().map(names).collect();
            let mut all = Dependents::default();
            for ((module, tests), names) in files.into_iter().zip(&names) {
                let path = Arc::<str>::from(module.path());
                all.all.push(path.clone());
                for (table, keys) in [
                    (&mut all.of_setup, &tests.setup),
                    (&mut all.of_tools, &tests.tools),
                    (&mut all.of_names, names),
                    (&mut all.of_fixtures, &tests.fixtures),
                ] {
                    keys.iter()
                        .for_each(|key| table.entry(key.clone()).or_default().push(path.clone()));
                }
            }
            Arc::new(all)
        })
    }

    /// Spares a revision the search for its tests, if only the walk is asked of it.
    pub fn borrow_dependents(&self, other: &Program) {
        let dependents = OnceLock::from(other.dependents().clone());
        kept(&self.inventory, || Inventory {
            files: Vec::new(),
            documents: Vec::new(),
            dependents,
        });
    }

    /// The node of each case, with its name. The examples come last.
    pub fn cases<'p>(&'p self, module: &'p Module<'g>) -> impl Iterator<Item = (Node, &'p str)> {
        let names = self.tests(module).into_iter().flat_map(|tests| {
            let examples = tests.has_examples.then_some(EXAMPLES_CASE);
            tests.cases.iter().map(|case| case.name.as_str()).chain(examples)
        });
        (0..).map(|index| Node::Case(module.id, index)).zip(names)
    }

    /// Whether its cases cannot be told apart safely. One may leave something for another.
    pub fn runs_whole(&self, module: &Module<'g>) -> bool {
        let shares = |mark: &Mark| {
            let own = |end| module.own_end(end);
            !mark.is_eager
                && own(mark.from).is_some_and(|writer| {
                    writer.has(DeclFlags::INJECTED) && !writer.has(DeclFlags::FIXTURE)
                })
                && mark.target.and_then(own).is_some_and(|place| !place.kind().is_callable())
        };
        module.goes_by_words()
            || self.tests(module).is_some_and(|tests| tests.is_open_ended)
            || module.marks(MarkKind::Write).iter().any(shares)
    }
}
