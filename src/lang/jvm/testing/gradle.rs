//! Which task of a Gradle build runs a file, going by its source set and the text of the scripts.

use std::sync::{LazyLock, Mutex, PoisonError};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::lang::testing::Tree;
use crate::runners::{Runner, Suite, Target, TestFile};

pub const SETTINGS: &[&str] = &["settings.gradle", "settings.gradle.kts"];
pub const SCRIPTS: &[&str] = &["build.gradle", "build.gradle.kts"];
const DEVICE_SETS: &[&str] = &["androidTest", "androidInstrumentedTest", "androidDeviceTest"];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("it is a valid pattern")
}

/// `task x(type: Test)`, `register<Test>("x")`, `register('x', Test)` and `val x by registering(Test::class)`.
static TASK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)(\w+)['"]?\s*[(,]\s*(?:type\s*:\s*)?Test\b[):.]|<Test>\s*\(\s*"(\w+)"|val (\w+) by [\w.]+[(<]Test\b"#,
    )
});
static FILTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u:\b)(?:in|ex)clude(?:Tags|Categories|Groups|Engines|TestsMatching|[ (]+['"]\S*(?:\*|\.class))"#,
    )
});

/// What one script says of tests.
struct Script<'t> {
    text: &'t str,
    /// Each task that runs tests, with the line that gives it its classes.
    tasks: Vec<(&'t str, &'t str)>,
    has_filter: bool,
}

impl<'t> Script<'t> {
    fn new(text: &'t str) -> Self {
        let (mut found, mut tasks) = (TASK.captures_iter(text).peekable(), Vec::new());
        while let Some(task) = found.next() {
            let end = found.peek().map_or(text.len(), |next| next.get_match().start());
            let mut lines = text[task.get_match().end()..end].lines();
            let classes = lines.find(|line| line.contains("testClassesDir")).unwrap_or("");
            tasks.extend(task.iter().skip(1).flatten().next().map(|name| (name.as_str(), classes)));
        }
        Self { text, tasks, has_filter: FILTER.is_match(text) }
    }

    /// The task that it gives the classes of a source set to.
    fn task_of(&self, set: &str) -> Option<&'t str> {
        let is_given = |classes: &str| classes.split(['.', '"', '\'', ' ']).any(|word| word == set);
        self.tasks.iter().find(|task| is_given(task.1)).map(|task| task.0)
    }
}

/// By their paths.
type Scripts<'t> = FxHashMap<String, Script<'t>>;
type SourceSets = FxHashMap<(String, String), TestFile>;

/// The source sets that have been asked for, by their module and name, and the scripts of those.
#[derive(Default)]
pub struct Gradle<'t>(Mutex<(SourceSets, Scripts<'t>)>);

/// The folder of a file's module, and its source set. `nearest` is that of the nearest build script.
pub fn source_set<'p>(path: &'p str, nearest: &'p str) -> (&'p str, Option<&'p str>) {
    // A build can configure all its modules from the root, so the sources tell where one is.
    let is_sources = |at: &&str| paths::file_name(at) == "src" && paths::is_inside(at, nearest);
    let sources = paths::ancestors(path).filter(is_sources).last();
    let set = sources.and_then(|sources| path[sources.len() + 1..].split_once('/'));
    (sources.map_or(nearest, paths::folder), set.map(|found| found.0))
}

impl<'t> Gradle<'t> {
    pub fn file(&self, tree: &'t dyn Tree, path: &str, nearest: &str) -> TestFile {
        let (module, set) = source_set(path, nearest);
        let set = set.unwrap_or("test");
        let (known, scripts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry((module.to_owned(), set.to_owned()))
            .or_insert_with(|| of_source_set(tree, scripts, module, set))
            .clone()
    }
}

fn of_source_set<'t>(
    tree: &'t dyn Tree,
    known: &mut Scripts<'t>,
    module: &str,
    set: &str,
) -> TestFile {
    let path = &paths::join(module, "src");
    let root = tree.nearest(path, SETTINGS);
    let root = root.or(tree.nearest(path, SCRIPTS)).unwrap_or("");
    let own = SCRIPTS.iter().filter_map(|name| tree.read(&paths::join(module, name)));
    let mut shared = tree.within(root, &["buildSrc", "build-logic", "gradle"]);
    shared.retain(|path| path.ends_with(".gradle") || path.ends_with(".gradle.kts"));
    let scripts = [tree.above(path, SCRIPTS), shared].concat();
    for path in &scripts {
        known.entry(path.clone()).or_insert_with(|| Script::new(tree.read(path).unwrap_or("")));
    }
    let scripts = || scripts.iter().map(|path| &known[path]);
    let mentions = |text: &str| scripts().any(|script| script.text.contains(text));
    let has = |name| tree.has_entry(&paths::join(module, name));
    let is_android = has("src/main/AndroidManifest.xml")
        || own.flat_map(str::lines).any(|line| line.starts_with("android {"));
    let is_on_device = DEVICE_SETS.iter().any(|start| set.starts_with(start));
    // Folders can be added to the source set `test`.
    let is_added = mentions(&format!("src/{set}/"))
        && scripts().all(|script| script.tasks.is_empty())
        && !mentions("JvmTestSuite");
    // The tasks that stand for several others refuse `--tests`.
    let (task, takes_filters) = match scripts()
        .find_map(|it| it.task_of(set))
        .filter(|_| set != "test")
    {
        _ if is_on_device => ("connectedAndroidTest", false),
        Some(task) => (task, true),
        None if has("src/commonMain") && set.ends_with("Test") && set != "jvmTest" => {
            ("allTests", false)
        }
        None if is_android && set != "jvmTest" => ("test", false),
        None if set.ends_with("Test") && !is_added => (set, true),
        None if mentions("JvmTestSuite") && mentions(set) && !matches!(set, "main" | "java") => {
            (set, true)
        }
        None => ("test", true),
    };
    // Gradle fails a task in which no test is left, and also starts those of the modules below.
    let inside = module.strip_prefix(root).unwrap_or("").trim_start_matches('/');
    let is_inner = |other: &String| {
        SCRIPTS.contains(&paths::file_name(other)) && paths::folder(other) != module
    };
    let takes_filters = takes_filters
        && !scripts().any(|script| script.has_filter)
        && (inside.is_empty() || !tree.below(module).iter().any(is_inner));
    let mut suite = Suite::new(Runner::Gradle, root)
        .wrapped(tree.has(&paths::join(root, "gradlew")).then_some("./gradlew"));
    if is_on_device {
        suite = suite.on_request("androidTest", "needs a device or an emulator");
    }
    TestFile {
        target: Target::Gradle { module: inside.to_owned(), task: task.to_owned(), takes_filters },
        ..TestFile::whole(suite)
    }
}
