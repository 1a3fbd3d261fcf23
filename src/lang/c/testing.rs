//! GoogleTest, and other programs that CTest or `make` runs.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::facts::SymbolKind;
use crate::lang::testing::{Code, Conventions, Tree, files};
use crate::runners::{Runner, Suite, Target, TestFile, line};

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

pub struct Programs<'t> {
    tree: &'t dyn Tree,
    discovers_tests: bool,
    /// The sources of the programs that `add_test` runs.
    tested_sources: Vec<String>,
}

impl<'t> Programs<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let scripts = tree
            .paths()
            .iter()
            .filter(|path| path.ends_with("CMakeLists.txt") || path.ends_with(".cmake"));
        let scripts: Vec<_> =
            scripts.filter_map(|path| Some((paths::folder(path), tree.read(path)?))).collect();
        let tested_sources = tested_sources(&scripts);
        let scripts: String = scripts.iter().map(|script| script.1.to_lowercase()).collect();
        Self {
            tree,
            tested_sources,
            discovers_tests: scripts.contains("gtest_discover_tests")
                && !scripts.replace(' ', "").contains("add_test("),
        }
    }

    /// For a project that builds and runs its tests with `make`.
    fn made_suite(&self, path: &str) -> Option<Suite> {
        let with_task = |folder| {
            let text = self.tree.read(&paths::join(folder, "Makefile"))?;
            let has = |task: &&str| {
                text.lines().any(|line| {
                    line.strip_prefix(*task).is_some_and(|rest| rest.trim_start().starts_with(':'))
                })
            };
            let task = ["test", "check"].into_iter().find(has)?;
            Some(Suite { command: line(&["make", task]), ..Suite::new(Runner::Script, folder) })
        };
        paths::ancestors(path).filter_map(with_task).last()
    }
}

impl Conventions for Programs<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        if HEADERS.contains(&files::extension(code.path)) {
            return None;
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
        let is_run = self.tested_sources.iter().any(|path| path == code.path);
        let is_program = (is_run
            || (files::has_test_name(code.path) && !files::is_fixture(code.path)))
            && code.symbols().any(|(_, symbol)| {
                symbol.kind == SymbolKind::Test || symbol.qualified_name() == "main"
            });
        (has_others || is_program || !names.is_empty())
            .then(|| self.whole(code).named(names.into_iter().filter(|_| !has_others)))
    }

    fn whole(&self, code: Code) -> TestFile {
        let outermost = |name| {
            paths::ancestors(code.path).filter(|at| self.tree.has(&paths::join(at, name))).last()
        };
        let root = outermost("CMakeLists.txt");
        if let Some(suite) = root.is_none().then(|| self.made_suite(code.path)).flatten() {
            return TestFile::whole(suite);
        }
        TestFile {
            target: if self.discovers_tests { Target::Discovered } else { Target::None },
            ..TestFile::whole(Suite::new(Runner::Ctest, root.unwrap_or("")))
        }
    }

    fn only_declares(&self, code: Code) -> bool {
        HEADERS.contains(&files::extension(code.path)) && code.outline.syntax_error.is_none()
    }
}

/// `scripts` has the folder and the text of each of CMake's files.
fn tested_sources(scripts: &[(&str, &str)]) -> Vec<String> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?im)^\s*add_(?:(test)|executable)\s*\(([^)]*)")
            .expect("it is a valid pattern")
    });
    let (mut run, mut programs) = (FxHashSet::default(), Vec::new());
    for (folder, text) in scripts {
        for call in CALL.captures_iter(text) {
            let arguments = call.get(2).map_or("", |found| found.as_str());
            let words: Vec<_> =
                arguments.split_whitespace().map(|word| word.trim_matches('"')).collect();
            if call.get(1).is_some() {
                let command = words.iter().position(|word| *word == "COMMAND").unwrap_or(0) + 1;
                run.extend(
                    words
                        .get(command)
                        .and_then(|word| word.trim_end_matches('>').rsplit([':', '/']).next()),
                );
            } else {
                programs.push((folder, words));
            }
        }
    }
    programs.retain(|(_, words)| words.first().is_some_and(|name| run.contains(name)));
    let place = |folder, word: &str| {
        paths::join(folder, word.trim_start_matches("${CMAKE_CURRENT_SOURCE_DIR}"))
    };
    programs
        .iter()
        .flat_map(|(folder, words)| words[1..].iter().map(|word| place(folder, word)))
        .collect()
}
