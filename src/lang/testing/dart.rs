//! `dart test` and `flutter test`.

use super::{Code, Conventions, Ecosystem, Runner, Suite, Tree};
use crate::lang::paths;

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
    fn suite(&self, code: Code) -> Option<Suite> {
        code.path.ends_with("_test.dart").then(|| self.whole_suite(code))
    }

    fn whole_suite(&self, code: Code) -> Suite {
        let folder = self.tree.nearest(code.path, ECOSYSTEM.markers).unwrap_or("");
        let manifest = self.tree.read(&paths::join(folder, "pubspec.yaml")).unwrap_or("");
        let runner = if manifest.contains("sdk: flutter") { Runner::Flutter } else { Runner::Dart };
        Suite {
            tools: self.tree.above(code.path, &["flutter_test_config.dart"]),
            ..Suite::whole(runner, folder)
        }
    }
}
