//! Python.

mod resolver;
pub mod testing;
pub mod vendoring;

use std::borrow::Cow;
use std::sync::LazyLock;

use serde_json::{Value, json};

pub use resolver::is_standard;

use super::{Language, ManifestFormat, formats, load_prelude, strings};
use crate::base::paths;
use crate::extract::{Conventions, Locals, Namesakes, Receiver, Results, Syntax};
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::lang::behaviour::{BaseConstructor, Behaviour, FieldValues, OwnFunctions, Typing};
use crate::link::policy::{
    Arity, Callable, Calls, Construction, Containers, Generics, Inheritance, Linearization,
    ModuleRules, Overloads, Root, Semantics, Standard, Types,
};
use crate::link::{DeclRef, Frameworks, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

pub static PYTHON: Language = Language {
    interpreters: &["python", "pypy", "uv"],
    ..Language::new("python", &["py", "pyi", "pyw"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_python::LANGUAGE.into(),
    &[
        include_str!("../../../queries/python/code.scm"),
        include_str!("../../../queries/python/frameworks.scm"),
    ],
    include_str!("../../../queries/python/types.scm"),
    Conventions {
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
    types: Types { generics: Generics::Mentioned, ..Types::DEFAULT },
    // As Flask and Django call them.
    frameworks: Frameworks {
        router_names: &["bp", "blueprint", "urlpatterns"],
        ..Frameworks::NONE
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,

    base_constructor: BaseConstructor::Inherited,
    field_values: FieldValues::OncePerClass,
    passes_on,
    own_functions: Some(OwnFunctions::UNDERSCORED),
    layout_names: &["__init__"],
    ..Behaviour::DEFAULT
};

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| matches!(name, "pyproject.toml" | "setup.cfg" | "pytest.ini" | "tox.ini"),
    reduce: |name, text| {
        let roots = match name {
            "pyproject.toml" => toml_roots(&formats::toml(text)?),
            _ => ini_roots(&formats::ini(text)?),
        };
        Ok(Some(json!({ "roots": roots })))
    },
    name_field: None,
    provides: |_| None,
};

/// An `__init__` file gathers the names of its own package.
fn passes_on(path: &str, specifier: &str) -> bool {
    let root = specifier.split('.').next().unwrap_or_default();
    paths::file_name(path).starts_with("__init__.")
        && (root.is_empty() || paths::folder(path).split('/').any(|folder| folder == root))
}

/// The folders that packaging or pytest puts on the import path.
fn toml_roots(project: &Value) -> Vec<String> {
    let tool = &project["tool"];
    let lists = [
        &tool["pytest"]["ini_options"]["pythonpath"],
        &tool["setuptools"]["packages"]["find"]["where"],
        &tool["setuptools"]["package-dir"][""],
        &tool["maturin"]["python-source"],
    ];
    let poetry = tool["poetry"]["packages"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|package| package["from"].as_str());
    let hatch = strings(&tool["hatch"]["build"]["targets"]["wheel"]["packages"]).map(paths::folder);
    lists.into_iter().flat_map(strings).chain(poetry).chain(hatch).map(str::to_owned).collect()
}

fn ini_roots(sections: &Value) -> Vec<String> {
    let lists = [
        &sections["pytest"]["pythonpath"],
        &sections["tool:pytest"]["pythonpath"],
        &sections["options.packages.find"]["where"],
    ];
    lists.into_iter().flat_map(strings).flat_map(str::split_whitespace).map(str::to_owned).collect()
}

struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        resolver::resolve(reader, from, specifier)
    }

    fn folder_entry(&self) -> Option<&'static str> {
        Some("__init__")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        resolver::provide(&file.path).for_each(|key| add(key, 0));
    }

    fn implicit_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        module: DeclRef<'a>,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        if name.starts_with("__") {
            return Lookup::EXTERNAL;
        }
        let is_package = paths::file_name(&module.file.path).starts_with("__init__.");
        if is_package {
            submodule(linker, paths::folder(&module.file.path), name)
        } else {
            Lookup::Missing
        }
    }

    /// A namespace package may go on in another distribution.
    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        _file: &'a SourceFile,
        folder: &'a str,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        submodule(linker, folder, name).or_else(|| Lookup::EXTERNAL)
    }

    /// pytest looks in the class, the module, then each `conftest.py` upwards. A fixture that
    /// asks for its own name gets the next one out.
    fn fixture<'a>(
        &self,
        linker: &mut Linker<'a>,
        function: DeclRef<'a>,
        name: &'a str,
    ) -> Lookup<'a> {
        let is_fixture = |lookup: &Lookup<'a>| {
            lookup
                .decls()
                .last()
                .is_some_and(|&decl| decl.has(DeclFlags::FIXTURE) && decl != function)
        };
        let class = linker.reader.parent(function);
        let in_class = (class.kind() == DeclKind::Class)
            .then(|| linker.member(function.file, Ty::Instance(class, &[]), name, Space::Value));
        let nearby = in_class.filter(is_fixture).or_else(|| {
            Some(linker.scope_member(function.file.root(), name, Space::Value)).filter(is_fixture)
        });
        let mut conftests =
            paths::ancestors(&function.file.path).map(|folder| paths::join(folder, "conftest.py"));
        let inherited = || {
            conftests.find_map(|path| {
                let conftest = linker.reader.file(&path)?;
                Some(linker.scope_member(conftest.root(), name, Space::Value)).filter(is_fixture)
            })
        };
        nearby.or_else(inherited).unwrap_or(Lookup::Unknown)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        const MODULES: &[&str] = &[
            "typing",
            "typing_extensions",
            "collections",
            "collections.abc",
            "abc",
            "contextlib",
            "contextvars",
            "copy",
            "dataclasses",
            "functools",
            "itertools",
            "queue",
            "asyncio",
            "weakref",
            "builtins",
        ];
        MODULES.contains(&module).then_some(name.into())
    }
}

fn submodule<'a>(linker: &mut Linker<'a>, folder: &str, name: &str) -> Lookup<'a> {
    let path = paths::join(folder, name);
    match resolver::module_at(&mut linker.reader, &path) {
        Some(file) => Lookup::Value(Ty::Module(file.root())),
        None if resolver::is_folder(&mut linker.reader, &path) => {
            Lookup::Value(Ty::Package(linker.text(&path)))
        }
        None => Lookup::Missing,
    }
}
