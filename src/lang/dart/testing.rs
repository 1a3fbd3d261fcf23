//! `dart test` and `flutter test`.

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::{ClueKind, SymbolKind};
use crate::lang::formats;
use crate::lang::strings;
use crate::lang::testing::scope::Pattern;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, files};
use crate::runners::{Runner, Suite, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["dart"],
    compares_words: true,
    open: |tree| Box::new(Dart::new(tree)),
    markers: &["pubspec.yaml"],
    is_project_file: |name| {
        name.starts_with("pubspec") || matches!(name, "dart_test.yaml" | "build.yaml")
    },
    directives: &["@dart"],
    implicit_methods: &["toString", "toJson", "noSuchMethod", "call"],
    passive_bases: &["Object", "Exception", "Error"],
    ..Ecosystem::PLAIN
};

struct Dart<'t> {
    tree: &'t dyn Tree,
    /// By folder. The root is always one.
    packages: FxHashMap<&'t str, Package>,
}

struct Package {
    suite: Suite,
    /// The files and folders that a bare run searches.
    starts: Vec<String>,
    /// The names of its test files.
    names: Option<Pattern>,
}

impl Package {
    fn read(tree: &dyn Tree, folder: &str) -> Self {
        let read = |name| tree.read(&paths::join(folder, name)).unwrap_or("");
        let is_flutter = ["dependencies", "dev_dependencies"].into_iter().any(|key| {
            let table = formats::yaml_member(read("pubspec.yaml"), key).unwrap_or_default();
            table.as_object().into_iter().flatten().any(|entry| entry.1["sdk"] == "flutter")
        });
        let settings = formats::yaml(read("dart_test.yaml")).unwrap_or_default();
        // Flutter looks for the files itself.
        let search = if is_flutter { &serde_json::Value::Null } else { &settings };
        let starts = search.get("paths").map_or(vec!["test"], |list| strings(list).collect());
        let name = search["filename"].as_str().unwrap_or("*_test.dart");
        let deselects =
            ["include_tags", "exclude_tags", "names", "plain_names", "test_on", "add_presets"];
        Self {
            suite: Suite {
                deselects: deselects.iter().any(|key| settings.get(key).is_some()),
                ..Suite::new(if is_flutter { Runner::Flutter } else { Runner::Dart }, folder)
            },
            starts: starts.into_iter().map(|start| paths::join(folder, start)).collect(),
            names: Pattern::glob(folder, &format!("**/{name}")),
        }
    }

    fn searches(&self, path: &str) -> bool {
        self.starts.iter().any(|start| paths::is_within(path, start))
    }
}

impl<'t> Dart<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let manifests = tree.paths().iter().filter(|path| paths::file_name(path) == "pubspec.yaml");
        let folders = manifests.map(|path| paths::folder(path)).chain([""]);
        Self { tree, packages: folders.map(|at| (at, Package::read(tree, at))).collect() }
    }

    fn package_of(&self, path: &str) -> &Package {
        paths::ancestors(path).find_map(|at| self.packages.get(at)).unwrap_or(&self.packages[""])
    }
}

impl Conventions for Dart<'_> {
    fn may_hold_tests(&self, path: &str) -> bool {
        let package = self.package_of(path);
        package.names.as_ref().is_some_and(|names| names.matches(path))
            || package.starts.iter().any(|start| start == path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let (path, package) = (code.path, self.package_of(code.path));
        if !self.may_hold_tests(path) || (files::is_fixture(path) && !package.searches(path)) {
            return None;
        }
        let (file, suite) = (self.whole(code), package.suite.clone());
        let top = paths::relative(path, &suite.folder).split('/').next().unwrap_or("");
        let why = match top {
            _ if package.searches(path) => return Some(file),
            "test_driver" if suite.runner == Runner::Flutter => {
                let why = "drives an application on a device, under `flutter drive`";
                return Some(TestFile { obstacle: Some(why.to_owned()), ..file });
            }
            "integration_test" if suite.runner == Runner::Flutter => {
                "needs a device or an emulator"
            }
            "lib" => return None,
            _ => "is outside the paths that the runner searches",
        };
        Some(TestFile {
            suites: vec![Suite { targets: None, ..suite }.on_request(top, why).into()],
            ..file
        })
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        let manifest = self.tree.read(&paths::join(folder, "pubspec.yaml"))?;
        formats::yaml_member(manifest, "name").ok()?.as_str().map(str::to_owned)
    }

    fn whole(&self, code: Code) -> TestFile {
        let shows_tests = code.symbols().any(|(_, symbol)| symbol.kind == SymbolKind::Test);
        TestFile {
            tools: self.tree.above(code.path, &["flutter_test_config.dart"]),
            may_be_empty: !shows_tests || code.outline.has(ClueKind::Conditional),
            ..TestFile::whole(self.package_of(code.path).suite.clone())
        }
    }
}
