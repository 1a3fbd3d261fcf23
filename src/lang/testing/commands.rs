//! The command line that makes each runner run some tests and no fewer.

use std::collections::{BTreeMap, BTreeSet};

use super::{EXAMPLES_CASE, Runner, Suite, Target};
use crate::lang::paths;

/// Past this many names, whole files or packages are run, so that the command line stays short.
const MAX_NAMES: usize = 400;
/// Minitest has no program of its own: it runs what has been loaded when Ruby exits.
const LOAD_FILES: &str = "require ARGV.shift while ARGV[0]&.start_with?('./')";
const CMAKE_BUILD: &str = "build";

type Line = Vec<String>;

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
    fn case_names(&self) -> Option<Vec<&str>> {
        let all = || self.suite.cases.iter().map(|case| case.name.as_str()).collect();
        let some = |cases| {
            <[String]>::iter(cases)
                .map(String::as_str)
                .filter(|&name| name != EXAMPLES_CASE)
                .collect()
        };
        (!self.suite.is_open_ended).then(|| self.cases.map_or_else(all, some))
    }

    /// `None` if there are none, or if one would mean something else in a runner's filter.
    fn class_names(&self) -> Option<Vec<&str>> {
        let is_plain = |name: &String| {
            name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && name.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter))
        };
        let classes = &self.suite.classes;
        (!classes.is_empty() && classes.iter().all(is_plain))
            .then(|| classes.iter().map(String::as_str).collect())
    }

    fn has_examples(&self) -> bool {
        self.suite.has_examples
            && self.cases.is_none_or(|cases| cases.iter().any(|name| name == EXAMPLES_CASE))
    }
}

/// The picks that share a folder and a runner.
pub struct Batch<'a> {
    pub runner: Runner,
    pub picks: &'a [Pick<'a>],
    /// The runner may find the tests by itself.
    pub is_everything: bool,
    /// These go where the runner takes options.
    pub extra: &'a [String],
}

impl<'a> Batch<'a> {
    pub fn command_lines(&self) -> Vec<Line> {
        let files = || self.picks.iter().map(Pick::file);
        let by_file = |start: &[&str]| self.line(start, files());
        let by_class = |start: &[&str], filter: fn(Vec<&str>) -> Line| {
            self.line(start, self.classes().into_iter().flat_map(filter))
        };
        let bundled = |start: &[&'static str]| {
            [self.wrapper().map_or(vec![], |bundle| vec![bundle, "exec"]), start.to_vec()].concat()
        };
        vec![match self.runner {
            Runner::Pytest => self.line(
                &["pytest"],
                self.picks.iter().flat_map(|pick| self.per_case(pick, pick.file(), "::")),
            ),
            Runner::Unittest => {
                // It takes no leading dot, and its own discovery skips folders that are not packages.
                let files: Vec<_> = files().map(|file| file[2..].to_owned()).collect();
                let guard = files.iter().any(|file| file.starts_with('-')).then(|| "--".to_owned());
                self.full_line(&["python3", "-m", "unittest"], guard.into_iter().chain(files))
            }
            Runner::Jest => self.line(
                &["npx", "--no", "--", "jest"],
                ["--runTestsByPath".to_owned()].into_iter().chain(files()),
            ),
            Runner::Vitest => by_file(&["npx", "--no", "--", "vitest", "run"]),
            Runner::Mocha => self.full_line(&["npx", "--no", "--", "mocha"], files()),
            Runner::Node => self.full_line(&["node", "--test"], files()),
            Runner::Go if self.is_everything => {
                self.full_line(&["go", "test"], ["./...".to_owned()])
            }
            Runner::Go => {
                let packages: BTreeSet<_> =
                    files().map(|file| paths::folder(&file).to_owned()).collect();
                let pattern = few(self.picks.iter().map(Pick::case_names))
                    .map(|names| format!("-run=^({})$", names.join("|")));
                self.line(&["go", "test"], pattern.into_iter().chain(packages))
            }
            Runner::Cargo | Runner::Nextest => return self.cargo(),
            Runner::Maven => self.maven(),
            Runner::Gradle => return self.gradle(),
            Runner::Sbt => {
                let classes = self.classes().filter(|_| !self.is_everything);
                let only = classes.map(|names| format!("testOnly *{}", names.join(" *")));
                self.full_line(&["sbt"], [only.unwrap_or("test".to_owned())])
            }
            Runner::Mill => {
                self.full_line(&[self.wrapper().unwrap_or("mill")], ["__.test".to_owned()])
            }
            Runner::Swift => {
                by_class(&["swift", "test"], |names| vec!["--filter".into(), names.join("|")])
            }
            Runner::Xcodebuild => self.xcodebuild(),
            Runner::Ctest => return self.ctest(),
            Runner::Dart => by_file(&["dart", "test"]),
            Runner::Flutter => by_file(&["flutter", "test"]),
            Runner::Dotnet => {
                let project = self.picks.iter().find_map(|pick| pick.suite.target.project());
                by_class(&[vec!["dotnet", "test"], Vec::from_iter(project)].concat(), |names| {
                    vec![
                        "--filter".into(),
                        format!("FullyQualifiedName~{}", names.join("|FullyQualifiedName~")),
                    ]
                })
            }
            // Before 10.4 it runs the first of several files and ignores the rest.
            Runner::Phpunit => by_class(&["./vendor/bin/phpunit"], |names| {
                vec!["--filter".into(), format!(r"/\b({})\b/", names.join("|"))]
            }),
            Runner::Pest => by_file(&["./vendor/bin/pest"]),
            Runner::Rspec => by_file(&bundled(&["rspec"])),
            Runner::Minitest => {
                let start = bundled(&["ruby", "-Ilib", "-Itest", "-Ispec", "-e", LOAD_FILES]);
                start
                    .into_iter()
                    .map(str::to_owned)
                    .chain(files())
                    .chain(self.extra.iter().cloned())
                    .collect()
            }
            Runner::Rails => self.full_line(&["./bin/rails", "test"], files()),
            Runner::Busted => self.full_line(&["busted"], files()),
            Runner::Dunit => return self.pascal_programs(),
        }]
    }

    /// The selectors are left out if the runner is to find the tests.
    fn line(&self, start: &[&str], selectors: impl IntoIterator<Item = String>) -> Line {
        self.full_line(start, selectors.into_iter().filter(|_| !self.is_everything))
    }

    fn full_line(&self, start: &[&str], end: impl IntoIterator<Item = String>) -> Line {
        words(start).into_iter().chain(self.extra.iter().cloned()).chain(end).collect()
    }

    fn wrapper(&self) -> Option<&'static str> {
        self.picks.first().filter(|pick| pick.suite.runner == self.runner)?.suite.wrapper
    }

    fn classes(&self) -> Option<Vec<&'a str>> {
        few(self.picks.iter().map(Pick::class_names)).filter(|names| !names.is_empty())
    }

    fn per_case(&self, pick: &Pick, whole: String, separator: &str) -> Vec<String> {
        let is_short = || {
            self.picks.iter().filter_map(|pick| pick.cases).map(<[_]>::len).sum::<usize>()
                <= MAX_NAMES
        };
        match pick.cases {
            Some(cases) if !pick.has_examples() && is_short() => {
                cases.iter().map(|case| format!("{whole}{separator}{case}")).collect()
            }
            _ => vec![whole],
        }
    }

    /// Filters match parts of names, so that the cases which a macro makes of a test run with it.
    fn cargo(&self) -> Vec<Line> {
        let start: &[&str] = match self.runner {
            Runner::Nextest => &["cargo", "nextest", "run", "--no-tests=warn"],
            _ => &["cargo", "test"],
        };
        let filtered = |names: Vec<String>| ["--".to_owned()].into_iter().chain(names);
        let mut lines = Vec::new();
        let with_tests = self
            .picks
            .iter()
            .filter(|pick| pick.case_names().is_none_or(|names| !names.is_empty()));
        let (named, whole): (Vec<_>, Vec<_>) =
            with_tests.partition(|pick| pick.case_names().is_some());
        for group in [named, whole].iter().filter(|group| !group.is_empty() && !self.is_everything)
        {
            let flags = |pick: &&Pick| match &pick.suite.target {
                Target::Cargo(flags) => flags.clone(),
                _ => Vec::new(),
            };
            let targets: BTreeSet<_> = group.iter().flat_map(flags).collect();
            let names = few(group.iter().map(|pick| pick.case_names())).map(|names| words(&names));
            lines.push(
                self.line(start, targets.into_iter().chain(names.into_iter().flat_map(filtered))),
            );
        }
        lines.extend(self.is_everything.then(|| self.line(start, [])));
        // A doctest is named after its file, and only cargo itself runs any.
        let documented = self.picks.iter().filter(|pick| pick.has_examples());
        let documented: Vec<_> = documented.map(|pick| pick.file()[2..].to_owned()).collect();
        let have_run = self.is_everything && self.runner == Runner::Cargo;
        if !documented.is_empty() && !have_run {
            lines.push(self.line(&["cargo", "test", "--doc"], filtered(documented)));
        }
        lines
    }

    fn maven(&self) -> Line {
        let filters = |pick: &Pick| {
            let of_class = |class: &String| match pick.cases {
                Some(_) => self.per_case(pick, class.clone(), "#"),
                None => vec![class.clone(), format!("{class}$*")],
            };
            pick.suite.classes.iter().flat_map(of_class).collect::<Vec<_>>()
        };
        let tests = self.classes().map(|_| {
            let tests: Vec<_> = self.picks.iter().flat_map(filters).collect();
            [
                format!("-Dtest={}", tests.join(",")),
                "-Dsurefire.failIfNoSpecifiedTests=false".to_owned(),
            ]
        });
        self.line(&[self.wrapper().unwrap_or("mvn"), "test"], tests.into_iter().flatten())
    }

    /// Gradle fails a module in which no test matches, so each gets a command of its own.
    fn gradle(&self) -> Vec<Line> {
        let program = self.wrapper().unwrap_or("gradle");
        let mut tasks = BTreeMap::<(&str, &str), Option<Vec<String>>>::new();
        for pick in self.picks {
            let (module, task, takes_filters) = match &pick.suite.target {
                Target::Gradle { module, task, takes_filters } => {
                    (module.as_str(), task.as_str(), *takes_filters)
                }
                _ => ("", "test", true),
            };
            let known = tasks
                .entry((if self.is_everything { "" } else { module }, task))
                .or_insert(Some(Vec::new()));
            match known.as_mut().zip(pick.class_names().filter(|_| takes_filters)) {
                Some((filters, classes)) => {
                    let names = classes
                        .into_iter()
                        .flat_map(|class| self.per_case(pick, class.to_owned(), "."));
                    filters.extend(names.flat_map(|name| ["--tests".to_owned(), name]));
                }
                None => *known = None,
            }
        }
        if self.picks.is_empty() {
            tasks.insert(("", "test"), None);
        }
        let command = |((module, task), filters): ((&str, &str), Option<Line>)| {
            let filters = filters.unwrap_or_default();
            match module {
                "" if self.is_everything => self.line(&[program, task], filters),
                "" => self.line(&[program, &format!(":{task}")], filters),
                _ => self.line(&[program, "-p", &format!("./{module}"), task], filters),
            }
        };
        tasks.into_iter().map(command).collect()
    }

    fn xcodebuild(&self) -> Line {
        let filters = |pick: &Pick| {
            let bundle = pick.suite.target.project()?;
            // A test outside any type has no name of this form.
            let is_type = |name: &&str| name.starts_with(char::is_uppercase);
            Some(match pick.class_names().filter(|names| names.iter().all(is_type)) {
                Some(names) => {
                    names.iter().map(|name| format!("-only-testing:{bundle}/{name}")).collect()
                }
                None => vec![format!("-only-testing:{bundle}")],
            })
        };
        let filters: Option<Vec<Line>> = self.picks.iter().map(filters).collect();
        let filters: BTreeSet<_> = filters.into_iter().flatten().flatten().collect();
        self.line(&["xcodebuild", "test"], filters)
    }

    /// CTest builds nothing. Where it knows only whole programs, GoogleTest filters inside them.
    fn ctest(&self) -> Vec<Line> {
        let start = ["ctest", "--test-dir", CMAKE_BUILD, "--output-on-failure", "--no-tests=error"];
        let is_discovered = self.picks.iter().all(|pick| pick.suite.target == Target::Discovered);
        let run = match self.classes().filter(|_| !self.is_everything) {
            Some(names) if is_discovered => self.line(&start, ["-R".to_owned(), names.join("|")]),
            Some(names) => {
                let globs: Vec<_> =
                    names.iter().map(|name| format!("*{name}.*:*{name}/*")).collect();
                [
                    words(&["cmake", "-E", "env", &format!("GTEST_FILTER={}", globs.join(":"))]),
                    self.line(&start, []),
                ]
                .concat()
            }
            None => self.line(&start, []),
        };
        vec![words(&["cmake", "--build", CMAKE_BUILD]), run]
    }

    fn pascal_programs(&self) -> Vec<Line> {
        let programs: BTreeSet<_> =
            self.picks.iter().filter_map(|pick| pick.suite.target.project()).collect();
        let build_and_run = |program: &str| match program.rsplit_once('.').unwrap_or((program, ""))
        {
            (stem, "lpr") => [
                words(&["lazbuild", &format!("{stem}.lpi")]),
                self.line(&[stem, "--all", "--format=plain"], []),
            ],
            (stem, _) => {
                [words(&["dcc32", "-B", program]), self.line(&[&format!("{stem}.exe")], [])]
            }
        };
        programs.into_iter().flat_map(build_and_run).collect()
    }
}

fn words(words: &[&str]) -> Line {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// All the names, sorted, if each list is known and they are not too many.
fn few<'a>(lists: impl Iterator<Item = Option<Vec<&'a str>>>) -> Option<Vec<&'a str>> {
    let names: BTreeSet<_> = lists.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    (names.len() <= MAX_NAMES).then(|| names.into_iter().collect())
}
