//! Where an import leads, and the names of a package.

use std::borrow::Cow;

use super::manifest::module_key;
use super::package_names::PACKAGE_NAMES;
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Space, UNNAMED_IMPORT};
use crate::link::policy::{ModuleRules, PackageNames};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

fn folder_key(folder: &str) -> Key {
    Key::provided("go folder", folder)
}

fn package_of(file: &SourceFile, name: &str) -> String {
    [paths::folder(&file.path), ":", name].concat()
}

pub(super) fn is_test(path: &str) -> bool {
    path.ends_with("_test.go")
}

fn is_package_level(decl: DeclRef) -> bool {
    decl.parent().kind() == DeclKind::File
        && decl.decl().is_symbol()
        && decl.kind() != DeclKind::File
}

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let Some(folder) = folder_of_import(reader, from, specifier) else {
            return Resolution::External(specifier.into());
        };
        let is_source = |path: &&String| paths::folder(path) == folder && !is_test(path);
        let files: Vec<String> =
            reader.provider_paths(folder_key(&folder)).iter().filter(is_source).cloned().collect();
        // A generator that a build tag keeps out of the package says `package main`.
        let name = files.iter().find_map(|path| {
            Some(reader.package(reader.provider(path)?))
                .filter(|&name| !matches!(name, "main" | ""))
        });
        name.map_or(Resolution::Missing, |name| Resolution::Package {
            name: format!("{folder}:{name}"),
            files: files.clone(),
        })
    }

    fn package_names(&self) -> Option<&'static PackageNames> {
        Some(&PACKAGE_NAMES)
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        if !is_test(&file.path) {
            add(folder_key(paths::folder(&file.path)), 0);
        }
        let package = package_of(file, file.facts.name(file.facts.package));
        file.decls()
            .filter(|&decl| is_package_level(decl))
            .for_each(|decl| add(Key::provided(&package, decl.name()), 0));
    }

    fn sibling<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        for import in linker.reader.children_named(file.root(), UNNAMED_IMPORT) {
            let package = linker.type_of(file, import.decl().value);
            let is_named = match package {
                Ty::Package(package) => package.rsplit(':').next() == Some(name),
                Ty::External { path, .. } => conventional_name(path) == name,
                _ => false,
            };
            if is_named {
                return Lookup::Value(package);
            }
        }
        let package = package_of(file, linker.reader.package(file));
        self.package_member(linker, file, linker.text(&package), name, space)
    }

    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        package: &'a str,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        let mut decls = Vec::new();
        for provider in linker.reader.providers(Key::provided(package, name)) {
            let sees_tests =
                is_test(&file.path) && paths::folder(&file.path) == paths::folder(&provider.path);
            if (sees_tests || !is_test(&provider.path))
                && package_of(provider, linker.reader.package(provider)) == package
            {
                decls.extend(
                    linker
                        .reader
                        .named(provider, name)
                        .into_iter()
                        .filter(|&decl| is_package_level(decl)),
                );
            }
        }
        linker.found(&decls)
    }

    fn reaches<'a>(
        &self,
        _: &mut Reader<'a>,
        scope: DeclRef<'a>,
        decl: DeclRef<'a>,
    ) -> Option<bool> {
        let package = |it: DeclRef| package_of(it.file, it.file.facts.name(it.file.facts.package));
        Some(decl.has(DeclFlags::EXPORTED) || package(scope) == package(decl))
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        (!module.contains('.')).then(|| [paths::file_name(module), "_", name].concat().into())
    }
}

/// Through a `replace` of the importer's module, the repository's module with the longest path, or
/// the importer's `vendor` folder.
fn folder_of_import(reader: &mut Reader, from: &SourceFile, import: &str) -> Option<String> {
    let own = paths::ancestors(&from.path)
        .find_map(|folder| Some((folder, reader.manifest(&paths::join(folder, "go.mod"))?)));
    [import]
        .into_iter()
        .chain(paths::ancestors(import))
        .filter(|prefix| !prefix.is_empty())
        .find_map(|prefix| {
            let replaced = own.and_then(|(folder, module)| {
                Some(paths::join(folder, module["replace"][prefix].as_str()?))
            });
            let root = replaced.or_else(|| {
                let modules = reader.provider_paths(module_key(prefix)).iter();
                let modules = modules.filter(|path| {
                    reader.manifest(path).is_some_and(|module| module["module"] == prefix)
                });
                paths::nearest(&from.path, modules, |path| path)
                    .map(|path| paths::folder(path).to_owned())
            })?;
            Some(paths::join(&root, &import[prefix.len()..]))
        })
        .or_else(|| {
            let folder = paths::join(&paths::join(own?.0, "vendor"), import);
            let mut files = reader.provider_paths(folder_key(&folder)).iter();
            files.any(|path| paths::folder(path) == folder).then_some(folder)
        })
}

/// The name that a package outside the repository most likely declares.
fn conventional_name(import: &str) -> &str {
    let is_version = |segment: &&str| {
        segment.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = import.rsplit('/').find(|segment| !is_version(segment)).unwrap_or(import);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}
