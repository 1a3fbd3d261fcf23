//! PHPUnit and Pest.

mod settings;

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::SymbolKind;
use crate::lang::formats;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, classes, files};
use crate::runners::TestFile;
use settings::Project;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["php"],
    compares_words: true,
    open: |tree| Box::new(Php::new(tree)),
    markers: &["composer.json"],
    is_project_file: |name| {
        matches!(name, "composer.json" | "composer.lock") || settings::FILES.contains(&name)
    },
    directives: &["@test", "@dataProvider", "@depends", "@before", "@after", "@requires"],
    imports_run_code: true,
    ignores_case: true,
    has_injection: true,
    is_special_method: |method| method.name().starts_with("__"),
    passive_bases: &["Exception", "RuntimeException", "InvalidArgumentException", "LogicException"],
    ..Ecosystem::PLAIN
};

/// Laravel starts here, and finds the rest of an application by its folders.
const APPLICATION: &str = "bootstrap/app.php";
const APPLICATION_FOLDERS: &[&str] = &[
    "bootstrap",
    "config",
    "routes",
    "database",
    "lang",
    "resources",
    "app/Providers",
    "app/Listeners",
    "app/Policies",
    "app/Console",
];

struct Php<'t> {
    tree: &'t dyn Tree,
    /// By folder. The root is always one.
    projects: FxHashMap<&'t str, Project>,
}

impl<'t> Php<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let is_marker = |path: &&String| {
            let name = paths::file_name(path);
            name == "composer.json" || settings::FILES.contains(&name)
        };
        let folders = tree.paths().iter().filter(is_marker).map(|path| paths::folder(path));
        let mut projects = FxHashMap::default();
        for folder in folders.chain([""]) {
            projects.entry(folder).or_insert_with(|| Project::read(tree, folder));
        }
        Self { tree, projects }
    }

    /// The nearest whose settings take the file, or else the nearest.
    fn project_of(&self, path: &str) -> &Project {
        let around = || paths::ancestors(path).filter_map(|folder| self.projects.get(folder));
        let taking = around().find(|project| project.takes(path) == Some(true));
        taking.or(around().next()).unwrap_or(&self.projects[""])
    }
}

impl Conventions for Php<'_> {
    fn may_hide_tests(&self, path: &str) -> bool {
        files::is_among_tests(path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let class = paths::file_name(code.path).trim_end_matches(".php");
        let has_test_method =
            || code.symbols().any(|(_, it)| it.kind.is_callable() && classes::starts_with_test(it));
        let names = classes::holders(code, classes::starts_with_test);
        let has_closures = code.symbols().any(|(_, symbol)| symbol.kind == SymbolKind::Test);
        let has_own_tests =
            names.contains(&class) && (class.ends_with("Test") || has_test_method());
        let is_test = has_closures
            || has_own_tests
            || (class.ends_with("Test") && files::is_in_test_folder(code.path));
        let is_taken = self.project_of(code.path).takes(code.path);
        let is_helper = !is_test && !class.ends_with("Test") && names.is_empty();
        (is_taken.unwrap_or(is_test) && !is_helper && !classes::is_abstract(code, class))
            .then(|| self.whole(code))
    }

    fn whole(&self, code: Code) -> TestFile {
        let project = self.project_of(code.path);
        let tools = [self.tree.above(code.path, &["Pest.php", APPLICATION]), project.setup.clone()];
        let mut names = classes::holders(code, classes::starts_with_test);
        let shows_tests = code.symbols().any(|(_, symbol)| {
            symbol.kind == SymbolKind::Test || classes::starts_with_test(symbol)
        });
        let is_class = |name: &&str| {
            code.symbols()
                .any(|(_, class)| class.kind == SymbolKind::Class && class.name() == *name)
        };
        names.retain(is_class);
        names.push(paths::file_name(code.path).trim_end_matches(".php"));
        names.dedup();
        TestFile {
            tools: tools.concat(),
            may_be_empty: !shows_tests,
            ..TestFile::whole(project.suite_of(code.path))
        }
        .named(names)
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        let manifest = self.tree.read(&paths::join(folder, "composer.json"))?;
        formats::json(manifest).ok()?["name"].as_str().map(str::to_owned)
    }

    fn used_by(&self, path: &str) -> Vec<String> {
        self.tree.starters(path, APPLICATION, APPLICATION_FOLDERS)
    }
}
