//! What a changed path means apart from its symbols: rules, project files, snapshots and data.

use std::collections::BTreeSet;

use super::data::{DataFiles, Fields};
use super::program::Program;
use super::seeds::{Cause, Seeds};
use crate::base::paths;
use crate::lang::testing::{ECOSYSTEMS, files};
use crate::snapshot::{FileKind, SETTINGS_PATH, Settings};

pub struct PathChanges<'p, 'g> {
    program: &'p Program<'g>,
    settings: &'p Settings,
    pub data: DataFiles<'p, 'g>,
}

impl<'p, 'g> PathChanges<'p, 'g> {
    pub fn new(program: &'p Program<'g>, settings: &'p Settings) -> Self {
        Self { program, settings, data: DataFiles::new(program) }
    }

    /// `is_code` says that the graph accounts for what the file does as code.
    pub fn seed(&self, path: &str, is_code: bool, seeds: &mut Seeds) {
        let (program, rules, name) = (self.program, &self.settings.tests, paths::file_name(path));
        if rules.select_all.is_match(path) {
            return seeds.add_project(program, "", None, path, "is listed under `select_all`");
        }
        let mut is_ruled = false;
        for (_, selected) in rules.rules.iter().filter(|rule| rule.0.is_match(path)) {
            is_ruled = true;
            let tests = program.test_files().filter(|(module, _)| selected.is_match(module.path()));
            tests.for_each(|(module, _)| {
                seeds.add_tests(module, &Cause::at(path, "changed, and a rule selects this test"))
            });
        }
        let family = ECOSYSTEMS.iter().position(|ecosystem| (ecosystem.is_project_file)(name));
        // `build.rs` and its like mean something only beside the project's marker.
        let family = family.filter(|&family| {
            !is_code
                || program.tree.nearest(path, ECOSYSTEMS[family].markers).unwrap_or("")
                    == paths::folder(path)
        });
        if let Some(family) = family.filter(|_| !is_ruled && !files::is_fixture(path)) {
            let folder = paths::folder(path);
            let has_code = program.has_own_code(folder, Some(family));
            let project = program
                .tree
                .nearest(path, ECOSYSTEMS[family].markers)
                .filter(|_| !has_code)
                .unwrap_or(folder);
            self.data.seed_readers(path, &Fields::default(), seeds);
            if has_code || !files::is_document(path) {
                let is_known = program.has_own_code(project, Some(family));
                let project = if is_known { project } else { self.program.project_around(path) };
                seeds.add_project(
                    program,
                    project,
                    is_known.then_some(family),
                    path,
                    "configures the build or the tests",
                );
            }
        } else if let Some(project) = files::built_project(path, program.tree)
            .filter(|_| !is_ruled && !files::is_document(path))
        {
            seeds.add_project(program, project, None, path, "is part of the build");
        } else if !is_code || files::is_fixture(path) {
            let is_explained = self.data.seed(path, seeds);
            let is_imported = is_code
                && program.module(path).is_some_and(|module| program.tests(module).is_some());
            // That a string names vendored code does not show that nothing imports it.
            let is_vendored = program.filter.origin_of(path).is_some()
                && matches!(self.settings.kind_of(path), Some(FileKind::Source(_)));
            if (is_vendored || !is_explained)
                && !is_ruled
                && !is_imported
                && !files::is_document(path)
            {
                let what = match program.filter.exclusion_of(path) {
                    _ if path == SETTINGS_PATH => "configures the selection",
                    Some(_) => "is left out of the graph",
                    None => "is of a kind that the graph does not cover",
                };
                self.seed_unexplained(path, what, seeds);
            }
        }
    }

    /// Code in a language that has no tests here is tested from another, out of sight. Native code
    /// may be so even if it has tests of its own.
    pub fn seed_other_languages(&self, path: &str, family: usize, seeds: &mut Seeds) {
        let (program, project) = (self.program, self.program.project_around(path));
        let tested: BTreeSet<_> = program.test_files().map(|(test, _)| test.family).collect();
        if !tested.contains(&family) && !tested.is_empty() {
            self.seed(path, false, seeds);
        } else if ECOSYSTEMS[family].is_embedded {
            for &other in tested.iter().filter(|&&other| other != family) {
                seeds.add_project(
                    program,
                    project,
                    Some(other),
                    path,
                    "may be called from another language",
                );
            }
        }
    }

    pub fn seed_unexplained(&self, path: &str, what: &str, seeds: &mut Seeds) {
        seeds.add_project(self.program, self.program.project_around(path), None, path, what);
    }
}
