//! Where an import or a part leads.

use super::manifest::package_key;
use crate::base::paths;
use crate::facts::Space;
use crate::link::policy::ModuleRules;
use crate::link::{DeclRef, Key, Linker, Reader, Resolution, SourceFile};

/// What the build makes is often not committed.
const GENERATED: &[&str] = &[".g.dart", ".freezed.dart", ".mocks.dart", ".gr.dart", ".pb.dart"];
/// How the query marks a library that a part names instead of giving its path.
const BY_NAME: &str = "library:";

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let external = || Resolution::External(specifier.into());
        let path = if let Some(name) = specifier.strip_prefix(BY_NAME) {
            let libraries = reader.providers(Key::provided(BY_NAME, name));
            return paths::nearest(&from.path, libraries, |file| &file.path)
                .map_or_else(external, Resolution::file);
        } else if let Some((name, rest)) =
            specifier.strip_prefix("package:").and_then(|uri| uri.split_once('/'))
        {
            let packages = reader.provider_paths(package_key(name)).iter();
            let packages = packages.filter(|path| {
                reader.manifest(path).is_some_and(|package| package["name"] == name)
            });
            let Some(package) = paths::nearest(&from.path, packages, |path| path) else {
                return external();
            };
            paths::join(&paths::join(paths::folder(package), "lib"), rest)
        } else if specifier.contains(':') {
            return external();
        } else {
            paths::join(paths::folder(&from.path), specifier)
        };
        match reader.file(&path) {
            Some(file) => Resolution::file(file),
            None if GENERATED.iter().any(|ending| path.ends_with(ending)) => external(),
            None => Resolution::Missing,
        }
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        let library = file.facts.name(file.facts.package);
        if !library.is_empty() {
            add(Key::provided(BY_NAME, library), 0);
        }
    }
}

/// An extension is in sight where its name is.
pub(super) fn sees_extension<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    decl: DeclRef<'a>,
) -> bool {
    linker
        .lookup_name(file.root(), decl.parent().name(), Space::Type)
        .decls()
        .contains(&decl.parent())
}
