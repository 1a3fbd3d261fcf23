//! Pascal and Delphi. A unit is found by its name, and the last one that a file uses comes first.

mod modules;
mod respelling;
pub mod testing;

use std::sync::LazyLock;

use crate::extract::{AddedMembers, Arguments, Conventions, Namesakes, Results, Syntax};
use crate::facts::Case;
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, Variants};
use crate::lang::detect::SharedExtension;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    BaseList, Calls, ClassName, Construction, EnumValues, Externals, GenericFit, Inheritance,
    Members, Namespaces, Naming, Overloads, Overriding, Parts, Root, Scope, Semantics, Standard,
    TypeArguments, TypeNames, Types,
};
use crate::syntax::Reading;
use modules::Modules;

pub static PASCAL: Language = Language {
    // Puppet uses it too.
    shared_extension: Some(SharedExtension {
        extension: "pp",
        language_of: |_, text| {
            text.lines().any(|line| line.trim().eq_ignore_ascii_case("end.")).then_some(&PASCAL)
        },
    }),
    ..Language::new("pascal", &["pas", "pp", "dpr", "lpr", "dpk"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_pascal::LANGUAGE.into(),
    &[
        include_str!("../../../queries/pascal/code.scm"),
        include_str!("../../../queries/pascal/clues.scm"),
    ],
    include_str!("../../../queries/pascal/types.scm"),
    Conventions {
        mentions: Mentions::Words,
        added_members: AddedMembers::InScope,
        namesakes: Namesakes::ByParameters,
        arguments: Arguments::Typed,
        results: Results::InLocal("result"),
        case: Case::Ignored,
        reading: Reading::Respelled(respelling::respell),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&PASCAL, include_str!("../../../queries/pascal/prelude.pas")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("TObject")),
        sequence: Some("TArray"),
        ..Standard::NONE
    },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    case: Case::Ignored,
    members: Members::Open(Parts::Extensions),
    class_name: ClassName::Object,
    overloads: Overloads::Ranked {
        scalars: &[
            &["string", "AnsiString", "UnicodeString", "WideString", "Char"],
            &["Boolean"],
            &[
                "Integer", "Cardinal", "Int32", "Int64", "UInt32", "UInt64", "Byte", "Word",
                "Double",
            ],
        ],
        type_arguments: TypeArguments::Leading,
        generics: GenericFit::Widest,
    },
    construction: Construction::Explicit,
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::OfVisible,
        ..Inheritance::DEFAULT
    },
    calls: Calls { naming: Naming::CallsNullary, ..Calls::DEFAULT },
    types: Types {
        enum_values: EnumValues::Cases,
        externals: Externals::CapitalisedMembers,
        ..Types::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour { variants: Variants::Numbered, ..Behaviour::DEFAULT };
