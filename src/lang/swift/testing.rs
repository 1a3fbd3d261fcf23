//! XCTest and Swift Testing, under the package manager or Xcode, which runs Objective-C's tests too.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::lang::testing::script_tokens::Token::{Mark, Text, Word};
use crate::lang::testing::script_tokens::tokens;
use crate::lang::testing::{Code, Conventions, Tree, classes, files};
use crate::runners::{Runner, Suite, Target, TestFile};

pub struct Bundles<'t> {
    tree: &'t dyn Tree,
    /// Each with the names of its bundles of tests, once they are asked for.
    xcode_projects: Vec<(&'t str, OnceLock<FxHashSet<&'t str>>)>,
}

impl<'t> Bundles<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let paths = tree.paths().iter().map(String::as_str);
        Self {
            tree,
            xcode_projects: paths
                .filter(|path| path.ends_with(".xcodeproj/project.pbxproj"))
                .map(|path| (path, OnceLock::new()))
                .collect(),
        }
    }

    pub fn may_hold(path: &str) -> bool {
        matches!(files::extension(path), "swift" | "m" | "mm")
    }
}

impl<'t> Conventions for Bundles<'t> {
    fn may_hide_tests(&self, path: &str) -> bool {
        files::is_among_tests(path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let names = classes::holders(code, classes::starts_with_test);
        (!names.is_empty()).then(|| self.whole(code).named(names))
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        let mut tokens = tokens(self.tree.read(&paths::join(folder, "Package.swift"))?);
        tokens.retain(|&token| token != Mark('\n'));
        tokens.windows(5).find_map(|call| match call {
            [Word("Package"), Mark('('), Word("name"), Mark(':'), Text(name)] => {
                Some((*name).to_owned())
            }
            _ => None,
        })
    }

    fn whole(&self, Code { path, .. }: Code) -> TestFile {
        let home = |project: &(&'t str, _)| paths::folder(paths::folder(project.0));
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
        let bundles = project.map(|(file, bundles)| {
            bundles.get_or_init(|| {
                let comments = self.tree.read(file).unwrap_or("").split("/* ").skip(1);
                comments.filter_map(|it| it.split_once(" */")?.0.strip_suffix(".xctest")).collect()
            })
        });
        let bundle = paths::ancestors(path)
            .map(paths::file_name)
            .find(|name| bundles.is_some_and(|bundles| bundles.contains(name)));
        TestFile {
            target: bundle.map_or(Target::None, |name| Target::Project(name.to_owned())),
            ..TestFile::whole(Suite::new(Runner::Xcodebuild, project.map_or("", home)))
        }
    }
}
