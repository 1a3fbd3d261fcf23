//! Dart. A library and its parts import each other whole, private names and imports included.

mod manifest;
mod modules;
pub mod testing;
pub mod vendoring;

pub use manifest::MANIFESTS;

use std::sync::LazyLock;

use crate::extract::{Conventions, Overridable, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    Arity, BaseList, Branches, Callable, Calls, ExtensionFunctions, Inheritance, Linearization,
    Namespaces, Root, Scope, Semantics, Standard, TypeNames, Types,
};
use modules::{Modules, sees_extension};

pub static DART: Language = Language {
    interpreters: &["dart"],
    ..Language::new("dart", &["dart"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_dart::LANGUAGE.into(),
    &[
        include_str!("../../../queries/dart/code.scm"),
        include_str!("../../../queries/dart/riverpod.scm"),
        include_str!("../../../queries/dart/clues.scm"),
    ],
    include_str!("../../../queries/dart/types.scm"),
    Conventions {
        mentions: Mentions::Words,
        overridable: Overridable::MethodsAndFields,
        is_public_name: |name| !name.starts_with('_'),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&DART, include_str!("../../../queries/dart/prelude.dart")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Object")),
        position_prefix: Some("$"),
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
    types: Types { branches: Branches::Joined, ..Types::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour { life_cycle: &["createState"], ..Behaviour::DEFAULT };
