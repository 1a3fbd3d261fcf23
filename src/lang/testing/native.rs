//! The languages that are linked into one native program. They call each other freely, so they are
//! one ecosystem, but each file is tested in the way of its own language.

use super::{Code, Conventions, Ecosystem};
use crate::facts::DeclFlags;
use crate::lang::c::testing::Programs;
use crate::lang::swift::testing::Bundles;
use crate::runners::TestFile;

const LANGUAGES: &[&str] = &["c", "cpp", "objc", "swift"];

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: LANGUAGES,
    compares_words: true,
    open: |tree| Box::new(Native { programs: Programs::new(tree), bundles: Bundles::new(tree) }),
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
    ..Ecosystem::PLAIN
};

struct Native<'t> {
    programs: Programs<'t>,
    bundles: Bundles<'t>,
}

impl Native<'_> {
    fn of(&self, path: &str) -> &dyn Conventions {
        if Bundles::may_hold(path) { &self.bundles } else { &self.programs }
    }
}

impl Conventions for Native<'_> {
    fn may_hold_tests(&self, path: &str) -> bool {
        self.of(path).may_hold_tests(path)
    }

    fn may_hide_tests(&self, path: &str) -> bool {
        self.of(path).may_hide_tests(path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        self.of(code.path).tests(code)
    }

    fn whole(&self, code: Code) -> TestFile {
        self.of(code.path).whole(code)
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        self.bundles.project_name(folder)
    }

    fn only_declares(&self, code: Code) -> bool {
        self.of(code.path).only_declares(code)
    }
}
