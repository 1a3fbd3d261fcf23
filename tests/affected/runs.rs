//! Holds `affected --run` to each project's own test command, for every file under `fixtures/runs`.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::{Commit, Repo, Run, fixtures, program, skip_without};

const IGNORED: &str = "node_modules\ntarget\nCargo.lock\n.pytest_cache\ntest-results\n";
const OFFLINE: [(&str, &str); 7] = [
    ("CI", "1"),
    ("NO_COLOR", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("GOPROXY", "off"),
    ("CGO_ENABLED", "0"),
    ("CARGO_NET_OFFLINE", "true"),
    ("DENO_NO_UPDATE_CHECK", "1"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    own: String,
    commit: [Commit; 2],
}

#[test]
fn every_run_fails_exactly_when_the_projects_own_command_does() {
    let files = fixtures("runs");
    // These threads mostly wait, and must not hold up the pool that other tests index with.
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    let faults: Vec<_> =
        pool.install(|| files.par_iter().filter_map(|file| fault_of(file)).collect());
    assert!(
        faults.is_empty(),
        "{} of {} runs differ:\n{}",
        faults.len(),
        files.len(),
        faults.join("\n")
    );
}

fn fault_of(file: &Path) -> Option<String> {
    let case: Case = toml::from_str(&std::fs::read_to_string(file).unwrap())
        .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let repo = Repo::new();
    repo.write(".git/info/exclude", IGNORED);
    let run = |command: &mut Command| {
        let command = command.envs(OFFLINE).env_remove("CARGO_TARGET_DIR").stdin(Stdio::null());
        let run = Run::from(command.output().unwrap());
        (run.status, run.stdout + &run.stderr)
    };
    let own = || run(repo.command("sh").args(["-c", &case.own]));

    case.commit[0].make(&repo);
    if repo.root().join("package.json").exists() {
        let jest = program("jest")?;
        let modules = jest.ancestors().find(|folder| folder.ends_with("node_modules"))?;
        std::os::unix::fs::symlink(modules, repo.root().join("node_modules")).unwrap();
    }
    let (status, output) = own();
    if status != 0 {
        skip_without(&format!("what `{}` runs in {}: {}", case.own, file.display(), output.trim()));
        return None;
    }
    case.commit[1].make(&repo);
    let (ours, output) = run(repo.revgraph().args(["affected", "HEAD~1..HEAD", "--run"]));
    let (theirs, _) = own();
    // A run that fails must do so for its tests, and not for a runner that is missing.
    let agrees = (ours == 0) == (theirs == 0) && !output.contains("cannot start");
    (!agrees).then(|| {
        format!(
            "{}: {}\n    `{}` exits {theirs}, revgraph {ours}:\n{output}",
            file.display(),
            case.about,
            case.own
        )
    })
}
