//! Swift. A folder under `Sources` is a module of its own if any file imports it by that name.
//! Everything else in the repository is in sight, the nearest first.

mod modules;
pub mod testing;
pub mod vendoring;

use std::sync::LazyLock;

use crate::extract::{
    AddedMembers, Arguments, BareNames, Conventions, Namesakes, Overridable, Syntax,
};
use crate::facts::Mentions;
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    Arity, BaseList, Callable, Calls, Checks, Construction, EnumValues, Externals, GenericFit,
    Imports, Inheritance, Members, Namespaces, Overloads, Overriding, Parts, Privacy, Root, Scope,
    Semantics, Standard, TopLevel, TypeArguments, TypeNames, Types,
};
use crate::syntax::Translation;
use modules::Modules;

pub static SWIFT: Language = Language {
    interpreters: &["swift"],
    ..Language::new("swift", &["swift"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

// The grammar rejects the empty tuple as an argument.
static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_swift::LANGUAGE.into(),
    &[include_str!("../../../queries/swift/code.scm")],
    include_str!("../../../queries/swift/types.scm"),
    Conventions {
        mentions: Mentions::Words,
        reflection: &["NSSelectorFromString"],
        loaders: &["NSClassFromString", "XCUIApplication"],
        bare_names: BareNames::NearestCallable,
        added_members: AddedMembers::InScope,
        overridable: Overridable::MethodsAndFields,
        namesakes: Namesakes::ByParameters,
        arguments: Arguments::Typed,
        repair: Some(|source, root, _| {
            let respell = || source.replace("(())", "(0 )").replace(": ()", ": 0 ");
            let text = root.has_error().then(respell).filter(|text| text != source);
            Ok(text.as_deref().map(Translation::in_place))
        }),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&SWIFT, include_str!("../../../queries/swift/prelude.swift")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Any")),
        sequence: Some("Array"),
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: "swift", imports: Imports::Containers },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    members: Members::Open(Parts::Extensions),
    overloads: Overloads::Ranked {
        scalars: &[
            &["String"],
            &["Bool"],
            &["Int", "UInt", "Int64", "Double", "Float", "CGFloat", "TimeInterval"],
        ],
        type_arguments: TypeArguments::Leading,
        generics: GenericFit::Widest,
    },
    construction: Construction::Inherited("init"),
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::OfVisible,
        ..Inheritance::DEFAULT
    },
    calls: Calls {
        callable: Callable::Operator("callAsFunction"),
        arity: Arity::Likely,
        ..Calls::DEFAULT
    },
    types: Types {
        enum_values: EnumValues::Cases,
        externals: Externals::Classes,
        ..Types::DEFAULT
    },
    checks: Checks { privacy: Privacy::File, ..Checks::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;
