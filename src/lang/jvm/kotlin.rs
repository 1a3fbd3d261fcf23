//! Kotlin. The members of a companion object count as static members of its class.

use std::sync::LazyLock;

use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::{Semantics, SourceFile};

use super::Packages;

pub static KOTLIN: Language = Language::new("kotlin", &["kt"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_kotlin_sg::LANGUAGE.into(),
    &[
        include_str!("../../../queries/kotlin/code.scm"),
        include_str!("../../../queries/kotlin/frameworks.scm"),
    ],
    include_str!("../../../queries/kotlin/types.scm"),
    Conventions {
        overloads: true,
        keeps_arguments: true,
        infers_results: true,
        calls_pass_locals: true,
        overrides_fields: true,
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&KOTLIN, include_str!("../../../queries/kotlin/prelude.kt")));

static SEMANTICS: Semantics = Semantics {
    family: "jvm",
    root_type: Some("Any"),
    sequence_type: "Array",
    element_member: Some("__component"),
    call_member: "invoke",
    constructor_keyword: "constructor",
    scalars: &[
        &["String"],
        &["Boolean"],
        &["Char"],
        &["Int", "Long", "Short", "Byte", "Double", "Float"],
    ],
    members_are_in_scope: true,
    has_overloads: true,
    counts_type_arguments: true,
    ranks_overloads: true,
    has_extension_functions: true,
    has_functional_interfaces: true,
    imports_by_name: true,
    ..Semantics::new(&Packages::Kotlin, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;
