//! Code that the graph leaves out still carries a change to the tests.

use crate::support::{Files, Repo, column};

const TAX: (&str, &str) = ("shop/tax.py", "def levy(x):\n    return x * 2\n");
const CART: &str = "from shop.tax import levy\n\ndef settle(x):\n    return levy(x)\n";
const TAX_JS: (&str, &str) = ("src/tax.js", "export function levy(x) { return x * 2; }\n");
const LICENCE: &str = "Permission is hereby granted\n";

/// `tests/test_cart.py` reaches [`TAX`] only through the module `cart`.
fn python(cart: &str, others: Files) -> Repo {
    let test = format!("from {cart} import settle\n\ndef test_settle():\n    assert settle(2)\n");
    let repo = Repo::with(&[
        ("pytest.ini", "[pytest]\n"),
        ("shop/__init__.py", ""),
        TAX,
        (&format!("{}.py", cart.replace('.', "/")), CART),
        ("tests/test_cart.py", &test),
        ("tests/test_other.py", "def test_other():\n    pass\n"),
    ]);
    repo.commit(others);
    repo
}

/// `cart.test.js` reaches [`TAX_JS`] only through what it imports as `cart`.
fn javascript(cart: &str, others: Files) -> Repo {
    let test = format!("import {{ settle }} from '{cart}';\ntest('cart', () => settle(2));\n");
    let repo = Repo::with(&[
        ("package.json", r#"{"name": "shop", "devDependencies": {"jest": "30"}}"#),
        TAX_JS,
        ("cart.test.js", &test),
        ("other.test.js", "test('other', () => {});\n"),
    ]);
    repo.commit(others);
    repo
}

fn selected(repo: &Repo, range: &str) -> Vec<String> {
    let tests = &repo.json(&["affected", range])["tests"];
    assert_eq!(repo.json(&["diff", range])["affected"]["tests"], *tests);
    column(tests, "/path").into_iter().map(str::to_owned).collect()
}

/// What an edit selects, which must be the same before and after it is committed.
fn after_editing(repo: &Repo, (path, text): (&str, &str)) -> Vec<String> {
    repo.write(path, text.replace("* 2", "* 3"));
    let uncommitted = selected(repo, "HEAD");
    repo.commit(&[]);
    assert_eq!(selected(repo, "HEAD~1..HEAD"), uncommitted);
    uncommitted
}

fn is_indexed(repo: &Repo, path: &str) -> bool {
    let status = repo.json(&["status"]);
    column(&repo.json(&["files"])["files"], "/path").contains(&path)
        && !column(&status["skipped"], "/path").contains(&path)
}

#[test]
fn excluded_vendored_and_large_files_carry_a_change() {
    let padded = |bytes| format!("{CART}# {}\n", "x".repeat(bytes));
    let nested = format!("{CART}x = {}{}\n", "[".repeat(3_000), "]".repeat(3_000));
    let kinds: [Files; 6] = [
        &[(".revgraph.toml", "exclude = ['cart.py']\n")],
        &[(".gitattributes", "shop/vendor/** linguist-vendored\n")],
        &[("shop/vendor/LICENSE", LICENCE)],
        &[(".revgraph.toml", "max_file_size = 200\n"), ("shop/vendor/cart.py", &padded(200))],
        &[("shop/vendor/cart.py", &padded(5 << 20))],
        &[("shop/vendor/cart.py", &nested)],
    ];
    for (kind, files) in kinds.into_iter().enumerate() {
        let repo = python("shop.vendor.cart", files);
        assert!(!is_indexed(&repo, "shop/vendor/cart.py"), "{kind}");
        assert_eq!(after_editing(&repo, TAX), ["tests/test_cart.py"], "{kind}");
    }
}

#[test]
fn a_package_in_a_committed_environment_carries_a_change() {
    let repo = python("cart", &[(".venv/lib/python3.13/site-packages/cart.py", CART)]);
    repo.delete("cart.py");
    repo.commit(&[]);
    assert_eq!(after_editing(&repo, TAX), ["tests/test_cart.py"]);
}

#[test]
fn minified_and_installed_scripts_carry_a_change() {
    let cart = |tax: &str| {
        format!("import{{levy}}from'{tax}';export function settle(x){{return levy(x)}}")
    };
    let bundle = cart("../src/tax.js") + &"f(1);".repeat(200);
    let manifest = ("node_modules/cart/package.json", r#"{"name": "cart", "main": "index.js"}"#);
    let kinds: [(&str, Files); 4] = [
        ("./lib/cart.min.js", &[("lib/cart.min.js", &cart("../src/tax.js"))]),
        ("./lib/cart.js", &[("lib/cart.js", &bundle)]),
        ("cart", &[("node_modules/cart/index.js", &cart("../../src/tax.js")), manifest]),
        ("cart", &[("node_modules/cart/index.js", &cart("shop/src/tax.js")), manifest]),
    ];
    for (import, files) in kinds {
        let repo = javascript(import, files);
        assert!(!is_indexed(&repo, files[0].0), "{files:?}");
        assert_eq!(after_editing(&repo, TAX_JS), ["cart.test.js"], "{files:?}");
    }
}

#[test]
fn a_vendored_go_module_that_imports_the_project_carries_a_change() {
    let tax = ("tax/tax.go", "package tax\nfunc Levy(x int) int { return x * 2 }\n");
    let cart = "package cart\nimport \"example.com/shop/tax\"\nfunc Settle() { tax.Levy(2) }\n";
    let test = "package app\nimport (\"testing\"; \"example.com/cart\")\n\
                func TestCart(t *testing.T) { cart.Settle() }\n";
    let repo = Repo::with(&[
        ("go.mod", "module example.com/shop\nrequire example.com/cart v1.0.0\n"),
        tax,
        ("vendor/modules.txt", "# example.com/cart v1.0.0\n"),
        ("vendor/example.com/cart/cart.go", cart),
        ("app/cart_test.go", test),
        ("other/a_test.go", "package other\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n"),
    ]);
    assert_eq!(after_editing(&repo, tax), ["app/cart_test.go"]);
}

#[test]
fn a_vendored_crate_that_depends_on_the_project_carries_a_change() {
    let tax = ("tax/src/lib.rs", "pub fn levy(x: u8) -> u8 { x * 2 }\n");
    let package = |name, rest| format!("[package]\nname = '{name}'\nedition = '2021'\n{rest}");
    let repo = Repo::with(&[
        ("Cargo.toml", "[workspace]\n[patch.crates-io]\ntax = { path = 'tax' }\n"),
        ("tax/Cargo.toml", &package("tax", "")),
        tax,
        ("vendor/cart/.cargo-checksum.json", "{}"),
        ("vendor/cart/Cargo.toml", &package("cart", "[dependencies.tax]\nversion = '1'\n")),
        ("vendor/cart/src/lib.rs", "pub fn settle() { tax::levy(2); }\n"),
        ("app/Cargo.toml", &package("app", "[dependencies]\ncart = '1'\n")),
        ("app/tests/cart.rs", "#[test]\nfn settles() { cart::settle(); }\n"),
        ("app/tests/other.rs", "#[test]\nfn other() {}\n"),
    ]);
    assert_eq!(after_editing(&repo, tax), ["app/tests/cart.rs"]);
}

#[test]
fn a_test_that_is_left_out_is_still_a_test() {
    let path = "tests/vendor/test_tax.py";
    let test = "from shop.tax import levy\n\ndef test_levy():\n    assert levy(2)\n";
    let kinds: [Files; 6] = [
        &[],
        &[(".revgraph.toml", "exclude = ['tests/']\n")],
        &[(".gitattributes", "tests/** linguist-vendored\n")],
        &[("tests/vendor/LICENSE", LICENCE)],
        &[(".revgraph.toml", "max_file_size = 50\n")],
        &[(path, &format!("{test}# {}\n", "x".repeat(5 << 20)))],
    ];
    for (kind, files) in kinds.into_iter().enumerate() {
        let repo = python("shop.cart", &[(path, test)]);
        repo.commit(files);
        assert_eq!(after_editing(&repo, TAX), ["tests/test_cart.py", path], "{kind}");
    }
}

#[test]
fn the_tests_of_other_people_are_not_the_projects() {
    let (six, installed) = ("def add(x):\n    return x * 2\n", "import shop.tax\n");
    let repo = python(
        "shop.cart",
        &[
            ("third_party/six/LICENSE", LICENCE),
            ("third_party/six/six.py", six),
            ("third_party/six/test_six.py", "import six\n\ndef test_add():\n    six.add(1)\n"),
            ("lib/site-packages/test_a.py", &format!("{installed}def test_a(): shop.tax.levy(1)")),
        ],
    );
    assert_eq!(after_editing(&repo, TAX), ["tests/test_cart.py"]);
    // Like a new version of any dependency.
    assert_eq!(
        after_editing(&repo, ("third_party/six/six.py", six)),
        ["tests/test_cart.py", "tests/test_other.py"]
    );
}

#[test]
fn a_change_to_an_excluded_file_selects_its_users_or_else_its_project() {
    let tool = ("gen/tool.py", "def run(x):\n    return x * 2\n");
    let repo = python("shop.cart", &[(".revgraph.toml", "exclude = ['tax.py', 'gen']\n"), tool]);
    assert_eq!(after_editing(&repo, TAX), ["tests/test_cart.py"]);
    assert_eq!(after_editing(&repo, tool), ["tests/test_cart.py", "tests/test_other.py"]);
    repo.delete(TAX.0);
    assert!(selected(&repo, "HEAD").contains(&"tests/test_cart.py".to_owned()));
}

#[test]
fn the_wider_graph_leaves_the_revisions_own_as_it_was() {
    let bundle = "export function settle(){}".to_owned() + &"f(1);".repeat(200);
    let repo = javascript("./lib/cart.js", &[("lib/cart.js", &bundle)]);
    after_editing(&repo, TAX_JS);
    repo.commit(&[("lib/copy.js", &bundle)]);
    assert_eq!(column(&repo.json(&["status"])["skipped"], "/path"), ["lib/cart.js", "lib/copy.js"]);
    repo.text(&["gc"]);
    assert_eq!(repo.json(&["verify"])["ok"], true);
}

#[test]
fn packages_that_cannot_import_the_project_are_not_parsed() {
    let package = "export function settle() { return require('../util'); }\n";
    let repo = javascript("cart", &[("node_modules/cart/index.js", package)]);
    assert_eq!(after_editing(&repo, TAX_JS), [""; 0]);
    // Had that parsed the blob, it would not be parsed again.
    repo.commit(&[("src/copy.js", package)]);
    assert_eq!(repo.json(&["index"])["parsed"], 1);
}
