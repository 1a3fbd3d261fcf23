//! Whatever happens to the store, the next answer is right, with at most a warning.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::sample::{Sample, assert_right};
use super::{database, files_below, rounds};
use crate::support::samples::shapes::floor;
use crate::support::{Run, is_root, say_skipped, shell, succeed};

/// Starts a command that writes to the store, and returns at a random point of its run. Every
/// other time that is just after it has begun to write, which is too short a time to hit by luck.
fn interrupt(sample: &Sample, random: &mut Rng, usual: Duration) -> Child {
    let cache = sample.repo.beside("cache");
    let jobs: [&[&str]; 5] = [
        &["index", "HEAD~4..HEAD"],
        &["diff", "HEAD~3"],
        &["status"],
        &["gc", "--keep-days", "0"],
        &["cache", "pull", cache.to_str().unwrap()],
    ];
    let state = || -> Vec<_> {
        let files = files_below(&sample.repo.beside("store"));
        let databases =
            files.iter().filter(|file| file.extension().is_some_and(|end| end != "used"));
        databases.map(|file| file.metadata().and_then(|file| file.modified()).ok()).collect()
    };
    let before = state();
    let mut command = sample.on("store", random.choice(jobs).unwrap());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    if random.bool() {
        std::thread::sleep(usual.mul_f64(random.f64().powi(3)));
    } else {
        while state() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(50));
        }
        std::thread::sleep(Duration::from_micros(random.u64(..1500)));
    }
    child
}

/// Fills the shared cache, and returns how long that took.
fn push(sample: &Sample) -> Duration {
    let start = Instant::now();
    succeed(sample.on("pushed", &["cache", "push"]).arg(sample.repo.beside("cache")));
    start.elapsed()
}

#[test]
fn a_kill_at_any_point_leaves_the_next_answer_right() {
    let (sample, mut random) = (Sample::dirty(), Rng::with_seed(1));
    let (usual, mut kills) = (push(&sample), 0);
    while kills < rounds(24) {
        match random.u8(..3) {
            0 => _ = fs::remove_dir_all(sample.repo.beside("store")),
            1 => _ = succeed(&mut sample.on("store", &["gc", "--keep-days", "0"])),
            _ => {}
        }
        let mut child = interrupt(&sample, &mut random, usual);
        child.kill().unwrap();
        // One that had already finished does not count.
        if child.wait().unwrap().signal().is_some() {
            sample.check("store", kills);
            kills += 1;
        }
    }
    succeed(&mut sample.on("store", &["verify"]));
}

#[test]
fn a_process_that_is_stopped_at_any_point_holds_nobody_up() {
    let (sample, mut random) = (Sample::dirty(), Rng::with_seed(2));
    let usual = push(&sample);
    for round in 0..rounds(24) / 8 {
        let _ = fs::remove_dir_all(sample.repo.beside("store"));
        let mut child = interrupt(&sample, &mut random, usual);
        if child.try_wait().unwrap().is_none() {
            shell(&sample.repo, &format!("kill -STOP {}", child.id()));
            let answer = sample.question("store", round).output().unwrap();
            shell(&sample.repo, &format!("kill -CONT {}", child.id()));
            assert_right(answer.into(), round);
        }
        assert!(child.wait().unwrap().success());
        sample.check("store", round + 1);
    }
}

#[test]
fn a_writer_that_never_finishes_costs_a_warning() {
    let sample = Sample::dirty();
    sample.work("store", "HEAD");
    let mut builder = redb::Builder::new();
    builder.set_concurrency_mode(redb::ConcurrencyMode::MultiWriter);
    let stuck = builder.open(database(&sample.repo.beside("store")).unwrap()).unwrap();
    let _transaction = stuck.begin_write().unwrap();
    assert!(sample.check("store", 1).contains("another process holds it"));
}

#[test]
fn a_damaged_store_gives_right_answers_and_heals() {
    let (sample, mut random) = (Sample::dirty(), Rng::with_seed(3));
    (0..6).for_each(|number| assert_eq!(sample.check("store", number), ""));
    let file = database(&sample.repo.beside("store")).unwrap();
    let intact = fs::read(&file).unwrap();
    let pages: Vec<_> = (0..intact.len()).step_by(4096).filter(|&page| intact[page] != 0).collect();
    let mut noticed = 0;
    for round in 0..rounds(24) {
        let (mut bytes, page) = (intact.clone(), *random.choice(&pages).unwrap());
        let other = *random.choice(&pages).unwrap();
        match random.u8(..8) {
            0 => bytes.truncate(page + random.usize(..2) * random.usize(..4096)),
            1 => random.fill(&mut bytes[page..page + 4096]),
            2 => bytes[page..page + 4096].fill(0),
            3 => bytes.copy_within(other..other + 4096, page),
            4 => bytes[random.usize(..320)] ^= 1 << random.u8(..8),
            5 => bytes[page + random.usize(..64)] ^= 1 << random.u8(..8),
            _ => (0..random.u8(1..20)).for_each(|_| {
                bytes[random.choice(&pages).unwrap() + random.usize(..4096)] ^= 1 << random.u8(..8)
            }),
        }
        fs::write(&file, bytes).unwrap();
        noticed += u64::from(!sample.check("store", round).is_empty());
        // A file that could not be written to is removed by one run and made anew by the next.
        sample.check("store", round);
        assert_eq!(sample.check("store", round), "", "round {round}");
    }
    assert!(noticed >= rounds(24) / 8, "the damage hardly mattered: {noticed}");
}

/// revgraph under another program, which is given its path and arguments last.
fn wrapped(sample: &Sample, wrapper: &[&str], command: &Command) -> Run {
    let mut outer = sample.repo.command(wrapper[0]);
    outer.args(&wrapper[1..]).arg(command.get_program()).args(command.get_args());
    outer.env("REVGRAPH_STORE", sample.repo.beside("store")).output().unwrap().into()
}

#[test]
fn a_full_disk_costs_a_warning() {
    let sample = Sample::dirty();
    // A limit on the size of files makes writes fail as a full disk does.
    let with_room = |blocks: u64, command: &Command| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"");
        wrapped(&sample, &["sh", "-c", &script], command)
    };
    for (round, blocks) in (0..).zip([0, 1, 16, 64]) {
        let _ = fs::remove_dir_all(sample.repo.beside("store"));
        // First with no store, and then with one that lacks the snapshot.
        for number in [0, 1 + round] {
            let run = with_room(blocks, &sample.question("store", number));
            assert!(assert_right(run, number).contains("warning"));
            sample.check("store", number);
        }
        let refused = with_room(blocks, &sample.on("store", &["gc"]));
        assert!(refused.status == 2 && refused.stderr.contains("cannot shrink"));
        assert_eq!(sample.check("store", 0), "");
        succeed(&mut sample.on("store", &["verify"]));
    }
}

#[test]
fn a_read_only_store_is_read_and_the_rest_is_done_in_memory() {
    let sample = Sample::dirty();
    let wrapper: &[_] = match is_root(&sample.repo) {
        true => &["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"],
        false => &["env"],
    };
    let probe = sample.repo.command(wrapper[0]).args(&wrapper[1..]).arg("true").status();
    if !probe.is_ok_and(|status| status.success()) {
        return say_skipped("a read-only store, as root cannot give up its rights here");
    }
    let ask =
        |number| assert_right(wrapped(&sample, wrapper, &sample.question("store", number)), number);
    sample.check("store", 0);
    shell(&sample.repo, "chmod -R a-w ../store");
    assert_eq!(ask(0), "");
    assert!(ask(1).contains("working in memory"));

    shell(&sample.repo, "chmod -R u+w ../store");
    super::flip_a_bit(&database(&sample.repo.beside("store")).unwrap(), |_| 0);
    shell(&sample.repo, "chmod -R a-w ../store");
    assert!(ask(0).contains("warning"));
    shell(&sample.repo, "chmod -R u+w ../store");
}

#[test]
fn sixteen_processes_index_and_ask_at_once() {
    let sample = Sample::dirty();
    for round in 0..rounds(24).div_ceil(24) {
        let store = &format!("store-{round}");
        // In every other round they also collect, under each other's feet.
        let limit = if round % 2 == 0 { "1" } else { "1g" };
        sample.repo.git(&["config", "revgraph.maxStoreSize", limit]);
        std::thread::scope(|scope| {
            for number in 0..16 {
                let sample = &sample;
                scope.spawn(move || {
                    if number % 2 == 0 {
                        succeed(&mut sample.on(store, &["index", "HEAD~4..HEAD"]));
                    }
                    for question in number..number + 2 {
                        let warnings = sample.check(store, question);
                        assert!(!warnings.contains("damaged"), "{warnings}");
                    }
                });
            }
        });
        succeed(&mut sample.on(store, &["verify"]));
    }
}

#[test]
fn many_processes_share_one_store() {
    let repo = floor();
    let commits: Vec<_> = (0..4)
        .map(|number| {
            repo.commit(&[(
                "src/more.ts",
                &format!(
                    "import {{ cover }} from './floor';\nfunction f{number}() {{ cover(); }}\n"
                ),
            )])
        })
        .collect();
    let start = |number: usize| {
        repo.revgraph()
            .args(["callers", "cover", "--rev", &commits[number % 4]])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for (number, child) in (0..12).map(start).collect::<Vec<_>>().into_iter().enumerate() {
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(
            run.status == 0 && run.stdout.contains(&format!(" f{}", number % 4)),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn a_damaged_store_costs_time_and_never_a_wrong_answer() {
    let repo = floor();
    let expected = repo.text(&["export"]);
    for seed in 0..8 {
        repo.text(&["index"]);
        let file = std::fs::read_dir(repo.root().join(".git/revgraph"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .max_by_key(|path| path.metadata().unwrap().len())
            .unwrap();
        let (mut bytes, mut random) =
            (std::fs::read(&file).unwrap(), fastrand::Rng::with_seed(seed));
        let used: Vec<_> = (0..bytes.len()).filter(|&offset| bytes[offset] != 0).collect();
        (0..1 << seed).for_each(|_| bytes[*random.choice(&used).unwrap()] ^= 0x10);
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(repo.text(&["export"]), expected, "seed {seed}");
    }
}
