//! A case that is wrong fails, and says how.

use super::faults_of;

/// The change to `boil` reaches `test_boil` and not `test_fry`.
const KITCHEN: &str = r#"
about = "About."
[[commit]]
[commit.files]
"pytest.ini" = ""
"egg.py" = "def boil(): return 1\ndef fry(): return 1\n"
"test_egg.py" = "from egg import boil, fry\ndef test_boil(): boil()\ndef test_fry(): fry()\n"
[[commit]]
[commit.files]
"egg.py" = "def boil(): return 2\ndef fry(): return 1\n"
[expect]
"#;

#[test]
fn each_mistake_is_a_failure_that_names_it() {
    for (expected, fault) in [
        ("cases = ['test_egg.py#test_fry']", "found instead:\n      test_egg.py#test_boil@2"),
        ("no_cases = ['test_egg.py#test_boil']", "no_cases: found test_egg.py#test_boil"),
        ("no_cases = ['test_egg.py#test_fyr']", "test_egg.py#test_fyr is misspelt"),
        ("no_cases = ['test_egg.py']", "test_egg.py is misspelt"),
        ("no_tests = ['test_eggs.py']", "test_eggs.py is misspelt"),
        ("no_edges = ['test_egg.py#test_fry call egg.py#boil']", "is misspelt"),
        ("no_edges = ['test_egg.py#test_fry calls egg.py#biol']", "is misspelt"),
        ("no_changes = ['bodi egg.py#fry']", "is misspelt"),
        ("not_cases = ['test_egg.py#test_fry']", "not_cases: there is no such list"),
        (
            "edges = ['test_egg.py#test_fry calls egg.py#poach']",
            ":\n      test_egg.py#test_fry@3 calls egg.py#fry@2\n",
        ),
        ("cycles = 1", "cycles: found 0"),
        ("edges = []", "it expects nothing"),
    ] {
        let faults = faults_of(&format!("{KITCHEN}{expected}")).join("\n");
        assert!(faults.contains(fault), "{expected}\n{faults}");
    }
}
