//! Kotlin. The members of a companion object count as static members of its class.

use std::sync::LazyLock;

use super::dependencies::DEPENDENCIES;
use super::kotlin_repair;
use super::modules::Modules;
use crate::extract::{
    AddedMembers, Arguments, BareNames, Conventions, Namesakes, Overridable, Results, Syntax,
};
use crate::facts::Mentions;
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::policy::{
    self, Arity, BaseList, Branches, Callable, Calls, Checks, Construction, Duties,
    ExtensionFunctions, Externals, GenericFit, Inheritance, Namespaces, Overloads, Overriding,
    Privacy, Root, Scope, Semantics, Standard, TopLevel, TypeArguments, TypeNames, Types,
    Unpacking,
};
use crate::link::{Frameworks, SourceFile, Stubs};

pub static KOTLIN: Language = Language::new("kotlin", &["kt"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_kotlin_sg::LANGUAGE.into(),
    &[
        include_str!("../../../queries/kotlin/code.scm"),
        include_str!("../../../queries/kotlin/clients.scm"),
        include_str!("../../../queries/kotlin/frameworks.scm"),
        include_str!("../../../queries/kotlin/strings.scm"),
    ],
    include_str!("../../../queries/kotlin/types.scm"),
    Conventions {
        mentions: Mentions::Words,
        reflection: super::REFLECTION,
        loaders: super::LOADERS,
        bare_names: BareNames::NearestCallable,
        added_members: AddedMembers::ByReceivers,
        repair: Some(kotlin_repair::repair),
        overridable: Overridable::MethodsAndFields,
        namesakes: Namesakes::ByParameters,
        arguments: Arguments::Typed,
        results: Results::Inferred,
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&KOTLIN, include_str!("../../../queries/kotlin/prelude.kt")));

static STUBS: Stubs = Stubs::new(include_str!("../../../queries/kotlin/stubs.txt"));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Any")),
        sequence: Some("Array"),
        enumeration: Some("Enum"),
        element_member: Some("__component"),
        ..Standard::NONE
    },
    top_level: TopLevel::Packages { family: "jvm" },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    extension_functions: ExtensionFunctions::InSightOrOfReceiver(|linker, file, decl| {
        Modules::Kotlin.sees_extension(linker, file, decl)
    }),
    overloads: Overloads::Ranked {
        scalars: &[
            &["String"],
            &["Boolean"],
            &["Char"],
            &["Byte", "Short", "Int", "Long", "Float", "Double"],
        ],
        type_arguments: TypeArguments::All,
        generics: GenericFit::Widest,
    },
    construction: Construction::Constructors { keyword: Some("constructor") },
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::AmongVisible,
        ..Inheritance::DEFAULT
    },
    calls: Calls {
        callable: Callable::SingleMethodOr("invoke"),
        arity: Arity::Likely,
        ..Calls::DEFAULT
    },
    types: Types {
        branches: Branches::Joined,
        externals: Externals::Classes,
        unpacking: Unpacking::Fields,
        ..Types::DEFAULT
    },
    dependencies: &DEPENDENCIES,
    frameworks: Frameworks {
        stubs: Some(&STUBS),
        with_settings: super::settings::fill_in,
        ..Frameworks::NONE
    },
    checks: Checks {
        privacy: Privacy::Type,
        duties: Duties::Likely,
        decorators: policy::Decorators::Annotate,
        results: policy::Results::Components(&[("Pair", 2), ("Triple", 3)]),
        ..Checks::DEFAULT
    },
    ..Semantics::new(&Modules::Kotlin, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour { definers: &["by", "sealed"], ..Behaviour::DEFAULT };
