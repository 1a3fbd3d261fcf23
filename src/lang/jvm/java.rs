//! Java.

use std::sync::LazyLock;

use super::Packages;
use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::{Behaviour, Decorators, OwnFunctions};
use crate::lang::{Language, load_prelude};
use crate::link::{Primitive, Semantics, SourceFile};

pub static JAVA: Language = Language::new("java", &["java"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_java::LANGUAGE.into(),
    &[
        include_str!("../../../queries/java/code.scm"),
        include_str!("../../../queries/java/frameworks.scm"),
    ],
    include_str!("../../../queries/java/types.scm"),
    Conventions {
        calls_skip_locals: true,
        overloads: true,
        keeps_arguments: true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&JAVA, include_str!("../../../queries/java/prelude.java")));

static SEMANTICS: Semantics = Semantics {
    family: "jvm",
    root_type: Some("Object"),
    sequence_type: "__Array",
    builtins: include_str!("../../../queries/java/builtins.txt"),
    primitives: &[
        Primitive { name: "boolean", boxed: "Boolean", widens_to: &[] },
        Primitive {
            name: "char",
            boxed: "Character",
            widens_to: &["int", "long", "float", "double"],
        },
        Primitive {
            name: "byte",
            boxed: "Byte",
            widens_to: &["short", "int", "long", "float", "double"],
        },
        Primitive { name: "short", boxed: "Short", widens_to: &["int", "long", "float", "double"] },
        Primitive { name: "int", boxed: "Integer", widens_to: &["long", "float", "double"] },
        Primitive { name: "long", boxed: "Long", widens_to: &["float", "double"] },
        Primitive { name: "float", boxed: "Float", widens_to: &["double"] },
        Primitive { name: "double", boxed: "Double", widens_to: &[] },
    ],
    members_are_in_scope: true,
    has_separate_namespaces: true,
    has_overloads: true,
    has_functional_interfaces: true,
    imports_by_name: true,
    ..Semantics::new(&Packages::Java, || &PRELUDE)
};

const OVERRIDE: &str = "@Override";

static BEHAVIOUR: Behaviour = Behaviour {
    own_functions: Some(OwnFunctions {
        // A file that marks its overrides would have marked this one.
        is_own_name: |name, _, source| {
            name.contains(char::is_uppercase) || source.contains(OVERRIDE)
        },
        decorators: Decorators::Annotate { override_mark: OVERRIDE },
    }),
    ..Behaviour::DEFAULT
};
