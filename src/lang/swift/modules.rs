//! Which modules a file sees.

use std::borrow::Cow;

use crate::facts::{DeclFlags, Space};
use crate::lang::distance_outside_tests;
use crate::link::policy::ModuleRules;
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

const SYSTEM_MODULES: &[&str] = &[
    "Swift",
    "Foundation",
    "UIKit",
    "AppKit",
    "SwiftUI",
    "Combine",
    "Dispatch",
    "Network",
    "XCTest",
    "Testing",
    "os",
];

fn module_of(path: &str) -> Option<&str> {
    let (_, inside) = path.rsplit_once("Sources/")?;
    Some(inside.split_once('/')?.0)
}

fn importers_key(module: &str) -> Key {
    Key::provided("swift import", module)
}

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        if SYSTEM_MODULES.contains(&specifier) {
            Resolution::External(specifier.into())
        } else {
            Resolution::package(specifier)
        }
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        let modules = file.facts.specifiers.iter().map(|&name| file.facts.name(name));
        modules
            .filter(|name| !SYSTEM_MODULES.contains(name))
            .for_each(|name| add(importers_key(name), 0));
    }

    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        package: &'a str,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        match linker.in_root_namespace(file, name, space) {
            Lookup::Found(found)
                if module_of(&found.decls[0].file.path).is_some_and(|own| own != package) =>
            {
                Lookup::Value(Ty::external(name))
            }
            lookup => lookup,
        }
    }

    fn distance<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        let is_private = decl.has(DeclFlags::PRIVATE) && !std::ptr::eq(file, decl.file);
        let is_unimported = module_of(&decl.file.path).is_some_and(|module| {
            module_of(&file.path) != Some(module)
                && linker.reader.named(file, module).is_empty()
                && !linker.reader.provider_paths(importers_key(module)).is_empty()
        });
        distance_outside_tests(file, decl.file).filter(|_| !is_private && !is_unimported)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        (module == "Swift").then_some(name.into())
    }
}
