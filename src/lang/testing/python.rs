//! pytest and unittest.

use std::ops::RangeInclusive;

use globset::{Glob, GlobSet};
use rustc_hash::FxHashMap;

use super::text::{identifiers, ini_words};
use super::{Case, Code, Conventions, Ecosystem, Runner, Suite, Tree, Wiring, files};
use crate::facts::{DeclFlags, DeclKind, STAR, SiteRole, SymbolKind};
use crate::lang::{parse_toml, paths, strings};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["python"],
    open: |tree| Box::new(Python::new(tree)),
    markers: MARKERS,
    is_project_file: |name| {
        MARKERS.contains(&name)
            || PROJECT_FILES.contains(&name)
            || ((name.contains("requirements") || name.starts_with("constraints"))
                && matches!(files::extension(name), "txt" | "in"))
    },
    directives: &["-*- coding", "coding:", "coding="],
    is_duck_typed: true,
    follows_external_calls: true,
    imports_run_code: true,
    initialises_on_load: true,
    class_bodies_run: true,
    is_special_method: |method| {
        let name = method.name();
        (name.starts_with("__") && name.ends_with("__")) || PROTOCOL_METHODS.contains(&name)
    },
    is_hook: |name| name.starts_with("pytest") || HOOKS.contains(&name),
    subclass_hook: Some("__init_subclass__"),
    passive_bases: &[
        "object",
        "ABC",
        "Generic",
        "Protocol",
        "NamedTuple",
        "TypedDict",
        "Enum",
        "IntEnum",
        "StrEnum",
        "Flag",
        "IntFlag",
        "Exception",
        "ValueError",
        "TypeError",
        "KeyError",
        "RuntimeError",
        "str",
        "int",
        "tuple",
        "dict",
        "list",
        "set",
    ],
    plain_decorators: &[
        "wraps",
        "cache",
        "lru_cache",
        "contextmanager",
        "asynccontextmanager",
        "dataclass",
        "total_ordering",
        "runtime_checkable",
        "unique",
        "singledispatch",
        "final",
        "overload",
        "deprecated",
        "no_type_check",
        "define",
        "frozen",
        "@click.",
        "@pass_",
    ],
    reflection: &["getattr", "methodcaller", "getmembers"],
    loaders: &[
        "import_module",
        "__import__",
        "iter_modules",
        "walk_packages",
        "entry_points",
        "spec_from_file_location",
        "run_module",
        "run_path",
        "call_command",
        "autodiscover_tasks",
    ],
    ..Ecosystem::PLAIN
};

const MARKERS: &[&str] = &["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"];
const PROJECT_FILES: &[&str] = &[
    ".pytest.ini",
    "pytest.toml",
    "Pipfile",
    "Pipfile.lock",
    "poetry.lock",
    "uv.lock",
    "pdm.lock",
    "pylock.toml",
    "noxfile.py",
    "sitecustomize.py",
    ".python-version",
    ".coveragerc",
    "MANIFEST.in",
];
/// What the standard library calls on the files and mappings that it is given.
const PROTOCOL_METHODS: &[&str] =
    &["read", "readline", "readinto", "write", "flush", "seek", "tell", "fileno", "isatty", "keys"];
const HOOKS: &[&str] = &[
    "setup_module",
    "teardown_module",
    "setup_function",
    "teardown_function",
    "setUpModule",
    "tearDownModule",
    "load_tests",
    "collect_ignore",
    "collect_ignore_glob",
    "__getattr__",
    "__all__",
    "__path__",
    "urlpatterns",
];
/// In the order in which pytest prefers them, with the section that each must have.
const SETTINGS_FILES: &[(&str, &str)] = &[
    ("pytest.toml", "[pytest]"),
    ("pytest.ini", "[pytest]"),
    (".pytest.ini", "[pytest]"),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
];

struct Python<'t> {
    tree: &'t dyn Tree,
    /// By folder.
    settings: FxHashMap<&'t str, Settings>,
    defaults: Settings,
    /// Modules and packages by the last part of their dotted name.
    modules: FxHashMap<&'t str, Vec<&'t str>>,
}

struct Settings {
    files: GlobSet,
    classes: GlobSet,
    functions: GlobSet,
    test_paths: Vec<String>,
    /// Modules that are loaded before any test.
    plugins: Vec<String>,
    runs_doctests: bool,
}

impl Settings {
    fn new(folder: &str, words: impl Fn(&str) -> Vec<String>) -> Self {
        let globs = |key: &str, default: &[&str]| {
            let mut patterns = words(key);
            if patterns.is_empty() {
                patterns.extend(default.iter().map(|&pattern| pattern.to_owned()));
            }
            // What is not a glob is a prefix, and a file's pattern holds at any depth.
            let globs = patterns
                .iter()
                .flat_map(|pattern| [format!("{pattern}*"), format!("**/{pattern}")]);
            GlobSet::new(globs.filter_map(|glob| Glob::new(&glob).ok())).unwrap_or_default()
        };
        let options = words("addopts");
        let plugins = options.windows(2).filter(|pair| pair[0] == "-p").map(|pair| pair[1].clone());
        let test_paths = words("testpaths");
        let fixed_part = |path: &String| {
            let parts = path.split('/').take_while(|part| !part.contains(['*', '?', '[']));
            paths::join(folder, &parts.collect::<Vec<_>>().join("/"))
        };
        Self {
            files: globs("python_files", &["test_*.py", "*_test.py"]),
            classes: globs("python_classes", &["Test"]),
            functions: globs("python_functions", &["test"]),
            test_paths: test_paths.iter().map(fixed_part).collect(),
            plugins: plugins.chain(words("DJANGO_SETTINGS_MODULE")).collect(),
            runs_doctests: options.iter().any(|option| option == "--doctest-modules"),
        }
    }

    fn read(tree: &dyn Tree, folder: &str) -> Option<Self> {
        SETTINGS_FILES.iter().find_map(|&(name, section)| {
            let text = tree.read(&paths::join(folder, name))?;
            if !name.contains("pytest") && !text.contains(section) {
                return None;
            }
            if !name.ends_with(".toml") {
                let words = |key: &str| {
                    ini_words(text, section, key).into_iter().map(str::to_owned).collect()
                };
                return Some(Self::new(folder, words));
            }
            let root = parse_toml(text).ok()?;
            let table = &root.get("tool").unwrap_or(&root)["pytest"];
            let table = table.get("ini_options").unwrap_or(table);
            Some(Self::new(folder, |key| {
                strings(&table[key]).flat_map(str::split_whitespace).map(str::to_owned).collect()
            }))
        })
    }
}

impl<'t> Python<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let (mut settings, mut modules) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for path in tree.paths() {
            let (folder, name) = (paths::folder(path), paths::file_name(path));
            if let Some(module) = module_of(path) {
                modules.entry(paths::file_name(module)).or_default().push(path.as_str());
            } else if SETTINGS_FILES.iter().any(|file| file.0 == name)
                && !settings.contains_key(folder)
            {
                settings.extend(Settings::read(tree, folder).map(|read| (folder, read)));
            }
        }
        Self { tree, settings, defaults: Settings::new("", |_| Vec::new()), modules }
    }

    fn settings_of<'p>(&self, path: &'p str) -> Option<(&'p str, &Settings)> {
        paths::ancestors(path).find_map(|folder| Some((folder, self.settings.get(folder)?)))
    }

    /// pytest collects `testpaths` alone, but a project further down has tests of its own.
    fn is_collected(&self, path: &str) -> bool {
        let Some((folder, settings)) = self.settings_of(path) else { return true };
        let listed = &settings.test_paths;
        listed.iter().all(|root| self.tree.below(root).is_empty())
            || listed.iter().any(|root| root == path || paths::is_inside(path, root))
            || self.tree.nearest(path, MARKERS).is_some_and(|own| own.len() > folder.len())
    }
}

impl Conventions for Python<'_> {
    fn suite(&self, code: Code) -> Option<Suite> {
        let settings = self.settings_of(code.path).map_or(&self.defaults, |found| found.1);
        let (name, facts) = (paths::file_name(code.path), code.facts);
        let has_pytest_name = settings.files.is_match(name) || settings.files.is_match(code.path);
        let may_hold_cases = has_pytest_name || name.starts_with("test");
        if !(may_hold_cases || settings.runs_doctests)
            || !name.ends_with(".py")
            || !self.is_collected(code.path)
        {
            return None;
        }
        // Whether a class derives from `TestCase` can depend on other files, so any base will do.
        let has_base = |class: &str| {
            facts.decls.iter().any(|decl| !decl.bases.is_empty() && facts.name(decl.key) == class)
        };
        let extends_tests = |line: u32| {
            let bases = facts
                .sites
                .iter()
                .filter(|site| site.role == SiteRole::Extends && site.line == line);
            bases.map(|site| facts.name(site.name)).any(|base| base.contains("Test"))
        };
        let has_test_methods = |class: u32| {
            code.symbols()
                .any(|(_, method)| method.parent == class && method.name().starts_with("test"))
        };
        let is_test_name =
            |name: &str| settings.functions.is_match(name) || settings.classes.is_match(name);
        let top_level =
            || code.symbols().filter(|(_, symbol)| may_hold_cases && symbol.parent == 0);
        let cases = top_level().filter(|&(index, symbol)| match symbol.kind {
            SymbolKind::Function => {
                has_pytest_name
                    && settings.functions.is_match(symbol.name())
                    && !symbol.flags.contains(DeclFlags::FIXTURE)
            }
            SymbolKind::Class => {
                (has_pytest_name && settings.classes.is_match(symbol.name()))
                    || (has_base(&symbol.key)
                        && (has_test_methods(index) || extends_tests(symbol.line)))
            }
            _ => false,
        });
        let cases: Vec<_> =
            cases.map(|(symbol, found)| Case { symbol, name: found.name().to_owned() }).collect();
        let borrows_tests = facts.decls.iter().any(|decl| {
            let name = facts.name(decl.name);
            matches!(decl.kind, DeclKind::Alias | DeclKind::Variable)
                && decl.parent.index() == 0
                && (name == STAR
                    || (is_test_name(name) && !matches!(name, "TestCase" | "TestClient")))
        });
        let makes_tests =
            code.top_level(SiteRole::Call).any(|name| matches!(name, "globals" | "setattr"));
        let is_open_ended =
            has_pytest_name && (borrows_tests || makes_tests || facts.decls.is_empty());
        let has_examples = settings.runs_doctests
            && self.tree.read(code.path).is_some_and(|source| source.contains(">>> "));
        (is_open_ended || has_examples || !cases.is_empty()).then(|| Suite {
            cases,
            is_open_ended,
            has_examples,
            ..self.whole_suite(code)
        })
    }

    fn whole_suite(&self, code: Code) -> Suite {
        let configured = self.settings_of(code.path);
        let folder = configured.map(|found| found.0).or(self.tree.nearest(code.path, MARKERS));
        let setup = self.tree.above(code.path, &["conftest.py"]);
        let imports = |module| code.specifiers().any(|specifier| specifier == module);
        let is_plain =
            configured.is_none() && setup.is_empty() && imports("unittest") && !imports("pytest");
        let plugins = configured.iter().flat_map(|found| &found.1.plugins);
        Suite {
            setup,
            tools: plugins
                .flat_map(|plugin| self.modules_named(code.path, plugin))
                .map(|found| found.0)
                .collect(),
            ..Suite::whole(
                if is_plain { Runner::Unittest } else { Runner::Pytest },
                folder.unwrap_or(""),
            )
        }
    }

    fn wiring(&self, code: Code) -> Wiring {
        let mut names = code.facts.sites.iter().map(|site| code.facts.name(site.name));
        let has_guard = names.any(|name| matches!(name, "__main__" | "TYPE_CHECKING" | "typing"));
        let runs_doctests = self.settings_of(code.path).is_some_and(|found| found.1.runs_doctests);
        let source =
            (has_guard || runs_doctests).then(|| self.tree.read(code.path)).flatten().unwrap_or("");
        Wiring {
            loads: self.tree.above(code.path, &["__init__.py"]),
            script_lines: guarded_lines(source),
            needs_package: (code.facts.specifiers.iter())
                .any(|&specifier| code.facts.name(specifier).starts_with('.')),
            example_mentions: identifiers(self.examples(code.path, source), &["def", "class"]),
            ..Wiring::default()
        }
    }

    /// `package.module`, `package.module.member` or `package.module:member`.
    fn modules_named<'s>(&self, from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let parts: Vec<_> = text.trim_start_matches('.').split(['.', ':']).collect();
        // Outside tests a lone word is nearly always something else.
        let is_in_tests = files::is_in_test_folder(from) || paths::file_name(from).contains("test");
        let shortest = if is_in_tests || text.starts_with('.') { 1 } else { 2 };
        for length in (shortest..=parts.len()).rev() {
            let Some(candidates) = self.modules.get(parts[length - 1]) else { continue };
            let wanted = parts[..length].join("/");
            let is_importable = |path: &&&str| {
                let root = module_of(path).and_then(|module| module.strip_suffix(&wanted));
                root.is_some_and(|root| {
                    (root.is_empty() || root.ends_with('/'))
                        && (text.starts_with('.')
                            || paths::folder(path) == paths::folder(from)
                            || !self.tree.has(&format!("{root}__init__.py")))
                })
            };
            let member = parts.get(length).copied();
            let mut found = Vec::new();
            for &path in candidates.iter().filter(is_importable) {
                let program =
                    path.strip_suffix("__init__.py").map(|package| format!("{package}__main__.py"));
                found.extend(program.filter(|_| member.is_none()).map(|program| (program, None)));
                found.push((path.to_owned(), member));
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn examples<'s>(&self, path: &str, source: &'s str) -> Vec<&'s str> {
        if !self.settings_of(path).is_some_and(|found| found.1.runs_doctests) {
            return Vec::new();
        }
        let mut is_inside = false;
        let lines = source.lines().map(str::trim).filter(|line| {
            let ends = line.is_empty() || line.starts_with("\"\"\"") || line.starts_with("'''");
            is_inside = line.contains(">>> ") || (is_inside && !ends);
            is_inside
        });
        lines.collect()
    }
}

fn module_of(path: &str) -> Option<&str> {
    path.strip_suffix("/__init__.py").or_else(|| path.strip_suffix(".py"))
}

/// The blocks of `if __name__ == "__main__":` and `if TYPE_CHECKING:` at the top level.
fn guarded_lines(source: &str) -> Vec<RangeInclusive<u32>> {
    let (mut blocks, mut start, mut in_string) = (Vec::new(), None, false);
    for (number, line) in (1..).zip(source.lines()) {
        let code = line.split('#').next().unwrap_or(line).trim_end();
        if !in_string
            && code.starts_with(|letter: char| letter.is_alphabetic() || "_@".contains(letter))
        {
            blocks.extend(start.take().map(|start| start..=number - 1));
            let condition = code.strip_prefix("if ").and_then(|rest| rest.strip_suffix(':'));
            let is_guard = condition.is_some_and(|condition| {
                condition.replace('\'', "\"") == "__name__ == \"__main__\""
                    || (condition.ends_with("TYPE_CHECKING") && !condition.contains(' '))
            });
            start = is_guard.then_some(number);
        }
        in_string ^= line.matches("\"\"\"").count() % 2 == 1;
    }
    // If the quotes do not add up, the end of the block is not known.
    blocks.extend(start.filter(|_| !in_string).map(|start| start..=u32::MAX));
    blocks
}
