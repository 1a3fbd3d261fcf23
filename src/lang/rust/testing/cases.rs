//! The tests of a Rust file: those that are written out, and those that macros may declare.

use rustc_hash::FxHashMap;

use super::items::{Items, Kind};
use super::package::has_test_attribute;
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind};
use crate::lang::testing::Code;
use crate::lang::testing::condition::Condition;
use crate::lang::testing::text::words;
use crate::runners::Case;

/// These declare no test but what they are given.
const PLAIN_MACROS: &[&str] =
    &["thread_local", "lazy_static", "bitflags", "cfg_if", "compile_error", "pin_project", "mock"];
/// These do not make a function a test.
const PLAIN_ATTRIBUTES: &str = "allow cfg_attr cold deny deprecated doc expect export_name fixture \
    forbid ignore inline main must_use no_mangle should_panic skip target_feature track_caller unsafe warn";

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
        let (is_module, is_test, is_certain) = match &item.kind {
            Kind::Module(_) => continue,
            Kind::Function(names) => {
                let may_make_test = |name: &&str| {
                    name.contains("test")
                        || (is_for_tests
                            && !PLAIN_ATTRIBUTES.split(' ').any(|plain| plain == *name))
                };
                let is_certain = names.contains(&"test")
                    && !names.contains(&"ignore")
                    && !names.contains(&"cfg_attr");
                (false, names.iter().any(may_make_test), is_certain)
            }
            Kind::MacroCall(arguments) => {
                let may_declare =
                    || is_for_tests || item.name.contains("test") || is_test_macro(item.name);
                let is_plain = PLAIN_MACROS.contains(&item.name) || item.name == "doctest";
                // Tests in an inline module among the arguments have names of their own.
                let is_given = has_test_attribute(arguments) && !arguments.contains("mod ");
                let is_test = is_given || (!is_plain && may_declare());
                // A function that it is given may become a test of any name.
                if is_test && !is_given && !is_plain && words(arguments).any(|word| word == "fn") {
                    declared
                        .entry((true, String::new()))
                        .or_default()
                        .push(item.condition.and(&Condition::Unknown));
                }
                (true, is_test, false)
            }
        };
        if is_test {
            let path = paths::join(&item.inline, if is_module { "" } else { item.name });
            let doubt = if is_certain { Condition::ALWAYS } else { Condition::Unknown };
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
