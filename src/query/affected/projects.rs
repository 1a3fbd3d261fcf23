//! The projects of a revision, and those whose code each of them uses.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::program::{Module, Program};
use crate::base::paths;
use crate::lang::testing::{ECOSYSTEMS, files};
use crate::link::Outcome;

/// The place of its ecosystem in the list, and its folder.
pub type Project<'g> = (usize, &'g str);

pub struct Projects<'p, 'g> {
    program: &'p Program<'g>,
    members: BTreeMap<Project<'g>, Vec<&'p Module<'g>>>,
    by_path: FxHashMap<&'g str, Project<'g>>,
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
        let (mut members, mut by_path) = (BTreeMap::<_, Vec<_>>::new(), FxHashMap::default());
        let mut by_folder = FxHashMap::default();
        for module in &program.modules {
            let project = *(by_folder.entry((module.family, paths::folder(module.path()))))
                .or_insert_with(|| project_of(program, module.family, module.path()));
            members.entry(project).or_default().push(module);
            by_path.insert(module.path(), project);
        }
        Self { program, members, by_path, uses: RefCell::default() }
    }

    /// Each with its files.
    pub fn tested(&self) -> impl Iterator<Item = (Project<'g>, &[&'p Module<'g>])> {
        let all = self.members.iter().map(|(&project, modules)| (project, modules.as_slice()));
        all.filter(|(_, modules)| modules.iter().any(|module| module.tests.is_some()))
    }

    /// These, and those that they link to or name, directly or not.
    pub fn used_by(&self, users: impl IntoIterator<Item = Project<'g>>) -> BTreeSet<Project<'g>> {
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(users));
        while let Some(project) = pending.pop() {
            if found.insert(project) && found.len() < self.members.len() {
                let (program, by_path) = (self.program, &self.by_path);
                let find = || {
                    let modules = self.members[&project].par_iter();
                    modules.flat_map_iter(|module| used_in(program, by_path, module)).collect()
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
            let declares_tests =
                program.conventions_of(family).is_some_and(|own| own.declares_tests(project.1));
            let outermost =
                paths::ancestors(path).filter(|folder| program.is_project(family, folder)).last();
            let folder = if declares_tests { project.1 } else { outermost.unwrap_or("") };
            let mut is_used = || {
                let used =
                    used.get_or_insert_with(|| self.used_by(self.tested().map(|found| found.0)));
                used.iter().any(|other| other.0 == family && paths::is_within(other.1, folder))
            };
            let has_tests = program.below(folder).any(|module| module.tests.is_some())
                || program.documents.iter().any(|document| paths::is_inside(&document.0, folder));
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

fn used_in<'g>(
    program: &Program,
    by_path: &FxHashMap<&str, Project<'g>>,
    module: &Module,
) -> BTreeSet<Project<'g>> {
    let Module { links, hints, tests, .. } = module;
    let texts = links.edges.iter().filter(|link| link.outcome == Outcome::Text);
    let conventions = program.conventions(module);
    let named = texts.filter_map(|link| {
        Some(conventions?.modules_named(module.path(), links.names.get(link.name)))
    });
    let named: Vec<_> = named.flatten().map(|found| found.0).collect();
    let others =
        named.iter().chain(&hints.mapped).chain(tests.iter().flat_map(|tests| &tests.tools));
    let linked = links.files();
    linked.chain(others.map(String::as_str)).filter_map(|path| by_path.get(path).copied()).collect()
}
