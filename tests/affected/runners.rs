//! The real runners: a broken function fails the run, and the unrelated tests do not start.
//!
//! In each project the test `boils` is broken by the edit. Every unrelated test writes a file.

use crate::support::{Repo, Run, program};

/// The first file holds the `6` that the edit changes.
fn check(repo: &Repo, files: &[(&str, &str)], options: &[&str], failure_status: i32) {
    let witness = repo.beside("unrelated-ran");
    let run = |more: &[&str]| {
        let mut command = repo.revgraph();
        command.args(["affected", "--run"]).args(options).args(more).env("WITNESS", &witness);
        command
            .env("CARGO_TARGET_DIR", repo.beside("target"))
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("CGO_ENABLED", "0");
        let run = Run::from(command.output().unwrap());
        (run.status, run.stdout + &run.stderr)
    };
    repo.write(".gitignore", "node_modules\n.pytest_cache\nCargo.lock\n");
    repo.commit(files);
    let (status, output) = run(&[]);
    assert!(status == 0 && !output.contains("$ "), "an empty selection ran: {output}");

    let (path, text) = files[0];
    repo.write(path, text.replace('6', "5"));
    let (status, output) = run(&[]);
    assert!(
        status == failure_status && output.to_lowercase().contains("boils"),
        "{status}: {output}"
    );
    assert!(!witness.exists(), "an unrelated test ran: {output}");

    // The witness works, and a passing run passes.
    repo.write(path, text);
    let (status, output) = run(&["--", "."]);
    assert!(status == 0 && witness.exists(), "{status}: {output}");
}

const PYTHON: (&str, &str) =
    ("kitchen.py", "def boil():\n    return 6\n\ndef roast():\n    return 40\n");

#[test]
fn pytest() {
    let Some(_) = program("pytest") else { return };
    let tests = "import os\nfrom kitchen import boil, roast\n
def test_boils():\n    assert boil() == 6\n
def test_roasts():\n    open(os.environ['WITNESS'], 'w').close()\n    assert roast() == 40\n";
    let files =
        [PYTHON, ("pytest.ini", "[pytest]\npythonpath = .\n"), ("tests/test_a $(b).py", tests)];
    check(&Repo::new(), &files, &[], 1);
}

#[test]
fn unittest() {
    let Some(_) = program("python3") else { return };
    let test = |name: &str, body: &str| {
        format!(
            "import os, unittest, kitchen\nclass Case(unittest.TestCase):\n    def test_{name}(self):\n        {body}\n"
        )
    };
    let boils = test("boils", "assert kitchen.boil() == 6");
    let roasts = test("roasts", "open(os.environ['WITNESS'], 'w').close()");
    check(
        &Repo::new(),
        &[PYTHON, ("tests/test_boil.py", &boils), ("tests/test_roast.py", &roasts)],
        &[],
        1,
    );
}

#[cfg(unix)]
fn javascript(name: &str, manifest: &str, header: &str) {
    let Some(found) = program(name) else { return };
    let repo = Repo::new();
    if let Some(modules) = found.ancestors().find(|folder| folder.ends_with("node_modules")) {
        std::os::unix::fs::symlink(modules, repo.root().join("node_modules")).unwrap();
    }
    let test = |body: &str| {
        format!("{header}\nconst {{ boil, roast }} = require('../kitchen.js');\n{body}\n")
    };
    let boils = test("it('boils', () => { require('assert').equal(boil(), 6); });");
    let roasts = test(
        "it('roasts', () => { require('fs').writeFileSync(process.env.WITNESS, `${roast()}`); });",
    );
    let files = [
        ("kitchen.js", "exports.boil = () => 6;\nexports.roast = () => 40;\n"),
        ("package.json", manifest),
        ("test/egg.test.js", &boils),
        ("test/goose.test.js", &roasts),
    ];
    check(&repo, &files, &[], 1);
}

#[test]
#[cfg(unix)]
fn vitest() {
    javascript("vitest", r#"{ "scripts": { "test": "vitest" } }"#, "import { it } from 'vitest';");
}

#[test]
#[cfg(unix)]
fn jest() {
    javascript("jest", r#"{ "jest": {} }"#, "");
}

#[test]
#[cfg(unix)]
fn mocha() {
    javascript("mocha", r#"{ "devDependencies": { "mocha": "11" } }"#, "");
}

#[test]
#[cfg(unix)]
fn node() {
    javascript("node", "{}", "const { it } = require('node:test');");
}

#[test]
fn go() {
    let Some(_) = program("go") else { return };
    let tests = r#"package kitchen
import ("os"; "testing")
func TestBoils(t *testing.T) { if Boil() != 6 { t.Fail() } }
func TestBoilsNot(t *testing.T) { os.WriteFile(os.Getenv("WITNESS"), nil, 0o600) }
"#;
    let files = [
        ("api/kitchen/kitchen.go", "package kitchen\nfunc Boil() int { return 6 }\n"),
        ("api/go.mod", "module example.com/api\ngo 1.20\n"),
        ("api/kitchen/kitchen_test.go", tests),
    ];
    check(&Repo::new(), &files, &["--runner", "go"], 1);
}

const CRATE: (&str, &str) =
    ("Cargo.toml", "[package]\nname = \"kitchen\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");

#[test]
fn cargo() {
    let library = r#"pub fn boil() -> u32 { 6 }
#[cfg(test)]
mod tests {
    #[test]
    fn boils() { assert_eq!(super::boil(), 2 * 3); }
    #[test]
    fn roasts() { std::fs::write(std::env::var("WITNESS").unwrap(), "").unwrap(); }
}
"#;
    let other =
        r#"#[test] fn other() { std::fs::write(std::env::var("WITNESS").unwrap(), "").unwrap(); }"#;
    check(&Repo::new(), &[("src/lib.rs", library), CRATE, ("tests/other.rs", other)], &[], 101);
}

#[test]
fn cargo_doctests() {
    let boils = "/// ```\n/// assert_eq!(kitchen::boils::boil(), 2 * 3);\n/// ```\npub fn boil() -> u32 { 6 }\n";
    let library = "//! ```\n//! std::fs::write(std::env::var(\"WITNESS\").unwrap(), \"\").unwrap();\n//! ```\npub mod boils;\n";
    check(&Repo::new(), &[("src/boils.rs", boils), CRATE, ("src/lib.rs", library)], &[], 101);
}
