//! `dart test` and `flutter test`.

use super::{Code, Conventions, Ecosystem, Tree};
use crate::lang::paths;
use crate::runners::{Runner, Suite, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["dart"],
    by_name: &["dart"],
    open: |tree| Box::new(Dart { tree }),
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
}

impl Conventions for Dart<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        code.path.ends_with("_test.dart").then(|| self.whole(code))
    }

    fn whole(&self, code: Code) -> TestFile {
        let folder = self.tree.nearest(code.path, ECOSYSTEM.markers).unwrap_or("");
        let manifest = self.tree.read(&paths::join(folder, "pubspec.yaml")).unwrap_or("");
        let runner = if manifest.contains("sdk: flutter") { Runner::Flutter } else { Runner::Dart };
        TestFile {
            tools: self.tree.above(code.path, &["flutter_test_config.dart"]),
            ..TestFile::whole(Suite::new(runner, folder))
        }
    }
}
