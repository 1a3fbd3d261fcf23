//! What a project's build settings make of the commands, and the reasons for what is not run.
//!
//! No runner is started here. `fixtures/runs` has the cases that start one.

use crate::support::Repo;

/// The commands for the tests at these paths, and after them the files that none runs.
fn plan(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let answer = repo.json(&[&["affected"], arguments].concat());
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let commands = answer["commands"].as_array().unwrap().iter().map(|command| {
        let words: Vec<_> = command["arguments"].as_array().unwrap().iter().map(text).collect();
        format!("{}$ {}", text(&command["folder"]), words.join(" "))
    });
    let not_run = answer["not_run"].as_array().unwrap().iter();
    commands
        .chain(not_run.map(|row| format!("{}: {}", text(&row["path"]), text(&row["reason"]))))
        .collect()
}

fn junit(name: &str) -> String {
    format!("package k;\nclass {name} {{\n  @Test void boils() {{}}\n}}\n")
}

const LENIENT: &str = "-Dsurefire.failIfNoSpecifiedTests=false";

#[test]
fn maven_runs_what_its_plugins_take() {
    let parent = "<project><artifactId>top</artifactId><modules><module>pot</module></modules>
        <properties><slow>**/Slow*</slow></properties>
        <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>
          <excludes><exclude>${slow}</exclude></excludes>
        </configuration></plugin><plugin><artifactId>maven-failsafe-plugin</artifactId>
          <executions><execution><goals><goal>verify</goal></goals></execution></executions>
        </plugin></plugins></build>
        <profiles><profile><id>live</id><build><plugins><plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <configuration><includes><include>%regex[.*Live.class]</include></includes></configuration>
        </plugin></plugins></build></profile></profiles></project>";
    let repo = Repo::new();
    for name in ["PotTest", "PotIT", "SlowTest", "PotLive", "PotCheck"] {
        repo.write(&format!("pot/src/test/java/k/{name}.java"), junit(name));
    }
    repo.commit(&[
        ("pom.xml", parent),
        ("mvnw", ""),
        ("pot/pom.xml", "<project><parent><artifactId>top</artifactId></parent></project>"),
        ("apart/pom.xml", "<project/>"),
        ("apart/src/test/java/k/OwnTest.java", &junit("OwnTest")),
        ("apart/src/test/java/k/OwnIT.java", &junit("OwnIT")),
    ]);
    assert_eq!(
        plan(&repo, &["--", "."]),
        [
            &format!("$ ./mvnw verify -Dtest=none {LENIENT}"),
            "$ ./mvnw test",
            "apart$ mvn test",
            "apart/src/test/java/k/OwnIT.java: it is named for Failsafe, which the POM does not run on it",
            "pot/src/test/java/k/PotCheck.java: it has a name that Surefire's includes do not match",
            "pot/src/test/java/k/PotLive.java: it is run only under the profile `live`; --suite live runs it",
            "pot/src/test/java/k/SlowTest.java: it is excluded by the POM",
        ]
    );
    let live = plan(&repo, &["--suite", "live", "--", "."]);
    assert!(live[0].starts_with("$ ./mvnw verify -Plive -Dit.test=k.PotLive,"), "{live:?}");
}

#[test]
fn junit_classes_with_a_runner_of_their_own_run_whole() {
    let pot =
        |value| format!("package k;\nclass Pot {{ static int boil() {{ return {value}; }} }}\n");
    let test = |head: &str| {
        format!(
            "package k;\n{head} {{\n  @Test void boils() {{ Pot.boil(); }}\n  @Test void other() {{}}\n}}\n"
        )
    };
    let repo = Repo::with(&[
        ("pom.xml", "<project/>"),
        ("src/main/java/k/Pot.java", &pot(6)),
        ("src/test/java/k/ATest.java", &test("class ATest")),
        ("src/test/java/k/BTest.java", &test("@RunWith(Parameterized.class) class BTest")),
        ("src/test/java/k/Member.java", &test("class Member")),
        (
            "src/test/java/k/AllTests.java",
            "package k;\n@SuiteClasses({Member.class}) class AllTests {}\n",
        ),
    ]);
    repo.write("src/main/java/k/Pot.java", pot(5));
    assert_eq!(
        plan(&repo, &[])[0],
        format!(
            "$ mvn test -Dtest=k.ATest#boils,k.AllTests,k.AllTests$*,k.BTest,k.BTest$* {LENIENT}"
        )
    );
}

#[test]
fn gradle_source_sets_have_their_own_tasks() {
    let script =
        "tasks.register('slow', Test) {\n  testClassesDirs = sourceSets.it.output.classesDirs\n}\n";
    let repo = Repo::with(&[
        ("settings.gradle", ""),
        ("gradlew", ""),
        ("pot/build.gradle", script),
        ("pot/src/it/java/k/PotIT.java", &junit("PotIT")),
        ("pot/src/test/java/k/PotTest.java", &junit("PotTest")),
        ("tagged/build.gradle", "test { useJUnitPlatform { excludeTags 'slow' } }"),
        ("tagged/src/test/java/k/TagTest.java", &junit("TagTest")),
        ("app/build.gradle", "android {\n}\n"),
        ("app/src/test/java/k/AppTest.java", &junit("AppTest")),
        ("app/src/androidTest/java/k/ScreenTest.java", &junit("ScreenTest")),
    ]);
    assert_eq!(
        plan(&repo, &["--", "app/src", "pot/src", "tagged/src"]),
        [
            "$ ./gradlew -p ./app test",
            "$ ./gradlew -p ./pot slow --tests k.PotIT",
            "$ ./gradlew -p ./pot test --tests k.PotTest",
            "$ ./gradlew -p ./tagged test",
            "app/src/androidTest/java/k/ScreenTest.java: it needs a device or an emulator; --suite androidTest runs it",
        ]
    );
}

#[test]
fn dart_searches_its_paths_and_flutter_keeps_device_tests_apart() {
    let test = "void main() { test('boils', () {}); }\n";
    let repo = Repo::with(&[
        ("app/pubspec.yaml", "dependencies:\n  flutter:\n    sdk: flutter\n"),
        ("app/test/a_test.dart", test),
        ("app/integration_test/b_test.dart", test),
        ("app/test_driver/c_test.dart", test),
        ("pot/pubspec.yaml", "name: pot\n"),
        ("pot/dart_test.yaml", "paths: [checks]\nfilename: 'check_*.dart'\n"),
        ("pot/checks/check_a.dart", test),
        ("pot/checks/b_test.dart", test),
    ]);
    assert_eq!(
        plan(&repo, &["--", "app/test", "app/integration_test", "app/test_driver", "pot/checks"]),
        [
            "app$ flutter test ./test/a_test.dart",
            "pot$ dart test ./checks/check_a.dart",
            "app/integration_test/b_test.dart: it needs a device or an emulator; --suite integration_test runs it",
            "app/test_driver/c_test.dart: it drives an application on a device, under `flutter drive`",
        ]
    );
    assert_eq!(
        plan(&repo, &["--suite", "integration_test", "--", "."]),
        ["app$ flutter test ./integration_test/b_test.dart"]
    );
}

#[test]
fn rails_leaves_system_tests_out() {
    let test = |name| format!("class {name} < ActiveSupport::TestCase\n  def test_a; end\nend\n");
    let repo = Repo::with(&[
        ("Gemfile", "gem 'rails'\n"),
        ("bin/rails", ""),
        ("config/application.rb", ""),
        ("test/models/pot_test.rb", &test("PotTest")),
        ("test/system/page_test.rb", &test("PageTest")),
    ]);
    assert_eq!(
        plan(&repo, &["--", "."]),
        [
            "$ ./bin/rails test ./test/models/pot_test.rb",
            "test/system/page_test.rb: it is a system test, which `rails test` leaves out; --suite system runs it",
        ]
    );
}

#[test]
fn phpunit_takes_the_files_of_its_suites() {
    let test = |name| format!("<?php\nclass {name} extends TestCase {{ function testA() {{}} }}\n");
    let manifest = r#"{ "require-dev": { "phpunit/phpunit": "11" },
        "scripts": { "test": "@php vendor/bin/phpunit -c qa/unit.xml --testsuite unit --coverage-text" } }"#;
    let settings = r#"<phpunit><testsuites>
        <testsuite name="unit"><directory suffix="Check.php">../tests</directory><exclude>../tests/slow</exclude></testsuite>
        <testsuite name="live"><file>../live/LiveTest.php</file></testsuite></testsuites></phpunit>"#;
    let repo = Repo::with(&[
        ("composer.json", manifest),
        ("qa/unit.xml", settings),
        ("tests/PotCheck.php", &test("PotCheck")),
        ("tests/slow/SlowCheck.php", &test("SlowCheck")),
        ("live/LiveTest.php", &test("LiveTest")),
    ]);
    assert_eq!(
        plan(&repo, &["--", "tests", "live"]),
        [
            r"$ ./vendor/bin/phpunit -c qa/unit.xml --testsuite=unit --filter /\b(PotCheck)\b/",
            "live/LiveTest.php: it is in a test suite that does not run by default; --suite live runs it",
        ]
    );
}

#[test]
fn busted_takes_the_files_of_its_default_task() {
    let test = "describe('a', function() it('b', function() end) end)\n";
    let settings =
        "return { default = { ROOT = {'t'}, pattern = '_check' }, live = { ROOT = {'spec'} } }";
    let repo =
        Repo::with(&[(".busted", settings), ("t/a_check.lua", test), ("spec/b_spec.lua", test)]);
    assert_eq!(plan(&repo, &["--", "."]), ["$ busted ./t/a_check.lua"]);
}

#[test]
fn a_c_program_is_a_test_if_its_build_runs_it() {
    let program = "int main(void) { return 0; }\n";
    let repo = Repo::with(&[
        (
            "a/CMakeLists.txt",
            "add_executable(v verify.c)\nadd_executable(tool tool.c)\nadd_test(NAME one COMMAND v)\n",
        ),
        ("a/verify.c", program),
        ("a/tool.c", program),
        ("b/Makefile", "check: test_pot\n\t./test_pot\n"),
        ("b/test_pot.c", program),
    ]);
    assert_eq!(repo.text(&["affected", "--quiet", "--", "."]), "a/verify.c\nb/test_pot.c\n");
    assert_eq!(plan(&repo, &["--", "b/test_pot.c"]), ["b$ make check"]);
}

#[test]
fn go_tags_name_a_suite_that_builds_on_the_usual_task() {
    let repo = Repo::with(&[
        ("go.mod", "module pot\n"),
        ("Makefile", "test:\n\tgo test -tags db -race -coverprofile c.out ./...\n"),
        ("e2e/a_test.go", "//go:build db && e2e\n\npackage e2e\nfunc TestA(t *T) {}\n"),
    ]);
    assert_eq!(
        plan(&repo, &["--", "."]),
        ["e2e/a_test.go: it is built only with `-tags e2e`; --suite e2e runs it"]
    );
    assert_eq!(
        plan(&repo, &["--suite", "e2e", "--", "."]),
        ["$ go test -tags=db,e2e -race -run=^(TestA)$ ./e2e"]
    );
}

#[test]
fn cargo_names_only_the_members_that_turn_on_features() {
    let manifest = |name, more| format!("[package]\nname = '{name}'\nedition = '2021'\n{more}");
    let test = "#[test]\nfn boils() {}\n";
    let repo = Repo::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['*']\nresolver = '2'\n"),
        ("pot/Cargo.toml", &manifest("pot", "[features]\nhot = []\nslow = []")),
        ("pot/src/lib.rs", test),
        ("pot/tests/slow.rs", &format!("#![cfg(feature = \"slow\")]\n{test}")),
        (
            "oven/Cargo.toml",
            &manifest("oven", "[dependencies]\npot = { path = '../pot', features = ['hot'] }"),
        ),
        ("oven/src/lib.rs", test),
        ("sink/Cargo.toml", &manifest("sink", "[dependencies]\npot = { path = '../pot' }")),
        ("sink/src/lib.rs", ""),
    ]);
    assert_eq!(
        plan(&repo, &["--", "oven/src/lib.rs"]),
        ["$ cargo test --package=oven --lib -- boils"]
    );
    assert_eq!(
        plan(&repo, &["--", "pot/src/lib.rs"])[0],
        "$ cargo test --package=oven --package=pot --lib -- boils"
    );
    assert_eq!(
        plan(&repo, &["--suite", "slow", "--", "."]),
        ["$ cargo test --features=pot/slow --package=pot --test=slow -- boils"]
    );
}

#[test]
fn default_members_do_not_limit_a_project_whose_ci_tests_them_all() {
    let repo = Repo::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['a', 'b']\ndefault-members = ['a']\n"),
        ("a/Cargo.toml", "[package]\nname = 'a'\n"),
        ("a/src/main.rs", "fn main() {}\n"),
        ("b/Cargo.toml", "[package]\nname = 'b'\n"),
        ("b/src/lib.rs", "#[test]\nfn boils() {}\n"),
    ]);
    let reason = "it is in a package that is not among the `default-members`; --suite b runs it";
    assert_eq!(plan(&repo, &["--", "."]), [format!("b/src/lib.rs: {reason}")]);
    repo.commit(&[(".github/workflows/ci.yml", "      - run: cargo test --workspace\n")]);
    assert_eq!(plan(&repo, &["--", "."]), ["$ cargo test --workspace"]);
}
