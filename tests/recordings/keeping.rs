//! Recordings in the store, through `gc`, an upgrade and a shared cache.

use std::fs;
use std::path::PathBuf;

use super::Tested;
use super::lcov::{CRATE, recorded_crate};
use crate::support::{assert_holds, column};

const EDIT: [&str; 3] = ["src/lib.rs", "    2", "    4"];

fn files(shop: &Tested) -> Vec<PathBuf> {
    let entries = fs::read_dir(shop.repo.root().join(".git/revgraph/revgraph-recordings"));
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| !path.ends_with(".gitignore")).collect()
}

/// Replaces some bytes of the only file, and names it as if they had been written so.
fn rewrite(shop: &Tested, change: impl Fn(&mut Vec<u8>)) {
    let [file] = &files(shop)[..] else { panic!("{:?}", files(shop)) };
    let packed = fs::read(file).unwrap();
    let (&is_compressed, bytes) = packed.split_last().unwrap();
    let mut bytes =
        if is_compressed == 1 { zstd::decode_all(bytes).unwrap() } else { bytes.to_vec() };
    change(&mut bytes);
    bytes.push(0);
    let name = file.to_str().unwrap().rsplit_once('-').unwrap().0;
    fs::remove_file(file).unwrap();
    fs::write(format!("{name}-{}", blake3::hash(&bytes)), bytes).unwrap();
}

fn find(bytes: &[u8], text: &str) -> usize {
    memchr::memmem::find(bytes, text.as_bytes()).unwrap()
}

#[test]
fn worktrees_share_them_and_they_outlive_the_graph() {
    let shop = recorded_crate();
    shop.repo.git(&["worktree", "add", "-q", "../other"]);
    assert_eq!(shop.repo.json(&["-C", "../other", "status"])["recordings"]["valid"], 2);
    for entry in fs::read_dir(shop.repo.root().join(".git/revgraph")).unwrap() {
        let _ = fs::remove_file(entry.unwrap().path());
    }
    assert_holds(&shop.repo.text(&["status"]), &["Valid recordings: 2 of 2 test files (100%)"]);
}

#[test]
fn those_of_another_version_count_where_their_hashes_match() {
    let shop = recorded_crate();
    let tree = shop.repo.git(&["rev-parse", "HEAD^{tree}"]);
    rewrite(&shop, |bytes| {
        let fingerprint = find(bytes, &tree) + tree.len() + 1;
        bytes[fingerprint] = b'x';
    });
    assert_eq!(shop.valid(), 2);
    rewrite(&shop, |bytes| {
        let hash = find(bytes, "\x05taxed") + 6;
        bytes[hash] ^= 1;
    });
    assert_eq!(shop.selects(EDIT[0], EDIT[1], EDIT[2]), "taxed?");
}

#[test]
fn a_damaged_or_foreign_file_is_ignored() {
    let shop = recorded_crate();
    rewrite(&shop, |bytes| {
        let system = find(bytes, std::env::consts::OS);
        bytes[system] = b'x';
    });
    assert_eq!(shop.selects(EDIT[0], EDIT[1], EDIT[2]), "plain? taxed?");

    let shop = recorded_crate();
    let stranger = Tested::new(&[CRATE, &[("README.md", "Another\n")]].concat());
    let store = shop.repo.root().join(".git/revgraph");
    let status = stranger.command(&["status"]).env("REVGRAPH_STORE", store).output().unwrap();
    assert_holds(&String::from_utf8_lossy(&status.stdout), &["Valid recordings: 0 of 2"]);

    let mut bytes = fs::read(&files(&shop)[0]).unwrap();
    bytes[40] ^= 1;
    fs::write(&files(&shop)[0], bytes).unwrap();
    assert_holds(&shop.run(&["status"]).stderr, &["were damaged"]);
    assert_eq!(shop.selects(EDIT[0], EDIT[1], EDIT[2]), "plain? taxed?");
}

#[test]
fn gc_keeps_them_while_one_is_valid_for_a_reference() {
    let shop = recorded_crate();
    shop.edit(EDIT[0], EDIT[1], EDIT[2]);
    shop.repo.text(&["gc", "--keep-days", "0"]);
    assert_eq!(shop.valid(), 1);
    shop.edit("src/lib.rs", "    1", "    5");
    shop.repo.text(&["gc"]);
    assert_eq!(files(&shop).len(), 1);
    shop.repo.text(&["gc", "--keep-days", "0"]);
    assert_eq!(files(&shop).len(), 0);
}

#[test]
fn a_cache_carries_them_to_a_clone() {
    let shop = recorded_crate();
    let cache = shop.repo.beside("cache");
    let cache = cache.to_str().unwrap();
    for sent in [1, 0] {
        assert_eq!(shop.repo.json(&["cache", "push", cache])["recordings"], sent);
    }
    shop.edit(EDIT[0], EDIT[1], EDIT[2]);
    shop.repo.git(&["clone", "-q", ".", "../clone"]);
    let in_clone = |words: &[&str]| shop.repo.json(&[&["-C", "../clone"], words].concat());
    for brought in [1, 0] {
        assert_eq!(in_clone(&["cache", "pull", cache])["recordings"], brought);
    }
    assert_eq!(column(&in_clone(&["affected", "HEAD^!"])["tests"], "/path"), ["tests/taxed.rs"]);
}

#[test]
fn a_shard_whose_pull_broke_off_takes_all_the_tests() {
    let shop = Tested::new(CRATE);
    shop.edit(EDIT[0], EDIT[1], EDIT[2]);
    let cache = shop.repo.beside("cache");
    shop.repo.text(&["cache", "push", cache.to_str().unwrap()]);
    // A file where the folder of recordings belongs cannot be looked into.
    fs::write(cache.join("recordings"), "").unwrap();
    for expected in [2, 1] {
        shop.repo.text(&["cache", "pull", cache.to_str().unwrap()]);
        assert_eq!(column(&shop.affected(&["--shard", "1/2"])["tests"], "/path").len(), expected);
        let _ = fs::remove_file(cache.join("recordings"));
    }
}

#[test]
fn shards_go_by_what_was_there_when_their_commit_was_made() {
    let shop = recorded_crate();
    let old = files(&shop).pop().unwrap();
    let name = old.file_name().unwrap().to_str().unwrap();
    let stamp = format!("-{}-", name.split('-').nth(1).unwrap());
    fs::rename(&old, old.with_file_name(name.replace(&stamp, "-1600000000-"))).unwrap();
    shop.edit("src/lib.rs", "    1", "    5");
    shop.edit(EDIT[0], EDIT[1], EDIT[2]);
    let shards = || ["1/2", "2/2"].map(|it| shop.affected(&["--shard", it])["tests"].clone());
    let before = shards();
    // The base is recorded while the shards are under way.
    shop.record(&["--from", "../all.lcov", "--rev", "HEAD^"]);
    assert_eq!((shop.selected(), shards()), ("taxed".to_owned(), before));
}
