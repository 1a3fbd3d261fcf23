//! Go. A package is the files of one folder that declare one name; it goes by `folder:name`.
//! Build tags are not evaluated, so the variants for every platform are all targets.

pub mod api;
mod header;
mod manifest;
mod modules;
mod package_names;
pub mod testing;
pub mod vendoring;

pub use manifest::MANIFESTS;

use std::sync::LazyLock;

use crate::extract::{Arguments, Conventions, Syntax};
use crate::facts::Mentions;
use crate::facts::SymbolKind;
use crate::lang::behaviour::{Ambience, Behaviour, Decorators, OwnFunctions, Variants};
use crate::lang::{Language, load_prelude};
use crate::link::policy::{
    self, Arity, Calls, Checks, Construction, Externals, Inheritance, Linearization, Members,
    Semantics, Standard, Types,
};
use crate::link::{Frameworks, Server, SourceFile, Stubs};
use modules::Modules;

pub static GO: Language = Language::new("go", &["go"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_go::LANGUAGE.into(),
    &[
        include_str!("../../../queries/go/code.scm"),
        include_str!("../../../queries/go/frameworks.scm"),
        include_str!("../../../queries/go/contracts.scm"),
        include_str!("../../../queries/go/strings.scm"),
        include_str!("../../../queries/go/paths.scm"),
        include_str!("../../../queries/go/results.scm"),
        include_str!("../../../queries/go/templates.scm"),
        include_str!("../../../queries/go/clues.scm"),
    ],
    include_str!("../../../queries/go/types.scm"),
    Conventions {
        mentions: Mentions::Methods,
        spells_paths: true,
        reflection: &["MethodByName", "NumMethod"],
        scan_clues: header::constraints,
        arguments: Arguments::CountedOrSpread,
        is_public_name: |name| name.starts_with(char::is_uppercase),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&GO, include_str!("../../../queries/go/prelude.go")));

static STUBS: Stubs = Stubs::new(include_str!("../../../queries/go/stubs.txt"));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        sequence: Some("slice"),
        builtins: Some(include_str!("../../../queries/go/builtins.txt")),
        ..Standard::NONE
    },
    members: Members::Receivers,
    construction: Construction::Explicit,
    inheritance: Inheritance { order: Linearization::Shallowest, ..Inheritance::DEFAULT },
    calls: Calls { arity: Arity::Undecorated, ..Calls::DEFAULT },
    types: Types { externals: Externals::CapitalisedExports, ..Types::DEFAULT },
    frameworks: Frameworks {
        server_of: |_, file| if modules::is_test(&file.path) { Server::Test } else { Server::Own },
        stubs: Some(&STUBS),
        ..Frameworks::NONE
    },
    checks: Checks { results: policy::Results::Lists, ..Checks::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    own_functions: Some(OwnFunctions {
        is_own_name: |name, kind, _| {
            kind == SymbolKind::Method && !name.starts_with(char::is_uppercase)
        },
        decorators: Decorators::Replace,
    }),
    layout_names: &["pkg", "internal"],
    ambience: Ambience::Fixed,
    variants: Variants::Numbered,
    ..Behaviour::DEFAULT
};
