//! Objective-C. A method is named by its whole selector, and an `@implementation` is an `impl`.

use std::sync::LazyLock;

use super::detect::{has_line, is_like_objc};
use super::{CODE, Modules, macros};
use crate::extract::{AddedMembers, Conventions, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::Behaviour;
use crate::lang::detect::SharedExtension;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{
    BaseList, Calls, ClassName, EnumValues, Imports, Inheritance, Members, Namespaces, Naming,
    Overriding, Parts, Root, Scope, Semantics, Standard, TopLevel, TypeNames, Types,
};
use crate::syntax::Reading;

pub static OBJC: Language = Language {
    // MATLAB uses it too.
    shared_extension: Some(SharedExtension {
        extension: "m",
        language_of: |_, text| {
            (is_like_objc(text) || has_line(text, &["#include"])).then_some(&OBJC)
        },
    }),
    ..Language::new("objc", &["m", "mm"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_objc::LANGUAGE.into(),
    &[include_str!("../../../queries/objc/code.scm"), CODE],
    concat!(
        include_str!("../../../queries/objc/types.scm"),
        include_str!("../../../queries/c/types.scm")
    ),
    Conventions {
        mentions: Mentions::Words,
        reflection: &["NSSelectorFromString"],
        loaders: &["NSClassFromString", "XCUIApplication"],
        added_members: AddedMembers::InScope,
        reading: Reading::Respelled(macros::blank),
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&OBJC, include_str!("../../../queries/objc/prelude.m")));

pub(super) static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("NSObject")),
        sequence: Some("NSArray"),
        any_types: &["id", "Class"],
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: "c", imports: Imports::Containers },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::ProtocolsApart),
    members: Members::Open(Parts::Categories),
    class_name: ClassName::Object,
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::Unrestricted,
        ..Inheritance::DEFAULT
    },
    calls: Calls { naming: Naming::CallsGetter, ..Calls::DEFAULT },
    types: Types { enum_values: EnumValues::Cases, ..Types::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;
