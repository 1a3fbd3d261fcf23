//! Rust.

pub mod api;
mod items;
mod manifest;
mod module_tree;
mod modules;
pub mod testing;
pub mod vendoring;

pub use manifest::MANIFESTS;

use std::sync::LazyLock;

use crate::extract::{Arguments, Conventions, Syntax};
use crate::lang::behaviour::{Behaviour, Decorators, OwnFunctions, Packaging};
use crate::lang::{Language, load_prelude};
use crate::link::policy::{
    self, Arity, Branches, Calls, Checks, Construction, Duties, Members, Namespaces, Overloads,
    Root, Semantics, Standard, TopLevel, Types,
};
use crate::link::{Frameworks, SourceFile, Stubs};
use modules::Modules;

pub static RUST: Language = Language::new("rust", &["rs"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_rust::LANGUAGE.into(),
    &[
        include_str!("../../../queries/rust/code.scm"),
        include_str!("../../../queries/rust/frameworks.scm"),
        include_str!("../../../queries/rust/strings.scm"),
        include_str!("../../../queries/rust/paths.scm"),
        include_str!("../../../queries/rust/runtime.scm"),
        include_str!("../../../queries/rust/results.scm"),
    ],
    include_str!("../../../queries/rust/types.scm"),
    Conventions {
        arguments: Arguments::Typed,
        spells_paths: true,
        read_items: Some(items::read),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&RUST, include_str!("../../../queries/rust/prelude.rs")));

static STUBS: Stubs = Stubs::new(include_str!("../../../queries/rust/stubs.txt"));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfDeclared("__Any")),
        sequence: Some("Vec"),
        deref: Some("Deref"),
        generated: Some("__Generated"),
        element_member: Some("index"),
        builtins: Some(include_str!("../../../queries/rust/builtins.txt")),
        ..Standard::NONE
    },
    top_level: TopLevel::ModuleTree,
    namespaces: Namespaces::Separate,
    members: Members::Traits,
    overloads: Overloads::ByImplementation,
    construction: Construction::Literals,
    calls: Calls { arity: Arity::Undecorated, ..Calls::DEFAULT },
    types: Types { branches: Branches::Alike, ..Types::DEFAULT },
    frameworks: Frameworks { stubs: Some(&STUBS), ..Frameworks::NONE },
    checks: Checks {
        duties: Duties::Checked,
        decorators: policy::Decorators::MayImplement,
        results: policy::Results::Tuples,
        fallible: &["Result", "Option"],
        ..Checks::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    packaging: Packaging::Tree,

    root_module: Some("crate"),
    own_functions: Some(OwnFunctions {
        is_own_name: |name, _, _| name.contains('_'),
        decorators: Decorators::Replace,
    }),
    layout_names: &["mod", "crates"],
    ..Behaviour::DEFAULT
};
