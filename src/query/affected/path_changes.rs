//! What a changed path means apart from its symbols: rules, project files, snapshots and data.

use std::collections::BTreeSet;

use globset::Glob;
use rayon::prelude::*;

use super::module::Module;
use super::nodes::Node;
use super::program::Program;
use super::seeds::{Cause, Seeds};
use crate::base::paths;
use crate::lang::testing::{ECOSYSTEMS, files};
use crate::link::{Key, MarkKind, Outcome};
use crate::snapshot::{FileKind, SETTINGS_PATH, Settings};

/// With more files that could include a data file, looking costs more than running its project.
const MAX_INCLUDERS: usize = 400;

/// A string in code that may be a path.
struct Mention<'p, 'g> {
    module: &'p Module<'g>,
    node: Node,
    text: String,
    is_import: bool,
}

pub struct PathChanges<'p, 'g> {
    program: &'p Program<'g>,
    settings: &'p Settings,
}

impl<'p, 'g> PathChanges<'p, 'g> {
    pub fn new(program: &'p Program<'g>, settings: &'p Settings) -> Self {
        Self { program, settings }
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
            self.seed_readers(path, seeds);
            if has_code || !files::is_document(path) {
                let is_known = program.has_own_code(project, Some(family));
                let project = if is_known { project } else { self.project_of(path) };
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
            let is_explained = self.seed_data(path, seeds);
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
        let (program, project) = (self.program, self.project_of(path));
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
        seeds.add_project(self.program, self.project_of(path), None, path, what);
    }

    /// The nearest project around a path that has any code. A fixture's own project is none.
    fn project_of<'a>(&self, path: &'a str) -> &'a str {
        let is_project = |folder: &&str| {
            let mut markers = ECOSYSTEMS.iter().flat_map(|ecosystem| ecosystem.markers);
            markers.any(|marker| self.program.tree.has(&paths::join(folder, marker)))
                && self.program.has_own_code(folder, None)
                && !files::is_fixture(&paths::join(folder, "file"))
        };
        paths::ancestors(path).find(is_project).unwrap_or("")
    }

    /// Whether it is known who reads the file.
    fn seed_data(&self, path: &str, seeds: &mut Seeds) -> bool {
        let program = self.program;
        let owners = files::snapshot_owners(path, program.tree)
            .into_iter()
            .filter_map(|owner| program.module(owner));
        let owners: Vec<_> = owners.filter(|owner| program.tests(owner).is_some()).collect();
        owners.iter().for_each(|owner| {
            seeds.add_tests(owner, &Cause::at(path, "is its snapshot, and changed"))
        });
        if !owners.is_empty() {
            return true;
        }
        let mut is_explained = self.seed_readers(path, seeds);
        if let Some(folder) = files::test_data_owner(path) {
            for module in program
                .test_files()
                .map(|(module, _)| module)
                .filter(|module| paths::folder(module.path()) == folder)
            {
                seeds.add_tests(
                    module,
                    &Cause::at(path, "is test data of its package, and changed"),
                );
                is_explained = true;
            }
        }
        is_explained && (!files::may_nest(path) || self.seed_includers(path, seeds))
    }

    /// Templates and style sheets pull each other in. Whether all that may do so are accounted for.
    fn seed_includers(&self, path: &str, seeds: &mut Seeds) -> bool {
        let tree = self.program.tree;
        let is_alike = |other: &&String| {
            files::extension(other) == files::extension(path)
                && !ECOSYSTEMS
                    .iter()
                    .any(|ecosystem| (ecosystem.is_project_file)(paths::file_name(other)))
        };
        let mut candidates: Vec<_> =
            tree.below(self.project_of(path)).iter().filter(is_alike).map(String::as_str).collect();
        if candidates.len() > MAX_INCLUDERS {
            return false;
        }
        let mut pending = vec![path];
        while let Some(inner) = pending.pop() {
            let spellings = files::spellings(inner);
            let includes = |outer: &str| {
                outer != path
                    && tree
                        .read(outer)
                        .is_some_and(|text| spellings.iter().any(|name| text.contains(name)))
            };
            let (outers, rest): (Vec<&str>, Vec<&str>) =
                candidates.par_iter().copied().partition(|outer| includes(outer));
            if !outers
                .iter()
                .all(|outer| self.seed_readers(outer, seeds) || files::is_document(outer))
            {
                return false;
            }
            pending.extend(outers);
            candidates = rest;
        }
        true
    }

    /// Seeds the code that names the file or a folder around it. Whether any names the file itself.
    pub fn seed_readers(&self, path: &str, seeds: &mut Seeds) -> bool {
        let named = |name| self.mentions(name).into_iter();
        let cause = Cause::at(path, "changed");
        let name = paths::file_name(path);
        let by_stem = named(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
            .filter(|mention| mention.is_import && name.ends_with(".json"));
        let mut is_named = false;
        for mention in named(name).chain(by_stem) {
            let exact = paths::join(paths::folder(mention.module.path()), &mention.text);
            if exact == path || !self.program.tree.has(&exact) || !mention.is_import {
                seeds.add(mention.node, &cause);
                is_named = true;
            }
        }
        for mention in named("") {
            let glob = Glob::new(&format!("**/{}", mention.text.trim_start_matches(['.', '/'])));
            let is_near = paths::is_inside(mention.module.path(), self.project_of(path));
            if is_near
                && (mention.text.contains('/') || !files::is_document(path))
                && glob.is_ok_and(|glob| glob.compile_matcher().is_match(path))
            {
                seeds.add(mention.node, &cause);
                is_named |= mention.is_import;
            }
        }
        for folder in paths::ancestors(path).filter(|folder| !folder.is_empty()) {
            // Code that goes on to name another file there does not list the folder.
            let names_other = |mention: &Mention<'p, 'g>| {
                let is_there = |other: &Mention| {
                    let name = paths::file_name(&other.text);
                    self.program.tree.below(folder).iter().any(|it| paths::file_name(it) == name)
                };
                let others = self.mentions_in(mention.module);
                others.iter().any(|other| other.node == mention.node && is_there(other))
            };
            for mention in named(paths::file_name(folder))
                .filter(|mention| folder.ends_with(mention.text.trim_matches(['.', '/'])))
            {
                let is_embedded = mention.is_import
                    && self.program.below(folder).into_iter().all(Module::is_template);
                let is_listed = !mention.is_import
                    && !files::is_document(path)
                    && !paths::is_inside(mention.module.path(), folder)
                    && !names_other(&mention);
                if is_embedded || is_listed {
                    seeds.add(mention.node, &cause);
                    is_named |= is_embedded;
                }
            }
        }
        is_named
    }

    /// Those that end with that name, or for the empty string those with wildcards.
    fn mentions(&self, name: &str) -> Vec<Mention<'p, 'g>> {
        let word = if name.is_empty() { "*" } else { name };
        let keys = Key::texts(word).take(1).chain(Key::loose_imports(word).take(1));
        let users = self.program.readers(keys.chain(Key::imported_prefixes("embed")));
        let mut all: Vec<_> = users.into_iter().flat_map(|user| self.mentions_in(user)).collect();
        all.retain(|it| {
            name == if it.text.contains('*') { "" } else { paths::file_name(&it.text) }
        });
        all
    }

    fn mentions_in(&self, module: &'p Module<'g>) -> Vec<Mention<'p, 'g>> {
        let mut mentions = Vec::new();
        // That a template names a file does not show who reads it.
        if module.is_template() {
            return mentions;
        }
        let mut add = |node, text: &str, is_import| {
            let text = text.split('?').next().unwrap_or(text).trim_end_matches('/').to_owned();
            mentions.push(Mention { module, node, text, is_import });
        };
        for link in module.links().links.edges.iter().filter(|it| it.outcome == Outcome::Text) {
            let owner = module.own_end(link.from).unwrap_or(module.file.root());
            add(module.owner(owner, link.line), module.name(link.name), false);
        }
        for mark in module.marks(MarkKind::Import) {
            add(module.root(), module.name(mark.name), true);
        }
        let embeds = self.program.conventions(module.family).embeds(module.code());
        embeds.iter().for_each(|embedded| add(module.root(), embedded, true));
        mentions
    }
}
