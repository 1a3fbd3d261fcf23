//! Runs tests so that they say what they execute.
//!
//! A [`Recorder`] puts a tracer into the runner's environment, and the project installs nothing.
//! Those for Python and Node are in the folders of those names, and write the [`logs`]. [`go`] uses
//! cover profiles, and [`lcov`] reads what any other tool has measured. Each gives a [`Trace`].

mod go;
mod lcov;
mod logs;
mod trace;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{env, fs, io};

use tempfile::TempDir;

use super::{Batch, Line, Runner, Suite, TestCommand, line};
use crate::base::error::{Error, ErrorKind, Result};
pub use lcov::read_lcov;
pub use trace::{Deed, DeedKind, Part, Trace, Traces};

macro_rules! embedded {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!($path))),*] };
}

const TRACERS: &[(&str, &str)] = embedded![
    "node/callers.cjs",
    "node/children.cjs",
    "node/compiled.cjs",
    "node/coverage.cjs",
    "node/files.cjs",
    "node/hooks.cjs",
    "node/inspector.cjs",
    "node/jest.cjs",
    "node/log.cjs",
    "node/paths.cjs",
    "node/preload.cjs",
    "node/script.cjs",
    "node/source-map.cjs",
    "node/trace.cjs",
    "node/verdicts.cjs",
    "node/vitest.cjs",
    "node/vitest.mjs",
    "python/revgraph_trace/__init__.py",
    "python/revgraph_trace/caches.py",
    "python/revgraph_trace/calls.py",
    "python/revgraph_trace/code.py",
    "python/revgraph_trace/fills.py",
    "python/revgraph_trace/fixtures.py",
    "python/revgraph_trace/log.py",
    "python/revgraph_trace/places.py",
    "python/revgraph_trace/pytest_hooks.py",
    "python/revgraph_trace/pytest_plugin.py",
    "python/revgraph_trace/suites.py",
    "python/revgraph_trace/tracer.py",
    "python/sitecustomize.py",
];
/// Unlike an option, they are missed only where the tracer is, so no run fails for lack of it.
const ENTRY_POINT: &[(&str, &str)] = &[
    ("python/revgraph-0.dist-info/METADATA", "Metadata-Version: 2.1\nName: revgraph\nVersion: 0\n"),
    (
        "python/revgraph-0.dist-info/entry_points.txt",
        "[pytest11]\nrevgraph = revgraph_trace.pytest_plugin\n",
    ),
];

/// They run none of the project's code, so a test may start them untraced.
const HARMLESS: &str = "cat echo false fc-list file getconf git grep head hostname id ldconfig ls \
    lscpu sleep sort sysctl tail true uname wc which";

#[derive(Clone, Copy, PartialEq)]
enum Runtime {
    Python,
    Node,
    Go,
}

impl Runner {
    fn runtime(self) -> Option<Runtime> {
        match self {
            Self::Pytest | Self::Unittest | Self::Django => Some(Runtime::Python),
            Self::Vitest | Self::Jest | Self::Node => Some(Runtime::Node),
            Self::Go => Some(Runtime::Go),
            _ => None,
        }
    }

    pub(crate) fn can_record(self) -> bool {
        self.runtime().is_some()
    }
}

impl Suite {
    /// By which a recording says how its test was run.
    pub fn id(&self) -> String {
        format!("{} {} {}", self.runner, self.name, self.folder)
    }
}

/// A command, with the tests that it is to record.
pub struct Job {
    pub command: TestCommand,
    suite: Suite,
    /// Empty for a command that is only run.
    tests: Vec<String>,
}

pub struct Recorder {
    root: PathBuf,
    scratch: TempDir,
    /// The runners' output goes to stderr.
    is_aside: bool,
    runs: usize,
    packages: go::Packages,
    traces: Traces,
}

impl Recorder {
    pub fn new(root: &Path, is_aside: bool) -> Result<Self> {
        let prepare = || {
            // Vite serves files only from the real folders that it has been given.
            let parent = dunce::canonicalize(env::temp_dir())?;
            let scratch = tempfile::Builder::new().prefix("revgraph-record-").tempdir_in(parent)?;
            for (path, text) in TRACERS.iter().chain(ENTRY_POINT) {
                let file = scratch.path().join(path);
                file.parent().map(fs::create_dir_all).transpose()?;
                fs::write(file, text)?;
            }
            Ok((dunce::canonicalize(root)?, scratch))
        };
        let (root, scratch) = prepare().map_err(no_room)?;
        let (packages, traces) = Default::default();
        Ok(Self { root, scratch, is_aside, runs: 0, packages, traces })
    }

    /// In place of the batch's own commands.
    pub fn jobs(&self, batch: Batch) -> Vec<Job> {
        let suite = batch.suite;
        let jobs = |batch: Batch, is_recorded: bool| {
            let picks = batch.picks.iter().filter(|_| is_recorded);
            let tests: Vec<_> = picks.map(|pick| pick.path.to_owned()).collect();
            let job = |command| Job { command, suite: suite.clone(), tests: tests.clone() };
            Vec::from_iter(batch.commands().into_iter().map(job))
        };
        match suite.runner.runtime().filter(|_| !batch.picks.is_empty()) {
            None => jobs(batch, false),
            // A cover profile is of a whole process.
            Some(Runtime::Go) => {
                batch.picks.chunks(1).flat_map(|one| jobs(batch.of(one), true)).collect()
            }
            Some(Runtime::Python) => jobs(batch, true),
            Some(Runtime::Node) => {
                let suite = &Suite {
                    command: without_coverage(&suite.command),
                    partial_options: without_coverage(&suite.partial_options),
                    ..suite.clone()
                };
                let extra = [without_coverage(batch.extra), self.options(suite.runner)].concat();
                jobs(Batch { suite, extra: &extra, ..batch }, true)
            }
        }
    }

    fn options(&self, runner: Runner) -> Vec<String> {
        let provider = self.scratch.path().join("node/vitest.mjs");
        let provider = format!("--coverage.customProviderModule={}", provider.display());
        match runner {
            Runner::Jest => line(&["--coverage=false"]),
            Runner::Vitest => {
                line(&["--coverage.enabled", "--coverage.provider=custom", &provider])
            }
            _ => Vec::new(),
        }
    }

    /// Ends as [`TestCommand::run`] does.
    pub fn run(&mut self, job: &Job) -> Result<ExitStatus> {
        let Some(runtime) = job.suite.runner.runtime().filter(|_| !job.tests.is_empty()) else {
            return job.command.run_with(&self.root, self.is_aside, &|_| {});
        };
        self.runs += 1;
        let folder = self.scratch.path().join(format!("run-{}", self.runs));
        fs::create_dir(&folder).map_err(no_room)?;
        let (status, found) = if runtime == Runtime::Go {
            let (status, outcome) = self.run_go(job, &folder)?;
            (status, BTreeMap::from([(job.tests[0].clone(), outcome)]))
        } else {
            let list = folder.with_extension("json");
            fs::write(&list, serde_json::json!(job.tests).to_string()).map_err(no_room)?;
            let trace = |process: &mut Command| {
                process.env("REVGRAPH_TRACE", &folder).env("REVGRAPH_TRACE_TESTS", &list);
                process.env("REVGRAPH_TRACE_ROOT", &self.root);
                self.load_tracer(process.env("REVGRAPH_TRACE_HARMLESS", HARMLESS), runtime);
            };
            let status = job.command.run_with(&self.root, self.is_aside, &trace)?;
            (status, logs::read(&folder, &job.tests))
        };
        // A shell or a package manager reports a signal as a number past 128.
        let was_killed = status.code().is_none_or(|code| code > 128 && code < 160);
        for (test, outcome) in found {
            let outcome = if was_killed { Err(trace::CUT_SHORT.to_owned()) } else { outcome };
            self.traces.add(test, job.suite.id(), outcome);
        }
        job.tests.iter().for_each(|test| self.traces.expect(test));
        Ok(status)
    }

    pub fn finish(self) -> Traces {
        self.traces
    }

    fn load_tracer(&self, process: &mut Command, runtime: Runtime) {
        let given = |name: &str| {
            let own = process.get_envs().find(|(key, _)| *key == name).and_then(|it| it.1);
            own.map(OsString::from).or_else(|| env::var_os(name)).filter(|it| !it.is_empty())
        };
        if runtime == Runtime::Python {
            let others = given("PYTHONPATH");
            let others = others.iter().flat_map(env::split_paths);
            let folders = [self.scratch.path().join("python")].into_iter().chain(others);
            process.envs(env::join_paths(folders).map(|paths| ("PYTHONPATH", paths)));
        } else {
            let preload = self.scratch.path().join("node/preload.cjs");
            let mut options = OsString::from(format!("--require {} ", serde_json::json!(preload)));
            options.extend(given("NODE_OPTIONS"));
            process.env("NODE_OPTIONS", options).env_remove("NODE_V8_COVERAGE");
        }
    }
}

impl From<TestCommand> for Job {
    fn from(command: TestCommand) -> Self {
        Self { command, suite: Suite::new(Runner::Script, ""), tests: Vec::new() }
    }
}

/// V8 has one set of counters, which the project's own coverage would reset. The runners also refuse
/// an option that is given twice.
fn without_coverage(words: &[String]) -> Line {
    let (mut kept, mut words) = (Line::new(), words.iter().peekable());
    while let Some(word) = words.next() {
        match word.split('=').next().unwrap_or(word) {
            "--coverage"
            | "--no-coverage"
            | "--coverage.enabled"
            | "--experimental-test-coverage" => {
                words.next_if(|value| matches!(value.as_str(), "true" | "false"));
            }
            name if name.starts_with("--coverage.") => {
                words.next_if(|value| name == word && !value.starts_with('-'));
            }
            _ => kept.push(word.clone()),
        }
    }
    kept
}

fn no_room(cause: io::Error) -> Error {
    Error::caused(ErrorKind::Io, "cannot write to the folder for temporary files", cause)
}
