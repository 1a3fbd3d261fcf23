//! xUnit, NUnit and MSTest under `dotnet test`.

mod references;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::{ClueKind, DeclFlags};
use crate::lang::testing::project_graph::ProjectGraph;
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

struct DotNet<'t> {
    tree: &'t dyn Tree,
    /// By folder.
    projects: FxHashMap<&'t str, Project<'t>>,
    graph: OnceLock<Option<ProjectGraph>>,
}

struct Project<'t> {
    path: &'t str,
    /// The files with set-up for all its tests.
    setup: OnceLock<Vec<String>>,
}

impl<'t> DotNet<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let files = tree.paths().iter().filter(|path| path.ends_with(".csproj"));
        let projects =
            files.map(|path| (paths::folder(path), Project { path, setup: OnceLock::new() }));
        Self { tree, projects: projects.collect(), graph: OnceLock::new() }
    }

    fn project_of(&self, path: &str) -> Option<&Project<'t>> {
        paths::ancestors(path).find_map(|folder| self.projects.get(folder))
    }

    fn setup_in(&self, folder: &str) -> Vec<String> {
        let is_setup = |path: &&String| {
            path.ends_with(".cs")
                && self.tree.shows_tests(path)
                && self.tree.outline(path).is_some_and(|it| it.has(ClueKind::SharedSetup))
        };
        self.tree.below(folder).iter().filter(is_setup).cloned().collect()
    }
}

impl Conventions for DotNet<'_> {
    fn may_hide_tests(&self, path: &str) -> bool {
        files::is_among_tests(path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let mut names = classes::holders(code, |_| false);
        // An abstract class can hold classes that are not.
        let has_inner = |name: &str| {
            code.symbols().any(|(_, inner)| {
                inner.kind.is_type() && inner.qualified_name().starts_with(&format!("{name}."))
            })
        };
        names.retain(|name| !classes::is_abstract(code, name) || has_inner(name));
        // A class that only derives from another may inherit no test.
        let may_be_empty =
            !code.symbols().any(|(_, symbol)| symbol.flags.contains(DeclFlags::TEST))
                || code.outline.has(ClueKind::Conditional);
        (!names.is_empty()).then(|| TestFile { may_be_empty, ..self.whole(code).named(names) })
    }

    fn is_unmarked_project(&self, folder: &str) -> bool {
        self.projects.contains_key(folder)
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        self.projects.get(folder).map(|project| references::name_of(project.path).to_owned())
    }

    fn may_depend(&self, from: &str, to: &str) -> bool {
        let graph = self.graph.get_or_init(|| {
            let files = self.tree.paths().iter().filter(|path| path.ends_with(".csproj"));
            references::graph(self.tree, &Vec::from_iter(files.map(String::as_str)))
        });
        let folder = |path| self.project_of(path).map(|project| paths::folder(project.path));
        let ends = folder(from).zip(folder(to));
        graph.as_ref().zip(ends).is_none_or(|(graph, (user, used))| graph.may_use(user, used))
    }

    fn whole(&self, code: Code) -> TestFile {
        let Some(Project { path, setup }) = self.project_of(code.path) else {
            return TestFile::whole(Suite::new(Runner::Dotnet, ""));
        };
        let (folder, file) = (paths::folder(path), paths::file_name(path));
        TestFile {
            tools: setup.get_or_init(|| self.setup_in(folder)).clone(),
            ..TestFile::whole(Suite {
                command: line(&["dotnet", "test", &format!("./{file}")]),
                ..Suite::new(Runner::Dotnet, folder)
            })
        }
    }
}
