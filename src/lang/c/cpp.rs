//! C++. A class holds the prototypes of its members, and an edge leads on to their definitions.

use std::sync::LazyLock;

use super::{CODE, Modules, expansions, macros, test_macros};
use crate::extract::{AddedMembers, Arguments, Conventions, Namesakes, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, Dispatch};
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    Arity, BaseList, Callable, Calls, Checks, Conversions, EnumValues, Externals, GenericFit,
    Imports, Inheritance, Members, Namespaces, Operators, Overloads, Overriding, Parts, Privacy,
    Scope, Semantics, Standard, TopLevel, TypeArguments, TypeNames, Types, Unpacking,
};
use crate::syntax::Reading;

pub static CPP: Language = Language::new(
    "cpp",
    &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp"],
    &SYNTAX,
    &SEMANTICS,
    &BEHAVIOUR,
);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_cpp::LANGUAGE.into(),
    &[include_str!("../../../queries/cpp/code.scm"), CODE],
    concat!(
        include_str!("../../../queries/cpp/types.scm"),
        include_str!("../../../queries/c/types.scm")
    ),
    Conventions {
        mentions: Mentions::Words,
        added_members: AddedMembers::InScope,
        namesakes: Namesakes::ByParameters,
        arguments: Arguments::Typed,
        reading: Reading::Respelled(macros::blank),
        scan_clues: test_macros::clues,
        expand_macros: expansions::functions,
        read_only: Some("const"),
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&CPP, include_str!("../../../queries/cpp/prelude.hpp")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        sequence: Some("vector"),
        dereference: Some("operator->"),
        destructor_prefix: Some("~"),
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: "c", imports: Imports::Containers },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    members: Members::Open(Parts::Definitions),
    overloads: Overloads::Ranked {
        scalars: &[&[
            "bool",
            "char",
            "unsigned char",
            "int8_t",
            "uint8_t",
            "short",
            "int16_t",
            "uint16_t",
            "int",
            "int32_t",
            "unsigned",
            "uint32_t",
            "long",
            "int64_t",
            "unsigned long",
            "size_t",
            "uint64_t",
            "float",
            "double",
            "long double",
        ]],
        generics: GenericFit::Exact,
        type_arguments: TypeArguments::Leading,
    },
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::Unrestricted,
        ..Inheritance::DEFAULT
    },
    calls: Calls {
        callable: Callable::Operator("operator()"),
        arity: Arity::Likely,
        operators: Operators::Functions,
        conversions: Conversions::Constructors,
        ..Calls::DEFAULT
    },
    types: Types {
        unpacking: Unpacking::Fields,
        enum_values: EnumValues::Cases,
        externals: Externals::CapitalisedMembers,
        ..Types::DEFAULT
    },
    // A friend may use what is private.
    checks: Checks { privacy: Privacy::File, hold_in: |_| false, ..Checks::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour { dispatch: Dispatch::ByFields, ..Behaviour::DEFAULT };
