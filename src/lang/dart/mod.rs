//! Dart. A library and its parts import each other whole, private names and imports included.

pub mod testing;
pub mod vendoring;

use std::sync::LazyLock;

use crate::extract::{Conventions, Overridable, Syntax};
use crate::facts::Space;
use crate::lang::behaviour::Behaviour;
use crate::link::policy::{
    Arity, BaseList, Callable, Calls, ExtensionFunctions, Inheritance, Linearization, ModuleRules,
    Namespaces, Root, Scope, Semantics, Standard, TypeNames,
};
use crate::link::{DeclRef, Key, Linker, Reader, Resolution, SourceFile};

use serde_json::json;

use super::{Language, ManifestFormat, formats, load_prelude};
use crate::base::paths;

pub static DART: Language = Language {
    interpreters: &["dart"],
    ..Language::new("dart", &["dart"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_dart::LANGUAGE.into(),
    &[include_str!("../../../queries/dart/code.scm")],
    include_str!("../../../queries/dart/types.scm"),
    Conventions {
        overridable: Overridable::MethodsAndFields,
        is_public_name: |name| !name.starts_with('_'),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&DART, include_str!("../../../queries/dart/prelude.dart")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfDeclared("Object")),
        sequence: Some("List"),
        enumeration: Some("Enum"),
        any_types: &["dynamic"],
        ..Standard::NONE
    },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    extension_functions: ExtensionFunctions::InSight(sees_extension),
    inheritance: Inheritance {
        order: Linearization::LastFirst,
        bases: BaseList::Mixed,
        ..Inheritance::DEFAULT
    },
    calls: Calls {
        callable: Callable::Operator("call"),
        arity: Arity::Undecorated,
        ..Calls::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour { life_cycle: &["createState"], ..Behaviour::DEFAULT };

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| name == "pubspec.yaml",
    reduce: |_, text| {
        Ok(formats::yaml_member(text, "name")?.as_str().map(|name| json!({ "name": name })))
    },
    name_field: Some("name"),
    provides: |package| package["name"].as_str().map(package_key),
};

/// What the build makes is often not committed.
const GENERATED: &[&str] = &[".g.dart", ".freezed.dart", ".mocks.dart", ".gr.dart", ".pb.dart"];
/// How the query marks a library that a part names instead of giving its path.
const BY_NAME: &str = "library:";

fn package_key(name: &str) -> Key {
    Key::provided("dart package", name)
}

struct Modules;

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
fn sees_extension<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, decl: DeclRef<'a>) -> bool {
    linker
        .lookup_name(file.root(), decl.parent().name(), Space::Type)
        .decls()
        .contains(&decl.parent())
}
