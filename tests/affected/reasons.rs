//! What the answer says of itself, and what it reads to get there.

use serde_json::json;

use crate::support::{Repo, assert_holds, column};

const CART: &str = "class Cart:\n    def total(self):\n        return 1\n\n    def size(self):\n        return 0\n";

fn shop() -> Repo {
    let repo = Repo::with(&[
        ("cart.py", CART),
        ("idle.py", "def rest():\n    return 1\n"),
        ("README.md", "A shop.\n"),
        ("tests/test_total.py", "from cart import Cart\n\ndef test_total():\n    Cart().total()\n"),
        ("tests/test_size.py", "from cart import Cart\n\ndef test_size():\n    Cart().size()\n"),
        ("tests/test_any.py", "def test_any(thing):\n    thing.total()\n"),
        ("tests/test_other.py", "def test_other():\n    pass\n"),
    ]);
    repo.write("cart.py", CART.replace('1', "2"));
    repo
}

#[test]
fn why_gives_the_chain_of_a_selected_test() {
    let repo = shop();
    let text = repo.text(&["affected", "--why", "tests/test_total.py"]);
    assert_holds(
        &text,
        &["tests/test_total.py is selected", "test_total.py:4", "cart.py:2", "changed"],
    );
    let why = &repo.json(&["affected", "--why", "tests/test_total.py"])["why"];
    assert_eq!((&why["selected"], &why["reason"]), (&json!(true), &json!(null)));
    assert_eq!(column(&why["because"], "/name"), ["test_total", "Cart.total"]);
}

#[test]
fn why_says_what_rules_a_test_out() {
    let repo = shop();
    let why = |path, more: &[&str]| repo.text(&[&["affected", "--why", path], more].concat());
    assert_holds(
        &why("tests/test_size.py", &[]),
        &["not selected", "reaches `Cart`", "names `Cart.total`"],
    );
    assert_holds(
        &why("tests/test_other.py", &[]),
        &["not selected", "leads to a change: `Cart.total`"],
    );
    assert_holds(&why("cart.py", &[]), &["no runner is known to collect it"]);
    assert_holds(&why("tests/test_total.py", &["--depth", "0"]), &["--depth"]);
    assert_holds(&why("tests/test_total.py", &["--shard", "2/2"]), &["another suite or shard"]);
    assert_holds(
        &why("tests/test_total.py", &["--filter", "*size*"]),
        &["leave it out of the tests"],
    );
    assert_holds(&why("tests/test_total.py::test_total", &[]), &["is selected"]);
    let unknown = repo.run(&["affected", "--why", "tests/test_none.py"]);
    assert_eq!(unknown.status, 2);
    assert_holds(&unknown.stderr, &["there is no file `tests/test_none.py`"]);
}

#[test]
fn changed_files_that_select_nothing_are_named() {
    let repo = shop();
    repo.write("idle.py", "def rest():\n    return 2\n");
    repo.write("README.md", "A small shop.\n");
    assert_eq!(repo.json(&["affected"])["unreached"], json!(["README.md", "idle.py"]));
    assert_holds(&repo.text(&["affected"]), &["2 changed files selected nothing", "idle.py"]);
}

#[test]
fn what_runs_on_import_is_shown_with_the_way_to_it() {
    let module =
        "def rate():\n    return 1\n\ndef table():\n    return [rate()]\n\nRATES = table()\n";
    let repo = Repo::with(&[
        ("tax.py", module),
        ("test_tax.py", "import tax\n\ndef test_it():\n    pass\n"),
    ]);
    repo.write("tax.py", module.replace('1', "2"));
    let chain = &repo.json(&["affected"])["tests"][0]["because"];
    assert_eq!(
        column(chain, "/relation"),
        ["loads", "runs on import", "calls", "calls", "changed"]
    );
}

/// A change to one of many classes, whose methods all have the same names.
fn many_classes() -> Repo {
    let repo = Repo::new();
    for number in 0..30 {
        let class = format!("class Tool{number} {{ static int run() {{ return 1; }} }}");
        let test =
            format!("class Tool{number}Test {{ @Test void runs() {{ Tool{number}.run(); }} }}");
        repo.write(&format!("src/main/java/Tool{number}.java"), class);
        repo.write(&format!("src/test/java/Tool{number}Test.java"), test);
    }
    repo.commit(&[]);
    repo.commit(&[("src/main/java/Tool7.java", "class Tool7 { static int run() { return 2; } }")]);
    repo
}

#[test]
fn only_the_files_that_lead_to_the_change_are_entered() {
    let repo = many_classes();
    for question in ["affected", "diff"] {
        let mut command = repo.revgraph();
        let output = command
            .env("REVGRAPH_LOG", "revgraph::query=debug")
            .args([question, "HEAD^!"])
            .output();
        let log = String::from_utf8(output.unwrap().stderr).unwrap();
        let entered: Vec<_> =
            log.lines().filter(|line| line.contains("reading the links")).collect();
        assert!(entered.iter().any(|line| line.contains("Tool7Test")), "{log}");
        assert!(entered.iter().all(|line| line.contains("Tool7")), "{log}");
    }
}

#[test]
fn past_its_budget_it_selects_everything_and_says_so() {
    let repo = many_classes();
    repo.git(&["config", "revgraph.walkMemory", "1k"]);
    let answer = repo.json(&["affected", "HEAD^!"]);
    assert_eq!((&answer["all"], column(&answer["tests"], "/path").len()), (&json!(true), 30));
    assert_holds(answer["reason"].as_str().unwrap(), &["Tool7.java", "revgraph.walkMemory"]);
}

#[test]
fn why_does_not_explain_a_class_by_its_own_method() {
    let cart = "class Cart:\n    def __init__(self):\n        self.size = 1\n\n    def copy(self):\n        return Cart()\n";
    let repo = Repo::with(&[
        ("cart.py", cart),
        (
            "shop.py",
            "from cart import Cart\n\ndef first():\n    second()\n\ndef second():\n    third()\n\ndef third():\n    Cart()\n",
        ),
        ("test_it.py", "import shop\n\ndef test_it(thing):\n    thing.copy()\n    shop.first()\n"),
    ]);
    repo.write("cart.py", cart.replace('1', "2"));
    let why = &repo.json(&["affected", "--why", "test_it.py"])["why"];
    let names = ["test_it", "first", "second", "third", "Cart", "Cart.__init__"];
    assert_eq!(column(&why["because"], "/name"), names);
}

#[test]
fn the_walk_in_the_old_revision_ends_where_the_new_one_has_been() {
    let tax = "class Tax { static int rate() { return 1; } static int due() { return rate(); } }";
    let repo = Repo::with(&[
        ("src/main/java/Tax.java", tax),
        ("src/main/java/Cart.java", "class Cart { static int total() { return Tax.due(); } }"),
        ("src/main/java/Shop.java", "class Shop { static int pay() { return Cart.total(); } }"),
        ("src/test/java/PayTest.java", "class PayTest { @Test void pays() { Shop.pay(); } }"),
        ("src/test/java/OtherTest.java", "class OtherTest { @Test void other() {} }"),
    ]);
    repo.commit(&[("src/main/java/Tax.java", &tax.replace("rate", "share"))]);
    let answer = repo.json(&["affected", "HEAD^!"]);
    assert_eq!(column(&answer["tests"], "/path"), ["src/test/java/PayTest.java"]);
    let mut command = repo.revgraph();
    command.env("REVGRAPH_LOG", "revgraph::query=debug").args(["affected", "HEAD^!"]);
    let log = String::from_utf8(command.output().unwrap().stderr).unwrap();
    let entered = log.lines().filter(|it| it.contains("the links") && it.contains("Shop.java"));
    assert_eq!(entered.count(), 1, "{log}");
}

#[test]
fn past_its_budget_a_report_leaves_out_the_furthest_impact_and_says_so() {
    let repo = Repo::with(&[
        ("a.py", "def a():\n    return 1\n"),
        ("b.py", "from a import a\n\ndef b():\n    return a()\n"),
        ("c.py", "from b import b\n\ndef c():\n    return b()\n"),
    ]);
    repo.write("a.py", "def a():\n    return 2\n");
    assert_eq!(column(&repo.json(&["diff"])["impacted"], "/symbol/name"), ["b", "c"]);
    repo.git(&["config", "revgraph.walkMemory", "1k"]);
    assert_eq!(column(&repo.json(&["diff"])["impacted"], "/symbol/name"), ["b"]);
    assert_holds(&repo.text(&["diff"]), &["beyond step 1", "revgraph.walkMemory"]);
}
