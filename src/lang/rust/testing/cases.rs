//! The tests of a Rust file: those that are written out, and those that macros may declare.

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::{Condition, DeclFlags, ItemKind, Items, SymbolKind};
use crate::lang::testing::Code;
use crate::runners::Case;

pub struct Found {
    pub cases: Vec<Case>,
    /// A macro at its top level may declare tests.
    pub is_open_ended: bool,
    /// For each test, or macro call that may declare some: under which it is run.
    pub conditions: Vec<Condition>,
}

/// With `is_for_tests` the file is compiled only for tests.
pub fn find(
    code: Code,
    items: &Items,
    is_for_tests: bool,
    is_test_macro: &dyn Fn(&str) -> bool,
) -> Found {
    // By the path of a function, or of a module with macro calls. Namesakes differ in their `cfg`.
    let mut declared = FxHashMap::<(bool, String), Vec<Condition>>::default();
    for item in &items.all {
        let is_for_tests = is_for_tests || is_only_for_tests(&item.condition);
        let may_declare =
            || is_for_tests || item.name.contains("test") || is_test_macro(&item.name);
        let (is_module, is_test) = match item.kind {
            ItemKind::Module(_) => continue,
            ItemKind::Test | ItemKind::LikelyTest => (false, true),
            ItemKind::Attributed => (false, is_for_tests),
            ItemKind::CallWithTests => (true, true),
            ItemKind::CallWithFunctions | ItemKind::Call => (true, may_declare()),
        };
        // A function that a macro is given may become a test of any name.
        if is_test && item.kind == ItemKind::CallWithFunctions {
            let condition = item.condition.and(&Condition::Unknown);
            declared.entry((true, String::new())).or_default().push(condition);
        }
        if is_test {
            let path = paths::join(&item.inline, if is_module { "" } else { &item.name });
            let doubt =
                if item.kind == ItemKind::Test { Condition::ALWAYS } else { Condition::Unknown };
            declared
                .entry((is_module, path.replace('/', "::")))
                .or_default()
                .push(item.condition.and(&doubt));
        }
    }
    let (mut cases, mut conditions) = (Vec::new(), Vec::new());
    for (symbol, found) in code.symbols() {
        let is_marked = found.flags.contains(DeclFlags::TEST);
        if is_marked
            || (!declared.is_empty()
                && matches!(found.kind, SymbolKind::Module | SymbolKind::Function))
        {
            // A module's name selects all the tests in it.
            let key = (found.kind == SymbolKind::Module, found.qualified_name().replace('.', "::"));
            let condition = declared.get(&key).map(|options| Condition::Any(options.clone()));
            if let Some(condition) =
                condition.or(is_marked.then(|| items.condition.and(&Condition::Unknown)))
            {
                conditions.push(condition);
                cases.push(Case { symbol, name: key.1 });
            }
        }
    }
    // What has no symbol cannot be asked for.
    for case in &cases {
        declared.remove(&(
            code.outline.symbols[case.symbol as usize].kind == SymbolKind::Module,
            case.name.clone(),
        ));
    }
    let is_open_ended = !declared.is_empty();
    conditions.extend(declared.into_values().map(Condition::Any));
    Found { cases, is_open_ended, conditions }
}

pub fn is_only_for_tests(condition: &Condition) -> bool {
    condition.holds(&|name| (name == "test").then_some(false)) == Some(false)
}
