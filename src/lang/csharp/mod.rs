//! C#. A global using counts in the project whose folder holds it.

mod manifest;
mod modules;
pub mod razor;
pub mod testing;

pub use manifest::MANIFESTS;

use std::sync::LazyLock;

use crate::extract::{AddedMembers, Arguments, Conventions, Namesakes, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, Variants};
use crate::lang::{Language, load_prelude};
use crate::link::policy::{
    self, Arity, BaseList, Branches, Callable, Calls, Checks, Duties, EnumValues,
    ExtensionFunctions, Externals, GenericFit, Imports, Inheritance, Members, Namespaces,
    Operators, Overloads, Overriding, Parts, Privacy, Root, Scope, Semantics, Standard, TopLevel,
    TypeArguments, TypeNames, Types, Unpacking,
};
use crate::link::{Frameworks, SourceFile, Stubs};
use modules::Modules;

pub static CSHARP: Language = Language::new("csharp", &["cs"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax =
    Syntax::new(|| tree_sitter_c_sharp::LANGUAGE.into(), QUERIES, TYPES, CONVENTIONS);

const QUERIES: &[&str] = &[
    include_str!("../../../queries/csharp/code.scm"),
    include_str!("../../../queries/csharp/frameworks.scm"),
    include_str!("../../../queries/csharp/strings.scm"),
    include_str!("../../../queries/csharp/clues.scm"),
];
const TYPES: &str = include_str!("../../../queries/csharp/types.scm");

const CONVENTIONS: Conventions = Conventions {
    mentions: Mentions::Words,
    reflection: &["GetMethod", "GetMethods"],
    loaders: &[
        "WebApplicationFactory",
        "TestServer",
        "Assembly",
        "GetExecutingAssembly",
        "AppDomain",
    ],
    added_members: AddedMembers::InScope,
    namesakes: Namesakes::ByParametersAndArity,
    arguments: Arguments::Typed,
    ..Conventions::DEFAULT
};

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&CSHARP, include_str!("../../../queries/csharp/prelude.cs")));

static STUBS: Stubs = Stubs::new(include_str!("../../../queries/csharp/stubs.txt"));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Object")),
        sequence: Some("__Array"),
        any_types: &["dynamic"],
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: modules::FAMILY, imports: Imports::Containers },
    scope: Scope::Members,
    namespaces: Namespaces::Overlapping(TypeNames::Declared),
    members: Members::Open(Parts::Extensions),
    extension_functions: ExtensionFunctions::InSight(|linker, file, decl| {
        linker.sees_namespace_of(file, decl)
    }),
    overloads: Overloads::Ranked {
        scalars: &[
            &["String"],
            &["bool"],
            &["char"],
            &["byte", "short", "int", "uint", "long", "ulong", "float", "double", "decimal"],
        ],
        type_arguments: TypeArguments::All,
        generics: GenericFit::Exact,
    },
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::OfVisible,
        ..Inheritance::DEFAULT
    },
    calls: Calls {
        callable: Callable::Operator("Invoke"),
        arity: Arity::Checked,
        operators: Operators::Statics,
        ..Calls::DEFAULT
    },
    types: Types {
        branches: Branches::Joined,
        unpacking: Unpacking::Fields,
        enum_values: EnumValues::Cases,
        externals: Externals::CapitalisedMembers,
        ..Types::DEFAULT
    },
    frameworks: Frameworks { stubs: Some(&STUBS), ..razor::views::FRAMEWORKS },
    checks: Checks {
        privacy: Privacy::TypeByDefault,
        duties: Duties::Checked,
        decorators: policy::Decorators::Annotate,
        results: policy::Results::Tuples,
        promises: &["Task", "ValueTask"],
        ..Checks::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour { variants: Variants::Numbered, ..Behaviour::DEFAULT };
