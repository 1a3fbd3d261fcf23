//! Java.

use std::sync::LazyLock;

use super::dependencies::DEPENDENCIES;
use super::modules::Modules;
use crate::extract::{Arguments, BareNames, Conventions, Namesakes, Syntax};
use crate::lang::behaviour::{Ambience, Behaviour, Decorators, OwnFunctions};
use crate::lang::{Language, load_prelude};
use crate::link::policy::{
    self, Arity, Branches, Callable, Calls, Checks, Duties, Externals, Inheritance, Namespaces,
    Overloads, Overriding, Primitive, Privacy, Root, Scope, Semantics, Standard, TopLevel, Types,
};
use crate::link::{Frameworks, SourceFile, Stubs};

pub static JAVA: Language = Language::new("java", &["java"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_java::LANGUAGE.into(),
    &[
        include_str!("../../../queries/java/code.scm"),
        include_str!("../../../queries/java/lombok.scm"),
        include_str!("../../../queries/java/clients.scm"),
        include_str!("../../../queries/java/frameworks.scm"),
        include_str!("../../../queries/java/strings.scm"),
        include_str!("../../../queries/java/clues.scm"),
        include_str!("../../../queries/java/paths.scm"),
        include_str!("../../../queries/java/results.scm"),
    ],
    include_str!("../../../queries/java/types.scm"),
    Conventions {
        spells_paths: true,
        reflection: super::REFLECTION,
        loaders: super::LOADERS,
        bare_names: BareNames::ByUse,
        namesakes: Namesakes::ByParameters,
        arguments: Arguments::Typed,
        ..Conventions::DEFAULT
    },
);

pub(super) static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&JAVA, include_str!("../../../queries/java/prelude.java")));

static STUBS: Stubs = Stubs::new(include_str!("../../../queries/java/stubs.txt"));

pub(super) static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Object")),
        sequence: Some("__Array"),
        enumeration: Some("Enum"),
        builtins: Some(include_str!("../../../queries/java/builtins.txt")),
        ..Standard::NONE
    },
    top_level: TopLevel::Packages { family: "jvm" },
    scope: Scope::Members,
    namespaces: Namespaces::Separate,
    overloads: Overloads::ByConversion { primitives: PRIMITIVES },
    inheritance: Inheritance { overriding: Overriding::AmongVisible, ..Inheritance::DEFAULT },
    calls: Calls { callable: Callable::SingleMethod, arity: Arity::Checked, ..Calls::DEFAULT },
    types: Types { branches: Branches::Alike, externals: Externals::Classes, ..Types::DEFAULT },
    dependencies: &DEPENDENCIES,
    frameworks: Frameworks {
        stubs: Some(&STUBS),
        with_settings: super::settings::fill_in,
        ..Frameworks::NONE
    },
    checks: Checks {
        privacy: Privacy::Type,
        duties: Duties::Checked,
        decorators: policy::Decorators::Annotate,
        promises: &["Future", "CompletableFuture", "CompletionStage", "Mono", "Flux", "Uni"],
        ..Checks::DEFAULT
    },
    ..Semantics::new(&Modules::Java, || &PRELUDE)
};

const PRIMITIVES: &[Primitive] = &[
    Primitive { name: "boolean", boxed: "Boolean", widens_to: &[] },
    Primitive { name: "char", boxed: "Character", widens_to: &["int", "long", "float", "double"] },
    Primitive {
        name: "byte",
        boxed: "Byte",
        widens_to: &["short", "int", "long", "float", "double"],
    },
    Primitive { name: "short", boxed: "Short", widens_to: &["int", "long", "float", "double"] },
    Primitive { name: "int", boxed: "Integer", widens_to: &["long", "float", "double"] },
    Primitive { name: "long", boxed: "Long", widens_to: &["float", "double"] },
    Primitive { name: "float", boxed: "Float", widens_to: &["double"] },
    Primitive { name: "double", boxed: "Double", widens_to: &[] },
];

const OVERRIDE: &str = "@Override";

static BEHAVIOUR: Behaviour = Behaviour {
    own_functions: Some(OwnFunctions {
        // A file that marks its overrides would have marked this one.
        is_own_name: |name, _, source| {
            name.contains(char::is_uppercase) || source.contains(OVERRIDE)
        },
        decorators: Decorators::Annotate,
    }),
    ambience: Ambience::Fixed,
    ..Behaviour::DEFAULT
};
