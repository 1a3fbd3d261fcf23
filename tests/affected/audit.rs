//! `--audit`, with reports in the shapes that the runners write.

use revgraph::Range;
use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_holds};

/// Each test is the attributes of a `testcase`, the text of its failure, and the list that it belongs in.
fn assert_judged(repo: &Repo, suite: &str, tests: &[(&str, &str, &str)]) {
    for (attributes, stack, list) in tests {
        let case = format!("<testcase {attributes}><failure>{stack}</failure></testcase>");
        let (status, answer) = audit(repo, format!("<testsuite {suite}>{case}</testsuite>"), &[]);
        assert_eq!(answer[list].as_array().unwrap().len(), 1, "{attributes}: {answer}");
        assert_eq!(status, i32::from(*list != "caught"), "{attributes}");
    }
}

fn run(repo: &Repo, report: impl AsRef<[u8]>, options: &[&str]) -> Run {
    let path = repo.beside("junit.xml");
    std::fs::write(&path, report).unwrap();
    repo.run(&[&["affected"], options, &["--audit", path.to_str().unwrap()]].concat())
}

fn audit(repo: &Repo, report: impl AsRef<[u8]>, options: &[&str]) -> (i32, Value) {
    let run = run(repo, report, &[options, &["--json"]].concat());
    (run.status, serde_json::from_str(&run.stdout).expect(&run.stderr))
}

/// The first file has a 6 turned into a 5.
fn edited(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::with(files);
    repo.write(files[0].0, files[0].1.replace('6', "5"));
    repo
}

fn kitchen(settings: &str) -> Repo {
    edited(&[
        ("kitchen.py", "def boil():\n    return 6\n"),
        (".revgraph.toml", settings),
        ("pytest.ini", "[pytest]\naddopts = --doctest-modules\n"),
        ("menu.py", "def price():\n    \"\"\"\n    >>> price()\n    1\n    \"\"\"\n    return 1\n"),
        (
            "tests/test_pot.py",
            "from kitchen import boil\n\ndef test_boil():\n    boil()\n\ndef test_lid():\n    pass\n\n\
             class TestEgg:\n    def test_soft(self):\n        boil()\n",
        ),
        ("tests/test_oven.py", "class TestOven:\n    def test_heat(self):\n        pass\n"),
        ("live/test_gas.py", "from kitchen import boil\n\ndef test_gas():\n    boil()\n"),
    ])
}

const REPORT: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="pytest" failures="1">
<testcase classname="tests.test_pot" name="test_boil" time="1"><flakyFailure/></testcase>
<testcase classname="tests.test_pot" name="test_lid" time="0,5"/>
<testcase classname="tests.test_oven.TestOven" name="test_heat" time="6.5"><failure>&#27;[31mhot</failure></testcase>
<testcase classname="elsewhere" name="test_it" time="2"/>
</testsuite></testsuites>
"#;

#[test]
fn it_tells_the_skipped_failures_and_the_saved_time() {
    let repo = kitchen("");
    let (status, answer) = audit(&repo, REPORT, &[]);
    assert_eq!((status, &answer["safe"], &answer["flaky"]), (1, &json!(false), &json!(1)));
    assert_eq!(answer["missed"][0]["paths"], json!(["tests/test_oven.py"]));
    assert_eq!(answer["saved"], json!({ "tests": 2, "seconds": 7.0 }));
    assert_eq!(answer["unknown"], json!({ "tests": 1, "seconds": 2.0 }));
    let parts = ["skipped 1 of 1 failure", "7.0 s of 10.0 s (70%)", "its file is not selected"];
    assert_holds(&run(&repo, REPORT, &[]).stdout, &parts);

    let comparison = repo.project("library").compare(Range::Uncommitted).unwrap();
    let body = comparison.audit(&Default::default(), &[repo.beside("junit.xml")]).unwrap().body;
    assert_eq!(body.missed[0].name, "test_heat");

    let wide = format!("\u{feff}{}", REPORT.replace('\n', "\r\n"));
    let utf16: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(audit(&repo, wide, &[]).1, answer);
    assert_eq!(audit(&repo, utf16, &[]).1, answer);
}

#[test]
fn what_is_no_report_is_an_error() {
    let repo = kitchen("");
    for (report, problem) in [
        ("", "it is empty"),
        (&REPORT[..200], "is no JUnit report"),
        ("<coverage/>", "it starts with <coverage>"),
        ("<testsuite tests='0'/>", "hold no tests"),
    ] {
        let run = run(&repo, report, &[]);
        assert_eq!(run.status, 2, "{report}");
        assert_holds(&run.stderr, &[problem]);
    }
    let run = repo.run(&["affected", "--audit", "absent.xml"]);
    assert_eq!(run.status, 2);
    assert_holds(&run.stderr, &["cannot read absent.xml"]);
}

#[test]
fn a_failure_outside_the_tests_counts() {
    let repo = kitchen("");
    for suite in ["<testsuite errors='1'/>", "<testsuite><error>no memory</error></testsuite>"] {
        let (status, answer) =
            audit(&repo, format!("<testsuites errors='1'>{suite}</testsuites>"), &[]);
        assert_eq!((status, answer["unmatched"].as_array().unwrap().len()), (1, 1));
    }
}

#[test]
fn suites_decide_what_runs() {
    let repo = kitchen(
        "[[tests.suite]]\nname = 'live'\nfiles = ['live/']\nrunner = 'pytest'\ndefault = false\n",
    );
    let report = "<testsuite><testcase classname='live.test_gas' name='test_gas'><error/></testcase></testsuite>";
    let (status, answer) = audit(&repo, report, &[]);
    assert_eq!(status, 1);
    assert_holds(answer["missed"][0]["reason"].as_str().unwrap(), &["--suite live"]);
    assert_eq!(audit(&repo, report, &["--suite", "live"]).0, 0);
    assert_eq!(audit(&repo, report, &["--suite", "pytest"]).0, 1);
}

#[test]
fn python() {
    assert_judged(
        &kitchen(""),
        "name='pytest'",
        &[
            ("classname='tests.test_pot' name='test_boil[a.b::c/d e]'", "", "caught"),
            ("classname='tests.test_pot.TestEgg.TestInner' name='test_soft'", "", "caught"),
            ("classname='tests.test_pot' name='test_lid'", "", "missed"),
            ("classname='tests.test_pot' name='test_made_up'", "", "unmatched"),
            (
                "classname='tests.test_oven.TestOven' name='test_a' file='tests/test_pot.py'",
                "",
                "missed",
            ),
            ("classname='' name='tests.test_pot'", "", "caught"),
            ("classname='' name='tests.test_oven'", "", "missed"),
            ("classname='menu' name='menu.price'", "", "missed"),
            ("classname='other.tests.test_pot' name='test_boil'", "", "unmatched"),
            ("classname='' name='setUpClass (tests.test_pot.TestEgg)'", "", "caught"),
            ("classname='unittest.loader._FailedTest.tests' name='test_oven'", "", "missed"),
        ],
    );
}

#[test]
fn javascript() {
    let repo = edited(&[
        ("pot.js", "exports.boil = () => 6;\n"),
        ("package.json", r#"{ "devDependencies": { "jest": "*" } }"#),
        (
            "test/my pot.test.js",
            "const { boil } = require('../pot');\nit('boils', () => boil());\nit('works', () => {});\n",
        ),
        ("test/oven.test.js", "it('heats', () => {});\nit('works', () => {});\n"),
    ]);
    let jest = "classname='a works' name='a works'";
    assert_judged(
        &repo,
        "name='a'",
        &[
            (jest, "at Object.x (/ci/app/test/my pot.test.js:3:1)", "caught"),
            (jest, r"at C:\ci\app\test\oven.test.js:2:1", "missed"),
            (jest, "timed out", "unmatched"),
            ("classname='a boils' name='a boils'", "timed out", "caught"),
            ("classname='a heats' name='a heats'", "timed out", "missed"),
            ("classname='test/oven.test.js' name='a > boils'", "", "missed"),
            ("classname='./test/my pot.test.js' name='works'", "", "caught"),
            ("classname='oven.test.js' name='a › works'", "", "missed"),
            ("classname='test' name='works' file='/ci/app/test/my pot.test.js'", "", "caught"),
            ("classname='test' name='boils' file='/ci/app/test/gone.test.js'", "", "unmatched"),
        ],
    );
    let mocha = "name='a' file='/ci/test/oven.test.js'";
    assert_judged(&repo, mocha, &[("classname='works' name='a works'", "", "missed")]);
}

#[test]
fn go() {
    let repo = edited(&[
        ("pot/pot.go", "package pot\n\nfunc Boil() int { return 6 }\n"),
        ("go.mod", "module example.com/pot\n"),
        (
            "pot/pot_test.go",
            "package pot\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) { Boil() }\n\nfunc TestB(t *testing.T) {}\n",
        ),
        ("pot/lid_test.go", "package pot\n\nimport \"testing\"\n\nfunc TestLid(t *testing.T) {}\n"),
        ("top_test.go", "package top\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {}\n"),
    ]);
    assert_judged(
        &repo,
        "name='example.com/pot/pot'",
        &[
            ("classname='example.com/pot/pot' name='TestA/one_egg'", "", "caught"),
            ("classname='pot' name='TestB'", "", "missed"),
            ("classname='example.com/pot/pot' name='TestLid'", "", "missed"),
            ("classname='' name='TestMain'", "", "caught"),
            ("classname='example.com/pot/pot' name='[build failed]'", "", "caught"),
        ],
    );
    let top = ("classname='example.com/pot' name='TestA'", "", "missed");
    assert_judged(&repo, "name='example.com/pot'", &[top]);
}

#[test]
fn nextest() {
    let repo = edited(&[
        (
            "src/pot.rs",
            "fn boil() -> u8 { 6 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { super::boil(); }\n    #[test]\n    fn b() {}\n}\n",
        ),
        ("Cargo.toml", "[package]\nname = \"my-pot\"\nversion = \"0.1.0\"\n"),
        ("src/lib.rs", "mod pot;\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn c() {}\n}\n"),
        ("tests/it.rs", "#[test]\nfn d() {}\n"),
    ]);
    assert_judged(
        &repo,
        "",
        &[
            ("classname='my-pot' name='pot::tests::a'", "", "caught"),
            ("classname='my-pot' name='pot::tests::a::case_1'", "", "caught"),
            ("classname='my-pot' name='pot::tests::b'", "", "missed"),
            ("classname='my-pot' name='tests::c'", "", "missed"),
            ("classname='my-pot::it' name='d'", "", "missed"),
            ("classname='other' name='pot::tests::a'", "", "unmatched"),
        ],
    );
}

#[test]
fn java() {
    let repo = edited(&[
        ("src/main/java/a/Pot.java", "package a;\nclass Pot { static int boil() { return 6; } }\n"),
        ("pom.xml", "<project/>"),
        (
            "src/test/java/a/PotTest.java",
            "package a;\nclass PotTest {\n  @Test void boils() { Pot.boil(); }\n  @Test void shuts() {}\n}\n",
        ),
        (
            "src/test/java/b/PotTest.java",
            "package b;\nclass PotTest {\n  @Nested class Lid {\n    @Test void boils() {}\n  }\n}\n",
        ),
    ]);
    assert_judged(
        &repo,
        "",
        &[
            ("classname='a.PotTest' name='boils(int)[1]'", "", "caught"),
            ("classname='a.PotTest' name='shuts()'", "", "missed"),
            (
                "classname='a.PotTest' name='[1] 7'",
                "at app//a.PotTest.shuts(PotTest.java:4)",
                "missed",
            ),
            ("classname='a.PotTest' name='[1] 7'", "", "unmatched"),
            ("classname='a.PotTest' name='initializationError'", "", "caught"),
            ("classname='b.PotTest$Lid' name='boils'", "", "missed"),
        ],
    );
}

#[test]
#[cfg(all(feature = "ruby", feature = "php", feature = "csharp"))]
fn ruby_php_and_dotnet() {
    let repo = Repo::with(&[
        ("gem/Gemfile", "gem 'rspec'\n"),
        ("gem/spec/pot_spec.rb", "RSpec.describe 'Pot' do\n  it('boils') { 6 }\nend\n"),
        ("gem/test/oven_test.rb", "class OvenTest < Minitest::Test\n  def test_a; end\nend\n"),
        ("site/composer.json", "{}"),
        (
            "site/tests/MenuTest.php",
            "<?php\nclass MenuTest extends TestCase { function testA() {} }\n",
        ),
        ("app/App.Tests.csproj", "<Project/>"),
        (
            "app/TillTests.cs",
            "namespace App;\npublic class TillTests { [Fact] public void A() {} }\n",
        ),
    ]);
    for (attributes, path) in [
        (
            "classname='spec.pot_spec' name='Pot boils' file='./spec/pot_spec.rb'",
            "gem/spec/pot_spec.rb",
        ),
        ("classname='Kitchen::OvenTest' name='test_a'", "gem/test/oven_test.rb"),
        (
            "classname='Site.Tests.MenuTest' name='testA with data set #0'",
            "site/tests/MenuTest.php",
        ),
        ("classname='App.TillTests+Inner' name='A(x: 1.5)'", "app/TillTests.cs"),
    ] {
        let report = format!("<testsuite><testcase {attributes}><failure/></testcase></testsuite>");
        assert_eq!(audit(&repo, &report, &[]).1["missed"][0]["paths"], json!([path]));
        assert_eq!(audit(&repo, &report, &[path]).0, 0, "{path}");
    }
}
