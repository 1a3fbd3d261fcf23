//! C#. A global using counts in the project whose folder holds it.

pub mod testing;

use std::sync::LazyLock;

use crate::extract::{AddedMembers, Arguments, Conventions, Namesakes, Syntax};
use crate::facts::{DeclFlags, DeclKind};
use crate::lang::behaviour::{Behaviour, Conformance};
use crate::link::policy::{
    Arity, BaseList, Callable, Calls, EnumValues, ExtensionFunctions, Externals, Imports,
    Inheritance, Members, ModuleRules, Namespaces, Overloads, Overriding, Parts, Root, Scope,
    Semantics, Standard, TopLevel, TypeArguments, TypeNames, Types,
};
use crate::link::{DeclRef, Key, Linker, Reader, Resolution, SourceFile};

use serde_json::json;

use super::{Language, ManifestFormat, distance_outside_tests, load_prelude, strings};
use crate::base::paths;

pub static CSHARP: Language = Language::new("csharp", &["cs"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_c_sharp::LANGUAGE.into(),
    &[
        include_str!("../../../queries/csharp/code.scm"),
        include_str!("../../../queries/csharp/frameworks.scm"),
    ],
    include_str!("../../../queries/csharp/types.scm"),
    Conventions {
        added_members: AddedMembers::InScope,
        namesakes: Namesakes::ByParametersAndArity,
        arguments: Arguments::Typed,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&CSHARP, include_str!("../../../queries/csharp/prelude.cs")));

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Object")),
        sequence: Some("__Array"),
        any_types: &["dynamic"],
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: "csharp", imports: Imports::Containers },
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
            &["int", "long", "short", "byte", "uint", "ulong", "double", "float", "decimal"],
        ],
        type_arguments: TypeArguments::All,
    },
    inheritance: Inheritance {
        bases: BaseList::Mixed,
        overriding: Overriding::OfVisible,
        ..Inheritance::DEFAULT
    },
    calls: Calls {
        callable: Callable::Operator("Invoke"),
        arity: Arity::Checked,
        ..Calls::DEFAULT
    },
    types: Types {
        enum_values: EnumValues::Cases,
        externals: Externals::CapitalisedMembers,
        ..Types::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour =
    Behaviour { conformance: Conformance::Reopened, ..Behaviour::DEFAULT };

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| name.ends_with(".csproj"),
    reduce: |_, text| {
        let project = roxmltree::Document::parse(text).map_err(|error| error.to_string())?;
        let usings = project.descendants().filter(|node| node.has_tag_name("Using"));
        let lists = usings.filter_map(|using| using.attribute("Include"));
        let names = lists.flat_map(|list| list.split(';')).map(str::trim);
        Ok(Some(json!({ "usings": Vec::from_iter(names.filter(|name| !name.is_empty())) })))
    },
    name_field: None,
    provides: |_| Some(projects_key()),
};

fn projects_key() -> Key {
    Key::provided("csharp project", "")
}

fn global_usings_key() -> Key {
    Key::provided("csharp global using", "")
}

/// The project file in the nearest folder above `path` that has one.
fn project_of<'a>(reader: &mut Reader<'a>, path: &str) -> Option<&'a str> {
    let projects = reader.provider_paths(projects_key()).iter().map(String::as_str);
    projects
        .filter(|project| paths::is_inside(path, paths::folder(project)))
        .max_by_key(|project| paths::folder(project).len())
}

struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _from: &'a SourceFile,
        _specifier: &str,
    ) -> Resolution {
        Resolution::package("")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        if file.decls().any(|decl| decl.kind() == DeclKind::Alias && decl.has(DeclFlags::EXPORTED))
        {
            add(global_usings_key(), 0);
        }
    }

    fn shared_imports<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
    ) -> Vec<&'a SourceFile> {
        let reader = &mut linker.reader;
        let holders = reader.provider_paths(global_usings_key());
        let own = holders.first().and_then(|_| project_of(reader, &file.path));
        let near: Vec<_> = holders
            .iter()
            .filter(|path| {
                paths::is_inside(path, paths::folder(own.unwrap_or_default()))
                    && project_of(reader, path) == own
            })
            .collect();
        near.into_iter().filter_map(|path| reader.provider(path)).collect()
    }

    fn implied_namespaces<'a>(
        &self,
        reader: &mut Reader<'a>,
        file: &'a SourceFile,
    ) -> Vec<&'a str> {
        let project = project_of(reader, &file.path).and_then(|path| reader.manifest(path));
        project.map(|project| strings(&project["usings"]).collect()).unwrap_or_default()
    }

    fn distance<'a>(
        &self,
        _linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        distance_outside_tests(file, decl.file)
    }
}
