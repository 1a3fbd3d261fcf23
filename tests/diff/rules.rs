//! `[[rule]]`, `check` and the gate `rules`.

use crate::support::{LAST_COMMIT, Repo, assert_holds, change, column};

const SETTINGS: &str = ".revgraph.toml";
const RULE: &str = "[[rule]]\nfrom = 'domain/'\ndeny = ['web/', 'package:flask']\n\
                    reason = 'The domain knows no HTTP.'\n";
const VIEWS: (&str, &str) = ("web/views.py", "def page():\n    pass\n\ndef form():\n    pass\n");
const USES_PAGE: &str = "from web.views import page\n\ndef price():\n    page()\n";

fn added(repo: &Repo) -> (i32, Vec<String>) {
    let run = repo.run(&["diff", LAST_COMMIT, "--json", "--fail-on", "rules"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    (run.status, column(&report["violations"], "/to").into_iter().map(str::to_owned).collect())
}

fn offenders(repo: &Repo) -> String {
    let run = repo.run(&["check", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let mut paths = column(&report["violations"], "/path");
    paths.dedup();
    assert_eq!(run.status, i32::from(!paths.is_empty()));
    paths.join(" ")
}

#[test]
fn the_gate_fails_only_on_what_the_change_adds() {
    let repo = change(&[VIEWS, ("domain/cart.py", USES_PAGE)], &[(SETTINGS, RULE)]);
    assert_eq!((added(&repo), offenders(&repo)), ((0, vec![]), "domain/cart.py".into()));

    repo.commit(&[("domain/cart.py", &format!("\n\n{}", USES_PAGE.replace("price", "total")))]);
    assert_eq!(added(&repo), (0, vec![]));

    repo.commit(&[("domain/cart.py", &USES_PAGE.replace("page", "form"))]);
    let (status, targets) = added(&repo);
    assert!(status == 1 && targets.contains(&"web/views.py#form".into()), "{targets:?}");
    for format in ["text", "markdown", "sarif"] {
        let text = repo.text(&["diff", LAST_COMMIT, "--format", format]);
        assert_holds(&text, &["The domain knows no HTTP."]);
    }
}

#[test]
fn a_change_cannot_drop_the_rule_that_it_breaks() {
    let repo = change(&[VIEWS, (SETTINGS, RULE)], &[(SETTINGS, ""), ("domain/cart.py", USES_PAGE)]);
    assert_eq!(added(&repo).0, 1);
}

#[test]
fn a_package_is_denied_with_all_that_is_in_it() {
    let repo = Repo::with(&[
        (SETTINGS, RULE),
        VIEWS,
        ("domain/a.py", "import flask\n"),
        ("domain/b.py", "def late():\n    from flask.json import dumps\n"),
        ("domain/c.py", "import flask_caching\nfrom .flask import x\n"),
        ("web/app.py", "import flask\n"),
    ]);
    assert_eq!(offenders(&repo), "domain/a.py domain/b.py");
}

#[test]
fn allow_opens_targets_and_except_frees_sources() {
    let rule = format!("{RULE}allow = 'web/api.py'\nexcept = ['domain/legacy.py']\n");
    let repo = Repo::with(&[
        (SETTINGS, &rule),
        VIEWS,
        ("web/api.py", "from web.views import page\n"),
        ("domain/cart.py", USES_PAGE),
        ("domain/legacy.py", USES_PAGE),
        ("domain/tidy.py", &USES_PAGE.replace("views", "api")),
    ]);
    assert_eq!(offenders(&repo), "domain/cart.py");
}

#[test]
fn a_rule_that_can_find_nothing_is_named() {
    let repo = Repo::with(&[(SETTINGS, &RULE.replace("domain/", "domian/")), VIEWS]);
    let run = repo.run(&["check"]);
    assert_holds(&(run.stdout + &run.stderr), &["the rule from domian/ can find nothing"]);
}

#[test]
fn a_bad_rule_is_an_error_with_its_line() {
    for (rule, message) in [
        ("from = 'a'\ndeny = []", "denies nothing"),
        ("deny = 'a'\nfrom = 'package:x'", "can only stand in `deny` and `allow`"),
        ("from = 'a'\ndeny = 'package:'", "needs a name"),
        ("from = 'a'\ndeny = 1", "a glob, or a list of globs"),
    ] {
        let run = Repo::with(&[(SETTINGS, &format!("[[rule]]\n{rule}\n"))]).run(&["check"]);
        assert_eq!(run.status, 2);
        assert_holds(&run.stderr, &[message, "3"]);
    }
}
