//! `go test`, through cover profiles.

use super::Tested;
use crate::support::{assert_holds, has_programs};

#[test]
fn each_file_of_a_package_has_its_own_recording() {
    if !has_programs(&["go"]) {
        return;
    }
    let rates = "package rates\n\nconst Rate = 2\n\nfunc Taxed() int {\n\treturn Rate\n}\n\nfunc Plain() int { return 1 }\n";
    let price = "package shop\n\nimport \"example.com/shop/rates\"\n\nfunc Price(isTaxed bool) int {\n\t\
        if isTaxed {\n\t\treturn rates.Taxed()\n\t}\n\treturn rates.Plain()\n}\n";
    let test = |name: &str, imports: &str, body: &str| {
        format!(
            "package shop\n\nimport (\n\t\"testing\"\n\t{imports}\n)\n\nfunc Test{name}(t *testing.T) {{\n\t{body}\n}}\n"
        )
    };
    let shop = Tested::new(&[
        ("go.mod", "module example.com/shop\n\ngo 1.21\n"),
        ("rates/rates.go", rates),
        ("price.go", price),
        ("notes.md", "a\n"),
        (
            "plain_test.go",
            &test(
                "Plain",
                "\"os\"",
                "Price(false)\n\tos.ReadFile(string([]byte{110, 111, 116, 101, 115, 46, 109, 100}))",
            ),
        ),
        ("skips_test.go", &test("Skips", "", "t.Skip()\n\tPrice(true)")),
        ("starts_test.go", &test("Starts", "\"os/exec\"", "exec.Command(\"true\").Run()")),
        ("taxed_test.go", &test("Taxed", "", "Price(true)")),
    ]);
    let answer = shop.try_record(&[]);
    assert_holds(&answer["not_recorded"].to_string(), &["starts_test.go", "could not be traced"]);
    assert_eq!(answer["recordings"]["valid"], 3, "{answer}");
    assert_eq!(shop.selects("rates/rates.go", "return Rate", "return Rate + 1"), "skips? taxed");
    assert_eq!(shop.selects("rates/rates.go", "Rate = 2", "Rate = 3"), "skips? taxed");
    assert_eq!(shop.selects("rates/rates.go", "return 1", "return 3"), "plain skips?");
    assert_eq!(shop.selects("notes.md", "a", "b"), "plain");
}
