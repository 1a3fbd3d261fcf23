//! Which task of a Gradle build runs a file, going by its source set and the text of the scripts.

use std::sync::{LazyLock, Mutex, PoisonError};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::lang::testing::Tree;
use crate::runners::{Runner, Suite, Target, TestFile};

const SCRIPTS: &[&str] = &["build.gradle", "build.gradle.kts"];
const DEVICE_SETS: &[&str] = &["androidTest", "androidInstrumentedTest", "androidDeviceTest"];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("it is a valid pattern")
}

/// `task x(type: Test)`, `register<Test>("x")`, `register('x', Test)` and `val x by registering(Test::class)`.
static TASK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(\w+)['"]?\s*[(,]\s*(?:type\s*:\s*)?Test\b[):.]|<Test>\s*\(\s*"(\w+)"|val (\w+) by [\w.]+[(<]Test\b"#,
    )
});
static FILTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\b(?:in|ex)clude(?:Tags|Categories|Groups|Engines|TestsMatching|[ (]+['"]\S*(?:\*|\.class))"#,
    )
});

/// The task that the scripts give the classes of a source set to.
fn task_of<'s>(scripts: &'s str, set: &str) -> Option<&'s str> {
    let mut tasks = TASK.captures_iter(scripts).peekable();
    while let Some(task) = tasks.next() {
        let end = tasks.peek().map_or(scripts.len(), |next| next.get_match().start());
        let mut lines = scripts[task.get_match().end()..end].lines();
        let classes = lines.find(|line| line.contains("testClassesDir")).unwrap_or("");
        if classes.split(['.', '"', '\'', ' ']).any(|word| word == set) {
            return task.iter().skip(1).flatten().next().map(|name| name.as_str());
        }
    }
    None
}

/// The source sets that have been asked for, by their module and name.
#[derive(Default)]
pub struct Gradle(Mutex<FxHashMap<(String, String), TestFile>>);

impl Gradle {
    /// `module` is the folder of the nearest build script.
    pub fn file(&self, tree: &dyn Tree, path: &str, module: &str) -> TestFile {
        // A build can configure all its modules from the root, so the sources tell where one is.
        let is_sources = |at: &&str| paths::file_name(at) == "src" && paths::is_inside(at, module);
        let sources = paths::ancestors(path).filter(is_sources).last();
        let module = sources.map_or(module, paths::folder);
        let set = sources
            .and_then(|sources| path[sources.len() + 1..].split_once('/'))
            .map_or("test", |found| found.0);
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry((module.to_owned(), set.to_owned()))
            .or_insert_with(|| of_source_set(tree, module, set))
            .clone()
    }
}

fn of_source_set(tree: &dyn Tree, module: &str, set: &str) -> TestFile {
    let path = &paths::join(module, "src");
    let root = tree.nearest(path, &["settings.gradle", "settings.gradle.kts"]);
    let root = root.or(tree.nearest(path, SCRIPTS)).unwrap_or("");
    let read = |paths: Vec<String>| {
        Vec::from_iter(paths.iter().filter_map(|path| tree.read(path))).join("\n")
    };
    let own = read(SCRIPTS.iter().map(|name| paths::join(module, name)).collect());
    let mut shared = tree.within(root, &["buildSrc", "build-logic", "gradle"]);
    shared.retain(|path| path.ends_with(".gradle") || path.ends_with(".gradle.kts"));
    let scripts = read([tree.above(path, SCRIPTS), shared].concat());
    let has = |name| tree.has_entry(&paths::join(module, name));
    let is_android = has("src/main/AndroidManifest.xml")
        || own.lines().any(|line| line.starts_with("android {"));
    let is_on_device = DEVICE_SETS.iter().any(|start| set.starts_with(start));
    // Folders can be added to the source set `test`.
    let is_added = scripts.contains(&format!("src/{set}/"))
        && !TASK.is_match(&scripts)
        && !scripts.contains("JvmTestSuite");
    // The tasks that stand for several others refuse `--tests`.
    let (task, takes_filters) = match task_of(&scripts, set).filter(|_| set != "test") {
        _ if is_on_device => ("connectedAndroidTest", false),
        Some(task) => (task, true),
        None if has("src/commonMain") && set.ends_with("Test") && set != "jvmTest" => {
            ("allTests", false)
        }
        None if is_android && set != "jvmTest" => ("test", false),
        None if set.ends_with("Test") && !is_added => (set, true),
        None if scripts.contains("JvmTestSuite")
            && scripts.contains(set)
            && !matches!(set, "main" | "java") =>
        {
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
        && !FILTER.is_match(&scripts)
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
