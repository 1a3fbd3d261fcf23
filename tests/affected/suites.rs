//! The suites that are detected or declared, going by the commands that they give.

use serde_json::{Value, json};

use crate::support::{Repo, column, has_programs};

const SHOP_PY: (&str, &str) = ("shop.py", "def total():\n    return 6\n");
const TEST_PY: &str = "from shop import total\n\ndef test_total():\n    assert total()\n";
const SHOP_JS: (&str, &str) = ("src/shop.js", "export const total = () => 6;\n");
const TEST_JS: &str = "import { total } from '../src/shop.js';\nit('adds', () => total());\n";

/// The first file holds the `6` that the edit changes.
fn edited(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::with(files);
    repo.write(files[0].0, files[0].1.replace('6', "5"));
    repo
}

fn commands(answer: &Value) -> Vec<String> {
    let line = |command: &Value| {
        format!(
            "{}$ {}",
            command["folder"].as_str().unwrap(),
            column(&command["arguments"], "").join(" ")
        )
    };
    answer["commands"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn pytest_is_started_as_the_project_starts_it() {
    let groups = "[dependency-groups]\ndev = ['ruff']\ntests = ['pytest']\n";
    let tox = "[testenv]\nsetenv =\n    A = b c\n    py39: OLD = 1\n    TMP = {envtmpdir}\ncommands =\n    pytest --cov=shop -W error {posargs:tests}\n";
    let cases: [(&[(&str, &str)], &str); 8] = [
        (
            &[("tests/pytest.ini", ""), ("Makefile", "test:\n\tA=b pytest --cov -x tests\n")],
            "env A=b pytest -x",
        ),
        (&[("uv.lock", ""), ("pyproject.toml", groups)], "uv run --group=tests pytest"),
        (&[("poetry.lock", ""), ("pyproject.toml", "")], "poetry run pytest"),
        (&[("tox.ini", tox)], "env A=b c pytest -W error"),
        (
            &[("justfile", "test *args:\n    uv run --extra all pytest -x {{args}}\n")],
            "uv run --extra all pytest -x",
        ),
        (
            &[("pyproject.toml", "[tool.poe.tasks]\ntest = 'coverage run -m pytest -n 4'\n")],
            "python3 -m pytest",
        ),
        (
            &[("Makefile", "test:\n\tdocker compose run web pytest --ds=in.docker\n")],
            "pytest -o pythonpath=.",
        ),
        (&[("setup.cfg", "[tool:pytest]\naddopts = --cov shop\n")], "pytest --cov-fail-under=0"),
    ];
    for (more, start) in cases {
        let repo = edited(&[&[SHOP_PY, ("tests/test_a.py", TEST_PY)], more].concat());
        assert_eq!(commands(&repo.json(&["affected"])), [format!("$ {start} ./tests/test_a.py")]);
    }
}

#[test]
fn javascript_is_started_as_the_project_starts_it() {
    let script = |text: &str| json!({"scripts": {"test": text}}).to_string();
    for (text, lockfile, expected) in [
        ("vitest --coverage", "pnpm-lock.yaml", "pnpm exec vitest run ./test/a.test.js"),
        (
            "eslint . && jest --ci",
            "yarn.lock",
            "yarn run jest --ci --runTestsByPath ./test/a.test.js",
        ),
        (
            "cross-env A=b nyc mocha -r esm 'test/*.js'",
            "package-lock.json",
            "env A=b npx --no -- mocha -r esm ./test/a.test.js",
        ),
        ("karma start", "pnpm-lock.yaml", "pnpm run test"),
    ] {
        let repo = edited(&[
            SHOP_JS,
            ("test/a.test.js", TEST_JS),
            ("package.json", &script(text)),
            (lockfile, ""),
        ]);
        assert_eq!(commands(&repo.json(&["affected"])), [format!("$ {expected}")]);
    }
}

#[test]
fn a_runner_that_is_not_modelled_keeps_its_script() {
    let scripts = json!({"scripts": {
        "test": "npm run test:style && npm run test:browser && mocha test/unit && node test/all.js",
        "test:style": "eslint .",
        "test:browser": "karma start",
    }});
    let manifest = ("package.json", &*scripts.to_string());
    let unit = TEST_JS.replace("../", "../../");
    let repo = edited(&[SHOP_JS, manifest, ("test/unit/a.js", &unit), ("test/b.spec.js", TEST_JS)]);
    let expected = ["$ npx --no -- mocha ./test/unit/a.js", "$ npm run test:browser"];
    assert_eq!(commands(&repo.json(&["affected"])), expected);
    let repo = edited(&[
        SHOP_JS,
        manifest,
        ("test/unit/a.js", "it('idles', () => {});"),
        ("test/all.js", "check();"),
    ]);
    assert_eq!(commands(&repo.json(&["affected"])), ["$ npx --no -c node test/all.js"]);
}

#[test]
fn an_example_that_the_project_leaves_out_runs_on_request() {
    let settings = ("pyproject.toml", "[tool.pytest.ini_options]\ntestpaths = ['tests']\n");
    let example = [("examples/a/pyproject.toml", ""), ("examples/a/test_b.py", TEST_PY)];
    let repo = edited(&[&[SHOP_PY, settings, ("tests/test_a.py", TEST_PY)], &example[..]].concat());
    assert_eq!(column(&repo.json(&["affected"])["not_run"], "/path"), ["examples/a/test_b.py"]);
    assert_eq!(
        commands(&repo.json(&["affected", "--suite=examples/a"])),
        ["examples/a$ pytest ./test_b.py"]
    );
}

#[test]
fn tox_runs_each_environment_of_its_list() {
    let tox = "[tox]\nenvlist = py,more\n[testenv]\ncommands = pytest a\n[testenv:more]\ncommands = pytest -x b
[testenv:other]\ncommands = pytest c\n";
    let repo = edited(&[
        SHOP_PY,
        ("tox.ini", tox),
        ("a/test_a.py", TEST_PY),
        ("b/test_b.py", TEST_PY),
        ("c/test_c.py", TEST_PY),
    ]);
    let answer = repo.json(&["affected"]);
    assert_eq!(commands(&answer), ["$ pytest ./a/test_a.py", "$ pytest -x ./b/test_b.py"]);
    assert_eq!(column(&answer["not_run"], "/path"), ["c/test_c.py"]);
}

#[test]
fn a_runner_that_no_test_is_written_for_does_not_pass() {
    let repo = edited(&[
        SHOP_JS,
        ("package.json", r#"{"scripts": {"test": "mocha"}}"#),
        ("test/a.js", TEST_JS),
    ]);
    let run = repo.run(&["affected", "--run", "--runner=jest"]);
    assert!(run.status == 2 && run.stderr.contains("is written for jest"), "{}", run.stderr);
    assert_eq!(repo.run(&["affected", "--run", "--runner=go"]).status, 0);
}

#[test]
fn a_file_goes_to_its_own_runner_alone() {
    let manifest = r#"{"scripts": {"test": "jest", "e2e": "start-test dev 3000 cy:run", "cy:run": "cypress run"}}"#;
    let repo = edited(&[
        SHOP_JS,
        ("package.json", manifest),
        ("cypress.config.js", "export default { e2e: {} };\n"),
        ("test/a.test.js", TEST_JS),
        ("cypress/e2e/a.cy.js", "it('opens', () => cy.visit('/'));\n"),
    ]);
    let cypress = "$ npx --no -- start-test dev 3000 cypress run --spec ./cypress/e2e/a.cy.js";
    assert_eq!(
        commands(&repo.json(&["affected"])),
        ["$ npx --no -- jest --runTestsByPath ./test/a.test.js", cypress]
    );
    let answer = repo.json(&["affected", "--runner", "vitest"]);
    assert!(commands(&answer).is_empty());
    assert_eq!(
        column(&answer["not_run"], "/reason"),
        ["it is run by cypress, not by vitest", "it is run by jest, not by vitest"]
    );
}

#[test]
fn declared_suites_override_what_is_detected() {
    let settings = "[[tests.suite]]\nfiles = ['checks/']\nrunner = 'pytest'\nfolder = 'checks'\ncommand = ['tox', '--']
[[tests.suite]]\nname = 'slow ones'\nfiles = ['tests/slow/']\nrunner = 'pytest'\ndefault = false\n";
    let repo = edited(&[
        SHOP_PY,
        ("pytest.ini", ""),
        (".revgraph.toml", settings),
        ("checks/total.py", "import shop\nassert shop.total()\n"),
        ("tests/test_a.py", TEST_PY),
        ("tests/slow/test_b.py", TEST_PY),
        ("tests/slow/helpers.py", "import shop\nTOTAL = shop.total()\n"),
    ]);
    let answer = repo.json(&["affected"]);
    assert_eq!(commands(&answer), ["$ pytest ./tests/test_a.py", "checks$ tox -- ./total.py"]);
    let reason = "it is in a suite that does not run by default; --suite 'slow ones' runs it";
    assert_eq!(answer["not_run"], json!([{"path": "tests/slow/test_b.py", "reason": reason}]));
    assert!(repo.text(&["affected"]).contains(reason));

    let answer = repo.json(&["affected", "--suite", "slow ones"]);
    assert_eq!(commands(&answer), ["$ pytest ./tests/slow/test_b.py"]);
    assert_eq!(
        (&answer["not_run"], &answer["tests"][0]["suites"]),
        (&json!([]), &json!(["slow ones"]))
    );
    let run = repo.run(&["affected", "--suite", "slow"]);
    assert!(run.status == 2 && run.stderr.contains("pytest, slow ones"), "{}", run.stderr);
}

#[test]
fn a_wrong_suite_is_refused_with_its_line() {
    for (rest, message) in [
        ("runner = 'nose'", ":3: unknown runner `nose`"),
        ("runner = 'go'\ncommand = []", ":4: `command` needs a program"),
        (
            "runner = 'go'\ndefault = false",
            ":4: a suite that does not run by default needs a `name`",
        ),
        ("runner = 'go'\nfolder = '../x'", ":4: `folder` is a path from the root"),
        ("runner = 'script'", ":3: the runner `script` needs a `command`"),
        ("", "missing field `runner`"),
    ] {
        let repo = Repo::with(&[SHOP_PY]);
        repo.write(".revgraph.toml", format!("[[tests.suite]]\nfiles = ['a']\n{rest}\n"));
        let run = repo.run(&["affected"]);
        assert!(run.status == 2 && run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn everything_is_what_is_listed() {
    let files = [
        ("data.bin", "6"),
        ("pytest.ini", ""),
        SHOP_PY,
        ("tests/test_a.py", TEST_PY),
        ("manual/test_b.py", TEST_PY),
    ];
    assert_eq!(commands(&edited(&files).json(&["affected"])), ["$ pytest"]);
    let excluded = [&files[..], &[(".revgraph.toml", "[tests]\nexclude = ['manual/']\n")]].concat();
    assert_eq!(commands(&edited(&excluded).json(&["affected"])), ["$ pytest ./tests/test_a.py"]);
    let nested = [&files[..], &[("manual/pytest.ini", "")]].concat();
    assert_eq!(
        commands(&edited(&nested).json(&["affected"])),
        ["$ pytest ./tests/test_a.py", "manual$ pytest"]
    );
}

#[test]
fn thousands_of_paths_are_spread_over_commands() {
    let repo = edited(&[SHOP_JS, ("package.json", r#"{"scripts": {"test": "mocha"}}"#)]);
    let path = |number| format!("test/{}{number}.js", "long ".repeat(20));
    (0..2000).for_each(|number| repo.write(&path(number), TEST_JS));
    let commands = commands(&repo.json(&["affected"]));
    assert!(commands.len() > 1 && commands.iter().all(|command| command.len() < 128 << 10));
    assert_eq!(commands.concat().matches("./test/").count(), 2000);
}

#[test]
fn a_change_where_no_test_was_recognised_does_not_pass() {
    let library = [("lib/pyproject.toml", ""), ("lib/shop.py", SHOP_PY.1)];
    let app = |test| [("app/pyproject.toml", ""), ("app/test_a.py", test)];
    let (idle, user) = ("def test_nothing():\n    pass\n", TEST_PY);
    let without_tests = |files: &[(&str, &str)]| {
        let repo = Repo::with(files);
        repo.write("lib/shop.py", SHOP_PY.1.replace('6', "5"));
        (repo.json(&["affected"]), repo)
    };
    let (answer, repo) = without_tests(&[library, app(idle)].concat());
    assert_eq!(
        (&answer["projects_without_tests"], &answer["complete"]),
        (&json!(["lib"]), &json!(false))
    );
    let run = repo.run(&["affected", "--run"]);
    assert!(
        run.status == 2 && run.stderr.contains("no tests were recognised in lib/"),
        "{}",
        run.stderr
    );
    assert_eq!(repo.text(&["affected", "--runner", "pytest"]), "(cd ./lib && pytest)\n");
    // The change cannot excuse itself, but a later one is excused.
    repo.write(".revgraph.toml", "[tests]\nselect_none = ['lib/']\n");
    assert_eq!(repo.json(&["affected"])["projects_without_tests"], json!(["lib"]));
    repo.commit(&[]);
    repo.write("lib/shop.py", SHOP_PY.1);
    assert_eq!(repo.run(&["affected", "--run"]).status, 0);

    assert_eq!(
        without_tests(&[library, app(user)].concat()).0["projects_without_tests"],
        json!([])
    );
    let repo = Repo::with(&library);
    repo.write("lib/shop.py", format!("# A comment.\n{}", SHOP_PY.1));
    assert_eq!(repo.run(&["affected", "--run"]).status, 0);
}

#[test]
fn a_runner_that_finds_none_of_its_tests_fails_the_run() {
    if !has_programs(&["python3"]) {
        return;
    }
    let settings = "[[tests.suite]]\nfiles = ['test_a.py']\nrunner = 'unittest'\n";
    let repo = edited(&[SHOP_PY, ("test_a.py", TEST_PY), (".revgraph.toml", settings)]);
    let run = repo.run(&["affected", "--run"]);
    assert!(run.status == 2 && run.stderr.contains("found none of the tests"), "{}", run.stderr);
}
