//! The edges from a file to those that it imports.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Writer;
use crate::facts::{Expr, Site};
use crate::link::policy::{Imports, TopLevel};
use crate::link::{EdgeKind, Key, Lookup, Outcome, Resolution, Ty};

impl<'a> Writer<'a> {
    pub(in crate::link) fn import_hashes(&mut self, index: usize) -> (u64, u64) {
        let mut hasher = Xxh3::new();
        match self.linker.reader.resolution(self.file, index) {
            // Only this file's own edges depend on the list of a package's files.
            Resolution::Package { name, .. } => name.hash(&mut hasher),
            Resolution::Module { path, decl } => (
                path,
                self.linker
                    .reader
                    .provider(path)
                    .map(|file| file.root().with_id(*decl).key().as_str()),
            )
                .hash(&mut hasher),
            other => other.hash(&mut hasher),
        }
        (
            xxh3_64(self.file.facts.name(self.file.facts.specifiers[index]).as_bytes()),
            hasher.finish(),
        )
    }

    /// Lets the file be found by the packages outside the repository that it names.
    pub(super) fn note_packages(&mut self) {
        let (file, reader) = (self.file, &mut self.linker.reader);
        let Some(names) = file.semantics.modules.package_names() else { return };
        for (index, &specifier) in file.facts.specifiers.iter().enumerate() {
            let specifier = file.facts.name(specifier);
            if let Resolution::External(_) = reader.resolution(file, index)
                && let Some(name) = (names.of)(specifier)
            {
                reader.note_package(&name);
                if !(names.is_standard)(specifier) {
                    reader.note(Key::any_package());
                }
            }
        }
        for (_, name) in names.in_arguments(&file.facts) {
            reader.note(Key::package_in_text(&name));
        }
        if !(names.metadata_sites)(&file.facts).is_empty() {
            reader.note(Key::package_metadata());
        }
    }

    pub(in crate::link) fn import(&mut self, site: &Site) {
        let Expr::Module(index) = *self.file.facts.expr(site.expr) else { return };
        match self.linker.reader.resolution(self.file, index as usize) {
            Resolution::Module { path, .. } => self.import_edge(site, path),
            Resolution::Package { files, .. } => {
                files.iter().for_each(|path| self.import_edge(site, path))
            }
            Resolution::External(_) => {}
            Resolution::Missing => self.unresolved(site, EdgeKind::Imports, Outcome::Missing),
        }
    }

    pub(in crate::link) fn imported_name(&mut self, site: &Site) {
        let file = self.file;
        let source = match *file.facts.expr(site.expr) {
            Expr::Member { of, .. } => self.linker.type_of(file, of),
            _ => Ty::Unknown,
        };
        let names_declarations = match file.semantics.top_level {
            TopLevel::ModuleTree | TopLevel::Packages { .. } => true,
            TopLevel::Global { imports, .. } => matches!(imports, Imports::Declarations),
            TopLevel::Files | TopLevel::Exports { .. } => false,
        };
        match (self.linker.lookup(file, site.expr), source) {
            (Lookup::Missing, _) => self.unresolved(site, EdgeKind::Imports, Outcome::Missing),
            (Lookup::Value(Ty::Module(module)), _) => self.import_edge(site, &module.file.path),
            (Lookup::Found(_), Ty::Module(module)) if names_declarations => {
                self.import_edge(site, &module.file.path)
            }
            (Lookup::Found(found), _) if names_declarations => {
                self.import_edge(site, &found.decls[0].file.path)
            }
            _ => {}
        }
    }

    fn import_edge(&mut self, site: &Site, path: &'a str) {
        if !path.is_empty() && path != self.file.path {
            self.linker.reader.note(Key::name(path, ""));
            let (from, to) = (self.end(self.file.root()), self.end_at(path, ""));
            self.push(site, EdgeKind::Imports, Outcome::Exact, from, to);
        }
    }
}
