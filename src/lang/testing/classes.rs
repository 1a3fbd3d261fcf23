//! Tests that are gathered in classes, as XCTest, JUnit, xUnit, PHPUnit and their kin have them.

use super::{Code, files};
use crate::facts::{DeclFlags, OutlineSymbol, SymbolKind};

const CLASS_SUFFIXES: &[&str] = &["Test", "Tests", "TestCase", "Spec", "Specs", "Suite", "IT"];
/// A class that derives from one of these directly inherits no tests.
const EMPTY_BASES: &[&str] = &["TestCase", "XCTestCase", "TTestCase"];

/// The outermost types and functions that hold or are tests: what a runner's filter goes by.
/// `is_test` tells the methods that are tests although nothing marks them.
pub fn holders<'a>(code: Code<'a>, is_test: impl Fn(&OutlineSymbol) -> bool) -> Vec<&'a str> {
    let is_among_tests = files::is_among_tests(code.path);
    let mut names = Vec::new();
    for (_, symbol) in code.symbols() {
        let is_marked = symbol.flags.contains(DeclFlags::TEST) || symbol.kind == SymbolKind::Test;
        let is_by_name = symbol.kind == SymbolKind::Method && is_test(symbol);
        if is_marked || (is_among_tests && (is_by_name || may_inherit_tests(code, symbol))) {
            names.extend(symbol.qualified_name().split('.').next());
        }
    }
    // Whatever else is in such a file may derive from a class with tests.
    if !names.is_empty() {
        let heirs = code.symbols().filter(|&(_, class)| {
            class.kind == SymbolKind::Class
                && class.key().as_str() == class.name()
                && code.outline.bases(class).next().is_some()
        });
        names.extend(heirs.map(|(_, class)| class.name()));
    }
    names.sort_unstable();
    names.dedup();
    names
}

pub fn starts_with_test(method: &OutlineSymbol) -> bool {
    method.name().starts_with("test")
}

fn may_inherit_tests(code: Code, class: &OutlineSymbol) -> bool {
    let has_suffix = |name: &str| CLASS_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
    let mut bases = code.outline.bases(class).filter(|base| !EMPTY_BASES.contains(base));
    class.kind.is_type()
        && class.kind != SymbolKind::Interface
        && bases.any(|base| has_suffix(class.name()) || has_suffix(base))
}

/// Whether the file declares that type only as an abstract one, so that its tests run in others.
pub fn is_abstract(code: Code, name: &str) -> bool {
    let is_named = |it: &&OutlineSymbol| it.kind.is_type() && it.qualified_name() == name;
    let mut types = code.outline.symbols.iter().filter(is_named).peekable();
    types.peek().is_some()
        && types.all(|it| {
            it.kind == SymbolKind::Interface
                || it.flags.intersects(DeclFlags::ABSTRACT | DeclFlags::EMBEDDED)
        })
}
