//! PHPUnit and Pest.

use super::text::{entries, strings, tokens};
use super::{Code, Conventions, Ecosystem, Tree, Wiring, classes, files};
use crate::facts::SymbolKind;
use crate::lang::paths;
use crate::runners::{Runner, Suite, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["php"],
    by_name: &["php"],
    open: |tree| Box::new(Php { tree }),
    markers: &["composer.json"],
    is_project_file: |name| {
        matches!(name, "composer.json" | "composer.lock") || SETTINGS.contains(&name)
    },
    directives: &["@test", "@dataProvider", "@depends", "@before", "@after", "@requires"],
    imports_run_code: true,
    ignores_case: true,
    has_injection: true,
    is_special_method: |method| method.name().starts_with("__"),
    passive_bases: &["Exception", "RuntimeException", "InvalidArgumentException", "LogicException"],
    reflection: &["call_user_func", "call_user_func_array", "method_exists"],
    loaders: &["KernelTestCase", "WebTestCase"],
    ..Ecosystem::PLAIN
};

const SETTINGS: &[&str] = &["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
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
}

impl Conventions for Php<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let class = paths::file_name(code.path).trim_end_matches(".php");
        let source = self.tree.read(code.path).unwrap_or("");
        let names = classes::holders(code, classes::starts_with_test);
        let has_closures = code.symbols().any(|(_, symbol)| symbol.kind == SymbolKind::Test);
        let has_own_tests =
            names.contains(&class) && (class.ends_with("Test") || source.contains("function test"));
        let is_test = has_closures
            || has_own_tests
            || (class.ends_with("Test") && files::is_in_test_folder(code.path));
        (is_test && !classes::is_abstract(source, class)).then(|| self.whole(code))
    }

    fn whole(&self, code: Code) -> TestFile {
        let folder = self
            .tree
            .nearest(code.path, SETTINGS)
            .or(self.tree.nearest(code.path, ECOSYSTEM.markers))
            .unwrap_or("");
        let read = |name: &str| self.tree.read(&paths::join(folder, name)).unwrap_or("");
        let mut tools = self.tree.above(code.path, &["Pest.php", APPLICATION]);
        for (file, key) in
            SETTINGS.iter().map(|&name| (name, "bootstrap")).chain([("composer.json", "files")])
        {
            let tokens = tokens(read(file));
            let named =
                entries(&tokens).filter(|entry| entry.0 == key).flat_map(|entry| strings(entry.1));
            tools.extend(
                named.filter(|path| path.ends_with(".php")).map(|path| paths::join(folder, path)),
            );
        }
        let runner = if read("composer.json").contains("\"pestphp/pest\"") {
            Runner::Pest
        } else {
            Runner::Phpunit
        };
        TestFile { tools, ..TestFile::whole(Suite::new(runner, folder)) }
            .named([paths::file_name(code.path).trim_end_matches(".php")])
    }

    fn wiring(&self, code: Code) -> Wiring {
        let Some(root) = code.path.strip_suffix(APPLICATION) else { return Wiring::default() };
        Wiring {
            uses: self.tree.within(root.trim_end_matches('/'), APPLICATION_FOLDERS),
            ..Wiring::default()
        }
    }
}
