//! The edges to a file as a whole, and those that start at its tests.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Edges;
use super::sites::importer;
use crate::base::paths;
use crate::facts::{StatementKind, Usage};
use crate::link::{EdgeKind, Key, MarkKind};
use crate::query::affected::answers::Granularity;
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Node};
use crate::query::affected::program::{Found, Program};

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn lead_to_root(&mut self, module: &'p Module<'g>) {
        let program = self.program;
        self.imports_of(module, false);
        self.add(Arrival::new(module.aspect(Aspect::Whole), Why::Same));
        self.parts_of((module, module.file.root()));
        if program.tests(module).is_some() {
            self.add(Arrival::new(module.aspect(Aspect::Setup), Why::Same));
        }
        self.set_up_for(program.dependents().of_setup.get(module.path()));
        let loaders = program.conventions(module.family).loaded_by(module.path());
        for id in loaders.iter().filter_map(|path| program.id_of(path)) {
            self.add(Arrival::new(Node::Symbol(id, 0), Why::Imports));
        }
        if module.ecosystem.has_macros {
            self.types_given_to_macros(module);
            self.users_of_generated((module, module.file.root()));
        }
        self.add(Arrival::new(module.aspect(Aspect::Value), Why::Same));
        self.users_of_unread(module);
    }

    pub(super) fn lead_to_aspect(&mut self, module: &'p Module<'g>, aspect: Aspect) {
        let cases = || self.program.cases(module).map(|case| Arrival::new(case.0, Why::Same));
        match aspect {
            Aspect::Whole => self.lead_to_whole(module),
            Aspect::Value => {
                self.strings_naming(module, false);
                self.loaders_of(module, false);
                self.marked_by(module, MarkKind::Stored);
            }
            Aspect::Script => self.strings_naming(module, true),
            Aspect::Examples => {
                let tests = self.program.tests(module).filter(|tests| tests.has_examples);
                self.found.extend(tests.and_then(|_| cases().last()));
            }
            Aspect::Setup if self.program.tests(module).is_some() => {
                self.found.push(Arrival::new(module.aspect(Aspect::Suite), Why::Same));
                self.found.extend(cases());
            }
            Aspect::Unit => self.lead_to_unit(module),
            Aspect::Setup | Aspect::Suite => {}
        }
    }

    pub(super) fn lead_to_statement(&mut self, module: &'p Module<'g>, index: u32) {
        if module
            .statements()
            .get(index as usize)
            .is_some_and(|statement| statement.kind == StatementKind::Script)
        {
            return self.add(Arrival::new(module.aspect(Aspect::Script), Why::Same));
        }
        self.escapes_of(module, Node::Statement(module.id, index));
        self.with_whole_file(module);
    }

    fn lead_to_whole(&mut self, module: &'p Module<'g>) {
        let (program, root) = (self.program, module.file.root());
        self.add(Arrival::new(module.aspect(Aspect::Script), Why::Same));
        if self.is_one_unit(module) {
            self.add(Arrival::new(module.root(), Why::Same));
        }
        if program.tests(module).is_some_and(|tests| tests.is_open_ended) {
            self.add(Arrival::new(module.aspect(Aspect::Suite), Why::Same));
        }
        self.set_up_for(program.dependents().of_tools.get(module.path()));
        if module.ecosystem.is_duck_typed || module.ecosystem.has_macros {
            self.marked_by(module, MarkKind::Namespace);
            self.reexports_of((module, root));
        }
        // Whoever loads it on demand takes the exported object whole.
        if module.leaving(root).any(|link| link.usage == Usage::Listed) {
            self.imports_of(module, true);
        }
        let users = program.conventions(module.family).used_by(module.path());
        for id in users.iter().filter_map(|path| program.id_of(path)) {
            self.add(Arrival::new(Node::Symbol(id, 0), Why::MayUse));
        }
        self.imports_that_may_mean(module);
        self.loaders_of(module, true);
        self.users_of_installed(module);
    }

    /// The code with a mark of that kind about the file.
    pub(super) fn marked_by(&mut self, module: &'p Module<'g>, kind: MarkKind) {
        let root = module.file.root();
        for user in self.program.users((module, root)) {
            for mark in user.marks_about(kind, root) {
                self.add(Arrival::new(user.marker(mark), Why::Uses).at(mark.line));
            }
        }
    }

    fn is_one_unit(&self, module: &Module) -> bool {
        self.granularity == Granularity::File
            || module.is_template()
            || self.program.conventions(module.family).is_one_unit(module.path())
    }

    fn set_up_for(&mut self, tests: Option<&'p Vec<std::sync::Arc<str>>>) {
        for id in tests.into_iter().flatten().filter_map(|path| self.program.id_of(path)) {
            self.add(Arrival::new(Node::Aspect(id, Aspect::Setup), Why::IsSetUpBy));
        }
    }

    /// What reaches everything in a file.
    fn with_whole_file(&mut self, module: &'p Module<'g>) {
        if self.is_one_unit(module)
            || self.program.filter.installed_package(module.path()).is_some()
        {
            self.add(Arrival::new(module.aspect(Aspect::Whole), Why::Same));
        }
        if self.program.tests(module).is_some_and(|tests| tests.is_open_ended) {
            self.add(Arrival::new(module.aspect(Aspect::Suite), Why::Same));
        }
    }

    pub(super) fn tests_with(&mut self, (module, symbol): Found<'p, 'g>) {
        self.with_whole_file(module);
        let cases = self.program.tests(module).into_iter().flat_map(|tests| &tests.cases);
        for (index, _) in (0..).zip(cases).filter(|(_, case)| case.symbol == symbol.index()) {
            self.add(Arrival::new(Node::Case(module.id, index), Why::Same));
        }
    }

    /// Whoever may use anything in a file may use what that hands on from others.
    pub(super) fn reexports_of(&mut self, found @ (module, symbol): Found<'p, 'g>) {
        if symbol.parent().is_file()
            && (module.ecosystem.is_duck_typed || module.ecosystem.has_macros)
        {
            for user in self.program.users(found) {
                if !user.marks_about(MarkKind::Reexport, symbol).is_empty() {
                    self.add(Arrival::new(user.aspect(Aspect::Whole), Why::Same));
                }
            }
        }
    }

    /// Search paths and aliases can be set in more places than the linker reads.
    fn imports_that_may_mean(&mut self, module: &'p Module<'g>) {
        let (program, path) = (self.program, module.path());
        if !module.ecosystem.has_search_paths {
            return;
        }
        let conventions = program.conventions(module.family);
        let is_meant = |user: &Module, specifier: &str| {
            user.family == module.family
                && conventions.modules_meant(user.path(), specifier).iter().any(|it| it == path)
        };
        let stem = path.strip_suffix(paths::file_name(path).rsplit('.').next().unwrap_or(""));
        for user in program.readers(Key::loose_imports(stem.unwrap_or(path))) {
            for mark in user.marks(MarkKind::Import) {
                if is_meant(user, user.name(mark.name)) {
                    let from = importer(user, mark.line, true);
                    self.add(Arrival::new(from, Why::Imports).at(mark.line));
                }
            }
        }
        if let Some(rivals) = conventions.rivals(path) {
            let keys = rivals.iter().map(|rival| Key::name(rival, ""));
            let project = program.tree.nearest(path, module.ecosystem.markers).unwrap_or("");
            let name = conventions.project_name(project).unwrap_or_default();
            for user in program.readers(keys.chain(Key::loose_imports(&name).last())) {
                let is_linked = user.arriving(module.file.root()).next().is_some();
                if !is_linked && conventions.entries_loaded(user.code()).iter().any(|it| it == path)
                {
                    self.add(Arrival::new(user.root(), Why::Imports));
                }
            }
        }
        for folder in conventions.mapped_in(path) {
            let users = program.mapped_imports(folder, module.family).get(path);
            self.found.extend(users.into_iter().flatten());
        }
    }

    /// The linker takes a crate from a registry or a package in `site-packages` for a dependency,
    /// even if its code is there. So whatever imports one may use all of that.
    fn users_of_installed(&mut self, module: &'p Module<'g>) {
        let Some(name) = self.program.filter.installed_package(module.path()) else { return };
        let name = name.strip_suffix(".py").unwrap_or(name).replace('-', "_");
        // A crate is a dependency of one project.
        let is_marker = |path: &&String| module.ecosystem.markers.contains(&paths::file_name(path));
        let projects =
            self.program.tree.paths().iter().filter(is_marker).map(|it| paths::folder(it));
        let declared = projects.chain([""]).map(|folder| Key::package(&paths::join(folder, &name)));
        let keys = Key::imported_prefixes(&name).chain(declared);
        for user in self.program.readers(keys).into_iter().filter(|it| it.family == module.family) {
            self.add(Arrival::new(user.root(), Why::MayUse));
        }
    }
}

/// By the file that a runner puts in the place of the one that an import leads to.
pub type MappedImports = FxHashMap<String, Vec<Arrival>>;

impl<'g> Program<'g> {
    /// Those in a folder whose runner maps names. It costs the links of the folder.
    fn mapped_imports(&self, folder: &str, family: usize) -> &MappedImports {
        if let Some(known) = self.indexes.mapped.get(folder) {
            return known;
        }
        let mapped = |user: &Module<'g>| {
            let links = user.leaving(user.file.root());
            let links = links.filter(|it| it.kind == EdgeKind::Imports && it.usage != Usage::Type);
            let linked = links.map(|link| {
                let place =
                    link.outcome.is_resolved().then(|| user.links().place(link.to, user.path()).0);
                (link.name, link.line, place)
            });
            let loose =
                user.marks(MarkKind::Import).iter().map(|mark| (mark.name, mark.line, None));
            let mut found = Vec::new();
            for (name, line, place) in linked.chain(loose) {
                let targets = self.conventions(family).mapped_to(user.path(), user.name(name));
                let others = targets.into_iter().filter(|target| place != Some(target.as_str()));
                found.extend(
                    others.map(|it| (it, Arrival::new(user.root(), Why::Imports).at(line))),
                );
            }
            found
        };
        let users = self.below(folder).into_par_iter().filter(|user| user.family == family);
        let mut all = MappedImports::default();
        for (target, edge) in users.flat_map_iter(mapped).collect::<Vec<_>>() {
            all.entry(target).or_default().push(edge);
        }
        self.indexes.mapped.insert(folder.to_owned(), Box::new(all))
    }
}
