//! Python.

pub mod api;
mod dependencies;
mod django;
mod entry_points;
mod manifest;
mod models;
mod modules;
mod names;
mod package_names;
mod resolver;
pub mod testing;
pub mod vendoring;
mod views;

pub use manifest::MANIFESTS;
pub use resolver::is_standard;

use std::sync::LazyLock;

use crate::base::paths;
use crate::extract::{Conventions, Locals, Namesakes, Receiver, Results, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::{Ambience, Behaviour, FieldValues, OwnFunctions, Typing};
use crate::lang::{Language, load_prelude};
use crate::link::policy::{
    self, Arity, Callable, Calls, Checks, Construction, Containers, Duties, ForeignValues,
    Generics, Inheritance, Linearization, Overloads, Root, Semantics, Standard, Types,
};
use crate::link::{Frameworks, SourceFile, Stubs};
use modules::Modules;

pub static PYTHON: Language = Language {
    interpreters: &["python", "pypy", "uv"],
    ..Language::new("python", &["py", "pyi", "pyw"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_python::LANGUAGE.into(),
    &[
        include_str!("../../../queries/python/code.scm"),
        include_str!("../../../queries/python/models.scm"),
        include_str!("../../../queries/python/frameworks.scm"),
        include_str!("../../../queries/python/contracts.scm"),
        include_str!("../../../queries/python/django.scm"),
        include_str!("../../../queries/python/loading.scm"),
        include_str!("../../../queries/python/clients.scm"),
        include_str!("../../../queries/python/strings.scm"),
        include_str!("../../../queries/python/paths.scm"),
        include_str!("../../../queries/python/runtime.scm"),
        include_str!("../../../queries/python/results.scm"),
        include_str!("../../../queries/python/templates.scm"),
    ],
    include_str!("../../../queries/python/types.scm"),
    Conventions {
        mentions: Mentions::Methods,
        spells_paths: true,
        loaders: &[
            "import_module",
            "__import__",
            "iter_modules",
            "walk_packages",
            "entry_points",
            "spec_from_file_location",
            "run_module",
            "run_path",
            "call_command",
            "autodiscover_tasks",
        ],
        locals: Locals::Dynamic,
        receiver: Receiver::First,
        namesakes: Namesakes::OneImplementation,
        results: Results::Inferred,
        wildcard: None,
        is_constant_name: |name| {
            name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
        },
        item: "__iter__()|__aiter__().__next__()|__anext__()",
        is_public_name: |name| !name.starts_with('_'),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&PYTHON, include_str!("../../../queries/python/prelude.pyi")));

static STUBS: Stubs = Stubs::new(include_str!("../../../queries/python/stubs.txt"));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfDeclared("object")),
        sequence: Some("list"),
        containers: Some(Containers {
            types: &["Iterable", "list", "dict", "defaultdict"],
            members: include_str!("../../../queries/python/container_members.txt"),
        }),
        element_member: Some("__getitem__"),
        catch_all_member: Some("__getattr__"),
        descriptor: Some("__get__"),
        protocol_bases: &["Protocol"],
        builtins: Some(include_str!("../../../queries/python/builtins.txt")),
        any_types: &["Any"],
        enum_bases: &[
            "Enum",
            "IntEnum",
            "StrEnum",
            "Flag",
            "IntFlag",
            "TextChoices",
            "IntegerChoices",
        ],
        tuple_bases: &["NamedTuple"],
        ..Standard::NONE
    },
    overloads: Overloads::InOrder { scalars: &[&["str"], &["number", "int", "float", "bool"]] },
    construction: Construction::Initialiser("__init__"),
    inheritance: Inheritance { order: Linearization::C3, ..Inheritance::DEFAULT },
    calls: Calls {
        callable: Callable::Method("__call__"),
        arity: Arity::Undecorated,
        ..Calls::DEFAULT
    },
    types: Types {
        generics: Generics::Mentioned,
        foreign_values: ForeignValues::Untyped { is_standard: dependencies::is_standard },
        ..Types::DEFAULT
    },
    dependencies: &dependencies::DEPENDENCIES,
    // As Flask and Django call them.
    frameworks: Frameworks {
        router_names: &["bp", "blueprint", "urlpatterns"],
        served_by_path: |file| Vec::from_iter(super::templates::jinja::library_at(&file.path)),
        stubs: Some(&STUBS),
        names_in_strings: names::NAMES_IN_STRINGS,
        routing: views::ROUTING,
        entries: |linker, file| {
            let commands = django::commands(linker, file).into_iter();
            commands.chain(entry_points::of_file(linker, file)).collect()
        },
        client_results: &[
            "get",
            "post",
            "put",
            "patch",
            "delete",
            "request",
            "json",
            "headers",
            "cookies",
            "config",
            "__getitem__",
        ],
        ..Frameworks::NONE
    },
    checks: Checks {
        duties: Duties::Likely,
        results: policy::Results::Tuples,
        promises: &["Coroutine"],
        ..Checks::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,

    field_values: FieldValues::OncePerClass,
    passes_on,
    own_functions: Some(OwnFunctions::UNDERSCORED),
    layout_names: &["__init__"],
    ambience: Ambience::Fixed,
    definers: &[
        "setattr",
        "__setattr__",
        "__dict__",
        "globals",
        "global",
        "vars",
        "exec",
        "modules",
        "metaclass",
    ],
    ..Behaviour::DEFAULT
};

/// An `__init__` file gathers the names of its own package.
fn passes_on(path: &str, specifier: &str) -> bool {
    let root = specifier.split('.').next().unwrap_or_default();
    paths::file_name(path).starts_with("__init__.")
        && (root.is_empty() || paths::folder(path).split('/').any(|folder| folder == root))
}
