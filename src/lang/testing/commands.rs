//! The command line that makes each runner run some tests and no fewer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::{EXAMPLES_CASE, Suite};
use crate::lang::paths;

/// Past this many names, whole files or packages are run, so that the command line stays short.
const MAX_NAMES: usize = 400;

/// A program that runs tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Runner {
    Pytest,
    Unittest,
    Jest,
    Vitest,
    Mocha,
    #[value(alias = "node:test")]
    Node,
    Go,
    Cargo,
    Nextest,
    Maven,
    Gradle,
}

impl Runner {
    /// Whether it takes tests in the language that the other does.
    pub(crate) fn stands_in_for(self, other: Self) -> bool {
        let family = |runner| match runner {
            Self::Unittest => Self::Pytest,
            Self::Vitest | Self::Mocha | Self::Node => Self::Jest,
            Self::Nextest => Self::Cargo,
            Self::Gradle => Self::Maven,
            other => other,
        };
        family(self) == family(other)
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A test file, or some of its cases.
pub struct Pick<'a> {
    pub path: &'a str,
    pub suite: &'a Suite,
    pub cases: Option<&'a [String]>,
}

impl Pick<'_> {
    /// From the runner's folder. The dot keeps a file's name from being read as an option.
    fn file(&self) -> String {
        let rest = self.path.strip_prefix(&self.suite.folder).unwrap_or(self.path);
        format!("./{}", rest.trim_start_matches('/'))
    }

    /// For runners that know names and no files. `None` if some test's name is not known.
    fn names(&self) -> Option<Vec<&str>> {
        let all = || self.suite.cases.iter().map(|case| case.name.as_str()).collect();
        let some = |cases| {
            <[String]>::iter(cases)
                .map(String::as_str)
                .filter(|&name| name != EXAMPLES_CASE)
                .collect()
        };
        (!self.suite.is_open_ended).then(|| self.cases.map_or_else(all, some))
    }

    fn has_examples(&self) -> bool {
        self.suite.has_examples
            && self.cases.is_none_or(|cases| cases.iter().any(|name| name == EXAMPLES_CASE))
    }
}

/// The commands for picks that share a folder. With `everything` the runner finds the tests itself.
/// `extra` goes where the runner takes options.
pub fn command_lines(
    runner: Runner,
    picks: &[Pick],
    everything: bool,
    extra: &[String],
) -> Vec<Vec<String>> {
    let wrapper = picks
        .first()
        .filter(|pick| pick.suite.runner == runner)
        .and_then(|pick| pick.suite.wrapper);
    let line = |start: &[&str], selectors: Vec<String>| -> Vec<String> {
        let start = start.iter().map(|&word| word.to_owned());
        start
            .chain(extra.iter().cloned())
            .chain(selectors.into_iter().filter(|_| !everything))
            .collect()
    };
    let files = || picks.iter().map(Pick::file).collect::<Vec<_>>();
    let is_short =
        picks.iter().filter_map(|pick| pick.cases).map(<[_]>::len).sum::<usize>() <= MAX_NAMES;
    let per_case = |pick: &Pick, whole: String, separator: &str| match pick.cases {
        Some(cases) if is_short && !pick.has_examples() => {
            cases.iter().map(|case| format!("{whole}{separator}{case}")).collect()
        }
        _ => vec![whole],
    };
    let class = |pick: &Pick| pick.suite.target.first().cloned().unwrap_or_default();
    match runner {
        Runner::Pytest => vec![line(
            &["pytest"],
            picks.iter().flat_map(|pick| per_case(pick, pick.file(), "::")).collect(),
        )],
        Runner::Unittest => {
            // It takes no leading dot, and its own discovery skips folders that are not packages.
            let files = files().into_iter().map(|file| file[2..].to_owned());
            let files: Vec<_> = files.collect();
            let guard = files.iter().any(|file| file.starts_with('-')).then(|| "--".to_owned());
            vec![
                [line(&["python3", "-m", "unittest"], Vec::new()), Vec::from_iter(guard), files]
                    .concat(),
            ]
        }
        Runner::Jest => vec![line(
            &["npx", "--no", "--", "jest"],
            [vec!["--runTestsByPath".to_owned()], files()].concat(),
        )],
        Runner::Vitest => vec![line(&["npx", "--no", "--", "vitest", "run"], files())],
        Runner::Mocha => {
            vec![[line(&["npx", "--no", "--", "mocha"], Vec::new()), files()].concat()]
        }
        Runner::Node => vec![[line(&["node", "--test"], Vec::new()), files()].concat()],
        Runner::Go if everything => {
            vec![[line(&["go", "test"], Vec::new()), vec!["./...".to_owned()]].concat()]
        }
        Runner::Go => {
            let packages: BTreeSet<_> =
                files().iter().map(|file| paths::folder(file).to_owned()).collect();
            let pattern =
                names_of(picks.iter()).map(|names| format!("-run=^({})$", names.join("|")));
            vec![line(&["go", "test"], pattern.into_iter().chain(packages).collect())]
        }
        Runner::Cargo | Runner::Nextest => cargo(runner, picks, everything, line),
        Runner::Maven => {
            let tests = picks.iter().flat_map(|pick| match pick.cases {
                Some(_) => per_case(pick, class(pick), "#"),
                None => vec![class(pick), format!("{}$*", class(pick))],
            });
            let tests = format!("-Dtest={}", tests.collect::<Vec<_>>().join(","));
            let selectors = vec![tests, "-Dsurefire.failIfNoSpecifiedTests=false".to_owned()];
            vec![line(&[wrapper.unwrap_or("mvn"), "test"], selectors)]
        }
        Runner::Gradle => {
            // Gradle fails a module in which no test matches, so each gets a command of its own.
            let mut modules = BTreeMap::<&str, Vec<String>>::new();
            for pick in picks {
                let module =
                    pick.suite.target.get(1).filter(|_| !everything).map_or("", String::as_str);
                let filters = per_case(pick, class(pick), ".")
                    .into_iter()
                    .flat_map(|name| ["--tests".to_owned(), name]);
                modules.entry(module).or_default().extend(filters);
            }
            let program = wrapper.unwrap_or("gradle");
            let command = |(module, filters): (&str, _)| match module {
                "" if everything => line(&[program, "test"], filters),
                "" => line(&[program, ":test"], filters),
                _ => line(&[program, "-p", &format!("./{module}"), "test"], filters),
            };
            modules.into_iter().map(command).collect()
        }
    }
}

/// The sorted names of all the picked cases, if all are known and they are not too many.
fn names_of<'a>(picks: impl Iterator<Item = &'a Pick<'a>>) -> Option<Vec<&'a str>> {
    let names: BTreeSet<_> =
        picks.map(Pick::names).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    (names.len() <= MAX_NAMES).then(|| names.into_iter().collect())
}

/// Filters match parts of names, so that the cases which a macro makes of a test run with it.
fn cargo(
    runner: Runner,
    picks: &[Pick],
    everything: bool,
    line: impl Fn(&[&str], Vec<String>) -> Vec<String>,
) -> Vec<Vec<String>> {
    let start: &[&str] = match runner {
        Runner::Nextest => &["cargo", "nextest", "run", "--no-tests=warn"],
        _ => &["cargo", "test"],
    };
    let filtered = |names: Vec<String>| ["--".to_owned()].into_iter().chain(names);
    let mut lines = Vec::new();
    let with_tests = picks.iter().filter(|pick| pick.names().is_none_or(|names| !names.is_empty()));
    let (named, whole): (Vec<_>, Vec<_>) = with_tests.partition(|pick| pick.names().is_some());
    for group in [named, whole].iter().filter(|group| !group.is_empty() && !everything) {
        let targets: BTreeSet<_> =
            group.iter().flat_map(|pick| pick.suite.target.clone()).collect();
        let names = names_of(group.iter().copied())
            .map(|names| names.into_iter().map(str::to_owned).collect());
        lines.push(line(
            start,
            targets.into_iter().chain(names.into_iter().flat_map(filtered)).collect(),
        ));
    }
    if everything {
        lines.push(line(start, Vec::new()));
    }
    // A doctest is named after its file, and only cargo itself runs any.
    let documented: Vec<_> = picks
        .iter()
        .filter(|pick| pick.has_examples())
        .map(|pick| pick.file()[2..].to_owned())
        .collect();
    let have_run = everything && runner == Runner::Cargo;
    if !documented.is_empty() && !have_run {
        lines.push(line(&["cargo", "test", "--doc"], filtered(documented).collect()));
    }
    lines
}
