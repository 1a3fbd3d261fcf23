//! The flags, the forms of the answer, and the settings.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Repo, column};

const KITCHEN: &str = "def boil():\n    return 6\n\ndef roast():\n    return 40\n";
const MEAL: &str = "from kitchen import boil\n\ndef breakfast():\n    return boil()\n";
const BOTH: &str = "from kitchen import boil, roast\n\ndef test_boil():\n    assert boil()\n\ndef test_roast():\n    assert roast()\n";

fn kitchen() -> Repo {
    Repo::with(&[
        ("pytest.ini", "[pytest]\n"),
        ("kitchen.py", KITCHEN),
        ("méal.py", MEAL),
        ("tests/test_both.py", BOTH),
        (
            "tests/test_meal.py",
            "from méal import breakfast\n\ndef test_meal():\n    assert breakfast()\n",
        ),
        ("tests/test_other.py", "def test_other():\n    pass\n"),
        ("tests/test_helpers.py", "def make():\n    pass\n"),
    ])
}

fn edited() -> Repo {
    let repo = kitchen();
    repo.write("kitchen.py", KITCHEN.replace('6', "5"));
    repo
}

fn paths(repo: &Repo, options: &[&str]) -> Vec<String> {
    let text = repo.text(&[&["affected", "--quiet"], options].concat());
    text.lines()
        .map(|path| path.trim_start_matches("tests/test_").trim_end_matches(".py").to_owned())
        .collect()
}

#[test]
fn the_answer_has_cases_chains_and_commands() {
    let repo = edited();
    let answer = repo.json(&["affected"]);
    assert_eq!(
        (&answer["all"], &answer["total"], &answer["complete"]),
        (&json!(false), &json!(4), &json!(true))
    );
    assert_eq!(answer["tests"][0]["cases"], json!(["test_boil"]));
    assert_eq!(answer["tests"][1]["cases"], json!(null));
    assert_eq!(column(&answer["tests"][1]["because"], "/name"), ["test_meal", "breakfast", "boil"]);
    assert_eq!(column(&answer["tests"][1]["because"], "/relation"), ["calls", "calls", "changed"]);
    let text = repo.text(&["affected"]);
    assert!(text.contains("2 of 4 test files affected"), "{text}");
    assert!(text.contains("test_meal calls breakfast, which calls boil, which changed"), "{text}");
    assert_eq!(
        repo.text(&["affected", "--runner", "pytest", "--runner-arg", "-k not slow"]),
        "pytest '-k not slow' ./tests/test_both.py::test_boil ./tests/test_meal.py\n"
    );
    let other = repo.run(&["affected", "--runner", "go"]);
    assert!(
        other.stdout.is_empty() && other.stderr.contains("go cannot run 2"),
        "{}",
        other.stderr
    );
}

#[test]
fn ranges_and_paths() {
    let repo = edited();
    assert!(paths(&repo, &["--staged"]).is_empty());
    repo.commit(&[]);
    assert!(paths(&repo, &[]).is_empty());
    assert_eq!(paths(&repo, &["HEAD~"]), ["both", "meal"]);
    assert!(paths(&repo, &["HEAD~..HEAD", "--", "tests"]).is_empty());
    assert_eq!(paths(&repo, &["méal.py"]), ["meal"]);
    assert_eq!(paths(&repo, &["--rev", "HEAD~", "méal.py"]), ["meal"]);
    assert_eq!(paths(&repo, &["-C", "tests", "../méal.py", "test_other.py"]), ["meal", "other"]);
    for (wrong, message) in [
        ("mian", "mian"),
        ("../x.py", "outside the repository"),
        ("--shard=3/2", "I/N"),
        ("--filter=[", "glob"),
    ] {
        let run = repo.run(&["affected", wrong]);
        assert!(run.status == 2 && run.stderr.contains(message), "{wrong}: {}", run.stderr);
    }
}

#[test]
fn standard_input_takes_what_git_prints() {
    let repo = kitchen();
    repo.delete("méal.py");
    let quoted = repo.git(&["diff", "--name-only"]);
    for (input, expected) in
        [(quoted.as_str(), "tests/test_meal.py\n"), ("méal.py\0", "tests/test_meal.py\n"), ("", "")]
    {
        let mut command = repo.revgraph();
        let mut child = command
            .args(["affected", "--stdin", "--quiet"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(
            String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(),
            expected,
            "{input}"
        );
    }
}

#[test]
fn depth_shards_filters_and_granularity() {
    let repo = edited();
    let near = repo.json(&["affected", "--depth", "1"]);
    assert_eq!(column(&near["tests"], "/path"), ["tests/test_both.py"]);
    assert_eq!((&near["complete"], &near["omitted"]), (&json!(false), &json!(1)));
    let shards = ["1/3", "2/3", "3/3"].map(|shard| paths(&repo, &["--shard", shard]));
    assert_eq!(shards, [vec!["both"], vec!["meal"], vec![]]);
    assert_eq!(paths(&repo, &["--filter", "m*.py"]), ["méal"]);
    repo.write("kitchen.py", KITCHEN.replace("40", "45"));
    assert_eq!(paths(&repo, &[]), ["both"]);
    assert_eq!(paths(&repo, &["--granularity", "file"]), ["both", "meal"]);
}

#[test]
fn what_cannot_be_explained_runs_everything() {
    for (path, text) in
        [("Makefile", "all:"), ("pytest.ini", "[pytest]\nx = 1"), ("kitchen.py", "def boil(:")]
    {
        let repo = kitchen();
        repo.write(path, text);
        let answer = repo.json(&["affected"]);
        assert!(
            answer["all"] == true && answer["reason"].as_str().unwrap().starts_with(path),
            "{answer}"
        );
        assert_eq!(answer["tests"].as_array().unwrap().len(), 4);
        assert_eq!(repo.text(&["affected", "--runner=pytest"]), "pytest\n");
        assert_eq!(
            repo.text(&["affected", "--runner=pytest", "--shard=4/4"]),
            "pytest ./tests/test_other.py\n"
        );
    }
}

#[test]
fn settings_add_rules() {
    let repo = kitchen();
    let settings = "[tests]\ninclude = ['checks/*.py']\nexclude = ['test_both.py']\nselect_all = ['kitchen.py']
select_none = ['deploy/']\n[[tests.rule]]\nchanged = ['*.sql']\nselect = ['checks/']\n";
    repo.commit(&[(".revgraph.toml", settings), ("checks/schema.py", "assert True\n")]);
    repo.write("deploy/Dockerfile", "FROM scratch");
    assert!(paths(&repo, &[]).is_empty());
    repo.write("db/1.sql", "select 1");
    assert_eq!(paths(&repo, &[]), ["checks/schema"]);
    assert_eq!(paths(&repo, &["kitchen.py"]), ["checks/schema", "helpers", "meal", "other"]);
}

#[test]
fn java_and_nextest_commands() {
    let test = "package shop;\nclass CartTest {\n@Test void sums() { new Cart().total(); }\n@Test void idles() {}\n}";
    for (build, expected) in [
        (
            "pom.xml",
            "mvn test '-Dtest=shop.CartTest#sums' -Dsurefire.failIfNoSpecifiedTests=false\n",
        ),
        ("settings.gradle", "gradle -p ./core test --tests shop.CartTest.sums\n"),
    ] {
        let cart =
            |total| format!("package shop;\nclass Cart {{ int total() {{ return {total}; }} }}");
        let repo = Repo::with(&[
            (build, ""),
            ("core/src/main/java/shop/Cart.java", &cart(1)),
            ("core/src/test/java/shop/CartTest.java", test),
        ]);
        repo.write("core/src/main/java/shop/Cart.java", cart(2));
        let runner = repo.json(&["affected"])["tests"][0]["runner"].as_str().unwrap().to_owned();
        assert_eq!(repo.text(&["affected", "--runner", &runner]), expected);
    }
    let repo = Repo::with(&[
        ("a/Cargo.toml", "[package]\nname = 'a'"),
        ("a/tests/it.rs", "#[test] fn one() {}"),
    ]);
    assert_eq!(
        repo.text(&["affected", "a/tests/it.rs", "--runner=nextest"]),
        "(cd ./a && cargo nextest run --no-tests=warn --test=it -- one)\n"
    );
}

#[test]
fn the_library_answers_too() {
    let repo = edited();
    let answer =
        repo.project("store").affected(revgraph::Range::Uncommitted, &Default::default()).unwrap();
    assert_eq!(answer.body.commands(None, &[])[0].arguments[1], "./tests/test_both.py::test_boil");
}
