//! `revgraph watch`. A report that never comes fails after a minute, instead of hanging.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use crate::support::samples::cart::{CART, shop};
use crate::support::{Repo, assert_holds, column};

struct Watch {
    process: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (process.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { process, lines }
    }

    fn line(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    fn report(&self) -> String {
        let lines = std::iter::repeat_with(|| self.line() + "\n");
        lines.take_while(|line| !line.contains("Waiting for changes")).collect()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// In one step, so that no report can be of half a file.
fn save(repo: &Repo, path: &str, text: &str) {
    std::fs::write(repo.beside("draft"), text).unwrap();
    std::fs::rename(repo.beside("draft"), repo.root().join(path)).unwrap();
}

#[test]
fn a_save_and_a_commit_are_each_reported() {
    for mode in [&[][..], &["--poll"]] {
        let repo = shop();
        let watch = Watch::start(repo.revgraph().arg("watch").args(mode));
        assert_holds(&watch.report(), &["0 of 1 test file"]);
        save(&repo, "cart.py", &CART.replace("total", "subtotal"));
        assert_holds(&watch.report(), &["subtotal", "Broken", "shop.py:5", "1 of 1 test file"]);
        let commit = repo.commit(&[]);
        assert_holds(&watch.report(), &[&commit[..10], "0 of 1 test file"]);
    }
}

#[test]
fn json_follows_a_new_folder_and_outlives_bad_settings() {
    let repo = shop();
    let mut command = repo.revgraph();
    let mut watch = Watch::start(command.args(["watch", "--json", "main"]).stderr(Stdio::piped()));
    let mut errors = BufReader::new(watch.process.stderr.take().unwrap()).lines();
    let report = || serde_json::from_str::<Value>(&watch.line()).unwrap();
    assert_eq!(report()["affected"]["total"], 1);
    save(&repo, ".revgraph.toml", "exclude = [");
    assert_holds(&errors.next().unwrap().unwrap(), &["error:", ".revgraph.toml"]);
    repo.delete(".revgraph.toml");
    assert_eq!(report()["diff"]["changes"], serde_json::json!([]));
    std::fs::create_dir_all(repo.root().join("new/deep")).unwrap();
    for name in ["first", "second"] {
        save(&repo, "new/deep/a.py", &format!("def {name}(): pass\n"));
        assert!(column(&report()["diff"]["changes"], "/symbol/name").contains(&name));
    }
    for base in ["nope", "main..main"] {
        assert_eq!(repo.run(&["watch", base]).status, 2);
    }
}

#[test]
#[cfg(unix)]
fn run_runs_the_selection_once_for_each_save() {
    use std::os::unix::fs::PermissionsExt;
    let repo = shop();
    // The stand-in for the runner leaves a new report in the tree each time, as coverage tools do.
    let script = "#!/bin/sh\necho \"ran $*\"\necho run >> report.txt\ngrep -q max cart.py\n";
    std::fs::create_dir(repo.beside("bin")).unwrap();
    for name in ["bin/pytest", "bin/python", "bin/python3"] {
        std::fs::write(repo.beside(name), script).unwrap();
        std::fs::set_permissions(repo.beside(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", repo.beside("bin").display(), std::env::var("PATH").unwrap());
    let watch = Watch::start(repo.revgraph().args(["watch", "--run"]).env("PATH", path));
    assert!(!watch.report().contains("ran "));
    save(&repo, "cart.py", &CART.replace("sum", "max"));
    assert_holds(&watch.report(), &["ran ", "test_shop.py", "The tests passed."]);
    assert_eq!(watch.lines.recv_timeout(Duration::from_secs(60)).unwrap(), "");
    assert!(watch.lines.recv_timeout(Duration::from_millis(500)).is_err());
    save(&repo, "cart.py", &CART.replace("sum", "min"));
    assert_holds(&watch.report(), &["The tests failed."]);
    assert_eq!(std::fs::read_to_string(repo.root().join("report.txt")).unwrap(), "run\nrun\n");
}
