//! Which test file, and which of its cases, a result in a report stands for.
//!
//! A runner names a test by a path, a module, a class or a package. Where it gives none of these, the
//! stack of a failure and the test's title are left. What fits several files is placed in all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::{EXAMPLES_CASE, Runner, TestFile, TestResult};
use crate::base::paths;

/// What follows a path in a stack.
static LINE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?::|:line |", line )[0-9]"#).expect("the pattern is valid"));
/// Where a path may start in a line of a stack. It may also hold these.
const BEFORE_PATHS: [char; 7] = [' ', '\t', '(', '[', '"', '\'', '@'];
const MAX_PATH_STARTS: usize = 12;
/// unittest puts this before the name of a module that it cannot import.
const FAILED_IMPORT: &str = "unittest.loader._FailedTest";
/// The names under which a class, or a package of Go, fails outside its tests.
const WHOLE_FAILURES: &[&str] = &[
    "",
    "initializationError",
    "executionError",
    "classMethod",
    "TestMain",
    "Failure",
    "[build failed]",
    "[setup failed]",
];

/// A test file, selected or not.
#[derive(Clone, Debug)]
pub struct KnownFile {
    pub tests: TestFile,
    /// Those of the tests that are declared with a string.
    pub titles: Vec<String>,
}

/// What must be run to come upon a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Case(&'a str),
    /// Any case of the file.
    File,
    /// Any case of a file in its folder.
    Package,
    /// Some case of the file, but the report does not say which.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub path: &'a str,
    pub tests: &'a TestFile,
    pub part: Part<'a>,
}

impl<'a> Place<'a> {
    fn runner(&self) -> Runner {
        self.tests.runner()
    }

    fn with(self, part: Part<'a>) -> Self {
        Self { part, ..self }
    }

    fn cases(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tests.cases.iter().map(|case| case.name.as_str())
    }

    fn case(&self, name: &str) -> Option<Part<'a>> {
        self.cases().find(|case| *case == name).map(Part::Case)
    }

    /// From the root, and from each folder in which its runner starts.
    fn spellings(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let path = self.path;
        let folders = self.tests.suites.iter().map(|suite| suite.folder.as_str()).chain([""]);
        folders
            .filter(move |at| paths::is_inside(path, at))
            .map(move |at| paths::relative(path, at))
    }
}

type Places<'a> = Vec<Place<'a>>;

/// The test files, by all that a report may call them.
#[derive(Default)]
pub struct Placer<'a> {
    by_file_name: FxHashMap<&'a str, Places<'a>>,
    /// By each end of the path, with dots for slashes and no extension.
    by_module: FxHashMap<String, Places<'a>>,
    by_class: FxHashMap<&'a str, Places<'a>>,
    /// Those whose classes are not known, by [`folded`] name.
    by_stem: FxHashMap<String, Places<'a>>,
    by_title: FxHashMap<&'a str, Places<'a>>,
}

impl<'a> Placer<'a> {
    pub fn new(files: &'a BTreeMap<String, KnownFile>) -> Self {
        let mut this = Self::default();
        for (path, KnownFile { tests, titles }) in files {
            let place = Place { path, tests, part: Part::Unknown };
            this.by_file_name.entry(paths::file_name(path)).or_default().push(place);
            let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
            if matches!(extension, "py" | "rb") {
                for module in [stem].into_iter().chain(stem.strip_suffix("/__init__")) {
                    for end in ends(module, '/') {
                        this.by_module.entry(end.replace('/', ".")).or_default().push(place);
                    }
                }
            }
            for class in &tests.classes {
                this.by_class.entry(class).or_default().push(place);
            }
            let is_named_for_class = [Runner::Maven, Runner::Minitest, Runner::Phpunit]
                .iter()
                .any(|other| tests.runner().stands_in_for(*other));
            if tests.classes.is_empty() && is_named_for_class {
                this.by_stem.entry(folded(paths::file_name(stem))).or_default().push(place);
            }
            for title in BTreeSet::from_iter(titles) {
                this.by_title.entry(title).or_default().push(place);
            }
        }
        this
    }

    /// The places of each result of one report. `report` is its path, if it lies in the repository.
    pub fn place(&self, results: &[TestResult], report: Option<&str>) -> Vec<Places<'a>> {
        let mut found: Vec<_> = results.iter().map(|result| self.places_of(result)).collect();
        let mut votes = FxHashMap::<_, usize>::default();
        for (result, places) in results.iter().zip(&mut found) {
            // Each package of a workspace writes its own report, with paths from its own folder.
            keep_best(places, |place| {
                let folders = place.tests.suites.iter().map(|suite| &suite.folder);
                let around = folders.filter(|at| report.is_some_and(|it| paths::is_inside(it, at)));
                around.map(String::len).max().unwrap_or(0)
            });
            for place in places {
                *votes.entry((result.group, place.path)).or_default() += 1;
            }
        }
        // Its neighbours tell well enough whose time a test takes, but a failure needs proof.
        for (result, places) in results.iter().zip(&mut found) {
            if result.failure.is_none() {
                keep_best(places, |place| votes[&(result.group, place.path)]);
            }
        }
        found
    }

    fn places_of(&self, result: &TestResult) -> Places<'a> {
        let mut named = self.named(result);
        let given = first(result.files.iter().map(|file| self.at_path(file)));
        let is_given = !given.is_empty();
        let located = if is_given { given } else { self.in_stack(result) };
        let is_located = |place: &Place| located.iter().any(|other| other.path == place.path);
        keep_best(&mut named, is_located);
        // An inherited test is located where it is declared, so the name decides. But where the two
        // differ in language, the name may be a title that only looks like a module or a class.
        let is_akin = |place: &Place| named.iter().any(|it| it.runner().is_akin_to(place.runner()));
        if !named.is_empty() && (located.is_empty() || located.iter().any(is_akin)) {
            return named;
        }
        let mut others = match located.is_empty() {
            // A file that is given and not known is none of these.
            true if !result.files.is_empty() => Vec::new(),
            true => first([self.titled(&result.name), self.named_like(&result.class)]),
            false => located,
        };
        others.iter_mut().for_each(|place| place.part = part_by_name(place, result));
        others.extend(named.into_iter().filter(|_| !is_given));
        others
    }

    fn named(&self, result: &TestResult) -> Places<'a> {
        let TestResult { name, class, suite, .. } = result;
        let in_file = |label: &str| {
            let with_part = |place: Place<'a>| place.with(part_by_name(&place, result));
            self.at_path(label).into_iter().map(with_part).collect()
        };
        // What fails outside any test has no class, and stands where the test's name would.
        let own = if class.is_empty() { name.as_str() } else { "" };
        let ways: [&dyn Fn() -> Places<'a>; 9] = [
            &|| self.in_package(suite, name),
            &|| self.in_package(class, name),
            &|| self.in_binary(class, name),
            &|| in_file(class),
            &|| self.in_module(class, name),
            &|| self.in_class(class, result),
            &|| in_file(own),
            &|| in_file(suite),
            // The class may be given by its title.
            &|| self.in_class(suite, result),
        ];
        first(ways.iter().map(|way| way()))
    }

    /// An absolute path is from any machine, and a relative one from any folder.
    fn at_path(&self, written: &str) -> Places<'a> {
        let written = match written.strip_prefix("file://") {
            Some(url) => percent_encoding::percent_decode_str(url).decode_utf8_lossy(),
            None => written.into(),
        };
        let written = written.replace('\\', "/");
        let is_absolute = written.starts_with('/') || written.get(1..3) == Some(":/");
        let path = paths::join("", &written);
        let path = path.trim_start_matches("../");
        let mut places = self.by_file_name.get(paths::file_name(path)).cloned().unwrap_or_default();
        let fit = |place: &Place| match is_absolute {
            true => place.spellings().filter(|own| ends_with(path, own)).map(str::len).max(),
            false => ends_with(place.path, path)
                .then(|| usize::from(place.spellings().any(|own| own == path))),
        };
        places.retain(|place| fit(place).is_some());
        keep_best(&mut places, fit);
        places
    }

    fn in_stack(&self, result: &TestResult) -> Places<'a> {
        let mut places = Places::new();
        for line in result.failure.iter().flat_map(|text| text.lines()) {
            for number in LINE_NUMBER.find_iter(line) {
                let before = &line[..number.start()];
                let starts = before.rmatch_indices(BEFORE_PATHS).map(|(at, _)| at + 1).chain([0]);
                let starts: Vec<_> = starts.take(MAX_PATH_STARTS).collect();
                // The end of a library's path must not pass for a whole one.
                if !before.contains("node_modules") {
                    places
                        .extend(first(starts.iter().rev().map(|&at| self.at_path(&before[at..]))));
                }
            }
        }
        places.sort_by_key(|place| place.path);
        places.dedup_by_key(|place| place.path);
        places
    }

    /// `package.module.Class`, as Python's runners and RSpec write it.
    fn in_module(&self, class: &str, name: &str) -> Places<'a> {
        let (label, name) = match class.strip_prefix(FAILED_IMPORT) {
            Some(package) => (format!("{package}.{name}").trim_start_matches('.').to_owned(), ""),
            // `setUpClass (package.module.Class)`, or a module that cannot be collected.
            None if class.is_empty() => {
                let inner = name.split_once(" (").and_then(|(_, rest)| rest.strip_suffix(')'));
                (inner.unwrap_or(name).to_owned(), "")
            }
            None => (class.to_owned(), name),
        };
        let name = name.split(['[', ' ']).next().unwrap_or(name);
        let cuts = [label.len()].into_iter().chain(label.rmatch_indices('.').map(|(at, _)| at));
        first(cuts.map(|cut| {
            let (module, class) = (&label[..cut], label[cut..].split('.').nth(1));
            let part = |place: &Place<'a>| match class {
                Some(class) => place.case(class).or_else(|| {
                    // Any other word is a module that is not known.
                    class.starts_with(char::is_uppercase).then_some(Part::Unknown)
                }),
                None if name.is_empty() => Some(Part::File),
                None => Some(place.case(name).unwrap_or_else(|| {
                    let is_example = place.tests.has_examples
                        && (name.contains('.')
                            || name == paths::file_name(&module.replace('.', "/")));
                    if is_example { Part::Case(EXAMPLES_CASE) } else { Part::Unknown }
                })),
            };
            let files = self.by_module.get(module).into_iter().flatten();
            let mut places: Places = files.filter_map(|it| Some(it.with(part(it)?))).collect();
            keep_best(&mut places, |place| {
                let is_whole = |own: &str| {
                    let stem = own.rsplit_once('.').map_or(own, |(stem, _)| stem);
                    [stem, stem.trim_end_matches("/__init__")].iter().any(|it| it.len() == cut)
                };
                (
                    place.part != Part::Unknown || place.tests.is_open_ended,
                    place.spellings().any(is_whole),
                )
            });
            places
        }))
    }

    fn in_class(&self, class: &str, result: &TestResult) -> Places<'a> {
        let outer = class.split(['$', '+', '(', '<', '`']).next().unwrap_or(class);
        first(ends(&outer.replace('\\', "."), '.').map(|end| {
            let files = self.by_class.get(end).into_iter().flatten();
            // Only the JVM's classes are known with their packages.
            let fits = |place: &&Place| match place.runner() {
                Runner::Go => false,
                runner => end.len() == outer.len() || !runner.stands_in_for(Runner::Maven),
            };
            files.filter(fits).map(|place| place.with(part_by_name(place, result))).collect()
        }))
    }

    /// `TestName/subtest` in a package of Go.
    fn in_package(&self, package: &str, name: &str) -> Places<'a> {
        let files = || {
            let files = self.by_class.get(package).into_iter().flatten();
            files.filter(|place| place.runner() == Runner::Go)
        };
        let test = name.split('/').next().unwrap_or(name);
        let own = files().filter_map(|place| Some(place.with(place.case(test)?))).collect();
        let part = if WHOLE_FAILURES.contains(&name) { Part::Package } else { Part::Unknown };
        first([own, files().map(|place| place.with(part)).collect()])
    }

    /// `module::test` in a binary, as nextest names it.
    fn in_binary(&self, binary: &str, name: &str) -> Places<'a> {
        let cuts = name.rmatch_indices("::").map(|(at, _)| at + "::".len()).chain([0]);
        first(cuts.map(|cut| {
            let (module, rest) = name.split_at(cut);
            let part = |place: &Place<'a>| {
                let holds = |case: &&str| {
                    rest.strip_prefix(case).is_some_and(|it| it.is_empty() || it.starts_with("::"))
                };
                let case = place.cases().filter(holds).max_by_key(|case| case.len());
                let is_open = place.tests.is_open_ended && (cut > 0 || !rest.contains("::"));
                case.map(Part::Case).or(is_open.then_some(Part::Unknown))
            };
            let files = self.by_class.get(format!("{binary} {module}").as_str());
            files.into_iter().flatten().filter_map(|it| Some(it.with(part(it)?))).collect()
        }))
    }

    /// The name of a test ends with its title, after those of the blocks around it.
    fn titled(&self, name: &str) -> Places<'a> {
        ends(name, ' ').filter_map(|end| self.by_title.get(end)).flatten().copied().collect()
    }

    fn named_like(&self, class: &str) -> Places<'a> {
        let outer = class.split('$').next().unwrap_or(class);
        let name = outer.rsplit(['.', ':', '\\']).next().unwrap_or(outer);
        self.by_stem.get(&folded(name)).cloned().unwrap_or_default()
    }
}

/// The case that a result's name starts with, as in `adds(int)[1]`. A title or a number can take
/// the place of that name, which then stands only in the stack.
fn part_by_name<'a>(place: &Place<'a>, result: &TestResult) -> Part<'a> {
    let TestResult { name, class, failure, .. } = result;
    let in_stack = || {
        let is_called = |case: &&str| {
            failure.as_ref().is_some_and(|stack| stack.contains(&format!("{class}.{case}(")))
        };
        let mut called = place.cases().filter(is_called);
        called.next().filter(|_| called.next().is_none()).map(Part::Case)
    };
    let is_whole = WHOLE_FAILURES.contains(&name.as_str()) || name == class;
    (place.case(name.split(['(', '[', '{']).next().unwrap_or(name).trim_end()))
        .or(is_whole.then_some(Part::File))
        .or_else(in_stack)
        .unwrap_or(Part::Unknown)
}

/// The text, and what follows each separator in it.
fn ends(text: &str, separator: char) -> impl Iterator<Item = &str> {
    [text].into_iter().chain(text.match_indices(separator).map(|(at, _)| &text[at + 1..]))
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The same for `CartTest` and `cart_test`.
fn folded(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn first<'a>(ways: impl IntoIterator<Item = Places<'a>>) -> Places<'a> {
    ways.into_iter().find(|places| !places.is_empty()).unwrap_or_default()
}

fn keep_best<'a, K: Ord>(places: &mut Places<'a>, score: impl Fn(&Place<'a>) -> K) {
    let best = places.iter().map(&score).max();
    places.retain(|place| Some(score(place)) == best);
}
