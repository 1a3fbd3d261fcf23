//! `record --from`.

use super::Tested;
use crate::support::{Files, assert_holds};

pub const CRATE: Files = &[
    ("Cargo.toml", "[package]\nname = 'shop'\n"),
    (
        "src/lib.rs",
        "\
pub fn taxed() -> u32 {
    2
}
pub fn plain() -> u32 {
    1
}
pub fn price(is_taxed: bool) -> u32 {
    if is_taxed { taxed() } else { plain() + BASE }
}
const BASE: u32 = base();
const fn base() -> u32 {
    3
}
",
    ),
    ("tests/plain.rs", "#[test]\nfn it() {\n    shop::price(false);\n}\n"),
    ("tests/taxed.rs", "#[test]\nfn it() {\n    shop::price(true);\n}\n"),
];

pub const COVERAGE: &str = "\
TN:tests/plain.rs
SF:/build/shop/src/lib.rs
DA:1,1
DA:2,0
DA:5,1
DA:8,1
DA:12,0
end_of_record
TN:tests_taxed_rs
SF:src/lib.rs
FN:1,taxed
FN:4,6,plain
FN:7,price
FNDA:1,taxed
FNDA:0,plain
FNDA:1,price
end_of_record
";

pub fn recorded_crate() -> Tested {
    let shop = Tested::new(CRATE);
    shop.repo.write("../all.lcov", COVERAGE);
    shop.record(&["--from", "../all.lcov"]);
    shop
}

#[test]
fn lines_or_functions_say_what_ran_however_the_file_was_saved() {
    let windows = format!(
        "\u{feff}{}",
        COVERAGE.replace('\n', "\r\n").replace("/build/shop/src/", r"C:\shop\src\")
    );
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [COVERAGE.as_bytes(), windows.as_bytes(), &wide] {
        let shop = Tested::new(CRATE);
        shop.repo.write("../all.lcov", bytes);
        shop.record(&["--from", "../all.lcov"]);
        assert_eq!(shop.selects("src/lib.rs", "    2", "    4"), "taxed");
        assert_eq!(shop.selects("src/lib.rs", "    1", "    4"), "plain");
        // The compiler runs it, which no coverage shows.
        assert_eq!(shop.selects("src/lib.rs", "    3", "    4"), "plain taxed");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_changes_nothing() {
    let shop = recorded_crate();
    for (text, cause) in [
        ("", "no `SF:` section"),
        ("TN:\nSF:src/lib.rs\nend_of_record\n", "line 1 has a `TN:` without a name"),
        ("SF:src/lib.rs\nend_of_record\n", "before any `TN:`"),
        ("TN:src/lib.rs\n", "is not one test file"),
        ("TN:tests/plain.rs\nSF:src/lib.rs\nDA:2,1\n", "breaks off"),
        ("TN:tests/plain.rs\nSF:src/lib.rs\nDA:two\nend_of_record\n", "line 3 is malformed"),
    ] {
        shop.repo.write("../bad.lcov", text);
        let run = shop.run(&["record", "--from", "../bad.lcov"]);
        assert_eq!(run.status, 2);
        assert_holds(&run.stderr, &["bad.lcov", cause]);
    }
    assert_eq!(shop.valid(), 2);
    assert_holds(&shop.run(&["record"]).stderr, &["a runner that can be recorded", "--from"]);
}

#[test]
fn an_application_that_its_framework_loads_no_longer_runs_whole_for_a_body() {
    let spec = "require 'rails_helper'\n\ndescribe 'it' do\n  it('works') { get '/' }\nend\n";
    let model = "class Cart\n  LIMIT = 5\n  def total\n    1\n  end\nend\n";
    let shop = Tested::new(&[
        ("Gemfile", "gem 'rails'\ngem 'rspec-rails'\n"),
        ("config/application.rb", "require 'rails/all'\n"),
        ("app/models/cart.rb", model),
        ("spec/cart_spec.rb", spec),
        ("spec/home_spec.rb", spec),
    ]);
    let section = |name, count| {
        format!(
            "TN:spec/{name}_spec.rb\nSF:app/models/cart.rb\nDA:3,1\nDA:4,{count}\nend_of_record\n"
        )
    };
    shop.repo.write("../all.lcov", section("cart", 1) + &section("home", 0));
    shop.record(&["--from", "../all.lcov"]);
    assert_eq!(shop.selects("app/models/cart.rb", "    1", "    2"), "cart_spec");
    assert_eq!(shop.selects("app/models/cart.rb", "= 5", "= 6"), "cart_spec home_spec");
}
