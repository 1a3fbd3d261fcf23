//! XCTest and Swift Testing, under the package manager or Xcode, which runs Objective-C's tests too.

use crate::base::paths;
use crate::lang::testing::{Code, Conventions, Tree, classes, files};
use crate::runners::{Runner, Suite, Target, TestFile};

pub struct Bundles<'t> {
    tree: &'t dyn Tree,
    xcode_projects: Vec<&'t str>,
}

impl<'t> Bundles<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let paths = tree.paths().iter().map(String::as_str);
        Self {
            tree,
            xcode_projects: paths
                .filter(|path| path.ends_with(".xcodeproj/project.pbxproj"))
                .collect(),
        }
    }

    pub fn may_hold(path: &str) -> bool {
        matches!(files::extension(path), "swift" | "m" | "mm")
    }
}

impl<'t> Conventions for Bundles<'t> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let names = classes::holders(code, classes::starts_with_test);
        (!names.is_empty()).then(|| self.whole(code).named(names))
    }

    fn whole(&self, Code { path, .. }: Code) -> TestFile {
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
