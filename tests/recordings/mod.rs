//! `record`, and what `affected`, `diff` and `status` make of recordings. The runners are real.

mod go;
mod keeping;
mod lcov;
mod node;
mod python;
mod selection;

use std::path::PathBuf;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Files, Repo, Run, column, installed};

const IGNORED: &str = "node_modules\n__pycache__\n.pytest_cache\n";

/// A repository whose tests can be run.
struct Tested {
    repo: Repo,
    /// It comes first on the path.
    programs: Option<PathBuf>,
}

impl Tested {
    fn new(files: Files) -> Self {
        let repo = Repo::new();
        repo.write(".git/info/exclude", IGNORED);
        repo.commit(files);
        Self { repo, programs: None }
    }

    /// Once for each way in which Python is traced.
    fn on_each_python(files: Files) -> Vec<Self> {
        let folders = ["runners/python/bin", "runners/new-python/bin"].into_iter();
        let with = |programs| Self { programs: Some(programs), ..Self::new(files) };
        folders.filter_map(installed).map(with).collect()
    }

    fn command(&self, arguments: &[&str]) -> std::process::Command {
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let folders = self.programs.clone().into_iter().chain(std::env::split_paths(&usual));
        let mut command = self.repo.revgraph();
        command.env("PATH", std::env::join_paths(folders).unwrap()).stdin(Stdio::null());
        command.envs([("CI", "1"), ("PYTHONDONTWRITEBYTECODE", "1"), ("GOPROXY", "off")]);
        command.env("CGO_ENABLED", "0").args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The answer of `record`, whether or not the tests pass.
    fn try_record(&self, options: &[&str]) -> Value {
        let run = self.run(&[&["record", "--json"], options].concat());
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}{}", run.stdout, run.stderr))
    }

    /// Every test file must get a recording.
    #[track_caller]
    fn record(&self, options: &[&str]) {
        let run = self.run(&[&["record"], options].concat());
        assert!(run.status == 0 && run.stdout.contains("(100%)"), "{}{}", run.stdout, run.stderr);
    }

    /// Commits a change of one text in a file.
    #[track_caller]
    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = std::fs::read_to_string(self.repo.root().join(path)).unwrap();
        assert!(text.contains(old), "no {old:?} in {path}");
        self.repo.commit(&[(path, &text.replacen(old, new, 1))]);
    }

    /// What the last commit selects.
    fn affected(&self, options: &[&str]) -> Value {
        self.repo.json(&[&["affected", "HEAD^!"], options].concat())
    }

    /// The names of the files that an edit selects, each followed by `?` if the graph has. It is then undone.
    #[track_caller]
    fn selects(&self, path: &str, old: &str, new: &str) -> String {
        self.edit(path, old, new);
        let selected = self.selected();
        self.repo.git(&["reset", "-q", "--hard", "HEAD^"]);
        selected
    }

    fn selected(&self) -> String {
        let tests = &self.affected(&[])["tests"];
        let rows = column(tests, "/path").into_iter().zip(column(tests, "/evidence"));
        let short = |(path, evidence): (&str, &str)| {
            let stem = path.rsplit('/').next().unwrap().split('.').next().unwrap();
            let name = stem.trim_start_matches("test_").trim_end_matches("_test");
            format!("{name}{}", if evidence == "graph" { "?" } else { "" })
        };
        rows.map(short).collect::<Vec<_>>().join(" ")
    }

    fn valid(&self) -> u64 {
        self.repo.json(&["status"])["recordings"]["valid"].as_u64().unwrap_or(0)
    }
}

/// `price` may call either of two functions, and each test takes one way.
const SHOP: Files = &[
    ("pytest.ini", "[pytest]\npythonpath = .\n"),
    (
        "shop.py",
        "\
RATE = 2

def taxed(net):
    return net * RATE

def plain(net):
    return net + 0

def price(net, is_taxed):
    return taxed(net) if is_taxed else plain(net)
",
    ),
    ("tests/test_plain.py", "import shop\n\ndef test_it():\n    assert shop.price(1, False)\n"),
    ("tests/test_taxed.py", "import shop\n\ndef test_it():\n    assert shop.price(1, True)\n"),
];
const TAXED: [&str; 2] = ["net * RATE", "RATE * net"];
const PLAIN: [&str; 2] = ["net + 0", "0 + net"];

/// [`SHOP`] with more files, recorded.
fn recorded_shop(more: Files) -> Option<Tested> {
    let shop = Tested::on_each_python(&[SHOP, more].concat()).pop()?;
    shop.record(&[]);
    Some(shop)
}
