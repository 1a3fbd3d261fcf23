//! A change to what decides which files count is judged under the old rules as well as the new.

use serde_json::{Value, json};

use crate::support::{Files, LAST_COMMIT, Repo, change, column, fork};

const SETTINGS: &str = ".revgraph.toml";
const TAX: &str = "def levy(x):\n    return x * 2\n";
const RENAMED: (&str, &str) = ("tax.py", "def duty(x):\n    return x * 2\n");
const EDITED: (&str, &str) = ("tax.py", "def levy(x):\n    return x * 3\n");
const CART: (&str, &str) =
    ("vendor/cart.py", "import tax\n\ndef settle(x):\n    return tax.levy(x)\n");
const TEST: (&str, &str) =
    ("test_cart.py", "from vendor.cart import settle\n\ndef test_cart():\n    settle(2)\n");
const SHOP: Files = &[("tax.py", TAX), CART, TEST];

fn judged(repo: &Repo, arguments: &[&str]) -> (i32, Value) {
    let run = repo.run(&[&["--json"], arguments].concat());
    (run.status, serde_json::from_str(&run.stdout).expect(&run.stderr))
}

fn gate(repo: &Repo, gate: &str) -> (i32, Value) {
    judged(repo, &["diff", LAST_COMMIT, "--fail-on", gate])
}

/// Each keeps [`CART`] out of the graph.
const EXEMPTIONS: Files = &[
    (SETTINGS, "exclude = ['*']\n"),
    (SETTINGS, "exclude = ['cart.py']\n"),
    (".gitattributes", "vendor/** linguist-vendored\n"),
    ("vendor/LICENSE", "Permission is hereby granted\n"),
    ("vendor/modules.txt", "\n"),
];

#[test]
fn a_change_cannot_exempt_what_it_breaks() {
    for &exemption in EXEMPTIONS.iter().chain([&(SETTINGS, "[extensions]\npy = 'go'\n")]) {
        let repo = Repo::with(SHOP);
        [RENAMED, exemption].iter().for_each(|(path, text)| repo.write(path, text));
        let check = |range| {
            let (status, report) = judged(&repo, &["diff", range, "--fail-on", "broken"]);
            assert_eq!(column(&report["broken"], "/path"), [CART.0], "{exemption:?} {range}");
            assert_eq!((status, column(&report["settings"], "/path")), (1, vec![exemption.0]));
        };
        check("HEAD");
        repo.git(&["add", "-A"]);
        check("--staged");
        repo.commit(&[]);
        check(LAST_COMMIT);
    }
}

#[test]
fn a_change_cannot_exempt_its_cycle_or_its_untested_code() {
    let tax = format!("import vendor.cart\n{TAX}def waive():\n    pass\n");
    let repo = change(SHOP, &[("tax.py", &tax), EXEMPTIONS[0]]);
    assert_eq!((gate(&repo, "cycle").0, gate(&repo, "untested").0), (1, 1));
}

#[test]
fn a_change_cannot_exempt_what_it_makes_unreadable() {
    let repo = change(SHOP, &[("tax.py", "\0\0\0"), (SETTINGS, "exclude = ['tax.py']\n")]);
    assert_eq!(gate(&repo, "broken").0, 2);
    let repo = change(SHOP, &[RENAMED, (SETTINGS, "max_file_size = 1\n")]);
    assert_eq!(gate(&repo, "broken").0, 2);
}

#[test]
fn what_only_the_new_settings_take_in_is_judged_too() {
    let repo = change(&[SHOP, &[EXEMPTIONS[1]]].concat(), &[RENAMED, (SETTINGS, "")]);
    assert_eq!(gate(&repo, "broken").0, 1);
}

#[test]
fn settings_alone_change_no_symbol_and_pass() {
    for &exemption in EXEMPTIONS {
        let (status, report) = gate(&change(SHOP, &[exemption]), "broken,untested,cycle");
        assert_eq!((status, &report["changes"]), (0, &json!([])), "{exemption:?}");
    }
}

#[test]
fn a_new_dependency_brings_its_own_evidence() {
    let six = [("third_party/six/LICENSE", "\n"), ("third_party/six/six.py", TAX)];
    let (status, report) = gate(&change(SHOP, &six), "untested");
    assert_eq!((status, &report["changes"], &report["settings"]), (0, &json!([]), &json!([])));
}

#[test]
fn a_change_may_mend_the_settings_or_raise_their_limit_but_not_break_them() {
    let repo = change(&[SHOP, &[(SETTINGS, "exclude = [")]].concat(), &[RENAMED, (SETTINGS, "")]);
    assert_eq!(gate(&repo, "broken").0, 1);
    repo.commit(&[(SETTINGS, "max_file_size = 10\n")]);
    repo.commit(&[("tax.py", TAX), (SETTINGS, "max_file_size = 1000\n")]);
    assert_eq!(gate(&repo, "broken").0, 0);
    repo.commit(&[(SETTINGS, "exclude = [")]);
    assert_eq!(repo.run(&["diff", LAST_COMMIT, "--fail-on", "broken"]).status, 2);
}

#[test]
fn every_form_of_the_report_names_the_settings() {
    let repo = change(SHOP, &[EDITED, EXEMPTIONS[0]]);
    for format in ["text", "markdown", "sarif", "html", "json"] {
        let text = repo.text(&["diff", LAST_COMMIT, "--format", format]);
        assert!(text.contains(SETTINGS) && text.contains("the old settings"), "{format}");
    }
    let html = repo.text(&["diff", LAST_COMMIT, "--format", "html"]);
    assert!(html.contains("return x * 3"), "the page lacks the edit that the new settings hide");
    assert!(repo.text(&["affected", LAST_COMMIT]).contains(".revgraph.toml changed"));
}

#[test]
fn a_change_cannot_deselect_its_tests() {
    for settings in [
        "exclude = ['*']\n",
        "[tests]\nselect_none = ['*']\n",
        "[tests]\nexclude = ['test_cart.py']\n",
        "[tests]\nselect_none = ['*']\nexclude = ['*']\n",
    ] {
        let repo = change(SHOP, &[EDITED, (SETTINGS, settings)]);
        for question in [&[LAST_COMMIT][..], &["--", "tax.py", SETTINGS]] {
            let answer = repo.json(&[&["affected"], question].concat());
            assert_eq!(column(&answer["tests"], "/path"), [TEST.0], "{settings} {question:?}");
            assert!(answer["reason"].as_str().unwrap().contains(SETTINGS), "{answer}");
        }
        assert_eq!(column(&gate(&repo, "broken").1["affected"]["tests"], "/path"), [TEST.0]);
    }
}

#[test]
fn paths_alone_cannot_tell_how_often_the_settings_changed() {
    let repo = change(SHOP, &[EDITED, (SETTINGS, "[tests]\nselect_none = ['*']\n")]);
    repo.commit(&[(SETTINGS, "[tests]\nselect_none = ['**']\n")]);
    assert_eq!(repo.text(&["affected", "--quiet", "--", "tax.py", SETTINGS]), "test_cart.py\n");
}

#[test]
fn neither_side_of_a_merge_can_exempt_what_the_merge_breaks() {
    let till = ("vendor/till.py", CART.1);
    let base = [("tax.py", TAX), ("vendor/other.py", "")];
    for &exemption in EXEMPTIONS {
        for repo in [
            fork(&base, &[RENAMED, exemption], &[till]),
            fork(&base, &[RENAMED], &[till, exemption]),
        ] {
            let (status, answer) = judged(&repo, &["merge-check", "main", "topic"]);
            assert_eq!((status, column(&answer["broken"], "/path")), (1, vec![till.0]));
            let text = repo.run(&["merge-check", "topic", "main"]).stdout;
            assert!(text.contains(&format!("Changed settings: 1\n  {}", exemption.0)), "{text}");
        }
    }
}

#[test]
fn settings_that_conflict_are_a_finding_like_any_other() {
    let repo = fork(&[(SETTINGS, "")], &[EXEMPTIONS[0]], &[EXEMPTIONS[1]]);
    let (status, answer) = judged(&repo, &["merge-check", "main", "topic"]);
    assert_eq!((status, column(&answer["conflicts"], "/path")), (1, vec![SETTINGS]));
}
