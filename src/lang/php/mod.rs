//! PHP. A class is found by its namespace and its name, which is where PSR-4 would load it from.

pub mod blade;
mod laravel;
mod modules;
mod phpdoc;
pub mod testing;
pub mod vendoring;

use std::sync::LazyLock;

use crate::extract::{BareNames, Conventions, Locals, Namesakes, Results, Syntax, Untyped};
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, Typing};
use crate::lang::{Language, prelude_in, typescript};
use crate::link::SourceFile;
use crate::link::policy::{
    self, Arity, Branches, Callable, Calls, Checks, ClassName, Construction, Duties, ForeignValues,
    Imports, Inheritance, Linearization, Namespaces, Privacy, Semantics, Standard, TopLevel, Types,
};
use modules::Modules;

pub static PHP: Language = Language {
    interpreters: &["php"],
    ..Language::new("php", &["php"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

const CODE: &str = include_str!("../../../queries/php/code.scm");
const FRAMEWORKS: &str = include_str!("../../../queries/php/frameworks.scm");
const STRINGS: &str = include_str!("../../../queries/php/strings.scm");
const TYPES: &str = include_str!("../../../queries/php/types.scm");

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_php::LANGUAGE_PHP.into(),
    &[CODE, FRAMEWORKS, STRINGS],
    TYPES,
    CONVENTIONS,
);

const CONVENTIONS: Conventions = Conventions {
    mentions: Mentions::Words,
    reflection: &["call_user_func", "call_user_func_array", "method_exists"],
    loaders: &["KernelTestCase", "WebTestCase"],
    locals: Locals::Hoisted,
    bare_names: BareNames::ByUse,
    namesakes: Namesakes::OneImplementation,
    results: Results::Inferred,
    untyped: Untyped::Presumed,
    wildcard: None,
    documented_types: Some(phpdoc::types),
    handler_path: laravel::handler_path,
    route_name: Some(laravel::route_name),
    is_public_name: |_| true,
    ..Conventions::DEFAULT
};

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| {
    prelude_in(&typescript::PLAIN, &SEMANTICS, include_str!("../../../queries/php/prelude.d.ts"))
});

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        sequence: Some("Array"),
        element_member: Some("__item"),
        catch_all_member: Some("__call"),
        any_types: &["mixed", "object"],
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: "php", imports: Imports::Declarations },
    namespaces: Namespaces::Separate,
    class_name: ClassName::StaticsOrNamespace,
    construction: Construction::Initialiser("__construct"),
    inheritance: Inheritance { order: Linearization::LastFirst, ..Inheritance::DEFAULT },
    calls: Calls {
        callable: Callable::Operator("__invoke"),
        arity: Arity::Likely,
        ..Calls::DEFAULT
    },
    types: Types {
        branches: Branches::Alike,
        // The classes of a package are in a namespace.
        foreign_values: ForeignValues::Untyped {
            is_standard: |path| path.starts_with(char::is_uppercase) && !path.contains('.'),
        },
        ..Types::DEFAULT
    },
    frameworks: laravel::FRAMEWORKS,
    checks: Checks {
        privacy: Privacy::Type,
        duties: Duties::Checked,
        decorators: policy::Decorators::Annotate,
        ..Checks::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,
    definers: &["__call", "__callStatic", "__get", "class_alias", "macro"],
    ..Behaviour::DEFAULT
};
