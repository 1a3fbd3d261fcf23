//! Which files are tests, and of which suites: the runners' conventions, and the settings over them.

use std::sync::Arc;

use globset::GlobSet;

use crate::facts::SymbolKind;
use crate::lang::testing::{Code, Conventions, Tree, files};
use crate::runners::{Line, Suite, TestFile};
use crate::snapshot::{Settings, SuiteSettings};

#[derive(Clone, Copy)]
pub struct Recognition<'a> {
    pub settings: &'a Settings,
    pub filter: &'a GlobSet,
    /// For each suite of the settings: its globs take in files with the names of tests, so that
    /// the others are their helpers.
    pub has_helpers: &'a [bool],
}

pub fn suites_with_helpers(settings: &Settings, tree: &dyn Tree) -> Vec<bool> {
    let named = || tree.paths().iter().filter(|path| files::has_test_name(path));
    settings
        .tests
        .suites
        .iter()
        .map(|suite| named().any(|path| suite.files.is_match(path)))
        .collect()
}

fn shows_tests(code: Code) -> bool {
    code.outline.symbols.iter().any(|symbol| {
        let is_named =
            symbol.name().get(..4).is_some_and(|start| start.eq_ignore_ascii_case("test"));
        symbol.kind == SymbolKind::Test || (symbol.kind.is_callable() && is_named)
    })
}

impl Recognition<'_> {
    pub fn tests(self, conventions: &dyn Conventions, code: Code) -> Option<TestFile> {
        let is_forced = self.is_forced(code.path)?;
        let whole = || TestFile { may_be_empty: !shows_tests(code), ..conventions.whole(code) };
        let found = conventions.tests(code);
        let is_declared = |(suite, &has_helpers): (&SuiteSettings, &bool)| {
            let is_helper = || {
                code.path.ends_with("conftest.py")
                    || (has_helpers && !files::has_test_name(code.path) && !shows_tests(code))
            };
            suite.files.is_match(code.path)
                && !is_helper()
                && suite.runner.is_akin_to(whole().runner())
        };
        let is_wanted = || {
            is_forced || self.settings.tests.suites.iter().zip(self.has_helpers).any(is_declared)
        };
        let file = match found {
            Some(file) if is_forced && self.filter.is_empty() => {
                TestFile { obstacle: None, ..file }
            }
            Some(file) => file,
            None => is_wanted().then(whole)?,
        };
        Some(self.as_declared(code.path, file))
    }

    /// Whether the settings can make it a test, whatever the conventions say of its path.
    pub fn may_name(self, path: &str) -> bool {
        self.is_forced(path) == Some(true)
            || self.settings.tests.suites.iter().any(|suite| suite.files.is_match(path))
    }

    /// For a file that a runner collects although it is not code.
    pub fn document(self, path: &str, file: TestFile) -> Option<TestFile> {
        self.is_forced(path).map(|_| self.as_declared(path, file))
    }

    /// Whether it is a test whatever the conventions say. `None` if it is none whatever they say.
    pub fn is_forced(self, path: &str) -> Option<bool> {
        let tests = &self.settings.tests;
        match self.filter.is_empty() {
            true => (!tests.exclude.is_match(path)).then(|| tests.include.is_match(path)),
            false => self.filter.is_match(path).then_some(true),
        }
    }

    fn as_declared(self, path: &str, file: TestFile) -> TestFile {
        let takes = |suite: &&SuiteSettings| {
            suite.files.is_match(path) && suite.runner.is_akin_to(file.runner())
        };
        let declared = self.settings.tests.suites.iter().filter(takes);
        let suites: Vec<_> = declared.map(|declared| suite_of(declared, &file)).collect();
        match suites.first() {
            None => file,
            Some(first) => TestFile {
                is_bound: file.is_bound || first.runner != file.runner(),
                obstacle: None,
                suites,
                ..file
            },
        }
    }
}

/// What the settings leave open is as it was detected.
fn suite_of(declared: &SuiteSettings, file: &TestFile) -> Arc<Suite> {
    let SuiteSettings { runner, folder, command, .. } = declared;
    let detected =
        file.suites.iter().find(|suite| suite.runner == *runner).unwrap_or(&file.suites[0]);
    let suite = match (command, folder) {
        (Some(command), _) => Suite {
            launcher: Line::new(),
            command: command.clone(),
            deselects: detected.deselects,
            ..Suite::new(*runner, folder.as_deref().unwrap_or(""))
        },
        (None, Some(folder)) if *folder != detected.folder => Suite::new(*runner, folder),
        (None, _) if detected.runner == *runner => Suite::clone(detected),
        (None, _) => detected.under(*runner),
    };
    Arc::new(Suite {
        name: declared.name.clone().unwrap_or(runner.to_string()),
        opt_in: (!declared.is_default)
            .then(|| "is in a suite that does not run by default".to_owned()),
        targets: None,
        ..suite
    })
}
