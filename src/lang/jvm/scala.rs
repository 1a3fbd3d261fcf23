//! Scala. The methods of an implicit class count as extensions; other implicits are not followed.

use std::sync::LazyLock;

use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::{Linearization, Semantics, SourceFile};

use super::Packages;

pub static SCALA: Language =
    Language::new("scala", &["scala", "sc"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_scala::LANGUAGE.into(),
    &[include_str!("../../../queries/scala/code.scm")],
    include_str!("../../../queries/scala/types.scm"),
    Conventions {
        overloads: true,
        keeps_arguments: true,
        infers_results: true,
        overrides_fields: true,
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&SCALA, include_str!("../../../queries/scala/prelude.scala")));

static SEMANTICS: Semantics = Semantics {
    family: "jvm",
    linearization: Linearization::LastFirst,
    root_type: Some("Any"),
    sequence_type: "Seq",
    call_member: "apply",
    constructor_keyword: "this",
    scalars: &[
        &["String"],
        &["Boolean"],
        &["Char"],
        &["Int", "Long", "Short", "Byte", "Double", "Float"],
    ],
    members_are_in_scope: true,
    has_overloads: true,
    ranks_overloads: true,
    has_extension_functions: true,
    calls_by_name: true,
    imports_by_name: true,
    imports_anywhere: true,
    ..Semantics::new(&Packages::Scala, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;
