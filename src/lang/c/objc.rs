//! Objective-C. A method is named by its whole selector, and an `@implementation` is an `impl`.

use std::sync::LazyLock;

use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::{Behaviour, Conformance};
use crate::lang::{Language, load_prelude};
use crate::link::{Semantics, SourceFile};
use crate::syntax::Reading;

use super::{CODE, Modules, macros};

pub static OBJC: Language = Language::new("objc", &["m", "mm"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_objc::LANGUAGE.into(),
    &[include_str!("../../../queries/objc/code.scm"), CODE],
    concat!(
        include_str!("../../../queries/objc/types.scm"),
        include_str!("../../../queries/c/types.scm")
    ),
    Conventions {
        reading: Reading::Respelled(macros::blank),
        is_public_name: |_| true,
        has_open_types: true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&OBJC, include_str!("../../../queries/objc/prelude.m")));

static SEMANTICS: Semantics = Semantics {
    family: "c",
    root_type: Some("NSObject"),
    sequence_type: "NSArray",
    any_types: &["id", "Class"],
    members_are_in_scope: true,
    has_namespaces: true,
    has_includes: true,
    has_open_types: true,
    calls_by_name: true,
    has_categories: true,
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour =
    Behaviour { conformance: Conformance::Reopened, ..Behaviour::DEFAULT };
