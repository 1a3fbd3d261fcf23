//! What a change selects among recorded tests, and when a recording stops counting.

use super::{PLAIN, SHOP, TAXED, Tested, recorded_shop};
use crate::support::{assert_holds, column};

#[test]
fn rows_say_what_they_rest_on_and_static_ignores_recordings() {
    let Some(shop) = recorded_shop(&[]) else { return };
    shop.edit("shop.py", TAXED[0], TAXED[1]);
    let text = shop.repo.text(&["affected", "HEAD^!"]);
    assert_holds(&text, &["1 of 2 test files", "recording", "it ran taxed, which changed"]);
    assert_eq!(column(&shop.affected(&["--static"])["tests"], "/evidence"), ["graph", "graph"]);
    let report = shop.repo.json(&["diff", "HEAD^!"]);
    assert_eq!(column(&report["affected"]["tests"], "/evidence"), ["recording"]);
    let why = shop.repo.text(&["affected", "HEAD^!", "--why", "tests/test_plain.py"]);
    assert_holds(&why, &["is not selected: its recording shows"]);
}

#[test]
fn what_does_not_run_selects_those_whose_executed_code_refers_to_it() {
    let kinds = "\
def guard(on):
    return lambda function: function if on else lambda: 0

@guard(False)
def closed():
    return 1

class Base:
    size = 1
    def name(self):
        return 'base'

class Heir(Base):
    pass

def use(what):
    return closed() if what == 'closed' else other(what)

def other(what):
    return make().name() if what == 'name' else 0

def make():
    return Heir()
";
    let test = |what| format!("import kinds\n\ndef test_it():\n    kinds.use('{what}')\n");
    let (closed, name) = (test("closed"), test("name"));
    let more =
        [("kinds.py", kinds), ("tests/test_closed.py", &closed), ("tests/test_name.py", &name)];
    let Some(shop) = recorded_shop(&more) else { return };
    assert_eq!(shop.selects("shop.py", "RATE = 2", "RATE = 0"), "taxed");
    assert_eq!(shop.selects("kinds.py", "return 1", "return 2"), "");
    assert_eq!(shop.selects("kinds.py", "guard(False)", "guard(True)"), "closed name");
    assert_eq!(
        shop.selects("kinds.py", "    pass", "    def name(self):\n        return 0"),
        "name"
    );
    assert_eq!(shop.selects("kinds.py", "class Heir(Base)", "class Heir"), "name");
    assert_eq!(shop.selects("shop.py", "def plain(net):\n    return net + 0\n", ""), "plain taxed");
    assert_eq!(
        shop.selects("kinds.py", "    return lambda", "    assert 1\n    return lambda"),
        "closed name"
    );
}

#[test]
fn a_recording_adds_what_the_graph_misses() {
    let hidden = "def test_it():\n    exec(bytes.fromhex('%s').decode())\n";
    let code =
        "import shop; shop.plain(1); open('notes/a.md').read(); __import__('os').listdir('notes')";
    let hex: String = code.bytes().map(|byte| format!("{byte:02x}")).collect();
    let more = [("tests/test_hidden.py", &*hidden.replace("%s", &hex)), ("notes/a.md", "a\n")];
    let Some(shop) = recorded_shop(&more) else { return };
    assert_eq!(shop.selects("notes/a.md", "a", "b"), "hidden");
    shop.edit("shop.py", PLAIN[0], PLAIN[1]);
    assert_eq!(shop.selected(), "hidden plain");
    assert!(!shop.affected(&["--static"])["tests"].to_string().contains("hidden"));
    shop.repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    shop.repo.commit(&[("notes/b.md", "b\n")]);
    assert_eq!(shop.selected(), "hidden");
}

#[test]
fn a_data_file_selects_those_who_opened_it_and_not_all_who_might() {
    let data = "import pathlib\n\ndef read(name):\n    return (pathlib.Path(__file__).parent / 'tables' / name).read_text()\n";
    let test =
        |name| format!("import data\n\ndef test_it():\n    data.read('{name}'.lower() + '.csv')\n");
    let (one, two) = (test("ONE"), test("TWO"));
    let tables = ["tables/one.csv", "tables/two.csv", "tables/native.csv"].map(|it| (it, "a\n"));
    let more = [("data.py", data), ("tests/test_one.py", &one), ("tests/test_two.py", &two)];
    let Some(shop) = recorded_shop(&[&more[..], &tables].concat()) else { return };
    assert_eq!(shop.selects("tables/one.csv", "a", "b"), "one");
    // Nobody was seen to open it, so native code may.
    assert_eq!(shop.selects("tables/native.csv", "a", "b"), "one two");
}

#[test]
fn a_case_that_was_skipped_is_judged_by_the_graph() {
    let skips = "import pytest, shop\n\ndef test_runs():\n    pass\n\n\
        def test_stops():\n    pytest.importorskip('absent')\n    shop.taxed(1)\n";
    let Some(shop) = recorded_shop(&[("tests/test_skips.py", skips)]) else { return };
    assert_eq!(shop.selects("shop.py", TAXED[0], TAXED[1]), "skips? taxed");
    assert_eq!(shop.selects("shop.py", PLAIN[0], PLAIN[1]), "plain");
    shop.edit("tests/test_skips.py", "    pass", "    assert True");
    assert_eq!(shop.affected(&[])["tests"][0]["cases"], serde_json::json!(["test_runs"]));
}

#[test]
fn a_recording_of_one_branch_serves_another_and_a_stale_one_does_not() {
    let Some(shop) = Tested::on_each_python(SHOP).pop() else { return };
    shop.repo.git(&["checkout", "-qb", "side"]);
    shop.edit("shop.py", PLAIN[0], PLAIN[1]);
    shop.record(&[]);
    shop.repo.git(&["checkout", "-q", "main"]);
    shop.repo.commit(&[("README.md", "Shop\n")]);
    assert_eq!(shop.valid(), 1);
    assert_eq!(shop.selects("shop.py", PLAIN[0], "net - 0"), "plain?");

    // The test now takes the other way, which its recording knows nothing of.
    shop.record(&[]);
    shop.edit("tests/test_plain.py", "False", "True");
    assert_eq!(shop.selects("shop.py", TAXED[0], TAXED[1]), "plain? taxed");
    shop.repo.commit(&[("pytest.ini", "[pytest]\npythonpath = .\nxfail_strict = true\n")]);
    assert_eq!(shop.valid(), 0);
}

#[test]
fn a_change_that_does_not_count_still_makes_a_recording_stale() {
    let Some(shop) = recorded_shop(&[]) else { return };
    shop.edit("tests/test_plain.py", "False", "True");
    shop.edit("shop.py", TAXED[0], TAXED[1]);
    let answer = shop.repo.json(&["affected", "HEAD~2..HEAD", "shop.py"]);
    assert_eq!(column(&answer["tests"], "/evidence"), ["graph", "recording"]);
}

#[test]
fn code_that_has_come_to_run_on_import_since_selects_those_who_load_it() {
    let marks = "def mark(function):\n    return function\n\ndef idle():\n    pass\n";
    let test = "import marks\n\ndef test_it():\n    pass\n";
    let Some(shop) = recorded_shop(&[("marks.py", marks), ("tests/test_loads.py", test)]) else {
        return;
    };
    assert_eq!(shop.selects("marks.py", "return function", "raise OSError"), "");
    shop.edit("marks.py", "def idle", "@mark\ndef idle");
    assert_eq!(shop.selects("marks.py", "return function", "raise OSError"), "loads");
}

#[test]
fn a_run_renews_what_it_selects_and_carries_the_rest() {
    let Some(shop) = recorded_shop(&[]) else { return };
    for (step, [old, new]) in [TAXED, PLAIN, ["RATE = 2", "RATE = 3"]].into_iter().enumerate() {
        shop.edit("shop.py", old, new);
        assert_eq!(shop.valid(), 1, "step {step}");
        let run = shop.run(&["affected", "HEAD^!", "--run", "--record"]);
        assert_holds(&run.stdout, &["1 passed", "Recorded 1 test file.", "2 of 2"]);
    }
    assert_eq!(shop.try_record(&[])["recorded"], serde_json::json!([]));
}

#[test]
fn only_the_tests_that_an_uncommitted_change_leaves_alone_are_recorded() {
    let Some(shop) = Tested::on_each_python(SHOP).pop() else { return };
    shop.repo.write("shop.py", format!("\n\n{}", SHOP[1].1.replace(TAXED[0], TAXED[1])));
    shop.repo.write("report.xml", "");
    let answer = shop.try_record(&[]);
    assert_eq!(column(&answer["recorded"], ""), ["tests/test_plain.py"]);
    assert_holds(&answer["not_recorded"].to_string(), &["not committed"]);
    shop.repo.git(&["checkout", "shop.py"]);
    shop.repo.delete("report.xml");
    assert_eq!(shop.selects("shop.py", PLAIN[0], PLAIN[1]), "plain taxed?");
}

#[test]
fn a_report_says_what_no_test_runs() {
    let Some(shop) = Tested::on_each_python(&SHOP[..3]).pop() else { return };
    shop.edit("shop.py", TAXED[0], TAXED[1]);
    assert_eq!(shop.repo.json(&["diff", "HEAD^!"])["untested"], serde_json::json!([]));
    shop.record(&[]);
    shop.edit("shop.py", TAXED[1], TAXED[0]);
    let run = shop.run(&["diff", "HEAD^!", "--fail-on", "untested"]);
    assert_holds(&run.stdout, &["Risk low", "Changed, and run by no test: 1\n  shop.py:3  taxed"]);
    assert_eq!(run.status, 1);

    // A test that the change touches may have come to run it.
    shop.repo.write("tests/test_plain.py", SHOP[3].1);
    shop.edit("shop.py", TAXED[0], TAXED[1]);
    assert_eq!(shop.repo.json(&["diff", "HEAD^!"])["untested"], serde_json::json!([]));
}

#[test]
fn times_balance_the_shards_and_order_the_run() {
    let test = |seconds| {
        format!(
            "import shop, time\n\ndef test_it():\n    time.sleep({seconds})\n    shop.price(1, True)\n"
        )
    };
    let (slow, quick) = (test("2"), test("0"));
    let Some(shop) = recorded_shop(&[("tests/test_a.py", &slow), ("tests/test_b.py", &quick)])
    else {
        return;
    };
    shop.edit("shop.py", TAXED[0], TAXED[1]);
    let answer = shop.affected(&[]);
    assert!(answer["time"]["selected"].as_f64().unwrap() >= 2.0, "{answer}");
    let words = column(&answer["commands"][0]["arguments"], "");
    assert_eq!(words.last(), Some(&"./tests/test_a.py"));

    let shard = |which| column(&shop.affected(&["--shard", which])["tests"], "/path").join(" ");
    let parts = ["tests/test_a.py", "tests/test_b.py tests/test_taxed.py"];
    assert_eq!(["1/2", "2/2"].map(shard), parts);
    // What one shard records does not move the tests of another.
    for which in ["2/2", "1/2"] {
        assert_eq!(
            shop.run(&["affected", "HEAD^!", "--run", "--record", "--shard", which]).status,
            0
        );
        assert_eq!(["1/2", "2/2"].map(shard), parts);
    }
    assert_eq!(shop.valid(), 4);
}

#[test]
fn shards_of_record_leave_no_file_out() {
    let Some(shop) = Tested::on_each_python(SHOP).pop() else { return };
    for (which, file) in [("1/2", "tests/test_plain.py"), ("2/2", "tests/test_taxed.py")] {
        assert_eq!(column(&shop.try_record(&["--shard", which])["recorded"], ""), [file]);
    }
    assert_eq!(shop.valid(), 2);
}
