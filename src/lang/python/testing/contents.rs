//! The tests that are visible in a Python file.

use super::settings::Settings;
use crate::facts::{DeclFlags, SiteRole, SymbolKind};
use crate::lang::testing::Code;
use crate::runners::Case;

/// What a file shows of its tests.
pub struct Contents {
    pub cases: Vec<Case>,
    /// Some are functions, or classes with no base, which only pytest collects.
    pub has_plain_tests: bool,
    /// Some class may be a `TestCase`.
    pub has_test_cases: bool,
    /// There is a test function or method, and not only classes that may inherit one.
    pub has_own_tests: bool,
}

impl Contents {
    pub fn of(code: Code, settings: &Settings, has_pytest_name: bool) -> Self {
        let facts = code.facts();
        // Whether a class derives from `TestCase` can depend on other files, so any base will do.
        let bases_at = |line: u32| {
            let sites = facts
                .sites
                .iter()
                .filter(move |site| site.role == SiteRole::Extends && site.line == line);
            sites.map(|site| facts.name(site.name)).filter(|&base| base != "object")
        };
        let has_base = |class: &str| {
            facts
                .decls
                .iter()
                .any(|decl| !decl.bases.is_empty() && facts.key(decl).as_str() == class)
        };
        let has_test_methods = |class: u32| {
            code.symbols()
                .any(|(_, method)| method.parent == class && method.name().starts_with("test"))
        };
        let mut found = Self {
            cases: Vec::new(),
            has_plain_tests: false,
            has_test_cases: false,
            has_own_tests: false,
        };
        for (index, symbol) in code.symbols().filter(|(_, symbol)| symbol.parent == 0) {
            let (name, is_class) = (symbol.name(), symbol.kind == SymbolKind::Class);
            let is_test_case = is_class
                && has_base(symbol.key().as_str())
                && (has_test_methods(index)
                    || bases_at(symbol.line).any(|base| base.contains("Test")));
            let is_plain = has_pytest_name
                && match symbol.kind {
                    SymbolKind::Function => {
                        settings.names_function(name) && !symbol.flags.contains(DeclFlags::FIXTURE)
                    }
                    _ => is_class && settings.names_class(name) && !is_test_case,
                };
            if is_plain || is_test_case {
                let has_own_tests = !is_class || has_test_methods(index);
                found.cases.push(Case { symbol: index, name: name.to_owned() });
                found.has_plain_tests |= is_plain && has_own_tests;
                found.has_test_cases |= is_test_case;
                found.has_own_tests |= has_own_tests;
            }
        }
        found
    }
}
