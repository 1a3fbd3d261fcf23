//! The command lines that make each runner run some tests and no fewer.

use std::collections::{BTreeMap, BTreeSet};

use super::execution::quoted;
use super::results::{Signs, deselecting_options};
use super::runner::CMAKE_BUILD;
use super::selectors::{MAX_NAMES, few, from_folder, glob_of, looks_like_glob, pattern_of};
use super::{Line, Pick, Runner, Suite, Target, TestCommand, line};
use crate::base::paths;

/// Package managers hand the whole line to a shell as one argument, and Linux takes 128 KiB of that.
const MAX_LENGTH: usize = if cfg!(windows) { 7_000 } else { 100_000 };
/// Minitest has no program of its own: it runs what has been loaded when Ruby exits.
const LOAD_FILES: &str = "require ARGV.shift while ARGV[0]&.start_with?('./'); \
    Minitest.autorun if defined?(Minitest.autorun)";
const PYTEST_USAGE_ERROR: i32 = 4;

/// The picks of one suite.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub suite: &'a Suite,
    pub picks: &'a [Pick<'a>],
    /// The runner would find these and no others by itself.
    pub is_everything: bool,
    /// These go where the runner takes options.
    pub extra: &'a [String],
}

impl<'a> Batch<'a> {
    /// What must run before [`commands`](Self::commands).
    pub fn preparation(&self) -> impl Iterator<Item = TestCommand> {
        let build = [
            line(&["cmake", "-S", ".", "-B", CMAKE_BUILD]),
            line(&["cmake", "--build", CMAKE_BUILD]),
        ];
        let build = build.into_iter().filter(|_| self.suite.runner == Runner::Ctest);
        let steps = self
            .suite
            .preparation
            .iter()
            .cloned()
            .chain(build.map(|words| (self.suite.folder.clone(), words)));
        steps.map(|(folder, words)| TestCommand::new(&folder, words))
    }

    /// As many as it takes for each line to be short enough.
    pub fn commands(&self) -> Vec<TestCommand> {
        let mut commands = self.unsplit();
        let length = |command: &TestCommand| quoted(&command.arguments).len();
        if self.picks.len() > 1 && commands.iter().any(|command| length(command) > MAX_LENGTH) {
            let (first, second) = self.picks.split_at(self.picks.len() / 2);
            return [first, second].map(|picks| self.of(picks).commands()).concat();
        }
        let plain = Suite::new(self.suite.runner, "").launcher;
        if self.suite.launcher != plain {
            let suite = &Suite { launcher: plain, ..self.suite.clone() };
            for (command, other) in commands.iter_mut().zip(Batch { suite, ..*self }.unsplit()) {
                command.unmanaged = Some(Box::new(other));
            }
        }
        commands
    }

    pub(super) fn of<'b>(&'b self, picks: &'b [Pick<'b>]) -> Batch<'b> {
        Batch { picks, is_everything: false, ..*self }
    }

    fn unsplit(&self) -> Vec<TestCommand> {
        use Runner::*;
        let runner = self.suite.runner;
        let must_list = matches!(runner, Mocha | Node | Minitest | Rails | Busted | Dunit)
            || runner == Unittest && !self.picks.is_empty();
        if let Some(targets) = self.suite.targets.as_ref().filter(|_| self.is_everything)
            && !must_list
            && !matches!(runner, Gradle | Go | Cargo | Nextest)
        {
            return vec![self.command(targets.iter().cloned())];
        }
        let this =
            Self { is_everything: self.is_everything && self.suite.targets.is_some(), ..*self };
        this.selecting()
    }

    fn selecting(&self) -> Vec<TestCommand> {
        let by_class = |option: &str, filter: fn(Vec<&str>) -> String| {
            self.classes().map(|names| vec![option.to_owned(), filter(names)]).unwrap_or_default()
        };
        let files = self.files();
        let selection: Line = match self.suite.runner {
            Runner::Pytest => return self.pytest(),
            Runner::Unittest | Runner::Django => return self.unittest(),
            Runner::Node => return self.node(),
            Runner::Cargo | Runner::Nextest => return self.cargo(),
            Runner::Gradle => return self.gradle(),
            Runner::Dunit => return self.pascal_programs(),
            Runner::Ctest => return vec![self.ctest()],
            Runner::Script => Vec::new(),
            Runner::Jest => ["--runTestsByPath".to_owned()].into_iter().chain(files).collect(),
            Runner::Vitest | Runner::Mocha | Runner::Bun | Runner::Rspec => files.collect(),
            Runner::Dart | Runner::Flutter | Runner::Pest | Runner::Busted => files.collect(),
            Runner::Jasmine | Runner::Deno | Runner::Rails => {
                files.map(|file| glob_of(&file)).collect()
            }
            Runner::Playwright => files.map(|file| format!("/{}", pattern_of(&file))).collect(),
            Runner::Cypress => {
                vec!["--spec".into(), files.map(|file| glob_of(&file)).collect::<Line>().join(",")]
            }
            Runner::Minitest => return vec![self.minitest()],
            Runner::Go => return vec![self.go()],
            Runner::Maven => self.maven(),
            Runner::Sbt => {
                let only = self.classes().map(|names| format!("testOnly *{}", names.join(" *")));
                vec![only.unwrap_or("test".to_owned())]
            }
            Runner::Mill => line(&["__.test"]),
            Runner::Swift => by_class("--filter", |names| names.join("|")),
            Runner::Xcodebuild => self.xcodebuild(),
            Runner::Dotnet => by_class("--filter", |names| {
                format!("FullyQualifiedName~{}", names.join("|FullyQualifiedName~"))
            }),
            // Before 10.4 it runs the first of several files and ignores the rest.
            Runner::Phpunit => {
                by_class("--filter", |names| format!(r"/\b({})\b/", names.join("|")))
            }
        };
        vec![self.command(selection)]
    }

    fn files(&self) -> impl Iterator<Item = String> {
        self.picks.iter().map(|pick| pick.file(&self.suite.folder))
    }

    fn command(&self, selection: impl IntoIterator<Item = String>) -> TestCommand {
        self.command_of(self.suite.command.clone(), selection)
    }

    pub(super) fn command_of(
        &self,
        start: Line,
        selection: impl IntoIterator<Item = String>,
    ) -> TestCommand {
        let Suite { runner, environment, launcher, server, .. } = self.suite;
        let must_find = self.must_find();
        let mut options = self.extra.to_vec();
        if !self.is_everything {
            options.splice(..0, self.suite.partial_options.iter().cloned());
        }
        if *runner == Runner::Playwright && !must_find {
            options.push("--pass-with-no-tests".to_owned());
        }
        let mut words = match runner {
            // Ruby would take them for its own.
            Runner::Minitest => [start, selection.into_iter().collect(), options].concat(),
            _ => [start, options, selection.into_iter().collect()].concat(),
        };
        if !server.is_empty() {
            words = [server.clone(), vec![quoted(&words)]].concat();
        }
        let env = (!environment.is_empty()).then(|| "env".to_owned());
        let words = env.into_iter().chain([environment.clone(), launcher.clone(), words].concat());
        // A runner that judges rightly by itself keeps the terminal.
        let judges_rightly = match runner {
            Runner::Jest | Runner::Vitest => must_find && !self.suite.passes_empty,
            Runner::Playwright => !self.suite.passes_empty,
            _ => false,
        };
        TestCommand {
            signs: Signs::of(*runner)
                .filter(|signs| !judges_rightly && (must_find || signs.status.is_some())),
            must_find,
            ..TestCommand::new(&self.suite.folder, words.collect())
        }
    }

    fn must_find(&self) -> bool {
        let deselects = |word: &String| {
            let option = word.split(['=', ' ']).next().unwrap_or(word);
            deselecting_options(self.suite.runner).contains(&option)
        };
        // In `python -m pytest` the option is Python's.
        let options = self.suite.command.iter().rev().take_while(|word| *word != "pytest");
        !self.suite.deselects
            && !options.chain(self.extra).any(deselects)
            && (self.picks.is_empty() || self.picks.iter().any(|pick| !pick.tests.may_be_empty))
    }

    fn classes(&self) -> Option<Vec<&'a str>> {
        few(self.picks.iter().map(Pick::class_names)).filter(|names| !names.is_empty())
    }

    fn per_case(&self, pick: &Pick, whole: String, separator: &str) -> Vec<String> {
        let names = self.picks.iter().filter_map(|pick| pick.cases).flatten();
        match pick.cases {
            Some(cases)
                if !pick.has_examples() && names.take(MAX_NAMES + 1).count() <= MAX_NAMES =>
            {
                cases.iter().map(|case| format!("{whole}{separator}{case}")).collect()
            }
            _ => vec![whole],
        }
    }

    /// pytest refuses a path with `[` or `::`, but finds such a file from a folder above. A search
    /// also obeys the hooks that ignore files.
    fn pytest(&self) -> Vec<TestCommand> {
        let is_refused = |path: &str| path.contains('[') || path.contains("::");
        let start_of = |pick: &Pick| {
            let start = match &pick.tests.target {
                Target::Searched(top) => from_folder(&self.suite.folder, top),
                _ => Some(pick.file(&self.suite.folder)).filter(|file| is_refused(file))?,
            };
            [start.as_str()]
                .into_iter()
                .chain(paths::ancestors(&start))
                .find(|at| !is_refused(at))
                .map(str::to_owned)
        };
        let (searched, plain): (Vec<_>, Vec<_>) =
            self.picks.iter().partition(|pick| start_of(pick).is_some());
        let (searched, plain) = (self.of(&searched), self.of(&plain));
        let mut commands = Vec::new();
        if !plain.picks.is_empty() {
            let cases = plain.picks.iter().zip(plain.files());
            let mut named =
                plain.command(cases.flat_map(|(pick, file)| plain.per_case(pick, file, "::")));
            let whole = plain.command(plain.files());
            named.whole_files = (named != whole).then(|| (PYTEST_USAGE_ERROR, Box::new(whole)));
            commands.push(named);
        }
        if !searched.picks.is_empty() {
            let folders: BTreeSet<_> = searched.picks.iter().filter_map(start_of).collect();
            let names: Line = searched
                .files()
                .map(|file| glob_of(file.trim_start_matches("../").trim_start_matches("./")))
                .collect();
            let names = format!("python_files={}", names.join(" "));
            commands.push(searched.command(["-o".to_owned(), names].into_iter().chain(folders)));
        }
        commands
    }

    /// They take the names of modules. What has none is searched for, one file at a time.
    fn unittest(&self) -> Vec<TestCommand> {
        let (folder, is_django) = (&self.suite.folder, self.suite.runner == Runner::Django);
        let (mut named, mut searches) = (Vec::new(), Vec::new());
        for pick in self.picks {
            let file = pick.file(folder);
            let module = file.strip_prefix("./").and_then(|file| file.strip_suffix(".py"));
            let top = match &pick.tests.target {
                Target::Searched(top) => top,
                _ if module
                    .is_some_and(|module| !module.contains('.') && !module.starts_with('-')) =>
                {
                    named.push(*pick);
                    continue;
                }
                _ => paths::folder(pick.path),
            };
            let (start, top) = (paths::folder(&file).to_owned(), from_folder(folder, top));
            let pattern = format!("--pattern={}", glob_of(paths::file_name(&file)));
            let (one, mut command) =
                (self.of(std::slice::from_ref(pick)), self.suite.command.clone());
            // `discover` must come before the options.
            if let Some(at) =
                command.iter().position(|word| word == "unittest").filter(|_| !is_django)
            {
                command.insert(at + 1, "discover".to_owned());
            }
            searches.push(one.command_of(command, [pattern, "-t".to_owned(), top, start]));
        }
        let named = self.of(&named);
        let label = |(pick, file): (&Pick, String)| match pick.tests.target.project() {
            Some(label) => label.to_owned(),
            None if is_django => {
                file[2..file.len() - ".py".len()].trim_end_matches("/__init__").replace('/', ".")
            }
            None => file[2..].to_owned(),
        };
        let first = (!named.picks.is_empty())
            .then(|| named.command(named.picks.iter().zip(named.files()).map(label)));
        first.into_iter().chain(searches).collect()
    }

    /// Node reads the arguments of `--test` as globs from version 21 on, and as paths before. A file
    /// that is started as a program runs its tests in every version.
    fn node(&self) -> Vec<TestCommand> {
        let (odd, plain): (Line, Line) = self.files().partition(|file| looks_like_glob(file));
        let mut start = self.suite.command.clone();
        start.retain(|word| word != "--test");
        let first = (!plain.is_empty() || odd.is_empty()).then(|| self.command(plain));
        first
            .into_iter()
            .chain(odd.into_iter().map(|file| self.command_of(start.clone(), [file])))
            .collect()
    }

    fn minitest(&self) -> TestCommand {
        // What follows the project's `--` is for Minitest, and not for Ruby.
        let mut parts = self.suite.command.splitn(2, |word| word == "--");
        let (start, late) = (parts.next().unwrap_or(&[]), parts.next().unwrap_or(&[]));
        let selection = line(&["-e", LOAD_FILES]).into_iter().chain(self.files());
        self.command_of(start.to_vec(), selection.chain(late.iter().cloned()))
    }

    fn go(&self) -> TestCommand {
        // What follows the project's `-args` is for the test programs, and ends the packages.
        let end = self.suite.command.iter().position(|word| word == "-args");
        let (start, late) = self.suite.command.split_at(end.unwrap_or(self.suite.command.len()));
        let selection =
            self.suite.targets.clone().filter(|_| self.is_everything).unwrap_or_else(|| {
                let packages: BTreeSet<_> =
                    self.files().map(|file| paths::folder(&file).into()).collect();
                // A second `-run` would replace the project's.
                let has_own = start
                    .iter()
                    .chain(self.extra)
                    .any(|word| word.split('=').next() == Some("-run"));
                let names = few(self.picks.iter().map(Pick::case_names)).filter(|_| !has_own);
                names
                    .map(|names| format!("-run=^({})$", names.join("|")))
                    .into_iter()
                    .chain(packages)
                    .collect()
            });
        self.command_of(start.to_vec(), [&selection, late].concat())
    }

    fn maven(&self) -> Line {
        let filters = |pick: &Pick| {
            let of_class = |class: &String| match pick.cases {
                Some(_) => self.per_case(pick, class.clone(), "#"),
                None => vec![class.clone(), format!("{class}$*")],
            };
            pick.tests.classes.iter().flat_map(of_class).collect::<Vec<_>>()
        };
        // Every module of the build is given the filter, and most have no match.
        let tests = self.picks.iter().flat_map(filters).collect::<Vec<_>>().join(",");
        let lenient = "-Dsurefire.failIfNoSpecifiedTests=false";
        if self.picks.iter().any(|pick| pick.class_names().is_none()) {
            Vec::new()
        } else if self.picks.iter().all(|pick| pick.tests.target == Target::Integration) {
            // Failsafe's property has been renamed, and Surefire has none of its own to skip it.
            let rest =
                ["-Dit.failIfNoSpecifiedTests=false", "-Dfailsafe.failIfNoSpecifiedTests=false"];
            line(&[&format!("-Dit.test={tests}"), rest[0], rest[1], "-Dtest=none", lenient])
        } else {
            line(&[&format!("-Dtest={tests}"), lenient])
        }
    }

    /// Gradle fails a module in which no test matches, so each gets a command of its own.
    fn gradle(&self) -> Vec<TestCommand> {
        let mut tasks = BTreeMap::<(&str, &str), Option<Line>>::new();
        for pick in self.picks {
            let (module, task, takes_filters) = match &pick.tests.target {
                Target::Gradle { module, task, takes_filters } => {
                    // It fails if the classes that it is given have no test.
                    let takes_filters = *takes_filters && !pick.tests.may_be_empty;
                    (module.as_str(), task.as_str(), takes_filters && !self.is_everything)
                }
                _ => ("", "test", !self.is_everything),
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
            let task = match module {
                "" if self.is_everything => line(&[task]),
                "" => line(&[&format!(":{task}")]),
                _ => line(&["-p", &format!("./{module}"), task]),
            };
            self.command_of(
                [self.suite.command.clone(), task].concat(),
                filters.unwrap_or_default(),
            )
        };
        tasks.into_iter().map(command).collect()
    }

    fn xcodebuild(&self) -> Line {
        let filters = |pick: &Pick| {
            let bundle = pick.tests.target.project()?;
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
        Vec::from_iter(BTreeSet::from_iter(filters.into_iter().flatten().flatten()))
    }

    /// Where CTest knows only whole programs, GoogleTest filters inside them.
    fn ctest(&self) -> TestCommand {
        let is_discovered = self.picks.iter().all(|pick| pick.tests.target == Target::Discovered);
        match self.classes() {
            Some(names) if is_discovered => self.command(["-R".to_owned(), names.join("|")]),
            Some(names) => {
                let globs: Line = names.iter().map(|name| format!("*{name}.*:*{name}/*")).collect();
                let filter =
                    line(&["cmake", "-E", "env", &format!("GTEST_FILTER={}", globs.join(":"))]);
                self.command_of([filter, self.suite.command.clone()].concat(), [])
            }
            None => self.command([]),
        }
    }

    fn pascal_programs(&self) -> Vec<TestCommand> {
        let programs: BTreeSet<_> =
            self.picks.iter().filter_map(|pick| pick.tests.target.project()).collect();
        let build_and_run = |program: &str| {
            let (build, run) = match program.rsplit_once('.').unwrap_or((program, "")) {
                (stem, "lpr") => (
                    line(&["lazbuild", &format!("{stem}.lpi")]),
                    line(&[stem, "--all", "--format=plain"]),
                ),
                (stem, _) => (line(&["dcc32", "-B", program]), line(&[&format!("{stem}.exe")])),
            };
            [TestCommand::new(&self.suite.folder, build), self.command_of(run, [])]
        };
        match self.suite.command.is_empty() {
            true => programs.into_iter().flat_map(build_and_run).collect(),
            false => vec![self.command([])],
        }
    }
}
