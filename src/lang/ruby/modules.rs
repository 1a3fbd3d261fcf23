//! Where `require` leads, and what a class has by custom.

use std::borrow::Cow;

use super::{rails, reopened};
use crate::base::paths;
use crate::facts::{DeclFlags, Space};
use crate::lang::distance_outside_tests;
use crate::link::policy::{ModuleRules, StandIn};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

/// The folders that gems and test runners put on the load path.
const LOAD_PATH: &[&str] = &["", "lib", "test", "spec", "app"];

fn feature_key(path: &str) -> Key {
    Key::provided("ruby feature", paths::file_name(path))
}

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        if specifier.is_empty() {
            return Resolution::package("");
        }
        let wanted = [specifier.trim_end_matches(".rb"), ".rb"].concat();
        if wanted.starts_with('.') {
            return reader
                .file(&paths::join(paths::folder(&from.path), &wanted))
                .map_or(Resolution::Missing, Resolution::file);
        }
        let is_loaded = |path: &&String| {
            let root =
                path.strip_suffix(&wanted).filter(|root| root.is_empty() || root.ends_with('/'));
            root.is_some_and(|root| {
                LOAD_PATH.contains(&paths::file_name(root.trim_end_matches('/')))
            })
        };
        let found = paths::nearest(
            &from.path,
            reader.provider_paths(feature_key(&wanted)).iter().filter(is_loaded),
            |path| path,
        );
        found
            .and_then(|path| reader.provider(path))
            .map_or_else(|| Resolution::External(specifier.into()), Resolution::file)
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        add(feature_key(&file.path), 0);
        rails::helpers::provide(file, add);
        rails::views::provide(file, add);
    }

    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        rails::helpers::ambient(linker, file, name, space)
    }

    /// An attribute is written under the name that it is read by.
    fn stand_in(&self, class: DeclRef, name: &str) -> Option<StandIn> {
        name.strip_suffix('=')
            .filter(|name| name.ends_with(char::is_alphanumeric))
            .map(|name| StandIn::Member(name.to_owned()))
            .or_else(|| reopened::class_in(class.name(), name).map(StandIn::External))
    }

    /// By custom, a module that is included extends the class with its `ClassMethods`. A
    /// relation passes what it lacks on to the class of its records.
    fn implied_base<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        base: Ty<'a>,
    ) -> Option<Ty<'a>> {
        if let Ty::Instance(marker, [(_, class)]) = base
            && marker.file.is_prelude()
            && marker.name() == "ClassMethodsOf"
        {
            return Some(Ty::Class(class));
        }
        if !matches!(base, Ty::Instance(module, _) if module.has(DeclFlags::MIXIN)) {
            return reopened::ancestors(linker, file, base);
        }
        let &methods = linker.member(file, base, "ClassMethods", Space::Type).decls().first()?;
        Some(Ty::Instance(methods, &[]))
    }

    fn distance<'a>(
        &self,
        _linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        distance_outside_tests(file, decl.file)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        matches!(module, "ActiveRecord" | "ActionMailer").then(|| [module, name].concat().into())
    }
}
