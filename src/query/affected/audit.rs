//! What a selection would have made of a run of all the tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::answers::{Affected, AffectedTest};
use super::program::Program;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::paths;
use crate::facts::SymbolKind;
use crate::query::Answer;
use crate::runners::{KnownFile, Part, Place, Placer, Runner, Suite, TestResult, read_report};

/// The results of a full run, held against a selection.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// Whether the selection would surely have run every test that failed.
    pub safe: bool,
    /// The failures that it would have skipped.
    pub missed: Vec<AuditedFailure>,
    /// The failures of which that cannot be told.
    pub unmatched: Vec<AuditedFailure>,
    /// The failures that it would have run.
    pub caught: Vec<AuditedFailure>,
    /// How many tests failed, and then passed on a retry. They count as passed.
    pub flaky: usize,
    /// All the tests in the reports.
    pub reported: TestTime,
    /// Those that it would have skipped.
    pub saved: TestTime,
    /// Those of which that cannot be told.
    pub unknown: TestTime,
}

/// A test that failed in the full run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditedFailure {
    /// As the report has it.
    pub name: String,
    /// The class that the report gives it, or else its suite.
    pub class: String,
    /// The test files that it may be in. As a rule there is one.
    pub paths: Vec<String>,
    /// Why it would not have run, or why that cannot be told.
    pub reason: Option<String>,
    /// The report, as it was named.
    pub report: String,
}

/// Some tests, and what they took.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TestTime {
    /// How many there are.
    pub tests: usize,
    /// The sum of their own times, to the millisecond.
    pub seconds: f64,
}

impl TestTime {
    fn add(&mut self, seconds: f64) {
        self.tests += 1;
        self.seconds += seconds;
    }
}

pub(super) fn known_files(program: &Program) -> BTreeMap<String, KnownFile> {
    let code = program.test_files().map(|(module, tests)| {
        let titled = module.symbols().iter().filter(|symbol| symbol.kind == SymbolKind::Test);
        (module.path(), tests, titled.map(|symbol| symbol.name().to_owned()).collect())
    });
    let documents = program
        .inventory()
        .documents
        .iter()
        .map(|(path, tests)| (path.as_str(), tests, Vec::new()));
    code.chain(documents)
        .map(|(path, tests, titles)| (path.to_owned(), KnownFile { tests: tests.clone(), titles }))
        .collect()
}

/// The reports of one run.
pub(crate) struct Reports(Vec<(PathBuf, Vec<TestResult>)>);

impl Reports {
    pub(crate) fn read(files: &[impl AsRef<Path>]) -> Result<Self> {
        let mut seen = FxHashSet::default();
        let files = files.iter().map(AsRef::as_ref).filter(|file| seen.insert(*file));
        let reports: Vec<_> =
            files.map(|file| Ok((file.to_owned(), read_report(file)?))).collect::<Result<_>>()?;
        if reports.iter().all(|(_, results)| results.is_empty()) {
            return Err(Error::new(ErrorKind::Usage, "the reports hold no tests")
                .with_hint("see whether the runner stopped before its first test"));
        }
        Ok(Self(reports))
    }

    /// `root` is the checkout, if there is one.
    pub(crate) fn audit(&self, selection: Answer<Affected>, root: Option<&Path>) -> Answer<Audit> {
        let (placer, judge) = (Placer::new(&selection.body.files), Judge::new(&selection.body));
        let root = root.and_then(|root| root.canonicalize().ok());
        let mut audit = Audit::default();
        for (report, results) in &self.0 {
            let home = root.as_ref().and_then(|root| {
                Some(
                    report
                        .canonicalize()
                        .ok()?
                        .strip_prefix(root)
                        .ok()?
                        .to_str()?
                        .replace('\\', "/"),
                )
            });
            for (result, places) in results.iter().zip(placer.place(results, home.as_deref())) {
                audit.add(report, result, &places, judge.verdict(&places));
            }
        }
        for time in [&mut audit.reported, &mut audit.saved, &mut audit.unknown] {
            time.seconds = (time.seconds * 1e3).round() / 1e3;
        }
        audit.safe = audit.missed.is_empty() && audit.unmatched.is_empty();
        let Answer { schema, revision, subject, complete, omitted, notes, .. } = selection;
        Answer { schema, revision, subject, complete, omitted, notes, body: audit }
    }
}

impl Audit {
    fn add(&mut self, report: &Path, result: &TestResult, places: &[Place], verdict: Verdict) {
        // The time of a test of Go includes that of its subtests.
        let is_inner = result.name.contains('/')
            && places.first().is_some_and(|place| place.tests.runner() == Runner::Go);
        let seconds = if is_inner { 0.0 } else { result.seconds };
        self.reported.add(seconds);
        self.flaky += usize::from(result.is_flaky);
        let (failures, reason) = match verdict {
            Verdict::Runs => (&mut self.caught, None),
            Verdict::Skipped(why) => {
                self.saved.add(seconds);
                (&mut self.missed, Some(why))
            }
            Verdict::Unknown(why) => {
                self.unknown.add(seconds);
                (&mut self.unmatched, Some(why))
            }
        };
        if result.failure.is_some() {
            let paths: BTreeSet<_> = places.iter().map(|place| place.path.to_owned()).collect();
            failures.push(AuditedFailure {
                name: result.name.clone(),
                class: if result.class.is_empty() { &result.suite } else { &result.class }.clone(),
                paths: paths.into_iter().collect(),
                reason: reason.map(str::to_owned),
                report: report.display().to_string(),
            });
        }
    }
}

#[derive(Clone, Copy)]
enum Verdict<'a> {
    Runs,
    Skipped(&'a str),
    Unknown(&'a str),
}

/// What the commands of a selection run.
struct Judge<'a> {
    /// A file is listed once for each way in which it is run.
    running: FxHashMap<&'a str, Vec<&'a AffectedTest>>,
    not_run: FxHashMap<&'a str, &'a str>,
    /// The folders of those that run, each with the runner.
    packages: BTreeSet<(&'a str, Runner)>,
    /// The suites that take no selection, and so run whole.
    scripts: BTreeSet<&'a Suite>,
}

impl<'a> Judge<'a> {
    fn new(selection: &'a Affected) -> Self {
        let tests = || selection.tests.iter().filter(|test| test.is_run());
        let mut running = FxHashMap::<_, Vec<_>>::default();
        tests().for_each(|test| running.entry(test.path.as_str()).or_default().push(test));
        let suites = tests().flat_map(|test| &test.file.suites).map(AsRef::as_ref);
        Self {
            running,
            not_run: selection.not_run.iter().map(|it| (&*it.path, &*it.reason)).collect(),
            packages: tests().map(|test| (paths::folder(&test.path), test.runner)).collect(),
            scripts: suites
                .filter(|suite: &&Suite| suite.runner == Runner::Script && suite.opt_in.is_none())
                .collect(),
        }
    }

    /// A result that fits several files is judged only if they agree.
    fn verdict(&self, places: &[Place]) -> Verdict<'a> {
        let agreed = |one, other| match (one, other) {
            (Verdict::Runs, Verdict::Runs) | (Verdict::Skipped(_), Verdict::Skipped(_)) => one,
            _ => Verdict::Unknown("it fits several test files, and not all of them run whole"),
        };
        let verdict = places.iter().map(|place| self.verdict_at(place)).reduce(agreed);
        verdict.unwrap_or(Verdict::Unknown("it fits no known test file"))
    }

    fn verdict_at(&self, &Place { path, tests, part }: &Place) -> Verdict<'a> {
        if (part == Part::Package && self.packages.contains(&(paths::folder(path), tests.runner())))
            || tests.suites.iter().any(|suite| self.scripts.contains(&**suite))
        {
            return Verdict::Runs;
        }
        let Some(selected) = self.running.get(path) else {
            return Verdict::Skipped(self.not_run.get(path).unwrap_or(&"its file is not selected"));
        };
        let runs = |test: &&AffectedTest| {
            let cases = test.cases.as_ref().filter(|_| test.runner.takes_cases());
            cases.is_none_or(|cases| match part {
                Part::Case(name) => cases.iter().any(|case| is_within(name, case)),
                Part::File | Part::Package => true,
                Part::Unknown => false,
            })
        };
        match part {
            _ if selected.iter().any(runs) => Verdict::Runs,
            Part::Unknown => Verdict::Unknown("it is no known case of a file that runs in part"),
            _ => Verdict::Skipped("only other cases of its file are selected"),
        }
    }
}

/// A case can be a module of tests.
fn is_within(name: &str, case: &str) -> bool {
    name.strip_prefix(case).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

impl AffectedTest {
    fn is_run(&self) -> bool {
        self.file.suites.iter().any(|suite| self.runs_under(suite.runner))
    }
}
