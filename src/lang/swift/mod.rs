//! Swift. A folder under `Sources` is a module of its own if any file imports it by that name.
//! Everything else in the repository is in sight, the nearest first.

pub mod testing;
pub mod vendoring;

use std::sync::LazyLock;

use crate::extract::{
    AddedMembers, Arguments, BareNames, Conventions, Namesakes, Overridable, Syntax,
};
use crate::facts::{DeclFlags, Space};
use crate::lang::behaviour::{BaseConstructor, Behaviour, Conformance};
use crate::link::policy::{
    BaseList, Callable, Calls, Construction, EnumValues, Externals, Imports, Inheritance, Members,
    ModuleRules, Namespaces, Overloads, Overriding, Parts, Root, Scope, Semantics, Standard,
    TopLevel, TypeArguments, TypeNames, Types,
};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

use crate::syntax::Translation;
use std::borrow::Cow;

use super::{Language, distance_outside_tests, load_prelude};

pub static SWIFT: Language = Language {
    interpreters: &["swift"],
    ..Language::new("swift", &["swift"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

// The grammar rejects the empty tuple as an argument.
static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_swift::LANGUAGE.into(),
    &[include_str!("../../../queries/swift/code.scm")],
    include_str!("../../../queries/swift/types.scm"),
    Conventions {
        bare_names: BareNames::NearestCallable,
        added_members: AddedMembers::InScope,
        overridable: Overridable::MethodsAndFields,
        namesakes: Namesakes::ByParameters,
        arguments: Arguments::Typed,
        repair: Some(|source, root, _| {
            let respell = || source.replace("(())", "(0 )").replace(": ()", ": 0 ");
            let text = root.has_error().then(respell).filter(|text| text != source);
            Ok(text.as_deref().map(Translation::in_place))
        }),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&SWIFT, include_str!("../../../queries/swift/prelude.swift")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Any")),
        sequence: Some("Array"),
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: "swift", imports: Imports::Containers },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    members: Members::Open(Parts::Extensions),
    overloads: Overloads::Ranked {
        scalars: &[
            &["String"],
            &["Bool"],
            &["Int", "UInt", "Int64", "Double", "Float", "CGFloat", "TimeInterval"],
        ],
        type_arguments: TypeArguments::Leading,
    },
    construction: Construction::Inherited("init"),
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::OfVisible,
        ..Inheritance::DEFAULT
    },
    calls: Calls { callable: Callable::Operator("callAsFunction"), ..Calls::DEFAULT },
    types: Types {
        enum_values: EnumValues::Cases,
        externals: Externals::Classes,
        ..Types::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    conformance: Conformance::Reopened,
    base_constructor: BaseConstructor::Inherited,
    ..Behaviour::DEFAULT
};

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

struct Modules;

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
