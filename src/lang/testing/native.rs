//! GoogleTest and other programs under CTest, XCTest, and Swift Testing. Their languages call each
//! other freely, so they are one ecosystem.

use super::{Code, Conventions, Ecosystem, Tree, Wiring, classes, files};
use crate::facts::{DeclFlags, SymbolKind};
use crate::lang::paths;
use crate::runners::{Runner, Suite, Target, TestFile};

const LANGUAGES: &[&str] = &["c", "cpp", "objc", "swift"];

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: LANGUAGES,
    by_name: LANGUAGES,
    open: |tree| Box::new(Native::new(tree)),
    markers: &["Package.swift", "Podfile", "CMakePresets.json"],
    is_project_file: |name| {
        matches!(
            name,
            "CMakeLists.txt"
                | "CMakePresets.json"
                | "Package.swift"
                | "Package.resolved"
                | "Podfile"
                | "Podfile.lock"
        ) || name.starts_with("Package@swift")
    },
    imports_run_code: true,
    initialises_on_load: true,
    reopens_types: true,
    is_embedded: true,
    is_special_method: |method| {
        // In Objective-C, assigning to a property calls its setter.
        let name = method.name();
        method.flags.contains(DeclFlags::PROPERTY)
            || (name.starts_with("set") && name.ends_with(':'))
    },
    implicit_methods: &[
        "begin",
        "end",
        "init",
        "deinit",
        "dealloc",
        "load",
        "initialize",
        "subscript",
        "callAsFunction",
        "description",
        "hash",
        "isEqual:",
        "copyWithZone:",
        "forwardInvocation:",
        "encode",
        "makeIterator",
        "makeAsyncIterator",
        "next",
    ],
    passive_bases: &["NSObject", "Sendable", "AnyObject", "Error"],
    reflection: &["NSSelectorFromString"],
    loaders: &["NSClassFromString", "XCUIApplication"],
    ..Ecosystem::PLAIN
};

const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx"];
/// The macros of GoogleTest, which take the name of a suite first.
const GOOGLE_TEST: &[&str] = &["TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"];
const OTHER_TEST_MACROS: &[&str] = &[
    "TEST_CASE",
    "TEST_CASE_METHOD",
    "SCENARIO",
    "BOOST_AUTO_TEST_CASE",
    "BOOST_FIXTURE_TEST_CASE",
];

struct Native<'t> {
    tree: &'t dyn Tree,
    xcode_projects: Vec<&'t str>,
    discovers_tests: bool,
}

impl<'t> Native<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let all = || tree.paths().iter().map(String::as_str);
        let scripts =
            all().filter(|path| path.ends_with("CMakeLists.txt") || path.ends_with(".cmake"));
        let scripts: String =
            scripts.filter_map(|path| tree.read(path)).map(str::to_lowercase).collect();
        Self {
            tree,
            xcode_projects: all()
                .filter(|path| path.ends_with(".xcodeproj/project.pbxproj"))
                .collect(),
            discovers_tests: scripts.contains("gtest_discover_tests")
                && !scripts.replace(' ', "").contains("add_test("),
        }
    }

    fn apple_suite(&self, path: &str) -> TestFile {
        let home = |project: &&'t str| paths::folder(paths::folder(project));
        let around =
            self.xcode_projects.iter().filter(|project| paths::is_inside(path, home(project)));
        let project = around.max_by_key(|project| home(project).len());
        let package =
            self.tree.nearest(path, &["Package.swift"]).filter(|_| path.ends_with(".swift"));
        let is_packaged = |folder: &&str| {
            project.is_none() || paths::is_inside(path, &paths::join(folder, "Tests"))
        };
        if let Some(folder) = package.filter(is_packaged) {
            return TestFile::whole(Suite::new(Runner::Swift, folder));
        }
        // A bundle of tests is usually named after its folder. Otherwise all the bundles run.
        let text = project.and_then(|project| self.tree.read(project)).unwrap_or("");
        let bundle = paths::ancestors(path)
            .map(paths::file_name)
            .find(|name| text.contains(&format!("/* {name}.xctest */")));
        TestFile {
            target: bundle.map_or(Target::None, |name| Target::Project(name.to_owned())),
            ..TestFile::whole(Suite::new(Runner::Xcodebuild, project.map_or("", home)))
        }
    }
}

fn is_apple(path: &str) -> bool {
    matches!(files::extension(path), "swift" | "m" | "mm")
}

impl Conventions for Native<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        if HEADERS.contains(&files::extension(code.path)) {
            return None;
        } else if is_apple(code.path) {
            let names = classes::holders(code, classes::starts_with_test);
            return (!names.is_empty()).then(|| self.whole(code).named(names));
        }
        // The text is read, since a grammar often fails on macros and a test must not be lost to that.
        let source = self.tree.read(code.path)?;
        let calls = source.match_indices("TEST").chain(source.match_indices("SCENARIO"));
        let (mut names, mut has_others) = (Vec::new(), false);
        for (offset, _) in calls {
            let line = &source[source[..offset].rfind('\n').map_or(0, |end| end + 1)..];
            let Some((head, arguments)) = line.split_once('(') else { continue };
            if GOOGLE_TEST.contains(&head.trim()) {
                names.extend(arguments.split(',').next().map(str::trim));
            }
            has_others |= OTHER_TEST_MACROS.contains(&head.trim());
        }
        // What a macro of the project's own declares, or what is instantiated here, has other names.
        has_others |=
            !names.is_empty() && (source.contains("INSTANTIATE_TYPED") || source.contains("##"));
        let is_program = files::has_test_name(code.path)
            && code.symbols().any(|(_, symbol)| {
                symbol.kind == SymbolKind::Test
                    || symbol.key == "main"
                    || symbol.key.starts_with("main(")
            });
        (has_others || is_program || !names.is_empty())
            .then(|| self.whole(code).named(names.into_iter().filter(|_| !has_others)))
    }

    fn whole(&self, code: Code) -> TestFile {
        if is_apple(code.path) {
            return self.apple_suite(code.path);
        }
        let projects = paths::ancestors(code.path)
            .filter(|folder| self.tree.has(&paths::join(folder, "CMakeLists.txt")));
        TestFile {
            target: if self.discovers_tests { Target::Discovered } else { Target::None },
            ..TestFile::whole(Suite::new(Runner::Ctest, projects.last().unwrap_or("")))
        }
    }

    fn wiring(&self, code: Code) -> Wiring {
        let is_header = HEADERS.contains(&files::extension(code.path));
        Wiring {
            only_declares: is_header && code.outline.syntax_error.is_none(),
            ..Wiring::default()
        }
    }
}
