//! The runners of JavaScript and TypeScript. The tests of a file share its state, so files run whole.

mod components;
mod conditions;
mod evaluate;
mod invocation;
mod package;
mod packages;
mod settings;
mod setup;
mod suites;

use crate::lang::testing::scope::Pattern;
use components::Components;
use conditions::Packages;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use setup::{Config, EXTENSIONS, is_config, resolve, runner_of};
use suites::{Signs, Suites};

use crate::base::paths;
use crate::facts::{ClueKind, DeclFlags, SymbolKind, is_of_package};
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, files};
use crate::runners::{Runner, TestFile};

pub use packages::PACKAGES;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["typescript", "tsx", "javascript", "svelte", "vue"],
    open: |tree| Box::new(JavaScript::new(tree)),
    markers: &["package.json", "deno.json", "deno.jsonc"],
    is_project_file: |name| {
        is_config(name)
            || PROJECT_FILES.contains(&name)
            || [".babelrc", "babel.config.", "svelte.config.", "nuxt.config."]
                .iter()
                .any(|prefix| name.starts_with(prefix))
    },
    directives: &["@jsx", "@jest-environment", "@vitest-environment", "@ts-"],
    is_duck_typed: true,
    imports_run_code: true,
    initialises_on_load: true,
    is_special_method: |method| {
        PROTOCOL_METHODS.contains(&method.name())
            || method.name().starts_with('[')
            || method.flags.intersects(DeclFlags::DECORATED | DeclFlags::PROPERTY)
    },
    passive_bases: &["Error", "TypeError", "RangeError", "Object"],
    has_search_paths: true,
    is_standard: super::dependencies::is_standard,
    is_inert: |path| INERT_PACKAGES.split(' ').any(|package| is_of_package(path, package)),
    ..Ecosystem::PLAIN
};

const PROJECT_FILES: &[&str] = &[
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "bun.lockb",
    "pnpm-workspace.yaml",
    "lerna.json",
    "deno.json",
    "deno.jsonc",
    "deno.lock",
    "bunfig.toml",
    "jasmine.json",
    "jsconfig.json",
    ".npmrc",
    ".yarnrc",
    ".yarnrc.yml",
    ".nvmrc",
    ".node-version",
    ".swcrc",
];
const PROTOCOL_METHODS: &[&str] = &[
    "toString",
    "toJSON",
    "valueOf",
    "then",
    "next",
    "return",
    "throw",
    "handleEvent",
    "start",
    "pull",
    "cancel",
    "transform",
    "flush",
];
/// Node's own, which no file of a project can hide.
const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram dns \
    domain events fs http http2 https inspector module net os path perf_hooks process querystring readline repl \
    stream string_decoder timers tls tty url util v8 vm worker_threads zlib";
/// These only compare, copy or print what they are given.
const INERT_PACKAGES: &str = "Array JSON Map Object Promise Reflect Set String WeakMap @jest/globals \
    assert chai console expect jest node:assert node:test node:util react vi vitest";
/// What `clues.scm` calls the runner of a file that calls `Deno.test`.
const DENO: &str = "Deno";
/// What a test imports to declare itself. Those of [`Runner::Script`] are run by the project's script.
const RUNNER_PACKAGES: &[(&str, Runner)] = &[
    ("vitest", Runner::Vitest),
    ("@jest/globals", Runner::Jest),
    ("bun:test", Runner::Bun),
    ("@playwright/test", Runner::Playwright),
    ("playwright/test", Runner::Playwright),
    ("node:test", Runner::Node),
    ("@std/testing/bdd", Runner::Deno),
    ("ava", Runner::Script),
    ("tap", Runner::Script),
    ("tape", Runner::Script),
    ("uvu", Runner::Script),
    ("qunit", Runner::Script),
    ("@japa/runner", Runner::Script),
    ("@wdio/globals", Runner::Script),
];

struct JavaScript<'t> {
    tree: &'t dyn Tree,
    suites: Suites<'t>,
    /// By folder.
    configs: FxHashMap<&'t str, Config>,
    /// The scripts by the last part of the path that imports them.
    by_stem: FxHashMap<&'t str, Vec<&'t str>>,
    /// The manual mocks of packages, which jest applies unasked.
    mocks: Vec<&'t str>,
    /// The folders that have a runtime for markup.
    runtime_homes: Vec<&'t str>,
    components: Components<'t>,
    packages: Packages<'t>,
}

impl<'t> JavaScript<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let is_own = |path: &&String| !path.contains("node_modules/");
        let read_configs = || {
            let mut by_folder = FxHashMap::<_, Vec<_>>::default();
            for path in
                tree.paths().iter().filter(|it| is_config(paths::file_name(it))).filter(is_own)
            {
                by_folder.entry(paths::folder(path)).or_default().push(path);
            }
            let read = |(folder, files): (&'t str, Vec<&String>)| {
                let mut config = Config::default();
                files.into_iter().for_each(|path| config.add(tree, path));
                (folder, config)
            };
            Vec::from_iter(by_folder).into_par_iter().map(read).collect()
        };
        let (suites, (configs, packages)) =
            rayon::join(|| Suites::new(tree), || rayon::join(read_configs, || Packages::new(tree)));
        let mocks = tree
            .paths()
            .iter()
            .map(String::as_str)
            .filter(|path| path.contains("__mocks__/"))
            .collect();
        let runtimes =
            tree.paths().iter().filter(|path| paths::file_name(path).starts_with("jsx-runtime."));
        let runtime_homes = runtimes.map(|runtime| paths::folder(runtime)).collect();
        let components = Components::new(tree);
        let mut by_stem = FxHashMap::<_, Vec<_>>::default();
        for path in tree.paths().iter().filter(is_own).filter(|path| stem_of(path) != *path) {
            by_stem.entry(paths::file_name(stem_of(path))).or_default().push(path.as_str());
        }
        Self { tree, suites, configs, by_stem, mocks, runtime_homes, components, packages }
    }

    fn signs(&self, code: Code) -> Signs<'static> {
        let (stem, has_test_name) = (own_stem(code.path), has_test_name(code.path));
        let packages = || code.outline.texts(ClueKind::Runner);
        // Tests inside a named function are a shared suite, which runs where it is called.
        let declares_tests =
            code.symbols().any(|(_, symbol)| symbol.kind == SymbolKind::Test && symbol.parent == 0);
        let calls_runner =
            (files::is_in_test_folder(code.path) || stem.contains("test") || stem.contains("spec"))
                && code.outline.has(ClueKind::Tests);
        let is_for_deno = (declares_tests || calls_runner || has_test_name)
            && packages().any(|package| package == DENO);
        let uses_globals =
            declares_tests && !is_for_deno && !code.outline.has(ClueKind::OwnTestFunction);
        let imported = RUNNER_PACKAGES.iter().find(|(package, runner)| {
            // These also have assertions and mocks, which the tests of other runners borrow.
            !(uses_globals && matches!(runner, Runner::Node | Runner::Playwright))
                && packages().any(|specifier| specifier.trim_start_matches("jsr:") == *package)
        });
        let runner = imported.map(|&(package, runner)| (runner, package));
        Signs {
            looks_like_test: has_test_name
                || ((declares_tests || calls_runner) && !files::is_fixture(code.path)),
            runner: runner
                .or(is_for_deno.then_some((Runner::Deno, "")))
                .or(stem.ends_with(".cy").then_some((Runner::Cypress, ""))),
            uses_globals,
        }
    }

    /// The word that follows that one in a comment.
    fn pragma(&self, path: &str, name: &str) -> Option<&'t str> {
        self.tree.outline(path)?.texts(ClueKind::Directive).find_map(|comment| {
            let words = comment.split(|it: char| it.is_whitespace() || it == '*');
            words.filter(|word| !word.is_empty()).skip_while(|word| !word.ends_with(name)).nth(1)
        })
    }

    /// Adds what the settings above it set up, and the mocks that jest applies unasked.
    fn with_setup(&self, path: &str, mut file: TestFile) -> TestFile {
        file.tools.extend(self.configs_of(path).flat_map(|found| found.1.setup.clone()));
        let folder = &file.suites[0].folder;
        let package_mocks = self.mocks.iter().filter(|mock| {
            paths::is_inside(mock, folder)
                && resolve(self.tree, &mock.replace("__mocks__/", "")).is_none()
        });
        file.tools.extend(package_mocks.map(|&mock| mock.to_owned()));
        let environment = (file.runner() == Runner::Jest)
            .then(|| self.pragma(path, "@jest-environment"))
            .flatten();
        let places = environment.into_iter().flat_map(|name| {
            [folder.as_str(), paths::folder(path)]
                .map(|at| paths::join(at, name.trim_start_matches("<rootDir>")))
        });
        file.tools.extend(places.filter_map(|place| resolve(self.tree, &place)));
        file.tools.sort_unstable();
        file.tools.dedup();
        file
    }

    /// The nearest files whose paths end with it, or with what follows an alias such as `@lib/`.
    fn ending_with(&self, from: &str, specifier: &str) -> Vec<String> {
        let is_aliased = specifier.starts_with(['@', '~', '#', '$']);
        let tail =
            specifier.split_once('/').filter(|_| is_aliased).map_or(specifier, |parts| parts.1);
        let Some(namesakes) = self.by_stem.get(paths::file_name(stem_of(tail))) else {
            return Vec::new();
        };
        let parts = if specifier.starts_with('@') { 2 } else { 1 };
        let package = specifier.split('/').take(parts).collect::<Vec<_>>().join("/");
        let declares = |manifest: &String| {
            self.tree.read(manifest).is_some_and(|text| text.contains(&format!("\"{package}\":")))
        };
        if specifier.starts_with('.')
            || NODE_MODULES.split(' ').any(|name| name == package)
            || self.tree.above(from, &["package.json"]).iter().any(declares)
        {
            return Vec::new();
        }
        let end = format!("/{}", stem_of(tail));
        let mut found: Vec<_> = namesakes
            .iter()
            .filter(|&&path| path != from && format!("/{}", stem_of(path)).ends_with(&end))
            .collect();
        let closest = found.iter().map(|path| paths::closeness(from, path)).max();
        found.retain(|path| Some(paths::closeness(from, path)) == closest);
        found.into_iter().map(|&path| path.to_owned()).collect()
    }

    /// Nearest first.
    fn configs_of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a str, &'a Config)> {
        paths::ancestors(path).filter_map(|folder| Some((folder, self.configs.get(folder)?)))
    }

    /// The files that the markup in a file is compiled to call, where the repository has them.
    fn markup_runtimes(&self, path: &str) -> Vec<String> {
        if !path.ends_with('x') || self.runtime_homes.is_empty() {
            return Vec::new();
        }
        let sources: Vec<String> = match self.pragma(path, "@jsxImportSource") {
            Some(source) if source.starts_with('.') => {
                vec![paths::join(paths::folder(path), source)]
            }
            Some(source) => vec![source.to_owned()],
            None => {
                self.configs_of(path).flat_map(|found| found.1.markup_sources.clone()).collect()
            }
        };
        let homes = self.runtime_homes.iter().copied().filter(|home| {
            let is_named =
                |source: &String| home.split('/').any(|part| part == paths::file_name(source));
            sources.iter().any(|source| {
                source == home || (self.tree.below(source).is_empty() && is_named(source))
            })
        });
        let runtimes = homes.flat_map(|home| {
            ["jsx-runtime", "jsx-dev-runtime"].map(|name| paths::join(home, name))
        });
        runtimes.filter_map(|runtime| resolve(self.tree, &runtime)).collect()
    }
}

impl Conventions for JavaScript<'_> {
    fn may_hide_tests(&self, path: &str) -> bool {
        has_test_name(path) || self.suites.may_take_unasked(path)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let is_settings =
            runner_of(paths::file_name(code.path)).is_some() && !code.path.contains(".test.");
        let file = self.suites.test_file(code.path, &self.signs(code)).filter(|_| !is_settings)?;
        Some(self.with_setup(code.path, file))
    }

    fn whole(&self, code: Code) -> TestFile {
        self.with_setup(code.path, self.suites.assumed(code.path, &self.signs(code)))
    }

    fn declares_tests(&self, folder: &str) -> bool {
        self.suites.has_own_runner(folder)
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        self.packages.name_of(folder).map(str::to_owned)
    }

    fn rivals(&self, path: &str) -> Option<Vec<String>> {
        self.packages.other_entries(path)
    }

    fn entries_loaded(&self, code: Code) -> &[String] {
        self.packages.loaded_by(code)
    }

    fn loaded_by(&self, path: &str) -> Vec<String> {
        self.components.users_of(self.tree, path)
    }

    /// A mock stands in for the file beside its folder, and markup is compiled to call a runtime.
    fn used_by(&self, path: &str) -> Vec<String> {
        let (folder, name) = (paths::folder(path), paths::file_name(path));
        let mocked = (paths::file_name(folder) == "__mocks__")
            .then(|| paths::join(paths::folder(folder), name));
        let is_runtime = name.starts_with("jsx-") && self.runtime_homes.contains(&folder);
        let calls_it = |user: &&String| self.markup_runtimes(user).iter().any(|it| it == path);
        let markup = self.tree.paths().iter().filter(|_| is_runtime).filter(calls_it);
        markup.cloned().chain(mocked).collect()
    }

    fn mapped_in(&self, path: &str) -> Vec<&str> {
        let is_target = |target: &str| {
            !target.contains('$')
                && resolve(self.tree, &paths::join("", target)).is_some_and(|it| it == path)
        };
        let configs =
            self.configs.iter().filter(|it| it.1.mappers.iter().any(|it| is_target(&it.1)));
        let mut folders: Vec<_> = configs.map(|(&folder, _)| folder).collect();
        folders.sort_unstable();
        folders
    }

    fn is_one_unit(&self, path: &str) -> bool {
        matches!(files::extension(path), "vue" | "svelte")
    }

    /// A relative path, as mocks and workers take it, or a glob, as `import.meta.glob` does.
    fn modules_named<'s>(&self, from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let folder = paths::folder(from);
        let found: Vec<_> = match text.split_once('*') {
            _ if !text.starts_with("./") && !text.starts_with("../") => Vec::new(),
            None => resolve(self.tree, &paths::join(folder, text)).into_iter().collect(),
            Some((fixed, _)) => {
                let glob = Pattern::glob(folder, text);
                let below = self.tree.below(&paths::join(folder, paths::folder(fixed))).iter();
                below
                    .filter(|path| glob.as_ref().is_some_and(|glob| glob.matches(path)))
                    .cloned()
                    .collect()
            }
        };
        found.into_iter().map(|path| (path, None)).collect()
    }

    fn modules_meant(&self, from: &str, specifier: &str) -> Vec<String> {
        self.mapped_to(from, specifier)
            .into_iter()
            .chain(self.ending_with(from, specifier))
            .collect()
    }

    fn mapped_to(&self, from: &str, specifier: &str) -> Vec<String> {
        let mappers = self.configs_of(from).flat_map(|found| &found.1.mappers);
        let targets = mappers.filter(|(pattern, _)| pattern.is_match(specifier)).filter_map(
            |(pattern, target)| {
                resolve(self.tree, &paths::join("", &pattern.replace(specifier, target)))
            },
        );
        targets.collect()
    }
}

/// The name of a file without its extension.
fn own_stem(path: &str) -> &str {
    let name = paths::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn has_test_name(path: &str) -> bool {
    [".test", ".spec", ".cy"].iter().any(|end| own_stem(path).ends_with(end))
}

/// A path as it is imported: without the extension of a script, and without `/index`.
fn stem_of(path: &str) -> &str {
    let stem = EXTENSIONS
        .iter()
        .skip(1)
        .find_map(|extension| path.strip_suffix(extension))
        .unwrap_or(path);
    stem.strip_suffix("/index").unwrap_or(stem)
}
