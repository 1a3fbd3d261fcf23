//! What a module has besides its declarations, and where fixtures come from.

use std::borrow::Cow;

use super::package_names::PACKAGE_NAMES;
use super::{django, models, resolver};
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::policy::{ModuleRules, PackageNames};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        resolver::resolve(reader, from, specifier)
    }

    fn package_names(&self) -> Option<&'static PackageNames> {
        Some(&PACKAGE_NAMES)
    }

    fn folder_entry(&self) -> Option<&'static str> {
        Some("__init__")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        resolver::provide(&file.path).for_each(|key| add(key, 0));
        models::provide(file, add);
        django::provide(file, add);
    }

    fn implicit_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        module: DeclRef<'a>,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        if name.starts_with("__") {
            return Lookup::EXTERNAL;
        }
        let is_package = paths::file_name(&module.file.path).starts_with("__init__.");
        if is_package {
            submodule(linker, paths::folder(&module.file.path), name)
        } else {
            Lookup::Missing
        }
    }

    /// A namespace package may go on in another distribution.
    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        folder: &'a str,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        models::member(linker, file, folder, name)
            .unwrap_or_else(|| submodule(linker, folder, name).or_else(|| Lookup::EXTERNAL))
    }

    /// pytest looks in the class, the module, then each `conftest.py` upwards. A fixture that
    /// asks for its own name gets the next one out.
    fn fixture<'a>(
        &self,
        linker: &mut Linker<'a>,
        function: DeclRef<'a>,
        name: &'a str,
    ) -> Lookup<'a> {
        let is_fixture = |lookup: &Lookup<'a>| {
            lookup
                .decls()
                .last()
                .is_some_and(|&decl| decl.has(DeclFlags::FIXTURE) && decl != function)
        };
        let class = linker.reader.parent(function);
        let in_class = (class.kind() == DeclKind::Class)
            .then(|| linker.member(function.file, Ty::Instance(class, &[]), name, Space::Value));
        let nearby = in_class.filter(is_fixture).or_else(|| {
            Some(linker.scope_member(function.file.root(), name, Space::Value)).filter(is_fixture)
        });
        let mut conftests =
            paths::ancestors(&function.file.path).map(|folder| paths::join(folder, "conftest.py"));
        let inherited = || {
            conftests.find_map(|path| {
                let conftest = linker.reader.file(&path)?;
                Some(linker.scope_member(conftest.root(), name, Space::Value)).filter(is_fixture)
            })
        };
        nearby.or_else(inherited).unwrap_or(Lookup::Unknown)
    }

    fn supplied_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        path: &str,
        name: &'a str,
    ) -> Lookup<'a> {
        django::member(linker, file, path, name)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        const MODULES: &[&str] = &[
            "typing",
            "typing_extensions",
            "collections",
            "collections.abc",
            "abc",
            "contextlib",
            "contextvars",
            "copy",
            "dataclasses",
            "functools",
            "itertools",
            "queue",
            "asyncio",
            "weakref",
            "builtins",
        ];
        MODULES.contains(&module).then_some(name.into())
    }
}

fn submodule<'a>(linker: &mut Linker<'a>, folder: &str, name: &str) -> Lookup<'a> {
    let path = paths::join(folder, name);
    match resolver::module_at(&mut linker.reader, &path) {
        Some(file) => Lookup::Value(Ty::Module(file.root())),
        None if resolver::is_folder(&mut linker.reader, &path) => {
            Lookup::Value(Ty::Package(linker.text(&path)))
        }
        None => Lookup::Missing,
    }
}
