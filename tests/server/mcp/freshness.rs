//! A question sent right after a change sees it, and a pinned answer never changes.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use super::serve;
use crate::support::samples::cart::shop;
use crate::support::{Repo, assert_holds};

/// Every name is as long as any other, so that a file's size never gives an edit away.
fn source(name: &str) -> String {
    format!("from target import target\n\n\ndef {name}():\n    target()\n")
}

/// The callers as the files on disk have them, in the words of an answer's rows.
fn callers_on_disk(repo: &Repo) -> BTreeSet<String> {
    let files = fs::read_dir(repo.root().join("src")).unwrap().map(|file| file.unwrap());
    let caller = |file: fs::DirEntry| {
        let text = fs::read_to_string(file.path()).unwrap();
        let name = text.split_once("def ")?.1.split_once('(')?.0;
        Some(format!("  src/{}:5  {name}", file.file_name().display()))
    };
    files.filter_map(caller).collect()
}

#[test]
fn rounds_of_write_then_ask() {
    let repo = Repo::with(&[
        ("target.py", "def target(): pass\n"),
        ("src/__init__.py", ""),
        ("src/f0.py", &source("c9999")),
    ]);
    let first = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["branch", "side"]);
    // Two servers and a command share the store.
    let mut clients = [serve(&repo, &[]), serve(&repo, &[])];
    let pinned = json!({"symbol": "target.py#target", "rev": first});
    let pinned_answer = clients[0].call("callers", pinned.clone()).unwrap();

    let mut random = fastrand::Rng::with_seed(1);
    let mut branches = ["side", "main"].into_iter().cycle();
    let rounds = if std::env::var_os("REVGRAPH_TEST_ALL").is_some() { 1000 } else { 100 };
    for round in 0..rounds {
        let [path, other] =
            [(); 2].map(|()| repo.root().join(format!("src/f{}.py", random.u8(..6))));
        let text = source(&format!("c{round:04}"));
        match random.u8(..20) {
            0 => {
                repo.commit(&[]);
                repo.git(&["switch", "-q", branches.next().unwrap()]);
            }
            1 => drop(repo.commit(&[])),
            2 => drop(repo.git(&["add", "-A"])),
            3 | 4 if path.exists() => fs::remove_file(&path).unwrap(),
            5 | 6 if path.exists() => fs::rename(&path, &other).unwrap(),
            7..12 => {
                let draft = path.with_extension("tmp");
                fs::write(&draft, text).unwrap();
                fs::rename(&draft, &path).unwrap();
            }
            _ => fs::write(&path, text).unwrap(),
        }
        let client = &mut clients[usize::from(round % 7 == 0)];
        let answer = client.call("callers", json!({"symbol": "target.py#target"})).unwrap();
        let rows = answer.lines().skip(1).filter(|row| !row.contains(":1 ")).map(str::to_owned);
        assert_eq!(rows.collect::<BTreeSet<_>>(), callers_on_disk(&repo), "round {round}");
        assert_eq!(client.call("callers", pinned.clone()).unwrap(), pinned_answer);
        if round % 100 == 0 {
            assert_eq!(repo.run(&["index"]).stderr, "");
        }
    }
}

#[test]
fn a_server_outlives_its_store_and_a_repack() {
    let repo = shop();
    let mut client = serve(&repo, &[]);
    for round in 0..4 {
        let name = format!("round_{round}");
        repo.commit(&[("new.py", &format!("from cart import total\ndef {name}(): total([])\n"))]);
        repo.git(&["gc", "-q", "--prune=now"]);
        let answer = client.call("callers", json!({"symbol": "total", "rev": "main"})).unwrap();
        assert_holds(&answer, &[&name, "checkout"]);
        fs::rename(repo.root().join(".git/revgraph"), repo.beside(&name)).unwrap();
    }
}
