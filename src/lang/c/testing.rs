//! GoogleTest, and other programs that CTest or `make` runs.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;
use crate::facts::{ClueKind, SymbolKind};
use crate::lang::testing::{Code, Conventions, Tree, files};
use crate::runners::{Runner, Suite, Target, TestFile, line};

const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx"];

pub struct Programs<'t> {
    tree: &'t dyn Tree,
    discovers_tests: bool,
    /// The sources of the programs that `add_test` runs.
    tested_sources: FxHashSet<String>,
    /// What the makefile of each folder that has been asked for runs.
    made: Mutex<FxHashMap<String, Option<Arc<Suite>>>>,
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
            made: Mutex::default(),
            discovers_tests: scripts.contains("gtest_discover_tests")
                && !scripts.replace(' ', "").contains("add_test("),
        }
    }

    /// For a project that builds and runs its tests with `make`.
    fn made_suite(&self, path: &str) -> Option<Arc<Suite>> {
        let with_task = |folder: &str| {
            let text = self.tree.read(&paths::join(folder, "Makefile"))?;
            let has = |task: &&str| {
                text.lines().any(|line| {
                    line.strip_prefix(*task).is_some_and(|rest| rest.trim_start().starts_with(':'))
                })
            };
            let task = ["test", "check"].into_iter().find(has)?;
            Some(Suite { command: line(&["make", task]), ..Suite::new(Runner::Script, folder) })
        };
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let folders: Vec<_> = paths::ancestors(path).collect();
        folders.into_iter().rev().find_map(|at| {
            made.entry(at.to_owned()).or_insert_with(|| with_task(at).map(Arc::new)).clone()
        })
    }

    /// Whether it is a test if it has a `main`.
    fn may_be_program(&self, path: &str) -> bool {
        self.tested_sources.contains(path)
            || (files::has_test_name(path) && !files::is_fixture(path))
    }
}

impl Conventions for Programs<'_> {
    fn may_hold_tests(&self, path: &str) -> bool {
        !HEADERS.contains(&files::extension(path))
    }

    fn may_hide_tests(&self, path: &str) -> bool {
        self.may_be_program(path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let (path, outline) = (code.path, code.outline);
        if !self.may_hold_tests(path) {
            return None;
        } else if outline.has(ClueKind::Unread) {
            let may_have_tests = self.may_be_program(path) || files::is_among_tests(path);
            return (may_have_tests && !files::is_fixture(path)).then(|| self.whole(code));
        }
        let mut suites: Vec<_> = outline.texts(ClueKind::Tests).collect();
        for (_, test) in code.symbols().filter(|(_, symbol)| symbol.kind == SymbolKind::Test) {
            suites.extend(test.name().split('.').next().filter(|suite| !suites.contains(suite)));
        }
        let has_main = || code.symbols().any(|(_, symbol)| symbol.qualified_name() == "main");
        let is_test = !suites.is_empty() || (self.may_be_program(path) && has_main());
        if suites.contains(&"") || outline.has(ClueKind::RunsWhole) {
            suites.clear();
        }
        is_test.then(|| self.whole(code).named(suites))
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
fn tested_sources(scripts: &[(&str, &str)]) -> FxHashSet<String> {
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
