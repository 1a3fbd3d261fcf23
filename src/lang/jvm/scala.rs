//! Scala. The methods of an implicit class count as extensions; other implicits are not followed.

use std::sync::LazyLock;

use super::modules::Modules;
use crate::extract::{Arguments, Conventions, Namesakes, Overridable, Results, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    Arity, BaseList, Callable, Calls, Checks, ClassName, Construction, Duties, ExtensionFunctions,
    Externals, GenericFit, Inheritance, Linearization, Namespaces, Naming, Overloads, Overriding,
    Privacy, Root, Scope, Semantics, Standard, TopLevel, TypeArguments, TypeNames, Types,
};

pub static SCALA: Language =
    Language::new("scala", &["scala", "sc"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_scala::LANGUAGE.into(),
    &[include_str!("../../../queries/scala/code.scm")],
    include_str!("../../../queries/scala/types.scm"),
    Conventions {
        mentions: Mentions::Words,
        reflection: super::REFLECTION,
        loaders: super::LOADERS,
        overridable: Overridable::MethodsAndFields,
        namesakes: Namesakes::ByParameters,
        arguments: Arguments::Typed,
        results: Results::Inferred,
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&SCALA, include_str!("../../../queries/scala/prelude.scala")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard { root: Some(Root::OfAll("Any")), sequence: Some("Seq"), ..Standard::NONE },
    top_level: TopLevel::Packages { family: "jvm" },
    scope: Scope::MembersAndImports,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    extension_functions: ExtensionFunctions::InSight(|linker, file, decl| {
        Modules::Scala.sees_extension(linker, file, decl)
    }),
    class_name: ClassName::Companion,
    overloads: Overloads::Ranked {
        scalars: &[
            &["String"],
            &["Boolean"],
            &["Char"],
            &["Int", "Long", "Short", "Byte", "Double", "Float"],
        ],
        type_arguments: TypeArguments::Leading,
        generics: GenericFit::Widest,
    },
    construction: Construction::Constructors { keyword: Some("this") },
    inheritance: Inheritance {
        order: Linearization::LastFirst,
        bases: BaseList::Mixed,
        overriding: Overriding::AmongVisible,
    },
    calls: Calls {
        naming: Naming::CallsNullary,
        callable: Callable::Operator("apply"),
        arity: Arity::Likely,
        ..Calls::DEFAULT
    },
    types: Types { externals: Externals::Classes, ..Types::DEFAULT },
    checks: Checks { privacy: Privacy::Type, duties: Duties::Likely, ..Checks::DEFAULT },
    ..Semantics::new(&Modules::Scala, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;
