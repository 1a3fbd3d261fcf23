//! The globals, and what a module has besides its exports.

use std::borrow::Cow;

use super::angular::declarables;
use super::package_names::PACKAGE_NAMES;
use super::{PRELUDE, bundlers, conventions, is_typed, resolver};
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, GLOBAL_MODULE, Space};
use crate::link::policy::{ModuleRules, PackageNames};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile};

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
        Some("index")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        conventions::provide_auto_imports(file, add);
        declarables::provide(file, add);
        bundlers::provide(file, add);
        let is_script = is_ambient_script(file);
        for decl in file.decls().skip(1).filter(|&decl| is_global(decl, is_script)) {
            add(Key::provided(GLOBAL_MODULE, decl.name()), 0);
        }
    }

    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        // A global interface of a standard name only adds members, and is found as an extension.
        if PRELUDE.facts.names.find(name).is_some() && name.starts_with(char::is_uppercase) {
            return Lookup::Missing;
        }
        let providers = linker.reader.providers(Key::provided(GLOBAL_MODULE, name));
        let Some(provider) = paths::nearest(&file.path, providers, |provider| &provider.path)
        else {
            return conventions::auto_import(linker, file, name, space);
        };
        let mut decls = linker.reader.named(provider, name);
        decls.retain(|&mut decl| is_global(decl, true));
        linker.follow(&decls, space)
    }

    /// The default import of a CommonJS module is the module itself.
    fn implicit_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        module: DeclRef<'a>,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        let is_interop = name == "default"
            && !is_typed(&module.file.path)
            && linker.reader.children_named(module, crate::facts::WHOLE_MODULE).is_empty();
        match is_interop {
            true => Lookup::Value(crate::link::Ty::Module(module)),
            false => declarables::file_member(linker, module.file, name),
        }
    }

    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        package: &'a str,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        declarables::package_member(linker, file, package, name, space)
    }

    fn is_component(&self, file: &SourceFile) -> bool {
        conventions::is_component(&file.path)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        let is_react = matches!(module, "react" | "react.default" | "React");
        let is_known =
            is_react && name != "Ref" || matches!(module, "preact/hooks" | "preact/compat" | "vue");
        is_known.then_some(name.into())
    }
}

/// A declaration file with no import or export declares into the global scope.
fn is_ambient_script(file: &SourceFile) -> bool {
    let is_modular = |decl: DeclRef| {
        decl.parent().kind() == DeclKind::File
            && (decl.kind() == DeclKind::Alias || decl.has(DeclFlags::EXPORTED))
    };
    file.only_declares() && !file.decls().any(is_modular)
}

fn is_global(decl: DeclRef, is_script: bool) -> bool {
    decl.decl().is_symbol()
        && (decl.parent().name() == GLOBAL_MODULE
            || (is_script && decl.parent().kind() == DeclKind::File))
}
