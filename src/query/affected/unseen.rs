//! Tests that run code which they do not name: through a framework that loads an application by
//! its conventions, or through a browser. Any change to that code selects them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::module::Module;
use super::nodes::Aspect;
use super::program::Program;
use super::projects::{Project, Projects, project_of};
use super::seeds::{Cause, Seeds};
use crate::base::paths;
use crate::lang::testing::frameworks::{BROWSER, FRAMEWORKS, Framework, Reach, SCRIPT};
use crate::lang::testing::{ECOSYSTEMS, files};
use crate::link::Key;
use crate::runners::Runner;
use crate::snapshot::Settings;

/// A changed file.
#[derive(Clone, Copy)]
pub struct Edit<'a> {
    pub path: &'a str,
    /// The place of its ecosystem in the list, if it is code.
    pub family: Option<usize>,
}

impl Edit<'_> {
    fn is_in(self, program: &Program, projects: &BTreeSet<Project>) -> bool {
        // Any other file belongs to the nearest project of whichever kind.
        let families = self.family.map_or(0..ECOSYSTEMS.len(), |family| family..family + 1);
        let around: Vec<_> =
            families.map(|family| project_of(program, family, self.path)).collect();
        let nearest = around.iter().map(|project| project.1.len()).max();
        // Templates and assets are served also from the project of a front end.
        let is_near =
            |project: &&Project| Some(project.1.len()) == nearest || files::is_served(self.path);
        around.iter().filter(is_near).any(|project| projects.contains(project))
    }
}

/// With `is_filtered`, the user has said which files are tests.
pub fn seed(
    program: &Program,
    edits: &[Edit],
    settings: &Settings,
    is_filtered: bool,
    seeds: &mut Seeds,
) {
    let is_ruled = |edit: &Edit| settings.tests.rules.iter().any(|rule| rule.0.is_match(edit.path));
    let counts = |edit: &&Edit| match edit.family {
        Some(_) => !is_only_tests(program, edit.path),
        None => !is_ruled(edit) && may_be_loaded(program, edit.path),
    };
    let edits: Vec<_> = edits.iter().filter(counts).copied().collect();
    if edits.is_empty() {
        return;
    }
    let projects = Projects::new(program);
    if !is_filtered || program.test_files().next().is_none() {
        let code = edits.iter().filter(|edit| !is_ruled(edit));
        seeds.without_tests =
            projects.without_tests(code.filter_map(|edit| Some((edit.path, edit.family?))));
    }
    seed_applications(program, &projects, &edits, seeds);
}

/// Code with tests inside it is more than that, and so may be a file that is only named like a test.
fn is_only_tests(program: &Program, path: &str) -> bool {
    let Some(module) = program.module(path) else { return files::has_test_name(path) };
    (files::has_test_name(path) || files::is_in_test_folder(path))
        && program.tests(module).is_some_and(|tests| !tests.may_be_empty)
}

fn seed_applications<'g>(
    program: &Program<'g>,
    projects: &Projects<'_, 'g>,
    edits: &[Edit],
    seeds: &mut Seeds,
) {
    // What a runner loads for some tests, it does not load for the others.
    let setup: FxHashSet<_> =
        program.test_files().flat_map(|(_, tests)| &tests.setup).map(String::as_str).collect();
    let edits: Vec<_> = edits.iter().filter(|edit| !setup.contains(edit.path)).collect();
    // A crawler's own code drives a browser too, but at other people's servers.
    let is_test_code = |path: &&str| {
        files::has_test_name(path) || files::is_in_test_folder(path) || path.contains("e2e")
    };
    let browsing = importers(program, &BROWSER).into_iter().map(Module::path);
    let browsing: FxHashSet<_> = browsing.filter(is_test_code).collect();
    let frameworks: Vec<_> = FRAMEWORKS.iter().map(|it| (it, importers(program, it))).collect();
    for (project, modules) in projects.tested() {
        let loader = loader_of(program, project, modules, &frameworks);
        let mut by_framework = BTreeMap::<_, Vec<_>>::new();
        for &module in modules {
            if let Some(framework) = framework_of(program, module, loader, &browsing) {
                by_framework.entry((framework.name, framework.reach)).or_default().push(module);
            }
        }
        let mut used = None;
        for ((name, reach), tests) in by_framework {
            let is_reached = |edit: &&&Edit| {
                let is_akin = edit.family == Some(project.0);
                let is_below = paths::is_inside(edit.path, project.1)
                    && !files::is_example(paths::folder(edit.path));
                match if files::is_example(project.1) { Reach::Project } else { reach } {
                    Reach::Repository => true,
                    Reach::Ecosystem if is_akin => true,
                    _ => {
                        (is_akin && is_below)
                            || edit.is_in(
                                program,
                                used.get_or_insert_with(|| projects.used_by([project])),
                            )
                    }
                }
            };
            let reached: Vec<_> = edits.iter().filter(is_reached).collect();
            let Some(Edit { path, .. }) = reached.first() else { continue };
            let reason =
                format!("{path} changed, and any test that goes through {name} may run it");
            if !seeds.reasons.contains(&reason) {
                seeds.reasons.push(reason);
            }
            let cause = Cause::at(path, &format!("changed, and may be run through {name}"));
            // A server that a browser talks to is out of a recording's sight.
            let file = |edit: &&&Edit| {
                let counts = reach != Reach::Repository && seeds.are_bodies(program, edit.path);
                program.id_of(edit.path).filter(|_| counts)
            };
            let files: Option<Vec<_>> = reached.iter().map(file).collect();
            let select = |test: &Module, seeds: &mut Seeds| {
                seeds.presume(test.aspect(Aspect::Setup), &cause, files.clone());
            };
            for edit in reached.iter().rev() {
                seeds.blame(edit.path);
                select(tests[0], seeds);
            }
            tests.into_iter().for_each(|test| select(test, seeds));
        }
    }
}

fn importers<'p, 'g>(program: &'p Program<'g>, framework: &Framework) -> Vec<&'p Module<'g>> {
    let keys = framework.imports.iter().filter_map(|path| Key::imported_prefixes(path).last());
    let mut found = program.readers(keys);
    found.retain(|it| {
        program.filter.origin_of(it.path()).is_none() && framework.is_imported_by(it.code())
    });
    found
}

/// The framework that loads the project's code for its tests. Of several, the one that reaches furthest.
fn loader_of(
    program: &Program,
    project: Project,
    tests: &[&Module],
    frameworks: &[(&'static Framework, Vec<&Module>)],
) -> Option<&'static Framework> {
    let is_own = |importer: &&Module| {
        let dependents = program.dependents();
        let served = [&dependents.of_setup, &dependents.of_tools].map(|it| it.get(importer.path()));
        let is_among_tests = |path: &Arc<str>| tests.iter().any(|test| test.path() == &**path);
        project_of(program, importer.family, importer.path()) == project
            || served.into_iter().flatten().flatten().any(is_among_tests)
    };
    let imported = frameworks.iter().filter(|it| it.1.iter().any(is_own)).map(|it| it.0);
    (imported.chain(Framework::configured_in(program.tree, project.1)))
        .max_by_key(|framework| framework.reach)
}

/// What a test goes through. `browsing` are the files that import the driver of a browser.
fn framework_of<'g>(
    program: &Program<'g>,
    module: &Module<'g>,
    loader: Option<&'static Framework>,
    browsing: &FxHashSet<&str>,
) -> Option<&'static Framework> {
    let tests = program.tests(module)?;
    let linked = (!browsing.is_empty()).then(|| module.links().links.files()).into_iter().flatten();
    let mut near = linked.chain(tests.setup.iter().map(String::as_str)).chain([module.path()]);
    match tests.runner() {
        runner if runner.drives_browser() || near.any(|path| browsing.contains(path)) => {
            Some(&BROWSER)
        }
        Runner::Script => loader.or(Some(&SCRIPT)),
        _ => loader,
    }
}

/// Whether a file that is not code may matter to an application that does not name it.
fn may_be_loaded(program: &Program, path: &str) -> bool {
    let is_for_tests = files::is_fixture(path)
        || !files::snapshot_owners(path, program.tree).is_empty()
        || files::test_data_owner(path).is_some();
    let is_notice = paths::file_name(path).starts_with("README");
    (files::is_served(path) && !is_notice) || !(is_for_tests || files::is_document(path))
}
