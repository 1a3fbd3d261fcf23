//! The usings that a file has from its project.

use super::manifest::projects_key;
use super::razor::{self, is_razor};
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::lang::{distance_outside_tests, strings};
use crate::link::policy::ModuleRules;
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile};

pub(super) const FAMILY: &str = "csharp";

fn global_usings_key() -> Key {
    Key::provided("csharp global using", "")
}

/// The project file in the nearest folder above `path` that has one.
pub(super) fn project_of<'a>(reader: &mut Reader<'a>, path: &str) -> Option<&'a str> {
    let projects = reader.provider_paths(projects_key()).iter().map(String::as_str);
    projects
        .filter(|project| paths::is_inside(path, paths::folder(project)))
        .max_by_key(|project| paths::folder(project).len())
}

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _from: &'a SourceFile,
        _specifier: &str,
    ) -> Resolution {
        Resolution::package("")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        if is_razor(&file.path) {
            add(razor::views::key(&file.path), 0);
        } else if file
            .decls()
            .any(|decl| decl.kind() == DeclKind::Alias && decl.has(DeclFlags::EXPORTED))
        {
            add(global_usings_key(), 0);
        }
    }

    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        razor::names::ambient(linker, file, name, space)
    }

    fn shared_imports<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
    ) -> Vec<&'a SourceFile> {
        let reader = &mut linker.reader;
        let holders = reader.provider_paths(global_usings_key());
        let own = holders.first().and_then(|_| project_of(reader, &file.path));
        let near: Vec<_> = holders
            .iter()
            .filter(|path| {
                paths::is_inside(path, paths::folder(own.unwrap_or_default()))
                    && project_of(reader, path) == own
            })
            .collect();
        let mut files: Vec<_> = near.into_iter().filter_map(|path| reader.provider(path)).collect();
        if is_razor(&file.path) {
            files.extend(razor::names::imports_of(reader, file));
        }
        files
    }

    fn implied_namespaces<'a>(
        &self,
        reader: &mut Reader<'a>,
        file: &'a SourceFile,
    ) -> Vec<&'a str> {
        let project = project_of(reader, &file.path).and_then(|path| reader.manifest(path));
        let own = is_razor(&file.path).then(|| razor::names::namespace_of(reader, file)).flatten();
        project.into_iter().flat_map(|project| strings(&project["usings"])).chain(own).collect()
    }

    /// Tests are commonly a project's friends, which only its build may say.
    fn reaches<'a>(
        &self,
        reader: &mut Reader<'a>,
        scope: DeclRef<'a>,
        decl: DeclRef<'a>,
    ) -> Option<bool> {
        if !decl.has(DeclFlags::INTERNAL) || decl.has(DeclFlags::PROTECTED) || scope.file.is_test()
        {
            return None;
        }
        let (own, other) =
            (project_of(reader, &decl.file.path)?, project_of(reader, &scope.file.path)?);
        (own != other && reader.manifest(own)?["has_friends"] != true).then_some(false)
    }

    fn distance<'a>(
        &self,
        _linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        distance_outside_tests(file, decl.file)
    }
}
