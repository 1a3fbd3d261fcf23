//! The tracer for Python, under each runner and on each interpreter.

use std::time::{Duration, Instant};

use super::{PLAIN, SHOP, TAXED, Tested};
use crate::support::{Files, assert_holds, column};

fn test_of(body: &str) -> String {
    format!("import lib\n\ndef test_it({body}\n")
}

/// Two files run `body`, and a third between them does not.
fn shared(lib: &str, body: &str, more: Files) -> Vec<Tested> {
    let (user, other) = (test_of(body), test_of("):\n    pass"));
    let tests = [("test_a.py", &*user), ("test_b.py", &*other), ("test_c.py", &*user)];
    Tested::on_each_python(&[&[SHOP[0], ("lib.py", lib)], &tests[..], more].concat())
}

#[test]
fn pytest_is_recorded_alone_and_with_workers() {
    for shop in Tested::on_each_python(SHOP) {
        for options in [&[][..], &["--all", "--runner-arg=-n2"]] {
            shop.record(options);
            assert_eq!(shop.selects("shop.py", TAXED[0], TAXED[1]), "taxed");
            assert_eq!(shop.selects("shop.py", PLAIN[0], PLAIN[1]), "plain");
            assert_eq!(shop.repo.git(&["status", "--short"]), "");
        }
    }
}

#[test]
fn unittest_and_django_are_recorded_with_their_set_ups() {
    let case = |base: &str, is_taxed: &str| {
        format!(
            "import shop\n{base}\n\nclass Price(TestCase):\n    @classmethod\n    def setUpClass(cls):\n        \
             super().setUpClass()\n        cls.price = shop.price(1, {is_taxed})\n\n    \
             def test_it(self):\n        self.assertTrue(self.price)\n"
        )
    };
    let manage = "import os, sys\nfrom django.core.management import execute_from_command_line\n\
        os.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\n\
        if __name__ == '__main__':\n    execute_from_command_line(sys.argv)\n";
    let site = [("manage.py", manage), ("settings.py", "SECRET_KEY = 'a'\n")];
    let django = "from django.test import SimpleTestCase as TestCase";
    for (base, more, options) in [
        ("from unittest import TestCase", &[][..], &[][..]),
        (django, &site, &[]),
        (django, &site, &["--runner-arg=--parallel=2"]),
    ] {
        let (plain, taxed) = (case(base, "False"), case(base, "True"));
        let runner = if more.is_empty() { "unittest" } else { "django" };
        let suite = format!("[[tests.suite]]\nfiles = ['test_*.py']\nrunner = '{runner}'\n");
        let tests =
            [("test_plain.py", &*plain), ("test_taxed.py", &taxed), (".revgraph.toml", &suite)];
        for shop in Tested::on_each_python(&[&[SHOP[1]], &tests[..], more].concat()) {
            shop.record(options);
            assert_eq!(
                shop.selects("shop.py", TAXED[0], TAXED[1]),
                "taxed",
                "{runner} {options:?}"
            );
        }
    }
}

#[test]
fn what_filled_a_cache_counts_for_the_later_files_that_read_it() {
    let work = "import functools\n\ndef work():\n    return 1\n\n";
    for cache in [
        "@functools.lru_cache\ndef get():\n    return work()",
        "def fill():\n    return work()\n\nget = functools.cache(fill)",
        "_value = None\n\ndef get():\n    global _value\n    if _value is None:\n        _value = work()\n    return _value",
        "table = {}\n\ndef get(key=1):\n    try:\n        return table[key]\n    except KeyError:\n        pass\n    value = work()\n    table[key] = value\n    return value",
        "def memo(f):\n    seen = {}\n    def inner(*a):\n        if a not in seen:\n            seen[a] = f(*a)\n        return seen[a]\n    return inner\n\n@memo\ndef get():\n    return work()",
        "class One:\n    @functools.cached_property\n    def value(self):\n        return work()\n\none = One()\n\ndef get():\n    return one.value",
        "class One:\n    value = None\n    def load(self):\n        self.value = work()\n\none = One()\n\ndef get():\n    if not one.value:\n        one.load()\n    return one.value",
        "V = []\n\ndef keep(value):\n    V.append(value)\n\ndef get():\n    V or keep(work())\n    return V[0]",
        "import collections\n\nV = collections.defaultdict(work)\n\ndef get():\n    return V[1]",
        "def __getattr__(name):\n    if name != 'get':\n        raise AttributeError\n    value = work()\n    globals()[name] = lambda: value\n    return globals()[name]",
        "from django.core.cache.backends.locmem import LocMemCache\n\nclass Site:\n    def get(self, key):\n        return LocMemCache('', {}).get_or_set(key, work if key else 1)\n\ndef get():\n    return Site().get('') and Site().get('a')",
        "def get():\n    import late\n    return late.VALUE",
    ] {
        let late = [("late.py", "import lib\n\nVALUE = lib.work()\n")];
        for project in shared(&format!("{work}{cache}\n"), "):\n    assert lib.get()", &late) {
            project.record(&[]);
            let selected = project.selects("lib.py", "return 1", "return 0");
            // A module that one file has loaded is there for all that follow.
            assert_eq!(selected, if cache.contains("late") { "a b c" } else { "a c" }, "{cache}");
        }
    }
}

#[test]
fn an_object_that_dies_with_its_test_is_no_cache() {
    let lib = "def work():\n    return 1\n\nclass Box:\n    value = None\n    def get(self, is_hard):\n        \
        if self.value is None:\n            self.value = work() if is_hard else 1\n        return self.value\n";
    let easy = test_of("):\n    assert lib.Box().get(False)");
    for project in shared(lib, "):\n    assert lib.Box().get(True)", &[("test_d.py", &easy)]) {
        project.record(&[]);
        assert_eq!(project.selects("lib.py", "return 1", "return 0"), "a c");
    }
}

#[test]
fn a_shared_fixture_counts_for_every_file_that_gets_it() {
    let lib = "def start():\n    return 1\n\ndef stop():\n    return 2\n";
    let conftest = "import lib, pytest\n\n@pytest.fixture(scope='session')\ndef server():\n    \
        yield lib.start()\n    lib.stop()\n";
    let last = test_of("):\n    assert lib");
    for body in ["server):\n    assert server", "request):\n    request.getfixturevalue('server')"]
    {
        for project in shared(lib, body, &[("conftest.py", conftest), ("test_d.py", &last)]) {
            project.record(&[]);
            assert_eq!(project.selects("lib.py", "return 1", "return 0"), "a c");
            // The last file also pays for a tear-down that fails.
            assert_eq!(project.selects("lib.py", "return 2", "return 0"), "a c d");
        }
    }
}

#[test]
fn a_child_process_counts_for_the_file_that_starts_it() {
    let lib = "import multiprocessing, subprocess, sys\n\ndef work():\n    return 1\n";
    for start in [
        "lib.subprocess.run([lib.sys.executable, '-c', 'import li' 'b; lib.wo' 'rk()'], check=True)",
        "lib.subprocess.run(lib.sys.executable + ' -c \"import lib; lib.work()\"', shell=True)",
        "child = lib.multiprocessing.get_context('fork').Process(target=lib.work); child.start(); child.join()",
    ] {
        for project in shared(lib, &format!("):\n    {start}"), &[]) {
            project.record(&[]);
            assert_eq!(project.selects("lib.py", "return 1", "return 0"), "a c", "{start}");
        }
    }
}

#[test]
fn a_file_that_fails_or_starts_what_cannot_be_traced_is_left_to_the_graph() {
    let hidden = "import shop, subprocess, sys\n\ndef test_it():\n    shop.price(1, False)\n    \
        subprocess.run([sys.executable, '-I', '-c', 'pass'])\n";
    let failing = "import shop\n\ndef test_it():\n    assert not shop.price(1, False)\n";
    let more = [("tests/test_hidden.py", hidden), ("tests/test_failing.py", failing)];
    for shop in Tested::on_each_python(&[SHOP, &more].concat()) {
        let reasons = shop.try_record(&[])["not_recorded"].to_string();
        assert_holds(&reasons, &["it failed", "which could not be traced"]);
        assert_eq!(shop.selects("shop.py", TAXED[0], TAXED[1]), "failing? hidden? taxed");
        assert_eq!(shop.run(&["record"]).status, 1);
    }
}

#[test]
fn a_run_that_is_killed_or_cut_short_leaves_no_recording() {
    let end =
        |how: &str| format!("import os, pathlib, signal, time\n\ndef test_it():\n    {how}\n");
    for (how, options) in [
        ("os.kill(os.getpid(), signal.SIGKILL)", &[][..]),
        ("os._exit(0)", &[]),
        ("raise KeyboardInterrupt", &[]),
        ("assert False", &["--runner-arg=-x"]),
    ] {
        for shop in Tested::on_each_python(&[SHOP, &[("tests/test_z.py", &end(how))]].concat()) {
            assert_eq!(column(&shop.try_record(options)["recorded"], ""), [""; 0], "{how}");
            assert_eq!(shop.valid(), 0);
        }
    }
    let waiting = end("pathlib.Path('../waiting').touch(); time.sleep(2)");
    for shop in Tested::on_each_python(&[SHOP, &[("tests/test_z.py", &waiting)]].concat()) {
        let mut command = shop.command(&["record"]);
        command.env("TMPDIR", shop.repo.beside("")).stdout(std::process::Stdio::null());
        let (mut revgraph, start) = (command.spawn().unwrap(), Instant::now());
        while !shop.repo.beside("waiting").exists() && start.elapsed() < Duration::from_secs(120) {
            std::thread::sleep(Duration::from_millis(20));
        }
        revgraph.kill().unwrap();
        assert!(!revgraph.wait().unwrap().success());
        assert_eq!(shop.valid(), 0);
    }
}

#[test]
fn a_function_counts_for_those_who_only_make_a_generator_of_it_or_read_its_source() {
    let lib = "import inspect\n\ndef rows():\n    yield 1\n";
    for (body, new) in [("lib.rows()", "return 1"), ("lib.inspect.getsource(lib.rows)", "yield 2")]
    {
        for project in shared(lib, &format!("):\n    assert {body}"), &[]) {
            project.record(&[]);
            assert_eq!(project.selects("lib.py", "yield 1", new), "a c");
        }
    }
}

#[test]
fn a_run_in_which_no_test_is_called_leaves_them_to_the_graph() {
    for shop in Tested::on_each_python(SHOP) {
        shop.record(&["--runner-arg=--setup-only"]);
        assert_eq!(shop.selects("shop.py", TAXED[0], TAXED[1]), "plain? taxed?");
    }
}

#[test]
fn tests_do_not_notice_the_tracer() {
    let test = "\
import os, subprocess, sys
from unittest import mock

def test_mocks_are_not_called():
    with mock.patch('os.path.join') as join, mock.patch('os.fspath') as fspath:
        open('shop.py').close()
    assert not join.called and not fspath.called

def test_a_child_has_loaded_nothing_heavy():
    code = 'import sys; assert not {\"json\", \"re\", \"ast\", \"typing\"} & set(sys.modules)'
    subprocess.run([sys.executable, '-c', code], check=True)

def test_the_folder_may_be_gone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    assert os.listdir('.') == []
";
    for shop in Tested::on_each_python(&[SHOP, &[("tests/test_aware.py", test)]].concat()) {
        shop.record(&[]);
    }
}

#[test]
fn a_copy_that_was_installed_is_left_to_the_graph() {
    let settings = ("pytest.ini", "[pytest]\npythonpath = ../site-packages\n");
    for shop in Tested::on_each_python(&[SHOP, &[settings]].concat()) {
        shop.repo.write("../site-packages/shop.py", SHOP[1].1);
        shop.record(&[]);
        assert_eq!(shop.selects("shop.py", TAXED[0], TAXED[1]), "plain taxed");
    }
}
