//! pytest's settings, from the file that holds them and from the options of the project's task.

use globset::{Glob, GlobSet};
use serde_json::Value;

use super::invocation::{Invocation, PYTEST};
use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::{formats, strings};
use crate::runners::Line;
use crate::runners::scripts::Options;

/// In the order in which pytest prefers them, with the table that holds the settings.
pub const FILES: &[(&str, &str)] = &[
    ("pytest.toml", "/pytest"),
    (".pytest.toml", "/pytest"),
    ("pytest.ini", "/pytest"),
    (".pytest.ini", "/pytest"),
    ("pyproject.toml", "/tool/pytest"),
    ("tox.ini", "/pytest"),
    ("setup.cfg", "/tool:pytest"),
];
const UNSEARCHED: &[&str] =
    &["*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv"];

pub struct Settings {
    /// Whether any file has settings for pytest.
    pub is_written: bool,
    folder: String,
    files: PathPatterns,
    pub has_own_file_names: bool,
    classes: GlobSet,
    functions: GlobSet,
    documents: PathPatterns,
    pub test_paths: Vec<String>,
    unsearched: PathPatterns,
    ignored: GlobSet,
    /// Modules that are loaded before any test.
    pub plugins: Vec<String>,
    /// The modules of Django's settings.
    pub django: Vec<String>,
    /// Those that every test requests.
    pub fixtures: Vec<String>,
    pub runs_doctests: bool,
    pub measures_coverage: bool,
    pub deselects: bool,
}

/// `None` if the file has no settings for pytest.
pub fn table_in(tree: &dyn Tree, path: &str) -> Option<Value> {
    let (name, text) = (paths::file_name(path), tree.read(path)?);
    let root = if name.ends_with(".toml") { formats::toml(text) } else { formats::ini(text) };
    let known = FILES.iter().find(|file| file.0 == name);
    let mut tables = known.into_iter().chain(FILES.iter().filter(|_| known.is_none()));
    match tables.find_map(|file| root.as_ref().ok()?.pointer(file.1)) {
        Some(table) => Some(table.get("ini_options").unwrap_or(table).clone()),
        None => name.contains("pytest").then_some(Value::Null),
    }
}

/// As `fnmatch` reads them, where `*` crosses folders.
pub fn globs(patterns: impl IntoIterator<Item = String>) -> GlobSet {
    GlobSet::new(patterns.into_iter().filter_map(|glob| Glob::new(&glob).ok())).unwrap_or_default()
}

/// The globs for a file or folder that is named as it is, and for all that is in it.
pub fn subtree(path: &str) -> [String; 2] {
    [globset::escape(path), format!("{}/*", globset::escape(path))]
}

impl Settings {
    pub fn read(tree: &dyn Tree, folder: &str, task: Option<&Invocation>) -> Self {
        let named = task.into_iter().flat_map(|task| task.options.values("-c --config-file"));
        let mut names = named.chain(FILES.iter().map(|file| file.0));
        let table = names.find_map(|name| table_in(tree, &paths::join(folder, name)));
        let words = |key: &str| -> Line {
            match table.as_ref().map(|table| &table[key]) {
                Some(Value::String(text)) => shlex::split(text).unwrap_or_default(),
                Some(list) => strings(list).map(str::to_owned).collect(),
                None => Line::new(),
            }
        };
        let words_or = |key: &str, default: &[&str]| {
            Some(words(key))
                .filter(|words| !words.is_empty())
                .unwrap_or_else(|| crate::runners::line(default))
        };
        let own = Options::parse(&words("addopts"), &PYTEST, &|word| {
            tree.has_entry(&paths::join(folder, word))
        });
        let options = || [&own].into_iter().chain(task.map(|task| &task.options));
        let values = |names: &'static str| options().flat_map(move |options| options.values(names));
        // What is not a glob is a prefix.
        let names = |key: &str, default: &str| {
            globs(
                words_or(key, &[default])
                    .into_iter()
                    .map(|name| if name.contains(['*', '?', '[']) { name } else { name + "*" }),
            )
        };
        let fixed_part = |path: &String| {
            let parts = path.split('/').take_while(|part| !part.contains(['*', '?', '[']));
            paths::join(folder, &parts.collect::<Vec<_>>().join("/"))
        };
        let ignored = own.values("--ignore").flat_map(|path| subtree(&paths::join(folder, path)));
        let ignored_globs = values("--ignore-glob")
            .map(|glob| paths::join(folder, glob))
            .flat_map(|glob| [format!("{glob}/*"), glob]);
        let django =
            words("DJANGO_SETTINGS_MODULE").into_iter().chain(values("--ds").map(str::to_owned));
        let django: Line = django.collect();
        let mut documents: Line = values("--doctest-glob").map(str::to_owned).collect();
        documents.extend((documents.is_empty() && table.is_some()).then(|| "test*.txt".to_owned()));
        Self {
            is_written: table.is_some(),
            folder: folder.to_owned(),
            files: PathPatterns::new(words_or("python_files", &["test_*.py", "*_test.py"])),
            has_own_file_names: !words("python_files").is_empty(),
            classes: names("python_classes", "Test"),
            functions: names("python_functions", "test"),
            documents: PathPatterns::new(documents),
            test_paths: words("testpaths")
                .iter()
                .chain(&own.targets)
                .map(fixed_part)
                .filter(|path| tree.has_entry(path))
                .collect(),
            unsearched: PathPatterns::new(words_or("norecursedirs", UNSEARCHED)),
            ignored: globs(ignored.chain(ignored_globs)),
            django,
            plugins: values("-p").map(str::to_owned).collect(),
            fixtures: values("-o --override-ini")
                .filter_map(|setting| setting.strip_prefix("usefixtures="))
                .flat_map(|names| names.split_whitespace().map(str::to_owned))
                .chain(words("usefixtures"))
                .collect(),
            runs_doctests: options().any(|options| options.has("--doctest-modules")),
            measures_coverage: own.has("--cov"),
            deselects: own.has("-k -m --deselect"),
        }
    }

    pub fn names_file(&self, path: &str) -> bool {
        self.files.matches(path)
    }

    pub fn names_document(&self, path: &str) -> bool {
        self.documents.matches(path)
    }

    pub fn names_class(&self, name: &str) -> bool {
        self.classes.is_match(name)
    }

    pub fn names_function(&self, name: &str) -> bool {
        self.functions.is_match(name)
    }

    /// Whether pytest passes the file over on its way down from these folders.
    pub fn ignores(&self, path: &str, starts: &[String]) -> bool {
        let is_searched = |folder: &&str| {
            folder.len() > self.folder.len() && !starts.iter().any(|start| start == folder)
        };
        self.ignored.is_match(path)
            || paths::ancestors(path)
                .take_while(is_searched)
                .any(|folder| self.unsearched.matches(folder))
    }
}

/// A pattern without a slash is for the last name alone, and one with is for the end of a path.
struct PathPatterns {
    names: GlobSet,
    ends: GlobSet,
}

impl PathPatterns {
    fn new(patterns: Line) -> Self {
        let (ends, names): (Line, Line) =
            patterns.into_iter().partition(|pattern| pattern.contains('/'));
        Self {
            names: globs(names),
            ends: globs(ends.into_iter().flat_map(|end| [format!("*/{end}"), end])),
        }
    }

    fn matches(&self, path: &str) -> bool {
        self.names.is_match(paths::file_name(path)) || self.ends.is_match(path)
    }
}
