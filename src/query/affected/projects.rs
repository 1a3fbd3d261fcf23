//! The projects of a revision, and those whose code each of them uses.

use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::answers::{AffectedProject, AffectedTest, ChainStep};
use super::module::Module;
use super::nodes::{Aspect, Node};
use super::program::Program;
use super::seeds::Seeds;
use super::select::chain;
use super::walk::Walk;
use crate::base::paths;
use crate::lang::testing::{ECOSYSTEMS, files};
use crate::link::{MarkKind, Outcome};

/// The place of its ecosystem in the list, and its folder.
pub type Project<'g> = (usize, &'g str);

pub struct Projects<'p, 'g> {
    program: &'p Program<'g>,
    /// The test files of each that has any.
    tests: BTreeMap<Project<'g>, Vec<&'p Module<'g>>>,
    /// Those that each uses directly, once it has been asked for.
    uses: RefCell<FxHashMap<Project<'g>, BTreeSet<Project<'g>>>>,
}

/// The nearest around the path, or else the root.
pub fn project_of<'a>(program: &Program, family: usize, path: &'a str) -> Project<'a> {
    let is_project = |folder: &&str| program.is_project(family, folder);
    (family, paths::ancestors(path).find(is_project).unwrap_or(""))
}

impl<'p, 'g> Projects<'p, 'g> {
    pub fn new(program: &'p Program<'g>) -> Self {
        let (mut tests, mut by_folder) = (BTreeMap::<_, Vec<_>>::new(), FxHashMap::default());
        for (module, _) in program.test_files() {
            let project = *(by_folder.entry((module.family, paths::folder(module.path()))))
                .or_insert_with(|| project_of(program, module.family, module.path()));
            tests.entry(project).or_default().push(module);
        }
        Self { program, tests, uses: RefCell::default() }
    }

    /// Each with its test files.
    pub fn tested(&self) -> impl Iterator<Item = (Project<'g>, &[&'p Module<'g>])> {
        self.tests.iter().map(|(&project, tests)| (project, tests.as_slice()))
    }

    /// These, and those that they link to or name, directly or not. It costs those projects.
    pub fn used_by(&self, users: impl IntoIterator<Item = Project<'g>>) -> BTreeSet<Project<'g>> {
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(users));
        while let Some(project) = pending.pop() {
            if found.insert(project) {
                let program = self.program;
                let find = || {
                    let is_own =
                        |it: &&Module| project_of(program, it.family, it.path()) == project;
                    let modules = program.below(project.1).into_par_iter().filter(is_own);
                    let used: BTreeSet<_> =
                        modules.flat_map_iter(|it| used_in(program, it)).collect();
                    let used = used.iter().filter_map(|path| program.module(path));
                    used.map(|module| project_of(program, module.family, module.path())).collect()
                };
                pending.extend(&*self.uses.borrow_mut().entry(project).or_insert_with(find));
            }
        }
        found
    }

    /// The folders of the projects around these source files in which no test was recognised. A
    /// package of a workspace counts by itself only if it says that it has tests.
    pub fn without_tests<'a>(
        &self,
        changed: impl Iterator<Item = (&'a str, usize)>,
    ) -> Vec<String> {
        let program = self.program;
        let mut used = None;
        let has_browser_tests =
            program.test_files().any(|(_, tests)| tests.runner().drives_browser());
        let (mut seen, mut found) = (BTreeSet::new(), BTreeSet::new());
        for (path, family) in changed {
            let project = project_of(program, family, path);
            let is_aside = program.filter.origin_of(path).is_some()
                || files::is_document(path)
                || files::is_fixture(path)
                || files::is_example(paths::folder(path));
            if is_aside || !seen.insert(project) {
                continue;
            }
            let declares_tests = program.conventions(family).declares_tests(project.1);
            let outermost =
                paths::ancestors(path).filter(|folder| program.is_project(family, folder)).last();
            let folder = if declares_tests { project.1 } else { outermost.unwrap_or("") };
            let mut is_used = || {
                let used =
                    used.get_or_insert_with(|| self.used_by(self.tested().map(|found| found.0)));
                used.iter().any(|other| other.0 == family && paths::is_within(other.1, folder))
            };
            let has_tests =
                program.test_files().any(|(test, _)| paths::is_inside(test.path(), folder))
                    || program
                        .inventory()
                        .documents
                        .iter()
                        .any(|document| paths::is_inside(&document.0, folder));
            // Native code is tested from the languages that call it.
            let is_called = ECOSYSTEMS[family].is_embedded
                && self
                    .tested()
                    .any(|(other, _)| other.0 != family && paths::is_inside(path, other.1));
            if !has_tests && (declares_tests || !(has_browser_tests || is_called || is_used())) {
                found.insert(folder.to_owned());
            }
        }
        Vec::from_iter(found)
    }
}

fn used_in<'g>(program: &Program<'g>, module: &Module<'g>) -> BTreeSet<String> {
    let (links, path) = (&module.links().links, module.path());
    let conventions = program.conventions(module.family);
    let texts = links.edges.iter().filter(|link| link.outcome == Outcome::Text);
    let named = texts.flat_map(|link| conventions.modules_named(path, module.name(link.name)));
    let imports = module.marks(MarkKind::Import).iter();
    let meant = imports.flat_map(|mark| conventions.modules_meant(path, module.name(mark.name)));
    let tools = program.tests(module).into_iter().flat_map(|tests| tests.tools.clone());
    let linked = links.files().map(str::to_owned);
    linked.chain(named.map(|found| found.0)).chain(meant).chain(tools).collect()
}

/// Answers list the projects as their builds count them. A selection widens only to marked ones.
fn is_listed(program: &Program, family: usize, folder: &str) -> bool {
    program.is_project(family, folder) || program.conventions(family).is_unmarked_project(folder)
}

fn listed_project_of<'a>(program: &Program, family: usize, path: &'a str) -> Project<'a> {
    (family, paths::ancestors(path).find(|it| is_listed(program, family, it)).unwrap_or(""))
}

/// The projects with code that leads to a change, each with the shortest such chain.
#[derive(Default)]
pub struct Reached(BTreeMap<(String, usize), Vec<ChainStep>>);

impl Reached {
    /// A method counts for all who use its class, so that the answer does not depend on the tests.
    pub fn add(&mut self, walk: &Walk, seeds: &Seeds) {
        let (program, outcome) =
            (walk.slice.program, walk.upper.reach([].into_iter(), &walk.changes));
        let (mut nearest, mut by_module) = (BTreeMap::new(), FxHashMap::default());
        for (number, node) in walk.slice.nodes().take_while(|it| walk.upper.has(it.0)) {
            let (Node::Symbol(id, _) | Node::Aspect(id, Aspect::Unit), Some(distance)) =
                (node, outcome.distance(number))
            else {
                continue;
            };
            let Some(module) = program.module_by_id(id) else { continue };
            let project = *(by_module.entry((module.family, paths::folder(module.path()))))
                .or_insert_with(|| listed_project_of(program, module.family, module.path()));
            let known = nearest.entry(project).or_insert((distance, number));
            *known = (distance, number).min(*known);
        }
        for ((family, folder), (_, number)) in nearest {
            let entry = self.0.entry((folder.to_owned(), family));
            entry.or_insert_with(|| chain(walk, &outcome.chain(number), seeds, number));
        }
    }

    pub fn into_answers(
        mut self,
        program: &Program,
        seeds: &Seeds,
        tests: &[AffectedTest],
    ) -> Vec<AffectedProject> {
        let mut seen = BTreeSet::new();
        let mut add = |path: &str, family, because: &dyn Fn() -> Vec<ChainStep>| {
            if seen.insert((family, paths::folder(path).to_owned())) {
                let folder = listed_project_of(program, family, path).1;
                self.0.entry((folder.to_owned(), family)).or_insert_with(because);
            }
        };
        for test in tests {
            let family = program.module(&test.path).map(|module| module.family);
            family.into_iter().for_each(|family| add(&test.path, family, &|| test.because.clone()));
        }
        if let Some(cause) = &seeds.all {
            let because =
                || vec![ChainStep::of_file(cause.path.as_deref().unwrap_or(""), &cause.words)];
            program.sources("").for_each(|(_, entry, family)| add(&entry.path, family, &because));
        }
        let families = LazyCell::new(|| BTreeSet::from_iter(program.sources("").map(|it| it.2)));
        let mut answers = Vec::new();
        for ((path, family), because) in self.0 {
            // Stray files of a language are a part of the project of another.
            let is_own = is_listed(program, family, &path)
                || !(0..ECOSYSTEMS.len())
                    .any(|other| program.is_project(other, &path) && families.contains(&other));
            let is_aside = files::is_fixture(&paths::join(&path, "file"));
            if is_own && !is_aside {
                let name = program.conventions(family).project_name(&path);
                let fallback =
                    || if path.is_empty() { "." } else { paths::file_name(&path) }.to_owned();
                answers.push(AffectedProject {
                    name: name.unwrap_or_else(fallback),
                    path,
                    because,
                });
            }
        }
        answers.dedup_by(|a, b| (&a.path, &a.name) == (&b.path, &b.name));
        answers
    }
}
