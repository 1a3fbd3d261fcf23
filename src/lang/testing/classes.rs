//! Tests that are gathered in classes, as XCTest, JUnit, xUnit, PHPUnit and their kin have them.

use super::text::occurrences;
use super::{Code, files};
use crate::facts::{DeclFlags, OutlineSymbol, SiteRole, SymbolKind};

const CLASS_SUFFIXES: &[&str] = &["Test", "Tests", "TestCase", "Spec", "Specs", "Suite", "IT"];
/// A class that derives from one of these directly inherits no tests.
const EMPTY_BASES: &[&str] = &["TestCase", "XCTestCase", "TTestCase"];

/// The outermost types and functions that hold or are tests: what a runner's filter goes by.
/// `is_test` tells the methods that are tests although nothing marks them.
pub fn holders<'a>(code: Code<'a>, is_test: impl Fn(&OutlineSymbol) -> bool) -> Vec<&'a str> {
    let is_among_tests = files::is_in_test_folder(code.path) || files::has_test_name(code.path);
    let mut names = Vec::new();
    for (index, symbol) in code.symbols() {
        let is_marked = symbol.flags.contains(DeclFlags::TEST) || symbol.kind == SymbolKind::Test;
        let is_by_name = symbol.kind == SymbolKind::Method && is_test(symbol);
        if is_marked || (is_among_tests && (is_by_name || may_inherit_tests(code, index))) {
            names.extend(symbol.qualified_name().split('.').next());
        }
    }
    // Whatever else is in such a file may derive from a class with tests.
    if !names.is_empty() {
        let heirs = code.symbols().filter(|&(index, class)| {
            class.kind == SymbolKind::Class
                && class.key().as_str() == class.name()
                && bases(code, index).next().is_some()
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

fn may_inherit_tests(code: Code, index: u32) -> bool {
    let class = &code.outline.symbols[index as usize];
    let has_suffix = |name: &str| CLASS_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
    let mut bases = bases(code, index).filter(|base| !EMPTY_BASES.contains(base));
    class.kind.is_type()
        && class.kind != SymbolKind::Interface
        && bases.any(|base| has_suffix(class.name()) || has_suffix(base))
}

fn bases<'a>(code: Code<'a>, index: u32) -> impl Iterator<Item = &'a str> {
    let (facts, key) = (code.facts(), code.outline.symbols[index as usize].key());
    let is_class = code.outline.symbols[index as usize].kind.is_type();
    let sites = facts.sites.iter().take_while(move |_| is_class).filter(move |site| {
        matches!(site.role, SiteRole::Extends | SiteRole::Implements)
            && facts.key(facts.decl(site.owner)) == key
    });
    sites.map(move |site| facts.name(site.name))
}

/// Whether the source declares that class abstract, so that its tests run only in others.
pub fn is_abstract(source: &str, class: &str) -> bool {
    ["abstract class ", "abstract partial class ", "trait ", "interface "].iter().any(|keywords| {
        occurrences(source, keywords).any(|from| {
            let rest = from[keywords.len()..].strip_prefix(class);
            let line = source[..source.len() - from.len()].rsplit('\n').next().unwrap_or("");
            rest.is_some_and(|rest| {
                !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_')
            }) && line.chars().all(|letter| letter.is_ascii_lowercase() || letter.is_whitespace())
                && !source.contains(&format!("object {class} "))
        })
    })
}
