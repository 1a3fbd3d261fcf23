//! What the tracers write. Each process has a folder with a `log` of [`Event`]s, one a line, and
//! with the folders of the processes that it has started.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::trace::{CUT_SHORT, Deed, DeedKind, FAILED, Outcome, Part, Trace, untraced};

#[derive(Deserialize)]
struct Event {
    kind: Kind,
    /// Without one, it counts for every test of the process and of those below.
    #[serde(default)]
    test: String,
    #[serde(default)]
    path: String,
    #[serde(default)]
    line: u32,
    #[serde(default)]
    millis: f64,
    /// The file that was being loaded.
    #[serde(default)]
    module: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Ran,
    Opened,
    Listed,
    Loaded,
    /// Calls in that file are noticed, whoever has loaded it.
    Seen,
    /// `path` is the folder of a process that counts for the test.
    Child,
    /// A program was started, which must have left a folder.
    Spawned,
    Untraced,
    /// The tracer has missed something. `path` says why.
    Lost,
    /// `path` is the name of a case.
    Skipped,
    /// Each is to be followed by a `traced`, which says that nothing of that stretch is missing.
    Began,
    Traced,
    Passed,
    Failed,
    /// A process that writes its events only as it ends is between these two.
    Started,
    Finished,
}

#[derive(Default)]
struct Process {
    events: Vec<Event>,
    children: BTreeMap<String, Process>,
    /// Some of its log is missing.
    is_torn: bool,
}

/// What counts for one test, or for all of a process.
#[derive(Default)]
struct Sum {
    part: Part,
    problem: Option<String>,
}

#[derive(Default)]
struct Run {
    own: Sum,
    trace: Trace,
    /// The stretches that began, less those that were traced.
    open: i64,
    is_traced: bool,
    has_passed: bool,
}

/// Those of the `tests` of which the logs below `folder` say anything.
pub fn read(folder: &Path, tests: &[String]) -> BTreeMap<String, Outcome> {
    let (top, mut runs) = (Process::read(folder), BTreeMap::new());
    for process in top.children.values() {
        process.share_out(&[], None, &mut runs);
    }
    let outcome = |test: &String| {
        let Run { own, mut trace, open, is_traced, has_passed } = runs.remove(test.as_str())?;
        trace.parts.push(Arc::new(own.part));
        let outcome = match own.problem {
            Some(problem) => Err(problem),
            None if open > 0 => Err(CUT_SHORT.to_owned()),
            None if is_traced && has_passed => Ok(trace),
            None => return None,
        };
        Some((test.clone(), outcome))
    };
    tests.iter().filter_map(outcome).collect()
}

impl Process {
    fn read(folder: &Path) -> Self {
        let mut process = Self::default();
        let log = fs::read(folder.join("log")).unwrap_or_default();
        for event in serde_json::Deserializer::from_slice(&log).into_iter() {
            match event {
                Ok(event) => process.events.push(event),
                Err(_) => process.is_torn = true,
            }
            if process.is_torn {
                break;
            }
        }
        process.is_torn |= process.count(Kind::Started) > process.count(Kind::Finished);
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.path().is_dir()) {
            let name = entry.file_name().to_string_lossy().into_owned();
            process.children.insert(name, Self::read(&entry.path()));
        }
        process
    }

    fn count(&self, kind: Kind) -> usize {
        self.events.iter().filter(|event| event.kind == kind).count()
    }

    fn runs_tests(&self) -> bool {
        self.events.iter().any(|event| !event.test.is_empty())
            || self.children.values().any(Self::runs_tests)
    }

    /// The children that no test has started.
    fn unclaimed(&self) -> Vec<&Self> {
        let claims = self.events.iter().filter(|event| event.kind == Kind::Child);
        let claimed: BTreeSet<_> = claims.map(|event| &event.path).collect();
        self.children.iter().filter(|it| !claimed.contains(it.0)).map(|it| it.1).collect()
    }

    fn gap(&self) -> Option<String> {
        let mut spawned = self.events.iter().filter(|event| event.kind == Kind::Spawned);
        let lost = spawned.nth(self.unclaimed().len()).map(|event| untraced(&event.path));
        lost.or_else(|| {
            self.is_torn
                .then(|| "started a process or a thread that did not end by itself".to_owned())
        })
    }

    /// Gives each test that it or a process below has run what counts for it.
    fn share_out<'p>(
        &'p self,
        above: &[Arc<Part>],
        problem: Option<&String>,
        runs: &mut BTreeMap<&'p str, Run>,
    ) {
        let mut shared = Sum { problem: problem.cloned().or(self.gap()), ..Sum::default() };
        let (runners, helpers): (Vec<_>, Vec<_>) =
            self.unclaimed().into_iter().partition(|child| child.runs_tests());
        helpers.into_iter().for_each(|helper| shared.add_whole(helper));
        let mut tests = BTreeSet::new();
        for event in &self.events {
            if event.test.is_empty() {
                match event.kind {
                    Kind::Failed => _ = shared.problem.get_or_insert(CUT_SHORT.to_owned()),
                    _ => shared.add(self, event),
                }
                continue;
            }
            let run = runs.entry(&event.test).or_default();
            match event.kind {
                Kind::Began => run.open += 1,
                Kind::Traced => {
                    (run.open, run.is_traced) = (run.open - 1, true);
                    tests.insert(event.test.as_str());
                }
                Kind::Passed => {
                    run.has_passed = true;
                    *run.trace.millis.get_or_insert(0) += event.millis as u32;
                }
                Kind::Failed => run.own.problem = Some(FAILED.to_owned()),
                Kind::Skipped => _ = run.trace.skipped.insert(event.path.clone()),
                _ => run.own.add(self, event),
            }
        }
        let parts = [above, &[Arc::new(shared.part)]].concat();
        for test in tests {
            let run = runs.entry(test).or_default();
            run.trace.parts.extend(parts.iter().cloned());
            run.own.problem = run.own.problem.take().or(shared.problem.clone());
        }
        runners.into_iter().for_each(|it| it.share_out(&parts, shared.problem.as_ref(), runs));
    }
}

impl Sum {
    fn add(&mut self, process: &Process, event: &Event) {
        let Event { path, module, .. } = event;
        let kind = match event.kind {
            Kind::Ran => DeedKind::Ran(event.line),
            Kind::Opened => DeedKind::Opened,
            Kind::Listed => DeedKind::Listed,
            Kind::Loaded => DeedKind::Loaded,
            Kind::Seen => return self.part.seen.extend([path.clone()]),
            Kind::Untraced | Kind::Lost => {
                let is_lost = event.kind == Kind::Lost;
                let why =
                    if is_lost { format!("could not be traced: {path}") } else { untraced(path) };
                self.problem.get_or_insert(why);
                return;
            }
            Kind::Child => {
                return process.children.get(path).into_iter().for_each(|it| self.add_whole(it));
            }
            _ => return,
        };
        if kind == DeedKind::Loaded {
            self.part.seen.insert(path.clone());
        }
        self.part.deeds.insert(Deed { path: path.clone(), kind, module: module.clone() });
    }

    fn add_whole(&mut self, process: &Process) {
        self.problem = self.problem.take().or(process.gap());
        let events = process.events.iter().filter(|event| event.kind != Kind::Child);
        events.for_each(|event| self.add(process, event));
        process.children.values().for_each(|child| self.add_whole(child));
    }
}
