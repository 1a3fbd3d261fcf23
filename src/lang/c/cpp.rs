//! C++. A class holds the prototypes of its members, and an edge leads on to their definitions.

use std::sync::LazyLock;

use super::{CODE, Modules, macros, test_macros};
use crate::extract::{AddedMembers, Arguments, Conventions, Namesakes, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    Arity, BaseList, Callable, Calls, Checks, EnumValues, Externals, Imports, Inheritance, Members,
    Namespaces, Overloads, Overriding, Parts, Privacy, Scope, Semantics, Standard, TopLevel,
    TypeArguments, TypeNames, Types,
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
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&CPP, include_str!("../../../queries/cpp/prelude.hpp")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard { sequence: Some("vector"), ..Standard::NONE },
    top_level: TopLevel::Global { family: "c", imports: Imports::Containers },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    members: Members::Open(Parts::Definitions),
    overloads: Overloads::Ranked {
        scalars: &[
            &["string"],
            &[
                "bool", "char", "int", "long", "size_t", "uint8_t", "uint32_t", "uint64_t",
                "int32_t", "int64_t", "float", "double",
            ],
        ],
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
        ..Calls::DEFAULT
    },
    types: Types {
        enum_values: EnumValues::Cases,
        externals: Externals::CapitalisedMembers,
        ..Types::DEFAULT
    },
    // A friend may use what is private.
    checks: Checks { privacy: Privacy::File, hold_in: |_| false, ..Checks::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;
