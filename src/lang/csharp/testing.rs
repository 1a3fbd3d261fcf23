//! xUnit, NUnit and MSTest under `dotnet test`.

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::DeclFlags;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, classes, files};
use crate::runners::{Runner, Suite, TestFile, line};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["csharp"],
    compares_words: true,
    open: |tree| Box::new(DotNet::new(tree)),
    is_project_file: |name| {
        matches!(
            files::extension(name),
            "csproj" | "sln" | "slnx" | "props" | "targets" | "runsettings"
        ) || matches!(name, "global.json" | "packages.lock.json" | "xunit.runner.json")
            || name.eq_ignore_ascii_case("nuget.config")
    },
    initialises_on_load: true,
    has_injection: true,
    reopens_types: true,
    is_special_method: |method| method.flags.intersects(DeclFlags::DECORATED | DeclFlags::PROPERTY),
    implicit_methods: &[
        "ToString",
        "Equals",
        "GetHashCode",
        "Dispose",
        "DisposeAsync",
        "GetEnumerator",
        "GetAsyncEnumerator",
        "MoveNext",
        "GetAwaiter",
        "GetResult",
        "Deconstruct",
        "Add",
        "Invoke",
        "InvokeAsync",
        "this",
    ],
    passive_bases: &["Object", "Exception", "Attribute"],
    ..Ecosystem::PLAIN
};

/// These mark code that runs around every test of an assembly or a namespace.
const SHARED_SETUP: &[&str] = &[
    "SetUpFixture",
    "AssemblyInitialize",
    "AssemblyFixture",
    "ModuleInitializer",
    "CollectionDefinition",
];

struct DotNet<'t> {
    tree: &'t dyn Tree,
    /// By folder: the project file, and the files with set-up for all its tests.
    projects: FxHashMap<&'t str, (&'t str, Vec<String>)>,
}

impl<'t> DotNet<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let is_setup = |path: &&String| {
            path.ends_with(".cs")
                && tree
                    .read(path)
                    .is_some_and(|source| SHARED_SETUP.iter().any(|mark| source.contains(mark)))
        };
        let projects = tree.paths().iter().filter(|path| path.ends_with(".csproj")).map(|path| {
            let folder = paths::folder(path);
            (
                folder,
                (
                    paths::file_name(path),
                    tree.below(folder).iter().filter(is_setup).cloned().collect(),
                ),
            )
        });
        Self { tree, projects: projects.collect() }
    }
}

impl Conventions for DotNet<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let mut names = classes::holders(code, |_| false);
        let source = self.tree.read(code.path).unwrap_or("");
        // An abstract class can hold classes that are not.
        let has_inner = |name: &str| {
            code.symbols().any(|(_, inner)| {
                inner.kind.is_type() && inner.qualified_name().starts_with(&format!("{name}."))
            })
        };
        names.retain(|name| !classes::is_abstract(source, name) || has_inner(name));
        // A class that only derives from another may inherit no test.
        let may_be_empty =
            !code.symbols().any(|(_, symbol)| symbol.flags.contains(DeclFlags::TEST))
                || source.contains("#if");
        (!names.is_empty()).then(|| TestFile { may_be_empty, ..self.whole(code).named(names) })
    }

    fn whole(&self, code: Code) -> TestFile {
        let project =
            paths::ancestors(code.path).find_map(|folder| self.projects.get_key_value(folder));
        let Some((folder, (file, setup))) = project else {
            return TestFile::whole(Suite::new(Runner::Dotnet, ""));
        };
        TestFile {
            tools: setup.clone(),
            ..TestFile::whole(Suite {
                command: line(&["dotnet", "test", &format!("./{file}")]),
                ..Suite::new(Runner::Dotnet, folder)
            })
        }
    }
}
