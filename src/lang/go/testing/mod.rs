//! `go test`.

mod constraints;
mod module;
mod packages;

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::{ClueKind, Condition, OutlineSymbol, SymbolKind};
use crate::lang::testing::project_graph::ProjectGraph;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, files};
use crate::runners::{Case, TestFile};
use module::{Build, Module};

pub use packages::PACKAGES;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["go"],
    open: |tree| Box::new(Go::new(tree)),
    markers: &["go.mod"],
    is_project_file: |name| matches!(name, "go.mod" | "go.sum" | "go.work" | "go.work.sum"),
    directives: &["go:", "+build", "Output:", "Unordered output:", "cgo ", "include "],
    imports_run_code: true,
    initialises_on_load: true,
    has_folder_packages: true,
    is_special_method: |method| {
        let name = method.name();
        STANDARD_METHODS.contains(&name)
            || name.starts_with("Marshal")
            || name.starts_with("Unmarshal")
    },
    is_hook: |name| matches!(name, "init" | "TestMain" | "_"),
    passive_bases: &["Mutex", "RWMutex", "WaitGroup", "Once"],
    is_standard,
    is_inert: |path| is_standard(path) || path.contains("/testify/"),
    ..Ecosystem::PLAIN
};

const STANDARD_PACKAGES: &str = "archive bufio bytes cmp compress container context crypto database \
    debug embed encoding errors flag fmt hash html image index io iter log maps math mime net os path \
    reflect regexp runtime slices sort strconv strings sync syscall testing text time unicode unique unsafe";
/// The methods of the standard library's common interfaces.
const STANDARD_METHODS: &[&str] = &[
    "String",
    "GoString",
    "Format",
    "Error",
    "Unwrap",
    "Is",
    "As",
    "Read",
    "ReadAt",
    "ReadFrom",
    "ReadByte",
    "ReadRune",
    "Write",
    "WriteAt",
    "WriteTo",
    "WriteString",
    "WriteByte",
    "Seek",
    "Close",
    "Flush",
    "Len",
    "Less",
    "Swap",
    "Push",
    "Pop",
    "ServeHTTP",
    "RoundTrip",
    "Header",
    "WriteHeader",
    "Hijack",
    "Scan",
    "Value",
    "Deadline",
    "Done",
    "Err",
    "Open",
    "Stat",
    "ReadDir",
    "Readdir",
    "Accept",
    "Lock",
    "Unlock",
    "LogValue",
    "Enabled",
    "GobEncode",
    "GobDecode",
    "IsZero",
    "Timeout",
    "Set",
    "IsBoolFlag",
    "Equal",
];

struct Go<'t> {
    tree: &'t dyn Tree,
    /// The files of each folder: its tests, or the rest.
    packages: FxHashMap<(&'t str, bool), Vec<&'t str>>,
    /// By folder. The root is always one.
    modules: FxHashMap<&'t str, Module>,
    graph: ProjectGraph,
}

impl<'t> Go<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let mut packages = FxHashMap::<_, Vec<_>>::default();
        for path in tree.paths().iter().filter(|path| path.ends_with(".go")) {
            packages
                .entry((paths::folder(path), is_test_file(path)))
                .or_default()
                .push(path.as_str());
        }
        let manifests = tree.paths().iter().filter(|path| paths::file_name(path) == "go.mod");
        let folders = manifests.map(|path| paths::folder(path)).filter(|at| !at.is_empty());
        let modules: FxHashMap<_, _> =
            folders.chain([""]).map(|at| (at, Module::read(tree, at))).collect();
        let mut graph = ProjectGraph::default();
        for (folder, module) in modules.iter().filter(|it| !it.1.name.is_empty()) {
            let Some(required) = &module.required else { continue };
            let used = modules.iter().filter(|it| required.contains(&it.1.name));
            graph.add(folder, used.map(|it| Some(*it.0)));
        }
        Self { tree, packages, modules, graph }
    }

    fn module_of(&self, path: &str) -> &Module {
        paths::ancestors(path).find_map(|at| self.modules.get(at)).unwrap_or(&self.modules[""])
    }

    /// Whether no pattern of `go` reaches it, from its module or from one around that.
    fn is_hidden(&self, path: &str) -> bool {
        let modules = paths::ancestors(path).filter(|at| self.tree.has(&paths::join(at, "go.mod")));
        let inside = &path[modules.last().map_or(0, str::len)..];
        inside.split('/').any(|name| name.starts_with(['_', '.']))
            || files::test_data_owner(path).is_some()
            || self.module_of(path).leaves_out(path)
    }

    fn condition(&self, path: &str) -> Condition {
        let outline = self.tree.outline(path).into_iter();
        constraints::of_file(path, outline.flat_map(|it| it.texts(ClueKind::Directive)))
    }

    /// `None` if only the toolchain can tell.
    fn is_built(&self, path: &str, build: &Build) -> Option<bool> {
        let condition = |path| self.condition(path);
        let is_certain = |path| condition(path).holds(&|tag| build.context.value(tag));
        // Naming a package of which no file is built is an error.
        let is_safe = || {
            let peers =
                [false, true].map(|of_tests| self.packages.get(&(paths::folder(path), of_tests)));
            condition(path).holds(&|tag| build.context.likely_value(tag)) != Some(false)
                || peers.into_iter().flatten().flatten().any(|peer| is_certain(peer) == Some(true))
        };
        is_certain(path).or_else(|| (!is_safe()).then_some(false))
    }
}

/// The path of any other package starts with a host, or is that of a module of the repository.
fn is_standard(path: &str) -> bool {
    let first = path.split(['/', '.']).next().unwrap_or(path);
    STANDARD_PACKAGES.split(' ').any(|standard| standard == first)
}

fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

fn has_prefix(name: &str, prefixes: &[&str]) -> bool {
    let rest = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
    rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// An example that expects no output is compiled, but not run.
fn is_only_compiled(code: Code, function: &OutlineSymbol) -> bool {
    function.name().starts_with("Example")
        && !code.outline.clues(ClueKind::Output).any(|it| function.lines().contains(&it.line))
}

impl Conventions for Go<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        if !is_test_file(code.path) || self.is_hidden(code.path) {
            return None;
        }
        let condition = self.condition(code.path);
        if condition.holds(&|tag| (tag == "ignore").then_some(false)) == Some(false) {
            return None;
        }
        let functions = code.symbols().filter(|(_, symbol)| {
            symbol.kind == SymbolKind::Function
                && symbol.parent == 0
                && has_prefix(symbol.name(), &["Test", "Example", "Fuzz", "Benchmark"])
        });
        let (others, tests): (Vec<_>, Vec<_>) = functions.partition(|(_, symbol)| {
            symbol.name() == "TestMain" || symbol.name().starts_with("Benchmark")
        });
        let may_be_empty =
            tests.is_empty() || tests.iter().any(|(_, test)| is_only_compiled(code, test));
        // Asking for the others runs none of them, but it compiles them.
        let cases: Vec<_> = (if tests.is_empty() { others } else { tests }.into_iter())
            .map(|(symbol, found)| Case { symbol, name: found.name().to_owned() })
            .collect();
        let is_open_ended = code.outline.has(ClueKind::Unread);
        let file = (is_open_ended || !cases.is_empty()).then(|| self.whole(code))?;
        Some(TestFile {
            cases,
            is_open_ended,
            may_be_empty: may_be_empty || file.may_be_empty,
            ..file
        })
    }

    fn whole(&self, code: Code) -> TestFile {
        let (module, folder) = (self.module_of(code.path), paths::folder(code.path));
        let is_built = |build: &Build| self.is_built(code.path, build);
        let found =
            module.suites.taking(|build| build.takes(folder) && is_built(build) != Some(false));
        let mut suites: Vec<_> = found.iter().map(|task| task.0.clone()).collect();
        let (usual, build) = module.suites.usual();
        if suites.iter().all(|suite| suite.opt_in.is_some()) {
            let condition = self.condition(code.path);
            let tags =
                condition.needs(&constraints::is_custom, &|tag| build.context.likely_value(tag));
            suites.extend(tags.filter(|tags| !tags.is_empty()).map(|tags| module.tagged(&tags)));
        }
        let file = TestFile::whole(usual.clone()).named([module.package_at(folder).as_str()]);
        if suites.is_empty() {
            let why = "has build constraints that this platform or toolchain does not meet";
            return TestFile { obstacle: Some(why.to_owned()), ..file };
        }
        let may_be_empty = found.iter().any(|task| is_built(&task.1).is_none());
        TestFile { suites, may_be_empty, ..file }
    }

    /// A relative folder, as `go run` and `go build` take it.
    fn modules_named<'s>(&self, from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let starts =
            [paths::folder(from), self.tree.nearest(from, ECOSYSTEM.markers).unwrap_or("")];
        let folders = starts
            .into_iter()
            .filter(|_| text.starts_with("./") || text.starts_with("../"))
            .map(|start| paths::join(start, text));
        let files = |folder: String| {
            let own = self.tree.below(&folder).iter().filter(|path| {
                paths::folder(path) == folder && path.ends_with(".go") && !is_test_file(path)
            });
            own.map(|path| (path.clone(), None)).collect::<Vec<_>>()
        };
        folders.flat_map(files).collect()
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        self.modules.get(folder).map(|module| module.name.clone()).filter(|name| !name.is_empty())
    }

    fn may_depend(&self, from: &str, to: &str) -> bool {
        let home =
            |path| paths::ancestors(path).find(|at| self.modules.contains_key(at)).unwrap_or("");
        match to {
            _ if !from.ends_with(".go") => true,
            _ if is_test_file(to) => is_test_file(from) && paths::folder(from) == paths::folder(to),
            _ => self.graph.may_use(home(from), home(to)),
        }
    }

    fn may_hold_tests(&self, path: &str) -> bool {
        is_test_file(path)
    }

    /// A package is initialised as one. Its first file stands for it, to keep the edges few.
    fn loaded_by(&self, path: &str) -> Vec<String> {
        let files = |of_tests| {
            self.packages.get(&(paths::folder(path), of_tests)).map_or(&[][..], Vec::as_slice)
        };
        let peers = files(is_test_file(path));
        let loaders = match peers.first() {
            Some(&first) if first != path => vec![first],
            _ if is_test_file(path) => peers.to_vec(),
            _ => [peers, files(true)].concat(),
        };
        loaders.into_iter().map(str::to_owned).collect()
    }
}
