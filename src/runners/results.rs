//! Whether a runner found the tests that it was given, going by what it prints.

use std::process::ExitStatus;

use regex::bytes::Regex;

use super::Runner;

/// How one runner says that it had nothing to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs {
    /// A line of a run, or of a part of it, that had no test. Empty if the status alone tells.
    none: &'static str,
    /// A line that shows a test, even one that was skipped or deselected.
    found: &'static str,
    /// The status of a run with no test, if the runner has one besides 0.
    pub status: Option<i32>,
}

impl Signs {
    /// `None` for a runner that fails by itself, or that counts a file as a test.
    pub fn of(runner: Runner) -> Option<Self> {
        let (none, found, status) = match runner {
            Runner::Pytest => ("", r"[1-9]\d* (deselected|skipped)|collected [1-9]", Some(5)),
            Runner::Unittest | Runner::Django => ("^Ran 0 tests", "^Ran [1-9]|skipped=", Some(5)),
            Runner::Jest => ("^No tests found", r"^Tests: +[1-9]", Some(1)),
            Runner::Vitest => ("^No test files found", r"^ +Tests +[1-9]", Some(1)),
            Runner::Playwright => ("No tests found", "Running [1-9]", None),
            Runner::Mocha => ("^ +0 passing", r"^ +[1-9]\d* (passing|pending)", None),
            Runner::Jasmine => ("No specs found", r"^[1-9]\d* specs?,|^Ran \d+ of [1-9]", Some(2)),
            Runner::Bun => ("^Ran 0 tests", "^Ran [1-9]", None),
            Runner::Deno => (r"^ok \| 0 passed \| 0 failed \(", r"^ok \|", None),
            Runner::Go => (r"no tests to run|\[no test files\]", r#"(^|")ok  "#, None),
            Runner::Cargo => ("^running 0 tests", "^running [1-9]", None),
            Runner::Nextest => ("Starting 0 tests", "Starting [1-9]", None),
            Runner::Maven => ("BUILD SUCCESS", "Tests run: [1-9]|Tests are skipped", None),
            Runner::Sbt => ("No tests (to run|were executed)", r"Total [1-9]|run: [1-9]", None),
            Runner::Swift | Runner::Xcodebuild => (
                "No matching test cases|Executed 0 tests",
                "Executed [1-9]|Test run with [1-9]",
                None,
            ),
            Runner::Dart | Runner::Flutter => ("", "No tests match the requested tag", Some(79)),
            Runner::Dotnet => (
                "No test (matches|is available)",
                r"(Passed|Skipped)! |Total tests: [1-9]|total: [1-9]",
                None,
            ),
            Runner::Phpunit | Runner::Pest => {
                ("No tests (executed|found)", r"OK \([1-9]|Tests: +[1-9]", Some(1))
            }
            Runner::Rspec => {
                ("^0 examples, 0 failures\r?$", r"^[1-9]\d* example|were filtered out", None)
            }
            Runner::Minitest | Runner::Rails => {
                ("^0 (runs|tests),", r"^[1-9]\d* (runs|tests),", None)
            }
            Runner::Busted => {
                ("^0 successes / 0 failures / 0 errors / 0 pending", " success", None)
            }
            Runner::Node | Runner::Cypress | Runner::Gradle | Runner::Mill => return None,
            Runner::Ctest | Runner::Dunit | Runner::Script => return None,
        };
        Some(Self { none, found, status })
    }
}

/// The options with which a runner leaves out some tests of a file, and may leave none.
pub fn deselecting_options(runner: Runner) -> &'static [&'static str] {
    match runner {
        Runner::Pytest => &["-k", "-m", "--deselect"],
        Runner::Unittest | Runner::Django => &["-k", "--tag", "--exclude-tag"],
        Runner::Mocha => &["-g", "-f", "--grep", "--fgrep"],
        Runner::Playwright => &["-g", "--grep", "--grep-invert", "--project"],
        Runner::Jest => &["--selectProjects", "--ignoreProjects"],
        Runner::Vitest => &["--project"],
        Runner::Go => &["-run", "-skip"],
        Runner::Cargo | Runner::Nextest => &["--skip", "-E", "--filterset", "--filter-expr"],
        Runner::Maven => &["-Dgroups", "-DexcludedGroups"],
        Runner::Dart | Runner::Flutter => &["-t", "-x", "--tags", "--exclude-tags"],
        Runner::Phpunit | Runner::Pest => &["--group", "--exclude-group", "--testsuite"],
        // To Ruby, `-e` gives code.
        Runner::Minitest => &["-n", "--name", "--exclude"],
        Runner::Rails => &["-n", "--name", "-e", "--exclude"],
        Runner::Busted => &["--tags", "--exclude-tags"],
        _ => &[],
    }
}

/// What a run has shown so far.
pub struct Report {
    signs: Signs,
    none: Regex,
    found: Regex,
    has_none: bool,
    has_found: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    /// The status is the verdict.
    Tests,
    /// The runner's status says "no tests", but it skipped or deselected some.
    OnlySkipped,
    Nothing,
}

impl Report {
    pub fn new(signs: Signs) -> Self {
        let compile = |pattern| Regex::new(pattern).expect("a test compiles every sign");
        let (none, found) = (compile(signs.none), compile(signs.found));
        Self { signs, none, found, has_none: false, has_found: false }
    }

    /// `line` has no escape codes.
    pub fn read(&mut self, line: &[u8]) {
        let is_none = !self.signs.none.is_empty() && self.none.is_match(line);
        self.has_none |= is_none;
        self.has_found = self.has_found || (!is_none && self.found.is_match(line));
    }

    pub fn finding(&self, status: ExitStatus) -> Finding {
        let is_told = self.has_none || (self.signs.none.is_empty() && !status.success());
        let may_be_empty =
            status.success() || status.code().is_some_and(|code| Some(code) == self.signs.status);
        // 1 and 2 are also the statuses of a failed test.
        let is_unambiguous = status.code().is_some_and(|code| code > 2);
        match (is_told && may_be_empty, self.has_found) {
            (true, false) => Finding::Nothing,
            (true, true) if is_unambiguous => Finding::OnlySkipped,
            _ => Finding::Tests,
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use clap::ValueEnum;

    use super::*;

    fn finding(runner: Runner, code: i32, output: &str) -> Finding {
        let mut report = Report::new(Signs::of(runner).unwrap());
        output.lines().for_each(|line| report.read(line.as_bytes()));
        report.finding(ExitStatus::from_raw(code << 8))
    }

    #[test]
    fn a_silent_success_is_no_sign_of_an_empty_run() {
        for &runner in Runner::value_variants().iter().filter(|&&one| Signs::of(one).is_some()) {
            assert_eq!(finding(runner, 0, ""), Finding::Tests, "{runner}");
        }
    }

    #[test]
    fn one_part_with_tests_is_enough() {
        let empty = "ok  \tshop/a\t0.002s [no tests to run]\n";
        assert_eq!(finding(Runner::Go, 0, empty), Finding::Nothing);
        assert_eq!(finding(Runner::Go, 0, &format!("{empty}ok  \tshop/b\t0.1s")), Finding::Tests);
        assert_eq!(finding(Runner::Maven, 0, "[INFO] BUILD SUCCESS"), Finding::Nothing);
        let ran = "[INFO] Tests run: 2, Failures: 0\n[INFO] BUILD SUCCESS";
        assert_eq!(finding(Runner::Maven, 0, ran), Finding::Tests);
    }

    #[test]
    fn a_failure_stays_one() {
        assert_eq!(finding(Runner::Pytest, 1, "1 failed, 2 skipped"), Finding::Tests);
        assert_eq!(finding(Runner::Pytest, 5, "2 deselected in 0.1s"), Finding::OnlySkipped);
        assert_eq!(finding(Runner::Pytest, 5, "no tests ran in 0.1s"), Finding::Nothing);
        let logged = "No tests found\nTests:       1 failed, 1 total";
        assert_eq!(finding(Runner::Jest, 1, logged), Finding::Tests);
        assert_eq!(finding(Runner::Cargo, 101, "running 0 tests"), Finding::Tests);
    }
}
