//! TypeScript and JavaScript. JavaScript is read with the TSX grammar, which also takes JSX and
//! most Flow annotations.

pub mod angular;
pub mod api;
mod bundlers;
mod conventions;
mod dependencies;
mod entry_points;
mod jsdoc;
mod loaders;
mod manifest;
#[cfg(any(feature = "svelte", feature = "vue"))]
mod markup;
mod modules;
mod package_names;
mod repair;
mod resolver;
mod routes;
#[cfg(feature = "svelte")]
pub mod svelte;
pub mod testing;
mod trpc;
pub mod vendoring;
#[cfg(feature = "vue")]
pub mod vue;

pub use manifest::MANIFESTS;

use std::sync::LazyLock;

use crate::extract::{Comments, Conventions, Locals, Namesakes, Results, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, OwnFunctions, Packaging, TypeImports, Typing, Variants};
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    Arity, Awaiting, Callable, Calls, Checks, Construction, Duties, ForeignValues, Members,
    Overloads, Privacy, Semantics, Standard, TopLevel, Types,
};
use modules::Modules;

pub static TYPESCRIPT: Language = Language {
    interpreters: &["deno", "bun", "tsx", "ts-node"],
    may_be_minified: true,
    ..Language::new("typescript", &["ts", "mts", "cts"], &PLAIN, &SEMANTICS, &BEHAVIOUR)
};

pub static TSX: Language = Language::new("tsx", &["tsx"], &WITH_JSX, &SEMANTICS, &BEHAVIOUR);

pub static JAVASCRIPT: Language = Language {
    interpreters: &["node", "nodejs"],
    may_be_minified: true,
    ..Language::new("javascript", &["js", "jsx", "mjs", "cjs"], &WITH_JSX, &SEMANTICS, &BEHAVIOUR)
};

const IMPORTS: &str = include_str!("../../../queries/typescript/imports.scm");
const DEFINITIONS: &str = include_str!("../../../queries/typescript/definitions.scm");
const EXPRESSIONS: &str = include_str!("../../../queries/typescript/expressions.scm");
const JSX: &str = include_str!("../../../queries/typescript/jsx.scm");
const ANGLE_CASTS: &str = include_str!("../../../queries/typescript/angle_casts.scm");
const FRAMEWORKS: &str = include_str!("../../../queries/typescript/frameworks.scm");
const TRPC: &str = include_str!("../../../queries/typescript/trpc.scm");
const MESSAGES: &str = include_str!("../../../queries/typescript/messages.scm");
const CLIENTS: &str = include_str!("../../../queries/typescript/clients.scm");
const LOADERS: &str = include_str!("../../../queries/typescript/loaders.scm");
const CONTRACTS: &str = include_str!("../../../queries/typescript/contracts.scm");
const STRINGS: &str = include_str!("../../../queries/typescript/strings.scm");
const PATHS: &str = include_str!("../../../queries/typescript/paths.scm");
const RUNTIME: &str = include_str!("../../../queries/typescript/runtime.scm");
const RESULTS: &str = include_str!("../../../queries/typescript/results.scm");
const CLUES: &str = include_str!("../../../queries/typescript/clues.scm");
const TYPES: &str = include_str!("../../../queries/typescript/types.scm");

const CONVENTIONS: Conventions = Conventions {
    mentions: Mentions::Methods,
    spells_paths: true,
    loaders: &["require", "importActual", "requireActual"],
    test_functions: &["describe", "it", "test", "suite", "context"],
    may_be_runner: |specifier| !specifier.starts_with('.'),
    locals: Locals::Hoisted,
    namesakes: Namesakes::OneImplementation,
    results: Results::InferredOrPromised("Promise"),
    wildcard: None,
    repair: Some(repair::repair),
    translate_embedded: Some(angular::markup::translate_inline),
    ..Conventions::DEFAULT
};

pub static PLAIN: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    &[
        angular::PATTERNS,
        IMPORTS,
        TRPC,
        DEFINITIONS,
        EXPRESSIONS,
        ANGLE_CASTS,
        MESSAGES,
        CONTRACTS,
        FRAMEWORKS,
        LOADERS,
        CLIENTS,
        STRINGS,
        PATHS,
        RUNTIME,
        RESULTS,
        CLUES,
    ],
    TYPES,
    CONVENTIONS,
);

static WITH_JSX: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TSX.into(),
    &[
        IMPORTS,
        TRPC,
        DEFINITIONS,
        EXPRESSIONS,
        JSX,
        MESSAGES,
        CONTRACTS,
        FRAMEWORKS,
        LOADERS,
        CLIENTS,
        STRINGS,
        PATHS,
        RUNTIME,
        RESULTS,
        CLUES,
    ],
    TYPES,
    Conventions { documented_types: Some(jsdoc::types), comments: Comments::Hints, ..CONVENTIONS },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| {
    load_prelude(&TYPESCRIPT, include_str!("../../../queries/typescript/prelude.d.ts"))
});

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        sequence: Some("Array"),
        function: Some("Function"),
        record: Some("Record"),
        element_member: Some("__index"),
        catch_all_member: Some("__index"),
        invokers: &["call", "apply"],
        builtins: Some(include_str!("../../../queries/typescript/builtins.txt")),
        ..Standard::NONE
    },
    top_level: TopLevel::Exports { declaration_suffix: Some(".d.ts") },
    members: Members::Assigned,
    overloads: Overloads::InOrder { scalars: &[&["String"], &["primitive"]] },
    construction: Construction::Initialiser("constructor"),
    calls: Calls {
        callable: Callable::Operator("__call"),
        arity: Arity::UndecoratedIn(is_typed),
        ..Calls::DEFAULT
    },
    types: Types {
        awaiting: Awaiting::Repeatedly,
        foreign_values: ForeignValues::Untyped { is_standard: dependencies::is_standard },
        ..Types::DEFAULT
    },
    dependencies: &dependencies::DEPENDENCIES,
    frameworks: conventions::FRAMEWORKS,
    checks: Checks {
        privacy: Privacy::Type,
        duties: Duties::Checked,
        promises: &["Promise"],
        partial_types: &["Partial", "Pick", "Omit", "Exclude", "Extract", "Record"],
        hold_in: is_typed,
        ..Checks::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,

    packaging: Packaging::Exporting,
    is_public_unmarked: |member| !member.starts_with('#'),
    own_functions: Some(OwnFunctions::UNDERSCORED),
    layout_names: &["index"],
    variants: Variants::Numbered,
    type_imports: TypeImports::Dropped,
    definers: &[
        "assign",
        "defineProperty",
        "defineProperties",
        "prototype",
        "setPrototypeOf",
        "Proxy",
        "globalThis",
    ],
    ..Behaviour::DEFAULT
};

fn is_typed(path: &str) -> bool {
    [".ts", ".tsx", ".mts", ".cts"].iter().any(|extension| path.ends_with(extension))
}
