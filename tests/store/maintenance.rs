//! `verify` and `gc`, and the stores of other versions.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use super::sample::{FILES, Sample};
use super::{database, flip_a_bit};
use crate::support::{Run, export, json, say_skipped, shell, succeed};

#[test]
fn verify_passes_a_sound_store_and_removes_a_damaged_one() {
    let sample = Sample::dirty();
    sample.check("store", 4);
    let sound = json(&mut sample.on("store", &["verify"]));
    assert_eq!((&sound["ok"], &sound["snapshots"]), (&true.into(), &2.into()));
    assert!(sound["objects"].as_u64().unwrap() > 3 * FILES);

    // A collection leaves no stale page, so what is hit here is in use.
    succeed(&mut sample.on("store", &["gc"]));
    let middle_of_a_full_page = |bytes: &[u8]| {
        let is_full = |page: &[u8]| page.iter().filter(|&&byte| byte == 0).count() < 400;
        bytes.chunks(4096).position(is_full).unwrap() * 4096 + 2000
    };
    let file = database(&sample.repo.beside("store")).unwrap();
    flip_a_bit(&file, middle_of_a_full_page);
    let failed = Run::from(sample.on("store", &["verify"]).output().unwrap());
    assert!(failed.status == 1 && failed.stdout.contains("does not match"), "{}", failed.stdout);
    assert_eq!(sample.work("store", "HEAD").0, FILES);

    fs::write(&file, "not a database").unwrap();
    assert_eq!(sample.on("store", &["verify"]).output().unwrap().status.code(), Some(1));
    succeed(&mut sample.on("store", &["verify", "--rev", "HEAD~1"]));
}

#[test]
fn verify_finds_a_graph_that_is_intact_but_not_that_of_the_tree() {
    let sample = Sample::new();
    sample.work("store", "HEAD");
    // git takes a loose object's name on trust, so this makes the tree say something else.
    shell(
        &sample.repo,
        r#"place() { git rev-parse "$1" | sed 's|..|.git/objects/&/|'; }
           cp -f "$(place HEAD~4:m1.py)" "$(place HEAD:m1.py)""#,
    );
    let run = Run::from(sample.on("store", &["verify", "--rev", "HEAD"]).output().unwrap());
    assert!(run.status == 1 && run.stdout.contains("Different: 1 file\n  m1.py"), "{}", run.stdout);
}

#[test]
fn gc_keeps_what_references_and_recent_use_need() {
    for format in ["files", "reftable"] {
        let sample = Sample::new();
        let migrate = ["refs", "migrate", &format!("--ref-format={format}")];
        shell(&sample.repo, "rm -r .git/logs");
        if format != "files"
            && !sample.repo.command("git").args(migrate).status().unwrap().success()
        {
            return say_skipped("gc with reftable, which this git lacks");
        }
        shell(&sample.repo, "git tag -am v1 v1 HEAD~3; git worktree add -q --detach ../w HEAD~2");
        sample.work("store", "HEAD~4");
        sample.work("store", "HEAD~4..HEAD");
        let gc = |options: &[&str]| {
            let collected = json(sample.on("store", &["gc"]).args(options));
            [&collected["kept"], &collected["removed"]].map(|count| count.as_u64().unwrap())
        };
        assert_eq!(gc(&[]), [5, 0]);
        assert_eq!(gc(&["--keep-days", "0"]), [3, 2]);
        for kept in ["HEAD", "HEAD~2", "v1"] {
            assert_eq!(sample.work("store", kept), (0, 0), "{kept}");
        }
        succeed(&mut sample.on("store", &["verify"]));

        // The blobs of the kept snapshots are still known, and no others.
        assert!(matches!(sample.work("store", "HEAD~1"), (0, 1..)));
        assert_eq!(sample.work("store", "HEAD~4").0, 1);
    }
}

#[test]
fn past_its_limit_the_store_shrinks_by_itself() {
    let sample = Sample::new();
    let size = |store| json(&mut sample.on(store, &["status"]))["store_bytes"].as_u64().unwrap();
    let limit = 2 * size("store");
    let bulk = |seed| -> String {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..limit / 400)
            .map(|_| format!("v{:x}{:x} = 1\n", random.u128(..), random.u128(..)))
            .collect()
    };
    sample.repo.git(&["config", "revgraph.maxStoreSize", &format!("{}k", limit >> 10)]);
    for seed in 0..12 {
        sample.repo.commit(&[("bulk.py", &bulk(seed))]);
        assert_eq!(sample.work("store", "HEAD").0, 1);
        assert!(size("store") <= limit * 5 / 4, "{} against {limit}", size("store"));
    }
    assert_eq!(sample.work("store", "HEAD"), (0, 0));
    assert_eq!(sample.work("store", "HEAD~11").0, 1);

    sample.repo.git(&["config", "revgraph.maxStoreSize", "plenty"]);
    let run = succeed(&mut sample.on("store", &["index", "HEAD~14"]));
    assert!(run.stderr.contains("revgraph.maxStoreSize"), "{}", run.stderr);
}

#[test]
fn a_process_that_stays_open_follows_a_collection() {
    let sample = Sample::new();
    let project = sample.repo.project("store");
    let before = export(&project, Some("HEAD~3"));
    export(&project, Some("HEAD"));
    succeed(&mut sample.on("store", &["gc", "--keep-days", "0"]));
    assert_eq!(export(&project, Some("HEAD~3")), before);
    assert_eq!(project.take_warnings(), [""; 0]);
    assert_eq!(sample.work("store", "HEAD~3"), (0, 0));
}

#[test]
fn the_stores_of_other_versions_are_left_alone_and_then_removed() {
    let sample = Sample::new();
    let store = sample.repo.beside("store");
    fs::create_dir(&store).unwrap();
    let make = |name: &str, days_idle: u64| {
        let used = SystemTime::now() - Duration::from_hours(24 * days_idle);
        File::create(store.join(name)).unwrap().set_modified(used).unwrap();
        store.join(name)
    };
    let files = [
        make("store-000000000000000a.redb", 30),
        make("store-000000000000000b.redb", 30),
        make("store-000000000000000b.used", 1),
        make("store-notes.redb", 30),
    ];
    assert_eq!(sample.work("store", "HEAD").0, FILES);
    assert_eq!(files.each_ref().map(|file| file.exists()), [false, true, true, true]);
    succeed(&mut sample.on("store", &["gc"]));
    assert_eq!(files.each_ref().map(|file| file.exists()), [false, false, false, true]);
    assert_eq!(sample.work("store", "HEAD"), (0, 0));
}
