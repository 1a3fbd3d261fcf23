//! What it costs to find the test files, and what is taken for a test.

use crate::support::{Repo, column};

const EVERYTHING: (&str, &str) = (".revgraph.toml", "[tests]\nselect_all = ['all.txt']\n");

/// The test files, and the log of a question that selects them all.
fn everything(files: &[(&str, &str)]) -> (Vec<String>, String) {
    let repo = Repo::with(&[files, &[EVERYTHING]].concat());
    repo.commit(&[("all.txt", "1")]);
    let question = ["affected", "HEAD~1..HEAD", "--json"];
    let mut command = repo.revgraph();
    let output =
        command.env("REVGRAPH_LOG", "revgraph::query=debug").args(question).output().unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let tests = column(&answer["tests"], "/path").into_iter().map(str::to_owned).collect();
    (tests, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn only_the_outlines_of_test_files_are_read() {
    let sources = [
        ("src/main/java/Cart.java", "class Cart {}"),
        ("src/main/kotlin/Till.kt", "class Till"),
        ("src/main/scala/Door.scala", "class Door"),
        ("cart.c", "int main(void) { return 0; }"),
        ("Sources/Cart.swift", "class Cart {}"),
        ("Shop/Cart.cs", "class Cart {}"),
        ("cart.go", "package cart"),
        ("lib/cart.dart", "class Cart {}"),
        ("src/Cart.php", "<?php class Cart {}"),
        ("lib/cart.rb", "class Cart\nend"),
        ("cart.lua", "return {}"),
        ("cart.pas", "unit Cart; interface implementation end."),
        ("src/cart.ts", "export class Cart {}"),
    ];
    let mut tests = [
        ("src/test/java/Checks.java", "class Checks { @Test void adds() {} }"),
        ("src/test/kotlin/TillTest.kt", "class TillTest {\n  @Test fun adds() {}\n}"),
        ("src/test/scala/DoorSpec.scala", "class DoorSpec extends AnyFunSuite"),
        ("checks.cc", "TEST_CASE(\"adds\") {}"),
        ("Tests/CartTests.swift", "class CartTests: XCTestCase { func testAdds() {} }"),
        ("Shop/Checks.cs", "class Checks { [Fact] void Adds() {} }"),
        ("cart_test.go", "package cart\nfunc TestAdds() {}"),
        ("test/cart_test.dart", "void main() {}"),
        ("tests/CartTest.php", "<?php class CartTest { function testAdds() {} }"),
        ("spec/cart_spec.rb", "it 'adds' do\nend"),
        ("spec/cart_spec.lua", "it('adds', function() end)"),
        (
            "checks.pas",
            "unit Checks; interface uses FPCUnit; type T = class(TTestCase) end; implementation end.",
        ),
        ("src/cart.test.ts", "it('adds', () => {});"),
    ];
    let (found, log) = everything(&[sources, tests].concat());
    tests.sort_unstable();
    assert_eq!(found, tests.map(|test| test.0));
    let reads = |path: &str| {
        Vec::from_iter(log.lines().filter(|line| line.ends_with(&format!("path={path:?}"))))
    };
    for (path, _) in sources {
        assert_eq!(reads(path), [""; 0]);
    }
    for (path, _) in tests {
        assert!(
            matches!(reads(path)[..], [only] if only.contains("reading the outline")),
            "{path}: {log}"
        );
    }
}

#[test]
fn words_in_comments_and_strings_decide_nothing() {
    let (found, _) = everything(&[
        ("notes.cc", "/*\nTEST(Cart, Adds) {}\n*/\nint total() { return 1; }"),
        ("notes.pas", "unit Notes; interface { uses fpcunit; RegisterTest } implementation end."),
        (
            "src/test/java/CartTest.java",
            "// Once an abstract class CartTest that\nclass CartTest { @Test void adds() {} }",
        ),
        (
            "tests/CartTest.php",
            "<?php\n$text = '\nabstract class CartTest ';\nclass CartTest { function testAdds() {} }",
        ),
    ]);
    assert_eq!(found, ["src/test/java/CartTest.java", "tests/CartTest.php"]);
}

#[test]
fn an_abstract_class_is_no_test_file_but_its_heir_is() {
    let (found, _) = everything(&[
        ("src/test/java/BaseTest.java", "abstract\nclass BaseTest{ @Test void adds() {} }"),
        ("src/test/java/CartTest.java", "class CartTest extends BaseTest {}"),
        ("src/test/kotlin/Base.kt", "abstract class Base {\n  @Test fun adds() {}\n}"),
        ("src/test/scala/Base.scala", "abstract class Base {\n  @Test def adds(): Unit = {}\n}"),
        ("Shop/Base.cs", "public abstract class Base { [Fact] void Adds() {} }"),
        ("tests/BaseTest.php", "<?php abstract class BaseTest { function testAdds() {} }"),
    ]);
    assert_eq!(found, ["src/test/java/CartTest.java"]);
}

#[test]
fn a_test_macro_counts_where_the_grammar_fails() {
    let (found, _) = everything(&[
        ("broken.cc", "int ( { ] ;\nTEST(Cart, Adds) {}"),
        ("defined.cc", "#define CHECK_ONE(n) \\\n  TEST(Cart, Adds##n) {}\nCHECK_ONE(1)"),
        ("split.cc", "#if A\nvoid f() {\n#else\nTEST_F(Cart, Adds) {\n#endif\n}"),
    ]);
    assert_eq!(found, ["broken.cc", "defined.cc", "split.cc"]);
}
